#include "compiler/frontend/fold_logarithms.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/Passes/PassBuilder.h>

#include <cmath>
#include <cstring>
#include <limits>

namespace vulcu::frontend {
namespace {

using namespace llvm;

bool isLongLogarithm(const CallInst& call) {
  const Function* callee = call.getCalledFunction();
  return callee != nullptr && callee->isDeclaration() && call.arg_size() == 1 && !call.isNoBuiltin() &&
         !call.isStrictFP() && (callee->getName() == "logl" || callee->getIntrinsicID() == Intrinsic::log);
}

// Null unless the number is of this machine's long double, and its logarithm is no error.
Constant* logarithmOf(const ConstantFP& number) {
  const APFloat& value = number.getValue();
  if (APFloat::semanticsPrecision(value.getSemantics()) != std::numeric_limits<long double>::digits ||
      !value.isNormal() || value.isNegative())
    return nullptr;
  const APInt bits = value.bitcastToAPInt();
  const unsigned bytes = bits.getBitWidth() / 8;
  long double native = 0;
  std::memcpy(&native, bits.getRawData(), bytes);
  native = std::log(native);
  std::array<uint64_t, 2> words{};
  std::memcpy(words.data(), &native, bytes);
  return ConstantFP::get(number.getType(), APFloat(value.getSemantics(), APInt(bits.getBitWidth(), words)));
}

struct FoldLogarithms : PassInfoMixin<FoldLogarithms> {
  static PreservedAnalyses run(Function& function, FunctionAnalysisManager& /*analyses*/) {
    bool changed = false;
    for (Instruction& instruction : make_early_inc_range(instructions(function))) {
      auto* call = dyn_cast<CallInst>(&instruction);
      if (call == nullptr || !isLongLogarithm(*call)) continue;
      const auto* number = dyn_cast<ConstantFP>(call->getArgOperand(0));
      const bool fits = number != nullptr && number->getType() == call->getType();
      if (Constant* result = fits ? logarithmOf(*number) : nullptr) {
        call->replaceAllUsesWith(result);
        call->eraseFromParent();
        changed = true;
      }
    }
    return changed ? PreservedAnalyses::allInSet<CFGAnalyses>() : PreservedAnalyses::all();
  }
};

}  // namespace

void addLogarithmFolding(PassBuilder& builder) {
  builder.registerPeepholeEPCallback(
      [](FunctionPassManager& passes, OptimizationLevel) { passes.addPass(FoldLogarithms()); });
}

}  // namespace vulcu::frontend
