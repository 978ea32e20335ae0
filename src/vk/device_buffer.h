#pragma once

#include "vk/buffer.h"

namespace vulcu::vk {

// Device memory for the program to point into, of up to Plan::maxDeviceBufferBytes. Where sparse binding
// allows, its addresses are no other device's. No image can be bound to memory that is dedicated.
Result<Buffer> allocateDeviceBuffer(const Device& device, uint64_t bytes, bool prefersDedicated);

}  // namespace vulcu::vk
