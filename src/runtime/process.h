// The state of the whole process. It is made on first use and never destroyed, since static destructors and
// other threads may call in at any time.
#pragma once

#include <deque>

#include "runtime/device.h"
#include "runtime/launch/registry.h"

struct vulcuVulkanDevice;

namespace vulcu::runtime {

Registry& registry();
// Takes a unit out of the registry, and off every device.
void unregisterUnit(Unit* unit);

// Whether a call may go ahead: not once the process is exiting, in a forked child, or in a host function.
Status admitCall();

// If it fails, Vulkan has not started.
Status start(const vk::Request& request);
Status start(const vulcuVulkanDevice& adopted);
// Resets the adopted device, and never uses it again.
Status giveDeviceBack();

// Otherwise the first of these to be called starts it.
Result<int> deviceCount();
Result<Device*> deviceAt(int ordinal);
Result<Context*> contextAt(int ordinal);
Result<Device*> currentDevice();
Result<Context*> currentContext();

// Empty until Vulkan has started.
std::deque<Device>& knownDevices();

// To be called after a device has been opened.
void prepareForExit();
// To be called on each thread that uses the runtime, since any of them may call exit.
void watchThisThread();

}  // namespace vulcu::runtime
