// Products of narrow floats on matrix hardware.
#pragma once

#include <mma.h>

#include "product_tile.cuh"

namespace vulcu::builtin {

template <typename T, Tiling kTiling, int kLayout>
__global__ void __launch_bounds__(kTiling.threads())
    tensorKernel(Factors factors, Outcome<T> outcome, [[vulcu::specialized]] int form) {
  namespace wmma = nvcuda::wmma;
  constexpr bool kLeftRuns = (kLayout & kLeftAlongK) != 0, kRightRuns = (kLayout & kRightAlongK) != 0;
  constexpr int kRows = kTiling.rows, kColumns = kTiling.columns, kDepth = kTiling.depth, kUnit = 16;
  constexpr int kDown = kRows / kTiling.warpsDown / kUnit, kAcross = kColumns / kTiling.warpsAcross / kUnit;
  // Slices keep the order that they have in memory.
  constexpr int kPadding = 8, kLeftPitch = (kLeftRuns ? kDepth : kRows) + kPadding,
                kRightPitch = (kRightRuns ? kDepth : kColumns) + kPadding;
  constexpr int kOfLeft = kLeftPitch * (kLeftRuns ? kRows : kDepth);
  constexpr int kBuffer = kOfLeft + kRightPitch * (kRightRuns ? kColumns : kDepth);
  constexpr int kStored = kTiling.warpsDown * kUnit, kPitchOfSums = kColumns + 4;
  __shared__ __align__(32) T staged[greater(kTiling.buffers * kBuffer, 2 * kStored * kPitchOfSums)];
  const auto inLeft = [](int i, int l) { return kLeftRuns ? i * kLeftPitch + l : l * kLeftPitch + i; };
  const auto inRight = [](int j, int l) {
    return kOfLeft + (kRightRuns ? j * kRightPitch + l : l * kRightPitch + j);
  };
  const Tile tile(factors, kTiling);
  if (outcome.skips(tile.top, tile.start, kRows, kColumns)) return;
  Slices<T, kRows, kDepth, kPerPack<T>, kTiling.threads()> left(factors.left, tile, tile.top, factors.m,
                                                                kLeftRuns, (form & kLeftInPacks) != 0);
  Slices<T, kColumns, kDepth, kPerPack<T>, kTiling.threads()> right(
      factors.right, tile, tile.start, factors.n, kRightRuns, (form & kRightInPacks) != 0);
  const int warpRow = threadIdx.x / kWarp / kTiling.warpsAcross, row = warpRow * kDown * kUnit;
  const int column = threadIdx.x / kWarp % kTiling.warpsAcross * kAcross * kUnit;

  uint32_t buffer = 0;
  const auto stage = [&] {
#pragma unroll
    for (int pack = 0; pack < left.kPacks; ++pack)
      left.packs[pack].storeWhole(staged + buffer + inLeft(left.row(pack), left.depth(pack)));
#pragma unroll
    for (int pack = 0; pack < right.kPacks; ++pack)
      right.packs[pack].storeWhole(staged + buffer + inRight(right.row(pack), right.depth(pack)));
    __syncthreads();
  };
  wmma::fragment<wmma::accumulator, kUnit, kUnit, kUnit, float> sums[kDown][kAcross];
#pragma unroll
  for (int at = 0; at < kDown * kAcross; ++at) wmma::fill_fragment(sums[at / kAcross][at % kAcross], 0.0F);
#pragma unroll 1
  for (int slice = tile.wholeSlices; slice >= 0; --slice) {
    stage();
    if (slice > 0) {
      left.fetch();
      right.fetch();
    }
#pragma unroll
    for (int l = 0; l < kDepth; l += kUnit) {
      wmma::fragment<wmma::matrix_a, kUnit, kUnit, kUnit, T,
                     std::conditional_t<kLeftRuns, wmma::row_major, wmma::col_major>>
          a;
      wmma::fragment<wmma::matrix_b, kUnit, kUnit, kUnit, T,
                     std::conditional_t<kRightRuns, wmma::col_major, wmma::row_major>>
          b[kAcross];
#pragma unroll
      for (int j = 0; j < kAcross; ++j)
        wmma::load_matrix_sync(b[j], staged + buffer + inRight(column + j * kUnit, l), kRightPitch);
#pragma unroll
      for (int i = 0; i < kDown; ++i) {
        wmma::load_matrix_sync(a, staged + buffer + inLeft(row + i * kUnit, l), kLeftPitch);
#pragma unroll
        for (int j = 0; j < kAcross; ++j) wmma::mma_sync(sums[i][j], a, b[j], sums[i][j]);
      }
    }
    if (kTiling.buffers == 1) __syncthreads();
    buffer = (kTiling.buffers - 1) * kBuffer - buffer;
  }

  float* const rows = reinterpret_cast<float*>(staged);
  const PackedOutcome<T> packed(outcome, factors, tile);
#pragma unroll
  for (int i = 0; i < kDown; ++i) {
    const auto rowOf = [&](int r) { return (r / kUnit * kDown + i) * kUnit + r % kUnit; };
    __syncthreads();
#pragma unroll
    for (int j = 0; j < kAcross; ++j)
      wmma::store_matrix_sync(rows + warpRow * kUnit * kPitchOfSums + column + j * kUnit, sums[i][j],
                              kPitchOfSums, wmma::mem_row_major);
    __syncthreads();
    if ((form & kStoresPacks) == 0) {
      storeRows<kTiling>(outcome, factors, tile, rows, kStored, kPitchOfSums, rowOf);
      continue;
    }
#pragma unroll 1
    for (uint32_t at = threadIdx.x * packed.kCount; at < kStored * kColumns;
         at += kTiling.threads() * packed.kCount)
      packed.store(rowOf(at / kColumns), at % kColumns, rows + at / kColumns * kPitchOfSums + at % kColumns);
  }
}

}  // namespace vulcu::builtin
