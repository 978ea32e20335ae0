// The scheduler's timer and its thread for host calls. Each starts when it is first needed.
#include <chrono>
#include <utility>

#include "runtime/schedule/scheduler.h"

namespace vulcu::runtime {
namespace {

using namespace std::chrono_literals;

// Work starts within two ticks even if the host makes no further call.
constexpr auto kTick = 100us;
// Waking the timer costs a launch a system call, so it keeps ticking for a while after it was last needed.
constexpr int kIdleTicks = 100;
// How long the worker may take to notice a call that is ready sooner, or the end of the process.
constexpr auto kWorkerPatience = 2ms;

thread_local bool isWorker = false;

}  // namespace

bool insideHostCall() { return isWorker; }

bool Scheduler::needsTimer() const {
  const auto awaitsOtherDevice = [&](const std::shared_ptr<Stream>& stream) {
    const auto* wait = std::get_if<Wait>(&stream->held_.front().operation);
    return wait != nullptr && wait->marker->timeline != timeline_;
  };
  return queues_.needsTicks() || std::ranges::any_of(holding_, awaitsOtherDevice);
}

void Scheduler::wakeTimer() {
  if (stopping_) return;
  if (!timer_.joinable()) timer_ = std::thread(&Scheduler::runTimer, this);
  timerRunning_ = true;
  timerWake_.notify_one();
}

void Scheduler::runTimer() {
  for (int idleTicks = 0;;) {
    std::this_thread::sleep_for(kTick);
    // Queueing for the mutex would make a launching thread wake this one.
    std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock) continue;
    if (stopping_) return;
    if (!holding_.empty()) releaseHeld();
    queues_.tick();

    idleTicks = needsTimer() ? 0 : idleTicks + 1;
    if (idleTicks == kIdleTicks) {
      idleTicks = 0;
      timerRunning_ = false;
      timerWake_.wait(lock, [&] { return timerRunning_ || stopping_; });
    }
  }
}

size_t Scheduler::soonest(std::span<const PendingCall> calls) const {
  const auto ready =
      std::ranges::find_if(calls, [&](const PendingCall& call) { return timeline_->reached(call.batches); });
  return (ready != calls.end() ? ready : std::ranges::min_element(calls, {}, &PendingCall::batches)) -
         calls.begin();
}

// On the caller's thread, where a failure to start one can be reported.
void Scheduler::startThreadFor(const Operation& operation) {
  if (stopping_) return;
  if (std::holds_alternative<HostCall>(operation) && !worker_.joinable())
    worker_ = std::thread(&Scheduler::runHostCalls, this);
  if (std::holds_alternative<Stepwise>(operation) && !stepper_.joinable())
    stepper_ = std::thread(&Scheduler::runSteps, this);
}

void Scheduler::startHostCall(Stream& stream) {
  const Batches batches = dependency(stream).batches;
  queues_.flushUpTo(batches);
  calls_.push_back({stream.shared_from_this(), batches});
  stream.calling_ = true;
  workerWake_.notify_one();
}

void Scheduler::runHostCalls() {
  isWorker = true;
  std::unique_lock lock(mutex_);
  while (true) {
    workerWake_.wait(lock, [&] { return stopping_ || !calls_.empty(); });
    if (stopping_) return;
    const auto next = calls_.begin() + static_cast<ptrdiff_t>(soonest(calls_));
    // NOLINTNEXTLINE(performance-unnecessary-copy-initialization): the list changes while we are unlocked
    const PendingCall call = *next;
    if (!timeline_->reached(call.batches)) {
      lock.unlock();
      timeline_->sleepUntil(call.batches, kWorkerPatience);
      lock.lock();
      continue;
    }
    calls_.erase(next);
    const HostCall host = std::move(std::get<HostCall>(call.stream->held_.front().operation));
    const Status status = health();

    workerInCall_ = true;
    lock.unlock();
    timeline_->flushOutput();
    host.function(status ? cudaSuccess : static_cast<cudaError_t>(status.error().code));
    lock.lock();
    workerInCall_ = false;
    if (stopping_) return;

    call.stream->held_.pop_front();
    call.stream->calling_ = false;
    releaseHeld();
    if (!timerRunning_ && needsTimer()) wakeTimer();
  }
}

// Nothing will release these operations now, so whoever waits for them gets an error.
void Scheduler::abandonHeld() {
  timeline_->fail({"the process is exiting", cudaErrorCudartUnloading});
  for (const std::shared_ptr<Stream>& stream : std::exchange(holding_, {})) {
    for (const Stream::Held& held : std::exchange(stream->held_, {})) {
      if (const auto* mark = std::get_if<Mark>(&held.operation)) mark->marker->placed = true;
    }
  }
  released_.notify_all();
}

void Scheduler::stop() {
  {
    const std::lock_guard lock(mutex_);
    stopping_ = true;
    queues_.stopRelaying();
    if (workerInCall_ && worker_.joinable()) worker_.detach();
    if (!holding_.empty()) abandonHeld();
  }
  timerWake_.notify_one();
  workerWake_.notify_one();
  stepperWake_.notify_one();
  if (stepper_.joinable()) stepper_.join();
  if (timer_.joinable()) timer_.join();
  if (worker_.joinable()) worker_.join();
}

}  // namespace vulcu::runtime
