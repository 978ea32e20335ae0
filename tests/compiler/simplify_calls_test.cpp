#include "compiler/warps/simplify_calls.h"

#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

TEST(SimplifyWarpCalls, BuildsWideAndTwoResultCallsFromPlainOnes) {
  Ir ir(R"(define ptx_kernel void @f(ptr %p, i64 %key, i32 %value) {
      %all = call {i32, i1} @llvm.nvvm.match.all.sync.i64p(i32 -1, i64 %key)
      store {i32, i1} %all, ptr %p
      %moved = call {i32, i1} @llvm.nvvm.shfl.sync.up.i32p(i32 -1, i32 %value, i32 1, i32 0)
      store {i32, i1} %moved, ptr %p
      %below = call i32 @llvm.nvvm.read.ptx.sreg.lanemask.lt()
      store i32 %below, ptr %p
      ret void })");
  simplifyWarpCalls(ir.function());
  EXPECT_EQ(ir.count("match.any.sync.i32("), 2);
  EXPECT_EQ(ir.count("shfl.sync.up.i32("), 1);
  EXPECT_EQ(ir.count("i64p") + ir.count("i32p") + ir.count("lanemask"), 0);
}

}  // namespace
}  // namespace vulcu::compiler
