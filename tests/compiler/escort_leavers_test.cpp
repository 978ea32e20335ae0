#include "compiler/warps/escort_leavers.h"

#include "compiler/ir/ops.h"
#include "compiler/warps/convergence.h"
#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

constexpr const char* kSync = "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)";

// `middle` ends the work between two barriers.
std::string kernel(const std::string& middle, const std::string& sync) {
  return fill(R"(define void @f(ptr %p) {
    entry:  %a = load volatile i32, ptr %p
            %odd = trunc i32 %a to i1
            %small = icmp ult i32 %a, 99999
            br i1 %odd, label %done, label %first
    first:  %triple = mul i32 %a, 3
            $SYNC
            store i32 5, ptr %p
            $MIDDLE
    aside:  store i32 %triple, ptr %p
            ret void
    second: $SYNC
            %sum = add i32 %triple, %a
            store i32 %sum, ptr %p
            br label %done
    done:   ret void })",
              {{"MIDDLE", middle}, {"SYNC", sync}});
}

TEST(EscortLeavers, BringsEveryThreadToEachBarrier) {
  for (const std::string middle : {"br label %second", "br i1 %small, label %aside, label %second",
                                   "br i1 %small, label %second, label %done"}) {
    Ir ir(kernel(middle, kSync));
    EXPECT_FALSE(allReachTogether(ir.function(), isBarrier));
    ASSERT_TRUE(escortLeavers(ir.function()));
    EXPECT_TRUE(allReachTogether(ir.function(), isBarrier));
    EXPECT_EQ(ir.count("cta.sync"), 2);
    EXPECT_EQ(ir.count("alloca"), 0);
    for (llvm::CallInst* barrier : instructionsOf<llvm::CallInst>(ir.function())) barrier->eraseFromParent();
    expectSameBehaviour(kernel(middle, ""), ir.text());
  }
}

TEST(EscortLeavers, LeavesLoopsAndForksAndSharedEndsToRounds) {
  for (const std::string middle :
       {"br i1 %small, label %first, label %second",
        "br i1 %small, label %other, label %second\n other: $SYNC br label %done",
        "br i1 %small, label %other, label %aside\n other: $SYNC br label %aside"}) {
    EXPECT_FALSE(escortLeavers(Ir(kernel(middle, kSync)).function())) << middle;
  }
}

}  // namespace
}  // namespace vulcu::compiler
