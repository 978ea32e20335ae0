#include "runtime/schedule/independent_run.h"

namespace vulcu::runtime {
namespace {

// Past this, a barrier costs each launch less than the search does.
constexpr size_t kMostTouches = 48;
// Launches that go through arrays piece by piece extend what the last one touched.
constexpr size_t kRecentTouches = 8;

}  // namespace

bool IndependentRun::admits(std::span<const abi::Touch> touches) const {
  if (launches_ == 0 || touched_.size() >= kMostTouches) return false;
  for (const abi::Touch& touch : touches) {
    for (const abi::Touch& earlier : touched_) {
      if (touch.first < earlier.end && earlier.first < touch.end && (touch.writes || earlier.writes))
        return false;
    }
  }
  return true;
}

void IndependentRun::remember(const abi::Touch& touch) {
  for (abi::Touch& earlier : std::span(touched_).last(std::min(touched_.size(), kRecentTouches))) {
    if (touch.writes != earlier.writes || touch.first > earlier.end || earlier.first > touch.end) continue;
    earlier = {std::min(touch.first, earlier.first), std::max(touch.end, earlier.end), touch.writes};
    return;
  }
  touched_.push_back(touch);
}

const Position& IndependentRun::add(std::span<const abi::Touch> touches, const Position& last) {
  if (!admits(touches)) {
    launches_ = 0;
    start_ = last;
    touched_.clear();
  }
  for (const abi::Touch& touch : touches) remember(touch);
  ++launches_;
  return start_;
}

}  // namespace vulcu::runtime
