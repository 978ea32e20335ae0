#pragma once

#include <algorithm>
#include <cstdint>

namespace vulcu::runtime {

// Decides whether a batch may start as soon as its queue is idle. Brief kernels can be finished by the time
// the host comes back from submitting them, so without a limit each launch would pay for a submission.
class EarlyStarts {
 public:
  bool take() {
    if (taken_ == allowed_) return false;
    ++taken_;
    return true;
  }

  // A program that waits for its work wants the next to start at once too.
  void noteWait() { taken_ = 0; }

  // The timer has submitted a batch. If little gathered in it, the host is in no burst, and may be polling
  // memory for the result; so the next try comes later.
  void noteTimedOut(uint32_t operations) {
    if (taken_ != allowed_) return;
    if (operations >= kBurstOperations) {
      taken_ = allowed_ = kFewest;
    } else {
      taken_ = 0;
      allowed_ = std::min(4 * allowed_, kMost);
    }
  }

 private:
  static constexpr uint32_t kFewest = 4, kMost = 1024;
  static constexpr uint32_t kBurstOperations = 8;

  uint32_t allowed_ = kFewest;
  uint32_t taken_ = 0;
};

}  // namespace vulcu::runtime
