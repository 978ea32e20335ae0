#pragma once

#include <string>
#include <vector>

#include "vk/device.h"

namespace vulcu::vk {

// In the driver's own words.
struct Statistic {
  std::string name;
  std::string value;
};

std::string valueOf(const VkPipelineExecutableStatisticKHR& statistic, const Quirks& quirks);

// Empty without Capability::kPipelineStatistics.
Result<std::vector<Statistic>> readStatistics(const Device& device, VkPipeline pipeline);

}  // namespace vulcu::vk
