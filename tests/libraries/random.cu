// cuRAND. The fixed numbers are what NVIDIA's library gives.
#include <curand_kernel.h>

#include <array>
#include <cmath>
#include <set>

#ifdef __VULCU__
#include <vulcu/c/streams.h>
#endif

#include "../conformance/harness.h"

using namespace harness;

#define CHECK_RAND(call) CHECK_EQ(call, CURAND_STATUS_SUCCESS)

template <typename State>
__global__ void drawWords(u32* words, u64 seed, u64 subsequence, u64 offset) {
  State state, stepped;
  curand_init(seed, subsequence, offset + threadIdx.x, &state);
  curand_init(seed, subsequence, offset, &stepped);
  for (u32 i = 0; i < threadIdx.x; ++i) curand(&stepped);
  const u32 word = curand(&state);
  words[threadIdx.x] = word == curand(&stepped) ? word : 0;
}

template <typename State>
static void checkStream(std::array<u64, 2> digests) {
  const Buffer<u32> words(64);
  for (const int far : {0, 1}) {
    drawWords<State><<<1, 64>>>(words, far != 0 ? 0xFEDCBA9876543210 : 0, far * ((u64{1} << 50) + 77),
                                far * u64{0x123456789ABCDEF});
    u64 digest = 0;
    for (const u32 word : words.read()) digest = fold(digest, word);
    CHECK_EQ(digest, digests[far]);
  }
}

TEST(random, device_streams_once) {
  checkStream<curandStateXORWOW_t>({0x2905DE3BAD00C560, 0xE357AF4806E3178B});
  checkStream<curandStatePhilox4_32_10_t>({0xDF3A395E99DE0F8F, 0xC688532B2505CE8B});
  checkStream<curandStateMRG32k3a_t>({0xAA5F94DE68818E46, 0x938A75AC6029BECA});
}

// Within five standard errors, for any kurtosis up to 9.
template <typename T>
static void checkMoments(const std::vector<T>& numbers, double mean, double variance) {
  double sum = 0, squares = 0;
  for (const double number : numbers) sum += number - mean, squares += (number - mean) * (number - mean);
  const auto count = static_cast<double>(numbers.size());
  CHECK(std::abs(sum / count) < 5 * std::sqrt(variance / count));
  CHECK(std::abs(squares / count / variance - 1) < 5 * std::sqrt(8 / count));
}

template <typename State>
__global__ void drawNumbers(float* uniform, float* normal, float* logNormal) {
  State state;
  curand_init(7, threadIdx.x, 0, &state);
  for (int at = threadIdx.x; at < 1 << 15; at += blockDim.x) {
    uniform[at] = curand_uniform(&state);
    normal[at] = curand_normal(&state);
    logNormal[at] = logf(curand_log_normal(&state, 1, 0.5F));
  }
}

TEST(random, device_distributions_once) {
  const Buffer<float> uniform(1 << 15), normal(1 << 15), logNormal(1 << 15);
  for (const auto kernel : {drawNumbers<curandState>, drawNumbers<curandStatePhilox4_32_10_t>,
                            drawNumbers<curandStateMRG32k3a>}) {
    kernel<<<1, 64>>>(uniform, normal, logNormal);
    checkMoments(uniform.read(), 0.5, 1 / 12.0);
    checkMoments(normal.read(), 0, 1);
    checkMoments(logNormal.read(), 1, 0.25);
  }
}

// A pair's second number serves only a call for the same distribution, and keeps the first call's mean.
template <typename State, typename Real>
__global__ void mixDistributions(Real* sum, u32* nextWord) {
  State state;
  curand_init(1, 0, 0, &state);
  for (u32 i = 0; i < 32; ++i) {
    const bool logarithmic = (0x9E3779B9U >> i & 1) != 0;
    const auto mean = static_cast<Real>(i % 2);
    if constexpr (sizeof(Real) == sizeof(float))
      *sum += logarithmic ? curand_log_normal(&state, mean, 0.5F) : curand_normal(&state);
    else
      *sum += logarithmic ? curand_log_normal_double(&state, mean, 0.5) : curand_normal_double(&state);
  }
  *nextWord = curand(&state);
}

template <typename State, typename Real>
static void checkMixture(Real expectedSum, u32 expectedWord) {
  const Buffer<Real> sum(1, 0);
  const Buffer<u32> nextWord(1, 0);
  mixDistributions<State, Real><<<1, 1>>>(sum, nextWord);
  CHECK(std::abs(sum.read()[0] - expectedSum) < 0.02);
  CHECK_EACH(nextWord, expectedWord);
}

TEST(random, mixed_distributions_of_floats_once) {
  checkMixture<curandStateXORWOW_t>(51.6563F, 0x343B0D49);
  checkMixture<curandStatePhilox4_32_10_t>(46.3096F, 0x46E075A2);
  checkMixture<curandStateMRG32k3a_t>(52.4349F, 0x7B40B6F8);
}

TEST(random, mixed_distributions_of_doubles_once) {
  needDoubles();
  checkMixture<curandStateXORWOW_t>(61.4072, 0x0A065223);
  checkMixture<curandStatePhilox4_32_10_t>(50.4103, 0xBAE01791);
  checkMixture<curandStateMRG32k3a_t>(52.4349, 0x7B40B6F8);
}

constexpr curandRngType_t kTypes[] = {CURAND_RNG_PSEUDO_DEFAULT, CURAND_RNG_PSEUDO_PHILOX4_32_10,
                                      CURAND_RNG_PSEUDO_MRG32K3A};
constexpr int kCount = 300002;

TEST(random, generators_go_on_where_they_stopped_once) {
  const u64 digests[] = {0x978CD364F8F26F30, 0x25CB2CFFDC90CDFD, 0x52B0E757283FBE99};
  for (int which = 0; which < 3; ++which) {
    curandGenerator_t generator = nullptr;
    const Buffer<u32> words(kCount);
    CHECK_RAND(curandCreateGenerator(&generator, kTypes[which]));
    CHECK_RAND(curandSetPseudoRandomGeneratorSeed(generator, 77));
    CHECK_RAND(curandSetGeneratorOffset(generator, 5));
    CHECK_RAND(curandGenerate(generator, words, 6));
    CHECK_RAND(curandGenerate(generator, words + 6, kCount - 6));
    u64 digest = 0;
    for (const u32 word : words.read()) digest = fold(digest, word);
    CHECK_EQ(digest, digests[which]);
    CHECK_EQ(curandGenerateNormal(generator, static_cast<float*>(words.data()), 3, 0, 1),
             kTypes[which] == CURAND_RNG_PSEUDO_PHILOX4_32_10 ? CURAND_STATUS_SUCCESS
                                                              : CURAND_STATUS_LENGTH_NOT_MULTIPLE);
    CHECK_RAND(curandDestroyGenerator(generator));
  }
}

TEST(random, generators_on_the_host_agree) {
  for (const curandRngType_t type : kTypes) {
    curandGenerator_t onDevice = nullptr, onHost = nullptr;
    const Buffer<float> numbers(9000);
    std::vector<float> expected(9000);
    CHECK_RAND(curandCreateGenerator(&onDevice, type));
    CHECK_RAND(curandCreateGeneratorHost(&onHost, type));
    CHECK_RAND(curandGenerateNormal(onDevice, numbers, 9000, 1, 2));
    CHECK_RAND(curandGenerateNormal(onHost, expected.data(), 9000, 1, 2));
    const std::vector<float> got = numbers.read();
    for (int i = 0; i < 9000; ++i) CHECK(std::abs(got[i] - expected[i]) < 2e-3);
    CHECK_RAND(curandDestroyGenerator(onDevice));
    CHECK_RAND(curandDestroyGenerator(onHost));
  }
}

TEST(random, philox_goes_on_after_an_odd_count_once) {
  const float expected[] = {-0.924662F, 0.991138F,  -0.482069F, 0,
                            -0.617609F, -0.425344F, 1.06759F,   -0.231496F};
  const Buffer<float> numbers(8, 0.0F);
  curandGenerator_t generator = nullptr;
  CHECK_RAND(curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_PHILOX4_32_10));
  CHECK_RAND(curandGenerateNormal(generator, numbers, 3, 0, 1));
  CHECK_RAND(curandGenerateNormal(generator, numbers + 4, 4, 0, 1));
  const std::vector<float> got = numbers.read();
  for (int i = 0; i < 8; ++i) CHECK(std::abs(got[i] - expected[i]) < 2e-3);
  CHECK_RAND(curandDestroyGenerator(generator));
}

// NVIDIA promises nothing of this.
#ifdef __VULCU__
TEST(random, each_replay_gives_new_numbers_once) {
  for (const curandRngType_t type : kTypes) {
    curandGenerator_t generator = nullptr;
    cudaStream_t stream = nullptr;
    cudaGraph_t graph = nullptr;
    cudaGraphExec_t commands = nullptr;
    const Buffer<u32> words(7);
    CHECK_OK(cudaStreamCreate(&stream));
    CHECK_RAND(curandCreateGenerator(&generator, type));
    CHECK_RAND(curandSetStream(generator, stream));
    CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    CHECK_RAND(curandGenerate(generator, words, 7));
    CHECK_OK(cudaStreamEndCapture(stream, &graph));
    CHECK_OK(cudaGraphInstantiate(&commands, graph));
    std::set<u32> seen;
    for (int turn = 0; turn < 3; ++turn) {
      if (turn < 2) CHECK_OK(cudaGraphLaunch(commands, stream));
      if (turn == 2) CHECK_RAND(curandGenerate(generator, words, 7));
      for (const u32 word : words.read()) CHECK(seen.insert(word).second);
    }
    CHECK_OK(cudaGraphExecDestroy(commands));
    CHECK_OK(cudaGraphDestroy(graph));
    CHECK_RAND(curandDestroyGenerator(generator));
    CHECK_OK(cudaStreamDestroy(stream));
  }
}
#endif

// A device splits a long run among more threads. The second run shows where the first left the streams.
template <typename T, typename Generate>
static void checkLongRuns(Generate generate, double tolerance) {
  constexpr size_t kLong = 2400006;
  curandGenerator_t onDevice = nullptr, onHost = nullptr;
  CHECK_RAND(curandCreateGenerator(&onDevice, CURAND_RNG_PSEUDO_XORWOW));
  CHECK_RAND(curandCreateGeneratorHost(&onHost, CURAND_RNG_PSEUDO_XORWOW));
  const Buffer<T> numbers(kLong);
  std::vector<T> expected(kLong);
  for (int run = 0; run < 2; ++run) {
    CHECK_RAND(generate(onDevice, numbers.get(), kLong));
    CHECK_RAND(generate(onHost, expected.data(), kLong));
    const std::vector<T> got = numbers.read();
    for (size_t i = 0; i < kLong; ++i)
      CHECK(std::abs(static_cast<double>(got[i]) - expected[i]) <= tolerance);
  }
  CHECK_RAND(curandDestroyGenerator(onDevice));
  CHECK_RAND(curandDestroyGenerator(onHost));
}

TEST(random, long_runs) {
  checkLongRuns<u32>(curandGenerate, 0);
  checkLongRuns<float>([](auto... first) { return curandGenerateNormal(first..., 0, 1); }, 2e-3);
  needDoubles();
  checkLongRuns<double>(curandGenerateUniformDouble, 1e-15);
  checkLongRuns<double>([](auto... first) { return curandGenerateNormalDouble(first..., 0, 1); }, 1e-9);
}

TEST(random, generated_distributions) {
  needDoubles();
  const Buffer<float> floats(kCount);
  const Buffer<double> doubles(kCount);
  const Buffer<u32> counts(kCount);
  for (const curandRngType_t type : kTypes) {
    curandGenerator_t generator = nullptr;
    CHECK_RAND(curandCreateGenerator(&generator, type));
    CHECK_RAND(curandGenerateUniform(generator, floats, kCount));
    checkMoments(floats.read(), 0.5, 1 / 12.0);
    CHECK_RAND(curandGenerateLogNormal(generator, floats, kCount, 0, 0.25F));
    checkMoments(floats.read(), std::exp(1 / 32.0), std::expm1(1 / 16.0) * std::exp(1 / 16.0));
    CHECK_RAND(curandGenerateUniformDouble(generator, doubles, kCount));
    checkMoments(doubles.read(), 0.5, 1 / 12.0);
    CHECK_RAND(curandGenerateNormalDouble(generator, doubles, kCount, 3, 2));
    checkMoments(doubles.read(), 3, 4);
    for (const double mean : {0.5, 17.0, 1000.0}) {
      CHECK_RAND(curandGeneratePoisson(generator, counts, kCount, mean));
      checkMoments(counts.read(), mean, mean);
    }
    CHECK_RAND(curandDestroyGenerator(generator));
  }
}

#ifdef __VULCU__
TEST(random, calls_keep_their_order_among_unordered_launches_once) {
  constexpr size_t kCount = 50000, kCalls = 4;
  for (const curandRngType_t type : {CURAND_RNG_PSEUDO_XORWOW, CURAND_RNG_PSEUDO_MRG32K3A}) {
    std::vector<u32> numbers[2];
    for (const int unordered : {0, 1}) {
      const Buffer<u32> words(kCount * kCalls);
      curandGenerator_t generator = nullptr;
      CHECK_RAND(curandCreateGenerator(&generator, type));
      CHECK_RAND(curandSetGeneratorOrdering(generator, CURAND_ORDERING_PSEUDO_LEGACY));
      CHECK_OK(vulcuSetUnordered(nullptr, unordered));
      for (size_t call = 0; call < kCalls; ++call)
        CHECK_RAND(curandGenerate(generator, words + call * kCount, kCount));
      CHECK_OK(vulcuSetUnordered(nullptr, 0));
      numbers[unordered] = words.read();
      CHECK_RAND(curandDestroyGenerator(generator));
    }
    CHECK(numbers[0] == numbers[1]);
  }
}
#endif
