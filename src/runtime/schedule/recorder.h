#pragma once

#include <array>
#include <map>

#include "runtime/schedule/launch_relay.h"
#include "runtime/schedule/operation.h"

namespace vulcu::runtime {

// Turns operations into Vulkan commands. Each is given the number of the last command that it must follow,
// and gets a barrier only if none lies between them yet. Not thread-safe.
class Recorder {
 public:
  Recorder(const vk::Device& device, VkPipelineLayout layout, bool onlyCopies = false, bool mayRelay = false)
      : device_(device), layout_(layout), onlyCopies_(onlyCopies), mayRelay_(mayRelay) {}

  Status begin(VkCommandBuffer buffer);
  // Shows the host all that it could read of what was recorded.
  Status end();
  // The host has seen that, so the next submission sees every effect without a barrier.
  void noteAllFinished() { visible_.fill(lastCommand_); }
  // In their place, once, for a secondary command buffer. No barrier begins or ends it.
  Status beginReplay(VkCommandBuffer buffer);
  Result<Replay> endReplay();

  // For other commands than these. It is good until the next of these.
  VkCommandBuffer commands() {
    settle();
    return commands_;
  }
  // See LaunchRelay.
  void settle() {
    if (relay_) relay_->settle();
  }
  // Makes no call on another thread from now on.
  void stopRelaying();

  // All return the new command's number. `argumentAddress` is used if the arguments are in memory.
  uint64_t record(const Dispatch& dispatch, uint64_t after, uint64_t argumentAddress);
  uint64_t record(const ImageCommand& command, uint64_t after);
  uint64_t record(const Copy& copy, uint64_t after);
  uint64_t record(const Command& command, uint64_t after);
  uint64_t record(const Replay& replay, uint64_t after);
  // Lets kernels of this command buffer follow all that is recorded so far, and not what comes in between.
  void setEvent(VkEvent event);

 private:
  // Who reads after a barrier. Each includes those before it, and may cost the device more.
  enum Reader { kKernel, kKernelWithConstants, kTransfer, kHost, kIndirect, kReaderCount };

  void order(uint64_t after, Reader reader);
  bool awaitEvent(uint64_t after);
  uint64_t dispatchWhole(const Dispatch& dispatch);
  void bind(const Dispatch& dispatch);
  VkPipeline pipelineToBind(const Dispatch& dispatch);
  void describe(LaunchCalls& calls, const Dispatch& dispatch, const abi::LaunchHeader& header,
                std::span<const std::byte> arguments);
  LaunchRelay* relayIfDue();
  void forgetBindings();
  std::array<uint32_t, 3> largestPart(const Dispatch& dispatch) const;

  const vk::Device& device_;
  VkPipelineLayout layout_;
  bool onlyCopies_;  // the queue has no stage for kernels
  bool mayRelay_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
  std::unique_ptr<LaunchRelay> relay_;  // made on first use
  VkPipeline boundPipeline_ = VK_NULL_HANDLE;
  VkDescriptorSet boundConstants_ = VK_NULL_HANDLE;
  VkDescriptorSet boundImages_ = VK_NULL_HANDLE;
  std::optional<abi::LaunchHeader> pushedHeader_;
  uint64_t lastCommand_ = 0;
  uint64_t lastCopy_ = 0;
  bool touchesHost_ = false;  // a command of this buffer may
  uint64_t lastScratchUser_ = 0;
  uint64_t lastLoneDispatch_ = 0;
  std::map<uint64_t, VkEvent> events_;  // by the last command before each
  Reader widestReader_ = kKernel;
  std::array<uint64_t, kReaderCount> visible_{};  // the last command whose effects each reader is sure to see
};

}  // namespace vulcu::runtime
