// A thread that has returned takes no further part in __syncthreads.
#include <algorithm>

#include "harness.h"
#include "rotate.h"

using namespace harness;

__global__ void boundsCheckFirst(u32* out, const u32* in, u32 count) {
  if (globalThread() >= count) return;
  const u32 live = min(blockDim.x, count - blockIdx.x * blockDim.x);
  out[globalThread()] = rotate(rotate(in[globalThread()], live), live);
}

TEST(barriers, after_a_bounds_check_that_returns) {
  for (const u32 count : {1, 129, 128 + 32, 128 + 77}) {
    const Buffer<u32> in(noiseVector<u32>(count)), out(count);
    boundsCheckFirst<<<3, 128>>>(out, in, count);
    CHECK_EACH(out, noise(i / 128 * 128 + (i % 128 + 2) % std::min(128U, count - i / 128 * 128)));
  }
}

// The same as a return, written as a condition around the rest of the kernel.
__global__ void boundsCheckAround(u32* out, u32 count, u32 turns) {
  if (threadIdx.x < count) {
    u32 value = threadIdx.x;
    for (u32 turn = 0; turn < turns; ++turn) value = rotate(value, count);
    out[threadIdx.x] = value;
  }
}

TEST(barriers, inside_a_bounds_check) {
  const Buffer<u32> out(45);
  boundsCheckAround<<<1, 128>>>(out, 45, 7);
  CHECK_EACH(out, (i + 7) % 45);
}

// The first thread is among those that leave, and their writes must still be seen.
__global__ void producersLeave(u32* out) {
  __shared__ u32 slots[128];
  slots[threadIdx.x] = threadIdx.x * 3;
  __syncthreads();
  if (threadIdx.x % 2 == 0) return;
  slots[threadIdx.x] += slots[127 - threadIdx.x];
  __syncthreads();
  out[threadIdx.x / 2] = slots[threadIdx.x ^ 66] + slots[threadIdx.x - 1];
}

TEST(barriers, threads_return_between_two) {
  const Buffer<u32> out(64);
  producersLeave<<<1, 128>>>(out);
  CHECK_EACH(out, 127 * 3 + 6 * i);
}

__global__ void reduceAndLeave(u32* out, const u32* in) {
  __shared__ u32 sums[256];
  const u32 t = threadIdx.x;
  sums[t] = in[globalThread()];
  for (u32 stride = 128; stride > 0; stride /= 2) {
    __syncthreads();
    if (t >= stride) return;
    sums[t] += sums[t + stride];
  }
  out[blockIdx.x] = sums[0];
}

TEST(barriers, threads_return_from_a_reduction) {
  const Buffer<u32> in(noiseVector<u32>(5 * 256)), out(5);
  reduceAndLeave<<<5, 256>>>(out, in);
  u32 expected[5] = {};
  for (u32 i = 0; i < 5 * 256; ++i) expected[i / 256] += noise(i);
  CHECK_EACH(out, expected[i]);
}

static __host__ __device__ u32 lifetime(u32 thread) { return thread == 0 ? 0 : noise(thread) % 12; }

// The loop has no other exit, and ends when the last thread has left it.
__global__ void countSurvivors(u32* out) {
  u32 seen = 0;
  for (u32 turn = 0;; ++turn) {
    if (turn == lifetime(threadIdx.x)) {
      out[globalThread()] = seen;
      return;
    }
    seen = seen * 3 + __syncthreads_count(1);
  }
}

// Here the threads leave by the loop's own condition.
__global__ void countSurvivorsByTripCount(u32* out) {
  u32 seen = 0;
  for (u32 turn = 0; turn < lifetime(threadIdx.x); ++turn) seen = seen * 3 + __syncthreads_count(1);
  out[globalThread()] = seen;
}

// And here from a loop with no barrier, inside two that have one.
__global__ void countSurvivorsNested(u32* out) {
  u32 seen = 0;
  for (u32 outer = 0; outer < 4; ++outer) {
    for (u32 inner = 0; inner < 3; ++inner) {
      for (u32 i = 0; i <= threadIdx.x % 4; ++i) {
        out[globalThread()] = seen;
        if (i == threadIdx.x % 4 && outer * 3 + inner == lifetime(threadIdx.x)) return;
      }
      seen = seen * 3 + __syncthreads_count(1);
    }
  }
}

static void checkSurvivors(void (*kernel)(u32*)) {
  const Buffer<u32> out(2 * 150);
  kernel<<<2, 150>>>(out);
  u32 seen[13] = {};
  for (u32 turn = 0; turn < 12; ++turn) {
    seen[turn + 1] = seen[turn] * 3;
    for (u32 t = 0; t < 150; ++t) seen[turn + 1] += lifetime(t) > turn;
  }
  CHECK_EACH(out, seen[lifetime(i % 150)]);
}

TEST(barriers, threads_return_from_an_endless_loop) { checkSurvivors(countSurvivors); }
TEST(barriers, threads_finish_a_loop_at_different_turns) { checkSurvivors(countSurvivorsByTripCount); }
TEST(barriers, threads_return_from_nested_loops) { checkSurvivors(countSurvivorsNested); }

// Threads that returned must not run the atomics, the stores or the loop, whose bound they never load.
__global__ void nothingAfterReturn(u32* counter, u32* out, const u32* bounds) {
  if (threadIdx.x % 4 != 1) return;
  const u32 bound = bounds[threadIdx.x / 4];
  for (u32 turn = 0; turn < bound; ++turn) {
    __syncthreads();
    atomicAdd(counter, 1);
  }
  __syncthreads();
  out[threadIdx.x] = *static_cast<volatile u32*>(counter);
}

TEST(barriers, threads_that_returned_have_no_effect) {
  const Buffer<u32> counter(1, 0), out(100), bounds(25, 6);
  nothingAfterReturn<<<1, 100>>>(counter, out, bounds);
  CHECK_EACH(out, i % 4 == 1 ? 150 : kPoisonWord);
}

// A block takes work until there is none; one thread fetches it for all.
__global__ void workQueue(u32* next, u32* out, u32 items) {
  __shared__ u32 item;
  for (;;) {
    if (threadIdx.x == 0) item = atomicAdd(next, 1);
    __syncthreads();
    const u32 mine = item;
    if (mine >= items) return;
    out[mine * blockDim.x + threadIdx.x] = mine + threadIdx.x;
    __syncthreads();
  }
}

TEST(barriers, whole_blocks_return_together) {
  const Buffer<u32> next(1, 0), out(50 * 64);
  workQueue<<<4, 64>>>(next, out, 50);
  CHECK_EACH(out, i / 64 + i % 64);
  CHECK_EACH(next, 54);
}

static __device__ __noinline__ u32 helperThatReturnsEarly(u32 x) {
  if (x % 3 == 0) return 0;
  for (u32 i = 0; i < 8; ++i) {
    if ((x >> i) == 1) return i;
  }
  return 8;
}

__global__ void returnFromHelperOnly(u32* out) {
  out[threadIdx.x] = rotate(helperThatReturnsEarly(threadIdx.x), blockDim.x);
}

TEST(barriers, a_return_from_a_function_does_not_end_the_thread) {
  const Buffer<u32> out(80);
  returnFromHelperOnly<<<1, 80>>>(out);
  CHECK_EACH(out, (i + 1) % 80 % 3 == 0 ? 0 : 31 - __builtin_clz(i + 1));
}

// Those that leave write on their way out, and must neither load nor store after it.
__global__ void leaveAtEachStage(u32* marks, u32* out, const u32* const* sources) {
  const u32 t = threadIdx.x;
  if (t % 4 == 0) {
    marks[t] = t + 1;
    return;
  }
  __syncthreads();
  const u32 first = marks[(t + 64) % 128 / 4 * 4] + *sources[t];
  if (t % 4 == 1) {
    marks[t] = first;
    return;
  }
  __syncthreads();
  const u32 second = marks[(t + 64) % 128 / 4 * 4 + 1];
  if (t % 4 == 2) return;
  out[t] = first * 1000 + second + __syncthreads_count(1);
}

TEST(barriers, threads_return_before_each_of_a_row) {
  const Buffer<u32> marks(128), out(128), seven(1, 7);
  std::vector<const u32*> pointers(128, static_cast<const u32*>(seven.data()));
  for (u32 t = 0; t < 128; t += 4) pointers[t] = nullptr;
  const Buffer<const u32*> sources(pointers);
  leaveAtEachStage<<<1, 128>>>(marks, out, sources);
  CHECK_EACH(out, i % 4 == 3 ? ((i + 64) % 128 / 4 * 4 + 8) * 1000 + i / 4 * 4 + 8 + 32 : kPoisonWord);
}
