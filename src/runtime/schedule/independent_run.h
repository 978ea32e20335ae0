#pragma once

#include <span>
#include <vector>

#include "abi/footprint.h"
#include "runtime/schedule/position.h"

namespace vulcu::runtime {

// A stream's latest launches, for as long as none touches what another writes. They need no barrier.
class IndependentRun {
 public:
  // Takes a launch that follows `last`, and returns what it must really wait for.
  const Position& add(std::span<const abi::Touch> touches, const Position& last);
  // Whether the last launch joined an earlier one.
  bool isJoined() const { return launches_ > 1; }
  void end() { launches_ = 0; }

 private:
  bool admits(std::span<const abi::Touch> touches) const;
  void remember(const abi::Touch& touch);

  uint64_t launches_ = 0;
  Position start_;
  std::vector<abi::Touch> touched_;
};

}  // namespace vulcu::runtime
