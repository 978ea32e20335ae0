#include "compiler/structurize/break_long_chains.h"

#include "compiler/ir/ops.h"
#include "compiler/memory/guard_loads.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// Up to here the driver's time is near enough to linear, and a break could only slow the kernel.
constexpr size_t kLongestWholeChain = 64;
constexpr size_t kIfsBetweenBreaks = 32;
constexpr size_t kMostInstructions = 40;

// Where the paths meet again, if the block starts a short `if` that holds no loop and no way out.
BasicBlock* endOfShortIf(const BasicBlock& header, const Structure& structure) {
  const Merge merge = structure.lookup(&header);
  if (merge.block == nullptr) return nullptr;
  SmallSetVector<const BasicBlock*, 8> inside;
  inside.insert(&header);
  size_t size = 0;
  for (size_t next = 0; next < inside.size(); ++next) {
    const BasicBlock* block = inside[next];
    if (block != &header) size += block->size();
    if (size > kMostInstructions || succ_empty(block) || structure.lookup(block).continueTarget != nullptr)
      return nullptr;
    for (const BasicBlock* successor : successors(block)) {
      if (successor != merge.block) inside.insert(successor);
    }
  }
  return merge.block;
}

// The headers of the short `if`s that follow each other from this block on.
std::vector<BasicBlock*> chainFrom(BasicBlock* block, const Structure& structure,
                                   SmallPtrSetImpl<BasicBlock*>& seen) {
  std::vector<BasicBlock*> headers;
  while (block != nullptr && seen.insert(block).second) {
    if (BasicBlock* end = endOfShortIf(*block, structure)) {
      headers.push_back(std::exchange(block, end));
    } else {
      // A chain in one arm of an `if` ends with that arm.
      block = structure.contains(block) ? nullptr : block->getSingleSuccessor();
      if (block != nullptr && !block->hasNPredecessors(1)) break;
    }
  }
  return headers;
}

void breakBefore(BasicBlock& header, Value* never, Structure& structure) {
  Instruction* first = &*header.getFirstNonPHIIt();
  Builder b(SplitBlockAndInsertIfThen(never, first, /*Unreachable=*/false));
  createCall(b, kChainBreak, b.getVoidTy());
  const Merge moved = std::exchange(structure[&header], Merge{first->getParent()});
  structure[first->getParent()] = moved;
}

}  // namespace

void breakLongChains(Function& kernel, Structure& structure) {
  std::vector<BasicBlock*> places;
  SmallPtrSet<BasicBlock*, 32> seen;
  for (BasicBlock& block : kernel) {
    const std::vector<BasicBlock*> chain = chainFrom(&block, structure, seen);
    if (chain.size() <= kLongestWholeChain) continue;
    for (size_t at = kIfsBetweenBreaks; at < chain.size(); at += kIfsBetweenBreaks)
      places.push_back(chain[at]);
  }
  if (places.empty()) return;
  Instruction* zero = createOpaqueZero(kernel);
  Value* never = Builder(zero->getNextNode()).CreateIsNotNull(zero);
  for (BasicBlock* header : places) breakBefore(*header, never, structure);
}

}  // namespace vulcu::compiler
