// Warp operations. `lanes` is the device's warp size, so that these tests also serve for the narrower warps
// with which the CPU device takes the native path.
#include <algorithm>

#include "harness.h"

using namespace harness;

constexpr u32 kAll = 0xFFFFFFFF;

static u32 warpLanes() {
  int lanes = 0;
  CHECK_OK(cudaDeviceGetAttribute(&lanes, cudaDevAttrWarpSize, 0));
  return lanes;
}

static __device__ u32 threadInBlock() {
  return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

// The lanes of thread `id`'s warp, in a block of `threads`, whose thread passes the test.
template <typename Test>
static u32 lanesWhere(u32 id, u32 threads, Test test) {
  const u32 lanes = warpLanes(), first = id - id % lanes;
  u32 found = 0;
  for (u32 other = first; other < std::min(first + lanes, threads); ++other)
    found |= u32{test(other)} << (other - first);
  return found;
}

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
