#include <algorithm>
#include <chrono>
#include <cstdarg>
#include <cstdio>
#include <map>
#include <stdexcept>
#include <string>
#include <thread>

#include "harness.h"

namespace bench {
namespace {

constexpr int kSamples = 7;
// Long enough for a pipeline that is built in the background.
constexpr double kWarmUpSeconds = 0.2;
// After a pause in heavy work, a Vulkan driver may have lowered the GPU's clocks, and takes this long to
// raise them.
constexpr double kPauseSeconds = 1, kWakingSeconds = 0.7;
constexpr std::chrono::seconds kLongPause{5};
// Short kernels are repeated within a sample, so that the cost of the events does not count.
constexpr double kSampleSeconds = 0.003;

bool smallSizes = false;

std::map<std::string, Measurement (*)()>& benchmarks() {
  static std::map<std::string, Measurement (*)()> all;
  return all;
}

double now() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void finish() {
  REQUIRE_OK(cudaGetLastError());
  REQUIRE_OK(cudaDeviceSynchronize());
}

double lastHeavyUse = now();

void wakeDevice() {
  if (smallSizes) return;
  Array<char> spare(1 << 28);
  for (const double start = now(); now() - start < kWakingSeconds; finish()) {
    for (int i = 0; i < 16; ++i) spare.poison();
  }
}

double medianByEvents(const std::function<void()>& launch) {
  launch();
  finish();
  if (now() - lastHeavyUse > kPauseSeconds) wakeDevice();
  lastHeavyUse = now();
  int warmUps = 0;
  for (const double start = now(); now() - start < kWarmUpSeconds; ++warmUps) {
    launch();
    finish();
  }
  const int repeats = 1 + static_cast<int>(warmUps * kSampleSeconds / kWarmUpSeconds);

  cudaEvent_t marks[kSamples + 1];
  for (cudaEvent_t& mark : marks) REQUIRE_OK(cudaEventCreate(&mark));
  for (cudaEvent_t mark : marks) {
    for (int i = 0; i < repeats; ++i) launch();
    REQUIRE_OK(cudaEventRecord(mark));
  }
  finish();
  std::vector<double> seconds;
  for (int i = 0; i < kSamples; ++i) {
    float milliseconds = 0;
    REQUIRE_OK(cudaEventElapsedTime(&milliseconds, marks[i], marks[i + 1]));
    seconds.push_back(milliseconds / 1e3 / repeats);
  }
  for (cudaEvent_t mark : marks) REQUIRE_OK(cudaEventDestroy(mark));
  return median(seconds);
}

__global__ void gatherBytes(const unsigned char* array, unsigned elementBytes, const uint32_t* indices,
                            unsigned bytes, unsigned char* result) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < bytes)
    result[i] = array[static_cast<size_t>(indices[i / elementBytes]) * elementBytes + i % elementBytes];
}

// An element of 8 bytes is judged by its upper word, since the lower one of a double may be anything.
__global__ void findPoison(const uint32_t* words, unsigned count, unsigned stride, uint32_t* first) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count && words[static_cast<size_t>(i + 1) * stride - 1] == ~0U) atomicMin(first, i);
}

// Prints the lines that bundle/run.py reads. Returns whether the result was right.
bool runOne(const std::string& name, Measurement (*run)()) {
  std::printf("RUN  %s\n", name.c_str());
  std::fflush(stdout);
  try {
    const Measurement result = run();
    finish();
    if (smallSizes) {
      std::printf("PASS %s\n", name.c_str());
    } else {
      if (!(result.seconds > 0)) fail("the time taken is %g", result.seconds);
      std::printf("PASS %-32s %12.3f us %10.2f %s\n", name.c_str(), result.seconds * 1e6,
                  result.work / result.seconds, result.unit);
    }
    return true;
  } catch (const std::runtime_error& error) {
    std::printf("FAIL %s %s\n", name.c_str(), error.what());
    cudaGetLastError();
    return false;
  }
}

}  // namespace

void fail(const char* format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  throw std::runtime_error(message);
}

void require(cudaError_t status, const char* call) {
  if (status != cudaSuccess) fail("%s returned %s", call, cudaGetErrorName(status));
}

int sized(int full, int small) { return smallSizes ? small : full; }

double timeOnDevice(const std::function<void()>& launch, const std::function<void()>& reset) {
  const double seconds = smallSizes ? 0 : medianByEvents(launch);
  reset();
  launch();
  finish();
  return seconds;
}

double timeOnHost(int samples, const std::function<void()>& work, Before before) {
  if (before == Before::kHeavyWork) wakeDevice();
  if (before == Before::kLongPause && !smallSizes) std::this_thread::sleep_for(kLongPause);
  work();
  finish();
  std::vector<double> seconds(samples);
  for (double& sample : seconds) {
    const double start = now();
    work();
    sample = now() - start;
  }
  return median(seconds);
}

std::vector<uint32_t> sampleIndices(size_t count, size_t samples) {
  const bool all = smallSizes || count <= samples;
  std::vector<uint32_t> indices(all ? count : samples);
  for (uint32_t i = 0; i < indices.size(); ++i) {
    if (all || i < samples / 8) {
      indices[i] = i;
    } else {
      indices[i] = i < samples / 4 ? count - 1 - (i - samples / 8) : mix(99, i) % count;
    }
  }
  std::sort(indices.begin(), indices.end());
  return indices;
}

void gather(const void* array, size_t elementBytes, const std::vector<uint32_t>& indices, void* result) {
  const Array<uint32_t> where(indices.size());
  const Array<unsigned char> values(indices.size() * elementBytes);
  REQUIRE_OK(cudaMemcpy(where, indices.data(), where.bytes(), cudaMemcpyHostToDevice));
  gatherBytes<<<blocksFor(values.size(), 256), 256>>>(static_cast<const unsigned char*>(array), elementBytes,
                                                      where, values.size(), values);
  finish();
  REQUIRE_OK(cudaMemcpy(result, values, values.bytes(), cudaMemcpyDeviceToHost));
}

void expectNoPoison(const void* array, size_t bytes, size_t elementBytes) {
  const unsigned stride = elementBytes == 8 ? 2 : 1;
  const unsigned count = bytes / 4 / stride;
  const Array<uint32_t> found(1);
  findPoison<<<blocksFor(count, 256), 256>>>(static_cast<const uint32_t*>(array), count, stride, found);
  finish();
  uint32_t first = 0;
  REQUIRE_OK(cudaMemcpy(&first, found, sizeof first, cudaMemcpyDeviceToHost));
  if (first != ~0U) fail("byte %zu of the output was never written", size_t{4} * stride * first);
}

bool add(const char* group, const char* name, Measurement (*run)()) {
  return benchmarks().emplace(std::string(group) + "." + name, run).second;
}

}  // namespace bench

int main(int argc, char** argv) {
  std::vector<std::string> filters;
  std::string after;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument == "--small") {
      bench::smallSizes = true;
    } else if (argument == "--after" && i + 1 < argc) {
      after = argv[++i];
    } else if (argument[0] == '-') {
      std::fprintf(stderr, "usage: %s [--small] [--after NAME] [PART_OF_NAME...]\n", argv[0]);
      return 2;
    } else {
      filters.push_back(argument);
    }
  }

  cudaDeviceProp device;
  if (const cudaError_t status = cudaGetDeviceProperties(&device, 0); status != cudaSuccess) {
    std::fprintf(stderr, "no device: %s\n", cudaGetErrorString(status));
    return 1;
  }
  std::printf("DEVICE %s\n", device.name);

  int matched = 0;
  int failed = 0;
  for (const auto& entry : bench::benchmarks()) {
    const auto matches = [&](const std::string& part) { return entry.first.find(part) != std::string::npos; };
    if (!filters.empty() && std::none_of(filters.begin(), filters.end(), matches)) continue;
    ++matched;
    if (entry.first > after && !bench::runOne(entry.first, entry.second)) ++failed;
  }
  if (matched == 0) {
    std::fprintf(stderr, "no benchmark matches the filter\n");
    return 3;
  }
  return failed == 0 ? 0 : 1;
}
