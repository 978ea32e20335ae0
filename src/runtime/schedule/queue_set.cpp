#include "runtime/schedule/queue_set.h"

#include "base/numbers.h"

namespace vulcu::runtime {
namespace {

// A shorter copy ends before one queue has handed over to another.
constexpr uint64_t kLeastTransferBytes = 256 * kKiB;

// What kernels need beyond the order of their stream.
struct Sharing {
  bool usesScratch = false;
  bool runsAlone = false;
};

std::optional<Sharing> sharingOf(const Operation& operation) {
  if (const auto* dispatch = std::get_if<Dispatch>(&operation))
    return Sharing{dispatch->scratch.address != 0, dispatch->runsAlone};
  if (const auto* replay = std::get_if<Replay>(&operation))
    return Sharing{replay->usesScratch, replay->runsAlone};
  if (std::holds_alternative<Command>(operation)) return Sharing();
  return std::nullopt;
}

Result<uint64_t> recordOn(Queue& queue, const Operation& operation, uint64_t after) {
  if (const auto* dispatch = std::get_if<Dispatch>(&operation)) return queue.record(*dispatch, after);
  if (const auto* copy = std::get_if<Copy>(&operation)) return queue.record(*copy, after);
  if (const auto* replay = std::get_if<Replay>(&operation)) return queue.record(*replay, after);
  if (const auto* image = std::get_if<ImageCommand>(&operation)) return queue.record(*image, after);
  if (const auto* command = std::get_if<Command>(&operation)) return queue.record(*command, after);
  VULCU_TRY(queue.recordTimestamp(std::get<Mark>(operation).marker));
  return after;
}

}  // namespace

QueueSet::QueueSet(const vk::Device& device, Timeline& timeline, VkPipelineLayout layout)
    : plan_(device.queues()), timeline_(timeline) {
  for (QueueIndex queue = 0; queue < plan_.count(); ++queue)
    queues_.emplace_back(device, queue, timeline, layout);
}

QueueIndex QueueSet::assign(QueueRole role) {
  if (role == QueueRole::kTransfer) return plan_.compute() + assignedTransfers_++ % plan_.transfer;
  return role == QueueRole::kUrgent && plan_.urgent != 0 ? plan_.ordinary : ++assigned_ % plan_.ordinary;
}

QueueIndex QueueSet::route(const Operation& operation, Origin origin) const {
  const QueueIndex home = origin.home;
  const auto* copy = std::get_if<Copy>(&operation);
  // A transfer queue need have no clock.
  if (home >= plan_.compute()) return copy != nullptr ? home : 0;
  if (copy == nullptr || plan_.transfer == 0 || copy->range.size < kLeastTransferBytes) return home;
  if (copy->direction == Copy::kWithin || !origin.mayOverlap) return home;
  return copy->direction == Copy::kToDevice ? plan_.compute() : plan_.count() - 1;
}

// A batch that the host has seen finished needs no wait: a submission sees all that was made available.
Status QueueSet::follow(QueueIndex queue, const Batches& batches) {
  for (QueueIndex other = 0; other < plan_.count(); ++other) {
    const uint64_t batch = batches[other];
    if (other == queue || batch <= followed_[queue][other]) continue;
    if (!timeline_.reached(other, batch)) {
      queues_[other].flushUpTo(batch);
      VULCU_TRY(queues_[queue].waitFor(other, batch));
    }
    followed_[queue][other] = batch;
  }
  return {};
}

Result<Queue*> QueueSet::record(const Operation& operation, Origin origin, Position& position) {
  const std::optional<Sharing> sharing = sharingOf(operation);
  if (sharing) {
    position.include(sharing->runsAlone ? kernels_ : loneKernel_);
    if (sharing->usesScratch) position.include(scratchUser_);
  }
  const QueueIndex index = route(operation, origin);
  Queue& queue = queues_[index];
  VULCU_TRY(follow(index, position.batches));
  const bool isTimed = stopwatch_ && !std::holds_alternative<Mark>(operation);
  if (isTimed) [[unlikely]]
    VULCU_TRY(stopwatch_->start(queue, index, operation, origin.stream));
  VULCU_LET(command, recordOn(queue, operation, position.commands[index]));
  if (isTimed) [[unlikely]]
    VULCU_TRY(stopwatch_->stop(queue, index));
  position.commands[index] = command;
  position.batches[index] = queue.lastBatch();
  if (sharing) {
    kernels_.commands[index] = command;
    kernels_.batches[index] = queue.lastBatch();
    if (sharing->usesScratch) scratchUser_ = position;
    if (sharing->runsAlone) loneKernel_ = position;
  }
  return &queue;
}

Status QueueSet::reserveFor(const Operation& operation, Origin origin) {
  return queues_[route(operation, origin)].reserveFor(operation);
}

void QueueSet::flushUpTo(const Batches& batches) {
  for (QueueIndex queue = 0; queue < plan_.count(); ++queue) queues_[queue].flushUpTo(batches[queue]);
}

Batches QueueSet::flush() {
  Batches last{};
  std::ranges::transform(queues_, last.begin(), &Queue::lastBatch);
  flushUpTo(last);
  return last;
}

void QueueSet::stopRelaying() { std::ranges::for_each(queues_, &Queue::stopRelaying); }

void QueueSet::tick() { std::ranges::for_each(queues_, &Queue::tick); }

bool QueueSet::needsTicks() const { return std::ranges::any_of(queues_, &Queue::needsTicks); }

void QueueSet::retire() {
  std::ranges::for_each(queues_, &Queue::retire);
  if (stopwatch_) stopwatch_->collect();
}

}  // namespace vulcu::runtime
