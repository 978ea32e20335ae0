#include "vk/statistics.h"

namespace vulcu::vk {

std::string valueOf(const VkPipelineExecutableStatisticKHR& statistic, const Quirks& quirks) {
  switch (statistic.format) {
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_BOOL32_KHR:
      return statistic.value.b32 != VK_FALSE ? "true" : "false";
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_INT64_KHR:
      return std::to_string(statistic.value.i64);
    case VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_FLOAT64_KHR:
      return std::to_string(statistic.value.f64);
    default:
      return std::to_string(statistic.value.u64 & (quirks.statisticsAreWords ? UINT32_MAX : UINT64_MAX));
  }
}

Result<std::vector<Statistic>> readStatistics(const Device& device, VkPipeline pipeline) {
  constexpr std::string_view kDoing = "reading a kernel's statistics";
  std::vector<Statistic> statistics;
  if (!device.plan().has(Capability::kPipelineStatistics)) return statistics;
  const VkPipelineInfoKHR whole{.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  uint32_t executables = 0;
  VULCU_TRY(check(device.vkGetPipelineExecutablePropertiesKHR(device.handle(), &whole, &executables, nullptr),
                  kDoing));
  for (uint32_t index = 0; index < executables; ++index) {
    const VkPipelineExecutableInfoKHR info{.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                           .pipeline = pipeline,
                                           .executableIndex = index};
    uint32_t count = 0;
    VULCU_TRY(
        check(device.vkGetPipelineExecutableStatisticsKHR(device.handle(), &info, &count, nullptr), kDoing));
    std::vector<VkPipelineExecutableStatisticKHR> found(
        count, {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    VULCU_TRY(check(device.vkGetPipelineExecutableStatisticsKHR(device.handle(), &info, &count, found.data()),
                    kDoing));
    for (const auto& statistic : found)
      statistics.push_back({statistic.name, valueOf(statistic, device.plan().quirks)});
  }
  return statistics;
}

}  // namespace vulcu::vk
