#include "runtime/schedule/scheduler.h"

namespace vulcu::runtime {

using Kind = Stream::Kind;

static bool needsCompute(const Operation& operation) {
  return std::holds_alternative<Dispatch>(operation) || std::holds_alternative<ImageCommand>(operation) ||
         std::holds_alternative<Command>(operation) || std::holds_alternative<Replay>(operation) ||
         std::holds_alternative<Stepwise>(operation);
}

Scheduler::Scheduler(const vk::Device& device, std::shared_ptr<Timeline> timeline, VkPipelineLayout layout)
    : device_(device),
      timeline_(std::move(timeline)),
      legacy_(std::make_shared<Stream>(Kind::kLegacy, 0, 0)),
      queues_(device, *timeline_, layout) {}

Scheduler::~Scheduler() { stop(); }

std::shared_ptr<Stream> Scheduler::makeStream(Kind kind, QueueRole role) {
  const std::lock_guard lock(mutex_);
  anyNonBlocking_ |= kind == Kind::kNonBlocking;
  return std::make_shared<Stream>(kind, queues_.assign(role), ++streamsMade_);
}

Origin Scheduler::originOf(const Stream& stream) const {
  return {stream.queue(), stream.kind() != Kind::kLegacy || anyNonBlocking_, stream.number()};
}

std::shared_ptr<Marker> Scheduler::newMarker() const {
  auto marker = std::make_shared<Marker>();
  marker->timeline = timeline_;
  return marker;
}

// What the stream's next operation follows, of that which has gone to the queues.
Position Scheduler::dependency(const Stream& stream, Position position) const {
  position.include(published_);
  if (stream.kind() != Kind::kNonBlocking)
    position.include(stream.kind() == Kind::kLegacy ? blocking_ : legacy_->position_);
  return position;
}

// A wait for the legacy stream, or a query of it, takes in the blocking streams.
Position Scheduler::finishLine(const Stream& stream) const {
  return stream.kind() == Kind::kLegacy ? dependency(stream) : stream.position_;
}

bool Scheduler::waitsForHost(const Stream& stream) const {
  if (stream.kind() != Kind::kLegacy) return !stream.held_.empty();
  return std::ranges::any_of(holding_, [](const auto& other) { return other->kind() != Kind::kNonBlocking; });
}

void Scheduler::hold(Stream& stream, Operation operation) {
  startThreadFor(operation);
  if (stream.held_.empty()) holding_.push_back(stream.shared_from_this());
  Stream::Held& held = stream.held_.emplace_back(Stream::Held{std::move(operation)});
  if (auto* dispatch = std::get_if<Dispatch>(&held.operation)) {
    held.arguments.assign(dispatch->arguments.begin(), dispatch->arguments.end());
    dispatch->arguments = held.arguments;
    dispatch->footprint.reset();
  }
}

void Scheduler::holdBehind(Stream& stream, Stream& leader) {
  const std::shared_ptr<Marker> marker = newMarker();
  hold(leader, Mark{marker});
  hold(stream, Wait{marker});
}

// The legacy stream's rules, for the operations that dependency() cannot see yet.
void Scheduler::holdImplicitly(Stream& stream) {
  if (stream.kind() == Kind::kBlocking && !legacy_->held_.empty()) holdBehind(stream, *legacy_);
  if (stream.kind() != Kind::kLegacy) return;
  for (const std::shared_ptr<Stream>& other : std::vector(holding_)) {
    if (other->kind() == Kind::kBlocking) holdBehind(stream, *other);
  }
}

bool Scheduler::canIssue(const Operation& operation) const {
  if (const auto* wait = std::get_if<Wait>(&operation)) {
    return wait->marker->timeline == timeline_ ? wait->marker->placed.load() : wait->marker->reached();
  }
  return !std::holds_alternative<HostCall>(operation) && !std::holds_alternative<Stepwise>(operation);
}

void Scheduler::moveTo(Stream& stream, const Position& position) {
  stream.position_ = position;
  if (stream.kind() == Kind::kBlocking) blocking_.include(position);
}

Status Scheduler::issueIndependent(Stream& stream, const Operation& operation,
                                   std::span<const abi::Touch> touches) {
  stream.runStart_.reset();
  IndependentRun& run = stream.independent_;
  // A launch that finds its stream idle starts at once.
  if (timeline_->wasReached(stream.queue(), stream.position_.batches[stream.queue()])) run.end();
  Position position = dependency(stream, run.add(touches, stream.position_));
  VULCU_LET(queue, queues_.record(operation, originOf(stream), position));
  position.include(stream.position_);
  moveTo(stream, position);
  queue->flushIfDue(run.isJoined());
  return {};
}

Status Scheduler::issue(Stream& stream, const Operation& operation) {
  const auto* dispatch = std::get_if<Dispatch>(&operation);
  // A profile times each kernel alone.
  if (dispatch != nullptr && dispatch->footprint && !queues_.profiles())
    return issueIndependent(stream, operation, *dispatch->footprint);
  stream.independent_.end();
  const Order order = dispatch != nullptr ? dispatch->order : Order::kAfterAll;
  const auto* wait = std::get_if<Wait>(&operation);
  const auto* mark = std::get_if<Mark>(&operation);
  const bool keepsRun =
      order == Order::kJoinsRun || (wait != nullptr && wait->inRun) || (mark != nullptr && mark->inRun);
  if (!keepsRun) stream.runStart_.reset();
  if (order != Order::kAfterAll && !stream.runStart_) stream.runStart_ = stream.position_;
  Position position =
      dependency(stream, stream.runStart_ && mark == nullptr ? *stream.runStart_ : stream.position_);
  // A device that has failed never made what the stream waits for.
  if (wait != nullptr) VULCU_TRY(wait->marker->timeline->health());
  if (wait != nullptr && wait->marker->timeline == timeline_) position.include(wait->marker->position);
  if (stream.runStart_ && wait != nullptr) stream.runStart_ = position;
  if (stream.runStart_ && mark != nullptr) queues_.setEvent(stream.queue());
  const bool recorded = wait == nullptr && (mark == nullptr || mark->timed);
  const Result<Queue*> queue = recorded ? queues_.record(operation, originOf(stream), position) : nullptr;
  // The marker is placed even on failure, so that those who wait for it go on to see the fault.
  if (mark != nullptr) {
    mark->marker->position = position;
    mark->marker->placed.store(true, std::memory_order_release);
  }
  if (!queue) return queue.error();
  if (stream.runStart_) position.include(stream.position_);
  moveTo(stream, position);
  if (recorded) (*queue)->flushIfDue();
  return {};
}

// Issues what the stream no longer needs to hold, and says whether there was any.
bool Scheduler::advance(Stream& stream) {
  bool moved = false;
  for (; !stream.held_.empty() && canIssue(stream.held_.front().operation); stream.held_.pop_front()) {
    // The call that enqueued this has returned, so only a lasting fault can report a failure.
    if (const Status status = issue(stream, stream.held_.front().operation); !status)
      timeline_->fail(status.error());
    moved = true;
  }
  if (stream.held_.empty() || stream.calling_) return moved;
  stream.runStart_.reset();
  stream.independent_.end();
  if (std::holds_alternative<HostCall>(stream.held_.front().operation)) startHostCall(stream);
  if (std::holds_alternative<Stepwise>(stream.held_.front().operation)) startSteps(stream);
  return moved;
}

void Scheduler::releaseHeld() {
  for (bool moved = true; moved;) {
    moved = false;
    for (const std::shared_ptr<Stream>& stream : holding_) moved |= advance(*stream);
  }
  std::erase_if(holding_, [](const auto& stream) { return stream->held_.empty(); });
  released_.notify_all();
}

Status Scheduler::enqueue(Stream& stream, Operation operation) {
  VULCU_TRY(health());
  if (Diversion* diversion = stream.diversion()) [[unlikely]] {
    VULCU_LET(taken, diversion->take(stream, operation));
    if (taken) return {};
  }
  if (onlyCopies(stream) && needsCompute(operation)) [[unlikely]]
    return Error{"a transfer stream can only copy unbroken bytes, and this needs a compute queue",
                 cudaErrorNotSupported};
  const std::lock_guard lock(mutex_);
  if (!holding_.empty()) holdImplicitly(stream);
  if (stream.held_.empty() && canIssue(operation)) {
    VULCU_TRY(issue(stream, operation));
  } else {
    VULCU_TRY(queues_.reserveFor(operation, originOf(stream)));
    hold(stream, std::move(operation));
    if (stopping_) {
      abandonHeld();
      return health();
    }
    if (stream.held_.size() == 1) releaseHeld();
  }
  if (!timerRunning_ && needsTimer()) wakeTimer();
  return {};
}

Status Scheduler::reserveFor(const Stream& stream, const Operation& operation) {
  const std::lock_guard lock(mutex_);
  return queues_.reserveFor(operation, originOf(stream));
}

Result<std::shared_ptr<Marker>> Scheduler::mark(Stream& stream, bool timed) {
  std::shared_ptr<Marker> marker = newMarker();
  VULCU_TRY(enqueue(stream, Mark{marker, timed}));
  return marker;
}

void Scheduler::keep(Marker& marker) {
  const std::lock_guard lock(mutex_);
  marker.placed.store(true, std::memory_order_release);
  releaseHeld();
  if (!timerRunning_ && needsTimer()) wakeTimer();
}

void Scheduler::publish(const Stream& stream) {
  const std::lock_guard lock(mutex_);
  published_.include(stream.position_);
}

void Scheduler::flush() {
  const std::lock_guard lock(mutex_);
  queues_.flush();
}

Status Scheduler::await(const Batches& batches, bool mayPoll) {
  VULCU_TRY(timeline_->wait(batches, mayPoll && poll_));
  // An event that is timed by the host's clock must not seem later than the wait for it. A profile should
  // hold all that the program has seen finished, however it ends.
  if (!device_.plan().has(vk::Capability::kTimestamps) || queues_.profiles()) {
    const std::lock_guard lock(mutex_);
    queues_.retire();
  }
  return {};
}

void Scheduler::submitUpTo(const Marker& marker) {
  std::unique_lock lock(mutex_);
  released_.wait(lock, [&] { return marker.placed.load(); });
  queues_.flushUpTo(marker.position.batches);
}

Status Scheduler::wait(const Marker& marker, bool mayPoll) {
  submitUpTo(marker);
  return await(marker.position.batches, mayPoll);
}

Status Scheduler::wait(Stream& stream) {
  if (Diversion* diversion = stream.diversion()) VULCU_TRY(diversion->admitWait(stream));
  std::unique_lock lock(mutex_);
  if (waitsForHost(stream)) {
    if (stream.kind() == Kind::kLegacy) holdImplicitly(stream);
    const std::shared_ptr<Marker> marker = newMarker();
    hold(stream, Mark{marker});
    lock.unlock();
    return wait(*marker);
  }
  const Batches batches = finishLine(stream).batches;
  queues_.flushUpTo(batches);
  lock.unlock();
  return await(batches, true);
}

Status Scheduler::waitForAll() {
  std::unique_lock lock(mutex_);
  std::vector<std::shared_ptr<Marker>> ends;
  for (const std::shared_ptr<Stream>& stream : holding_) hold(*stream, Mark{ends.emplace_back(newMarker())});
  for (const std::shared_ptr<Marker>& end : ends) released_.wait(lock, [&] { return end->placed.load(); });
  const Batches batches = queues_.flush();
  lock.unlock();
  return await(batches, true);
}

Result<bool> Scheduler::isFinished(const Marker& marker) {
  const std::lock_guard lock(mutex_);
  if (marker.placed) queues_.flushUpTo(marker.position.batches);
  const bool finished = marker.reached();
  VULCU_TRY(health());
  return finished;
}

Result<bool> Scheduler::isFinished(const Stream& stream) {
  if (Diversion* diversion = stream.diversion()) VULCU_TRY(diversion->admitWait(stream));
  const std::lock_guard lock(mutex_);
  const Batches batches = finishLine(stream).batches;
  queues_.flushUpTo(batches);
  const bool finished = !waitsForHost(stream) && timeline_->reached(batches);
  VULCU_TRY(health());
  return finished;
}

Result<double> Scheduler::millisecondsBetween(const Marker& start, const Marker& end) {
  const std::lock_guard lock(mutex_);
  queues_.retire();
  VULCU_TRY(health());
  const uint64_t difference = end.ticks - start.ticks;
  if (!device_.plan().has(vk::Capability::kTimestamps))
    return static_cast<double>(static_cast<int64_t>(difference)) * 1e-6;
  // The device's clock may be narrower than 64 bits, and wraps.
  const uint32_t unused = 64 - device_.snapshot().queueFamilies[device_.queues().family].timestampValidBits;
  const int64_t ticks = static_cast<int64_t>(difference << unused) >> unused;
  return static_cast<double>(ticks) * device_.limits().timestampPeriod * 1e-6;
}

void Scheduler::drainQueues() {
  const std::lock_guard lock(mutex_);
  queues_.flush();
  for (QueueIndex queue = 0; queue < device_.queues().count(); ++queue) {
    const std::lock_guard queueLock(device_.queueLock());
    device_.vkQueueWaitIdle(device_.queue(queue));
  }
  if (queues_.profiles()) queues_.retire();
}

}  // namespace vulcu::runtime
