// A program of any size: KERNELS kernels of STEPS steps each, launched in as many streams as its argument
// says. It prints what scaling.py tabulates.
#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <utility>
#include <vector>

#ifndef KERNELS
#define KERNELS 8
#define STEPS 2
#endif

namespace {

constexpr unsigned kThreads = 64;
using Kernel = void (*)(unsigned*, const unsigned*);

// A load, a branch, a second load behind it, and some arithmetic.
__host__ __device__ inline unsigned advance(unsigned value, const unsigned* table, unsigned salt) {
  value = value * 31 + table[(value + salt) % kThreads];
  if (value % 8 == salt % 8) value ^= table[value >> 26] + salt;
  return value;
}

template <unsigned kNumber>
__global__ void chain(unsigned* values, const unsigned* table) {
  unsigned value = values[threadIdx.x];
#pragma unroll
  for (unsigned step = 0; step < STEPS; ++step) value = advance(value, table, kNumber * STEPS + step);
  values[threadIdx.x] = value;
}

template <unsigned... kNumbers>
std::vector<Kernel> instances(std::integer_sequence<unsigned, kNumbers...> /*numbers*/) {
  return {chain<kNumbers>...};
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<Kernel> kernels = instances(std::make_integer_sequence<unsigned, KERNELS>());
  std::vector<cudaStream_t> streams(argc > 1 ? std::max(std::strtol(argv[1], nullptr, 10), 1L) : 1);
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  // The table, then each stream's values.
  std::vector<unsigned> expected((streams.size() + 1) * kThreads);
  for (unsigned i = 0; i < expected.size(); ++i) expected[i] = i * 0x9E3779B1U;
  const size_t bytes = expected.size() * sizeof(unsigned);
  unsigned* data = nullptr;
  cudaMalloc(&data, bytes);
  cudaMemcpy(data, expected.data(), bytes, cudaMemcpyHostToDevice);

  size_t launched = 0;
  const auto valuesOf = [&](size_t launch) { return (launch % streams.size() + 1) * kThreads; };
  const auto secondsToLaunch = [&](size_t count) {
    const double start = now();
    for (const size_t end = launched + count; launched < end; ++launched) {
      kernels[launched % KERNELS]<<<1, kThreads, 0, streams[launched % streams.size()]>>>(
          data + valuesOf(launched), data);
    }
    const double seconds = now() - start;
    cudaDeviceSynchronize();
    return seconds;
  };
  const double first = secondsToLaunch(KERNELS);
  // Too few for the host to wait for the device.
  constexpr size_t kLaunches = 400;
  std::vector<double> samples(15);
  for (double& sample : samples) sample = secondsToLaunch(kLaunches) / kLaunches;
  std::sort(samples.begin(), samples.end());

  std::vector<unsigned> found(expected.size());
  cudaMemcpy(found.data(), data, bytes, cudaMemcpyDeviceToHost);
  for (size_t launch = 0; launch < launched; ++launch) {
    for (unsigned step = 0; step < STEPS; ++step) {
      for (unsigned thread = 0; thread < kThreads; ++thread) {
        unsigned& value = expected[valuesOf(launch) + thread];
        value = advance(value, expected.data(), launch % KERNELS * STEPS + step);
      }
    }
  }
  if (const cudaError_t error = cudaGetLastError(); error != cudaSuccess || found != expected) {
    std::fprintf(stderr, "wrong results; the last error was: %s\n", cudaGetErrorString(error));
    return 1;
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::printf("%g %g %ld\n", first, samples[samples.size() / 2], usage.ru_maxrss);
}
