#include "vk/adoption.h"

#include <algorithm>

#include "base/text.h"
#include "vk/error.h"
#include "vk/floor.h"

namespace vulcu::vk {
namespace {

Result<Instance> borrowInstance(const vulcuVulkanAdapter& adapter) {
  if (adapter.getInstanceProcAddr == nullptr || adapter.instance == VK_NULL_HANDLE ||
      adapter.physicalDevice == VK_NULL_HANDLE)
    return invalid("getInstanceProcAddr, the instance or the physical device is null");
  if (adapter.apiVersion < VK_API_VERSION_1_2)
    return Error{
        concat("the instance was made for Vulkan ", versionText(adapter.apiVersion), ", and 1.2 is needed"),
        cudaErrorNotSupported};
  Instance instance{.handle = adapter.instance, .physicalDevices = {adapter.physicalDevice}};
  instance.load(adapter.getInstanceProcAddr);
  return instance;
}

Result<Plan> planOrExplain(const Snapshot& device, const std::vector<std::string>& disabled,
                           const char* how) {
  Result<Plan> plan = makePlan(device, disabled);
  if (plan) return plan;
  return Error{concat(device.properties.deviceName, how, " is refused: ", plan.error().message),
               cudaErrorNotSupported};
}

// The device as far as the application lets us have it.
Result<Snapshot> narrow(Snapshot snapshot, const vulcuVulkanDevice& device) {
  const std::span created(device.createInfo->pQueueCreateInfos, device.createInfo->queueCreateInfoCount);
  const bool exist = std::ranges::any_of(created, [&](const VkDeviceQueueCreateInfo& queues) {
    return queues.flags == 0 && queues.queueFamilyIndex == device.queueFamily &&
           uint64_t{device.firstQueue} + device.queueCount <= queues.queueCount;
  });
  if (!exist || device.queueCount == 0 || device.queueFamily >= snapshot.queueFamilies.size()) {
    return invalid(concat("the device was not created with ", device.queueCount, " queues from number ",
                          device.firstQueue, " on in family ", device.queueFamily));
  }
  VkQueueFamilyProperties own = snapshot.queueFamilies[device.queueFamily];
  own.queueCount = device.queueCount;
  std::ranges::fill(snapshot.queueFamilies, VkQueueFamilyProperties());
  snapshot.queueFamilies[device.queueFamily] = own;
  snapshot.features = FeatureSet::enabledBy(*device.createInfo);
  return snapshot;
}

std::shared_ptr<LogicalDevice> borrowDevice(const vulcuVulkanDevice& device, const Plan& plan) {
  auto logical = std::make_shared<LogicalDevice>();
  logical->handle = device.device;
  logical->queues = plan.queues;
  logical->firstQueue = device.firstQueue;
  for (const VkDeviceQueueCreateInfo& queues :
       std::span(device.createInfo->pQueueCreateInfos, device.createInfo->queueCreateInfoCount)) {
    if (std::ranges::count(logical->families, queues.queueFamilyIndex) == 0)
      logical->families.push_back(queues.queueFamilyIndex);
  }
  if (device.holdQueues != nullptr)
    logical->queueLock.share([hold = device.holdQueues, user = device.user](bool held) { hold(user, held); });
  return logical;
}

}  // namespace

Result<FeatureSet> listNeeds(const Environment& environment, const vulcuVulkanAdapter& adapter,
                             bool withOptional) {
  VULCU_LET(instance, borrowInstance(adapter));
  const Snapshot snapshot = takeSnapshot(instance, adapter.physicalDevice);
  VULCU_LET(plan, planOrExplain(snapshot, environment.disabled, ""));
  VULCU_TRY(grant({}, snapshot, plan));
  FeatureSet floor;
  enableFloor(snapshot, floor);
  return withOptional ? plan.features : floor;
}

Result<Catalog> adoptDevice(const Environment& environment, const vulcuVulkanDevice& device) {
  VULCU_LET(instance, borrowInstance(device.adapter));
  if (device.device == VK_NULL_HANDLE || device.createInfo == nullptr)
    return invalid("the device, or what it was created with, is null");
  const Snapshot whole = takeSnapshot(instance, device.adapter.physicalDevice);
  VULCU_TRY(planOrExplain(whole, {}, ""));
  VULCU_LET(lent, narrow(whole, device));

  std::vector<std::string> disabled = environment.disabled;
  for (const CapabilityRow& row : capabilityTable()) {
    FeatureSet needed;
    if (row.enable != nullptr) row.enable(needed);
    if (!lent.features.includes(needed)) disabled.emplace_back(row.name);
  }
  VULCU_LET(plan, planOrExplain(lent, disabled, ", as it was created,"));
  plan.capabilities = plan.offered;
  plan.features = lent.features;
  // The application has set the priorities.
  plan.queues.ordinary += std::exchange(plan.queues.urgent, 0);
  const Adapter adapter{.handle = device.adapter.physicalDevice,
                        .snapshot = whole,
                        .plan = plan,
                        .adopted = borrowDevice(device, plan)};
  return Catalog{.instance = instance, .adapters = {adapter}, .visible = {0}};
}

}  // namespace vulcu::vk
