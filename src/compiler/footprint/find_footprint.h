#pragma once

#include "abi/module.h"
#include "compiler/ir/ops.h"

namespace vulcu::compiler {

// Of an optimized kernel whose arguments are not lowered yet. There is none unless every access is bounded.
std::optional<abi::Footprint> findFootprint(llvm::Function& kernel, const abi::Kernel& description);

}  // namespace vulcu::compiler
