// A flattened call keeps its pointer arguments in a frame, so their arrays seem to escape. Without this note
// every pointer that such a kernel reads from memory would have its tag tested at each access.
#pragma once

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Notes it on the kernel if neither it nor a function that it calls puts a private address into memory or an
// integer. Must come before there are frames.
void notePrivateAddresses(llvm::Function& kernel);

bool onlyFramesHoldPrivateAddresses(const llvm::Function& kernel);

}  // namespace vulcu::compiler
