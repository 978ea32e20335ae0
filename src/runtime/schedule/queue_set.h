#pragma once

#include <deque>

#include "runtime/profile/stopwatch.h"
#include "runtime/schedule/queue.h"

namespace vulcu::runtime {

enum class QueueRole { kOrdinary, kUrgent, kTransfer };

// What the queues need to know of an operation's stream.
struct Origin {
  QueueIndex home;
  bool mayOverlap;      // if nothing can run beside a copy, a transfer queue only adds its cost
  uint32_t stream = 0;  // its number
};

// A device's queues, and the order between them. A batch waits only for batches that have been submitted, so
// no queue can hold up the work that it waits for. Not thread-safe.
class QueueSet {
 public:
  QueueSet(const vk::Device& device, Timeline& timeline, VkPipelineLayout layout);

  // The queue for a new stream's kernels. Queue 0 is that of the legacy stream and of the runtime's own.
  QueueIndex assign(QueueRole role);

  // Records a command or a timed Mark after `position`, which moves past it. Returns the queue that took it.
  Result<Queue*> record(const Operation& operation, Origin origin, Position& position);
  // See Queue.
  void setEvent(QueueIndex queue) { queues_[queue].setEvent(); }
  Status reserveFor(const Operation& operation, Origin origin);

  void flushUpTo(const Batches& batches);
  // Returns the last batches.
  Batches flush();
  void tick();
  bool needsTicks() const;
  void retire();
  void stopRelaying();

  // From now on, the time of each operation goes to the journal.
  void profile(const vk::Device& device, int ordinal) { stopwatch_.emplace(device, ordinal, timeline_); }
  bool profiles() const { return stopwatch_.has_value(); }

 private:
  QueueIndex route(const Operation& operation, Origin origin) const;
  Status follow(QueueIndex queue, const Batches& batches);

  const vk::QueuePlan plan_;
  Timeline& timeline_;
  std::optional<Stopwatch> stopwatch_;
  std::deque<Queue> queues_;
  uint32_t assigned_ = 0;
  uint32_t assignedTransfers_ = 0;
  std::array<Batches, vk::kMostQueues> followed_{};  // what each queue's next command is sure to come after
  Position kernels_;                                 // the last of each queue
  Position scratchUser_;
  Position loneKernel_;
};

}  // namespace vulcu::runtime
