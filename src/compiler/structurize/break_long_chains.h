#pragma once

#include "compiler/structurize/structurize.h"

namespace vulcu::compiler {

// NVIDIA's driver takes quadratic time over a long chain of short `if`s, presumably because it joins them
// into one predicated block. This breaks such a chain with branches that are never taken and that it keeps.
void breakLongChains(llvm::Function& kernel, Structure& structure);

}  // namespace vulcu::compiler
