#include "compiler/passes/share_arithmetic.h"

#include <map>

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// All of these are harmless where their result goes unused.
bool isCheapArithmetic(const Instruction& instruction) {
  return isa<GetElementPtrInst, SExtInst, ZExtInst>(instruction) ||
         is_contained({Instruction::Add, Instruction::Sub, Instruction::Mul, Instruction::Shl},
                      instruction.getOpcode());
}

}  // namespace

void shareArithmetic(Function& function) {
  const DominatorTree dominators(function);
  const LoopInfo loops(dominators);
  // Only within one loop, so that nothing runs more often or lives longer than a turn.
  std::map<std::tuple<const Loop*, unsigned, Type*, SmallVector<Value*, 2>>, Instruction*> seen;
  for (BasicBlock* block : ReversePostOrderTraversal(&function)) {
    for (Instruction& instruction : make_early_inc_range(*block)) {
      if (!isCheapArithmetic(instruction)) continue;
      const Loop* loop = loops.getLoopFor(block);
      const auto* step = dyn_cast<GetElementPtrInst>(&instruction);
      Type* type = step != nullptr ? step->getSourceElementType() : instruction.getType();
      Instruction*& first =
          seen[{loop, instruction.getOpcode(), type, SmallVector<Value*, 2>(instruction.operand_values())}];
      BasicBlock* above =
          first != nullptr ? dominators.findNearestCommonDominator(first->getParent(), block) : nullptr;
      if (above == nullptr || loops.getLoopFor(above) != loop) {
        first = &instruction;
        continue;
      }
      // The operands are the same, so they dominate both blocks and with them the one above.
      if (above != first->getParent()) first->moveBefore(above->getTerminator()->getIterator());
      first->andIRFlags(&instruction);
      replaceAndErase(instruction, first);
    }
  }
}

}  // namespace vulcu::compiler
