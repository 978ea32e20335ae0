#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "vk/queue_plan.h"

namespace vulcu::runtime {

using QueueIndex = uint32_t;
// A batch of each queue, as the value that the queue's semaphore has once it is finished.
using Batches = std::array<uint64_t, vk::kMostQueues>;

// How far into the work of each queue something lies. The zero position is before all work.
struct Position {
  // A queue's commands are numbered as they are recorded. This decides where barriers go.
  std::array<uint64_t, vk::kMostQueues> commands{};
  Batches batches{};

  void include(const Position& other) {
    for (QueueIndex queue = 0; queue < vk::kMostQueues; ++queue) {
      if (other.batches[queue] == 0) continue;
      commands[queue] = std::max(commands[queue], other.commands[queue]);
      batches[queue] = std::max(batches[queue], other.batches[queue]);
    }
  }
};

}  // namespace vulcu::runtime
