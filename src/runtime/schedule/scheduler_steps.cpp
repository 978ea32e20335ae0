// The scheduler's thread for Stepwise operations. It is not the one for host calls, since those may block.
#include <chrono>

#include "base/os.h"
#include "runtime/schedule/scheduler.h"

namespace vulcu::runtime {
namespace {

using namespace std::chrono_literals;

// Each of these operations holds a good deal of memory, so the rest wait their turn.
constexpr size_t kMostUnderWay = 8;
// Waking from sleep would double the time of a short step.
constexpr auto kPollTime = 1ms;
// How long the thread may take to notice a new operation, or the end of the process.
constexpr auto kPatience = 1ms;
// A large wave starts while the rest of it is recorded.
constexpr size_t kDispatchesPerLook = 32;

}  // namespace

void Scheduler::startSteps(Stream& stream) {
  stepping_.push_back({stream.shared_from_this(), {}});
  stream.calling_ = true;
  newSteps_ = true;
  stepperWake_.notify_one();
}

Status Scheduler::issueWave(Stream& stream, std::span<const Dispatch> wave) {
  const std::lock_guard lock(mutex_);
  const Position after = dependency(stream);
  for (size_t i = 1; i <= wave.size(); ++i) {
    Position position = after;
    VULCU_LET(queue, queues_.record(wave[i - 1], originOf(stream), position));
    moveTo(stream, position);
    if (i % kDispatchesPerLook == 0 || i == wave.size()) queue->flushIfDue();
  }
  return {};
}

// Returns once any of these is finished or there is a new operation; or without either, and false.
bool Scheduler::pollForStep(std::span<const Batches> awaited) {
  // On a CPU device, polling would take a core from the kernels.
  if (!poll_ || device_.snapshot().isCpu()) return false;
  for (const auto deadline = std::chrono::steady_clock::now() + kPollTime;
       std::chrono::steady_clock::now() < deadline; os::relax()) {
    if (newSteps_ ||
        std::ranges::any_of(awaited, [&](const Batches& each) { return timeline_->reached(each); }))
      return true;
  }
  return false;
}

void Scheduler::takeStep(size_t index, std::unique_lock<std::mutex>& lock) {
  const std::shared_ptr<Stream> stream = stepping_[index].stream;
  const std::shared_ptr<Steps> steps = std::get<Stepwise>(stream->held_.front().operation).steps;
  lock.unlock();
  const auto step = [&]() -> Result<bool> {
    VULCU_TRY(health());
    try {
      return steps->next([&](std::span<const Dispatch> wave) { return issueWave(*stream, wave); });
    } catch (const std::bad_alloc&) {
      return Error{"no host memory is left for the kernels that kernels launch", cudaErrorMemoryAllocation};
    }
  };
  const Result<bool> more = step();
  // The call that enqueued this has returned, so only a lasting fault can report a failure.
  if (!more) timeline_->fail(more.error());
  lock.lock();
  if (stopping_) return;
  if (more && *more) {
    queues_.flushUpTo(stepping_[index].batches = stream->position_.batches);
    return;
  }
  stepping_.erase(stepping_.begin() + static_cast<ptrdiff_t>(index));
  stream->held_.pop_front();
  stream->calling_ = false;
  releaseHeld();
  if (!timerRunning_ && needsTimer()) wakeTimer();
}

void Scheduler::runSteps() {
  std::unique_lock lock(mutex_);
  for (std::optional<Batches> polledInVain; !stopping_;) {
    newSteps_ = false;
    if (stepping_.empty()) {
      lock.unlock();
      pollForStep({});
      lock.lock();
      stepperWake_.wait(lock, [&] { return stopping_ || !stepping_.empty(); });
      continue;
    }
    const auto underWay = std::span(stepping_).first(std::min(stepping_.size(), kMostUnderWay));
    const size_t next = soonest(underWay);
    const Batches batches = underWay[next].batches;
    if (timeline_->reached(batches)) {
      takeStep(next, lock);
      continue;
    }
    std::array<Batches, kMostUnderWay> awaited{};
    std::ranges::transform(underWay, awaited.begin(), &PendingCall::batches);
    lock.unlock();
    if (polledInVain == batches || !pollForStep(std::span(awaited).first(underWay.size()))) {
      polledInVain = batches;
      timeline_->sleepUntil(batches, kPatience);
    }
    lock.lock();
  }
}

}  // namespace vulcu::runtime
