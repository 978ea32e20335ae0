#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

using Offsets = std::vector<uint32_t>;

// `body` turns %x into %y. %n lies at 8, and %m at 12.
Offsets offeredBy(const std::string& body) {
  const auto module = compile(R"(define ptx_kernel void @f(ptr %p, i32 %n, i32 %m) {
      entry:
      %x = load float, ptr %p
      )" + body + R"(
      %at = getelementptr float, ptr %p, i32 %m
      store float %y, ptr %at
      ret void })");
  EXPECT_TRUE(module) << module.error().message;
  Offsets offsets = module ? module->kernels[0].variants[0].steadyWords : Offsets{};
  std::ranges::sort(offsets);
  return offsets;
}

std::string loopFrom(const std::string& start) {
  return R"(br label %loop
      loop: %i = phi i32 [0, %entry], [%next, %loop]
      %sum = phi float [)" +
         start + R"(, %entry], [%more, %loop]
      %from = getelementptr float, ptr %p, i32 %i
      %term = load float, ptr %from
      %more = fadd float %sum, %term
      %next = add i32 %i, 1
      %again = icmp slt i32 %next, %n
      br i1 %again, label %loop, label %end
      end: %y = fmul float %sum, %x)";
}

TEST(OfferSteadyWords, TakesCountsAndIndices) { EXPECT_EQ(offeredBy(loopFrom("0.0")), (Offsets{8, 12})); }

TEST(OfferSteadyWords, LeavesAWordThatWouldMakeAFloatConstant) {
  EXPECT_EQ(offeredBy("%real = sitofp i32 %n to float\n%y = fdiv float %x, %real"), Offsets{12});
  EXPECT_EQ(offeredBy("%on = icmp eq i32 %n, 0\n%scale = select i1 %on, float 3.0, float %x\n"
                      "%other = fadd float %x, 1.0\n%y = fdiv float %other, %scale"),
            Offsets{12});
}

TEST(OfferSteadyWords, LeavesAWordThatCouldBeSubtractedAsZero) {
  EXPECT_EQ(offeredBy("%real = sitofp i32 %n to float\n%y = fsub float %x, %real"), Offsets{12});
}

TEST(OfferSteadyWords, SeesAnInnerBranchOnAWord) {
  EXPECT_EQ(offeredBy(R"(%positive = fcmp ogt float %x, 0.0
      br i1 %positive, label %outer, label %end
      outer: store volatile i32 1, ptr %p
      %on = icmp sgt i32 %n, 0
      br i1 %on, label %inner, label %end
      inner: store volatile i32 2, ptr %p
      br label %end
      end: %c = phi float [2.0, %entry], [2.0, %outer], [3.0, %inner]
      %y = fdiv float %x, %c)"),
            Offsets{});
}

TEST(OfferSteadyWords, LeavesAllIfUnrollingWould) { EXPECT_EQ(offeredBy(loopFrom("1.0")), Offsets{}); }

}  // namespace
}  // namespace vulcu::compiler
