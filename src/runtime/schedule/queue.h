#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "runtime/schedule/early_starts.h"
#include "runtime/schedule/recorder.h"
#include "vk/buffer.h"

namespace vulcu::runtime {

// A Vulkan queue, and the batches of commands on their way through it. One batch at a time is open for
// recording. A failure to record or submit is latched in the timeline. Not thread-safe.
class Queue {
 public:
  Queue(const vk::Device& device, QueueIndex index, Timeline& timeline, VkPipelineLayout layout)
      : device_(device),
        index_(index),
        timeline_(timeline),
        recorder_(device, layout, onlyCopies(), mayRelay()) {}

  // As the Recorder's. The command is in lastBatch().
  Result<uint64_t> record(const Dispatch& dispatch, uint64_t after);
  Result<uint64_t> record(const ImageCommand& command, uint64_t after);
  Result<uint64_t> record(const Copy& copy, uint64_t after);
  Result<uint64_t> record(const Command& command, uint64_t after);
  Result<uint64_t> record(const Replay& replay, uint64_t after);
  void setEvent();
  // Those of the open batch.
  Result<VkCommandBuffer> commands();
  // Has the device's clock stored in the marker, once everything recorded so far is finished.
  Status recordTimestamp(const std::shared_ptr<Marker>& marker);
  // Holds back all later commands until a submitted batch of another queue is finished.
  Status waitFor(QueueIndex other, uint64_t batch);

  // Allocates now what recording the operation will need, since a later failure would have no call to return
  // from.
  Status reserveFor(const Operation& operation);

  void flushUpTo(uint64_t batch) {
    earlyStarts_.noteWait();
    if (batch > submitted_) flush();
  }
  // Submits the open batch if it is full, or if the queue has nothing else to do. A launch that needs no
  // barrier takes the device less time than a submission takes the host, so after one only a full batch goes.
  void flushIfDue(bool afterIndependent = false);
  uint64_t lastBatch() const { return submitted_ + (open_ ? 1 : 0); }

  void stopRelaying() { recorder_.stopRelaying(); }

  // For the timer. Submits a batch that has been open since the last tick, and reads the host's clock.
  void tick();
  bool needsTicks() const { return open_ || awaitsHostClock(); }

  // Collects the timestamps of finished batches, and keeps those batches for reuse.
  void retire();

 private:
  struct Batch {
    uint32_t slot = 0;  // picks its share of the queries and of the argument buffer
    VkCommandBuffer commands = VK_NULL_HANDLE;
    uint64_t value = 0;
    uint32_t operations = 0;
    bool worthStarting = false;  // on an idle device, before it is full
    uint64_t argumentBytes = 0;
    bool sawTick = false;
    Batches awaited{};
    std::vector<std::shared_ptr<Marker>> timed;
    std::vector<std::shared_ptr<const void>> kept;
  };

  bool hasClock() const { return device_.plan().has(vk::Capability::kTimestamps); }
  bool onlyCopies() const { return index_ >= device_.queues().compute(); }
  bool mayRelay() const;
  bool takeEarlyStart() {
    return !device_.plan().has(vk::Capability::kGatheredLaunches) || earlyStarts_.take();
  }
  bool reached(uint64_t batch) { return timeline_.reached(index_, batch); }
  // On a device without a clock, a timestamp is the time at which retire() first sees its batch finished.
  bool awaitsHostClock() const;
  Status waitForOldest();
  Status open();
  void flush();
  Status addBatch();
  Status beginNext();
  Status needArguments();
  Status needQueries();
  Status submit(const Batch& batch);
  Result<uint64_t> storeArguments(std::span<const std::byte> arguments);
  void readTimestamps(const Batch& batch);

  const vk::Device& device_;
  const QueueIndex index_;
  Timeline& timeline_;
  Recorder recorder_;
  // Made on first use.
  vk::Owned<VkCommandPool> pool_;
  vk::Owned<VkQueryPool> queries_;
  std::optional<vk::Buffer> arguments_;

  std::optional<Batch> open_;
  std::optional<Batch> next_;  // begun, and empty
  std::deque<Batch> inFlight_;
  std::vector<Batch> spare_;
  uint64_t submitted_ = 0;
  EarlyStarts earlyStarts_;
};

}  // namespace vulcu::runtime
