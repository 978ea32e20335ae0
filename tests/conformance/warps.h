// `lanes` is the device's warp size, so that the tests of warps also serve for the narrower warps with which
// the CPU device takes the native path.
#pragma once

#include <algorithm>

#include "harness.h"

namespace harness {

constexpr u32 kAll = 0xFFFFFFFF;

inline u32 warpLanes() {
  int lanes = 0;
  CHECK_OK(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0));
  return lanes;
}

__device__ inline u32 threadInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// The lanes of thread `id`'s warp, in a block of `threads`, whose thread passes the test.
template <typename Test>
u32 lanesWhere(u32 id, u32 threads, Test test) {
  const u32 lanes = warpLanes(), first = id - id % lanes;
  u32 found = 0;
  for (u32 other = first; other < std::min(first + lanes, threads); ++other)
    found |= u32{test(other)} << (other - first);
  return found;
}

}  // namespace harness
