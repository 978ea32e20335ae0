#include "runtime/schedule/launch_relay.h"

#include <utility>

#include "base/os.h"

namespace vulcu::runtime {
namespace {

using namespace std::chrono_literals;

// Enough to pay for moving them to another core.
constexpr size_t kLeastHanded = 8;
// Longer than a submission takes.
constexpr auto kPollTime = 200us;

}  // namespace

void LaunchCalls::bindAndPush(const vk::Device& device, VkPipelineLayout layout) const {
  if (pipeline != VK_NULL_HANDLE)
    device.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
  if (pushBytes != 0)
    device.vkCmdPushConstants(commands, layout, VK_SHADER_STAGE_COMPUTE_BIT, pushOffset, pushBytes,
                              pushed.data());
}

void LaunchCalls::make(const vk::Device& device, VkPipelineLayout layout) const {
  bindAndPush(device, layout);
  device.vkCmdDispatch(commands, grid[0], grid[1], grid[2]);
}

LaunchRelay::~LaunchRelay() {
  {
    const std::lock_guard lock(mutex_);
    state_ = kStopping;
  }
  state_.notify_one();
}

void LaunchRelay::make(List& list) const {
  for (const LaunchCalls& calls : std::span(list.calls).first(std::exchange(list.count, 0)))
    calls.make(device_, layout_);
}

void LaunchRelay::add() {
  unsettled_ = true;
  if (++filling_->count == filling_->calls.size()) return settle();
  if (filling_->count % kLeastHanded != 0 || state_.load(std::memory_order_acquire) != kEmpty) return;
  // Without a thread to be had, it is deferred, and settle() does all the work.
  if (!helper_.valid()) helper_ = std::async(&LaunchRelay::run, this);
  std::swap(filling_, handed_);
  state_ = kHanded;
  state_.notify_one();
}

void LaunchRelay::settle() {
  if (!std::exchange(unsettled_, false)) return;
  // Sleeping would take longer than the helper does, unless it has lost its core.
  std::unique_lock lock(mutex_, std::defer_lock);
  for (const auto deadline = std::chrono::steady_clock::now() + kPollTime;
       !lock.try_lock() && std::chrono::steady_clock::now() < deadline;) {
    os::relax();
  }
  if (!lock) lock.lock();
  make(*handed_);
  state_ = kEmpty;
  lock.unlock();
  make(*filling_);
}

void LaunchRelay::run() {
  while (state_ != kStopping) {
    for (const auto deadline = std::chrono::steady_clock::now() + kPollTime;
         state_ == kEmpty && std::chrono::steady_clock::now() < deadline;) {
      os::relax();
    }
    state_.wait(kEmpty);
    const std::lock_guard lock(mutex_);
    if (state_ != kHanded) continue;
    make(*handed_);
    state_ = kEmpty;
  }
}

}  // namespace vulcu::runtime
