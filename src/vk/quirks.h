#pragma once

#include <cstdint>
#include <string>

#include "vk/snapshot.h"

namespace vulcu::vk {

// What we know of a driver that it does not report.
struct Quirks {
  std::string refusal;               // if not empty, why it must not be used
  bool fmaIsFused = false;           // known to be, so there is no need to probe
  bool lanesAreInOrder = false;      // likewise: subgroups are runs of threads in the block's order
  bool conversionsSaturate = false;  // float to integer clamps, which Vulkan leaves undefined
  bool exp2IsAccurate = false;       // within 2 ulp on [-1, 1]
  bool blocksProgress = false;       // blocks start in order, and none is held up by one that spins
  bool warpsProgress = false;        // nor is a warp by another of its block: each is a subgroup
  bool loadsUnreached = false;       // it performs loads at a uniform address that no lane has reached
  bool largeAllocations = false;     // maxMemoryAllocationSize understates what works
  bool hostMapsAddresses = false;    // imported pages can be mapped at their device address: no need to probe
  bool exitsReleaseBarriers = false;  // a barrier does not hang for want of threads that have returned
  bool keepsHalfDenormals = false;    // always, though it does not offer the mode that asks for it
  // A sampler that counts in texels gives ones for any level of an image but the first.
  bool texelsNeedFirstLevel = false;
  // Each lane holds an equal share of a cooperative matrix, as values of its own, and accumulators of halves
  // and floats are shared alike. Vulkan leaves all that open.
  bool matricesLieInLanes = false;
  bool statisticsAreWords = false;   // the upper half of a statistic of 64 bits can be rubbish
  bool clockLacksUpperWord = false;  // kernels read only the low 32 bits of the host's steady nanoseconds
  uint32_t workerThreads = 0;        // of a CPU driver, each of which runs one block at a time
};

Quirks quirksOf(const Snapshot& snapshot);

}  // namespace vulcu::vk
