#include "compiler/structurize/break_long_chains.h"

#include <llvm/IR/Verifier.h>

#include "compiler/ir/ops.h"
#include "ir_fixture.h"

namespace vulcu::compiler {
namespace {

constexpr const char* kStore = "store i32 1, ptr %p\n";

using Places = std::vector<int>;  // how many `if`s come before each

// The breaks in a chain of `if`s that each hold a store. The one in the middle holds `middle` too.
Places breaksAmong(int count, const std::string& middle = "") {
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
  // By the branch, which stays the same when its block is split.
  llvm::DenseMap<const llvm::Instruction*, const llvm::BasicBlock*> merges;
  for (auto& [header, merge] : structure) {
    merge.flattens = true;
    merges[header->getTerminator()] = merge.block;
  }
  breakLongChains(ir.function(), structure);
  EXPECT_FALSE(llvm::verifyFunction(ir.function(), &llvm::errs()));
  for (const auto& [branch, block] : merges) {
    EXPECT_EQ(structure.lookup(branch->getParent()).block, block);
    EXPECT_TRUE(structure.lookup(branch->getParent()).flattens);
  }
  Places places;
  int ifs = 0;
  for (llvm::Instruction* instruction : instructionsOf(ir.function())) {
    ifs += merges.contains(instruction) ? 1 : 0;
    if (!isCallOf(*instruction, kChainBreak)) continue;
    const llvm::BasicBlock* side = instruction->getParent();
    EXPECT_EQ(structure.lookup(side->getSinglePredecessor()).block, side->getSingleSuccessor());
    EXPECT_FALSE(structure.lookup(side->getSinglePredecessor()).flattens);
    places.push_back(ifs);
  }
  return places;
}

TEST(BreakLongChains, BreaksOnlyALongChain) {
  EXPECT_EQ(breaksAmong(64), Places());
  EXPECT_EQ(breaksAmong(65), Places({32, 64}));
  EXPECT_EQ(breaksAmong(128), Places({32, 64, 96}));
}

TEST(BreakLongChains, ALoopOrALongIfEndsAChain) {
  std::string stores;
  for (int i = 0; i < 40; ++i) stores += kStore;
  EXPECT_EQ(breaksAmong(100, kStore), Places({32, 64, 96}));
  EXPECT_EQ(breaksAmong(100, stores), Places());
  EXPECT_EQ(breaksAmong(100, R"(br label %loop
                                loop:  %again = load volatile i1, ptr %p
                                       br i1 %again, label %loop, label %after
                                after: )"),
            Places());
}

}  // namespace
}  // namespace vulcu::compiler
