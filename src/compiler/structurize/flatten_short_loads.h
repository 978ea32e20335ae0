#pragma once

#include "compiler/structurize/structurize.h"

namespace vulcu::compiler {

// Asks the driver to predicate an `if` that holds a load and little else. Behind a branch, the load could not
// start before the loads ahead of it had been used.
void flattenShortLoads(Structure& structure);

}  // namespace vulcu::compiler
