// gemv, and the calls that make each element of a matrix by itself.
#include <optional>
#include <vulcu_kernels/gemv.cuh>

#include "products.cuh"

using namespace vulcu::libraries;

namespace {

// Factors of a `narrow` type make a product of matrices, whose result has the type `output`.
template <typename T>
cublasStatus_t gemv(cublasHandle_t handle, cublasOperation_t trans, int m, int n, const void* alpha, Matrix a,
                    Matrix x, int incx, const void* beta, Matrix y, int incy, int batch,
                    std::optional<cudaDataType> narrow = {}, cudaDataType output = {}) {
  VULCU_BLAS_NEEDS(m >= 0 && n >= 0 && batch >= 0 && isOperation(trans) && holds(a, CUBLAS_OP_N, m, n) &&
                   incx != 0 && incy != 0 && alpha != nullptr && beta != nullptr);
  if (m == 0 || n == 0) return CUBLAS_STATUS_SUCCESS;
  if (trans != CUBLAS_OP_N) m = std::exchange(n, m);
  y = asColumn(y, m, incy);
  if (narrow)
    return multiply(handle, {applied(trans, a),
                             asColumn(x, n, incx),
                             y,
                             y,
                             {},
                             m,
                             1,
                             n,
                             batch,
                             alpha,
                             beta,
                             *narrow,
                             output,
                             CUDA_R_32F});
  const Outcome<T> outcome{
      .to = y, .alpha = coefficientOf<T>(handle, alpha), .beta = coefficientOf<T>(handle, beta)};
  return run(handle, [&](Launcher& go) {
    blas::multiplyVector(go, applied(trans, a), asColumn(x, n, incx), outcome, batch, m,
                         isKnownZero(outcome.alpha) ? 0 : n);
  });
}

// The sum is an element of `a`, times one of `factor` if there is that.
template <typename T>
struct Updating {
  Matrix a, factor;
  Outcome<T> outcome;

  __device__ void operator()(Index, Index j, Index i) const {
    T sum{};
    if (!isZero(outcome.alpha.get())) sum = a.read<T>(0, i, j);
    if (!isZero(outcome.alpha.get()) && factor.data != nullptr) sum = sum * factor.read<T>(0, i, j);
    outcome.store(0, i, j, sum);
  }
};

template <typename T>
cublasStatus_t ger(cublasHandle_t handle, int m, int n, const void* alpha, const void* x, int incx,
                   const void* y, int incy, Matrix a, cublasOperation_t ofY) {
  VULCU_BLAS_NEEDS(m >= 0 && n >= 0 && holds(a, CUBLAS_OP_N, m, n) && incx != 0 && incy != 0 &&
                   alpha != nullptr);
  const Updating<T> update{asColumn({x}, m, incx),
                           applied(ofY, asColumn({y}, n, incy)),
                           {.to = a, .alpha = coefficientOf<T>(handle, alpha), .beta = {T{1}}}};
  return run(handle, [&](Launcher& go) { cells(go, {1, n, m}, update); });
}

template <typename T>
cublasStatus_t geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                    const void* alpha, Matrix a, const void* beta, Matrix b, Matrix c) {
  const auto isApart = [&](const Matrix& input, cublasOperation_t operation) {
    return input.data != c.data || (operation == CUBLAS_OP_N && input.across == c.across);
  };
  VULCU_BLAS_NEEDS(m >= 0 && n >= 0 && holds(a, transa, m, n) && holds(b, transb, m, n) &&
                   holds(c, CUBLAS_OP_N, m, n) && isApart(a, transa) && isApart(b, transb) &&
                   alpha != nullptr && beta != nullptr);
  const Updating<T> update{applied(transa, a),
                           {},
                           {.to = c,
                            .old = applied(transb, b),
                            .alpha = coefficientOf<T>(handle, alpha),
                            .beta = coefficientOf<T>(handle, beta)}};
  // Where a matrix is read across, a block covers a square, so that both ways fill their sectors.
  const int widthShift = transa == CUBLAS_OP_N && transb == CUBLAS_OP_N ? 8 : 4;
  return run(handle, [&](Launcher& go) { cells(go, {1, n, m, widthShift}, update); });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define ALL(P, T)                                                                                            \
  cublasStatus_t cublas##P##gemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,            \
                                    const T* alpha, const T* a, int lda, const T* x, int incx,               \
                                    const T* beta, T* y, int incy) {                                         \
    return gemv<Canonical<T>>(handle, trans, m, n, alpha, byColumns(a, lda), {x}, incx, beta, {y}, incy, 1); \
  }                                                                                                          \
  cublasStatus_t cublas##P##gemvBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,        \
                                        const T* alpha, const T* const a[], int lda, const T* const x[],     \
                                        int incx, const T* beta, T* const y[], int incy, int batch) {        \
    return gemv<Canonical<T>>(handle, trans, m, n, alpha, listedByColumns(a, lda), listedByColumns(x, 0),    \
                              incx, beta, listedByColumns(y, 0), incy, batch);                               \
  }                                                                                                          \
  cublasStatus_t cublas##P##gemvStridedBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n, \
                                               const T* alpha, const T* a, int lda, long long strideA,       \
                                               const T* x, int incx, long long strideX, const T* beta, T* y, \
                                               int incy, long long strideY, int batch) {                     \
    return gemv<Canonical<T>>(handle, trans, m, n, alpha, byColumns(a, lda, strideA),                        \
                              byColumns(x, 0, strideX), incx, beta, byColumns(y, 0, strideY), incy, batch);  \
  }                                                                                                          \
  cublasStatus_t cublas##P##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,  \
                                 int m, int n, const T* alpha, const T* a, int lda, const T* beta,           \
                                 const T* b, int ldb, T* c, int ldc) {                                       \
    return geam<Canonical<T>>(handle, transa, transb, m, n, alpha, byColumns(a, lda), beta,                  \
                              byColumns(b, ldb), byColumns(c, ldc));                                         \
  }
// NOLINTEND(bugprone-macro-parentheses)
ALL(S, float)
ALL(D, double)
ALL(C, cuComplex)
ALL(Z, cuDoubleComplex)

// NOLINTBEGIN(bugprone-macro-parentheses): T and U are types
#define NARROW(P, T, U, input, output)                                                                       \
  cublasStatus_t cublas##P##gemvBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,        \
                                        const float* alpha, const T* const a[], int lda, const T* const x[], \
                                        int incx, const float* beta, U* const y[], int incy, int batch) {    \
    return gemv<float>(handle, trans, m, n, alpha, listedByColumns(a, lda), listedByColumns(x, 0), incx,     \
                       beta, listedByColumns(y, 0), incy, batch, input, output);                             \
  }                                                                                                          \
  cublasStatus_t cublas##P##gemvStridedBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n, \
                                               const float* alpha, const T* a, int lda, long long strideA,   \
                                               const T* x, int incx, long long strideX, const float* beta,   \
                                               U* y, int incy, long long strideY, int batch) {               \
    return gemv<float>(handle, trans, m, n, alpha, byColumns(a, lda, strideA), byColumns(x, 0, strideX),     \
                       incx, beta, byColumns(y, 0, strideY), incy, batch, input, output);                    \
  }
// NOLINTEND(bugprone-macro-parentheses)
NARROW(HSH, __half, __half, CUDA_R_16F, CUDA_R_16F)
NARROW(HSS, __half, float, CUDA_R_16F, CUDA_R_32F)
NARROW(TST, __nv_bfloat16, __nv_bfloat16, CUDA_R_16BF, CUDA_R_16BF)
NARROW(TSS, __nv_bfloat16, float, CUDA_R_16BF, CUDA_R_32F)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define GER(name, T, ofY)                                                                                    \
  cublasStatus_t name(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, const T* y, \
                      int incy, T* a, int lda) {                                                             \
    return ger<Canonical<T>>(handle, m, n, alpha, x, incx, y, incy, byColumns(a, lda), ofY);                 \
  }
// NOLINTEND(bugprone-macro-parentheses)
GER(cublasSger, float, CUBLAS_OP_T)
GER(cublasDger, double, CUBLAS_OP_T)
GER(cublasCgeru, cuComplex, CUBLAS_OP_T)
GER(cublasCgerc, cuComplex, CUBLAS_OP_C)
GER(cublasZgeru, cuDoubleComplex, CUBLAS_OP_T)
GER(cublasZgerc, cuDoubleComplex, CUBLAS_OP_C)
