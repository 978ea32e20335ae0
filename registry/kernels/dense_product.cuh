// Products of stored matrices. A block fetches the next slices of both factors while it multiplies those in
// shared memory, and a thread reads its next numbers from there while it multiplies those in registers.
#pragma once

#include "product_tile.cuh"

namespace vulcu::builtin {

// A warp's lanes are 4 down by 8 across. Each has squares as wide as a pack, spread over the warp's part.
template <typename T, Tiling kTiling>
__global__ void __launch_bounds__(kTiling.threads())
    denseKernel(Factors factors, Outcome<T> outcome, [[vulcu::specialized]] int form) {
  using A = Accumulator<T>;
  constexpr int kCount = kPerPack<A>, kDepth = kTiling.depth, kLanesDown = 4, kLanesAcross = 8;
  constexpr int kDown = kTiling.rows / kTiling.warpsDown / kLanesDown;
  constexpr int kAcross = kTiling.columns / kTiling.warpsAcross / kLanesAcross;
  // The padding keeps rows aligned, and spreads the stores along k over the banks.
  constexpr int kLeftPitch = kTiling.rows + kCount, kRightPitch = kTiling.columns + kCount;
  constexpr int kBuffer = kDepth * (kLeftPitch + kRightPitch), kStored = kTiling.warpsDown * kLanesDown;
  __shared__ __align__(16) A staged[greater(kTiling.buffers * kBuffer, kStored * kRightPitch)];
  const Tile tile(factors, kTiling);
  if (outcome.skips(tile.top, tile.start, kTiling.rows, kTiling.columns)) return;
  Slices<T, kTiling.rows, kDepth, kCount, kTiling.threads()> left(
      factors.left, tile, tile.top, factors.m, (form & kLeftAlongK) != 0, (form & kLeftInPacks) != 0);
  Slices<T, kTiling.columns, kDepth, kCount, kTiling.threads()> right(
      factors.right, tile, tile.start, factors.n, (form & kRightAlongK) != 0, (form & kRightInPacks) != 0);

  // Neighbouring lanes share a row or a column, which lets a read of packs serve half a warp at once.
  const uint32_t warp = threadIdx.x / kWarp, lane = threadIdx.x % kWarp, laneRow = lane / 16 * 2 + lane % 2;
  const uint32_t warpRow = warp / kTiling.warpsAcross;
  const auto rowOf = [](uint32_t ofWarp, uint32_t ofLane, int i) {
    return ofWarp * kDown * kLanesDown + (i / kCount * kLanesDown + ofLane) * kCount + i % kCount;
  };
  const auto columnOf = [&](int j) {
    return warp % kTiling.warpsAcross * kAcross * kLanesAcross +
           (j / kCount * kLanesAcross + lane / 2 % kLanesAcross) * kCount + j % kCount;
  };

  uint32_t buffer = 0;
  const auto stageOne = [](A* to, int pitch, const auto& slices, const Matrix& matrix) {
#pragma unroll
    for (int pack = 0; pack < slices.kPacks; ++pack) {
      Pack<A> values;
#pragma unroll
      for (int i = 0; i < kCount; ++i) values.set(i, matrix.valueOf(slices.packs[pack][i]));
      A* first = to + slices.depth(pack) * pitch + slices.row(pack);
      if (!slices.isAlongK()) values.storeWhole(first);
#pragma unroll
      for (int i = 0; i < kCount && slices.isAlongK(); ++i) first[i * pitch] = values[i];
    }
  };
  const auto stage = [&] {
    stageOne(staged + buffer, kLeftPitch, left, factors.left);
    stageOne(staged + buffer + kDepth * kLeftPitch, kRightPitch, right, factors.right);
    __syncthreads();
  };
  Pack<A> lefts[2][kDown / kCount], rights[2][kAcross / kCount];
  const auto read = [&](int l) {
#pragma unroll
    for (int i = 0; i < kDown; i += kCount)
      lefts[l % 2][i / kCount] =
          Pack<A>::loadWhole(staged + buffer + rowOf(warpRow, laneRow, 0) + l * kLeftPitch + i * kLanesDown);
#pragma unroll
    for (int j = 0; j < kAcross; j += kCount)
      rights[l % 2][j / kCount] = Pack<A>::loadWhole(staged + buffer + columnOf(0) + kDepth * kLeftPitch +
                                                     l * kRightPitch + j * kLanesAcross);
  };

  A sums[kDown][kAcross] = {};
  stage();
  read(0);
#pragma unroll 1
  for (int slice = tile.wholeSlices; slice >= 0; --slice) {
    if (slice > 0) {
      left.fetch();
      right.fetch();
    }
#pragma unroll
    for (int l = 0; l < kDepth; ++l) {
      if (l == kDepth - 1) {
        if (kTiling.buffers == 1) __syncthreads();
        buffer = (kTiling.buffers - 1) * kBuffer - buffer;
        stage();
      }
      read((l + 1) % kDepth);
#pragma unroll
      for (int at = 0; at < kDown * kAcross; ++at) {
        // Back and forth, so that each product shares a factor with the one before.
        const int i = at / kAcross, j = i % 2 == 0 ? at % kAcross : kAcross - 1 - at % kAcross;
        sums[i][j] = addProduct(sums[i][j], lefts[l % 2][i / kCount][i % kCount],
                                rights[l % 2][j / kCount][j % kCount]);
      }
    }
  }

  if ((form & kStoresPacks) != 0) {
    const PackedOutcome<T> packed(outcome, factors, tile);
#pragma unroll
    for (int at = 0; at < kDown * kAcross; at += kCount)
      packed.store(rowOf(warpRow, laneRow, at / kAcross), columnOf(at % kAcross),
                   &sums[at / kAcross][at % kAcross]);
    return;
  }
#pragma unroll 1
  for (int i = 0; i < kDown; ++i) {
    __syncthreads();
#pragma unroll
    for (int at = 0; at < kDown * kAcross; ++at) {
      if (at / kAcross == i)
        staged[(warpRow * kLanesDown + laneRow) * kRightPitch + columnOf(at % kAcross)] =
            sums[at / kAcross][at % kAcross];
    }
    __syncthreads();
    storeRows<kTiling>(outcome, factors, tile, staged, kStored, kRightPitch,
                       [&](int r) { return rowOf(r / kLanesDown, r % kLanesDown, i); });
  }
}

}  // namespace vulcu::builtin
