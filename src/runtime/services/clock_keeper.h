#pragma once

#include <cstdint>
#include <thread>

#include "abi/services.h"

namespace vulcu::runtime {

// Makes `words` right from at least a second before `nanoseconds` until at least two after.
void setClockWords(abi::ClockWords& words, uint64_t nanoseconds);

// Keeps `words` right for the host's steady clock, for as long as it lives. That takes a thread, since a
// kernel may run for longer than they hold.
class ClockKeeper {
 public:
  explicit ClockKeeper(abi::ClockWords& words);

 private:
  std::jthread thread_;
};

}  // namespace vulcu::runtime
