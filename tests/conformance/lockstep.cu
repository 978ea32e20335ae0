// Old code that counts on a warp's lanes making their volatile accesses together.
#include "warps.h"

using namespace harness;

__global__ void sumInPlace(u32* values, u32* sums, u32 lanes) {
  u32* own = values + blockIdx.x * blockDim.x;
  const u32 id = threadIdx.x;
  for (u32 half = blockDim.x / 2; half > lanes; half /= 2) {
    if (id < half) own[id] += own[id + half];
    __syncthreads();
  }
  volatile u32* last = own;
  if (id < lanes) {
    for (u32 half = lanes; half > 0; half /= 2) last[id] = last[id] + last[id + half];
  }
  if (id == 0) sums[blockIdx.x] = own[0];
}

TEST(warps, volatile_reduction_in_global_memory) {
  const Buffer<u32> values(2 * 128, 3), sums(2);
  sumInPlace<<<2, 128>>>(values, sums, warpLanes());
  CHECK_EACH(sums, 3 * 128);
}

// nvcc does not promise lockstep after a branch.
#ifdef __VULCU__
// The first lane fetches work for its warp. An optimizer would like to test for that lane only once.
template <bool kCounted>
__global__ void fetchForTheWarp(u32* next, u32* done, u32 lanes, u32 turns) {
  __shared__ volatile u32 first[64];
  const u32 lane = threadIdx.x % lanes, warp = threadIdx.x / lanes;
#pragma unroll 4
  for (u32 turn = 0; !kCounted || turn < turns; ++turn) {
    if (lane == 0) first[warp] = atomicAdd(next, lanes);
    const u32 item = first[warp] + lane;
    if (!kCounted && item >= turns * blockDim.x) break;
    atomicAdd(done + item, 1);
  }
}

TEST(warps, a_leader_broadcasts_through_volatile_memory) {
  for (const auto kernel : {fetchForTheWarp<true>, fetchForTheWarp<false>}) {
    const Buffer<u32> next(1, 0), done(8 * 64, 0);
    kernel<<<1, 64>>>(next, done, warpLanes(), 8);
    CHECK_EACH(done, 1);
  }
}

// Of the lanes that write one bin, one finds its tag there afterwards. The others try again.
__global__ void countWithTags(u32* out, u32 turns) {
  __shared__ volatile u32 bins[4];
  if (threadIdx.x < 4) bins[threadIdx.x] = 0;
  __syncthreads();
  for (u32 turn = 0; turn < turns; ++turn) {
    volatile u32& bin = bins[(threadIdx.x + turn) % 4];
    u32 tagged = 0;
    do {
      tagged = threadIdx.x << 24 | ((bin & 0xFFFFFF) + 1);
      bin = tagged;
    } while (bin != tagged);
  }
  __syncthreads();
  if (threadIdx.x < 4) out[threadIdx.x] = bins[threadIdx.x] & 0xFFFFFF;
}

TEST(warps, a_histogram_by_tags) {
  const Buffer<u32> out(4);
  countWithTags<<<1, warpLanes()>>>(out, 3);
  CHECK_EACH(out, 3 * warpLanes() / 4);
}
#endif
