// What an implementation launches its kernels through, on the host or in a kernel. The same code also runs
// dry, to learn its workspace and whether the device can take its kernels.
#pragma once

#include <vulcu/c/start.h>
#include <vulcu/c/streams.h>

#include <string_view>
#include <utility>
#include <vulcu/builtin/check.hpp>

namespace vulcu::builtin {

inline constexpr int kThreads = 256;  // of a block, unless its launch says otherwise
inline constexpr int kWarp = 32;
inline constexpr int kWarps = kThreads / kWarp;
inline constexpr int kPackBytes = 16;                     // the widest access
inline constexpr int kBytesForWarpCalls = 12 * kThreads;  // at most, where lanes meet in shared memory

template <typename T>
VULCU_BOTH constexpr T lesser(T a, std::type_identity_t<T> b) {
  return b < a ? b : a;
}
template <typename T>
VULCU_BOTH constexpr T greater(T a, std::type_identity_t<T> b) {
  return a < b ? b : a;
}
VULCU_BOTH constexpr Index piecesOf(Index count, Index each) { return (count + each - 1) / each; }

// The least s with 2^s >= count, and at most `most`.
VULCU_BOTH constexpr int shiftFor(Index count, int most) {
  int shift = 0;
  while (shift < most && Index{1} << shift < count) ++shift;
  return shift;
}

__device__ inline Index threadInGrid() { return Index{blockIdx.x} * kThreads + threadIdx.x; }

class Launcher {
 public:
  enum class Mode { kRun, kPlan, kMeasureForKernel };

  VULCU_BOTH explicit Launcher(Mode dry) : mode_(dry) {}
  VULCU_BOTH Launcher(cudaStream_t stream, void* workspace)
      : stream_(stream), workspace_(reinterpret_cast<size_t>(workspace)) {}

  // Part of the workspace, until a `release` to an earlier `mark`.
  template <typename T>
  VULCU_BOTH T* reserve(Index count) {
    constexpr size_t kAlignment = 256;
    const size_t first = used_;
    used_ += piecesOf(count * sizeof(T), kAlignment) * kAlignment;
    peak_ = greater(peak_, used_);
    return reinterpret_cast<T*>(workspace_ + first);
  }
  VULCU_BOTH size_t mark() const { return used_; }
  VULCU_BOTH void release(size_t mark) { used_ = mark; }

  struct Shape {
    Index blocks;
    size_t sharedBytes = 0;
    int threads = kThreads;
  };

  // Each launch follows the one before it, also among unordered ones.
  template <auto kKernel, typename... Arguments>
  VULCU_BOTH void launch(Shape shape, const Arguments&... arguments) {
    if (shape.blocks > INT32_MAX) refuse("the call needs more than 2^31 blocks");
    if (refusal_ != nullptr || error_ != cudaSuccess) return;
#ifndef __CUDA_ARCH__
    if (mode_ == Mode::kPlan) checkLimits(reinterpret_cast<const void*>(kKernel), shape);
    if (mode_ == Mode::kRun && shape.blocks > 0) launchFromHost(kKernel, shape, arguments...);
#elif defined(__CUDACC_RDC__)
    if (mode_ == Mode::kRun && shape.blocks > 0) {
      kKernel<<<shape.blocks, shape.threads, shape.sharedBytes, stream_>>>(arguments...);
      error_ = cudaGetLastError();
    }
#endif
    launches_ += shape.blocks > 0;
  }

  VULCU_BOTH void refuse(const char* reason) { refusal_ = reason; }

  // A kernel cannot ask about its device, so from there it has no feature and no shared memory.
  VULCU_BOTH bool hasFeature([[maybe_unused]] const char* name) const {
    int granted = 0;
#ifndef __CUDA_ARCH__
    int offered = 0;
    if (mode_ != Mode::kMeasureForKernel) vulcuGetFeature(&offered, &granted, currentDevice(), name);
#endif
    return granted != 0;
  }
  VULCU_BOTH int sharedBytes() const {
    int most = 0;
#ifndef __CUDA_ARCH__
    if (mode_ != Mode::kMeasureForKernel)
      cudaDeviceGetAttribute(&most, cudaDevAttrMaxSharedMemoryPerBlock, currentDevice());
#endif
    return most;
  }

  VULCU_BOTH bool deviceNameStartsWith([[maybe_unused]] const char* start) const {
#ifndef __CUDA_ARCH__
    static thread_local int known = -1;
    static thread_local cudaDeviceProp properties{};
    if (const int device = currentDevice(); std::exchange(known, device) != device)
      cudaGetDeviceProperties(&properties, device);
    if (mode_ != Mode::kMeasureForKernel) return std::string_view(properties.name).starts_with(start);
#endif
    return false;
  }

  VULCU_BOTH size_t workspaceBytes() const { return peak_; }
  VULCU_BOTH int launches() const { return launches_; }
  VULCU_BOTH const char* refusal() const { return refusal_; }
  VULCU_BOTH cudaError_t error() const { return error_; }

 private:
  static int currentDevice() {
    int device = 0;
    cudaGetDevice(&device);
    return device;
  }

  void checkLimits(const void* kernel, Shape shape) {
    cudaFuncAttributes limits{};
    error_ = cudaFuncGetAttributes(&limits, kernel);
    if (error_ != cudaSuccess) return;
    if (limits.maxThreadsPerBlock < shape.threads) refuse("the device's blocks have too few threads");
    if (static_cast<size_t>(limits.maxDynamicSharedSizeBytes) < shape.sharedBytes + kBytesForWarpCalls)
      refuse("the device has too little shared memory");
  }

  template <typename... Parameters>
  void launchFromHost(void (*kernel)(Parameters...), Shape shape,
                      const std::type_identity_t<Parameters>&... arguments) {
    if (launches_ != 0) error_ = vulcuStreamBarrier(stream_);
    if (error_ != cudaSuccess) return;
    void* addresses[] = {const_cast<Parameters*>(&arguments)...};
    error_ = cudaLaunchKernel(kernel, shape.blocks, shape.threads, addresses, shape.sharedBytes, stream_);
  }

  Mode mode_ = Mode::kRun;
  cudaStream_t stream_ = nullptr;
  size_t workspace_ = 0, used_ = 0, peak_ = 0;
  int launches_ = 0;
  const char* refusal_ = nullptr;
  cudaError_t error_ = cudaSuccess;
};

}  // namespace vulcu::builtin
