#include "compiler/passes/split_counted_loops.h"

#include "compiler/ir/ops.h"
#include "compiler/optimize/llvm_passes.h"
#include "compiler/passes/specialize_arguments.h"
#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

std::string loopWith(const std::string& extra) {
  return fill(R"(@mark = private constant [18 x i8] c"vulcu.specialized\00"
    define ptx_kernel void @f(ptr %p, i32 %n) {
    entry: %n.addr = alloca i32
           store i32 %n, ptr %n.addr
           call void @llvm.var.annotation.p0.p0(ptr %n.addr, ptr @mark, ptr null, i32 0, ptr null)
           %turns = load i32, ptr %n.addr
           br label %loop
    loop:  %i = phi i32 [0, %entry], [%j, %loop]
           %sum = phi i32 [1, %entry], [%next, %loop]
           %byte = and i32 %i, 255
           %at = getelementptr i8, ptr %p, i32 %byte
           %v = load i32, ptr %at, align 1
           %triple = mul i32 %sum, 3
           %next = add i32 %triple, %v
           $EXTRA
           %j = add nsw i32 %i, 1
           %more = icmp slt i32 %j, %turns
           br i1 %more, label %loop, label %done
    done:  store i32 %next, ptr %p
           ret void })",
              {{"EXTRA", extra}});
}

void specialize(Ir& ir) {
  specializeArguments(ir.module(), ir.diagnostics);
  runPasses(ir.function(), "sroa");
}

// As a driver would.
std::string withCount(Ir& ir, uint32_t turns) {
  ir.function().setCallingConv(llvm::CallingConv::C);
  for (llvm::CallInst* call : instructionsOf<llvm::CallInst>(ir.function())) {
    if (asBuiltIn(*call)) replaceAndErase(*call, llvm::ConstantInt::get(call->getType(), turns));
  }
  return ir.text();
}

TEST(SplitCountedLoops, BothCopiesComputeTheSame) {
  for (const uint32_t turns : {1, 7, 2001}) {
    Ir before(loopWith("")), after(loopWith(""));
    specialize(before);
    specialize(after);
    splitCountedLoops(after.function());
    EXPECT_EQ(llvm::count_if(after.function(), asksToUnroll), 1);
    expectSameBehaviour(withCount(before, turns), withCount(after, turns), 5);
  }
}

TEST(SplitCountedLoops, LeavesALoopInWhichThreadsMeet) {
  Ir ir(loopWith("call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)"));
  specialize(ir);
  splitCountedLoops(ir.function());
  EXPECT_EQ(llvm::count_if(ir.function(), asksToUnroll), 0);
  EXPECT_EQ(ir.count("cta.sync"), 1);
}

}  // namespace
}  // namespace vulcu::compiler
