// What every device must have.
#pragma once

#include <string>
#include <vector>

#include "vk/snapshot.h"

namespace vulcu::vk {

// Enables the floor in `enabled`, and returns the names of what the device lacks of it.
std::vector<std::string> enableFloor(const Snapshot& device, FeatureSet& enabled);

}  // namespace vulcu::vk
