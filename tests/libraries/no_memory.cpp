// The libraries' calls are C functions, so they throw nothing when the host has no memory left.
#include <cublasLt.h>
#include <curand.h>

#include <cstdio>
#include <cstdlib>
#include <new>

static bool isFull = false;

void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept {
  return isFull ? nullptr : std::malloc(bytes);
}
void* operator new(size_t bytes) {
  void* memory = operator new(bytes, std::nothrow);
  if (memory == nullptr) throw std::bad_alloc();
  return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }

static void expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "failed: %s\n", what);
  std::exit(1);
}
#define EXPECT(condition) expect(condition, #condition)

int main() {
  curandGenerator_t generator = nullptr;
  cublasLtMatmulDesc_t operation = nullptr;
  EXPECT(curandCreateGeneratorHost(&generator, CURAND_RNG_PSEUDO_XORWOW) == CURAND_STATUS_SUCCESS);
  EXPECT(cublasLtMatmulDescCreate(&operation, CUBLAS_COMPUTE_32F, CUDA_R_32F) == CUBLAS_STATUS_SUCCESS);

  isFull = true;
  unsigned number = 0;
  EXPECT(curandGenerate(generator, &number, 1) == CURAND_STATUS_ALLOCATION_FAILED);
  const cublasOperation_t given = CUBLAS_OP_T;
  cublasOperation_t told = CUBLAS_OP_N;
  EXPECT(cublasLtMatmulDescSetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSB, &given, sizeof given) ==
         CUBLAS_STATUS_SUCCESS);
  EXPECT(cublasLtMatmulDescGetAttribute(operation, CUBLASLT_MATMUL_DESC_TRANSB, &told, sizeof told,
                                        nullptr) == CUBLAS_STATUS_SUCCESS);
  EXPECT(told == given);

  isFull = false;
  EXPECT(curandGenerate(generator, &number, 1) == CURAND_STATUS_SUCCESS);
  EXPECT(curandDestroyGenerator(generator) == CURAND_STATUS_SUCCESS);
  EXPECT(cublasLtMatmulDescDestroy(operation) == CUBLAS_STATUS_SUCCESS);
}
