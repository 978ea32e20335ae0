#include "runtime/schedule/timeline.h"

#include <driver_types.h>

#include "base/os.h"

namespace vulcu::runtime {
namespace {

using namespace std::chrono_literals;

// Waking from sleep takes about 25 us, which is half a percent of this.
constexpr auto kPollTime = 5ms;
// After a thread has failed, the others get this long to finish and to say what they have to. They may never
// finish, if they wait for the one that failed.
constexpr auto kPatienceAfterFault = 1s;

}  // namespace

Result<std::shared_ptr<Timeline>> Timeline::create(const std::shared_ptr<vk::Device>& device) {
  const VkSemaphoreTypeCreateInfo type{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                       .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  const VkSemaphoreCreateInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  std::vector<vk::Owned<VkSemaphore>> semaphores(device->queues().count());
  for (vk::Owned<VkSemaphore>& semaphore : semaphores) {
    VULCU_LET(made, device->create(device->vkCreateSemaphore, device->vkDestroySemaphore, info,
                                   "creating a semaphore"));
    semaphore = std::move(made);
  }
  return std::make_shared<Timeline>(device, std::move(semaphores));
}

bool Timeline::reached(QueueIndex queue, uint64_t batch) {
  if (wasReached(queue, batch) || !health()) return true;
  uint64_t now = 0;
  VkResult result = device_->vkGetSemaphoreCounterValue(device_->handle(), semaphore(queue), &now);
  // A driver may report a lost device only by releasing every waiter.
  if (now == UINT64_MAX) result = VK_ERROR_DEVICE_LOST;
  if (result != VK_SUCCESS) {
    fail(vk::failure(result, "waiting for the device"));
    return true;
  }
  if (kernelFailed()) return true;
  finished_[queue].store(now, std::memory_order_release);
  return batch <= now;
}

bool Timeline::reached(const Batches& batches) {
  for (QueueIndex queue = 0; queue < semaphores_.size(); ++queue) {
    if (!reached(queue, batches[queue])) return false;
  }
  return true;
}

Status Timeline::wait(const Batches& batches, bool poll) {
  // On a CPU device, polling would take a core from the kernels.
  if (poll && !reached(batches) && !device_->snapshot().isCpu()) {
    const auto deadline = std::chrono::steady_clock::now() + kPollTime;
    while (!reached(batches) && std::chrono::steady_clock::now() < deadline) os::relax();
  }
  while (!reached(batches)) sleepUntil(batches, 1s);
  flushOutput();
  return health();
}

void Timeline::sleepUntil(const Batches& batches, std::chrono::nanoseconds timeout) {
  std::array<VkSemaphore, vk::kMostQueues> handles{};
  std::ranges::transform(semaphores_, handles.begin(), &vk::Owned<VkSemaphore>::get);
  const VkSemaphoreWaitInfo info{.sType = VK_STRUCTURE_TYPE_SEMAPHORE_WAIT_INFO,
                                 .semaphoreCount = static_cast<uint32_t>(semaphores_.size()),
                                 .pSemaphores = handles.data(),
                                 .pValues = batches.data()};
  const VkResult result = device_->vkWaitSemaphores(device_->handle(), &info, timeout.count());
  if (result >= VK_SUCCESS) return;
  // A wait that had no memory has lost nothing, and the caller looks again.
  const Error fault = vk::failure(result, "waiting for the device");
  if (fault.code != cudaErrorMemoryAllocation) latch(fault, LogLevel::kWarnings);
}

void Timeline::listenTo(std::shared_ptr<KernelReports> reports) {
  keptReports_ = std::move(reports);
  reports_.store(keptReports_.get(), std::memory_order_release);
}

void Timeline::letSubmittedWorkEnd() {
  Batches submitted{};
  std::ranges::copy(submitted_, submitted.begin());
  sleepUntil(submitted, kPatienceAfterFault);
}

bool Timeline::kernelFailed() {
  KernelReports* reports = reports_.load(std::memory_order_acquire);
  const Status status = reports != nullptr ? reports->fault() : Status();
  if (status) return false;
  letSubmittedWorkEnd();
  reports->flush();
  latch(status.error(), LogLevel::kErrors);
  return true;
}

void Timeline::fail(const Error& fault) {
  // Programs take a want of memory as something to recover from, and this lasts. The device itself is well,
  // so what it has been given must finish before everything counts as finished.
  if (fault.code == cudaErrorMemoryAllocation) {
    letSubmittedWorkEnd();
    return latch({"work was lost: " + fault.message, cudaErrorLaunchFailure}, LogLevel::kWarnings);
  }
  latch(fault, fault.code == cudaErrorCudartUnloading ? LogLevel::kInfo : LogLevel::kWarnings);
}

void Timeline::latch(const Error& fault, LogLevel level) {
  std::call_once(failing_, [&] {
    log(level, fault.message);
    fault_ = fault;
    failed_.store(true, std::memory_order_release);
  });
}

}  // namespace vulcu::runtime
