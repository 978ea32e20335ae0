#include "runtime/context.h"

#include "base/log.h"
#include "base/notes.h"
#include "base/text.h"

namespace vulcu::runtime {

Result<std::unique_ptr<Context>> Context::open(int ordinal, const vk::Instance& instance,
                                               const vk::Adapter& adapter, const Registry& registry,
                                               const std::string& cacheDirectory) {
  // Each further queue costs up to 25 ms at start-up, and Vulkan cannot add one later.
  VULCU_LET(device, vk::Device::open(instance, adapter, hasNote(Note::kMakesStreams)));
  VULCU_LET(pipelines, vk::PipelineFactory::create(*device, cacheDirectory));
  VULCU_LET(timeline, Timeline::create(device));
  log(LogLevel::kInfo,
      concat("device ", ordinal, " is ", adapter.name(), ", with ", joinList(adapter.plan->capabilityNames()),
             "; queues: ", device->queues().count()));
  return std::make_unique<Context>(ordinal, device, std::move(pipelines), timeline, registry);
}

Context::Context(int deviceOrdinal, std::shared_ptr<vk::Device> openDevice,
                 std::unique_ptr<vk::PipelineFactory> factory, std::shared_ptr<Timeline> timeline,
                 const Registry& registry)
    : ordinal(deviceOrdinal),
      device(std::move(openDevice)),
      pipelines(std::move(factory)),
      heap(*device, [&registry] { return registry.anyUsesTextures(); }),
      scratch(heap),
      scheduler(*device, std::move(timeline), pipelines->layout()),
      staging(*device, scheduler),
      builtins(launchServices()),
      loader(*this, registry) {
  if (journal::isOn()) scheduler.profile(ordinal);
}

Context::~Context() {
  std::ignore = scheduler.waitForAll();
  scheduler.stop();
  scheduler.drainQueues();
}

Status Context::synchronize() {
  const Loader::Retired retired = loader.takeRetired();
  VULCU_TRY(scheduler.waitForAll());
  pools.trim();
  return {};
}

void Context::makeRoom() {
  pools.makeRoom();
  heap.releaseKept();
  arrays.releaseKept();
}

}  // namespace vulcu::runtime
