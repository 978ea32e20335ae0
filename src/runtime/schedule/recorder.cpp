#include "runtime/schedule/recorder.h"

#include <cstring>
#include <utility>

#include "abi/images.h"

namespace vulcu::runtime {
namespace {

constexpr VkPipelineStageFlags kWorkingStages =
    VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_TRANSFER_BIT;

// Launches since the last barrier, before a run counts as long.
constexpr uint64_t kLeastRelayedRun = 8;

}  // namespace

void Recorder::forgetBindings() {
  boundPipeline_ = VK_NULL_HANDLE;
  pushedHeader_.reset();
  boundConstants_ = boundImages_ = VK_NULL_HANDLE;
}

Status Recorder::begin(VkCommandBuffer buffer) {
  commands_ = buffer;
  forgetBindings();
  events_.clear();
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
  return vk::check(device_.vkBeginCommandBuffer(buffer, &info), "recording commands");
}

Status Recorder::end() {
  if (std::exchange(touchesHost_, false)) order(lastCommand_, kHost);
  return vk::check(device_.vkEndCommandBuffer(commands()), "recording commands");
}

Status Recorder::beginReplay(VkCommandBuffer buffer) {
  commands_ = buffer;
  const VkCommandBufferInheritanceInfo inherited{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_INFO};
  const VkCommandBufferBeginInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                      .flags = VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT,
                                      .pInheritanceInfo = &inherited};
  return vk::check(device_.vkBeginCommandBuffer(buffer, &info), "recording a graph");
}

Result<Replay> Recorder::endReplay() {
  VULCU_TRY(vk::check(device_.vkEndCommandBuffer(commands()), "recording a graph"));
  return Replay{.commands = commands_,
                .operations = static_cast<uint32_t>(lastCommand_),
                .reader = widestReader_,
                .copies = lastCopy_ != 0,
                .usesScratch = lastScratchUser_ != 0,
                .runsAlone = lastLoneDispatch_ != 0};
}

void Recorder::setEvent(VkEvent event) {
  if (events_.emplace(lastCommand_, event).second) device_.vkCmdSetEvent(commands(), event, kWorkingStages);
}

// With nothing in between, a barrier does the same for less.
bool Recorder::awaitEvent(uint64_t after) {
  const auto event = events_.lower_bound(after);
  if (event == events_.end() || event->first == lastCommand_) return false;
  const VkMemoryBarrier barrier{
      .sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
      .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_TRANSFER_WRITE_BIT,
      .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT};
  device_.vkCmdWaitEvents(commands(), 1, &event->second, kWorkingStages, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
                          1, &barrier, 0, nullptr, 0, nullptr);
  for (const Reader reader : {kKernel, kKernelWithConstants})
    visible_[reader] = std::max(visible_[reader], event->first);
  return true;
}

void Recorder::order(uint64_t after, Reader reader) {
  widestReader_ = std::max(widestReader_, reader);
  if (after <= visible_[reader] || (reader < kTransfer && awaitEvent(after))) return;
  VkPipelineStageFlags from = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  VkPipelineStageFlags to = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
  VkMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                          .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                          .dstAccessMask = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT};
  if (lastCopy_ > visible_[reader]) {
    from |= VK_PIPELINE_STAGE_TRANSFER_BIT;
    barrier.srcAccessMask |= VK_ACCESS_TRANSFER_WRITE_BIT;
  }
  if (reader >= kKernelWithConstants) barrier.dstAccessMask |= VK_ACCESS_UNIFORM_READ_BIT;
  if (reader >= kTransfer) {
    to |= VK_PIPELINE_STAGE_TRANSFER_BIT;
    barrier.dstAccessMask |= VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT;
  }
  if (reader >= kHost) {
    to |= VK_PIPELINE_STAGE_HOST_BIT;
    barrier.dstAccessMask |= VK_ACCESS_HOST_READ_BIT | VK_ACCESS_HOST_WRITE_BIT;
  }
  if (reader >= kIndirect) {
    to |= VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
    barrier.dstAccessMask |= VK_ACCESS_INDIRECT_COMMAND_READ_BIT;
  }
  if (onlyCopies_) {
    constexpr VkAccessFlags kByKernels =
        VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT | VK_ACCESS_UNIFORM_READ_BIT;
    from = VK_PIPELINE_STAGE_TRANSFER_BIT;
    to &= ~VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    barrier.srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT;
    barrier.dstAccessMask &= ~kByKernels;
  }
  device_.vkCmdPipelineBarrier(commands(), from, to, 0, 1, &barrier, 0, nullptr, 0, nullptr);
  std::fill_n(visible_.begin(), reader + 1, lastCommand_);
}

VkPipeline Recorder::pipelineToBind(const Dispatch& dispatch) {
  return std::exchange(boundPipeline_, dispatch.pipeline) != dispatch.pipeline ? dispatch.pipeline
                                                                               : VK_NULL_HANDLE;
}

void Recorder::describe(LaunchCalls& calls, const Dispatch& dispatch, const abi::LaunchHeader& header,
                        std::span<const std::byte> arguments) {
  const bool hasHeader = pushedHeader_ && std::memcmp(&*pushedHeader_, &header, sizeof header) == 0;
  pushedHeader_ = header;
  calls.commands = commands_;
  calls.pipeline = pipelineToBind(dispatch);
  calls.pushOffset = hasHeader ? sizeof header : 0;
  calls.pushBytes = sizeof header + arguments.size() - calls.pushOffset;
  if (!hasHeader) std::memcpy(calls.pushed.data(), &header, sizeof header);
  std::ranges::copy(arguments, calls.pushed.begin() + (sizeof header - calls.pushOffset));
}

LaunchRelay* Recorder::relayIfDue() {
  if (!mayRelay_ || lastCommand_ - visible_[kKernel] < kLeastRelayedRun) return nullptr;
  if (!relay_) relay_ = std::make_unique<LaunchRelay>(device_, layout_);
  return relay_.get();
}

void Recorder::stopRelaying() {
  settle();
  relay_.reset();
  mayRelay_ = false;
}

void Recorder::bind(const Dispatch& dispatch) {
  if (const ShaderBindings* shader = dispatch.shader) {
    if (VkPipeline pipeline = pipelineToBind(dispatch))
      device_.vkCmdBindPipeline(commands(), VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    boundConstants_ = boundImages_ = VK_NULL_HANDLE;
    pushedHeader_.reset();
    if (const auto sets = static_cast<uint32_t>(shader->sets.size()); sets != 0)
      device_.vkCmdBindDescriptorSets(commands(), VK_PIPELINE_BIND_POINT_COMPUTE, shader->layout, 0, sets,
                                      shader->sets.data(), 0, nullptr);
    if (const auto bytes = static_cast<uint32_t>(shader->pushed.size()); bytes != 0)
      device_.vkCmdPushConstants(commands(), shader->layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes,
                                 shader->pushed.data());
  }
  if (dispatch.constants != VK_NULL_HANDLE && dispatch.constants != boundConstants_) {
    boundConstants_ = dispatch.constants;
    device_.vkCmdBindDescriptorSets(commands(), VK_PIPELINE_BIND_POINT_COMPUTE, layout_, abi::kConstantSet, 1,
                                    &boundConstants_, 0, nullptr);
    boundImages_ = VK_NULL_HANDLE;  // a layout of one set may disturb the second
  }
  if (dispatch.images.set != VK_NULL_HANDLE && dispatch.images.set != boundImages_) {
    boundImages_ = dispatch.images.set;
    device_.vkCmdBindDescriptorSets(commands(), VK_PIPELINE_BIND_POINT_COMPUTE, dispatch.images.layout,
                                    abi::kImageSet, 1, &boundImages_, 0, nullptr);
  }
}

// The most blocks that one vkCmdDispatch may have along each axis.
std::array<uint32_t, 3> Recorder::largestPart(const Dispatch& dispatch) const {
  std::array<uint32_t, 3> part{};
  uint32_t room = dispatch.blocksInTurn ? 1 : dispatch.scratch.blocks;
  for (int axis = 0; axis < 3; ++axis) {
    part[axis] = std::min({dispatch.grid[axis], device_.limits().maxComputeWorkGroupCount[axis], room});
    room /= part[axis];
  }
  return part;
}

uint64_t Recorder::dispatchWhole(const Dispatch& dispatch) {
  if (dispatch.indirect) {
    device_.vkCmdDispatchIndirect(commands(), dispatch.indirect.buffer, dispatch.indirect.offset);
  } else {
    device_.vkCmdDispatch(commands(), dispatch.grid[0], dispatch.grid[1], dispatch.grid[2]);
  }
  return ++lastCommand_;
}

uint64_t Recorder::record(const Dispatch& dispatch, uint64_t after, uint64_t argumentAddress) {
  touchesHost_ |= !dispatch.footprint;
  after = dispatch.runsAlone ? lastCommand_ : std::max(after, lastLoneDispatch_);
  const bool readsUniforms = dispatch.constants != VK_NULL_HANDLE || dispatch.shader != nullptr;
  order(after, dispatch.indirect ? kIndirect : readsUniforms ? kKernelWithConstants : kKernel);
  bind(dispatch);
  if (dispatch.shader != nullptr) return dispatchWhole(dispatch);

  const auto& grid = dispatch.grid;
  const std::array<uint64_t, 2> addresses = {argumentAddress, dispatch.scratch.address};
  static_assert(sizeof(abi::LaunchHeader) + sizeof argumentAddress == abi::kScratchAddressOffset);
  const std::span<const std::byte> pushed =
      dispatch.argumentsInMemory ? std::as_bytes(std::span(addresses)) : dispatch.arguments;
  abi::LaunchHeader header{.gridDim = {grid[0], grid[1], grid[2]}, .moduleData = dispatch.moduleData};
  LaunchCalls own;
  if (dispatch.indirect) {
    settle();
    describe(own, dispatch, header, pushed);
    own.bindAndPush(device_, layout_);
    return dispatchWhole(dispatch);
  }

  const std::array<uint32_t, 3> largest = largestPart(dispatch);
  uint32_t* offset = header.blockOffset;
  const auto part = [&](int axis) { return std::min(largest[axis], grid[axis] - offset[axis]); };
  for (offset[2] = 0; offset[2] < grid[2]; offset[2] += part(2)) {
    for (offset[1] = 0; offset[1] < grid[1]; offset[1] += part(1)) {
      for (offset[0] = 0; offset[0] < grid[0]; offset[0] += part(0)) {
        if (dispatch.blocksInTurn) order(lastCommand_, kKernel);
        if (dispatch.scratch.address != 0) {
          order(lastScratchUser_, kKernel);
          lastScratchUser_ = lastCommand_ + 1;
        }
        LaunchRelay* relay = relayIfDue();
        LaunchCalls& calls = relay != nullptr ? relay->next() : own;
        describe(calls, dispatch, header, pushed);
        calls.grid = {part(0), part(1), part(2)};
        if (relay != nullptr) {
          relay->add();
        } else {
          settle();
          own.make(device_, layout_);
        }
        ++lastCommand_;
      }
    }
  }
  if (dispatch.runsAlone) lastLoneDispatch_ = lastCommand_;
  return lastCommand_;
}

uint64_t Recorder::record(const ImageCommand& command, uint64_t after) {
  touchesHost_ = true;
  order(after, kTransfer);
  recordImageCommand(device_, commands(), command);
  return lastCopy_ = ++lastCommand_;
}

uint64_t Recorder::record(const Copy& copy, uint64_t after) {
  touchesHost_ = true;
  order(after, kTransfer);
  device_.vkCmdCopyBuffer(commands(), copy.from, copy.to, 1, &copy.range);
  return lastCopy_ = ++lastCommand_;
}

uint64_t Recorder::record(const Command& command, uint64_t /*after*/) {
  const auto separate = [&] {
    const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                                  VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT};
    device_.vkCmdPipelineBarrier(commands(), VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                                 VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 1, &barrier, 0, nullptr, 0, nullptr);
  };
  touchesHost_ = true;
  separate();
  (*command.record)(commands());
  separate();
  forgetBindings();
  std::fill_n(visible_.begin(), kHost, ++lastCommand_);
  return lastCommand_;
}

// It counts as one command that does all that its own do.
uint64_t Recorder::record(const Replay& replay, uint64_t after) {
  touchesHost_ = true;
  if (replay.usesScratch) after = std::max(after, lastScratchUser_);
  order(replay.runsAlone ? lastCommand_ : std::max(after, lastLoneDispatch_),
        static_cast<Reader>(replay.reader));
  device_.vkCmdExecuteCommands(commands(), 1, &replay.commands);
  forgetBindings();
  ++lastCommand_;
  if (replay.copies) lastCopy_ = lastCommand_;
  if (replay.usesScratch) lastScratchUser_ = lastCommand_;
  if (replay.runsAlone) lastLoneDispatch_ = lastCommand_;
  return lastCommand_;
}

}  // namespace vulcu::runtime
