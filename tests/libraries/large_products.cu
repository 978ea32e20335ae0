// Products large enough for each tuned tiling, with every layout, against a plain kernel.
#include "matrices.h"

namespace {

struct Sides {
  int m, n, k;
};

template <typename T>
__global__ void fillWithSmall(T* numbers, size_t count, u32 seed) {
  const size_t i = size_t{blockIdx.x} * blockDim.x + threadIdx.x;
  if (i < count) numbers[i] = static_cast<float>(noise(seed + i) % 5) - 2;
}

template <typename T>
void fillWithSmall(const Buffer<T>& numbers, u32 seed) {
  const size_t count = numbers.bytes() / sizeof(T);
  fillWithSmall<<<count / 256 + 1, 256>>>(numbers.get(), count, seed);
}

// The sums are whole numbers that a float holds. The gaps of c must be as they were.
template <typename T, typename U>
__global__ void countWrong(const T* a, const T* b, const U* c, Sides sides, int gap, bool transa, bool transb,
                           u32* wrong) {
  const auto [m, n, k] = sides;
  const u32 at = blockIdx.x * blockDim.x + threadIdx.x;
  const int i = at % (m + gap), j = at / (m + gap);
  if (j >= n) return;
  float sum = static_cast<float>(noise(at) % 5) - 2;
  for (int l = 0; l < k && i < m; ++l) {
    sum += 2 * static_cast<float>(a[transa ? i * (k + gap) + l : l * (m + gap) + i]) *
           static_cast<float>(b[transb ? l * (n + gap) + j : j * (k + gap) + l]);
  }
  if (static_cast<float>(c[at]) != static_cast<float>(static_cast<U>(sum))) atomicAdd(wrong, 1);
}

template <typename T, typename U, typename Scale>
void checkLargeProducts(cudaDataType input, cudaDataType output, cublasComputeType_t compute) {
  constexpr Sides kSides[] = {
      {3592, 3464, 24}, {1416, 1480, 72}, {16392, 56, 136}, {40, 16392, 136}, {264, 520, 2056}};
  cudaDeviceProp device{};
  CHECK_OK(cudaGetDeviceProperties(&device, 0));
  const bool isSlow = device.multiProcessorCount < 64;
  Blas blas;
  int turn = 0;
  for (Sides sides : kSides) {
    ++turn;
#ifndef __VULCU__
    if (sizeof(U) == 2 && sides.k > 1000) continue;  // NVIDIA's library does not round these exactly
#endif
    // A slow device takes one layout for each extent. Sides are even or odd, or the factors start unaligned.
    for (int layout = isSlow ? turn % 4 : 0; layout < 4; layout += isSlow ? 4 : 1) {
      const bool transa = layout % 2 != 0, transb = layout / 2 != 0;
      const int less = (layout + turn) % 3 == 1 ? 3 : 0, skipped = (layout + turn) % 3 == 0 ? 1 : 0, gap = 8;
      const int m = sides.m - less, n = sides.n - less, k = sides.k - less;
      const Buffer<T> a((m + gap) * (k + gap)), b((n + gap) * (k + gap));
      const Buffer<U> c((m + gap) * n);
      const Buffer<u32> wrong(1, 0);
      fillWithSmall(a, 1 << 28);
      fillWithSmall(b, 1 << 29);
      fillWithSmall(c, 0);
      CHECK_BLAS(cublasGemmEx(blas, kOperations[transa], kOperations[transb], m, n, k, blas.scalar<Scale>(2),
                              a + skipped, input, (transa ? k : m) + gap, b + skipped, input,
                              (transb ? n : k) + gap, blas.scalar<Scale>(1), c, output, m + gap, compute,
                              CUBLAS_GEMM_DEFAULT));
      countWrong<T, U><<<(m + gap) * n / 256 + 1, 256>>>(a + skipped, b + skipped, c, {m, n, k}, gap, transa,
                                                         transb, wrong);
      if (const u32 count = wrong.read()[0])
        fail("%u wrong in %d x %d x %d, layout %d", count, m, n, k, layout);
    }
  }
}

}  // namespace

TEST(large_products, floats) {
  checkLargeProducts<float, float, float>(CUDA_R_32F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
}
TEST(large_products, halves) {
  checkLargeProducts<__half, float, float>(CUDA_R_16F, CUDA_R_32F, CUBLAS_COMPUTE_32F);
}
TEST(large_products, bfloat16) {
  checkLargeProducts<__nv_bfloat16, __nv_bfloat16, float>(CUDA_R_16BF, CUDA_R_16BF, CUBLAS_COMPUTE_32F);
}
TEST(large_products, doubles) {
  needDoubles();
  checkLargeProducts<double, double, double>(CUDA_R_64F, CUDA_R_64F, CUBLAS_COMPUTE_64F);
}
