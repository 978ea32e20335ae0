#include "runtime/device.h"

#include "base/log.h"
#include "runtime/events.h"
#include "runtime/graph/capture.h"
#include "runtime/graph/executable.h"
#include "runtime/interop/external_memory.h"
#include "runtime/interop/external_semaphores.h"
#include "runtime/memory/views.h"
#include "runtime/native/semaphores.h"
#include "runtime/process.h"
#include "runtime/rays/scene.h"
#include "runtime/shader/shader.h"
#include "runtime/streams.h"
#include "vk/host_buffer.h"

namespace vulcu::runtime {

size_t* DeviceSettings::limit(cudaLimit which) {
  switch (which) {
    case cudaLimitStackSize:
      return &stackBytes;
    case cudaLimitPrintfFifoSize:
      return &printfBytes;
    case cudaLimitMallocHeapSize:
      return &mallocHeapBytes;
    case cudaLimitDevRuntimeSyncDepth:
      return &syncDepth;
    case cudaLimitDevRuntimePendingLaunchCount:
      return &pendingLaunches;
    case cudaLimitMaxL2FetchGranularity:
      return &fetchGranularity;
    case cudaLimitPersistingL2CacheSize:
      return &persistingCacheBytes;
    default:
      return nullptr;
  }
}

Result<Context*> Device::openContext() {
  const std::lock_guard lock(mutex_);
  if (Context* open = contextIfOpen()) return open;
  auto opened = Context::open(ordinal_, catalog_.instance, adapter(), registry(), cacheDirectory_);
  if (!opened) return withWarning(opened.error());
  applySettings(**opened);
  context_ = opened->release();
  prepareForExit();
  return contextIfOpen();
}

Result<bool> Device::hasManagedMemory() {
  const vk::Plan& plan = *adapter().plan;
  if (!plan.has(vk::Capability::kHostImport)) return false;
  if (plan.quirks.hostMapsAddresses) return true;
  const std::lock_guard lock(probeMutex_);
  if (!hasManagedMemory_) {
    // Not the context's, which a question about the device must not open, and which a reset may end.
    VULCU_LET(device, vk::Device::open(catalog_.instance, adapter()));
    VULCU_LET(works, vk::probeManagedMemory(*device));
    hasManagedMemory_ = works;
  }
  return *hasManagedMemory_;
}

void Device::reset() {
  const std::lock_guard lock(mutex_);
  settings_ = {};
  if (const std::unique_ptr<Context> closing{context_.exchange(nullptr)}) {
    Semaphore::abandonWaitsOf(*closing);
    dropCapturesOf(*closing);
    Executable::destroyAllOf(*closing);
    releaseCommandsOf(*closing->device);
    forgetGraphMemoryOf(*closing);
    destroyStreamsOf(*closing);
    destroyEventsOf(*closing);
    forgetExternalMemoryOf(*closing);
    destroyExternalSemaphoresOf(*closing);
    destroyShadersOf(*closing);
    destroyScenesOf(*closing);
    closeViews(*closing);
  }
}

void Device::applySettings(Context& context) const {
  context.scheduler.setPolling((settings_.flags & cudaDeviceScheduleBlockingSync) == 0);
  context.deviceServices.setLimits(settings_.printfBytes, settings_.mallocHeapBytes);
  context.deviceServices.setStackLimit(settings_.stackBytes);
  context.requestQueues.setPendingLaunches(settings_.pendingLaunches);
}

DeviceSettings Device::settings() const {
  const std::lock_guard lock(mutex_);
  return settings_;
}

void Device::changeSettings(const std::function<void(DeviceSettings&)>& change) {
  const std::lock_guard lock(mutex_);
  change(settings_);
  if (Context* open = contextIfOpen()) applySettings(*open);
}

}  // namespace vulcu::runtime
