// cuRAND's host API. A generator has many streams, each a subsequence, which give their numbers in turn.
#include <memory>

#include "stretches.cuh"

using namespace vulcu::libraries;

struct curandGenerator_st {
  curandRngType_t type;
  bool isOnHost;
  curandOrdering_t ordering = CURAND_ORDERING_PSEUDO_DEFAULT;
  unsigned long long seed = 0, offset = 0;
  cudaStream_t stream = nullptr;
  std::shared_ptr<void> states = {};
  bool isSeeded = false;
  unsigned long long position = 0;  // in turns, or for Philox in words

  uint32_t streams() const {
    return type == CURAND_RNG_PSEUDO_MRG32K3A && ordering != CURAND_ORDERING_PSEUDO_LEGACY ? 81920 : 4096;
  }
};

namespace {

template <typename Work>
__global__ void eachStreamKernel(Work work, Index count) {
  const Index stream = Index{blockIdx.x} * blockDim.x + threadIdx.x;
  if (stream < count) work(stream);
}

template <typename... Arguments>
curandStatus_t launch(curandGenerator_t generator, void (*kernel)(Arguments...), Index blocks, int threads,
                      Arguments... arguments) {
  void* addresses[] = {&arguments...};
  const cudaError_t code = taken(cudaLaunchKernel(kernel, blocks, threads, addresses, 0, generator->stream));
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

// Gives as much as it can in stretches, and leaves the rest in `filling`.
template <typename T, typename Draw>
curandStatus_t fillInStretches(curandGenerator_t generator, Filling<curandStateXORWOW, T, Draw>& filling) {
  constexpr Index kCount = kInTurn<Draw, curandStateXORWOW>;
  const Index ofAll = kCount * kStretches * filling.streams, turns = filling.n / ofAll;
  if (generator->isOnHost || turns < kLeastStretch ||
      reinterpret_cast<size_t>(filling.output) % (kCount * sizeof(T)) != 0)
    return CURAND_STATUS_SUCCESS;
  const curandStatus_t status =
      launch(generator, stretchesKernel<T, Draw>, filling.streams / kStretchedStreams, kThreads, filling,
             stretchesOf(turns, turns * kWordsOfTurn<Draw>));
  vulcuStreamBarrier(generator->stream);
  filling.output += turns * ofAll;
  filling.n -= turns * ofAll;
  return status;
}

template <typename State>
curandStatus_t seed(curandGenerator_t generator) {
  const uint32_t streams = generator->streams();
  if (!generator->states && generator->isOnHost) {
    generator->states = std::make_shared<State[]>(streams);
  } else if (void* memory = nullptr; !generator->states) {
    if (taken(cudaMalloc(&memory, streams * sizeof(State))) != cudaSuccess)
      return CURAND_STATUS_ALLOCATION_FAILED;
    generator->states = {memory, cudaFree};
  }
  const curandStatus_t status = forEachStream(generator, streams,
                                              Seeding<State>{static_cast<State*>(generator->states.get()),
                                                             generator->seed, generator->offset, streams});
  generator->isSeeded = status == CURAND_STATUS_SUCCESS;
  return status;
}

// Calls `work` with the generator's states, once they are seeded.
template <typename Work>
curandStatus_t withStates(curandGenerator_t generator, const Work& work) {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  const auto use = [&]<typename State>(State*) {
    const curandStatus_t status = generator->isSeeded ? CURAND_STATUS_SUCCESS : seed<State>(generator);
    return status != CURAND_STATUS_SUCCESS ? status : work(static_cast<State*>(generator->states.get()));
  };
  if (generator->type == CURAND_RNG_PSEUDO_PHILOX4_32_10) return work(static_cast<Philox*>(nullptr));
  if (generator->type == CURAND_RNG_PSEUDO_MRG32K3A) return use(static_cast<curandStateMRG32k3a*>(nullptr));
  return use(static_cast<curandStateXORWOW*>(nullptr));
}

template <typename T, typename Draw>
curandStatus_t generate(curandGenerator_t generator, T* output, size_t n, Draw draw) {
  return withStates(generator, [&]<typename State>(State* states) {
    constexpr Index kCount = kInTurn<Draw, State>;
    const auto count = static_cast<Index>(n);
    if constexpr (std::is_same_v<State, Philox>) {
      constexpr unsigned kWords = sizeof(T) / 4;
      const unsigned long long first = generator->position / kWords + generator->position % kWords;
      const auto skipped = static_cast<Index>(first % kCount);
      generator->position = (first + n) * kWords;
      return forEachStream(
          generator, piecesOf(skipped + count, kCount),
          CountedFilling<T, Draw>{output, count, skipped, generator->seed, first / kCount, draw});
    } else {
      const uint32_t streams = generator->streams(), next = generator->position % streams;
      generator->position = next + piecesOf(count, kCount);
      Filling<State, T, Draw> filling{states, output, count, streams, next, draw};
      if constexpr (std::is_same_v<State, curandStateXORWOW> && kWordsOfTurn<Draw> > 0) {
        if (const curandStatus_t status = fillInStretches(generator, filling)) return status;
      }
      return forEachStream(generator, lesser(piecesOf(filling.n, kCount), streams), filling);
    }
  });
}

template <typename T>
curandStatus_t generateNormal(curandGenerator_t generator, T* output, size_t n, Normal<T> draw) {
  // The others make normal numbers in pairs, and keep no spare one.
  return generator != nullptr && n % 2 != 0 && generator->type != CURAND_RNG_PSEUDO_PHILOX4_32_10
             ? CURAND_STATUS_LENGTH_NOT_MULTIPLE
             : generate(generator, output, n, draw);
}

curandStatus_t create(curandGenerator_t* generator, curandRngType_t type, bool isOnHost) {
  if (generator == nullptr) return CURAND_STATUS_INITIALIZATION_FAILED;
  if (type != CURAND_RNG_PSEUDO_DEFAULT && type != CURAND_RNG_PSEUDO_XORWOW &&
      type != CURAND_RNG_PSEUDO_MRG32K3A && type != CURAND_RNG_PSEUDO_PHILOX4_32_10) {
    return CURAND_STATUS_TYPE_ERROR;
  }
  *generator = new curandGenerator_st{type, isOnHost};
  return CURAND_STATUS_SUCCESS;
}

template <typename T>
curandStatus_t restartWith(curandGenerator_t generator, T curandGenerator_st::* member, T value) {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  generator->*member = value;
  generator->position = generator->offset;
  generator->isSeeded = false;
  return CURAND_STATUS_SUCCESS;
}

}  // namespace

curandStatus_t curandCreateGenerator(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, false);
}
curandStatus_t curandCreateGeneratorHost(curandGenerator_t* generator, curandRngType_t type) {
  return create(generator, type, true);
}

curandStatus_t curandDestroyGenerator(curandGenerator_t generator) {
  const curandStatus_t status = generator != nullptr ? CURAND_STATUS_SUCCESS : CURAND_STATUS_NOT_INITIALIZED;
  delete generator;
  return status;
}

curandStatus_t curandGetVersion(int* version) {
  if (version == nullptr) return CURAND_STATUS_OUT_OF_RANGE;
  *version = CURAND_VERSION;
  return CURAND_STATUS_SUCCESS;
}
curandStatus_t curandGetProperty(libraryPropertyType type, int* value) {
  const int parts[] = {CURAND_VER_MAJOR, CURAND_VER_MINOR, CURAND_VER_PATCH};
  if (value == nullptr || static_cast<unsigned>(type) > PATCH_LEVEL) return CURAND_STATUS_OUT_OF_RANGE;
  *value = parts[type];
  return CURAND_STATUS_SUCCESS;
}

curandStatus_t curandSetStream(curandGenerator_t generator, cudaStream_t stream) {
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  generator->stream = stream;
  return CURAND_STATUS_SUCCESS;
}
curandStatus_t curandSetPseudoRandomGeneratorSeed(curandGenerator_t generator, unsigned long long seed) {
  return restartWith(generator, &curandGenerator_st::seed, seed);
}
curandStatus_t curandSetGeneratorOffset(curandGenerator_t generator, unsigned long long offset) {
  return restartWith(generator, &curandGenerator_st::offset, offset);
}
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) {
  if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC)
    return CURAND_STATUS_OUT_OF_RANGE;
  if (generator != nullptr) generator->states.reset();
  return restartWith(generator, &curandGenerator_st::ordering, ordering);
}
curandStatus_t curandGenerateSeeds(curandGenerator_t generator) {
  return withStates(generator, [](void*) { return CURAND_STATUS_SUCCESS; });
}

curandStatus_t curandGenerate(curandGenerator_t generator, unsigned int* output, size_t n) {
  return generate(generator, output, n, Words());
}
curandStatus_t curandGenerateUniform(curandGenerator_t generator, float* output, size_t n) {
  return generate(generator, output, n, Uniform<float>());
}
curandStatus_t curandGenerateUniformDouble(curandGenerator_t generator, double* output, size_t n) {
  return generate(generator, output, n, Uniform<double>());
}
curandStatus_t curandGenerateNormal(curandGenerator_t generator, float* output, size_t n, float mean,
                                    float deviation) {
  return generateNormal(generator, output, n, {mean, deviation, false});
}
curandStatus_t curandGenerateNormalDouble(curandGenerator_t generator, double* output, size_t n, double mean,
                                          double deviation) {
  return generateNormal(generator, output, n, {mean, deviation, false});
}
curandStatus_t curandGenerateLogNormal(curandGenerator_t generator, float* output, size_t n, float mean,
                                       float deviation) {
  return generateNormal(generator, output, n, {mean, deviation, true});
}
curandStatus_t curandGenerateLogNormalDouble(curandGenerator_t generator, double* output, size_t n,
                                             double mean, double deviation) {
  return generateNormal(generator, output, n, {mean, deviation, true});
}
curandStatus_t curandGeneratePoisson(curandGenerator_t generator, unsigned int* output, size_t n,
                                     double lambda) {
  constexpr double kMostMean = 400000;
  return lambda > 0 && lambda <= kMostMean ? generate(generator, output, n, Poisson{lambda})
                                           : CURAND_STATUS_OUT_OF_RANGE;
}
