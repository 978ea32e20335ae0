// cuFFT, against the defining sums.
#include <cufftXt.h>

#include <complex>
#include <numeric>

#include "../conformance/harness.h"

using namespace harness;
using Number = std::complex<double>;

#define CHECK_FFT(call) CHECK_EQ(call, CUFFT_SUCCESS)

struct Case {
  std::vector<int> n;
  int batch;
  bool isInPlace;
  int stride = 0;  // with one, the rows also have gaps
};

// Where the points of a case lie, counted in reals.
struct Layout {
  std::vector<int> embed;
  int width, stride, parts, distance;

  Layout(const Case& test, bool isReal, bool isHalf)
      : embed(test.n),
        width(isHalf ? test.n.back() / 2 + 1 : test.n.back()),
        stride(std::max(test.stride, 1)),
        parts(isReal ? 1 : 2) {
    embed.back() = test.stride != 0 ? width + 3 : isReal && test.isInPlace ? width / 2 * 2 + 2 : width;
    distance = std::accumulate(embed.begin(), embed.end(), stride, std::multiplies<>());
  }
  int at(int p, int row, int i) const { return (p * distance + (row * embed.back() + i) * stride) * parts; }
};

template <typename R>
static void checkCase(const Case& test, bool isOfReals) {
  const int width = test.n.back(),
            points = std::accumulate(test.n.begin(), test.n.end(), 1, std::multiplies<>());
  Layout time(test, isOfReals, false), frequency(test, false, isOfReals);
  std::vector<R> x(std::max(time.at(test.batch, 0, 0), frequency.at(test.batch, 0, 0)));
  for (size_t i = 0; i < x.size(); ++i) x[i] = static_cast<R>(noise(i) % 2001) / 1000 - 1;
  const Buffer<R> first(x), other(x);
  const Buffer<R>& second = test.isInPlace ? first : other;
  const auto run = [&](Layout& from, Layout& to, R* input, R* output, int direction) {
    const int kind = !isOfReals ? CUFFT_C2C : direction == CUFFT_FORWARD ? CUFFT_R2C : CUFFT_C2R;
    std::vector<int> n = test.n;
    cufftHandle plan = 0;
    CHECK_FFT(cufftPlanMany(
        &plan, static_cast<int>(n.size()), n.data(), test.stride != 0 ? from.embed.data() : nullptr,
        from.stride, from.distance, test.stride != 0 ? to.embed.data() : nullptr, to.stride, to.distance,
        static_cast<cufftType>(kind | (sizeof(R) == 8 ? CUFFT_Z2Z - CUFFT_C2C : 0)), test.batch));
    CHECK_FFT(cufftXtExec(plan, input, output, direction));
    CHECK_OK(cudaDeviceSynchronize());
    CHECK_FFT(cufftDestroy(plan));
  };
  const auto pointOf = [](const std::vector<R>& data, const Layout& layout, int p, int row, int i) {
    return Number(data[layout.at(p, row, i)], layout.parts == 2 ? data[layout.at(p, row, i) + 1] : 0);
  };
  const double tolerance = (sizeof(R) == 4 ? 4e-6 : 1e-13) * std::sqrt(points);

  run(time, frequency, first, second, CUFFT_FORWARD);
  const std::vector<R> spectrum = second.read();
  for (u32 sample = 0; sample < 48; ++sample) {
    const int p = noise(sample) % test.batch, row = noise(sample + 99) % (points / width),
              i = noise(sample + 999) % frequency.width;
    Number sum = 0;
    for (int at = 0; at < points; ++at) {
      double turns = 0;
      for (int axis = test.n.size() - 1, one = at, other = row * width + i; axis >= 0;
           one /= test.n[axis], other /= test.n[axis], --axis)
        turns += static_cast<double>(1LL * (one % test.n[axis]) * (other % test.n[axis]) % test.n[axis]) /
                 test.n[axis];
      sum += pointOf(x, time, p, at / width, at % width) * std::polar(1.0, -2 * M_PI * turns);
    }
    CHECK(std::abs(pointOf(spectrum, frequency, p, row, i) - sum) <= tolerance);
  }
  run(frequency, time, second, first, CUFFT_INVERSE);
  const std::vector<R> back = first.read();
  for (int at = 0; at < test.batch * points; ++at) {
    const int p = at / points, row = at % points / width, i = at % width;
    CHECK(std::abs(pointOf(back, time, p, row, i) - 1.0 * points * pointOf(x, time, p, row, i)) <=
          tolerance * std::sqrt(points));
  }
}

template <typename R>
static void checkLayouts() {
  for (const Case& test : {Case{{12}, 3, true},
                           {{101}, 2, false},
                           {{6, 15}, 2, true},
                           {{3, 5, 14}, 1, false},
                           {{7, 10}, 3, false, 2}}) {
    for (const bool isOfReals : {false, true}) checkCase<R>(test, isOfReals);
  }
}

template <typename R>
static void checkTwos() {
  for (int bits = 3; bits <= 14; ++bits) {
    for (const bool isOfReals : {false, true}) checkCase<R>({{1 << bits}, 3, bits % 2 == 0}, isOfReals);
  }
  for (int bits = 5; bits <= 10; ++bits) checkCase<R>({{1 << bits, 9}, 1, false}, false);
  checkCase<R>({{16, 32, 64}, 1, true}, false);
  checkCase<R>({{2048, 16}, 1, false}, true);
}

// Each factor, repeated and mixed; lengths that just fill a block, and lengths of two passes.
template <typename R>
static void checkSmallPrimes() {
  for (const int length : {1, 121, 169, 243, 1000, 1920, 2548, 3584, 5120, 6006, 30030})
    checkCase<R>({{length}, 3, length % 2 == 0}, length % 3 == 0);
  checkCase<R>({{1080, 6}, 1, true}, false);
  checkCase<R>({{1500, 10}, 2, false}, true);
}

// With a large prime: lengths whose convolution just fits a block or just does not, on each axis.
template <typename R>
static void checkLargePrimes() {
  for (const int length : {17, 34, 509, 1021, 2039, 2053})
    checkCase<R>({{length}, 3, length % 4 == 1}, length % 3 == 2);
  checkCase<R>({{19, 23}, 2, true}, false);
  checkCase<R>({{37, 6}, 2, false}, true);
}

TEST(fft, large_primes) { checkLargePrimes<float>(); }
TEST(fft, small_primes) { checkSmallPrimes<float>(); }
TEST(fft, layouts_single) { checkLayouts<float>(); }
TEST(fft, powers_of_two) { checkTwos<float>(); }
TEST(fft, doubles) {
  needDoubles();
  checkLayouts<double>();
  checkTwos<double>();
  checkSmallPrimes<double>();
  checkLargePrimes<double>();
}

// NVIDIA asks for reals to be aligned as complex numbers are.
#ifdef __VULCU__
TEST(fft, reals_need_only_their_own_alignment) {
  constexpr int kLength = 64;
  std::vector<float> numbers(kLength + 1);
  for (int i = 0; i <= kLength; ++i) numbers[i] = static_cast<float>(noise(i) % 16);
  const Buffer<float> x(numbers), spectrum(kLength + 2), back(kLength + 1, 0.0F);
  for (const cufftType type : {CUFFT_R2C, CUFFT_C2R}) {
    cufftHandle plan = 0;
    CHECK_FFT(cufftPlan1d(&plan, kLength, type, 1));
    auto* points = static_cast<cufftComplex*>(spectrum.data());
    CHECK_FFT(type == CUFFT_R2C ? cufftExecR2C(plan, x + 1, points) : cufftExecC2R(plan, points, back + 1));
    CHECK_FFT(cufftDestroy(plan));
  }
  const std::vector<float> got = back.read();
  for (int i = 1; i <= kLength; ++i) CHECK(std::fabs(got[i] / kLength - numbers[i]) < 1e-4);
}
#endif

TEST(fft, plain_plans_and_wrong_calls_once) {
  const Buffer<float> data(12, 1.0F);
  auto* points = static_cast<cufftComplex*>(data.data());
  cufftHandle plan = 0;
  CHECK_EQ(cufftPlan1d(&plan, 0, CUFFT_C2C, 1), CUFFT_INVALID_SIZE);
  CHECK_FFT(cufftPlan2d(&plan, 2, 3, CUFFT_C2C));
  CHECK_FFT(cufftExecC2C(plan, points, points, CUFFT_FORWARD));
  const std::vector<float> got = data.read();
  for (int i = 0; i < 12; ++i) CHECK(std::abs(got[i] - (i < 2 ? 6 : 0)) < 1e-5);
  CHECK_FFT(cufftDestroy(plan));
  CHECK_EQ(cufftExecC2C(plan, points, points, CUFFT_FORWARD), CUFFT_INVALID_PLAN);
}
