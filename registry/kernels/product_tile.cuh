// What the kernels of products share: where a block's tile lies, how it gets the slices of both factors, and
// how its sums are stored.
#pragma once

#include "matrix.cuh"

namespace vulcu::builtin {

struct Tiling {
  int rows, columns, depth;
  int warpsDown, warpsAcross;
  int buffers;  // of slices in shared memory; a second one saves a barrier

  VULCU_BOTH constexpr int threads() const { return warpsDown * warpsAcross * kWarp; }
  bool operator==(const Tiling&) const = default;
};

struct Factors {
  Matrix left, right;  // the right one is transposed, so that k runs across both
  uint32_t m, n, k;
  uint32_t span;  // of k, for one part
  Divisor across, down, parts;
};

// What a pipeline is built for.
inline constexpr int kLeftAlongK = 1, kRightAlongK = 2;  // which way neighbours lie in memory
inline constexpr int kLeftInPacks = 4, kRightInPacks = 8, kStoresPacks = 16;  // what needs no checks

struct Tile {
  uint32_t matrix, part, top, start, first;
  uint32_t wholeSlices, lastDepth;

  // Blocks go down eight rows of tiles before they go across, so that those running together share factors.
  __device__ Tile(const Factors& factors, Tiling tiling) {
    constexpr uint32_t kBand = 8;
    const auto [rest, column] = factors.across.divide(blockIdx.x);
    const auto [both, row] = factors.down.divide(rest);
    const uint32_t band = row / kBand * kBand, within = row % kBand * factors.across + column;
    const bool isWhole = band + kBand <= factors.down;
    top = (isWhole ? band + within % kBand : row) * tiling.rows;
    start = (isWhole ? within / kBand : column) * tiling.columns;
    part = both;
    matrix = factors.parts.divide(both).quotient;
    first = factors.parts.divide(both).rest * factors.span;
    const uint32_t span = lesser(factors.span, factors.k - first);
    wholeSlices = (greater(span, 1) - 1) / tiling.depth;
    lastDepth = span - wholeSlices * tiling.depth;
  }
};

// A thread's share of the slices of one factor, each of kSide rows by kDepth of k. Rows past the factor's end
// repeat earlier ones, and the last slice is fetched first, so the loop over the others checks no bounds.
template <typename T, int kSide, int kDepth, int kCount, int kBlock>
class Slices {
 public:
  static constexpr int kPacks = kSide * kDepth / kCount / kBlock;
  static_assert(kPacks * kBlock * kCount == kSide * kDepth);

  __device__ Slices(const Matrix& matrix, const Tile& tile, uint32_t top, uint32_t rows, bool alongK,
                    bool isInPacks)
      : alongK_(alongK),
        isInPacks_(isInPacks),
        step_(isInPacks ? 1
              : alongK  ? matrix.across
                        : matrix.down),
        advance_(kDepth * (isInPacks && alongK ? 1 : matrix.across)) {
    const uint32_t lastRow = alongK ? rows - 1 : (rows - 1) / kCount * kCount;
    valid_ = alongK || isInPacks ? kCount : static_cast<int>(rows - lesser(top + row(0), lastRow));
#pragma unroll
    for (int pack = 0; pack < kPacks; ++pack) {
      next_[pack] = matrix.at<T>(tile.matrix, lesser(top + row(pack), lastRow), tile.first + depth(pack));
      const int left = static_cast<int>(tile.lastDepth) - depth(pack);
      const int valid = alongK || left <= 0 ? left : valid_;
      packs[pack] = Pack<T, kCount>::load(next_[pack] + tile.wholeSlices * advance_, valid, {}, step_);
    }
  }

  __device__ bool isAlongK() const { return alongK_; }
  __device__ int row(int pack) const {
    return alongK_ ? threadIdx.x / (kDepth / kCount) + pack * (kBlock * kCount / kDepth)
                   : threadIdx.x % (kSide / kCount) * kCount;
  }
  __device__ int depth(int pack) const {
    return alongK_ ? threadIdx.x % (kDepth / kCount) * kCount
                   : threadIdx.x / (kSide / kCount) + pack * (kBlock * kCount / kSide);
  }

  __device__ void fetch() {
#pragma unroll
    for (int pack = 0; pack < kPacks; ++pack) {
      packs[pack] = isInPacks_ ? Pack<T, kCount>::loadWhole(next_[pack])
                               : Pack<T, kCount>::load(next_[pack], valid_, {}, step_);
      next_[pack] += advance_;
    }
  }

  Pack<T, kCount> packs[kPacks];

 private:
  bool alongK_, isInPacks_;
  int valid_;
  Index step_, advance_;
  const T* next_[kPacks];
};

// An outcome with no bias, activation or triangle, whose rows are whole packs.
template <typename T>
class PackedOutcome {
 public:
  using A = Accumulator<T>;
  static constexpr int kCount = kPerPack<A>;

  __device__ PackedOutcome(const Outcome<T>& outcome, const Factors& factors, const Tile& tile)
      : outcome_(outcome),
        alpha_(outcome.alpha.get()),
        beta_(outcome.beta.get()),
        tile_(tile),
        rows_(factors.m - tile.top),
        columns_(factors.n - tile.start) {}

  __device__ void store(uint32_t row, uint32_t column, const A* sums) const {
    if (row >= rows_ || column >= columns_) return;
    if constexpr (detail::kIsNarrowFloat<T>) {
      if (outcome_.isNarrow) return storeAs<T>(row, column, sums);
    }
    storeAs<A>(row, column, sums);
  }

 private:
  template <typename U>
  __device__ void storeAs(uint32_t row, uint32_t column, const A* sums) const {
    const auto placeIn = [&](const Matrix& matrix) {
      return static_cast<U*>(const_cast<void*>(matrix.data)) + matrix.offset + tile_.part * matrix.batch +
             tile_.top * matrix.down + tile_.start + row * matrix.down + column;
    };
    Pack<U, kCount> old, results;
    if (!isZero(beta_)) old = Pack<U, kCount>::loadWhole(placeIn(outcome_.old));
#pragma unroll
    for (int i = 0; i < kCount; ++i) {
      const A scaled = isZero(alpha_) ? A{} : times(alpha_, sums[i]);
      results.set(i, narrowed<U>(isZero(beta_) ? scaled : addProduct(scaled, beta_, widened(old[i]))));
    }
    results.storeWhole(placeIn(outcome_.to));
  }

  const Outcome<T>& outcome_;
  A alpha_, beta_;
  const Tile& tile_;
  uint32_t rows_, columns_;
};

// Stores `rows` of a tile from shared memory. Row r of them is row `rowOf(r)` of the tile.
template <Tiling kTiling, typename T>
__device__ void storeRows(const Outcome<T>& outcome, const Factors& factors, const Tile& tile,
                          const Accumulator<T>* sums, int rows, int pitch, auto rowOf) {
#pragma unroll 1
  for (int at = threadIdx.x; at < rows * kTiling.columns; at += kTiling.threads()) {
    const int row = at / kTiling.columns, column = at % kTiling.columns;
    const uint32_t i = tile.top + rowOf(row), j = tile.start + column;
    if (i < factors.m && j < factors.n) outcome.store(tile.part, i, j, sums[row * pitch + column]);
  }
}

}  // namespace vulcu::builtin
