// A stream waits for these as for another device's event, held on the host. So a signal that is still far
// off does not stop the queue.
#include "runtime/interop/external_semaphores.h"

#include "base/text.h"
#include "runtime/handle_table.h"

namespace vulcu::runtime {
namespace {

struct Semaphore {
  const Context* context = nullptr;
  std::shared_ptr<vk::Device> device;
  vk::Owned<VkSemaphore> binary;  // null for a timeline semaphore
  // The imported timeline; or, since the host cannot look at a binary one, a count of the queue's uses of it.
  // Either is the semaphore of its first queue.
  std::shared_ptr<Timeline> timeline;
  uint64_t uses = 0;  // guarded by the device's queueLock

  ~Semaphore() {
    if (uses != 0) std::ignore = timeline->wait({uses}, false);
  }
};

using SemaphoreRef = std::shared_ptr<Semaphore>;

HandleTable<cudaExternalSemaphore_t, SemaphoreRef>& semaphores() {
  static auto* const table =
      new HandleTable<cudaExternalSemaphore_t, SemaphoreRef>(HandleKind::kExternalSemaphore);
  return *table;
}

Result<SemaphoreRef> find(cudaExternalSemaphore_t handle) {
  if (auto known = semaphores().find(handle)) return std::move(*known);
  return Error{concat(handle, " is not an external semaphore, or it was destroyed"),
               cudaErrorInvalidResourceHandle};
}

Status importInto(const vk::Device& device, VkSemaphore semaphore, int file) {
  os::File copy = os::File::duplicate(file);
  if (copy.get() < 0) return Error{concat(file, " is not an open file"), cudaErrorInvalidValue};
  const VkImportSemaphoreFdInfoKHR info{.sType = VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR,
                                        .semaphore = semaphore,
                                        .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT,
                                        .fd = copy.get()};
  const VkResult result = device.vkImportSemaphoreFdKHR(device.handle(), &info);
  if (result == VK_ERROR_INVALID_EXTERNAL_HANDLE)
    return Error{"the file is not a semaphore of this device", cudaErrorInvalidValue};
  VULCU_TRY(vk::check(result, "importing a semaphore"));
  copy.release();
  return {};
}

// Has the queue wait for a binary semaphore, or signal it. Returns the count that tells when it has.
Result<uint64_t> submitUse(Semaphore& semaphore, bool waits) {
  const vk::Device& device = *semaphore.device;
  const std::lock_guard lock(device.queueLock());
  const std::array handles = {semaphore.timeline->semaphore(0), semaphore.binary.get()};
  const std::array<uint64_t, 2> values = {semaphore.uses + 1, 0};
  const uint32_t signals = waits ? 1 : 2;
  const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  const VkTimelineSemaphoreSubmitInfo counts{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .signalSemaphoreValueCount = signals,
                                             .pSignalSemaphoreValues = values.data()};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = waits ? 1U : 0U,
                          .pWaitSemaphores = &handles[1],
                          .pWaitDstStageMask = &stage,
                          .signalSemaphoreCount = signals,
                          .pSignalSemaphores = handles.data()};
  VULCU_TRY(vk::check(device.submit(0, info, counts), "using a semaphore"));
  return ++semaphore.uses;
}

}  // namespace

Result<cudaExternalSemaphore_t> importExternalSemaphore(Context& context, int file, bool isTimeline) {
  VULCU_TRY(context.scheduler.health());
  const vk::Device& device = *context.device;
  if (!device.plan().has(vk::Capability::kExternalSemaphores))
    return Error{"the device cannot import semaphores", cudaErrorNotSupported};
  VULCU_LET(timeline, Timeline::create(context.device));
  const auto semaphore = std::make_shared<Semaphore>();
  semaphore->context = &context;
  semaphore->device = context.device;
  semaphore->timeline = timeline;
  if (!isTimeline) {
    const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VULCU_LET(binary, device.create(device.vkCreateSemaphore, device.vkDestroySemaphore, info,
                                    "creating a semaphore"));
    semaphore->binary = std::move(binary);
  }
  VULCU_TRY(importInto(device, isTimeline ? timeline->semaphore(0) : semaphore->binary.get(), file));
  const os::File taken(file);
  return semaphores().add(semaphore);
}

Result<cudaExternalSemaphore_t> borrowSemaphore(Context& context, VkSemaphore handle, bool isTimeline) {
  const auto semaphore = std::make_shared<Semaphore>();
  semaphore->context = &context;
  semaphore->device = context.device;
  if (isTimeline) {
    std::vector<vk::Owned<VkSemaphore>> only;
    only.push_back(vk::Owned<VkSemaphore>::borrow(handle));
    semaphore->timeline = std::make_shared<Timeline>(context.device, std::move(only));
  } else {
    VULCU_LET(timeline, Timeline::create(context.device));
    semaphore->timeline = timeline;
    semaphore->binary = vk::Owned<VkSemaphore>::borrow(handle);
  }
  return semaphores().add(semaphore);
}

Status destroyExternalSemaphore(cudaExternalSemaphore_t handle) {
  VULCU_LET(keptPastTheTablesLock, find(handle));
  semaphores().remove(handle);
  keptPastTheTablesLock.reset();
  return {};
}

void destroyExternalSemaphoresOf(const Context& context) {
  semaphores().removeIf([&](const SemaphoreRef& semaphore) { return semaphore->context == &context; });
}

Status checkExternalSemaphore(cudaExternalSemaphore_t handle) {
  VULCU_TRY(find(handle));
  return {};
}

Status signalExternalSemaphore(const StreamRef& stream, cudaExternalSemaphore_t handle, uint64_t value) {
  VULCU_LET(semaphore, find(handle));
  if (semaphore->binary) {
    // The other API may submit its wait as soon as this returns, and Vulkan wants the signal submitted first.
    VULCU_TRY(stream.wait());
    VULCU_TRY(submitUse(*semaphore, false));
    return {};
  }
  if (semaphore->device->isAdopted()) {
    // The application's wait may go to the same queue, and would hold back work that came after it.
    VULCU_LET(marker, stream.context->scheduler.mark(*stream));
    stream.context->scheduler.submitUpTo(*marker);
  }
  // Also after a fault, so that the other API does not hang.
  return stream.enqueue(
      HostCall{[semaphore, value, &own = stream.context->scheduler.timeline()](cudaError_t) {
        const vk::Device& device = *semaphore->device;
        const VkSemaphoreSignalInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_SIGNAL_INFO,
                                         .semaphore = semaphore->timeline->semaphore(0),
                                         .value = value};
        const VkResult result = device.vkSignalSemaphore(device.handle(), &info);
        if (result != VK_SUCCESS) own.fail(vk::failure(result, "signalling a semaphore"));
      }});
}

Status waitForExternalSemaphore(const StreamRef& stream, cudaExternalSemaphore_t handle, uint64_t value) {
  VULCU_LET(semaphore, find(handle));
  if (semaphore->binary) {
    // CUDA too wants the signal issued before this call, so the queue waits only for work that is under way.
    stream.context->scheduler.flush();
    VULCU_LET(count, submitUse(*semaphore, true));
    value = count;
  }
  const auto marker = std::make_shared<Marker>();
  marker->timeline = semaphore->timeline;
  marker->position.batches[0] = value;
  marker->placed = true;
  return stream.enqueue(Wait{marker});
}

}  // namespace vulcu::runtime
