// cuBLAS's levels 2 and 3, and cuBLASLt.
#include <cublasLt.h>

#include "matrices.h"

template <typename T>
static Matrices<T> before(cublasOperation_t operation, int rows, int columns, int gap, int batch = 1) {
  return operation == CUBLAS_OP_N ? Matrices<T>(rows, columns, gap, batch)
                                  : Matrices<T>(columns, rows, gap, batch);
}

struct Problem {
  cublasOperation_t transa, transb;
  int m, n, k, gap, batch;

  template <typename T>
  Number sum(Matrices<T>& a, Matrices<T>& b, int i, int j, int p) const {
    Number total = 0;
    for (int l = 0; l < k; ++l) total += a.after(transa, i, l, p) * b.after(transb, l, j, p);
    return total;
  }
  template <typename Visit>
  void forEach(Visit visit) const {
    for (int at = 0; at < batch * m * n; ++at) visit(at % m, at / m % n, at / m / n);
  }
};

constexpr Problem kProblems[] = {{CUBLAS_OP_N, CUBLAS_OP_N, 132, 68, 40, 0, 1},
                                 {CUBLAS_OP_T, CUBLAS_OP_N, 5, 3, 1031, 1, 2},
                                 {CUBLAS_OP_N, CUBLAS_OP_C, 67, 129, 17, 3, 3},
                                 {CUBLAS_OP_C, CUBLAS_OP_T, 8, 16, 0, 8, 1}};

template <typename T>
static void gemm() {
  for (const Problem& p : kProblems) {
    Blas blas(kPointerModes[p.batch % 2]);
    Matrices<T> a = before<T>(p.transa, p.m, p.k, p.gap, p.batch),
                b = before<T>(p.transb, p.k, p.n, p.gap, p.batch), c(p.m, p.n, p.gap, p.batch);
    const Number factor = numberOf(storedAs<T>({2, -1}));
    const T *alpha = blas.scalar<T>(factor), *beta = blas.scalar<T>(-3);
    CHECK_BLAS(p.batch == 1 ? BLAS(gemm)(blas, p.transa, p.transb, p.m, p.n, p.k, alpha, a, a.ld, b, b.ld,
                                         beta, c, c.ld)
               : p.batch == 2
                   ? BLAS(gemmBatched)(blas, p.transa, p.transb, p.m, p.n, p.k, alpha, a.list(), a.ld,
                                       b.list(), b.ld, beta, c.list(), c.ld, p.batch)
                   : BLAS(gemmStridedBatched)(blas, p.transa, p.transb, p.m, p.n, p.k, alpha, a, a.ld,
                                              a.stride, b, b.ld, b.stride, beta, c, c.ld, c.stride, p.batch));
    p.forEach([&](int i, int j, int q) { c(i, j, q) = factor * p.sum(a, b, i, j, q) - 3.0 * c(i, j, q); });
    c.check(__LINE__);
  }
}
TEST_EACH_TYPE(products, gemm)

template <typename T, typename U, typename Scale>
static void gemmEx(cudaDataType input, cudaDataType output, cublasComputeType_t compute, const Problem& p) {
  Blas blas(kPointerModes[p.batch % 2]);
  Matrices<T> a = before<T>(p.transa, p.m, p.k, p.gap, p.batch),
              b = before<T>(p.transb, p.k, p.n, p.gap, p.batch);
  Matrices<U> c(p.m, p.n, p.gap, p.batch);
  CHECK_BLAS(cublasGemmStridedBatchedEx(blas, p.transa, p.transb, p.m, p.n, p.k, blas.scalar<Scale>(1), a,
                                        input, a.ld, a.stride, b, input, b.ld, b.stride,
                                        blas.scalar<Scale>(1), c, output, c.ld, c.stride, p.batch, compute,
                                        CUBLAS_GEMM_DEFAULT));
  p.forEach([&](int i, int j, int q) { c(i, j, q) += p.sum(a, b, i, j, q); });
  c.check(__LINE__);
}

TEST(products, narrow_floats) {
  for (const Problem& p : kProblems) {
    gemmEx<__half, __half, __half>(CUDA_R_16F, CUDA_R_16F, CUBLAS_COMPUTE_16F, p);
    gemmEx<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F, p);
    gemmEx<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F, p);
  }
}

TEST(products, of_bytes_once) {
  gemmEx<int8_t, int, int>(CUDA_R_8I, CUDA_R_32I, CUBLAS_COMPUTE_32I,
                           {CUBLAS_OP_T, CUBLAS_OP_N, 68, 12, 40, 4, 1});
}

TEST(products, of_bytes_as_floats) {
  gemmEx<int8_t, float, float>(CUDA_R_8I, CUDA_R_32F, CUBLAS_COMPUTE_32F,
                               {CUBLAS_OP_T, CUBLAS_OP_N, 68, 12, 40, 4, 1});
  Blas blas;
  const Buffer<char2> a(16, char2{1, 2}), b(16, char2{3, -1});
  const Buffer<cuComplex> c(16);
  CHECK_BLAS(cublasGemmEx(blas, CUBLAS_OP_C, CUBLAS_OP_N, 4, 4, 4, blas.scalar<cuComplex>(1), a, CUDA_C_8I, 4,
                          b, CUDA_C_8I, 4, blas.scalar<cuComplex>(0), c, CUDA_C_32F, 4, CUBLAS_COMPUTE_32F,
                          CUBLAS_GEMM_DEFAULT));
  for (const cuComplex sum : c.read()) CHECK(sum.x == 4 && sum.y == -28);
}

TEST(products, one_odd_factor_serves_a_batch) {
  const Problem p{CUBLAS_OP_N, CUBLAS_OP_N, 257, 257, 257, 0, 2};
  Blas blas;
  Matrices<float> a(p.m, p.k), b(p.k, p.n, 0, p.batch), c(p.m, p.n, 0, p.batch);
  CHECK_BLAS(cublasSgemmStridedBatched(blas, p.transa, p.transb, p.m, p.n, p.k, blas.scalar<float>(1), a,
                                       a.ld, 0, b, b.ld, b.stride, blas.scalar<float>(1), c, c.ld, c.stride,
                                       p.batch));
  p.forEach([&](int i, int j, int q) {
    for (int l = 0; l < p.k; ++l) c(i, j, q) += a(i, l).real() * b(l, j, q);
  });
  c.check(__LINE__);
}

// NVIDIA's library faults on these calls.
#ifdef __VULCU__
TEST(products, what_is_not_needed_is_not_read) {
  Blas blas(CUBLAS_POINTER_MODE_DEVICE);
  Matrices<float> c(4, 4);
  const float *two = blas.scalar<float>(2), *zero = blas.scalar<float>(0);
  CHECK_BLAS(cublasSgemmBatched(blas, CUBLAS_OP_N, CUBLAS_OP_N, 4, 4, 0, two, nullptr, 4, nullptr, 4, two,
                                c.list(), 4, 1));
  for (int at = 0; at < 16; ++at) c(at % 4, at / 4) *= 2;
  c.check(__LINE__);
  const Buffer<float> singular(16, 0.0F), b(16, 1.0F);
  CHECK_BLAS(cublasStrsm(blas, CUBLAS_SIDE_LEFT, CUBLAS_FILL_MODE_LOWER, CUBLAS_OP_N, CUBLAS_DIAG_NON_UNIT, 4,
                         4, zero, singular, 4, b, 4));
  for (const float x : b.read()) CHECK(x == 0);
}
#endif

TEST(products, gemv_of_narrow_floats) {
  Blas blas;
  Matrices<__half> a(40, 24, 0, 2), x(48, 1, 0, 2);
  Matrices<float> y(40, 1, 0, 2);
  Matrices<__nv_bfloat16> b(24, 40, 0, 2), u(24, 1, 0, 2), v(80, 1, 0, 2);
  const float one = 1;
  CHECK_BLAS(cublasHSSgemvBatched(blas, CUBLAS_OP_N, 40, 24, &one, a.list(), a.ld, x.list(), 2, &one,
                                  y.list(), 1, 2));
  CHECK_BLAS(cublasTSTgemvStridedBatched(blas, CUBLAS_OP_T, 24, 40, &one, b, b.ld, b.stride, u, 1, u.stride,
                                         &one, v, 2, v.stride, 2));
  for (int at = 0; at < 2 * 40 * 24; ++at) {
    const int j = at % 24, i = at / 24 % 40, p = at / 24 / 40;
    y(i, 0, p) += a(i, j, p) * x(2 * j, 0, p);
    v(2 * i, 0, p) += b(j, i, p) * u(j, 0, p);
  }
  y.check(__LINE__);
  v.check(__LINE__);
}

TEST(products, beta_of_0_reads_nothing_and_wrong_calls_fail_once) {
  Blas blas(CUBLAS_POINTER_MODE_DEVICE);
  const Buffer<float> ones(4, 1.0F), c(4, NAN);
  const float *one = blas.scalar<float>(1), *zero = blas.scalar<float>(0);
  const auto call = [&](cublasHandle_t handle, int m, int lda) {
    return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, m, 2, 2, one, ones, lda, ones, 2, zero, c, 2);
  };
  CHECK_BLAS(call(blas, 2, 2));
  CHECK_EACH(c, 2.0F);
  CHECK_EQ(call(blas, -1, 2), CUBLAS_STATUS_INVALID_VALUE);
  CHECK_EQ(call(blas, 2, 1), CUBLAS_STATUS_INVALID_VALUE);
  CHECK_EQ(call(nullptr, 2, 2), CUBLAS_STATUS_NOT_INITIALIZED);
  CHECK_EQ(cublasGemmEx(blas, CUBLAS_OP_N, CUBLAS_OP_N, 2, 2, 2, one, ones, CUDA_R_32F, 2, ones, CUDA_R_16F,
                        2, zero, c, CUDA_R_32F, 2, CUDA_R_32F, CUBLAS_GEMM_DEFAULT),
           CUBLAS_STATUS_NOT_SUPPORTED);
}

template <typename T>
static void gemv() {
  for (const cublasOperation_t trans : kOperations) {
    for (const auto& [m, n, incx, incy, batch] :
         {std::tuple(300, 1031, 1, 1, 1), {7, 33, -2, 3, 1}, {5, 9, 1, 2, 2}}) {
      Blas blas(kPointerModes[batch % 2]);
      Matrices<T> a = before<T>(trans, m, n, 1, batch), x(2 * n, 1, 0, batch), y(3 * m, 1, 0, batch);
      const int rows = trans == CUBLAS_OP_N ? m : n, columns = m + n - rows;
      const T *alpha = blas.scalar<T>(2), *beta = blas.scalar<T>(-1);
      CHECK_BLAS(batch == 1 ? BLAS(gemv)(blas, trans, rows, columns, alpha, a, a.ld, x, incx, beta, y, incy)
                            : BLAS(gemvBatched)(blas, trans, rows, columns, alpha, a.list(), a.ld, x.list(),
                                                incx, beta, y.list(), incy, batch));
      for (int at = 0; at < batch * m; ++at) {
        Number& result = y.at(at % m, m, incy, at / m) *= -1;
        for (int j = 0; j < n; ++j)
          result += 2.0 * a.after(trans, at % m, j, at / m) * x.at(j, n, incx, at / m);
      }
      y.check(__LINE__);
    }
  }
}
TEST_EACH_TYPE(products, gemv)

template <typename T>
static void updates() {
  Blas blas;
  Matrices<T> a(70, 70, 2), b(70, 70), c(70, 70, 1), x(140, 1), y(70, 1);
  const T *two = blas.scalar<T>(2), *three = blas.scalar<T>(3);
  CHECK_BLAS(BLAS(geam)(blas, CUBLAS_OP_C, CUBLAS_OP_N, 70, 33, two, a, a.ld, three, b, b.ld, c, c.ld));
  CHECK_BLAS(
      pick<T>(cublasSger, cublasDger, cublasCgerc, cublasZgerc)(blas, 70, 33, two, x, 2, y, -1, c, c.ld));
  for (int at = 0; at < 70 * 33; ++at) {
    const int i = at % 70, j = at / 70;
    c(i, j) = 2.0 * std::conj(a(j, i)) + 3.0 * b(i, j) + 2.0 * x(2 * i) * std::conj(y(32 - j));
  }
  for (const cublasFillMode_t uplo : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
    const cublasOperation_t trans = kOperations[uplo];
    CHECK_BLAS(BLAS(syrk)(blas, uplo, trans, 70, 9, two, a, a.ld, three, c, c.ld));
    const Problem p{trans, kOperations[1 - uplo], 70, 70, 9, 0, 1};
    p.forEach([&](int i, int j, int) {
      if (uplo == CUBLAS_FILL_MODE_LOWER ? i >= j : i <= j)
        c(i, j) = 2.0 * p.sum(a, a, i, j, 0) + 3.0 * c(i, j);
    });
    c.check(__LINE__);
  }
}
TEST_EACH_TYPE(products, updates)

template <typename T>
static void trsm() {
  for (int choice = 0; choice < 12; ++choice) {
    const auto side = static_cast<cublasSideMode_t>(choice % 2);
    const auto uplo = static_cast<cublasFillMode_t>(choice / 2 % 2);
    const cublasOperation_t trans = kOperations[choice / 4];
    const bool isLeft = side == CUBLAS_SIDE_LEFT, isUnit = choice % 3 == 0;
    const int m = 37, n = 21, order = isLeft ? m : n;
    Blas blas(kPointerModes[choice % 5 % 2]);
    Matrices<T> a(order, order, 1), x(m, n, 2), b(m, n, 2);
    for (int at = 0; at < order * order; ++at)
      a(at % order, at / order) = a(at % order, at / order) / 32.0 + (at % (order + 1) == 0 ? 2.0 : 0);
    a.upload();
    for (int at = 0; at < order * order; ++at) {
      const int i = at % order, j = at / order;
      if (i == j ? isUnit : (i < j) == (uplo == CUBLAS_FILL_MODE_LOWER)) a(i, j) = i == j;
    }
    const Problem p{isLeft ? trans : CUBLAS_OP_N, isLeft ? CUBLAS_OP_N : trans, m, n, order, 0, 1};
    p.forEach([&](int i, int j, int) { b(i, j) = p.sum(isLeft ? a : x, isLeft ? x : a, i, j, 0) / 2.0; });
    b.upload();
    CHECK_BLAS(BLAS(trsm)(blas, side, uplo, trans, isUnit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT, m, n,
                          blas.scalar<T>(2), a, a.ld, b, b.ld));
    p.forEach([&](int i, int j, int) { b(i, j) = x(i, j); });
    b.check(__LINE__, 1e-5);
  }
}
TEST_EACH_TYPE(solvers, trsm)

template <typename T>
static void getrf() {
  constexpr int kOrder = 19;
  const Blas blas;
  Matrices<T> a(kOrder, kOrder, 1, 2), lu(kOrder, kOrder, 1, 2);
  for (int i = 0; i < kOrder; ++i) a(i, 4, 1) = 0;
  a.upload();
  CHECK_OK(cudaMemcpy(lu, a, 2 * a.stride * sizeof(T), cudaMemcpyDefault));
  const Buffer<int> pivots(2 * kOrder), info(2);
  CHECK_BLAS(BLAS(getrfBatched)(blas, kOrder, lu.list(), lu.ld, pivots, info, 2));
  CHECK_EACH(info, i == 0 ? 0 : 5);
  lu.download();
  const std::vector<int> rows = pivots.read();
  for (int j = 0; j < kOrder; ++j) {
    for (int i = 0; i < kOrder; ++i) std::swap(a(i, j), a(rows[i] - 1, j));
    for (int i = 0; i < kOrder; ++i) {
      Number sum = 0;
      for (int k = 0; k <= std::min(i, j); ++k) sum += (k == i ? 1.0 : lu(i, k)) * lu(k, j);
      checkNear(sum, a(i, j), 2e-5, __LINE__);
    }
  }
}
TEST_EACH_TYPE(solvers, getrf)

TEST(lt, epilogues_once) {
  cublasLtHandle_t handle = nullptr;
  CHECK_BLAS(cublasLtCreate(&handle));
  for (const cublasLtEpilogue_t epilogue : {CUBLASLT_EPILOGUE_DEFAULT, CUBLASLT_EPILOGUE_RELU_BIAS,
                                            CUBLASLT_EPILOGUE_GELU_BIAS, CUBLASLT_EPILOGUE_GELU}) {
    const Problem p{CUBLAS_OP_T, CUBLAS_OP_N, 72, 16, 8, 0, 1};
    Matrices<float> a(p.k, p.m), b(p.k, p.n), c(p.m, p.n), d(p.m, p.n), bias(p.m, 1);
    const float* biases = (epilogue & CUBLASLT_EPILOGUE_BIAS) != 0 ? bias : static_cast<float*>(nullptr);
    const float alpha = 0.25F, beta = 1;
    cublasLtMatmulDesc_t operation = nullptr;
    cublasLtMatrixLayout_t ofA = nullptr, ofB = nullptr, ofC = nullptr;
    cublasLtMatmulPreference_t preference = nullptr;
    CHECK_BLAS(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F));
    CHECK_BLAS(
        cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &p.transa, sizeof p.transa));
    CHECK_BLAS(
        cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_EPILOGUE, &epilogue, sizeof epilogue));
    CHECK_BLAS(
        cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_BIAS_POINTER, &biases, sizeof biases));
    CHECK_EQ(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSA, &p.transa, 1),
             CUBLAS_STATUS_INVALID_VALUE);
    CHECK_BLAS(cublasLtMatrixLayoutCreate(&ofA, CUDA_R_32F, p.k, p.m, a.ld));
    CHECK_BLAS(cublasLtMatrixLayoutCreate(&ofB, CUDA_R_32F, p.k, p.n, b.ld));
    CHECK_BLAS(cublasLtMatrixLayoutCreate(&ofC, CUDA_R_32F, p.m, p.n, c.ld));
    CHECK_BLAS(cublasLtMatmulPreferenceCreate(&preference));
    cublasLtMatmulHeuristicResult_t chosen{};
    int found = 0;
    CHECK_BLAS(cublasLtMatmulAlgoGetHeuristic(handle, operation, ofA, ofB, ofC, ofC, preference, 1, &chosen,
                                              &found));
    CHECK_EQ(found, 1);
    CHECK_BLAS(cublasLtMatmul(handle, operation, &alpha, a, ofA, b, ofB, &beta, c, ofC, d, ofC, &chosen.algo,
                              nullptr, 0, nullptr));
    p.forEach([&](int i, int j, int) {
      const double x =
          (0.25 * p.sum(a, b, i, j, 0) + c(i, j) + ((epilogue & CUBLASLT_EPILOGUE_BIAS) != 0 ? bias(i) : 0))
              .real();
      const double gelu = x / 2 * (1 + std::tanh(0.7978845608 * (x + 0.044715 * x * x * x)));
      d(i, j) = (epilogue & CUBLASLT_EPILOGUE_GELU) != 0   ? gelu
                : (epilogue & CUBLASLT_EPILOGUE_RELU) != 0 ? std::max(x, 0.0)
                                                           : x;
    });
    d.check(__LINE__, 1e-3);
    for (cublasLtMatrixLayout_t layout : {ofA, ofB, ofC}) CHECK_BLAS(cublasLtMatrixLayoutDestroy(layout));
    CHECK_BLAS(cublasLtMatmulPreferenceDestroy(preference));
    CHECK_BLAS(cublasLtMatmulDescDestroy(operation));
  }
  CHECK_BLAS(cublasLtDestroy(handle));
}
