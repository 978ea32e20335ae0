#pragma once

#include "abi/module.h"

namespace vulcu::abi {

// Whether its offsets and sizes keep within what they point into, so that the runtime need not check them.
bool isConsistent(const Module& module);

}  // namespace vulcu::abi
