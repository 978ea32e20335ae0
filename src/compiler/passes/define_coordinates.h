#pragma once

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Replaces threadIdx, blockIdx, blockDim and gridDim by local variables that hold the registers' values.
// It also answers whether the launch is cooperative. Run it after inlining, so that a reference to one can be
// returned.
void defineCoordinates(llvm::Module& module);

}  // namespace vulcu::compiler
