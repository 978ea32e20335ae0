#pragma once

#include <string>

#include "base/result.h"
#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Links from the bitcode at `path` the functions that the module declares.
Status linkDeviceLibrary(llvm::Module& module, const std::string& path);

// Links every function that any variant can ask for in place of a float operation, or of a primitive of
// halves, matrices or images.
Status linkExpansions(llvm::Module& module, const std::string& path);

}  // namespace vulcu::compiler
