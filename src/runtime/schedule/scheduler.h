#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>
#include <vector>

#include "runtime/schedule/queue_set.h"
#include "runtime/schedule/stream.h"

namespace vulcu::runtime {

// Feeds a device's streams to its queues by CUDA's ordering rules. Thread-safe.
//
// An operation goes to a queue only after all that it depends on. The queues therefore never wait for the
// host: what follows a host call or another device's event is held here, while other streams go on.
class Scheduler {
 public:
  Scheduler(const vk::Device& device, std::shared_ptr<Timeline> timeline, VkPipelineLayout layout);
  ~Scheduler();

  // An urgent stream's kernels go first, if the device has a queue for them. A transfer stream needs its
  // queue.
  std::shared_ptr<Stream> makeStream(Stream::Kind kind, QueueRole role);
  bool onlyCopies(const Stream& stream) const { return stream.queue() >= device_.queues().compute(); }
  // The urgent one, or else the first.
  QueueIndex quietestQueue() const { return device_.queues().urgent * device_.queues().ordinary; }
  Stream& legacyStream() { return *legacy_; }
  Timeline& timeline() { return *timeline_; }
  Status health() const { return timeline_->health(); }
  // Before any work. See QueueSet.
  void profile(int ordinal) { queues_.profile(device_, ordinal); }
  void setPolling(bool poll) { poll_ = poll; }

  Status enqueue(Stream& stream, Operation operation);
  // Allocates now what enqueueing the operation would.
  Status reserveFor(const Stream& stream, const Operation& operation);
  Result<std::shared_ptr<Marker>> mark(Stream& stream, bool timed = false);
  // A marker in no stream. Those that wait for it are held until it is kept.
  std::shared_ptr<Marker> newMarker() const;
  void keep(Marker& marker);
  // Makes every stream's later operations follow those of this stream that have gone to the queues.
  void publish(const Stream& stream);
  // Starts whatever has been recorded.
  void flush();
  // Waits until the marker is placed, and starts all that comes before it.
  void submitUpTo(const Marker& marker);

  Status wait(const Marker& marker, bool mayPoll = true);
  Status wait(Stream& stream);
  Status waitForAll();
  Result<bool> isFinished(const Marker& marker);
  Result<bool> isFinished(const Stream& stream);

  // Both markers are timed and finished.
  Result<double> millisecondsBetween(const Marker& start, const Marker& end);

  // Waits until the driver has nothing of ours left to run.
  void drainQueues();
  // Ends the background threads, leaving behind one that is in the user's code. Held operations are lost.
  void stop();

 private:
  struct PendingCall {
    std::shared_ptr<Stream> stream;
    Batches batches;  // that must finish first
  };

  Status await(const Batches& batches, bool mayPoll);

  // All of these need the mutex.
  Origin originOf(const Stream& stream) const;
  Position dependency(const Stream& stream) const { return dependency(stream, stream.position_); }
  Position dependency(const Stream& stream, Position position) const;
  Position finishLine(const Stream& stream) const;
  bool waitsForHost(const Stream& stream) const;
  void holdBehind(Stream& stream, Stream& leader);
  void holdImplicitly(Stream& stream);
  void hold(Stream& stream, Operation operation);
  bool canIssue(const Operation& operation) const;
  Status issue(Stream& stream, const Operation& operation);
  Status issueIndependent(Stream& stream, const Operation& operation, std::span<const abi::Touch> touches);
  void moveTo(Stream& stream, const Position& position);
  bool advance(Stream& stream);
  void releaseHeld();

  // In scheduler_threads.cpp.
  bool needsTimer() const;
  void wakeTimer();
  void runTimer();
  // One whose batches are finished, or else the one that is likely to be next.
  size_t soonest(std::span<const PendingCall> calls) const;
  void startThreadFor(const Operation& operation);
  void startHostCall(Stream& stream);
  void runHostCalls();
  void abandonHeld();

  // In scheduler_steps.cpp. The last three are called without the mutex.
  void startSteps(Stream& stream);
  void takeStep(size_t index, std::unique_lock<std::mutex>& lock);
  void runSteps();
  bool pollForStep(std::span<const Batches> awaited);
  Status issueWave(Stream& stream, std::span<const Dispatch> wave);

  const vk::Device& device_;
  const std::shared_ptr<Timeline> timeline_;
  const std::shared_ptr<Stream> legacy_;
  std::atomic<bool> poll_ = true;

  std::mutex mutex_;  // guards all below; never held while waiting for the host
  QueueSet queues_;
  Position blocking_;                             // the furthest of the blocking streams
  Position published_;                            // what every stream follows
  std::vector<std::shared_ptr<Stream>> holding_;  // the streams with held operations
  std::condition_variable released_;
  bool anyNonBlocking_ = false;  // has ever been made
  uint32_t streamsMade_ = 0;
  bool stopping_ = false;

  // The timer submits batches that stay open, and watches other devices' events.
  std::thread timer_;
  std::condition_variable timerWake_;
  bool timerRunning_ = false;

  std::thread worker_;
  std::condition_variable workerWake_;
  std::vector<PendingCall> calls_;
  bool workerInCall_ = false;

  std::thread stepper_;
  std::condition_variable stepperWake_;
  std::vector<PendingCall> stepping_;  // the streams whose first held operation is Stepwise
  std::atomic<bool> newSteps_ = false;
};

// Whether this thread is running a stream's host call.
bool insideHostCall();

}  // namespace vulcu::runtime
