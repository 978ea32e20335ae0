// cuBLAS, cuFFT and cuRAND: the same calls of vulcu's libraries and of NVIDIA's.
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>

#include "../harness.h"

using namespace bench;

#define REQUIRE_DONE(call) \
  if (const int status = (call)) fail("%s returned %d", #call, status)

static cublasHandle_t blas() {
  static cublasHandle_t handle = nullptr;
  if (handle == nullptr) REQUIRE_DONE(cublasCreate(&handle));
  return handle;
}

constexpr Eighths kLeft{1}, kRight{2};

template <typename T, typename U>
static Measurement gemm(cudaDataType input, int m, int n, int k, int batch,
                        cublasOperation_t transa = CUBLAS_OP_N) {
  m = sized(m, 40), n = sized(n, 24), k = sized(k, 16), batch = sized(batch, 2);
  const size_t sizeOfA = size_t{1} * m * k, sizeOfB = size_t{1} * k * n, sizeOfC = size_t{1} * m * n;
  const Array<T> a(sizeOfA * batch, kLeft), b(sizeOfB * batch, kRight);
  Array<U> c(sizeOfC * batch);
  const U one = 1, zero = 0;
  const bool isDouble = sizeof(U) == 8, isPlain = transa == CUBLAS_OP_N;
  const double seconds = timeOnDevice(
      [&] {
        REQUIRE_DONE(cublasGemmStridedBatchedEx(
            blas(), transa, CUBLAS_OP_N, m, n, k, &one, a, input, isPlain ? m : k, sizeOfA, b, input, k,
            sizeOfB, &zero, c, isDouble ? CUDA_R_64F : CUDA_R_32F, m, sizeOfC, batch,
            isDouble ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
      },
      c);
  expectValues(c,
               [&](size_t at) {
                 const size_t p = at / sizeOfC, i = at % m, j = at % sizeOfC / m;
                 double sum = 0;
                 for (size_t l = 0; l < static_cast<size_t>(k); ++l)
                   sum += kLeft(p * sizeOfA + (isPlain ? l * m + i : i * k + l)) *
                          kRight(p * sizeOfB + j * k + l);
                 return sum;
               },
               {0, 256});
  return flops(seconds, 2.0 * sizeOfC * k * batch);
}

#define GEMMS(group, T, U, type)                                                                     \
  BENCHMARK(group, group##_square) { return gemm<T, U>(type, 4096, 4096, 4096, 1); }                 \
  BENCHMARK(group, group##_transposed) { return gemm<T, U>(type, 3072, 8192, 768, 1, CUBLAS_OP_T); } \
  BENCHMARK(group, group##_skinny) { return gemm<T, U>(type, 8192, 64, 8192, 1); }                   \
  BENCHMARK(group, group##_odd) { return gemm<T, U>(type, 3001, 2999, 3003, 1); }                    \
  BENCHMARK(group, group##_batched) { return gemm<T, U>(type, 256, 256, 256, 512); }
GEMMS(sgemm, float, float, CUDA_R_32F)
GEMMS(hgemm, __half, float, CUDA_R_16F)
GEMMS(dgemm, double, double, CUDA_R_64F)

static Measurement gemv(cublasOperation_t trans, int m, int n) {
  m = sized(m, 40), n = sized(n, 24);
  const bool isPlain = trans == CUBLAS_OP_N;
  const Array<float> a(size_t{1} * m * n, kLeft), x(isPlain ? n : m, kRight);
  Array<float> y(isPlain ? m : n);
  const float one = 1, zero = 0;
  const double seconds =
      timeOnDevice([&] { REQUIRE_DONE(cublasSgemv(blas(), trans, m, n, &one, a, m, x, 1, &zero, y, 1)); }, y);
  expectValues(y,
               [&](size_t i) {
                 double sum = 0;
                 for (size_t j = 0; j < x.size(); ++j)
                   sum += kLeft(isPlain ? j * m + i : i * m + j) * kRight(j);
                 return sum;
               },
               {0, 64});
  return bandwidth(seconds, a.bytes());
}

BENCHMARK(level12, gemv_square) { return gemv(CUBLAS_OP_N, 8192, 8192); }
BENCHMARK(level12, gemv_transposed) { return gemv(CUBLAS_OP_T, 8192, 8192); }
BENCHMARK(level12, gemv_skinny) { return gemv(CUBLAS_OP_N, 1 << 19, 128); }
BENCHMARK(level12, gemv_odd) { return gemv(CUBLAS_OP_T, 8191, 8193); }

BENCHMARK(level12, axpy) {
  const int n = sized(1 << 26, 999);
  const Array<float> x(n, kLeft);
  Array<float> y(n, kRight);
  const float two = 2;
  const double seconds =
      timeOnDevice([&] { REQUIRE_DONE(cublasSaxpy(blas(), n, &two, x, 1, y, 1)); }, [&] { y.fill(kRight); });
  expectValues(y, [&](size_t i) { return 2 * kLeft(i) + kRight(i); });
  return bandwidth(seconds, 3.0 * x.bytes());
}

BENCHMARK(level12, dot) {
  const int n = sized(1 << 26, 999);
  const Array<float> x(n, kLeft), y(n, kRight);
  float result = 0;
  const double seconds =
      timeOnHost(sized(21, 1), [&] { REQUIRE_DONE(cublasSdot(blas(), n, x, 1, y, 1, &result)); });
  double sum = 0;
  for (int i = 0; i < n; ++i) sum += kLeft(i) * kRight(i);
  if (std::fabs(result - sum) > 1e-5 * std::fabs(sum)) fail("the sum is %g, not %g", result, sum);
  return bandwidth(seconds, 2.0 * x.bytes());
}

// The first point of the last transform is the sum of its inputs, and the second that times a wave.
static Measurement transform(std::vector<int> n, cufftType type = CUFFT_C2C) {
  size_t points = 1;
  for (int& length : n) points *= length = sized(length, 12);
  const int batch = sized((1 << 25) / points, 2), parts = type == CUFFT_R2C ? 1 : 2, width = n.back();
  const size_t outputs = parts == 1 ? points / width * (width / 2 + 1) : points;
  const Array<float> x(points * batch * parts, kLeft);
  Array<float> y(outputs * batch * 2);
  cufftHandle plan = 0;
  REQUIRE_DONE(cufftPlanMany(&plan, n.size(), n.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch));
  const double seconds = timeOnDevice(
      [&] {
        REQUIRE_DONE(parts == 1
                         ? cufftExecR2C(plan, x, y.as<cufftComplex>())
                         : cufftExecC2C(plan, x.as<cufftComplex>(), y.as<cufftComplex>(), CUFFT_FORWARD));
      },
      y);
  cufftDestroy(plan);
  expectNoPoison(y, y.bytes(), sizeof(float));
  std::vector<double> columns(width * parts);
  for (size_t i = 0; i < points * parts; ++i)
    columns[i % columns.size()] += kLeft((batch - 1) * points * parts + i);
  float got[4] = {};
  REQUIRE_OK(cudaMemcpy(got, y + (batch - 1) * outputs * 2, sizeof got, cudaMemcpyDeviceToHost));
  for (int k = 0; k < 2; ++k) {
    double real = 0;
    for (int i = 0; i < width; ++i) {
      const double angle = 2 * M_PI * i * k / width;
      real += columns[i * parts] * std::cos(angle) + (parts == 2 ? columns[2 * i + 1] * std::sin(angle) : 0);
    }
    if (std::fabs(got[2 * k] - real) > 1e-5 * std::fabs(real) + 1e-4 * std::sqrt(points))
      fail("point %d is %g, not %g", k, got[2 * k], real);
  }
  return bandwidth(seconds, x.bytes() + y.bytes());
}

BENCHMARK(fft_twos, of_256) { return transform({256}); }
BENCHMARK(fft_twos, of_4096) { return transform({4096}); }
BENCHMARK(fft_twos, of_1048576) { return transform({1 << 20}); }
BENCHMARK(fft_twos, of_1024_squared) { return transform({1024, 1024}); }
BENCHMARK(fft_twos, of_256_cubed) { return transform({256, 256, 256}); }
BENCHMARK(fft_twos, of_1024_reals) { return transform({1024}, CUFFT_R2C); }
BENCHMARK(fft_others, of_1000) { return transform({1000}); }
BENCHMARK(fft_others, of_1009) { return transform({1009}); }
BENCHMARK(fft_others, of_1080_by_1920) { return transform({1080, 1920}); }

static Measurement draw(curandRngType_t type, bool isNormal) {
  const int n = sized(1 << 26, 1 << 14), sample = 1 << 14;
  Array<float> numbers(n);
  curandGenerator_t generator = nullptr;
  REQUIRE_DONE(curandCreateGenerator(&generator, type));
  const double seconds = timeOnDevice(
      [&] {
        REQUIRE_DONE(isNormal ? curandGenerateNormal(generator, numbers, n, 0, 1)
                              : curandGenerateUniform(generator, numbers, n));
      },
      numbers);
  curandDestroyGenerator(generator);
  expectNoPoison(numbers, numbers.bytes(), sizeof(float));
  std::vector<float> last(sample);
  REQUIRE_OK(cudaMemcpy(last.data(), numbers + n - sample, sample * sizeof(float), cudaMemcpyDeviceToHost));
  double squares = 0;
  for (const float number : last) squares += number * number / sample;
  if (std::fabs(squares * (isNormal ? 1 : 3) - 1) > 0.06) fail("the mean square is %g", squares);
  return elements(seconds, n);
}

BENCHMARK(random, xorwow_uniform) { return draw(CURAND_RNG_PSEUDO_XORWOW, false); }
BENCHMARK(random, xorwow_normal) { return draw(CURAND_RNG_PSEUDO_XORWOW, true); }
BENCHMARK(random, philox_uniform) { return draw(CURAND_RNG_PSEUDO_PHILOX4_32_10, false); }
BENCHMARK(random, philox_normal) { return draw(CURAND_RNG_PSEUDO_PHILOX4_32_10, true); }
BENCHMARK(random, mrg_uniform) { return draw(CURAND_RNG_PSEUDO_MRG32K3A, false); }
BENCHMARK(random, mrg_normal) { return draw(CURAND_RNG_PSEUDO_MRG32K3A, true); }
