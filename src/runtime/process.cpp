#include "runtime/process.h"

#include <algorithm>
#include <cstdlib>

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"
#include "runtime/launch/managed_variables.h"
#include "runtime/thread_state.h"
#include "vk/adoption.h"

namespace vulcu::runtime {
namespace {

enum class Phase { kRunning, kExiting, kForked };
std::atomic<Phase> phase = Phase::kRunning;

using ReadCatalog = std::function<Result<vk::Catalog>(const Environment&)>;

struct Machine {
  explicit Machine(const ReadCatalog& read);

  Environment environment = readEnvironment();
  Result<vk::Catalog> catalog;
  std::deque<Device> devices;
  Status status;
};
std::atomic<Machine*> startedMachine = nullptr;

Machine::Machine(const ReadCatalog& read) : catalog(read(environment)) {
  if (!catalog) {
    status = catalog.error();
  } else if (catalog->visible.empty()) {
    status = vk::explainNoDevice(*catalog);
  } else {
    for (size_t ordinal = 0; ordinal < catalog->visible.size(); ++ordinal)
      devices.emplace_back(static_cast<int>(ordinal), *catalog, environment.cacheDirectory);
  }
}

std::mutex starting;

void adoptMachine(Machine* machine) {
  os::onFork([] { phase = Phase::kForked; });
  startedMachine = machine;
}

Machine& machine() {
  if (Machine* started = startedMachine.load(std::memory_order_acquire)) return *started;
  const std::lock_guard lock(starting);
  if (startedMachine == nullptr) {
    auto* started = new Machine([](const Environment& environment) { return vk::readCatalog(environment); });
    if (!started->status) log(LogLevel::kWarnings, started->status.error().message);
    adoptMachine(started);
  }
  return *startedMachine;
}

Status startWith(const ReadCatalog& read) {
  const std::lock_guard lock(starting);
  if (startedMachine != nullptr)
    return Error{"Vulkan has started already, so its options cannot change", cudaErrorSetOnActiveProcess};
  auto started = std::make_unique<Machine>(read);
  if (!started->status) {
    if (started->catalog) vk::closeInstance(started->catalog->instance);
    return started->status;
  }
  adoptMachine(started.release());
  return {};
}

bool isOpenCpu(const Device& device) {
  return device.contextIfOpen() != nullptr &&
         (device.adapter().snapshot.isCpu() || device.adapter().plan->quirks.workerThreads != 0);
}

// A GPU's work is left for the system to cancel, as CUDA leaves it. A CPU driver's runs on threads of this
// process, in code that the exit is about to tear down, so it has to finish. So do builds.
void finishCpuWork() {
  if (phase != Phase::kRunning) return;
  for (Device& device : knownDevices()) {
    if (Context* context = device.contextIfOpen()) context->backgroundBuilds.stop();
    if (!isOpenCpu(device)) continue;
    device.contextIfOpen()->scheduler.stop();
    device.contextIfOpen()->scheduler.drainQueues();
  }
}

void shutDown() {
  if (phase != Phase::kRunning) return;
  for (Device& device : knownDevices()) {
    Context* context = device.contextIfOpen();
    if (context == nullptr) continue;
    if (journal::isOn()) context->scheduler.drainQueues();
    context->scheduler.stop();
  }
  finishCpuWork();
  for (Device& device : knownDevices()) {
    if (Context* context = device.contextIfOpen()) context->scheduler.timeline().flushOutput();
  }
  phase = Phase::kExiting;
}

}  // namespace

Registry& registry() {
  watchThisThread();
  static Registry* const instance = new Registry;
  return *instance;
}

void unregisterUnit(Unit* unit) {
  if (phase != Phase::kRunning) return;
  const std::unique_ptr<Unit> removed = registry().removeUnit(unit);
  forgetManagedVariablesOf(*removed);
  for (Device& device : knownDevices()) {
    if (Context* context = device.contextIfOpen()) context->loader.unload(*removed);
  }
}

Status admitCall() {
  switch (phase.load(std::memory_order_relaxed)) {
    case Phase::kExiting:
      return Error{"the process is exiting, and its devices are closed", cudaErrorCudartUnloading};
    case Phase::kForked:
      return Error{"a forked child cannot use the devices of its parent", cudaErrorInitializationError};
    case Phase::kRunning:
      break;
  }
  if (insideHostCall()) return Error{"a stream's host function may not call CUDA", cudaErrorNotPermitted};
  return {};
}

Status start(const vk::Request& request) {
  return startWith([&](const Environment& environment) { return vk::readCatalog(environment, request); });
}

Status start(const vulcuVulkanDevice& adopted) {
  return startWith([&](const Environment& environment) { return vk::adoptDevice(environment, adopted); });
}

Status giveDeviceBack() {
  if (knownDevices().empty() || !knownDevices().front().adapter().adopted)
    return Error{"no device has been adopted", cudaErrorIllegalState};
  knownDevices().front().adapter().adopted->givenBack = true;
  knownDevices().front().reset();
  return {};
}

Result<int> deviceCount() {
  VULCU_TRY(machine().status);
  return static_cast<int>(machine().devices.size());
}

Result<Device*> deviceAt(int ordinal) {
  VULCU_LET(count, deviceCount());
  if (ordinal < 0 || ordinal >= count) {
    return Error{concat("there is no device ", ordinal, "; the last is ", count - 1), cudaErrorInvalidDevice};
  }
  return &machine().devices[ordinal];
}

Result<Context*> contextAt(int ordinal) {
  VULCU_LET(device, deviceAt(ordinal));
  return device->context();
}

Result<Device*> currentDevice() { return deviceAt(threadState().device); }

Result<Context*> currentContext() {
  ThreadState& thread = threadState();
  VULCU_LET(device, deviceAt(thread.device));
  thread.isDeviceSettled = true;
  return device->context();
}

std::deque<Device>& knownDevices() {
  static auto* const none = new std::deque<Device>;
  Machine* started = startedMachine;
  return started != nullptr ? started->devices : *none;
}

// Exit handlers run newest first, so ours now comes before those that the driver added as it started.
void prepareForExit() {
  static std::once_flag once;
  std::call_once(once, [] { std::atexit(shutDown); });
}

// A driver's compiler adds exit handlers as it goes, and those would run before ours. But exit destroys
// the calling thread's objects before it runs any handler, so a handler added then comes first.
void watchThisThread() {
  struct Watch {
    ~Watch() {
      if (backgroundBuildsUnderWay != 0 || std::ranges::any_of(knownDevices(), isOpenCpu))
        std::atexit(finishCpuWork);
    }
  };
  thread_local const Watch watch;
}

}  // namespace vulcu::runtime
