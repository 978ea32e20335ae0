#pragma once

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Builds the conversions between floats and integers of 65 to 128 bits from those for 64 bits, and the
// saturating ones to other odd widths from those for 32 or 64.
void lowerWideConversions(llvm::Function& function);

}  // namespace vulcu::compiler
