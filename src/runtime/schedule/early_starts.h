#pragma once

#include <algorithm>
#include <cstdint>

namespace vulcu::runtime {

// Decides whether a batch may start as soon as its queue is idle. Brief kernels can be finished by the time
// the host comes back from submitting them, so without a limit each launch would pay for a submission.
// Holding work back pays only in a burst of calls; wherever none followed, the limit rises.
class EarlyStarts {
 public:
  bool take() {
    if (taken_ == allowed_) {
      ++refused_;
      return false;
    }
    ++taken_;
    return true;
  }

  // A program that waits for its work wants the next to start at once too.
  void noteWait() {
    if (refused_ != 0) setLimit();
    taken_ = refused_ = 0;
  }

  // The timer will submit the batch at its next tick. A host that falls silent until then may be polling
  // memory for the result, however many calls it has just made.
  void noteLastTick() { refused_ = 0; }

  void noteTimedOut() {
    if (taken_ != allowed_) return;
    setLimit();
    taken_ = inBurst() ? allowed_ : 0;
  }

 private:
  static constexpr uint32_t kFewest = 4, kMost = 1024;
  static constexpr uint32_t kBurstCalls = 8;

  bool inBurst() const { return refused_ >= kBurstCalls; }
  void setLimit() { allowed_ = inBurst() ? kFewest : std::min(4 * allowed_, kMost); }

  uint32_t allowed_ = kFewest;
  uint32_t taken_ = 0;
  uint64_t refused_ = 0;
};

}  // namespace vulcu::runtime
