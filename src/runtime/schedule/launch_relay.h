#pragma once

#include <array>
#include <atomic>
#include <future>
#include <mutex>

#include "abi/launch.h"
#include "vk/device.h"

namespace vulcu::runtime {

// The driver's calls for one dispatch.
struct LaunchCalls {
  VkCommandBuffer commands;
  VkPipeline pipeline;  // null if it is bound already
  std::array<uint32_t, 3> grid;
  uint32_t pushOffset;
  uint32_t pushBytes;
  std::array<std::byte, abi::kLargePushBytes> pushed;

  void bindAndPush(const vk::Device& device, VkPipelineLayout layout) const;
  void make(const vk::Device& device, VkPipelineLayout layout) const;
};

// A driver takes as long to record a launch as we take to prepare it. So in a long run of launches another
// thread makes its calls. The caller never waits for that thread to wake. Not thread-safe.
class LaunchRelay {
 public:
  LaunchRelay(const vk::Device& device, VkPipelineLayout layout) : device_(device), layout_(layout) {}
  ~LaunchRelay();

  // To be filled in, and then added.
  LaunchCalls& next() { return filling_->calls[filling_->count]; }
  void add();
  // Makes the calls that are left. Until then, nothing else may use the command buffer or its pool.
  void settle();

 private:
  enum State { kEmpty, kHanded, kStopping };
  // Each on cache lines of its own.
  struct alignas(64) List {
    size_t count = 0;
    std::array<LaunchCalls, 64> calls;
  };

  void make(List& list) const;
  void run();

  const vk::Device& device_;
  const VkPipelineLayout layout_;
  std::array<List, 2> lists_;
  List* filling_ = lists_.data();
  bool unsettled_ = false;
  alignas(64) std::atomic<State> state_ = kEmpty;
  std::mutex mutex_;  // held while the calls of `handed_` are made
  List* handed_ = &lists_[1];
  std::future<void> helper_;
};

}  // namespace vulcu::runtime
