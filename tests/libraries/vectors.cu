// cuBLAS's level 1, and its handles.
#include "matrices.h"

template <typename T>
using Real = std::conditional_t<std::is_same_v<T, float> || std::is_same_v<T, cuComplex>, float, double>;

template <typename T>
static void changes() {
  for (const cublasPointerMode_t mode : kPointerModes) {
    for (const auto& [n, incx, incy] : {std::tuple(1031, 1, 1), {37, 3, -2}, {0, 1, 1}}) {
      Blas blas(mode);
      Matrices<T> x(3200, 1), y(3200, 1);
      const Number alpha = numberOf(storedAs<T>({-2, 1})), s = numberOf(storedAs<T>({0.5, 2}));
      CHECK_BLAS(BLAS(axpy)(blas, n, blas.scalar<T>(alpha), x, incx, y, incy));
      CHECK_BLAS(BLAS(swap)(blas, n, x, incx, y, incy));
      CHECK_BLAS(BLAS(scal)(blas, n, blas.scalar<T>(alpha), x, incx));
      CHECK_BLAS(pick<T>(cublasSscal, cublasDscal, cublasCsscal, cublasZdscal)(
          blas, n, blas.scalar<Real<T>>(3), x, incx));
      CHECK_BLAS(BLAS(rot)(blas, n, x, incx, y, incy, blas.scalar<Real<T>>(0.25), blas.scalar<T>(s)));
      for (int i = 0; i < n; ++i) {
        Number &one = x.at(i, n, incx), &other = y.at(i, n, incy);
        const Number first = 3.0 * alpha * (alpha * one + other), second = one;
        one = 0.25 * first + s * second;
        other = 0.25 * second - std::conj(s) * first;
      }
      x.check(__LINE__);
      y.check(__LINE__);
      CHECK_BLAS(BLAS(copy)(blas, n, y, incy, x, incx));
      for (int i = 0; i < n; ++i) x.at(i, n, incx) = y.at(i, n, incy);
      x.check(__LINE__);
    }
  }
}
TEST_EACH_TYPE(level1, changes)

template <typename T>
static void reductions() {
  for (const cublasPointerMode_t mode : kPointerModes) {
    for (const auto& [n, incx, incy] : {std::tuple(70001, 1, 1), {37, 3, -2}, {0, 1, 1}}) {
      Blas blas(mode);
      Matrices<T> x(70001, 1), y(70001, 1);
      Number plain = 0, conjugated = 0;
      double sizes = 0, squares = 0, most = -1, least = 9;
      int ofMost = 0, ofLeast = 0;
      for (int i = 0; i < n; ++i) {
        const Number one = x.at(i, n, incx);
        const double size = std::abs(one.real()) + std::abs(one.imag());
        plain += one * y.at(i, n, incy);
        conjugated += std::conj(one) * y.at(i, n, incy);
        sizes += size;
        squares += std::norm(one);
        if (size > most) most = size, ofMost = i + 1;
        if (size < least) least = size, ofLeast = i + 1;
      }
      T* dot = blas.scalar<T>(9);
      Real<T>* real = blas.scalar<Real<T>>(9);
      int* place = blas.scalar<int>(9);
      CHECK_BLAS(pick<T>(cublasSdot, cublasDdot, cublasCdotu, cublasZdotu)(blas, n, x, incx, y, incy, dot));
      checkNear(fetched(dot), plain, 0, __LINE__);
      CHECK_BLAS(pick<T>(cublasSdot, cublasDdot, cublasCdotc, cublasZdotc)(blas, n, x, incx, y, incy, dot));
      checkNear(fetched(dot), conjugated, 0, __LINE__);
      CHECK_BLAS(pick<T>(cublasSasum, cublasDasum, cublasScasum, cublasDzasum)(blas, n, x, incx, real));
      checkNear(fetched(real), sizes, 0, __LINE__);
      CHECK_BLAS(pick<T>(cublasSnrm2, cublasDnrm2, cublasScnrm2, cublasDznrm2)(blas, n, x, incx, real));
      checkNear(fetched(real), std::sqrt(squares), 1e-6, __LINE__);
      CHECK_BLAS(pick<T>(cublasIsamax, cublasIdamax, cublasIcamax, cublasIzamax)(blas, n, x, incx, place));
      CHECK_EQ(fetched(place).real(), ofMost * 1.0);
      CHECK_BLAS(pick<T>(cublasIsamin, cublasIdamin, cublasIcamin, cublasIzamin)(blas, n, x, incx, place));
      CHECK_EQ(fetched(place).real(), ofLeast * 1.0);
    }
  }
}
TEST_EACH_TYPE(level1, reductions)

template <typename T>
static void givens() {
  for (const cublasPointerMode_t mode : kPointerModes) {
    Blas blas(mode);
    const Number first = numberOf(storedAs<T>({3, 1})), second = numberOf(storedAs<T>({-4, 2}));
    T *a = blas.scalar<T>(first), *s = blas.scalar<T>();
    Real<T>* c = blas.scalar<Real<T>>();
    CHECK_BLAS(BLAS(rotg)(blas, a, blas.scalar<T>(second), c, s));
    checkNear(fetched(c) * first + fetched(s) * second, fetched(a), 1e-6, __LINE__);
    checkNear(fetched(c) * second, std::conj(fetched(s)) * first, 1e-6, __LINE__);
    checkNear(std::norm(fetched(a)), std::norm(first) + std::norm(second), 1e-6, __LINE__);
  }
}
TEST_EACH_TYPE(level1, givens)

TEST(level1, modified_rotations_once) {
  const Blas blas;
  for (const auto& [first, second] : {std::pair(2.0F, 1.0F), {1.0F, 9.0F}, {4e8F, 1e-9F}, {1e-9F, 4e8F}}) {
    float d1 = first, d2 = second, x1 = 3, param[5] = {};
    const float y1 = 2;
    CHECK_BLAS(cublasSrotmg(blas, &d1, &d2, &x1, &y1, param));
    const Buffer<float> pair(std::vector<float>{3, 2});
    CHECK_BLAS(cublasSrotm(blas, 1, pair, 1, pair + 1, 1, param));
    checkNear(pair.read()[0], x1, 1e-5, __LINE__);
    checkNear(pair.read()[1], 0, 1e-5, __LINE__);
    checkNear(d1 * x1 * x1, first * 9 + second * 4, 1e-5, __LINE__);
  }
}

TEST(level1, narrow_floats_once) {
  Blas blas;
  Matrices<__half> x(301, 1), y(301, 1);
  const float two = 2;
  __half result{};
  CHECK_BLAS(cublasScalEx(blas, 301, &two, CUDA_R_32F, x, CUDA_R_16F, 1, CUDA_R_32F));
  CHECK_BLAS(cublasAxpyEx(blas, 301, &two, CUDA_R_32F, x, CUDA_R_16F, 1, y, CUDA_R_16F, 1, CUDA_R_32F));
  Number dot = 0, squares = 0;
  for (int i = 0; i < 301; ++i) {
    y(i) += 2.0 * (x(i) *= 2);
    dot += x(i) * y(i);
    squares += x(i) * x(i);
  }
  y.check(__LINE__);
  CHECK_BLAS(cublasDotEx(blas, 301, x, CUDA_R_16F, 1, y, CUDA_R_16F, 1, &result, CUDA_R_16F, CUDA_R_32F));
  checkNear(numberOf(result), dot, 1e-3, __LINE__);
  CHECK_BLAS(cublasNrm2Ex(blas, 301, x, CUDA_R_16F, 1, &result, CUDA_R_16F, CUDA_R_32F));
  checkNear(numberOf(result), std::sqrt(squares), 1e-3, __LINE__);
  CHECK_EQ(cublasScalEx(blas, 301, &two, CUDA_R_32F, x, CUDA_R_8I, 1, CUDA_R_32F),
           CUBLAS_STATUS_NOT_SUPPORTED);
}

TEST(handles, copies_keep_their_gaps_once) {
  const Buffer<int> onDevice(9, 0);
  const int numbers[] = {1, 2, 3, 4, 5, 6};
  int back[4] = {};
  CHECK_BLAS(cublasSetMatrix(2, 3, sizeof(int), numbers, 2, onDevice, 3));
  CHECK_EACH(onDevice, i % 3 == 2 ? 0 : numbers[i / 3 * 2 + i % 3]);
  CHECK_BLAS(cublasGetVector(2, sizeof(int), onDevice + 1, 3, back, 2));
  CHECK(back[0] == 2 && back[1] == 0 && back[2] == 4);
  CHECK_EQ(cublasSetVector(2, sizeof(int), numbers, 0, onDevice, 1), CUBLAS_STATUS_INVALID_VALUE);
}

TEST(handles, calls_are_captured_once) {
  Blas blas(CUBLAS_POINTER_MODE_DEVICE);
  const Buffer<float> x(70001, 1.0F), y(70001, 0.0F), sum(1);
  cudaStream_t stream = nullptr, told = nullptr;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t commands = nullptr;
  CHECK_OK(cudaStreamCreate(&stream));
  CHECK_BLAS(cublasSetStream(blas, stream));
  CHECK_BLAS(cublasGetStream(blas, &told));
  CHECK(told == stream);
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK_BLAS(cublasSasum(blas, 70001, x, 1, sum));
  CHECK_BLAS(cublasSaxpy(blas, 70001, sum, x, 1, y, 1));
  CHECK_OK(cudaStreamEndCapture(stream, &graph));
  CHECK_OK(cudaGraphInstantiate(&commands, graph));
  for (int turn = 0; turn < 2; ++turn) CHECK_OK(cudaGraphLaunch(commands, stream));
  CHECK_EACH(y, 140002.0F);
  CHECK_OK(cudaGraphExecDestroy(commands));
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_OK(cudaStreamDestroy(stream));
}

#ifdef __VULCU__  // cuBLAS does not say what such a pointer does
TEST(level1, a_result_that_cannot_be_delivered_is_an_error) {
  Blas blas(CUBLAS_POINTER_MODE_HOST);
  Matrices<float> x(8, 1);
  float* tooSmall = nullptr;
  CHECK_EQ(cudaMalloc(&tooSmall, 2), cudaSuccess);
  CHECK_EQ(cublasSasum(blas, 8, x, 1, tooSmall), CUBLAS_STATUS_EXECUTION_FAILED);
  CHECK_EQ(cudaFree(tooSmall), cudaSuccess);
}
#endif
