#include "vk/floor.h"

namespace vulcu::vk {

std::vector<std::string> enableFloor(const Snapshot& device, FeatureSet& enabled) {
  std::vector<std::string> lacking;
#define VULCU_REQUIRE(group, feature) \
  enabled.group.feature = VK_TRUE;    \
  if (!device.features.group.feature) lacking.emplace_back(#feature)
  VULCU_REQUIRE(core, shaderInt16);
  VULCU_REQUIRE(core, shaderInt64);
  VULCU_REQUIRE(vulkan11, storageBuffer16BitAccess);
  VULCU_REQUIRE(vulkan12, storageBuffer8BitAccess);
  VULCU_REQUIRE(vulkan12, shaderInt8);
  VULCU_REQUIRE(vulkan12, scalarBlockLayout);
  VULCU_REQUIRE(vulkan12, uniformBufferStandardLayout);
  VULCU_REQUIRE(vulkan12, timelineSemaphore);
  VULCU_REQUIRE(vulkan12, bufferDeviceAddress);
  VULCU_REQUIRE(vulkan12, vulkanMemoryModel);
  VULCU_REQUIRE(vulkan12, vulkanMemoryModelDeviceScope);
#undef VULCU_REQUIRE
  if (!device.vulkan12.shaderSignedZeroInfNanPreserveFloat32) {
    lacking.emplace_back("shaderSignedZeroInfNanPreserveFloat32");
  }
  // A device that lists this must have it enabled.
  if (const char* subset = "VK_KHR_portability_subset"; device.features.hasExtension(subset)) {
    enabled.extensions.emplace_back(subset);
  }
  return lacking;
}

}  // namespace vulcu::vk
