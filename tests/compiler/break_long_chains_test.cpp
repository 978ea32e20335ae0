#include "compiler/structurize/break_long_chains.h"

#include <llvm/IR/Verifier.h>

#include "compiler/ir/ops.h"
#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

constexpr const char* kStore = "store i32 1, ptr %p\n";

// The breaks in a chain of `if`s that each hold a store. The one in the middle holds `middle` too.
size_t breaksAmong(int count, const std::string& middle = "") {
  std::string text = "define void @f(ptr %p) { entry: br label %if0\n";
  for (int i = 0; i < count; ++i) {
    text += fill(R"(if$THIS:   %c$THIS = load i1, ptr %p
                               br i1 %c$THIS, label %then$THIS, label %if$NEXT
                    then$THIS: $BODY
                               br label %if$NEXT
                   )",
                 {{"THIS", std::to_string(i)},
                  {"NEXT", std::to_string(i + 1)},
                  {"BODY", kStore + (i == count / 2 ? middle : "")}});
  }
  Ir ir(text + "if" + std::to_string(count) + ": ret void }");
  Structure structure = structurize(ir.function(), ir.diagnostics);
  breakLongChains(ir.function(), structure);
  EXPECT_FALSE(llvm::verifyFunction(ir.function(), &llvm::errs()));
  const std::vector<llvm::CallInst*> breaks = callsOf(*ir.function().getParent(), kChainBreak);
  for (const llvm::CallInst* call : breaks) {
    const llvm::BasicBlock* side = call->getParent();
    EXPECT_EQ(structure.lookup(side->getSinglePredecessor()).block, side->getSingleSuccessor());
    EXPECT_TRUE(structure.contains(side->getSingleSuccessor()));
  }
  return breaks.size();
}

TEST(BreakLongChains, BreaksOnlyALongChain) {
  EXPECT_EQ(breaksAmong(64), 0);
  EXPECT_EQ(breaksAmong(65), 2);
  EXPECT_EQ(breaksAmong(256), 7);
}

TEST(BreakLongChains, ALoopOrALongIfEndsAChain) {
  std::string stores;
  for (int i = 0; i < 40; ++i) stores += kStore;
  EXPECT_EQ(breaksAmong(100, kStore), 3);
  EXPECT_EQ(breaksAmong(100, stores), 0);
  EXPECT_EQ(breaksAmong(100, R"(br label %loop
                                loop:  %again = load volatile i1, ptr %p
                                       br i1 %again, label %loop, label %after
                                after: )"),
            0);
}

}  // namespace
}  // namespace vulcu::compiler
