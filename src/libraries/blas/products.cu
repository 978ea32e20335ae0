// Products, and the solvers, which share their kernels: in two files those would be compiled twice.
#include <vulcu_kernels/gemm.cuh>
#include <vulcu_kernels/solvers.cuh>

#include "products.cuh"

using namespace vulcu::libraries;

cudaDataType vulcu::libraries::scaleTypeOf(cublasComputeType_t compute, cudaDataType input) {
  switch (compute) {
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC:
      return CUDA_R_16F;
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
      return input == CUDA_C_32F || input == CUDA_C_8I ? CUDA_C_32F : CUDA_R_32F;
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
      return input == CUDA_C_64F ? input : CUDA_R_64F;
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC:
      return CUDA_R_32I;
  }
  return CUDA_C_8U;
}

namespace {

// Bytes that are summed as floats become floats first. A complex number is two of them.
template <typename T>
struct Widening {
  struct Bytes {
    int8_t parts[std::is_same_v<T, float> ? 1 : 2];
  };
  Matrix from, to;

  __device__ void operator()(Index p, Index j, Index i) const {
    const Bytes bytes = *from.at<Bytes>(p, i, j);
    for (size_t part = 0; part < sizeof bytes; ++part)
      reinterpret_cast<float*>(to.at<T>(p, i, j))[part] = bytes.parts[part];
  }
};

template <typename T>
Matrix widenBytes(Launcher& go, const Matrix& bytes, Index batch, Index rows, Index columns) {
  const Matrix floats{go.reserve<T>(batch * rows * columns), 1, rows, rows * columns, bytes.conjugates};
  if constexpr (std::is_same_v<T, float> || std::is_same_v<T, Complex<float>>)
    cells(go, {batch, columns, rows}, Widening<T>{bytes, floats});
  return floats;
}

}  // namespace

cublasStatus_t vulcu::libraries::multiply(cublasHandle_t handle, Product p) {
  const bool widens =
      (p.input == CUDA_R_8I && p.output == CUDA_R_32F) || (p.input == CUDA_C_8I && p.output == CUDA_C_32F);
  if (widens) p.input = p.output;
  const bool isNarrow = p.input == CUDA_R_16F || p.input == CUDA_R_16BF;
  const cudaDataType wide = isNarrow ? CUDA_R_32F : p.input == CUDA_R_8I ? CUDA_R_32I : p.input;
  const bool scalesByHalves = p.scale == CUDA_R_16F && p.input == CUDA_R_16F && p.output == CUDA_R_16F;
  if ((p.scale != wide && !scalesByHalves) || (p.output != wide && !(isNarrow && p.output == p.input)))
    return CUBLAS_STATUS_NOT_SUPPORTED;
  return withType<__half, __nv_bfloat16, int8_t, float, double, Complex<float>, Complex<double>>(
      p.input, [&]<typename T>(T*) {
        using A = Accumulator<T>;
        if (!Floating<A> && p.activation != Activation::kNone) return CUBLAS_STATUS_NOT_SUPPORTED;
        const Outcome<T> outcome{p.d,
                                 p.c,
                                 p.bias,
                                 coefficientOf<A>(handle, p.alpha, scalesByHalves),
                                 coefficientOf<A>(handle, p.beta, scalesByHalves),
                                 p.output != wide,
                                 p.activation,
                                 p.triangle};
        const Index k = isKnownZero(outcome.alpha) ? 0 : p.k;
        return run(handle, [&](Launcher& go) {
          const Matrix a = widens ? widenBytes<T>(go, p.a, p.batch, p.m, k) : p.a;
          const Matrix b = widens ? widenBytes<T>(go, p.b, p.batch, k, p.n) : p.b;
          blas::multiply(go, a, b, outcome, p.batch, p.m, p.n, k);
        });
      });
}

namespace {

// Halves the triangle until it is small, so that most of the work is products.
template <typename T>
void solve(Launcher& go, const solver::Substitution<T>& whole, Index batch, Index count) {
  constexpr int kSmall = 16;
  if (whole.n <= kSmall) return cells(go, {1, batch, count, 5}, whole);
  const int split = static_cast<int>(piecesOf(whole.n / 2, kSmall)) * kSmall;
  const auto part = [&](int first, int n) {
    const Matrix x = whole.x.from(first, 0);
    return solver::Substitution<T>{whole.a.from(first, first), x, x, n, whole.rises, whole.hasUnitDiagonal};
  };
  const auto upper = part(0, split), lower = part(split, whole.n - split);
  const auto &early = whole.rises ? upper : lower, &late = whole.rises ? lower : upper;
  solve(go, early, batch, count);
  blas::multiply(go, whole.rises ? whole.a.from(split, 0) : whole.a.from(0, split), early.x,
                 Outcome<T>{.to = late.x, .alpha = {T{-1}}, .beta = {T{1}}}, batch, late.n, count, early.n);
  solve(go, late, batch, count);
}

// With an alpha of 0 the triangle may hold anything, and the solution is still 0.
template <typename T>
struct Clearing {
  Coefficient<T> alpha;
  Matrix b;

  __device__ void operator()(Index p, Index j, Index i) const {
    if (isZero(alpha.get())) *b.at<T>(p, i, j) = {};
  }
};

template <typename T>
cublasStatus_t trsm(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,
                    cublasOperation_t trans, cublasDiagType_t diag, int m, int n, const void* alpha, Matrix a,
                    Matrix b, int batch) {
  const bool isLeft = side == CUBLAS_SIDE_LEFT;
  const int order = isLeft ? m : n, count = isLeft ? n : m;
  VULCU_BLAS_NEEDS(m >= 0 && n >= 0 && batch >= 0 && (isLeft || side == CUBLAS_SIDE_RIGHT) &&
                   isTriangle(uplo) && static_cast<unsigned>(diag) <= CUBLAS_DIAG_UNIT &&
                   holds(a, trans, order, order) && holds(b, CUBLAS_OP_N, m, n) && alpha != nullptr);
  // x a = b is the transpose of a system with the matrix on the left.
  const Matrix triangle = isLeft ? applied(trans, a) : applied(trans, a).transposed(),
               x = isLeft ? b : b.transposed();
  const bool rises = ((uplo == CUBLAS_FILL_MODE_LOWER) == (trans == CUBLAS_OP_N)) == isLeft;
  const Outcome<T> scaled{.to = b, .alpha = {}, .beta = coefficientOf<T>(handle, alpha)};
  return run(handle, [&](Launcher& go) {
    cells(go, {batch, n, m}, Joining<T>{scaled.transposed(), nullptr, 0, 0, 0});
    if (!isKnownZero(scaled.beta) && order > 0)
      solve<T>(go, {triangle, x, x, order, rises, diag == CUBLAS_DIAG_UNIT}, batch, count);
    if (scaled.beta.address != nullptr) cells(go, {batch, n, m}, Clearing<T>{scaled.beta, b});
  });
}

template <typename T>
cublasStatus_t getrf(cublasHandle_t handle, int n, Matrix a, int* pivots, int* info, int batch) {
  VULCU_BLAS_NEEDS(n >= 0 && batch >= 0 && holds(a, CUBLAS_OP_N, n, n));
  return run(handle, [&](Launcher& go) {
    go.launch<solver::eliminationKernel<T>>({batch}, solver::Elimination{a, a, n, pivots, info, 1});
  });
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define ALL(P, T)                                                                                            \
  cublasStatus_t cublas##P##trsm_v2(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,     \
                                    cublasOperation_t trans, cublasDiagType_t diag, int m, int n,            \
                                    const T* alpha, const T* a, int lda, T* b, int ldb) {                    \
    return trsm<Canonical<T>>(handle, side, uplo, trans, diag, m, n, alpha, byColumns(a, lda),               \
                              byColumns(b, ldb), 1);                                                         \
  }                                                                                                          \
  cublasStatus_t cublas##P##trsmBatched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo, \
                                        cublasOperation_t trans, cublasDiagType_t diag, int m, int n,        \
                                        const T* alpha, const T* const a[], int lda, T* const b[], int ldb,  \
                                        int batch) {                                                         \
    return trsm<Canonical<T>>(handle, side, uplo, trans, diag, m, n, alpha, listedByColumns(a, lda),         \
                              listedByColumns(b, ldb), batch);                                               \
  }                                                                                                          \
  cublasStatus_t cublas##P##getrfBatched(cublasHandle_t handle, int n, T* const a[], int lda, int* pivots,   \
                                         int* info, int batch) {                                             \
    return getrf<Canonical<T>>(handle, n, listedByColumns(a, lda), pivots, info, batch);                     \
  }
// NOLINTEND(bugprone-macro-parentheses)
ALL(S, float)
ALL(D, double)
ALL(C, cuComplex)
ALL(Z, cuDoubleComplex)
