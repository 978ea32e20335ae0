#include "runtime/services/clock_keeper.h"

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "base/os.h"

namespace vulcu::runtime {
namespace {

constexpr std::chrono::milliseconds kInterval{200};

}  // namespace

void setClockWords(abi::ClockWords& words, uint64_t nanoseconds) {
  const uint64_t previous = (nanoseconds >> abi::kClockQuarterBits) - 1;
  for (uint64_t i = 0; i < abi::kClockQuarters; ++i) {
    const uint64_t quarter = previous + i;
    std::atomic_ref(words.upper[quarter % abi::kClockQuarters])
        .store(static_cast<uint32_t>(quarter / abi::kClockQuarters), std::memory_order_relaxed);
  }
}

ClockKeeper::ClockKeeper(abi::ClockWords& words) {
  setClockWords(words, os::steadyNanoseconds());
  thread_ = std::jthread([&words](const std::stop_token& stop) {
    std::mutex mutex;
    std::condition_variable_any alarm;
    std::unique_lock lock(mutex);
    while (!alarm.wait_for(lock, stop, kInterval, [&] { return stop.stop_requested(); }))
      setClockWords(words, os::steadyNanoseconds());
  });
}

}  // namespace vulcu::runtime
