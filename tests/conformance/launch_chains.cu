// Launches of one stream that may or may not depend on each other. Each is slow between its read and its
// write, so that on a GPU one that starts too early gives a wrong result.
#include <algorithm>

#include "harness.h"

using namespace harness;

namespace {

constexpr int kWords = 1 << 14, kLongest = 512, kWidth = 16;

__host__ __device__ u32 stirred(u32 value, int turns) {
  for (int turn = 0; turn <= turns; ++turn) value = noise(value + 1);
  return value;
}

struct Step {
  u32* to;
  const u32* from;
  int count, turns;
};

__device__ u32 chainTotal;

__global__ void guarded(u32* to, const u32* from, int count, int turns) {
  const int i = globalThread();
  if (i < count) to[i] = stirred(from[i], turns);
}

__global__ void striding(Step step) {
  for (int i = globalThread(); i < step.count; i += gridDim.x * blockDim.x)
    step.to[i] = stirred(step.from[i], step.turns);
}

// Its pointers lie far from what it touches.
__global__ void biased(u32* to, const u32* from, i64 bias, int turns) {
  const i64 i = bias + blockIdx.y * kWidth + threadIdx.x;
  to[i] = stirred(from[i], turns);
}

__global__ void gathering(u32* to, const u32* from, int turns) {
  to[globalThread()] = stirred(from[from[globalThread()] % kWidth], turns);
}

__global__ void addToTotal(const u32* from, int turns) { chainTotal = stirred(chainTotal + *from, turns); }

void runChain(u32 seed, cudaStream_t stream) {
  std::vector<u32> model = noiseVector<u32>(kWords);
  const Buffer<u32> words(model);
  u32 total = 0;
  CHECK_OK(cudaMemcpyToSymbol(chainTotal, &total, sizeof total));
  CHECK_OK(cudaDeviceSynchronize());
  const auto below = [&](int limit) { return static_cast<int>((seed = noise(seed + 1)) % limit); };
  for (int launch = 0; launch < 250; ++launch) {
    const int count = kWidth * (1 + below(kLongest / kWidth)), turns = below(4) == 0 ? 2000 : 0;
    const int to = below(kWords - count), from = (to + count + below(kWords - 3 * count)) % (kWords - count);
    if (from < to + count && to < from + count) continue;
    const int kind = below(16);
    if (kind == 0) {
      addToTotal<<<1, 1, 0, stream>>>(words + from, turns);
      total = stirred(total + model[from], turns);
      continue;
    }
    if (kind == 1) {
      gathering<<<count / kWidth, kWidth, 0, stream>>>(words + to, words + from, turns);
    } else if (kind == 2) {
      CHECK_OK(
          cudaMemcpyAsync(words + to, words + from, count * sizeof(u32), cudaMemcpyDeviceToDevice, stream));
    } else if (kind < 7) {
      guarded<<<count / 96 + 1, 96, 0, stream>>>(words + to, words + from, count, turns);
    } else if (kind < 11) {
      striding<<<3, 32, 0, stream>>>({words + to, words + from, count, turns});
    } else {
      const int bias = std::min(to, from);
      biased<<<dim3(1, count / kWidth), kWidth, 0, stream>>>(words + (to - bias), words + (from - bias), bias,
                                                             turns);
    }
    for (int i = 0; i < count; ++i) {
      const u32 source = model[from + (kind == 1 ? model[from + i] % kWidth : i)];
      model[to + i] = kind == 2 ? source : stirred(source, turns);
    }
  }
  CHECK_EACH(words, model[i]);
  u32 got = 0;
  CHECK_OK(cudaMemcpyFromSymbol(&got, chainTotal, sizeof got));
  CHECK_EQ(got, total);
}

__global__ void slowFill(u32* to, int turns) { to[threadIdx.x] = stirred(threadIdx.x, turns); }

}  // namespace

TEST(launch_chains, random_ones_agree_with_the_host) {
  cudaStream_t stream = nullptr;
  CHECK_OK(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  for (u32 seed = 1; seed <= 6; ++seed) runChain(seed, seed % 2 == 0 ? stream : nullptr);
  CHECK_OK(cudaStreamDestroy(stream));
}

TEST(launch_chains, many_independent_ones_of_two_kernels) {
  constexpr int kLaunches = 1500;
  const Buffer<u32> from(noiseVector<u32>(kWidth)), to(kLaunches * kWidth);
  for (int launch = 0; launch < kLaunches; ++launch) {
    if (launch % 5 < 3) {
      guarded<<<1 + launch % 2, kWidth>>>(to + launch * kWidth, from, kWidth, launch % 7);
    } else {
      striding<<<1, kWidth>>>({to + launch * kWidth, from, kWidth, launch % 7});
    }
  }
  CHECK_EACH(to, stirred(noise(i % kWidth), i / kWidth % 7));
}

TEST(launch_chains, the_host_sees_writes_in_the_streams_order) {
  constexpr int kTurns = 200000;
  u32* host = nullptr;
  u32* mapped = nullptr;
  CHECK_OK(cudaHostAlloc(&host, 64 * sizeof(u32), cudaHostAllocMapped));
  CHECK_OK(cudaHostGetDevicePointer(&mapped, host, 0));
  const u32 expected = stirred(0, kTurns);
  volatile u32* const seen = host;
  seen[0] = seen[32] = 0;
  slowFill<<<1, 1>>>(mapped, kTurns);
  slowFill<<<1, 1>>>(mapped + 32, 0);
  while (seen[32] == 0 && cudaStreamQuery(nullptr) == cudaErrorNotReady) continue;
  CHECK_EQ(u32{seen[0]}, expected);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_OK(cudaFreeHost(host));
}
