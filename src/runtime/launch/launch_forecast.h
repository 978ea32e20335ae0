#pragma once

#include <optional>

#include "runtime/launch/kernel.h"

namespace vulcu::runtime {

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
