// What the runtime's own calls cost.
#include <cstring>
#include <memory>

#include "harness.h"

using namespace bench;

__global__ void increment(unsigned* counters) { ++counters[threadIdx.x]; }

constexpr int kCounters = 32;

static Measurement measureStream(Before before) {
  const int launches = sized(10000, 100), samples = sized(7, 1);
  const Array<unsigned> counters(kCounters, Bits{0, 0});
  const auto launchAll = [&] {
    for (int i = 0; i < launches; ++i) increment<<<1, kCounters>>>(counters);
    REQUIRE_OK(cudaDeviceSynchronize());
  };
  const double seconds = timeOnHost(samples, launchAll, before);
  expectValues(counters, [&](size_t) { return launches * (samples + 1); });
  return calls(seconds / launches);
}

BENCHMARK(runtime, launch_stream) { return measureStream(Before::kHeavyWork); }
BENCHMARK(runtime, rested_launch_stream) { return measureStream(Before::kLongPause); }

BENCHMARK(runtime, launch_independent) {
  const int launches = sized(10000, 100), samples = sized(7, 1);
  const Array<unsigned> counters(launches * kCounters, Bits{0, 0});
  const double seconds = timeOnHost(samples, [&] {
    for (int i = 0; i < launches; ++i) increment<<<1, kCounters>>>(counters + i * kCounters);
    REQUIRE_OK(cudaDeviceSynchronize());
  });
  expectValues(counters, [&](size_t) { return samples + 1; });
  return calls(seconds / launches);
}

static Measurement measureLaunchAndWait(Before before) {
  const int samples = sized(3001, 11);
  const Array<unsigned> counters(kCounters, Bits{0, 0});
  const auto launchAndWait = [&] {
    increment<<<1, kCounters>>>(counters);
    REQUIRE_OK(cudaDeviceSynchronize());
  };
  const double seconds = timeOnHost(samples, launchAndWait, before);
  expectValues(counters, [&](size_t) { return samples + 1; });
  return calls(seconds);
}

BENCHMARK(runtime, launch_and_wait) { return measureLaunchAndWait(Before::kHeavyWork); }
BENCHMARK(runtime, rested_launch_and_wait) { return measureLaunchAndWait(Before::kLongPause); }

static Measurement measureMallocFree() {
  const int count = (1 << 20) / sizeof(unsigned), pairs = 20;
  const double seconds = timeOnHost(sized(21, 1), [&] {
    for (int i = 0; i < pairs; ++i) {
      void* memory = nullptr;
      REQUIRE_OK(cudaMalloc(&memory, count * sizeof(unsigned)));
      REQUIRE_OK(cudaFree(memory));
    }
  });
  const Bits pattern{1, 0x7FFFFFFF};
  expectValues(Array<unsigned>(count, pattern), pattern);
  return calls(seconds / pairs);
}

BENCHMARK(runtime, malloc_free) { return measureMallocFree(); }

// CUDA's best case: a small allocation keeps alive a block that has room for the others.
BENCHMARK(runtime, malloc_free_beside_other) {
  const Array<unsigned> held(kCounters);
  return measureMallocFree();
}

namespace {

constexpr Bits kPattern{1, 0x7FFFFFFF};
constexpr int kCopySamples = 5;

// 256 MiB.
int copyWords() { return sized(1 << 26, 1 << 16); }

using Pinned = std::unique_ptr<unsigned, cudaError_t (*)(void*)>;

Pinned allocatePinned() {
  unsigned* memory = nullptr;
  REQUIRE_OK(cudaMallocHost(&memory, copyWords() * sizeof(unsigned)));
  return {memory, cudaFreeHost};
}

Measurement measureUpload(unsigned* host, int words = copyWords()) {
  Array<unsigned> device(words);
  for (size_t i = 0; i < device.size(); ++i) host[i] = kPattern(i);
  const auto copy = [&] {
    REQUIRE_OK(cudaMemcpy(device, host, device.bytes(), cudaMemcpyHostToDevice));
    REQUIRE_OK(cudaDeviceSynchronize());
  };
  const double seconds = timeOnHost(kCopySamples, copy);
  device.poison();
  copy();
  expectValues(device, kPattern, {0, 1 << 16});
  return bandwidth(seconds, device.bytes());
}

Measurement measureDownload(unsigned* host, int words = copyWords()) {
  const Array<unsigned> device(words, kPattern);
  const auto copy = [&] { REQUIRE_OK(cudaMemcpy(host, device, device.bytes(), cudaMemcpyDeviceToHost)); };
  const double seconds = timeOnHost(kCopySamples, copy);
  std::memset(host, 0xFF, device.bytes());
  copy();
  for (size_t i = 0; i < device.size(); ++i) {
    if (host[i] != kPattern(i)) fail("word %zu is %u, not %u", i, host[i], kPattern(i));
  }
  return bandwidth(seconds, device.bytes());
}

}  // namespace

BENCHMARK(runtime, copy_pinned_to_device) { return measureUpload(allocatePinned().get()); }
BENCHMARK(runtime, copy_pinned_to_host) { return measureDownload(allocatePinned().get()); }
BENCHMARK(runtime, copy_pageable_to_device) {
  return measureUpload(std::vector<unsigned>(copyWords()).data());
}
BENCHMARK(runtime, copy_pageable_to_host) {
  return measureDownload(std::vector<unsigned>(copyWords()).data());
}
BENCHMARK(runtime, copy_pageable_64_to_device) {
  return measureUpload(std::vector<unsigned>(copyWords() / 4).data(), copyWords() / 4);
}
BENCHMARK(runtime, copy_pageable_64_to_host) {
  return measureDownload(std::vector<unsigned>(copyWords() / 4).data(), copyWords() / 4);
}

BENCHMARK(runtime, copy_device_to_device) {
  Array<unsigned> from(2 * copyWords(), kPattern), to(2 * copyWords());
  const double seconds =
      timeOnDevice([&] { REQUIRE_OK(cudaMemcpyAsync(to, from, to.bytes(), cudaMemcpyDeviceToDevice)); }, to);
  expectValues(to, kPattern, {0, 1 << 16});
  return bandwidth(seconds, 2.0 * to.bytes());
}
