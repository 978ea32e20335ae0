// Warp operations of lanes that have taken different paths.
#include <algorithm>

#include "warps.h"

using namespace harness;

// Each warp goes round a different number of times, and then all make the same kind of call.
__global__ void loopByWarp(u32* out) {
  u32 value = threadIdx.x;
  for (u32 turn = 0; turn < threadIdx.x / 32 + threadIdx.y; ++turn)
    value = __shfl_xor_sync(kAll, value, 1) + 100;
  out[threadInBlock()] = __shfl_xor_sync(kAll, value, 2);
}

TEST(warps, loops_of_different_lengths_by_warp) {
  const Buffer<u32> out(192);
  for (const dim3 block : {dim3(96, 2), dim3(192)}) {
    loopByWarp<<<1, block>>>(out);
    const auto turns = [&](u32 id) { return id % block.x / 32 + id / block.x; };
    CHECK_EACH(out, (i % block.x ^ 2 ^ turns(i) % 2) + 100 * turns(i));
  }
}

// Lanes meet at whichever call each has reached, so a lane's nth call pairs with the others' nth.
__global__ void voteInTurns(u32* out) {
  u32 digest = 0;
  for (u32 turn = 0; turn < threadIdx.y; ++turn) digest = digest * 31 + __ballot_sync(kAll, threadIdx.x & 1);
  out[threadInBlock()] = digest * 31 + __ballot_sync(kAll, threadIdx.x & 2);
}

TEST(warps, loops_of_different_lengths_within_a_warp) {
  const Buffer<u32> out(64);
  for (const u32 width : {4, 32}) {
    voteInTurns<<<1, dim3(width, 64 / width)>>>(out);
    const auto expected = [&](u32 id) {
      u32 digest = 0;
      for (u32 call = 0; call <= id / width; ++call) {
        digest = digest * 31 + lanesWhere(id, 64, [&](u32 other) {
                   return call <= other / width && (other & (call < other / width ? 1 : 2)) != 0;
                 });
      }
      return digest;
    };
    CHECK_EACH(out, expected(i));
  }
}

__global__ void meetFromTwoSites(u32* out, u32* marks) {
  const u32 id = threadIdx.x;
  if (id % 2 == 0) {
    marks[id] = 1;
    out[id] = __shfl_xor_sync(kAll, 10 * id, 1) + 1;
    __syncwarp();
  } else {
    out[id] = __shfl_xor_sync(kAll, 1000 * id, 1) * 2;
    __syncwarp();
    marks[id] = marks[id - 1] + 1;
  }
}

TEST(warps, one_mask_at_two_call_sites) {
  const Buffer<u32> out(64), marks(64);
  meetFromTwoSites<<<1, 64>>>(out, marks);
  CHECK_EACH(out, i % 2 == 0 ? 1000 * (i + 1) + 1 : 20 * (i - 1));
  CHECK_EACH(marks, 1 + i % 2);
}

__global__ void compact(u32* out, u32* count, u32 lanes) {
  const u32 id = threadIdx.x, lane = id % lanes;
  for (u32 item = id; item < 4 * blockDim.x; item += blockDim.x) {
    const u32 mask = __ballot_sync(kAll, noise(item) % 3 == 0);
    if (noise(item) % 3 != 0) continue;
    const int leader = __ffs(mask) - 1;
    u32 start = 0;
    if (lane == leader) start = atomicAdd(count, __popc(mask));
    out[__shfl_sync(mask, start, leader) + __popc(mask & ((1U << lane) - 1))] = item;
  }
}

__global__ void compactActive(u32* out, u32* count, u32 lanes) {
  for (u32 item = threadIdx.x; item < 4 * blockDim.x; item += blockDim.x) {
    if (noise(item) % 3 != 0) continue;
    const u32 mask = __activemask(), rank = __popc(mask & ((1U << threadIdx.x % lanes) - 1));
    const u32 start = rank == 0 ? atomicAdd(count, __popc(mask)) : 0;
    out[__shfl_sync(mask, start, __ffs(mask) - 1) + rank] = item;
  }
}

TEST(warps, partial_masks_in_divergent_code) {
  std::vector<u32> wanted;
  for (u32 item = 0; item < 4 * 96; ++item) {
    if (noise(item) % 3 == 0) wanted.push_back(item);
  }
  for (const auto kernel : {compact, compactActive}) {
    const Buffer<u32> out(wanted.size()), count(1, 0);
    kernel<<<1, 96>>>(out, count, warpLanes());
    std::vector<u32> found = out.read();
    std::sort(found.begin(), found.end());
    CHECK(found == wanted);
  }
}

__global__ void leaveEarly(u32* out) {
  __shared__ u32 posted[64];
  if (threadIdx.x % 3 == 0) return;
  posted[threadIdx.x] = __ballot_sync(kAll, 1);
  __syncthreads();
  out[threadIdx.x] = posted[threadIdx.x] + __reduce_add_sync(kAll, 1U);
}

TEST(warps, lanes_that_have_returned_are_not_waited_for) {
  const Buffer<u32> out(64, 0);
  leaveEarly<<<1, 64>>>(out);
  const auto staying = [](u32 id) { return lanesWhere(id, 64, [](u32 other) { return other % 3 != 0; }); };
  CHECK_EACH(out, i % 3 == 0 ? 0 : staying(i) + __builtin_popcount(staying(i)));
}
