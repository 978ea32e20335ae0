// How a device will be set up: pure functions of its snapshot.
#pragma once

#include <bitset>
#include <optional>
#include <string>
#include <vector>

#include "abi/launch.h"
#include "base/result.h"
#include "vk/capabilities.h"
#include "vk/queue_plan.h"
#include "vk/quirks.h"

namespace vulcu::vk {

enum class MemoryKind {
  kDevice,  // fastest for kernels
  kHost,    // mapped and coherent; fastest for the host to read
  kUpload,  // mapped and coherent; written by the host, and fastest for kernels to read
  kCached,  // mapped, and fastest for the host to read; it may need `flush` and `invalidate`
};

struct Plan {
  using Capabilities = std::bitset<static_cast<size_t>(Capability::kCount)>;
  static_assert(Capabilities().size() <= 64, "the key of a cached pipeline holds them in one word");

  FeatureSet features;
  Capabilities capabilities;
  Capabilities offered;  // those, and the ones that wait for a request
  Quirks quirks;
  QueuePlan queues;
  uint32_t pushBytes = 0;
  uint32_t warpLanes = 0;
  uint32_t deviceHeap = 0;            // where MemoryKind::kDevice lies
  uint64_t maxBufferBytes = 0;        // over one allocation
  uint64_t maxDeviceBufferBytes = 0;  // over several, if need be
  bool exportsMemory = false;         // since another visible device can import it

  bool has(Capability capability) const { return capabilities[static_cast<size_t>(capability)]; }
  std::vector<std::string> capabilityNames() const;
  // Puts an offered one to use.
  void enable(Capability capability);
};

// An error says why the device is refused. `disabled` names capabilities to leave unused.
Result<Plan> makePlan(const Snapshot& device, const std::vector<std::string>& disabled,
                      uint32_t warpLanes = abi::kWarpLanes);

// Whether each can import what the other exports. Vulkan allows that only within one GPU and one driver.
bool shareMemory(const Snapshot& first, const Plan& firstPlan, const Snapshot& second,
                 const Plan& secondPlan);

// The best of the types whose bits are set in `allowed`.
std::optional<uint32_t> chooseMemoryType(const VkPhysicalDeviceMemoryProperties& memory, MemoryKind kind,
                                         uint32_t allowed);

}  // namespace vulcu::vk
