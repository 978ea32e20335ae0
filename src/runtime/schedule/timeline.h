#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <mutex>
#include <vector>

#include "base/log.h"
#include "runtime/schedule/position.h"
#include "vk/device.h"

namespace vulcu::runtime {

// What kernels tell the host.
class KernelReports {
 public:
  virtual ~KernelReports() = default;

  virtual Status fault() const = 0;
  // Prints what they have finished writing.
  virtual void flush() = 0;
};

// Counts the batches that a device's queues have finished, and latches the fault that ends them. Thread-safe.
// After a fault every value counts as reached, so that no wait hangs; health() tells the two apart.
class Timeline {
 public:
  static Result<std::shared_ptr<Timeline>> create(const std::shared_ptr<vk::Device>& device);

  Timeline(std::shared_ptr<vk::Device> device, std::vector<vk::Owned<VkSemaphore>> semaphores)
      : device_(std::move(device)), semaphores_(std::move(semaphores)) {}

  VkSemaphore semaphore(QueueIndex queue) const { return semaphores_[queue].get(); }

  void noteSubmitted(QueueIndex queue, uint64_t batch) {
    submitted_[queue].store(batch, std::memory_order_relaxed);
  }
  bool reached(QueueIndex queue, uint64_t batch);
  bool reached(const Batches& batches);
  // The same without asking the driver, so it may lag.
  bool wasReached(QueueIndex queue, uint64_t batch) const {
    return batch <= finished_[queue].load(std::memory_order_acquire);
  }
  // The batches must have been submitted. With `poll`, short waits are spared the cost of sleeping.
  Status wait(const Batches& batches, bool poll);
  void sleepUntil(const Batches& batches, std::chrono::nanoseconds timeout);

  Status health() const {
    if (failed_.load(std::memory_order_acquire)) return fault_;
    return {};
  }
  void fail(const Error& fault);

  // From now on a kernel's fault ends the timeline, and each wait prints their output. To be called once.
  void listenTo(std::shared_ptr<KernelReports> reports);
  void flushOutput() {
    if (KernelReports* reports = reports_.load(std::memory_order_acquire)) reports->flush();
  }

 private:
  void letSubmittedWorkEnd();
  bool kernelFailed();
  void latch(const Error& fault, LogLevel level);

  std::shared_ptr<vk::Device> device_;
  std::vector<vk::Owned<VkSemaphore>> semaphores_;
  std::array<std::atomic<uint64_t>, vk::kMostQueues> finished_{};  // lower bounds
  std::once_flag failing_;
  std::atomic<bool> failed_ = false;
  Error fault_;
  std::array<std::atomic<uint64_t>, vk::kMostQueues> submitted_{};
  std::shared_ptr<KernelReports> keptReports_;
  std::atomic<KernelReports*> reports_ = nullptr;
};

}  // namespace vulcu::runtime
