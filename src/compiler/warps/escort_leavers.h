#pragma once

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Spares a kernel its rounds if its barriers stand in one row, outside loops, and threads skip them only by
// returning. Such a thread then comes to each later barrier and does nothing in between. Returns false for
// any other kernel, whose meaning stays as it was. Threads must wait for each other nowhere but at barriers.
bool escortLeavers(llvm::Function& kernel);

}  // namespace vulcu::compiler
