#include <bit>
#include <cstdio>

#include "base/text.h"
#include "cudart/api.h"
#include "runtime/graph/capture.h"
#include "runtime/process.h"
#include "runtime/properties.h"
#include "runtime/thread_state.h"

namespace vulcu::cudart {
namespace {

using runtime::DeviceSettings;

Result<cudaDeviceProp> propertiesAt(int ordinal) {
  VULCU_LET(device, runtime::deviceAt(ordinal));
  return runtime::propertiesOf(device->adapter().snapshot, *device->adapter().plan);
}

// With those that may take a trial to know.
Result<cudaDeviceProp> allPropertiesAt(int ordinal) {
  VULCU_LET(properties, propertiesAt(ordinal));
  runtime::Device& device = runtime::knownDevices()[ordinal];
  const Result<bool> managed = device.hasManagedMemory();
  properties.managedMemory = managed && *managed;
  if (!device.adapter().snapshot.isCpu()) properties.unifiedAddressing = properties.managedMemory;
  return properties;
}

Result<DeviceSettings> currentSettings() {
  VULCU_LET(device, runtime::currentDevice());
  return device->settings();
}

Status changeSettings(const std::function<void(DeviceSettings&)>& change) {
  VULCU_LET(device, runtime::currentDevice());
  device->changeSettings(change);
  return {};
}

Status checkDeviceFlags(unsigned flags) {
  if ((flags & ~cudaDeviceMask) == 0 && std::popcount(flags & cudaDeviceScheduleMask) <= 1) return {};
  return invalid(concat(flags, " are not flags of a device"));
}

Status checkLimit(cudaLimit limit) {
  if (DeviceSettings().limit(limit) != nullptr) return {};
  return Error{concat("there is no limit ", static_cast<int>(limit)), cudaErrorUnsupportedLimit};
}

size_t mostOf(cudaLimit limit) {
  switch (limit) {
    case cudaLimitStackSize:
      return 512 * kKiB;
    case cudaLimitMaxL2FetchGranularity:
      return 128;
    case cudaLimitDevRuntimeSyncDepth:
      return 24;
    default:
      return SIZE_MAX;
  }
}

}  // namespace

Status api::cudaRuntimeGetVersion(int* version) { return deliver(version, CUDART_VERSION); }

// As in CUDA, 0 says that there is no driver.
Status api::cudaDriverGetVersion(int* version) {
  const Result<int> count = runtime::deviceCount();
  return deliver(version, !count && count.error().code == cudaErrorInsufficientDriver ? 0 : CUDART_VERSION);
}

Status api::cudaGetDeviceCount(int* count) {
  VULCU_TRY(deliver(count, 0));
  return deliver(count, runtime::deviceCount());
}

Status api::cudaGetDevice(int* device) {
  VULCU_TRY(runtime::deviceCount());
  return deliver(device, runtime::threadState().device);
}

// Opens the device, as CUDA 12 does: programs start their clocks after this call.
Status api::cudaSetDevice(int ordinal) {
  VULCU_LET(device, runtime::deviceAt(ordinal));
  VULCU_TRY(device->context());
  runtime::threadState().device = ordinal;
  runtime::threadState().isDeviceSettled = true;
  return {};
}

Status api::cudaInitDevice(int ordinal, unsigned deviceFlags, unsigned flags) {
  VULCU_LET(device, runtime::deviceAt(ordinal));
  if ((flags & ~cudaInitDeviceFlagsAreValid) != 0)
    return invalid(concat(flags, " are not flags of cudaInitDevice"));
  if (flags != 0) {
    VULCU_TRY(checkDeviceFlags(deviceFlags));
    device->changeSettings([&](DeviceSettings& settings) { settings.flags = deviceFlags; });
  }
  VULCU_TRY(device->context());
  return {};
}

Status api::cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  return deliver(properties, allPropertiesAt(device));
}

Status api::cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  const bool needsTrial = attribute == cudaDevAttrManagedMemory || attribute == cudaDevAttrUnifiedAddressing;
  VULCU_LET(properties, needsTrial ? allPropertiesAt(device) : propertiesAt(device));
  return deliver(value, runtime::attributeOf(properties, attribute));
}

Status api::cudaDeviceGetPCIBusId(char* text, int length, int device) {
  VULCU_LET(properties, propertiesAt(device));
  if (text == nullptr || length <= 0) return invalid("there is no room for the result");
  std::snprintf(text, length, "%04X:%02X:%02X.0", properties.pciDomainID, properties.pciBusID,
                properties.pciDeviceID);
  return {};
}

Status api::cudaDeviceSynchronize() {
  VULCU_LET(context, runtime::currentContext());
  VULCU_TRY(runtime::admitDeviceWait(*context));
  return context->synchronize();
}

Status api::cudaDeviceReset() {
  VULCU_LET(device, runtime::currentDevice());
  device->reset();
  return {};
}

Status api::cudaSetDeviceFlags(unsigned flags) {
  VULCU_TRY(checkDeviceFlags(flags));
  return changeSettings([&](DeviceSettings& settings) { settings.flags = flags; });
}

Status api::cudaGetDeviceFlags(unsigned* flags) {
  VULCU_LET(settings, currentSettings());
  return deliver(flags, settings.flags | cudaDeviceMapHost);
}

Status api::cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  VULCU_TRY(checkLimit(limit));
  if (value > mostOf(limit)) return invalid(concat("that limit is at most ", mostOf(limit)));
  // A hint, which is clamped to persistingL2CacheMaxSize.
  if (limit == cudaLimitPersistingL2CacheSize) value = 0;
  VULCU_LET(device, runtime::currentDevice());
  runtime::Context* context = device->contextIfOpen();
  if (context != nullptr && context->deviceServices.isFixed(limit) &&
      value != *device->settings().limit(limit))
    return invalid("the limit cannot change once a kernel that depends on it has been launched");
  return changeSettings([&](DeviceSettings& settings) { *settings.limit(limit) = value; });
}

Status api::cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  VULCU_TRY(checkLimit(limit));
  VULCU_LET(settings, currentSettings());
  return deliver(value, *settings.limit(limit));
}

Status api::cudaDeviceSetCacheConfig(cudaFuncCache config) {
  VULCU_TRY(checkCacheConfig(config));
  return changeSettings([&](DeviceSettings& settings) { settings.cacheConfig = config; });
}

Status api::cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  VULCU_LET(settings, currentSettings());
  return deliver(config, settings.cacheConfig);
}

// Banks have a fixed size, as on every CUDA device since 2014.
Status api::cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  VULCU_TRY(runtime::currentDevice());
  return checkBankConfig(config);
}

Status api::cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  VULCU_TRY(runtime::currentDevice());
  return deliver(config, cudaSharedMemBankSizeFourByte);
}

Status api::cudaThreadSynchronize() { return api::cudaDeviceSynchronize(); }
Status api::cudaThreadExit() { return api::cudaDeviceReset(); }
Status api::cudaThreadSetLimit(cudaLimit limit, size_t value) {
  return api::cudaDeviceSetLimit(limit, value);
}
Status api::cudaThreadGetLimit(size_t* value, cudaLimit limit) {
  return api::cudaDeviceGetLimit(value, limit);
}
Status api::cudaThreadSetCacheConfig(cudaFuncCache config) { return api::cudaDeviceSetCacheConfig(config); }
Status api::cudaThreadGetCacheConfig(cudaFuncCache* config) { return api::cudaDeviceGetCacheConfig(config); }

// Hints, since `vulcu profile` records the whole run.
Status api::cudaProfilerStart() { return {}; }
Status api::cudaProfilerStop() { return {}; }

}  // namespace vulcu::cudart
