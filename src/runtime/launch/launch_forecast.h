#pragma once

#include <algorithm>
#include <optional>

#include "runtime/launch/kernel.h"

namespace vulcu::runtime {

// From this size on, a driver takes about a tenth of a second, and more for each word than before.
constexpr size_t kLongBuildWords = 10'000;

// How many of a module's next kernels are built ahead, and how large they may be.
struct Lookahead {
  size_t kernels;
  size_t mostWords;
};

// Takes the size of the kernel that the program asks for now. A program that waits for a long build needs
// few cores, and its exit waits for no build much longer than one that it needed.
inline Lookahead lookaheadBeside(size_t words, size_t processors) {
  constexpr size_t kMostWordsAtOnce = 1 << 20;  // bounds the driver's memory
  if (words < kLongBuildWords) return {std::clamp<size_t>(processors / 2, 1, 8), kMostBackgroundWords};
  return {std::clamp<size_t>(std::min(processors * 3 / 4, kMostWordsAtOnce / words), 1, 12),
          std::max(kMostBackgroundWords, words + words / 4)};
}

// Watches the first launches of a module's kernels. Programs that go through many kernels, such as the
// instances of a template, tend to do so in the module's order and with one block shape. Not thread-safe.
class LaunchForecast {
 public:
  // Takes how the kernel before began. Returns the shape to build the next ones for, if that seems to pay.
  std::optional<BlockShape> after(const Kernel::FirstLaunch& launch) {
    const bool repeats = launch.wasCold && launch.shape == lastCold_;
    lastCold_ = launch.wasCold ? std::optional(launch.shape) : std::nullopt;
    // The kernel right after a guess was not part of it.
    if (launch.wasForeseen) {
      unforeseen_ = 0;
    } else if (hasGuessed_) {
      ++unforeseen_;
    }
    if (!repeats || unforeseen_ > kMostUnforeseen) return std::nullopt;
    hasGuessed_ = true;
    return launch.shape;
  }

 private:
  static constexpr uint32_t kMostUnforeseen = 3;

  std::optional<BlockShape> lastCold_;
  bool hasGuessed_ = false;
  uint32_t unforeseen_ = 0;  // in a row
};

}  // namespace vulcu::runtime
