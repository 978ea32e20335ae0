// The optimizations that `vulcc --without` turns off. docs/vulcc.md describes them.
#pragma once

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// In the order of kTuningNames.
enum class Tuning {
  kUnrolling,
  kMergedAccesses,
  kSharedArithmetic,
  kPredicatedLoads,
  kReadOnlyLoads,
  kUniformConstants,
  kNarrowBarriers,
  kBarrierRows,
  kPatientSpins,
  kInlinedRecursion,
  kChainBreaks,
};

bool isOn(Tuning tuning, const llvm::Function& function);

}  // namespace vulcu::compiler
