#include "runtime/schedule/queue.h"

#include "abi/launch.h"
#include "base/numbers.h"
#include "base/os.h"

namespace vulcu::runtime {
namespace {

// A submission costs about as much as four launches. A watchdog may time a whole batch, so keep them short.
constexpr uint32_t kOperationsPerBatch = 128;
constexpr uint32_t kTimestampsPerBatch = 16;
constexpr uint64_t kArgumentBytesPerBatch = 128 * kKiB;
constexpr uint64_t kArgumentAlignment = 256;
static_assert(kArgumentBytesPerBatch >= abi::kMaxArgumentBytes + abi::kMaxHiddenArgumentBytes);

// With this many in flight, the host waits for the device.
constexpr uint32_t kMaxBatches = 64;
constexpr uint32_t kBacklogBatches = 8;

// Such a copy takes less time than a submission, so it waits for the launch that usually follows.
constexpr uint64_t kBriefCopyBytes = 64 * kKiB;

// A batch that starts with a timestamp waits for the closing one, so that no submission falls between the
// two. Past this length that error no longer matters.
constexpr uint32_t kOperationsPerTiming = 16;

}  // namespace

// On a CPU device, the thread would take a core from the kernels.
bool Queue::mayRelay() const {
  return device_.plan().has(vk::Capability::kLaunchOverlap) && !device_.snapshot().isCpu() &&
         os::usableProcessors() > 1;
}

Status Queue::addBatch() {
  if (!pool_) {
    const VkCommandPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                       .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                       .queueFamilyIndex = device_.queues().familyOf(index_)};
    VULCU_LET(pool, device_.create(device_.vkCreateCommandPool, device_.vkDestroyCommandPool, info,
                                   "recording commands"));
    pool_ = std::move(pool);
    spare_.reserve(kMaxBatches);
  }
  const VkCommandBufferAllocateInfo info{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandPool = pool_.get(),
                                         .commandBufferCount = 1};
  Batch batch{.slot = static_cast<uint32_t>(inFlight_.size())};
  VULCU_TRY(vk::check(device_.vkAllocateCommandBuffers(device_.handle(), &info, &batch.commands),
                      "recording commands"));
  spare_.push_back(std::move(batch));
  return {};
}

Status Queue::needArguments() {
  if (arguments_) return {};
  constexpr uint64_t kBytes = kMaxBatches * kArgumentBytesPerBatch + kArgumentAlignment;
  VULCU_LET(buffer, vk::allocateForArguments(device_, kBytes));
  arguments_.emplace(std::move(buffer));
  return {};
}

Status Queue::needQueries() {
  if (queries_) return {};
  const VkQueryPoolCreateInfo info{.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                   .queryCount = kMaxBatches * kTimestampsPerBatch};
  VULCU_LET(queries, device_.create(device_.vkCreateQueryPool, device_.vkDestroyQueryPool, info,
                                    "creating timestamps"));
  queries_ = std::move(queries);
  return {};
}

Status Queue::reserveFor(const Operation& operation) {
  if (!open_ && !next_ && inFlight_.empty() && spare_.empty()) VULCU_TRY(addBatch());
  if (const auto* dispatch = std::get_if<Dispatch>(&operation);
      dispatch != nullptr && dispatch->argumentsInMemory)
    return needArguments();
  if (const auto* mark = std::get_if<Mark>(&operation); mark != nullptr && mark->timed && hasClock())
    return needQueries();
  return {};
}

Status Queue::waitForOldest() {
  Batches oldest{};
  oldest[index_] = inFlight_.front().value;
  return timeline_.wait(oldest, false);
}

Status Queue::beginNext() {
  if (spare_.empty()) VULCU_TRY(addBatch());
  VULCU_TRY(recorder_.begin(spare_.back().commands));
  next_ = std::move(spare_.back());
  spare_.pop_back();
  return {};
}

Status Queue::open() {
  VULCU_TRY(timeline_.health());
  if (open_) return {};
  if (inFlight_.size() == kMaxBatches) VULCU_TRY(waitForOldest());
  retire();
  if (Status made = !next_ && spare_.empty() ? addBatch() : Status(); !made) {
    // Without memory for another batch, an old one will do.
    if (inFlight_.empty()) return made;
    VULCU_TRY(waitForOldest());
    retire();
    VULCU_TRY(timeline_.health());
  }
  if (!next_) VULCU_TRY(beginNext());
  if (inFlight_.empty()) recorder_.noteAllFinished();
  open_ = std::exchange(next_, std::nullopt);
  open_->value = submitted_ + 1;
  return {};
}

Result<VkCommandBuffer> Queue::commands() {
  VULCU_TRY(open());
  return recorder_.commands();
}

Result<uint64_t> Queue::storeArguments(std::span<const std::byte> arguments) {
  VULCU_TRY(needArguments());
  if (open_->argumentBytes + arguments.size() > kArgumentBytesPerBatch) {
    flush();
    VULCU_TRY(open());
  }
  const uint64_t address = roundUp(arguments_->address, kArgumentAlignment) +
                           open_->slot * kArgumentBytesPerBatch + open_->argumentBytes;
  std::ranges::copy(arguments, arguments_->host + (address - arguments_->address));
  open_->argumentBytes += roundUp(arguments.size(), kArgumentAlignment);
  return address;
}

Result<uint64_t> Queue::record(const Dispatch& dispatch, uint64_t after) {
  VULCU_TRY(open());
  uint64_t argumentAddress = 0;
  if (dispatch.argumentsInMemory) {
    VULCU_LET(address, storeArguments(dispatch.arguments));
    argumentAddress = address;
  }
  ++open_->operations;
  // Unordered launches take the device less time than a submission takes the host.
  open_->worthStarting |= dispatch.order == Order::kAfterAll;
  if (dispatch.kept && (open_->kept.empty() || open_->kept.back() != dispatch.kept))
    open_->kept.push_back(dispatch.kept);
  if (dispatch.allocations) open_->kept.push_back(dispatch.allocations);
  return recorder_.record(dispatch, after, argumentAddress);
}

Result<uint64_t> Queue::record(const Command& command, uint64_t after) {
  VULCU_TRY(open());
  ++open_->operations;
  open_->worthStarting = true;
  open_->kept.push_back(command.record);
  return recorder_.record(command, after);
}

// Without an event, a barrier keeps the order.
void Queue::setEvent() {
  if (!open_) return;
  const VkEventCreateInfo info{.sType = VK_STRUCTURE_TYPE_EVENT_CREATE_INFO};
  auto made = device_.create(device_.vkCreateEvent, device_.vkDestroyEvent, info, "creating an event");
  if (!made) return;
  const auto event = std::make_shared<vk::Owned<VkEvent>>(std::move(*made));
  open_->kept.push_back(event);
  recorder_.setEvent(event->get());
}

Result<uint64_t> Queue::record(const ImageCommand& command, uint64_t after) {
  VULCU_TRY(open());
  ++open_->operations;
  open_->worthStarting |= command.kind >= ImageCommand::kFromBuffer;
  return recorder_.record(command, after);
}

Result<uint64_t> Queue::record(const Copy& copy, uint64_t after) {
  VULCU_TRY(open());
  ++open_->operations;
  open_->worthStarting |= copy.range.size > kBriefCopyBytes;
  return recorder_.record(copy, after);
}

Result<uint64_t> Queue::record(const Replay& replay, uint64_t after) {
  VULCU_TRY(open());
  open_->operations += replay.operations;
  open_->worthStarting = true;
  return recorder_.record(replay, after);
}

Status Queue::waitFor(QueueIndex other, uint64_t batch) {
  // What has been recorded need not wait.
  if (open_ && (open_->operations != 0 || !open_->timed.empty())) flush();
  VULCU_TRY(open());
  open_->awaited[other] = batch;
  return {};
}

Status Queue::recordTimestamp(const std::shared_ptr<Marker>& marker) {
  if (!hasClock()) {
    VULCU_TRY(open());
    open_->timed.push_back(marker);
    flush();
    return {};
  }
  VULCU_TRY(needQueries());
  VULCU_TRY(open());
  const auto query = static_cast<uint32_t>(open_->slot * kTimestampsPerBatch + open_->timed.size());
  device_.vkResetQueryPool(device_.handle(), queries_.get(), query, 1);
  device_.vkCmdWriteTimestamp(recorder_.commands(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, queries_.get(),
                              query);
  open_->timed.push_back(marker);
  // One that follows work goes at once: it must be close behind that work, and a wait for it should not
  // include what comes later.
  if (open_->operations != 0 || open_->awaited != Batches{} || open_->timed.size() == kTimestampsPerBatch ||
      !reached(submitted_))
    flush();
  return {};
}

Status Queue::submit(const Batch& batch) {
  VULCU_TRY(recorder_.end());
  std::array<VkSemaphore, vk::kMostQueues> awaited{};
  Batches values{};
  uint32_t waits = 0;
  for (QueueIndex other = 0; other < vk::kMostQueues; ++other) {
    if (batch.awaited[other] == 0) continue;
    awaited[waits] = timeline_.semaphore(other);
    values[waits++] = batch.awaited[other];
  }
  std::array<VkPipelineStageFlags, vk::kMostQueues> stages{};
  stages.fill(VK_PIPELINE_STAGE_ALL_COMMANDS_BIT);
  VkSemaphore own = timeline_.semaphore(index_);
  const VkTimelineSemaphoreSubmitInfo counts{.sType = VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO,
                                             .waitSemaphoreValueCount = waits,
                                             .pWaitSemaphoreValues = values.data(),
                                             .signalSemaphoreValueCount = 1,
                                             .pSignalSemaphoreValues = &batch.value};
  const VkSubmitInfo info{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                          .waitSemaphoreCount = waits,
                          .pWaitSemaphores = awaited.data(),
                          .pWaitDstStageMask = stages.data(),
                          .commandBufferCount = 1,
                          .pCommandBuffers = &batch.commands,
                          .signalSemaphoreCount = 1,
                          .pSignalSemaphores = &own};
  const std::lock_guard lock(device_.queueLock());
  return vk::check(device_.submit(index_, info, counts), "submitting work");
}

void Queue::flush() {
  if (!open_) return;
  recorder_.settle();
  if (timeline_.health()) {
    if (const Status status = submit(*open_); !status) timeline_.fail(status.error());
  }
  submitted_ = open_->value;
  timeline_.noteSubmitted(index_, submitted_);
  inFlight_.push_back(std::move(*open_));
  open_.reset();
  // While the device works, so that a program that waits for each launch does not pay for it. After a
  // failure, open() tries again.
  if (inFlight_.size() == 1 && timeline_.health()) std::ignore = beginNext();
}

void Queue::flushIfDue(bool afterIndependent) {
  if (!open_) return;
  const bool timing = !open_->timed.empty() && open_->operations < kOperationsPerTiming;
  // A copy engine's batch holds one copy, so that a kernel waits for its own data only. Under a backlog
  // it grows instead, or the host would soon have to wait.
  if ((onlyCopies() && inFlight_.size() < kMaxBatches / 2) || open_->operations >= kOperationsPerBatch ||
      (open_->worthStarting && !afterIndependent && !timing && reached(submitted_) && takeEarlyStart()))
    flush();
}

void Queue::tick() {
  if (awaitsHostClock()) retire();
  if (!open_) return;
  if (!std::exchange(open_->sawTick, true)) {
    earlyStarts_.noteLastTick();
    return;
  }
  // With this much ahead of it, the batch may as well grow.
  const bool backlogged = submitted_ >= kBacklogBatches && !reached(submitted_ + 1 - kBacklogBatches);
  if (backlogged) return;
  earlyStarts_.noteTimedOut();
  flush();
}

bool Queue::awaitsHostClock() const {
  return !hasClock() && timeline_.health() &&
         std::ranges::any_of(inFlight_, [](const Batch& batch) { return !batch.timed.empty(); });
}

void Queue::readTimestamps(const Batch& batch) {
  if (!hasClock()) {
    batch.timed.front()->ticks = os::steadyNanoseconds();
    return;
  }
  std::array<uint64_t, kTimestampsPerBatch> ticks{};
  const VkResult result =
      device_.vkGetQueryPoolResults(device_.handle(), queries_.get(), batch.slot * kTimestampsPerBatch,
                                    static_cast<uint32_t>(batch.timed.size()), sizeof ticks, ticks.data(),
                                    sizeof ticks[0], VK_QUERY_RESULT_64_BIT | VK_QUERY_RESULT_WAIT_BIT);
  if (result != VK_SUCCESS) timeline_.fail(vk::failure(result, "reading timestamps"));
  for (size_t i = 0; i < batch.timed.size(); ++i) batch.timed[i]->ticks = ticks[i];
}

void Queue::retire() {
  while (!inFlight_.empty() && reached(inFlight_.front().value) && timeline_.health()) {
    const Batch& batch = inFlight_.front();
    if (!batch.timed.empty()) readTimestamps(batch);
    spare_.push_back({.slot = batch.slot, .commands = batch.commands});
    inFlight_.pop_front();
  }
}

}  // namespace vulcu::runtime
