#include "runtime/native/semaphores.h"

#include "base/text.h"
#include "runtime/handle_table.h"

namespace vulcu::runtime {
namespace {

HandleTable<vulcuSemaphore_t, std::shared_ptr<Semaphore>>& semaphores() {
  static auto* const table =
      new HandleTable<vulcuSemaphore_t, std::shared_ptr<Semaphore>>(HandleKind::kSemaphore);
  return *table;
}

}  // namespace

vulcuSemaphore_t Semaphore::create(uint64_t value) {
  return semaphores().add(std::make_shared<Semaphore>(value));
}

Result<std::shared_ptr<Semaphore>> Semaphore::find(vulcuSemaphore_t handle) {
  if (auto known = semaphores().find(handle)) return std::move(*known);
  return Error{concat(handle, " is not a semaphore, or it was destroyed"), cudaErrorInvalidResourceHandle};
}

Status Semaphore::destroy(vulcuSemaphore_t handle) {
  VULCU_LET(semaphore, find(handle));
  semaphores().remove(handle);
  const std::lock_guard lock(semaphore->mutex_);
  semaphore->abandon(nullptr, "a semaphore was destroyed while a stream waited for it");
  return {};
}

void Semaphore::abandonWaitsOf(const Context& context) {
  semaphores().forEach([&](const std::shared_ptr<Semaphore>& semaphore) {
    const std::lock_guard lock(semaphore->mutex_);
    semaphore->abandon(&context, "the device was reset while a stream waited for a semaphore");
  });
}

void Semaphore::abandon(const Context* only, const char* reason) {
  // A higher signal that is still held may itself be behind the wait.
  const auto willEnd = [&](uint64_t value) {
    return enqueued_.contains(value) ||
           std::any_of(enqueued_.lower_bound(value), enqueued_.end(),
                       [](const auto& signal) { return signal.second->placed.load(); });
  };
  std::erase_if(waiters_, [&](const auto& entry) {
    const auto& [value, waiter] = entry;
    if (willEnd(value) || (only != nullptr && waiter.context != only)) return false;
    waiter.context->scheduler.timeline().fail({reason, cudaErrorIllegalState});
    waiter.context->scheduler.keep(*waiter.marker);
    return true;
  });
}

Status Semaphore::checkRise(uint64_t value) const {
  if (value <= value_)
    return Error{concat("the semaphore is at ", value_, ", so it cannot rise to ", value),
                 cudaErrorInvalidValue};
  if (enqueued_.contains(value))
    return Error{concat("a stream is to raise the semaphore to ", value, " already"), cudaErrorInvalidValue};
  return {};
}

void Semaphore::rise(uint64_t value) {
  value_ = std::max(value_, value);
  while (!waiters_.empty() && waiters_.begin()->first <= value_) {
    const Waiter waiter = std::move(waiters_.extract(waiters_.begin()).mapped());
    if (!health_) waiter.context->scheduler.timeline().fail(health_.error());
    waiter.context->scheduler.keep(*waiter.marker);
  }
  risen_.notify_all();
}

void Semaphore::collect() {
  std::erase_if(enqueued_, [&](const auto& signal) {
    const auto& [value, marker] = signal;
    if (!marker->reached()) return false;
    if (health_) health_ = marker->timeline->health();
    rise(value);
    return true;
  });
}

Result<uint64_t> Semaphore::value() {
  const std::lock_guard lock(mutex_);
  collect();
  VULCU_TRY(health_);
  return value_;
}

Status Semaphore::signal(uint64_t value) {
  const std::lock_guard lock(mutex_);
  VULCU_TRY(checkRise(value));
  rise(value);
  return {};
}

Result<bool> Semaphore::wait(uint64_t value, std::optional<std::chrono::nanoseconds> timeout) {
  // The clock cannot count to the longest durations.
  constexpr std::chrono::nanoseconds kEndless = std::chrono::years(100);
  // The thread that tells of signals may be busy with one of the program's host functions.
  constexpr auto kPatience = std::chrono::milliseconds(2);
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::min(timeout.value_or(kEndless), kEndless);
  for (std::unique_lock lock(mutex_);;) {
    collect();
    VULCU_TRY(health_);
    if (value_ >= value || Clock::now() >= deadline) return value_ >= value;
    risen_.wait_until(lock, enqueued_.empty() ? deadline : std::min(deadline, Clock::now() + kPatience));
  }
}

Status Semaphore::signalIn(const StreamRef& stream, uint64_t value) {
  const std::lock_guard lock(mutex_);
  VULCU_TRY(checkRise(value));
  Status enqueued = enqueueSignal(stream, value);
  if (const Status device = stream.context->scheduler.health(); !enqueued && !device) {
    if (health_) health_ = device;
    rise(value);
  }
  return enqueued;
}

Status Semaphore::enqueueSignal(const StreamRef& stream, uint64_t value) {
  VULCU_LET(marker, stream.context->scheduler.mark(*stream));
  // In a stream of its own, so that the program's goes on without waiting for the host.
  const StreamRef aside{stream.context, std::make_shared<Stream>(Stream::Kind::kNonBlocking)};
  VULCU_TRY(aside.enqueue(Wait{marker}));
  VULCU_TRY(aside.enqueue(HostCall{[self = shared_from_this()](cudaError_t) {
    const std::lock_guard lock(self->mutex_);
    self->collect();
  }}));
  enqueued_[value] = marker;
  risen_.notify_all();
  return {};
}

Status Semaphore::waitIn(const StreamRef& stream, uint64_t value) {
  const std::lock_guard lock(mutex_);
  VULCU_TRY(health_);
  Scheduler& scheduler = stream.context->scheduler;
  // The device can order these two by itself. A higher signal will not do, since it may depend on this
  // stream.
  if (const auto signal = enqueued_.find(value); signal != enqueued_.end() && value > value_)
    return stream.enqueue(Wait{signal->second});
  const std::shared_ptr<Marker> marker = scheduler.newMarker();
  marker->placed = value <= value_;
  VULCU_TRY(stream.enqueue(Wait{marker}));
  if (!marker->placed) waiters_.emplace(value, Waiter{stream.context, marker});
  return {};
}

}  // namespace vulcu::runtime
