// cuRAND's host API.
#include "generator.cuh"
#include "stretches.cuh"

using namespace vulcu::libraries;

namespace {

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
  filling.output += turns * ofAll;
  filling.n -= turns * ofAll;
  return status;
}

template <typename T, typename Draw>
curandStatus_t generate(curandGenerator_t generator, T* output, size_t n, Draw draw) {
  return withStates(generator, [&]<typename State>(State* states) {
    constexpr Index kCount = kInTurn<Draw, State>;
    const auto count = static_cast<Index>(n);
    if constexpr (std::is_same_v<State, Philox>) {
      constexpr unsigned kWords = sizeof(T) / 4;
      const Position position{generator->position,
                              generator->isSeeded ? reinterpret_cast<unsigned long long*>(states) : nullptr};
      const curandStatus_t status =
          forEachStream(generator, n > 0 ? piecesOf(count + kCount - 1, kCount) : 0,
                        CountedFilling<T, Draw>{output, count, generator->seed, position, draw});
      if (position.stored == nullptr) Advancing{position, &generator->position, n, kWords}(0);
      if (position.stored == nullptr || status != CURAND_STATUS_SUCCESS) return status;
      return forEachStream(generator, 1, Advancing{position, position.stored, n, kWords});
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
  *generator = new (std::nothrow) curandGenerator_st{type, isOnHost};
  return *generator != nullptr ? CURAND_STATUS_SUCCESS : CURAND_STATUS_ALLOCATION_FAILED;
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
curandStatus_t curandSetGeneratorOrdering(curandGenerator_t generator, curandOrdering_t ordering) try {
  if (ordering < CURAND_ORDERING_PSEUDO_BEST || ordering > CURAND_ORDERING_PSEUDO_DYNAMIC)
    return CURAND_STATUS_OUT_OF_RANGE;
  if (generator == nullptr) return CURAND_STATUS_NOT_INITIALIZED;
  const uint32_t streams = generator->streams();
  restartWith(generator, &curandGenerator_st::ordering, ordering);
  if (generator->streams() != streams) generator->retireStates();
  return CURAND_STATUS_SUCCESS;
} catch (const std::bad_alloc&) {
  return CURAND_STATUS_ALLOCATION_FAILED;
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
