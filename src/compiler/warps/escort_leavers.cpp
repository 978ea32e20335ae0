#include "compiler/warps/escort_leavers.h"

#include "compiler/ir/ops.h"
#include "compiler/ir/pieces.h"
#include "compiler/optimize/llvm_passes.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// How many barriers a thread has passed when it comes to a block. Blocks that only return have no stage.
using Stages = MapVector<BasicBlock*, size_t>;

bool onlyReturns(const BasicBlock* block) {
  SmallPtrSet<const BasicBlock*, 4> seen;
  for (; block != nullptr && seen.insert(block).second; block = block->getSingleSuccessor()) {
    if (!block->getFirstNonPHIIt()->isTerminator()) return false;
    if (succ_empty(block)) return true;
  }
  return false;
}

// Each barrier must start a block. Fails unless there is one way from each stage to the next, and none back.
std::optional<Stages> findStages(Function& kernel, std::vector<Instruction*>& barriers) {
  Stages stages;
  stages[&kernel.getEntryBlock()] = 0;
  barriers.clear();
  for (BasicBlock* block : ReversePostOrderTraversal(&kernel)) {
    if (!stages.contains(block)) continue;
    size_t stage = stages[block];
    if (isBarrier(block->front())) {
      if (stage++ != barriers.size()) return std::nullopt;
      barriers.push_back(&block->front());
    }
    for (BasicBlock* next : successors(block)) {
      if (!onlyReturns(next) && stages.try_emplace(next, stage).first->second != stage) return std::nullopt;
    }
  }
  return stages;
}

// Makes the ways out of the kernel from this block lead to `target`.
void redirectReturns(BasicBlock& block, const Stages& stages, BasicBlock* target) {
  Instruction* end = block.getTerminator();
  if (succ_empty(end)) return ReplaceInstWithInst(end, BranchInst::Create(target));
  for (unsigned side = 0; side < end->getNumSuccessors(); ++side) {
    if (stages.contains(end->getSuccessor(side))) continue;
    end->getSuccessor(side)->removePredecessor(&block, true);
    end->setSuccessor(side, target);
  }
}

}  // namespace

bool escortLeavers(Function& kernel) {
  EliminateUnreachableBlocks(kernel);
  for (CallInst* call : instructionsOf<CallInst>(kernel)) {
    if (isBarrier(*call)) call->getParent()->splitBasicBlock(call);
  }
  std::vector<Instruction*> barriers;
  if (!findStages(kernel, barriers)) return false;

  cutIntoPieces(kernel, barriers);
  std::optional<Stages> stages = findStages(kernel, barriers);
  if (!stages) return false;
  Builder b(kernel.getEntryBlock().getTerminator());
  AllocaInst* stays = b.CreateAlloca(b.getInt1Ty());
  b.CreateStore(b.getTrue(), stays);

  // For each stage, where its leavers go.
  std::vector<BasicBlock*> asides;
  for (Instruction* barrier : barriers) {
    b.SetInsertPoint(asides.emplace_back(BasicBlock::Create(kernel.getContext(), "leave", &kernel)));
    b.CreateStore(b.getFalse(), stays);
    b.CreateBr(barrier->getParent());
  }
  ReturnInst::Create(kernel.getContext(),
                     asides.emplace_back(BasicBlock::Create(kernel.getContext(), "exit", &kernel)));
  for (auto [block, before] : *stages) {
    const size_t stage = before + (isBarrier(block->front()) ? 1 : 0);
    if (stage < barriers.size()) redirectReturns(*block, *stages, asides[stage]);
  }
  for (auto [barrier, aside] : zip(barriers, drop_begin(asides))) {
    BasicBlock* meeting = barrier->getParent();
    BasicBlock* work = meeting->splitBasicBlock(barrier->getNextNode());
    b.SetInsertPoint(meeting->getTerminator());
    Value* goesOn = b.CreateLoad(b.getInt1Ty(), stays);
    ReplaceInstWithInst(meeting->getTerminator(), BranchInst::Create(work, aside, goesOn));
  }
  EliminateUnreachableBlocks(kernel);
  runPasses(kernel, "mem2reg");
  return true;
}

}  // namespace vulcu::compiler
