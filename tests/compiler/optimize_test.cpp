#include "compiler/optimize/llvm_passes.h"

#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

TEST(Optimizer, KnowsThatArgumentsDoNotPointIntoSharedMemory) {
  const std::string source = R"(@tile = external global i32, section "$SECTION"
    define ptx_kernel void @f(ptr %p) {
      store i32 1, ptr @tile
      store i32 2, ptr %p
      %v = load i32, ptr @tile
      store volatile i32 %v, ptr %p
      ret void })";
  for (const auto& [section, loads] : {std::pair("vulcu.shared", 0), std::pair("other", 1)}) {
    Ir ir(fill(source, {{"SECTION", section}}));
    runPasses(ir.function(), "gvn");
    EXPECT_EQ(ir.count("load"), loads);
  }
}

TEST(Optimizer, CountsTheTurnsOfAGridStrideLoopOnlyIfItsLoadsCanThenOverlap) {
  const std::string source =
      R"(define ptx_kernel i32 @f(ptr %p, ptr %q, i32 %first, i32 %n, i32 %stride) mustprogress {
      entry: br label %loop
      loop:  %i = phi i32 [%first, %entry], [%j, %loop]
             %sum = phi i32 [0, %entry], [%next, %loop]
             %at = getelementptr i32, ptr %p, i32 %i
             %v = load i32, ptr %at
             %next = add i32 %sum, %v
             $STORE
             %j = add nsw i32 %i, %stride
             %more = icmp slt i32 %j, %n
             br i1 %more, label %loop, label %done
      done:  ret i32 %next })";
  for (const auto& [store, divisions] : {std::pair("", 1), std::pair("store i32 %v, ptr %q", 0)}) {
    Ir ir(fill(source, {{"STORE", store}}));
    runStandardPasses(ir.module());
    EXPECT_EQ(ir.count("udiv"), divisions);
  }
}

TEST(Optimizer, LeavesArithmeticScalar) {
  Ir ir(R"(define ptx_kernel void @f(ptr %p) {
      %q = getelementptr double, ptr %p, i64 1
      %a = load double, ptr %p, align 16
      %b = load double, ptr %q
      %x = fdiv double %a, 3.0
      %y = fdiv double %b, 7.0
      store double %x, ptr %p, align 16
      store double %y, ptr %q
      ret void })");
  runStandardPasses(ir.module());
  EXPECT_EQ(ir.count("fdiv double"), 2);
}

TEST(Optimizer, MergesOnlyAlignedNeighbours) {
  const std::string source = R"(define ptx_kernel void @f(ptr %p) {
      %q = getelementptr i32, ptr %p, i64 1
      store i32 1, ptr %p, align $ALIGN
      store i32 2, ptr %q, align 4
      ret void })";
  for (const auto& [align, stores] : {std::pair("8", 1), std::pair("4", 2)}) {
    Ir ir(fill(source, {{"ALIGN", align}}));
    runPasses(ir.function(), "load-store-vectorizer");
    EXPECT_EQ(ir.count("store"), stores);
  }
}

}  // namespace
}  // namespace vulcu::compiler
