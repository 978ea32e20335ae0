// What every benchmark shares: inputs, timing and checking. Public CUDA only, so that nvcc builds it too.
#pragma once

#include <cuda_runtime.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

namespace bench {

// Ends the running benchmark as failed.
[[noreturn]] void fail(const char* format, ...) __attribute__((format(printf, 1, 2)));
void require(cudaError_t status, const char* call);
#define REQUIRE_OK(call) ::bench::require((call), #call)

// The full size, or under --small one that a CPU device finishes quickly.
int sized(int full, int small);
inline int blocksFor(int count, int blockSize) { return (count + blockSize - 1) / blockSize; }

// Inputs are functions of the index. The device makes them, and the host's reference never reads them back.
__host__ __device__ inline uint32_t mix(uint32_t seed, uint32_t index) {
  uint32_t x = index * 0x9E3779B1U + seed * 0x7F4A7C15U + 1U;
  x = (x ^ (x >> 16)) * 0x85EBCA6BU;
  x = (x ^ (x >> 13)) * 0xC2B2AE35U;
  return x ^ (x >> 16);
}

// Random reals from `low` to `high`, the same to the bit on both sides.
struct Uniform {
  uint32_t seed;
  float low = -1.0F;
  float high = 1.0F;
  __host__ __device__ float operator()(size_t index) const {
    return fmaf(static_cast<float>(mix(seed, index) >> 8) * (1.0F / 16777216.0F), high - low, low);
  }
};

// Random integers with no bit outside `mask`.
struct Bits {
  uint32_t seed;
  uint32_t mask = ~0U;
  __host__ __device__ uint32_t operator()(size_t index) const { return mix(seed, index) & mask; }
};

// Eighths from -1 to 7/8, so that a half holds each and a float every sum.
struct Eighths {
  uint32_t seed;
  __host__ __device__ float operator()(size_t index) const {
    return static_cast<float>(mix(seed, index) % 16) / 8 - 1;
  }
};

template <typename T, typename Input>
__global__ void generate(T* data, size_t count, Input input) {
  const size_t i = static_cast<size_t>(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count) data[i] = static_cast<T>(input(i));
}

template <typename T>
class Array {
 public:
  explicit Array(size_t count) : count_(count) {
    REQUIRE_OK(cudaMalloc(&data_, bytes()));
    poison();
  }
  template <typename Input>
  Array(size_t count, Input input) : count_(count) {
    REQUIRE_OK(cudaMalloc(&data_, bytes()));
    fill(input);
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { cudaFree(data_); }

  template <typename Input>
  void fill(Input input) {
    generate<<<(count_ + 255) / 256, 256>>>(data_, count_, input);
  }
  // All bits set: a NaN, and an integer that no benchmark produces.
  void poison() { REQUIRE_OK(cudaMemset(data_, 0xFF, bytes())); }

  operator T*() const { return data_; }
  template <typename U>
  U* as() const {
    return reinterpret_cast<U*>(data_);
  }
  size_t size() const { return count_; }
  size_t bytes() const { return count_ * sizeof(T); }

 private:
  T* data_ = nullptr;
  size_t count_;
};

// The median time of `launch` in seconds, by events. Then `reset` and `launch` run once more, so that the
// result left for checking owes nothing to an earlier run.
double timeOnDevice(const std::function<void()>& launch, const std::function<void()>& reset);
template <typename T>
double timeOnDevice(const std::function<void()>& launch, Array<T>& output) {
  return timeOnDevice(launch, [&] { output.poison(); });
}

// What a timing follows, which decides the GPU's clocks under some drivers.
enum class Before { kHeavyWork, kLongPause };

// The median wall-clock time of `work` in seconds, after one run to warm up.
double timeOnHost(int samples, const std::function<void()>& work, Before before = Before::kHeavyWork);

struct Tolerance {
  double error = 0;          // relative to the reference, or absolute where that is below 1
  size_t samples = 4096;     // both ends of the array, and the rest spread at random
  double wrongFraction = 0;  // for chaotic iterations, in which rounding decides a few results
};

std::vector<uint32_t> sampleIndices(size_t count, size_t samples);
void gather(const void* array, size_t elementBytes, const std::vector<uint32_t>& indices, void* result);
void expectNoPoison(const void* array, size_t bytes, size_t elementBytes);

// Checks that every word was written, and a sample against `reference`, which is asked in rising order.
template <typename T, typename Reference>
void expectValues(const Array<T>& array, Reference reference, Tolerance tolerance = {}) {
  expectNoPoison(array, array.bytes(), sizeof(T));
  const std::vector<uint32_t> indices = sampleIndices(array.size(), tolerance.samples);
  std::vector<T> values(indices.size());
  gather(array, sizeof(T), indices, values.data());
  double mayBeWrong = tolerance.wrongFraction * indices.size();
  for (size_t i = 0; i < indices.size(); ++i) {
    const double got = values[i];
    const double want = reference(indices[i]);
    const bool close = std::fabs(got - want) <= tolerance.error * std::fmax(1.0, std::fabs(want));
    if (!close && --mayBeWrong < 0) fail("element %u is %.12g, not %.12g", indices[i], got, want);
  }
}

struct Measurement {
  double seconds;
  double work;  // done in that time: work / seconds is in `unit`
  const char* unit;
};
inline Measurement bandwidth(double seconds, double bytes) { return {seconds, bytes / 1e9, "GB/s"}; }
inline Measurement flops(double seconds, double count) { return {seconds, count / 1e12, "TFLOP/s"}; }
inline Measurement elements(double seconds, double count) { return {seconds, count / 1e9, "G/s"}; }
inline Measurement calls(double seconds) { return {seconds, 1e-3, "k/s"}; }

bool add(const char* group, const char* name, Measurement (*run)());

}  // namespace bench

// Defines the benchmark "group.name". The group decides its target.
#define BENCHMARK(group, name)                                              \
  static ::bench::Measurement run_##name();                                 \
  static const bool added_##name = ::bench::add(#group, #name, run_##name); \
  static ::bench::Measurement run_##name()
