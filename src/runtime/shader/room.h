#pragma once

#include "runtime/shader/reflection.h"

namespace vulcu::runtime {

// Whether the device has room for an entry point's blocks and variables, with those constants. Gives the
// least bytes of each parameter's buffer.
Result<std::vector<uint64_t>> checkRoom(const SpirvModule& module, const Reflection& entry,
                                        const ConstantValues& constants,
                                        const VkPhysicalDeviceLimits& limits);

}  // namespace vulcu::runtime
