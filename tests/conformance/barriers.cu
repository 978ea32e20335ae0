// __syncthreads and its voting forms.
#include <algorithm>

#include "harness.h"
#include "rotate.h"

using namespace harness;

__global__ void inclusiveScan(u32* data) {
  extern __shared__ u32 sums[];
  const u32 t = threadIdx.x;
  sums[t] = data[globalThread()];
  for (u32 step = 1; step < blockDim.x; step *= 2) {
    __syncthreads();
    const u32 before = t >= step ? sums[t - step] : 0;
    __syncthreads();
    sums[t] += before;
  }
  data[globalThread()] = sums[t];
}

TEST(barriers, in_a_loop_at_many_block_sizes) {
  for (const u32 threads : {1, 7, 33, 100, 1024}) {
    std::vector<u32> expected = noiseVector<u32>(3 * threads);
    const Buffer<u32> data(expected);
    inclusiveScan<<<3, threads, 4 * threads>>>(data);
    for (u32 i = 0; i < expected.size(); ++i) expected[i] += i % threads == 0 ? 0 : expected[i - 1];
    CHECK_EACH(data, expected[i]);
  }
}

__global__ void exchangeThroughGlobal(u32* data, u32 turns) {
  u32* mine = data + blockIdx.x * blockDim.x;
  for (u32 turn = 0; turn < turns; ++turn) {
    const u32 value = mine[(threadIdx.x + 67) % blockDim.x];
    __syncthreads();
    mine[threadIdx.x] = value + 1;
    __syncthreads();
  }
}

TEST(barriers, order_global_memory_too) {
  const Buffer<u32> data(noiseVector<u32>(8 * 256));
  exchangeThroughGlobal<<<8, 256>>>(data, 40);
  CHECK_EACH(data, noise(i / 256 * 256 + (i + 67 * 40) % 256) + 40);
}

// The conditions differ between blocks, and one comes from memory.
__global__ void barriersInUniformFlow(u32* out, const u32* counts) {
  u32 value = threadIdx.x;
  if (blockIdx.x % 2 == 0) value = rotate(value, blockDim.x);
  switch (blockIdx.x % 3) {
    case 0:
      value = rotate(value, blockDim.x);
      [[fallthrough]];
    case 1:
      value = rotate(value, blockDim.x);
      break;
  }
  for (u32 i = 0; i < counts[blockIdx.x] % 4; ++i) {
    if (i == 1) continue;
    for (u32 j = 0; j < threadIdx.x % 3; ++j) out[globalThread()] = j;
    value = rotate(value, blockDim.x);
  }
  out[globalThread()] = value;
}

TEST(barriers, under_conditions_that_a_block_shares) {
  const Buffer<u32> out(12 * 70), counts(noiseVector<u32>(12));
  barriersInUniformFlow<<<12, 70>>>(out, counts);
  const auto rotations = [](u32 block) {
    const u32 turns = noise(block) % 4;
    return (block % 2 == 0) + (2 - block % 3) + (turns > 1 ? turns - 1 : turns);
  };
  CHECK_EACH(out, (i % 70 + rotations(i / 70)) % 70);
}

__global__ void barrierInIrreducibleLoop(u32* out, u32 turns) {
  u32 value = threadIdx.x;
  if (blockIdx.x == 1) goto second;
first:
  value = rotate(value, blockDim.x);
second:
  value = rotate(value + 100, blockDim.x);
  if (--turns > 0) goto first;
  out[globalThread()] = value;
}

TEST(barriers, in_an_irreducible_loop) {
  const Buffer<u32> out(2 * 50);
  barrierInIrreducibleLoop<<<2, 50>>>(out, 4);
  CHECK_EACH(out, (i % 50 + 8 - i / 50) % 50 + 400);
}

// The same test on both sides invites the optimizer to give each outcome its own copy of the barrier.
__global__ void sameTestAroundBarrier(u32* out, u32 turns) {
  __shared__ u32 slots[96];
  const bool producer = threadIdx.x % 3 == 0;
  u32 sum = 0;
  for (u32 turn = 0; turn < turns; ++turn) {
    if (producer) slots[threadIdx.x] = threadIdx.x + turn;
    __syncthreads();
    if (producer) {
      sum += 1;
    } else {
      sum += slots[(threadIdx.x / 3 * 3 + 48) % 96];
    }
    __syncthreads();
  }
  out[threadIdx.x] = sum;
}

TEST(barriers, between_two_tests_of_one_condition) {
  const Buffer<u32> out(96);
  sameTestAroundBarrier<<<1, 96>>>(out, 5);
  CHECK_EACH(out, i % 3 == 0 ? 5 : 5 * ((i / 3 * 3 + 48) % 96) + 10);
}

__global__ void vote(u32* out, u32 limit, u32 live) {
  const u32 t = threadIdx.y * blockDim.x + threadIdx.x;
  if (t >= live) return;
  const int yes = t < limit ? static_cast<int>(t) * 256 - 7 : 0;
  const u32 count = __syncthreads_count(yes);
  const u32 others = __syncthreads_count(yes == 0);
  const bool all = __syncthreads_and(yes) != 0;
  const bool any = __syncthreads_or(yes) != 0;
  out[t] = count << 16 | others << 4 | all << 1 | any;
}

static void checkVotes(dim3 block, u32 live) {
  for (const u32 limit : {0U, 1U, live / 2, live - 1, live}) {
    const Buffer<u32> out(block.x * block.y);
    vote<<<1, block>>>(out, limit, live);
    CHECK_EACH(
        out, i < live ? limit << 16 | (live - limit) << 4 | (limit == live) << 1 | (limit > 0) : kPoisonWord);
  }
}

TEST(barriers, count_and_or) {
  checkVotes(1, 1);
  checkVotes(dim3(15, 5), 75);
  checkVotes(1024, 1024);
}

TEST(barriers, votes_leave_out_threads_that_returned) {
  checkVotes(dim3(15, 5), 37);
  checkVotes(1024, 64);
  checkVotes(1024, 1);
}

// Odd-even transposition, until a whole round changes nothing.
__global__ void sortUntilQuiet(u32* data) {
  __shared__ u32 keys[90];
  const u32 t = threadIdx.x;
  keys[t] = data[globalThread()];
  bool changed;
  do {
    changed = false;
    for (u32 parity = 0; parity < 2; ++parity) {
      __syncthreads();
      if (t % 2 == parity && t + 1 < 90 && keys[t] > keys[t + 1]) {
        const u32 kept = keys[t];
        keys[t] = keys[t + 1];
        keys[t + 1] = kept;
        changed = true;
      }
    }
  } while (__syncthreads_or(changed));
  data[globalThread()] = keys[t];
}

TEST(barriers, vote_ends_a_loop) {
  std::vector<u32> expected = noiseVector<u32>(180);
  const Buffer<u32> data(expected);
  sortUntilQuiet<<<2, 90>>>(data);
  std::sort(expected.begin(), expected.begin() + 90);
  std::sort(expected.begin() + 90, expected.end());
  CHECK_EACH(data, expected[i]);
}
