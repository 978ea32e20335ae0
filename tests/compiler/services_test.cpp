#include "compiler/passes/services.h"

#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

TEST(Services, OnlyKernelsThatUseThemGetTheirAddress) {
  const Result<abi::Module> module = compile(R"(
    declare ptr @malloc(i64)
    define ptx_kernel void @plain(ptr %p, i32 %n) { store i32 %n, ptr %p  ret void }
    define ptx_kernel void @traps(ptr %p, i32 %n) { call void @llvm.trap()  unreachable }
    define ptx_kernel void @allocates(ptr %p) { %new = call ptr @malloc(i64 4)  store ptr %new, ptr %p  ret void }
    define ptx_kernel void @times(ptr %p) {
      %now = call i64 @llvm.nvvm.read.ptx.sreg.globaltimer()  store i64 %now, ptr %p  ret void })");
  ASSERT_TRUE(module) << module.error().message;
  const std::vector<abi::Kernel>& kernels = module->kernels;
  EXPECT_EQ(module->dataBytes, 0U);
  EXPECT_EQ(kernels[0].services, 0U);
  EXPECT_EQ(kernels[0].argumentBytes, 12U);
  EXPECT_EQ(kernels[1].services, abi::kFaultService);
  EXPECT_EQ(kernels[1].servicesOffset, 16U);
  EXPECT_EQ(kernels[1].argumentBytes, 24U);
  EXPECT_EQ(kernels[2].services, abi::kHeapService);
  EXPECT_EQ(kernels[3].services, abi::kClockService | abi::kClockWordService);
  ASSERT_EQ(kernels[3].variants.size(), 1U);
  EXPECT_EQ(kernels[3].variants[0].needs, abi::kShaderClock);
}

}  // namespace
}  // namespace vulcu::compiler
