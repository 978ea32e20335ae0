#include "compiler/structurize/flatten_short_loads.h"

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// Working out an address takes half of them.
constexpr size_t kMostInstructions = 20;

bool isGlobalLoad(const Instruction& instruction) {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  return load != nullptr && !asElement(*load->getPointerOperand());
}

bool isShortLoad(const BasicBlock& header, const BasicBlock* merge) {
  size_t size = 0;
  bool loads = false;
  for (const BasicBlock* block : successors(&header)) {
    for (; block != merge; block = block->getSingleSuccessor()) {
      if (block == nullptr) return false;
      size += block->size();
      if (size > kMostInstructions) return false;
      if (any_of(*block, [](const Instruction& at) { return at.mayWriteToMemory(); })) return false;
      loads |= any_of(*block, isGlobalLoad);
    }
  }
  return loads;
}

}  // namespace

void flattenShortLoads(Structure& structure) {
  for (auto& [header, merge] : structure)
    merge.flattens = merge.continueTarget == nullptr && isShortLoad(*header, merge.block);
}

}  // namespace vulcu::compiler
