// Warp operations that all lanes reach together.
#include <algorithm>

#include "warps.h"

using namespace harness;

__global__ void shuffleEachWay(u32* out, int width, int amount) {
  const u32 id = threadInBlock();
  out[4 * id] = __shfl_sync(kAll, id, amount, width);
  out[4 * id + 1] = __shfl_up_sync(kAll, id, amount, width);
  out[4 * id + 2] = __shfl_down_sync(kAll, id, amount, width);
  out[4 * id + 3] = __shfl_xor_sync(kAll, id, amount, width);
}

TEST(warps, shuffles_of_every_width) {
  const Buffer<u32> out(4 * 96);
  for (u32 width = 1; width <= warpLanes(); width *= 2) {
    for (u32 amount = 0; amount < warpLanes(); amount += 1 + amount / 4) {
      shuffleEachWay<<<1, dim3(6, 4, 4)>>>(out, width, amount);
      const auto source = [&](u32 id, u32 way) {
        const u32 place = id % width;
        if (way == 0) return id - place + amount % width;
        if (way == 1) return place >= amount ? id - amount : id;
        if (way == 2) return place + amount < width ? id + amount : id;
        return (id ^ amount) < id - place + width ? id ^ amount : id;
      };
      CHECK_EACH(out, source(i / 4, i % 4));
    }
  }
}

template <typename T>
__global__ void swapNeighbours(T* values) {
  const T other = __shfl_xor_sync(kAll, values[threadIdx.x], 1);
  values[threadIdx.x] = __shfl_sync(kAll, other, threadIdx.x, 4);
}

template <typename T>
static void checkShuffleOf() {
  const auto valueOf = [](u32 id) { return static_cast<T>(static_cast<i64>(fold(id, 1))); };
  std::vector<T> values(64);
  for (u32 id = 0; id < 64; ++id) values[id] = valueOf(id);
  const Buffer<T> buffer(values);
  swapNeighbours<<<1, 64>>>(buffer.get());
  CHECK_EACH(buffer, valueOf(i ^ 1));
}

TEST(warps, shuffles_of_every_type) {
  checkShuffleOf<i8>();
  checkShuffleOf<float>();
  checkShuffleOf<long>();
  checkShuffleOf<unsigned long long>();
}

TEST(warps, shuffles_of_doubles) {
  needDoubles();
  checkShuffleOf<double>();
}

__global__ void vote(u32* out) {
  const u32 id = threadIdx.x;
  u32* own = out + 4 * id;
  own[0] = __ballot_sync(kAll, noise(id) & 4);
  own[1] = __any_sync(kAll, id == 35) != 0;
  own[2] = __all_sync(kAll, id != 35) != 0;
  own[3] = __uni_sync(kAll, id > 40) != 0;
}

TEST(warps, votes_with_a_partial_last_warp) {
  constexpr u32 kThreads = 77;
  const Buffer<u32> out(4 * kThreads);
  vote<<<1, kThreads>>>(out);
  const auto expected = [&](u32 id, u32 which) -> u32 {
    if (which == 0) return lanesWhere(id, kThreads, [](u32 other) { return (noise(other) & 4) != 0; });
    if (which == 3)
      return lanesWhere(id, kThreads, [&](u32 other) { return (other > 40) != (id > 40); }) == 0;
    return (lanesWhere(id, kThreads, [](u32 other) { return other == 35; }) != 0) == (which == 1);
  };
  CHECK_EACH(out, expected(i / 4, i % 4));
}

__global__ void match(u32* out) {
  const u32 id = threadIdx.x;
  int allAlike = 0;
  out[4 * id] = __match_any_sync(kAll, noise(id) % 5);
  out[4 * id + 1] = __match_any_sync(kAll, static_cast<unsigned long long>(id % 3) << 40 | id % 2);
  out[4 * id + 2] = __match_all_sync(kAll, id < 34 ? 1.5F : 2.5F, &allAlike);
  out[4 * id + 3] = allAlike != 0;
}

TEST(warps, matches) {
  const Buffer<u32> out(4 * 96);
  match<<<1, 96>>>(out);
  const auto expected = [&](u32 id, u32 which) -> u32 {
    if (which == 0) return lanesWhere(id, 96, [&](u32 other) { return noise(other) % 5 == noise(id) % 5; });
    if (which == 1) return lanesWhere(id, 96, [&](u32 other) { return other % 6 == id % 6; });
    const bool alike = lanesWhere(id, 96, [&](u32 other) { return (other < 34) != (id < 34); }) == 0;
    return which == 3 ? alike : alike ? lanesWhere(id, 96, [](u32) { return true; }) : 0;
  };
  CHECK_EACH(out, expected(i / 4, i % 4));
}

// Even and odd lanes match apart. They have different numbers of values, and some of the same.
__global__ void matchApart(u32* out) {
  const u32 id = threadIdx.x;
  out[id] = __match_any_sync(0x55555555U << id % 2, id % 2 == 0 ? id : id % 3 * 2);
}

TEST(warps, matches_of_two_masks_at_once) {
  const Buffer<u32> out(64);
  matchApart<<<1, 64>>>(out);
  CHECK_EACH(out, lanesWhere(i, 64, [&](u32 other) { return i % 2 == 0 ? other == i : other % 6 == i % 6; }));
}

// With a step of 2, even and odd lanes reduce apart.
__global__ void reduce(u32* out, u32 step) {
  const u32 value = noise(threadIdx.x), mask = step == 1 ? kAll : 0x55555555U << threadIdx.x % 2;
  u32* own = out + 8 * threadIdx.x;
  own[0] = __reduce_add_sync(mask, value);
  own[1] = __reduce_min_sync(mask, value);
  own[2] = __reduce_max_sync(mask, value);
  own[3] = __reduce_min_sync(mask, static_cast<int>(value));
  own[4] = __reduce_max_sync(mask, static_cast<int>(value));
  own[5] = __reduce_and_sync(mask, value | 0xF0F0F0F0);
  own[6] = __reduce_or_sync(mask, value & 0x0F0F0F0F);
  own[7] = __reduce_xor_sync(mask, value);
}

TEST(warps, reductions) {
  const u32 lanes = warpLanes();
  const Buffer<u32> out(8 * 70);
  for (const u32 step : {1, 2}) {
    reduce<<<1, 70>>>(out, step);
    const auto expected = [&](u32 id, u32 which) {
      u32 totals[8] = {0, kAll, 0, INT32_MAX, 1U << 31, kAll, 0, 0};
      for (u32 other = id - id % lanes + id % step; other < 70 && other / lanes == id / lanes;
           other += step) {
        const u32 value = noise(other);
        totals[0] += value;
        totals[1] = std::min(totals[1], value);
        totals[2] = std::max(totals[2], value);
        totals[3] = std::min<i32>(totals[3], value);
        totals[4] = std::max<i32>(totals[4], value);
        totals[5] &= value | 0xF0F0F0F0;
        totals[6] |= value & 0x0F0F0F0F;
        totals[7] ^= value;
      }
      return totals[which];
    };
    CHECK_EACH(out, expected(i / 8, i % 8));
  }
}

static __device__ u32 sumOfWarp(u32 value, u32 lanes) {
  for (u32 offset = lanes / 2; offset > 0; offset /= 2) value += __shfl_down_sync(kAll, value, offset, lanes);
  return value;
}

__global__ void sumOfBlock(u32* sums, u32 lanes) {
  __shared__ u32 partial[32];
  const u32 sum = sumOfWarp(noise(globalThread()), lanes);
  if (threadIdx.x % lanes == 0) partial[threadIdx.x / lanes] = sum;
  __syncthreads();
  if (threadIdx.x >= lanes) return;
  const u32 total = sumOfWarp(threadIdx.x < blockDim.x / lanes ? partial[threadIdx.x] : 0, lanes);
  if (threadIdx.x == 0) sums[blockIdx.x] = total;
}

static u32 sumOfNoise(u32 first, u32 count) {
  u32 sum = 0;
  for (u32 i = first; i < first + count; ++i) sum += noise(i);
  return sum;
}

TEST(warps, block_reduction) {
  const u32 threads = warpLanes() * warpLanes();
  const Buffer<u32> sums(3);
  sumOfBlock<<<3, threads>>>(sums, warpLanes());
  CHECK_EACH(sums, sumOfNoise(i * threads, threads));
}

__global__ void rotateThroughShared(u32* out, u32 lanes) {
  __shared__ u32 values[64];
  const u32 id = threadIdx.x, next = id - id % lanes + (id + 1) % lanes;
  u32 value = id;
  for (u32 turn = 0; turn < 1 + id / 32; ++turn) {
    values[id] = value;
    __syncwarp();
    value = values[next];
    __syncwarp();
  }
  out[id] = value;
}

TEST(warps, syncwarp_orders_shared_memory) {
  const u32 lanes = warpLanes();
  const Buffer<u32> out(64);
  rotateThroughShared<<<1, 64>>>(out, lanes);
  CHECK_EACH(out, i - i % lanes + (i + 1 + i / 32) % lanes);
}

__global__ void sumWithVolatileEnd(u32* sums, u32 lanes) {
  __shared__ u32 values[128];
  const u32 id = threadIdx.x;
  values[id] = noise(globalThread());
  __syncthreads();
  for (u32 half = 64; half > lanes; half /= 2) {
    if (id < half) values[id] += values[id + half];
    __syncthreads();
  }
  volatile u32* shared = values;
  if (id < lanes) {
    for (u32 half = lanes; half > 0; half /= 2) shared[id] = shared[id] + shared[id + half];
  }
  if (id == 0) sums[blockIdx.x] = shared[0];
}

TEST(warps, volatile_reduction_in_the_last_warp) {
  const Buffer<u32> sums(5);
  sumWithVolatileEnd<<<5, 128>>>(sums, warpLanes());
  CHECK_EACH(sums, sumOfNoise(128 * i, 128));
}

// nvcc has dropped these for current GPUs, and does not promise lockstep after a branch.
#ifdef __VULCU__
__global__ void oldForms(u32* out, u32 lanes) {
  __shared__ volatile u32 scanned[64];
  const u32 id = threadIdx.x;
  if (id >= 64) return;
  scanned[id] = 1;
  for (u32 offset = lanes / 2; offset > 0; offset /= 2) {
    if (id % lanes >= offset) scanned[id] = scanned[id] + scanned[id - offset];
  }
  out[2 * id] = __shfl_xor(scanned[id], 1) + 100 * __any(id == 0) + 1000 * __all(id != 0);
  if (id % 2 == 1) out[2 * id + 1] = __ballot(1);
}

// Every step reads a word that another lane has just written, at a fixed distance from its own.
__global__ void scanInLockstep(u32* out, u32 lanes) {
  __shared__ __align__(16) u32 storage[4 * 64];
  volatile u32* words = storage;
  const u32 lane = threadIdx.x % lanes, place = 2 * threadIdx.x - lane + lanes;
  words[place - lanes] = 0;
  words[place] = 1;
  words[place] = words[place] + words[place - 1];
  words[place] = words[place] + words[place - 2];
  words[place] = words[place] + words[place - 4];
  __syncthreads();
  const uint4 four = reinterpret_cast<const uint4*>(storage)[place / 4];
  const u32 parts[] = {four.x, four.y, four.z, four.w};
  out[threadIdx.x] = parts[place % 4];
}

TEST(warps, volatile_scan_in_memory_that_is_also_read_in_vectors) {
  const Buffer<u32> out(128);
  scanInLockstep<<<1, 128>>>(out, warpLanes());
  CHECK_EACH(out, std::min(i % warpLanes() + 1, 8U));
}

TEST(warps, old_forms_without_a_mask) {
  const u32 lanes = warpLanes();
  const Buffer<u32> out(128, 0);
  oldForms<<<1, 70>>>(out, lanes);
  const auto odd = [](u32 id) { return id % 2 == 1; };
  CHECK_EACH(out, i % 2 == 0   ? (i / 2 ^ 1) % lanes + 1 + (i / 2 < lanes ? 100 : 1000)
                  : odd(i / 2) ? lanesWhere(i / 2, 64, odd)
                               : 0);
}
#endif
