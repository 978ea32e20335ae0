// Matrix products on tensor cores: halves in, floats out.
#include <mma.h>

#include "harness.h"

using namespace bench;
using namespace nvcuda;

constexpr int kSide = 16;
using Sums = wmma::fragment<wmma::accumulator, kSide, kSide, kSide, float>;

// C = alpha A B + beta C, with A and C by rows and B by columns. Each warp makes one tile from global memory.
__global__ void wmmaNaive(float* c, const half* a, const half* b, int n, float alpha, float beta) {
  int row = (blockIdx.x * blockDim.x + threadIdx.x) / warpSize * kSide;
  int col = (blockIdx.y * blockDim.y + threadIdx.y) * kSide;
  wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, half, wmma::row_major> aTile;
  wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, half, wmma::col_major> bTile;
  Sums sums, cTile;
  wmma::fill_fragment(sums, 0.0F);
  for (int k = 0; k < n; k += kSide) {
    if (row < n && col < n) {
      wmma::load_matrix_sync(aTile, a + row * n + k, n);
      wmma::load_matrix_sync(bTile, b + col * n + k, n);
      wmma::mma_sync(sums, aTile, bTile, sums);
    }
  }
  if (row < n && col < n) {
    wmma::load_matrix_sync(cTile, c + row * n + col, n, wmma::mem_row_major);
    for (int i = 0; i < cTile.num_elements; ++i) cTile.x[i] = alpha * sums.x[i] + beta * cTile.x[i];
    wmma::store_matrix_sync(c + row * n + col, cTile, n, wmma::mem_row_major);
  }
}

constexpr int kBlockSide = 128;
constexpr int kDepth = 32;
constexpr int kPadding = 8;
constexpr int kThreads = 256;

// C = A B, all by rows. Eight warps share 128 x 128 of C, and each makes 2 x 4 tiles.
__global__ void __launch_bounds__(kThreads) wmmaTiled(float* c, const half* a, const half* b, int n) {
  __shared__ __align__(32) half aBlock[kBlockSide][kDepth + kPadding];
  __shared__ __align__(32) half bBlock[kDepth][kBlockSide + kPadding];
  int warp = threadIdx.x / warpSize;
  int row = warp / 2 * 2 * kSide, col = warp % 2 * 4 * kSide;
  a += blockIdx.y * kBlockSide * n;
  b += blockIdx.x * kBlockSide;
  c += (blockIdx.y * kBlockSide + row) * n + blockIdx.x * kBlockSide + col;

  Sums sums[2][4];
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 4; ++j) wmma::fill_fragment(sums[i][j], 0.0F);
  }
  for (int first = 0; first < n; first += kDepth) {
#pragma unroll
    for (int pass = 0; pass < kBlockSide * kDepth / 8 / kThreads; ++pass) {
      int at = (pass * kThreads + threadIdx.x) * 8;
      *reinterpret_cast<int4*>(&aBlock[at / kDepth][at % kDepth]) =
          *reinterpret_cast<const int4*>(&a[at / kDepth * n + first + at % kDepth]);
      *reinterpret_cast<int4*>(&bBlock[at / kBlockSide][at % kBlockSide]) =
          *reinterpret_cast<const int4*>(&b[(first + at / kBlockSide) * n + at % kBlockSide]);
    }
    __syncthreads();
#pragma unroll
    for (int k = 0; k < kDepth; k += kSide) {
      wmma::fragment<wmma::matrix_a, kSide, kSide, kSide, half, wmma::row_major> aTiles[2];
      wmma::fragment<wmma::matrix_b, kSide, kSide, kSide, half, wmma::row_major> bTile;
      for (int i = 0; i < 2; ++i)
        wmma::load_matrix_sync(aTiles[i], &aBlock[row + i * kSide][k], kDepth + kPadding);
      for (int j = 0; j < 4; ++j) {
        wmma::load_matrix_sync(bTile, &bBlock[k][col + j * kSide], kBlockSide + kPadding);
        for (int i = 0; i < 2; ++i) wmma::mma_sync(sums[i][j], aTiles[i], bTile, sums[i][j]);
      }
    }
    __syncthreads();
  }
  for (int i = 0; i < 2; ++i) {
    for (int j = 0; j < 4; ++j)
      wmma::store_matrix_sync(c + i * kSide * n + j * kSide, sums[i][j], n, wmma::mem_row_major);
  }
}

BENCHMARK(language, wmma_naive) {
  const int n = sized(4096, 48);
  const Eighths inA{1}, inB{2}, inC{3};
  Array<half> a(n * n, inA), b(n * n, inB);
  Array<float> c(n * n, inC);
  const dim3 grid(blocksFor(n, 4 * kSide), blocksFor(n, 4 * kSide)), block(128, 4);
  const double seconds =
      timeOnDevice([&] { wmmaNaive<<<grid, block>>>(c, a, b, n, 2, 0.5F); }, [&] { c.fill(inC); });
  const auto reference = [&](size_t i) {
    double sum = 0;
    for (size_t k = 0; k < static_cast<size_t>(n); ++k) sum += inA(i / n * n + k) * inB(i % n * n + k);
    return 2 * sum + 0.5 * inC(i);
  };
  expectValues(c, reference, {0, 1024});
  return flops(seconds, 2.0 * n * n * n);
}

BENCHMARK(language, wmma_tiled) {
  const int n = sized(8192, kBlockSide);
  const Eighths inA{1}, inB{2};
  Array<half> a(n * n, inA), b(n * n, inB);
  Array<float> c(n * n);
  const dim3 grid(n / kBlockSide, n / kBlockSide);
  const double seconds = timeOnDevice([&] { wmmaTiled<<<grid, kThreads>>>(c, a, b, n); }, c);
  const auto reference = [&](size_t i) {
    double sum = 0;
    for (size_t k = 0; k < static_cast<size_t>(n); ++k) sum += inA(i / n * n + k) * inB(k * n + i % n);
    return sum;
  };
  expectValues(c, reference, {0, 1024});
  return flops(seconds, 2.0 * n * n * n);
}
