// A generator has many streams, each a subsequence, which give their numbers in turn.
#pragma once

#include <memory>
#include <new>
#include <vector>

#include "draws.cuh"

struct curandGenerator_st {
  curandRngType_t type;
  bool isOnHost;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned long long seed = 0, offset = 0;
  cudaStream_t stream = nullptr;
  std::shared_ptr<void> states = {};
  std::vector<std::shared_ptr<void>> retired = {};  // which graphs or enqueued work may still use
  bool isSeeded = false;
  unsigned long long position = 0;  // in turns, or for Philox in words

  void retireStates() {
    if (states) retired.push_back(std::move(states));
  }
  uint32_t streams() const {
    return type == CURAND_RNG_PSEUDO_MRG32K3A && ordering != CURAND_ORDERING_PSEUDO_LEGACY ? 81920 : 4096;
  }
};

namespace vulcu::libraries {

template <typename Work>
__global__ void eachStreamKernel(Work work, Index count) {
  const Index stream = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (stream < count) work(stream);
}

template <typename... Arguments>
curandStatus_t launch(curandGenerator_t generator, void (*kernel)(Arguments...), Index blocks, int threads,
                      Arguments... arguments) {
  void* addresses[] = {&arguments...};
  // Each kernel takes up the state that the last one left, also among unordered launches.
  cudaError_t code = taken(vulcuStreamBarrier(generator->stream));
  if (code == cudaSuccess)
    code = taken(cudaLaunchKernel(kernel, blocks, threads, addresses, 0, generator->stream));
  if (code == cudaErrorNoKernelImageForDevice) return CURAND_STATUS_DOUBLE_PRECISION_REQUIRED;
  return code == cudaSuccess ? CURAND_STATUS_SUCCESS : CURAND_STATUS_LAUNCH_FAILURE;
}

template <typename Work>
curandStatus_t forEachStream(curandGenerator_t generator, Index count, Work work) {
  // Small blocks spread few streams over the whole device.
  const int block = count <= 8192 ? kWarp : count <= 1 << 17 ? 4 * kWarp : kThreads;
  if (generator->isOnHost || count == 0) {
    for (Index stream = 0; stream < count; ++stream) work(stream);
    return CURAND_STATUS_SUCCESS;
  }
  return launch(generator, eachStreamKernel<Work>, piecesOf(count, block), block, work, count);
}

template <typename State>
curandStatus_t seed(curandGenerator_t generator) try {
  constexpr bool kIsPhilox = std::is_same_v<State, Philox>;
  const uint32_t streams = kIsPhilox ? 1 : generator->streams();
  if (!generator->states && generator->isOnHost) {
    generator->states = std::make_shared<State[]>(streams);
  } else if (void* memory = nullptr; !generator->states) {
    if (taken(cudaMalloc(&memory, streams * sizeof(State))) != cudaSuccess)
      return CURAND_STATUS_ALLOCATION_FAILED;
    generator->states = {memory, cudaFree};
  }
  void* const states = generator->states.get();
  const curandStatus_t status = [&] {
    if constexpr (kIsPhilox) {
      return forEachStream(
          generator, 1,
          Advancing{{generator->position, nullptr}, static_cast<unsigned long long*>(states), 0, 1});
    } else {
      return forEachStream(
          generator, streams,
          Seeding<State>{static_cast<State*>(states), generator->seed, generator->offset, streams});
    }
  }();
  generator->isSeeded = status == CURAND_STATUS_SUCCESS;
  return status;
} catch (const std::bad_alloc&) {
  return CURAND_STATUS_ALLOCATION_FAILED;
}

inline bool isCaptured(curandGenerator_t generator) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  if (!generator->isOnHost) taken(cudaStreamIsCapturing(generator->stream, &status));
  return status != cudaStreamCaptureStatusNone;
}

// Or else each replay would start from the seed again.
template <typename State>
curandStatus_t seedOutsideCapture(curandGenerator_t generator) {
  generator->retireStates();  // first, since it may throw
  cudaStream_t aside = nullptr;
  if (taken(cudaStreamCreateWithFlags(&aside, cudaStreamNonBlocking)) != cudaSuccess)
    return CURAND_STATUS_INITIALIZATION_FAILED;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeRelaxed;
  cudaThreadExchangeStreamCaptureMode(&mode);
  std::swap(generator->stream, aside);
  const curandStatus_t status = seed<State>(generator);
  std::swap(generator->stream, aside);
  const cudaError_t code = taken(cudaStreamSynchronize(aside));
  cudaStreamDestroy(aside);
  cudaThreadExchangeStreamCaptureMode(&mode);
  return code != cudaSuccess ? CURAND_STATUS_LAUNCH_FAILURE : status;
}

// Calls `work` with the generator's states, once they are seeded.
template <typename Work>
curandStatus_t withStates(curandGenerator_t generator, const Work& work) try {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  const auto use = [&]<typename State>(State*) {
    curandStatus_t status = CURAND_STATUS_SUCCESS;
    if (!generator->isSeeded && isCaptured(generator)) {
      status = seedOutsideCapture<State>(generator);
    } else if (!generator->isSeeded && !std::is_same_v<State, Philox>) {
      status = seed<State>(generator);
    }
    return status != CURAND_STATUS_SUCCESS ? status : work(static_cast<State*>(generator->states.get()));
  };
  if (generator->type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return use(static_cast<Philox*>(nullptr));
  if (generator->type == CURAND_RNG_PSEUDO_MRG32K3A) return use(static_cast<curandStateMRG32k3a*>(nullptr));
  return use(static_cast<curandStateXORWOW*>(nullptr));
} catch (const std::bad_alloc&) {
  return CURAND_STATUS_ALLOCATION_FAILED;
}

}  // namespace vulcu::libraries
