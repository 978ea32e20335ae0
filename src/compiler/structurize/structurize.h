#pragma once

#include "compiler/diagnostics.h"

namespace vulcu::compiler {

// Where the paths from a selection or loop header meet again.
struct Merge {
  llvm::BasicBlock* block = nullptr;
  llvm::BasicBlock* continueTarget = nullptr;  // loops only
  bool unrolls = false;
  bool flattens = false;  // selections only
};
using Structure = llvm::DenseMap<const llvm::BasicBlock*, Merge>;

// Rebuilds the function with the control flow that SPIR-V demands, its blocks in an order fit for printing.
Structure structurize(llvm::Function& function, Diagnostics& diagnostics);

}  // namespace vulcu::compiler
