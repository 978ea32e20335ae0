// assert and __trap. Their errors last, so each failure has a process of its own.
#undef NDEBUG
#include <cuda_pipeline.h>

#include <cassert>

#include "capture.h"

using namespace harness;

constexpr u32 kNobody = ~0U;

// Two threads fail, in the middle of a loop with barriers.
constexpr int kAssertLine = __LINE__ + 6;
__global__ void rotate(u32* out, u32 turns, u32 failing) {
  __shared__ u32 values[96];
  u32 value = threadIdx.x;
  for (u32 turn = 0; turn < turns; ++turn) {
    const bool fine = turn != 1 || globalThread() / 2 != failing;
    assert(fine || turn % 2 == 0);
    values[threadIdx.x] = value;
    __syncthreads();
    value = values[(threadIdx.x + 1) % 96];
    __syncthreads();
  }
  out[globalThread()] = value;
}

TEST(assert, that_holds_changes_nothing) {
  const Buffer<u32> out(3 * 96);
  rotate<<<3, 96>>>(out, 5, kNobody);
  CHECK_EACH(out, (i + 5) % 96);
}

static void checkErrorLasts(cudaError_t error, u32* memory) {
  u32 word = 0;
  void* more = nullptr;
  CHECK_FAILS(cudaDeviceSynchronize(), error);
  CHECK_FAILS(cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDeviceToHost), error);
  CHECK_FAILS(cudaMalloc(&more, 4), error);
  rotate<<<1, 96>>>(memory, 1, kNobody);
  CHECK_FAILS(cudaStreamSynchronize(nullptr), error);
}

CHILD(assert_fails) {
  const Buffer<u32> out(3 * 96);
  std::vector<std::string> got;
  {
    Capture errors(stderr);
    rotate<<<3, 96>>>(out, 5, 70);
    CHECK_FAILS(cudaDeviceSynchronize(), cudaErrorAssert);
    got = linesOf(errors.take());
  }
  std::sort(got.begin(), got.end());
  // Compilers spell the function's parameters in their own ways.
  for (std::string& line : got) {
    const size_t open = line.find("rotate(");
    if (open != std::string::npos) line.erase(open + 7, line.find(')', open) - open - 7);
  }
  const auto message = [](const char* thread) {
    return __FILE__ ":" + std::to_string(kAssertLine) + ": void rotate(): block: [1,0,0], thread: [" +
           thread + ",0,0] Assertion `fine || turn % 2 == 0` failed.";
  };
  checkLines(got, {message("44"), message("45")}, __LINE__);
  checkErrorLasts(cudaErrorAssert, out);
  return 0;
}

TEST(assert, that_fails_names_its_thread_and_lasts) { CHECK_EQ(runChild("assert_fails"), 0); }

__global__ void assertEverywhere(u32 limit) { assert(threadIdx.x >= limit); }

CHILD(assert_fails_everywhere) {
  u32 word = 0;
  const Buffer<u32> memory(1);
  Capture errors(stderr);
  assertEverywhere<<<100, 256>>>(256);
  CHECK_FAILS(cudaMemcpy(&word, memory, sizeof word, cudaMemcpyDeviceToHost), cudaErrorAssert);
  CHECK(errors.take().find("Assertion `threadIdx.x >= limit` failed.\n") != std::string::npos);
  return 0;
}

TEST(assert, may_fail_in_every_thread) { CHECK_EQ(runChild("assert_fails_everywhere"), 0); }

// A whole warp and part of another leave the rest at the barriers.
__global__ void trapBeforeBarriers(u32* out, u32 trapping) {
  __shared__ u32 last;
  if (threadIdx.x < trapping) __trap();
  if (threadIdx.x == blockDim.x - 1) last = blockIdx.x;
  __syncthreads();
  out[globalThread()] = last + __syncthreads_count(1);
}

CHILD(trap) {
  const Buffer<u32> out(2 * 128);
  trapBeforeBarriers<<<2, 128>>>(out, 0);
  CHECK_EACH(out, i / 128 + 128);
  trapBeforeBarriers<<<2, 128>>>(out, 40);
  checkErrorLasts(cudaErrorLaunchFailure, out);
  return 0;
}

TEST(trap, fails_the_launch_and_hangs_no_barrier) { CHECK_EQ(runChild("trap"), 0); }

#ifdef __VULCU__
// CUDA leaves a size other than 4, 8 or 16 undefined.
__global__ void copyThroughShared(u32* words, u32 bytes) {
  __shared__ uint4 tile;
  __pipeline_memcpy_async(&tile, words, bytes);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  words[4] = tile.x;
}

CHILD(pipelineSize) {
  const Buffer<u32> words(8);
  copyThroughShared<<<1, 1>>>(words, 8);
  CHECK_EQ(cudaDeviceSynchronize(), cudaSuccess);
  copyThroughShared<<<1, 1>>>(words, 12);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  return 0;
}

TEST(pipeline, another_size_fails_the_launch) { CHECK_EQ(runChild("pipelineSize"), 0); }
#endif
