#include "vk/plan.h"

#include <algorithm>
#include <tuple>

#include "base/text.h"
#include "vk/floor.h"

namespace vulcu::vk {
namespace {

uint64_t maxBufferBytes(const Snapshot& device, const Quirks& quirks) {
  const uint64_t allocation = device.vulkan11.maxMemoryAllocationSize;
  const uint64_t buffer = device.maintenance4.maxBufferSize;
  if (buffer == 0) return allocation;
  return quirks.largeAllocations ? buffer : std::min(allocation, buffer);
}

uint64_t maxSparseBytes(const Snapshot& device) {
  const uint64_t space = device.properties.limits.sparseAddressSpaceSize;
  const uint64_t buffer = device.maintenance4.maxBufferSize;
  return buffer == 0 ? space : std::min(space, buffer);
}

bool suitsWarps(Capability capability, const Snapshot& device, uint32_t warpLanes) {
  if (capability == Capability::kNativeWarps) return device.subgroupSizes.minSubgroupSize >= warpLanes;
  const bool matrices =
      capability == Capability::kHalfMatrices || capability == Capability::kBfloat16Matrices;
  return !matrices || device.vulkan11.subgroupSize == warpLanes;
}

}  // namespace

std::vector<std::string> Plan::capabilityNames() const {
  std::vector<std::string> names;
  for (size_t row = 0; row < capabilities.size(); ++row) {
    if (capabilities[row]) names.emplace_back(capabilityTable()[row].name);
  }
  return names;
}

void Plan::enable(Capability capability) {
  const auto index = static_cast<size_t>(capability);
  capabilities.set(index);
  if (const CapabilityRow& row = capabilityTable()[index]; row.enable != nullptr) row.enable(features);
}

Result<Plan> makePlan(const Snapshot& device, const std::vector<std::string>& disabled, uint32_t warpLanes) {
  if (device.properties.apiVersion < VK_API_VERSION_1_2) {
    return Error{concat("it has Vulkan ", versionText(device.properties.apiVersion), ", and 1.2 is needed")};
  }
  Plan plan{.quirks = quirksOf(device), .warpLanes = warpLanes};
  if (!plan.quirks.refusal.empty()) return Error{plan.quirks.refusal};

  std::vector<std::string> lacking = enableFloor(device, plan.features);
  const auto family = findComputeFamily(device);
  if (!family) lacking.emplace_back("a compute queue");
  const auto deviceType = chooseMemoryType(device.memory, MemoryKind::kDevice, ~0U);
  if (!deviceType) lacking.emplace_back("device memory");
  if (!lacking.empty()) return Error{"it lacks " + joinList(lacking)};

  for (size_t index = 0; index < plan.capabilities.size(); ++index) {
    const CapabilityRow& row = capabilityTable()[index];
    if (std::ranges::find(disabled, row.name) != disabled.end()) continue;
    if (!row.offered(device, device.queueFamilies[*family])) continue;
    if (!suitsWarps(static_cast<Capability>(index), device, warpLanes)) continue;
    plan.offered.set(index);
    if (!row.onRequest) plan.enable(static_cast<Capability>(index));
  }
  plan.queues =
      planQueues(device, plan.has(Capability::kSeveralQueues), plan.has(Capability::kTransferQueue));
  plan.pushBytes = plan.has(Capability::kLargePushConstants) ? abi::kLargePushBytes : abi::kFloorPushBytes;
  plan.deviceHeap = device.memory.memoryTypes[*deviceType].heapIndex;
  plan.maxBufferBytes = maxBufferBytes(device, plan.quirks);
  plan.maxDeviceBufferBytes =
      std::max(plan.maxBufferBytes, plan.has(Capability::kSparseBinding) ? maxSparseBytes(device) : 0);
  return plan;
}

bool shareMemory(const Snapshot& first, const Plan& firstPlan, const Snapshot& second,
                 const Plan& secondPlan) {
  return firstPlan.has(Capability::kExternalMemory) && secondPlan.has(Capability::kExternalMemory) &&
         std::ranges::equal(first.vulkan11.deviceUUID, second.vulkan11.deviceUUID) &&
         std::ranges::equal(first.vulkan11.driverUUID, second.vulkan11.driverUUID);
}

std::optional<uint32_t> chooseMemoryType(const VkPhysicalDeviceMemoryProperties& memory, MemoryKind kind,
                                         uint32_t allowed) {
  constexpr VkMemoryPropertyFlags kMapped =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags kOrdinary =
      kMapped | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
  using Rank = std::tuple<bool, uint64_t, bool>;
  std::optional<uint32_t> best;
  Rank bestRank;
  for (uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
    const VkMemoryPropertyFlags flags = memory.memoryTypes[type].propertyFlags;
    if ((allowed >> type & 1U) == 0 || (flags & ~kOrdinary) != 0) continue;
    const VkMemoryPropertyFlags needed =
        kind == MemoryKind::kCached ? VkMemoryPropertyFlags{VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT} : kMapped;
    if (kind != MemoryKind::kDevice && (flags & needed) != needed) continue;
    const bool local = (flags & VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT) != 0;
    const bool cached = (flags & VK_MEMORY_PROPERTY_HOST_CACHED_BIT) != 0;
    const uint64_t heapBytes = memory.memoryHeaps[memory.memoryTypes[type].heapIndex].size;
    const Rank rank = kind == MemoryKind::kHost || kind == MemoryKind::kCached
                          ? Rank{cached, !local, false}
                          : Rank{local, heapBytes, (flags & kMapped) == 0};
    if (!best || rank > bestRank) {
      best = type;
      bestRank = rank;
    }
  }
  return best;
}

}  // namespace vulcu::vk
