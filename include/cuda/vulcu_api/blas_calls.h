/* cuBLAS's calls that compute. P and p are the letter of the type T; RP and PR also have that of its real
 * type R. */
#pragma once

#define __VULCU_BLAS_ALL(P, p, RP, T, R)                                                                     \
  VULCU_BLAS cublasI##p##amax_v2(cublasHandle_t handle, int n, const T* x, int incx, int* result);           \
  VULCU_BLAS cublasI##p##amin_v2(cublasHandle_t handle, int n, const T* x, int incx, int* result);           \
  VULCU_BLAS cublas##RP##asum_v2(cublasHandle_t handle, int n, const T* x, int incx, R* result);             \
  VULCU_BLAS cublas##RP##nrm2_v2(cublasHandle_t handle, int n, const T* x, int incx, R* result);             \
  VULCU_BLAS cublas##P##axpy_v2(cublasHandle_t handle, int n, const T* alpha, const T* x, int incx, T* y,    \
                                int incy);                                                                   \
  VULCU_BLAS cublas##P##copy_v2(cublasHandle_t handle, int n, const T* x, int incx, T* y, int incy);         \
  VULCU_BLAS cublas##P##scal_v2(cublasHandle_t handle, int n, const T* alpha, T* x, int incx);               \
  VULCU_BLAS cublas##P##swap_v2(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy);               \
  VULCU_BLAS cublas##P##rot_v2(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const R* c,     \
                               const T* s);                                                                  \
  VULCU_BLAS cublas##P##rotg_v2(cublasHandle_t handle, T* a, T* b, R* c, T* s);                              \
  VULCU_BLAS cublas##P##gemv_v2(cublasHandle_t handle, cublasOperation_t trans, int m, int n,                \
                                const T* alpha, const T* a, int lda, const T* x, int incx, const T* beta,    \
                                T* y, int incy);                                                             \
  VULCU_BLAS cublas##P##gemvBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,            \
                                    const T* alpha, const T* const a[], int lda, const T* const x[],         \
                                    int incx, const T* beta, T* const y[], int incy, int batch);             \
  VULCU_BLAS cublas##P##gemvStridedBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,     \
                                           const T* alpha, const T* a, int lda, long long strideA,           \
                                           const T* x, int incx, long long strideX, const T* beta, T* y,     \
                                           int incy, long long strideY, int batch);                          \
  VULCU_BLAS cublas##P##geam(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,      \
                             int m, int n, const T* alpha, const T* a, int lda, const T* beta, const T* b,   \
                             int ldb, T* c, int ldc);                                                        \
  VULCU_BLAS cublas##P##gemm_v2(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,   \
                                int m, int n, int k, const T* alpha, const T* a, int lda, const T* b,        \
                                int ldb, const T* beta, T* c, int ldc);                                      \
  VULCU_BLAS cublas##P##gemmBatched(cublasHandle_t handle, cublasOperation_t transa,                         \
                                    cublasOperation_t transb, int m, int n, int k, const T* alpha,           \
                                    const T* const a[], int lda, const T* const b[], int ldb, const T* beta, \
                                    T* const c[], int ldc, int batch);                                       \
  VULCU_BLAS cublas##P##gemmStridedBatched(                                                                  \
      cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,        \
      const T* alpha, const T* a, int lda, long long strideA, const T* b, int ldb, long long strideB,        \
      const T* beta, T* c, int ldc, long long strideC, int batch);                                           \
  VULCU_BLAS cublas##P##syrk_v2(cublasHandle_t handle, cublasFillMode_t uplo, cublasOperation_t trans,       \
                                int n, int k, const T* alpha, const T* a, int lda, const T* beta, T* c,      \
                                int ldc);                                                                    \
  VULCU_BLAS cublas##P##trsm_v2(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,         \
                                cublasOperation_t trans, cublasDiagType_t diag, int m, int n,                \
                                const T* alpha, const T* a, int lda, T* b, int ldb);                         \
  VULCU_BLAS cublas##P##trsmBatched(cublasHandle_t handle, cublasSideMode_t side, cublasFillMode_t uplo,     \
                                    cublasOperation_t trans, cublasDiagType_t diag, int m, int n,            \
                                    const T* alpha, const T* const a[], int lda, T* const b[], int ldb,      \
                                    int batch);                                                              \
  VULCU_BLAS cublas##P##getrfBatched(cublasHandle_t handle, int n, T* const a[], int lda, int* pivots,       \
                                     int* info, int batch);
#define __VULCU_BLAS_REAL(P, T)                                                                           \
  VULCU_BLAS cublas##P##dot_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy,  \
                               T* result);                                                                \
  VULCU_BLAS cublas##P##rotm_v2(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy,             \
                                const T* param);                                                          \
  VULCU_BLAS cublas##P##rotmg_v2(cublasHandle_t handle, T* d1, T* d2, T* x1, const T* y1, T* param);      \
  VULCU_BLAS cublas##P##ger_v2(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, \
                               const T* y, int incy, T* a, int lda);
#define __VULCU_BLAS_COMPLEX(P, PR, T, R)                                                                  \
  VULCU_BLAS cublas##P##dotu_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy,  \
                                T* result);                                                                \
  VULCU_BLAS cublas##P##dotc_v2(cublasHandle_t handle, int n, const T* x, int incx, const T* y, int incy,  \
                                T* result);                                                                \
  VULCU_BLAS cublas##PR##scal_v2(cublasHandle_t handle, int n, const R* alpha, T* x, int incx);            \
  VULCU_BLAS cublas##PR##rot_v2(cublasHandle_t handle, int n, T* x, int incx, T* y, int incy, const R* c,  \
                                const R* s);                                                               \
  VULCU_BLAS cublas##P##geru_v2(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, \
                                const T* y, int incy, T* a, int lda);                                      \
  VULCU_BLAS cublas##P##gerc_v2(cublasHandle_t handle, int m, int n, const T* alpha, const T* x, int incx, \
                                const T* y, int incy, T* a, int lda);

__VULCU_BLAS_ALL(S, s, S, float, float)
__VULCU_BLAS_ALL(D, d, D, double, double)
__VULCU_BLAS_ALL(C, c, Sc, cuComplex, float)
__VULCU_BLAS_ALL(Z, z, Dz, cuDoubleComplex, double)
__VULCU_BLAS_REAL(S, float)
__VULCU_BLAS_REAL(D, double)
__VULCU_BLAS_COMPLEX(C, Cs, cuComplex, float)
__VULCU_BLAS_COMPLEX(Z, Zd, cuDoubleComplex, double)
#undef __VULCU_BLAS_ALL
#undef __VULCU_BLAS_REAL
#undef __VULCU_BLAS_COMPLEX

VULCU_BLAS cublasAxpyEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType,
                        const void* x, cudaDataType xType, int incx, void* y, cudaDataType yType, int incy,
                        cudaDataType executionType);
VULCU_BLAS cublasDotEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx,
                       const void* y, cudaDataType yType, int incy, void* result, cudaDataType resultType,
                       cudaDataType executionType);
VULCU_BLAS cublasDotcEx(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx,
                        const void* y, cudaDataType yType, int incy, void* result, cudaDataType resultType,
                        cudaDataType executionType);
VULCU_BLAS cublasNrm2Ex(cublasHandle_t handle, int n, const void* x, cudaDataType xType, int incx,
                        void* result, cudaDataType resultType, cudaDataType executionType);
VULCU_BLAS cublasScalEx(cublasHandle_t handle, int n, const void* alpha, cudaDataType alphaType, void* x,
                        cudaDataType xType, int incx, cudaDataType executionType);
VULCU_BLAS cublasSgemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                         int n, int k, const float* alpha, const void* a, cudaDataType aType, int lda,
                         const void* b, cudaDataType bType, int ldb, const float* beta, void* c,
                         cudaDataType cType, int ldc);
VULCU_BLAS cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                        int n, int k, const void* alpha, const void* a, cudaDataType aType, int lda,
                        const void* b, cudaDataType bType, int ldb, const void* beta, void* c,
                        cudaDataType cType, int ldc, cublasComputeType_t computeType,
                        cublasGemmAlgo_t algorithm);
VULCU_BLAS cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                               int m, int n, int k, const void* alpha, const void* const a[],
                               cudaDataType aType, int lda, const void* const b[], cudaDataType bType,
                               int ldb, const void* beta, void* const c[], cudaDataType cType, int ldc,
                               int batch, cublasComputeType_t computeType, cublasGemmAlgo_t algorithm);
VULCU_BLAS cublasGemmStridedBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                      cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                      const void* a, cudaDataType aType, int lda, long long strideA,
                                      const void* b, cudaDataType bType, int ldb, long long strideB,
                                      const void* beta, void* c, cudaDataType cType, int ldc,
                                      long long strideC, int batch, cublasComputeType_t computeType,
                                      cublasGemmAlgo_t algorithm);

#ifdef __cplusplus
// NOLINTBEGIN(bugprone-macro-parentheses): T and U are types
#define VULCU_BLAS_NARROW(P, T, U)                                                                           \
  VULCU_BLAS cublas##P##gemvBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,            \
                                    const float* alpha, const T* const a[], int lda, const T* const x[],     \
                                    int incx, const float* beta, U* const y[], int incy, int batch);         \
  VULCU_BLAS cublas##P##gemvStridedBatched(cublasHandle_t handle, cublasOperation_t trans, int m, int n,     \
                                           const float* alpha, const T* a, int lda, long long strideA,       \
                                           const T* x, int incx, long long strideX, const float* beta, U* y, \
                                           int incy, long long strideY, int batch);
// NOLINTEND(bugprone-macro-parentheses)
VULCU_BLAS_NARROW(HSH, __half, __half)
VULCU_BLAS_NARROW(HSS, __half, float)
VULCU_BLAS_NARROW(TST, __nv_bfloat16, __nv_bfloat16)
VULCU_BLAS_NARROW(TSS, __nv_bfloat16, float)
#undef VULCU_BLAS_NARROW

VULCU_BLAS cublasHgemm(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m,
                       int n, int k, const __half* alpha, const __half* a, int lda, const __half* b, int ldb,
                       const __half* beta, __half* c, int ldc);
VULCU_BLAS cublasHgemmBatched(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                              int m, int n, int k, const __half* alpha, const __half* const a[], int lda,
                              const __half* const b[], int ldb, const __half* beta, __half* const c[],
                              int ldc, int batch);
VULCU_BLAS cublasHgemmStridedBatched(cublasHandle_t handle, cublasOperation_t transa,
                                     cublasOperation_t transb, int m, int n, int k, const __half* alpha,
                                     const __half* a, int lda, long long strideA, const __half* b, int ldb,
                                     long long strideB, const __half* beta, __half* c, int ldc,
                                     long long strideC, int batch);

/* Older code gives the type to compute in as a type of data. */
inline cublasComputeType_t __vulcuComputeTypeOf(cudaDataType type) {
  if (type == CUDA_R_32F || type == CUDA_C_32F) return CUBLAS_COMPUTE_32F;
  if (type == CUDA_R_64F || type == CUDA_C_64F) return CUBLAS_COMPUTE_64F;
  return type == CUDA_R_16F   ? CUBLAS_COMPUTE_16F
         : type == CUDA_R_32I ? CUBLAS_COMPUTE_32I
                              : cublasComputeType_t();
}
inline cublasStatus_t cublasGemmEx(cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb,
                                   int m, int n, int k, const void* alpha, const void* a, cudaDataType aType,
                                   int lda, const void* b, cudaDataType bType, int ldb, const void* beta,
                                   void* c, cudaDataType cType, int ldc, cudaDataType computeType,
                                   cublasGemmAlgo_t algorithm) {
  return cublasGemmEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c, cType,
                      ldc, __vulcuComputeTypeOf(computeType), algorithm);
}
inline cublasStatus_t cublasGemmBatchedEx(cublasHandle_t handle, cublasOperation_t transa,
                                          cublasOperation_t transb, int m, int n, int k, const void* alpha,
                                          const void* const a[], cudaDataType aType, int lda,
                                          const void* const b[], cudaDataType bType, int ldb,
                                          const void* beta, void* const c[], cudaDataType cType, int ldc,
                                          int batch, cudaDataType computeType, cublasGemmAlgo_t algorithm) {
  return cublasGemmBatchedEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, b, bType, ldb, beta, c,
                             cType, ldc, batch, __vulcuComputeTypeOf(computeType), algorithm);
}
inline cublasStatus_t cublasGemmStridedBatchedEx(
    cublasHandle_t handle, cublasOperation_t transa, cublasOperation_t transb, int m, int n, int k,
    const void* alpha, const void* a, cudaDataType aType, int lda, long long strideA, const void* b,
    cudaDataType bType, int ldb, long long strideB, const void* beta, void* c, cudaDataType cType, int ldc,
    long long strideC, int batch, cudaDataType computeType, cublasGemmAlgo_t algorithm) {
  return cublasGemmStridedBatchedEx(handle, transa, transb, m, n, k, alpha, a, aType, lda, strideA, b, bType,
                                    ldb, strideB, beta, c, cType, ldc, strideC, batch,
                                    __vulcuComputeTypeOf(computeType), algorithm);
}
#endif
