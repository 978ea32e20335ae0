#pragma once

#include <array>
#include <cstring>
#include <span>

#include "abi/launch.h"

namespace vulcu::runtime {

// Watches a kernel's integer arguments over its launches, and says when those that have never changed are
// worth a pipeline of their own. Not thread-safe.
class SteadyWords {
 public:
  static constexpr uint32_t kMostBuilds = 3;

  explicit SteadyWords(std::span<const uint32_t> offsets)
      : offsets_(offsets), steady_((1U << offsets.size()) - 1) {}

  void see(std::span<const std::byte> arguments) {
    const uint32_t before = steady_;
    for (size_t i = 0; i < offsets_.size(); ++i) {
      uint32_t word = 0;
      std::memcpy(&word, &arguments[offsets_[i]], sizeof word);
      if (launches_ == 0) values_[i] = word;
      if (word != values_[i]) steady_ &= ~(1U << i);
    }
    launches_ = steady_ == before ? launches_ + 1 : 1;
  }

  // Each build that came to nothing makes the next wait 16 times as long. So does a small launch.
  bool wantsBuild(bool isSmall) const {
    const uint64_t enough = uint64_t{isSmall ? 64U : 4U} << 4 * builds_;
    return steady_ != 0 && !isBuilt() && builds_ < kMostBuilds && launches_ >= enough;
  }
  void noteBuild() {
    built_ = steady_;
    ++builds_;
  }
  // Whether the last build serves the last launch.
  bool isBuilt() const { return builds_ != 0 && built_ == steady_; }

  uint32_t mask() const { return steady_; }
  std::span<const uint32_t> values() const { return std::span(values_).first(offsets_.size()); }

 private:
  std::span<const uint32_t> offsets_;
  std::array<uint32_t, abi::kMostSteadyWords> values_{};  // of the first launch
  uint32_t steady_;
  uint32_t built_ = 0;
  uint32_t builds_ = 0;
  uint64_t launches_ = 0;  // since `steady_` last changed
};

}  // namespace vulcu::runtime
