// Level 1, but for rotations.
#include <vulcu_kernels/collectives.cuh>

#include "vectors.cuh"

using namespace vulcu::libraries;

namespace {

// `reducerTo(address)` makes the Reducer. A result on the host is waited for.
template <typename Result, typename Make>
cublasStatus_t reduceVector(cublasHandle_t handle, Index n, void* result, const Make& reducerTo) {
  VULCU_BLAS_NEEDS(result != nullptr);
  const bool staysOnDevice = handle->pointsToDevice();
  void* to = result;
  if (!staysOnDevice) {
    if (const cudaError_t code = cudaMallocAsync(&to, sizeof(Result), handle->stream))
      return blasStatusOf(taken(code));
  }
  cublasStatus_t status = run(
      handle, [&](Launcher& go) { reduceRows(go, 1, greater(n, 0), reducerTo(static_cast<Result*>(to))); });
  if (staysOnDevice) return status;
  if (status == CUBLAS_STATUS_SUCCESS)
    status =
        blasStatusOf(taken(cudaMemcpyAsync(result, to, sizeof(Result), cudaMemcpyDefault, handle->stream)));
  cudaFreeAsync(to, handle->stream);
  return status != CUBLAS_STATUS_SUCCESS ? status
                                         : blasStatusOf(taken(cudaStreamSynchronize(handle->stream)));
}

// Counts from 1, and gives 0 for no elements.
template <typename T>
struct PlaceOfSize {
  using Partial = Candidate<RealOf<T>>;
  static constexpr int kCount = kPerPack<T>;
  blas::Vector<T> x;
  int* result;
  bool isEmpty;
  RealOf<T> sign;  // -1 finds the least

  __device__ static Partial none() { return {-INFINITY, 0}; }
  __device__ static Partial join(Partial a, Partial b) { return winnerOf<true>(a, b); }
  __device__ Pack<T> load(Index, Index at, int valid) const { return x.load(at, valid); }
  __device__ Partial fold(Partial best, Pack<T> pack, Index at, int valid) const {
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      const RealOf<T> size = sign * roughSize(pack[i]);
      if (i < valid && size > best.value) best = {size, at + i};
    }
    return best;
  }
  __device__ void finish(Index, Partial best) const {
    *result = isEmpty ? 0 : static_cast<int>(best.place + 1);
  }
};

template <typename T>
cublasStatus_t placeOfSize(cublasHandle_t handle, int n, const void* x, int incx, int* result,
                           RealOf<T> sign) {
  const int count = incx > 0 ? n : 0;
  return reduceVector<int>(handle, count, result, [&](int* to) {
    return PlaceOfSize<T>{vectorOf<T>(x, n, incx), to, count <= 0, sign};
  });
}

template <typename T>
cublasStatus_t absoluteSum(cublasHandle_t handle, int n, const void* x, int incx, void* result) {
  return reduceVector<RealOf<T>>(handle, incx > 0 ? n : 0, result, [&](auto* to) {
    return blas::AbsoluteSum<T>{{}, vectorOf<T>(x, n, incx), to};
  });
}

template <typename T>
cublasStatus_t length(cublasHandle_t handle, int n, const void* x, int incx, void* result) {
  return reduceVector<RealOf<T>>(handle, incx > 0 ? n : 0, result,
                                 [&](auto* to) { return blas::Length<T>{vectorOf<T>(x, n, incx), to}; });
}

template <typename T>
cublasStatus_t dot(cublasHandle_t handle, int n, const void* x, int incx, const void* y, int incy,
                   void* result, bool conjugates) {
  return reduceVector<T>(handle, n, result, [&](T* to) {
    return blas::InnerProduct<T>{{}, vectorOf<T>(x, n, incx), vectorOf<T>(y, n, incy), to, conjugates};
  });
}

template <typename T>
cublasStatus_t axpy(cublasHandle_t handle, int n, const void* alpha, const void* x, int incx, void* y,
                    int incy) {
  using A = Accumulator<T>;
  VULCU_BLAS_NEEDS(alpha != nullptr || n <= 0);
  return n <= 0 ? CUBLAS_STATUS_SUCCESS
                : change<T>(handle, n, x, incx, y, incy,
                            blas::Scaling<A, true>{coefficientOf<A>(handle, alpha)});
}

template <typename R>
struct RealScaling {
  static constexpr bool kReadsY = false, kWritesX = false;
  Coefficient<R> alpha;

  __device__ auto prepared() const {
    return [factor = alpha.get()](Complex<R>& x, Complex<R>& y) { y = {factor * x.re, factor * x.im}; };
  }
};

template <typename T, typename A = Accumulator<T>>
cublasStatus_t scale(cublasHandle_t handle, int n, const void* alpha, void* x, int incx) {
  VULCU_BLAS_NEEDS(alpha != nullptr || n <= 0);
  if (n <= 0 || incx <= 0) return CUBLAS_STATUS_SUCCESS;
  using How = std::conditional_t<std::is_same_v<A, Accumulator<T>>, blas::Scaling<A, false>, RealScaling<A>>;
  return change<T>(handle, n, x, incx, x, incx, How{coefficientOf<A>(handle, alpha)});
}

template <bool kSwaps>
struct Moving {
  static constexpr bool kReadsY = kSwaps, kWritesX = kSwaps;

  __device__ auto prepared() const {
    return [](auto& x, auto& y) { x = std::exchange(y, x); };
  }
};

template <typename T, bool kSwaps>
cublasStatus_t moveVector(cublasHandle_t handle, int n, const void* x, int incx, void* y, int incy) {
  VULCU_BLAS_NEEDS(true);
  return change<T>(handle, n, x, incx, y, incy, Moving<kSwaps>());
}

// For the Ex calls, which compute narrow floats in float.
template <typename Work>
cublasStatus_t withVectorType(bool typesAgree, cudaDataType type, const Work& work) {
  if (!typesAgree) return CUBLAS_STATUS_NOT_SUPPORTED;
  return withType<__half, __nv_bfloat16, float, double, Complex<float>, Complex<double>>(type, work);
}
cudaDataType widenedType(cudaDataType type) {
  return type == CUDA_R_16F || type == CUDA_R_16BF ? CUDA_R_32F : type;
}
cudaDataType realType(cudaDataType type) {
  return type == CUDA_C_32F ? CUDA_R_32F : type == CUDA_C_64F ? CUDA_R_64F : type;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T and R are types
#define ALL(P, p, RP, T, R)                                                                               \
  cublasStatus_t cublasI##p##amax_v2(cublasHandle_t handle, int n, const T* x, int incx, int* result) {   \
    return placeOfSize<Canonical<T>>(handle, n, x, incx, result, 1);                                      \
  }                                                                                                       \
  cublasStatus_t cublasI##p##amin_v2(cublasHandle_t handle, int n, const T* x, int incx, int* result) {   \
    return placeOfSize<Canonical<T>>(handle, n, x, incx, result, -1);                                     \
  }                                                                                                       \
  cublasStatus_t cublas##RP##asum_v2(cublasHandle_t handle, int n, const T* x, int incx, R* result) {     \
    return absoluteSum<Canonical<T>>(handle, n, x, incx, result);                                         \
  }                                                                                                       \
  cublasStatus_t cublas##RP##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx, R* result) {     \
    return length<Canonical<T>>(handle, n, x, incx, result);                                              \
  }                                                                                                       \
  cublasStatus_t cublas##P##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx,   \
                                    T* y, int incy) {                                                     \
    return axpy<Canonical<T>>(handle, n, alpha, x, incx, y, incy);                                        \
  }                                                                                                       \
  cublasStatus_t cublas##P##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy) { \
    return moveVector<Canonical<T>, false>(handle, n, x, incx, y, incy);                                  \
  }                                                                                                       \
  cublasStatus_t cublas##P##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x, int incx) {       \
    return scale<Canonical<T>>(handle, n, alpha, x, incx);                                                \
  }                                                                                                       \
  cublasStatus_t cublas##P##swap_v2(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy) {       \
    return moveVector<Canonical<T>, true>(handle, n, x, incx, y, incy);                                   \
  }
// NOLINTEND(bugprone-macro-parentheses)
ALL(S, s, S, float, float)
ALL(D, d, D, double, double)
ALL(C, c, Sc, cuComplex, float)
ALL(Z, z, Dz, cuDoubleComplex, double)

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define REAL(P, T)                                                                                           \
  cublasStatus_t cublas##P##dot_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy, \
                                   T* result) {                                                              \
    return dot<T>(handle, n, x, incx, y, incy, result, false);                                               \
  }
// NOLINTEND(bugprone-macro-parentheses)
REAL(S, float)
REAL(D, double)

// NOLINTBEGIN(bugprone-macro-parentheses): T and R are types
#define COMPLEX(P, PR, T, R)                                                                         \
  cublasStatus_t cublas##P##dotu_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y,  \
                                    int incy, T* result) {                                           \
    return dot<Canonical<T>>(handle, n, x, incx, y, incy, result, false);                            \
  }                                                                                                  \
  cublasStatus_t cublas##P##dotc_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y,  \
                                    int incy, T* result) {                                           \
    return dot<Canonical<T>>(handle, n, x, incx, y, incy, result, true);                             \
  }                                                                                                  \
  cublasStatus_t cublas##PR##scal_v2(cublasHandle_t handle, int n, const R* alpha, T* x, int incx) { \
    return scale<Canonical<T>, R>(handle, n, alpha, x, incx);                                        \
  }
// NOLINTEND(bugprone-macro-parentheses)
COMPLEX(C, Cs, cuComplex, float)
COMPLEX(Z, Zd, cuDoubleComplex, double)

cublasStatus_t cublasAxpyEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType,
                            const void* x, cudaDataType xType, int incx, void* y, cudaDataType yType,
                            int incy, cudaDataType executionType) {
  return withVectorType(xType == yType && alphaType == widenedType(xType) && executionType == alphaType,
                        xType, [&]<typename T>(T*) { return axpy<T>(handle, n, alpha, x, incx, y, incy); });
}

cublasStatus_t cublasDotEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx,
                           const void* y, cudaDataType yType, int incy, void* result, cudaDataType resultType,
                           cudaDataType executionType) {
  return withVectorType(xType == yType && resultType == xType && executionType == widenedType(xType), xType,
                        [&]<typename T>(T*) { return dot<T>(handle, n, x, incx, y, incy, result, false); });
}

cublasStatus_t cublasDotcEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx,
                            const void* y, cudaDataType yType, int incy, void* result,
                            cudaDataType resultType, cudaDataType executionType) {
  return withVectorType(xType == yType && resultType == xType && executionType == widenedType(xType), xType,
                        [&]<typename T>(T*) { return dot<T>(handle, n, x, incx, y, incy, result, true); });
}

cublasStatus_t cublasNrm2Ex(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx,
                            void* result, cudaDataType resultType, cudaDataType executionType) {
  return withVectorType(resultType == realType(xType) && realType(executionType) == widenedType(resultType),
                        xType, [&]<typename T>(T*) { return length<T>(handle, n, x, incx, result); });
}

cublasStatus_t cublasScalEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType, void* x,
                            cudaDataType xType, int incx, cudaDataType executionType) {
  return withVectorType(alphaType == widenedType(xType) && executionType == alphaType, xType,
                        [&]<typename T>(T*) { return scale<T>(handle, n, alpha, x, incx); });
}
