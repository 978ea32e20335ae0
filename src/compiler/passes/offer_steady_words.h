#pragma once

#include "abi/module.h"
#include "compiler/ir/ops.h"

namespace vulcu::compiler {

// Lets a pipeline have pushed integer arguments built in, and returns abi::Variant::steadyWords. A driver
// works out constant floats more exactly than its device does, so a word that could make one is left out. It
// comes after memory is lowered.
std::vector<uint32_t> offerSteadyWords(llvm::Function& kernel, const abi::Kernel& description);

}  // namespace vulcu::compiler
