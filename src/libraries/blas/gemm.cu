// gemm in all its forms, and syrk, as descriptions of a product.
#include "products.cuh"

using namespace vulcu::libraries;

namespace {

struct Types {
  cudaDataType a, b = a, c = a, scale = a;
};

cublasStatus_t gemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n,
                    int k, const void* alpha, Matrix a, Matrix b, const void* beta, Matrix c, int batch,
                    Types types) {
  VULCU_BLAS_NEEDS(m >= 0 && n >= 0 && k >= 0 && batch >= 0 && holds(a, transa, m, k) &&
                   holds(b, transb, k, n) && holds(c, CUBLAS_OP_N, m, n) && alpha != nullptr &&
                   beta != nullptr);
  if (types.a != types.b) return CUBLAS_STATUS_NOT_SUPPORTED;
  return multiply(handle, {applied(transa, a),
                           applied(transb, b),
                           c,
                           c,
                           {},
                           m,
                           n,
                           k,
                           batch,
                           alpha,
                           beta,
                           types.a,
                           types.c,
                           types.scale});
}

cublasStatus_t syrk(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans, int n, int k,
                    const void* alpha, Matrix a, const void* beta, Matrix c, cudaDataType type) {
  VULCU_BLAS_NEEDS(n >= 0 && k >= 0 && isTriangle(uplo) && holds(a, trans, n, k) &&
                   holds(c, CUBLAS_OP_N, n, n) && alpha != nullptr && beta != nullptr);
  if (trans != CUBLAS_OP_N) a = a.transposed();
  return multiply(handle, {a,
                           a.transposed(),
                           c,
                           c,
                           {},
                           n,
                           n,
                           k,
                           1,
                           alpha,
                           beta,
                           type,
                           type,
                           type,
                           Activation::kNone,
                           uplo == CUBLAS_FILL_MODE_LOWER ? Triangle::kLower : Triangle::kUpper});
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define GEMM(P, V, T, type)                                                                               \
  cublasStatus_t cublas##P##gemm##V(                                                                      \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,     \
      const T* alpha, const T* a, int lda, const T* b, int ldb, const T* beta, T* c, int ldc) {           \
    return gemm(handle, transa, transb, m, n, k, alpha, byColumns(a, lda), byColumns(b, ldb), beta,       \
                byColumns(c, ldc), 1, {type});                                                            \
  }                                                                                                       \
  cublasStatus_t cublas##P##gemmBatched(cublasHandle_t handle, cublasOperation_t transa,                  \
                                        cublasOperation_t transb, int m, int n, int k, const T* alpha,    \
                                        const T* const a[], int lda, const T* const b[], int ldb,         \
                                        const T* beta, T* const c[], int ldc, int batch) {                \
    return gemm(handle, transa, transb, m, n, k, alpha, listedByColumns(a, lda), listedByColumns(b, ldb), \
                beta, listedByColumns(c, ldc), batch, {type});                                            \
  }                                                                                                       \
  cublasStatus_t cublas##P##gemmStridedBatched(                                                           \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,     \
      const T* alpha, const T* a, int lda, long long strideA, const T* b, int ldb, long long strideB,     \
      const T* beta, T* c, int ldc, long long strideC, int batch) {                                       \
    return gemm(handle, transa, transb, m, n, k, alpha, byColumns(a, lda, strideA),                       \
                byColumns(b, ldb, strideB), beta, byColumns(c, ldc, strideC), batch, {type});             \
  }

#define ALL(P, T, type)                                                                                     \
  GEMM(P, _v2, T, type)                                                                                     \
  cublasStatus_t cublas##P##syrk_v2(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,  \
                                    int n, int k, const T* alpha, const T* a, int lda, const T* beta, T* c, \
                                    int ldc) {                                                              \
    return syrk(handle, uplo, trans, n, k, alpha, byColumns(a, lda), beta, byColumns(c, ldc), type);        \
  }
// NOLINTEND(bugprone-macro-parentheses)
GEMM(H, , __half, CUDA_R_16F)
ALL(S, float, CUDA_R_32F)
ALL(D, double, CUDA_R_64F)
ALL(C, cuComplex, CUDA_C_32F)
ALL(Z, cuDoubleComplex, CUDA_C_64F)

cublasStatus_t cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                             int n, int k, const float* alpha, const void* a, cudaDataType aType, int lda,
                             const void* b, cudaDataType bType, int ldb, const float* beta, void* c,
                             cudaDataType cType, int ldc) {
  return gemm(handle, transa, transb, m, n, k, alpha, byColumns(a, lda), byColumns(b, ldb), beta,
              byColumns(c, ldc), 1, {aType, bType, cType, CUDA_R_32F});
}

cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                            int n, int k, const void* alpha, const void* a, cudaDataType aType, int lda,
                            const void* b, cudaDataType bType, int ldb, const void* beta, void* c,
                            cudaDataType cType, int ldc, cublasComputeType_t computeType,
                            cublasGemmAlgo_t /*algorithm*/) {
  return gemm(handle, transa, transb, m, n, k, alpha, byColumns(a, lda), byColumns(b, ldb), beta,
              byColumns(c, ldc), 1, {aType, bType, cType, scaleTypeOf(computeType, aType)});
}

cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                   int m, int n, int k, const void* alpha, const void* const a[],
                                   cudaDataType aType, int lda, const void* const b[], cudaDataType bType,
                                   int ldb, const void* beta, void* const c[], cudaDataType cType, int ldc,
                                   int batch, cublasComputeType_t computeType,
                                   cublasGemmAlgo_t /*algorithm*/) {
  return gemm(handle, transa, transb, m, n, k, alpha, listedByColumns(a, lda), listedByColumns(b, ldb), beta,
              listedByColumns(c, ldc), batch, {aType, bType, cType, scaleTypeOf(computeType, aType)});
}

cublasStatus_t cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                          const void* a, cudaDataType aType, int lda, long long strideA,
                                          const void* b, cudaDataType bType, int ldb, long long strideB,
                                          const void* beta, void* c, cudaDataType cType, int ldc,
                                          long long strideC, int batch, cublasComputeType_t computeType,
                                          cublasGemmAlgo_t /*algorithm*/) {
  return gemm(handle, transa, transb, m, n, k, alpha, byColumns(a, lda, strideA), byColumns(b, ldb, strideB),
              beta, byColumns(c, ldc, strideC), batch,
              {aType, bType, cType, scaleTypeOf(computeType, aType)});
}
