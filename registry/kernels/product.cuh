// A product of stored matrices in tiles of a given shape.
#pragma once

#include "dense_product.cuh"
#include "tensor_product.cuh"

namespace vulcu::builtin {

// The left factor is m by k, and the right one n by k.
template <typename T>
struct Multiplication {
  Matrix left, right;
  Outcome<T> outcome;
  Index batch, m, n, k;
};

// Whether its lines, each `length` long, are whole packs of `count`, wherever it starts.
VULCU_BOTH inline bool hasLinesOfPacks(const Matrix& matrix, Index length, int count) {
  return !matrix.isListed && matrix.across == 1 && (matrix.down | matrix.batch | length) % count == 0;
}
VULCU_BOTH inline bool startsAtPack(const Matrix& matrix, size_t elementBytes) {
  return (reinterpret_cast<size_t>(matrix.data) + matrix.offset * elementBytes) % kPackBytes == 0;
}

template <typename T>
struct Padding {
  Matrix from, to;
  Index length;

  __device__ void operator()(Index p, Index line, Index pack) const {
    const Index first = pack * kPerPack<T>;
    Pack<T>::load(from.at<T>(p, line, first), length - first, {}, from.across)
        .storeWhole(to.at<T>(p, line, first));
  }
};

// Whether the kernel can fetch whole packs of the factor. If its strides do not allow that and each element
// has enough `uses`, it is copied first. The workspace must not depend on where it starts.
template <typename T>
VULCU_BOTH bool bringIntoPacks(Launcher& go, Matrix& factor, Index batch, Index rows, Index k, Index uses) {
  constexpr Index kEnoughUses = 256, kLeastElements = 1 << 16, kMostBytes = 256 << 20;
  const bool alongK = factor.across == 1;
  const Matrix lines = alongK ? factor : factor.transposed();
  if (hasLinesOfPacks(lines, alongK ? 0 : rows, kPerPack<T>)) return startsAtPack(factor, sizeof(T));
  const bool isShared = !factor.isListed && factor.batch == 0;
  if (isShared) batch = 1;
  const Index count = alongK ? rows : k, length = alongK ? k : rows;
  const Index pitch = piecesOf(length, 8 * kPerPack<T>) * 8 * kPerPack<T>;
  const Index elements = product(batch, count, pitch);
  if (uses < kEnoughUses || batch * rows * k < kLeastElements || elements > kMostBytes / Index{sizeof(T)})
    return false;
  const Matrix padded{go.reserve<T>(elements), pitch, 1, isShared ? 0 : count * pitch, factor.conjugates};
  cells(go, {batch, count, piecesOf(length, kPerPack<T>)}, Padding<T>{lines, padded, length});
  factor = alongK ? padded : padded.transposed();
  return true;
}

template <typename T>
VULCU_BOTH bool storesPacks(const Outcome<T>& outcome, Index n) {
  const size_t bytes = detail::kIsNarrowFloat<T> && outcome.isNarrow ? sizeof(T) : sizeof(Accumulator<T>);
  const auto suits = [&](const Matrix& matrix) {
    return hasLinesOfPacks(matrix, n, PackedOutcome<T>::kCount) && startsAtPack(matrix, bytes) &&
           !matrix.conjugates;
  };
  return outcome.bias.data == nullptr && outcome.activation == Activation::kNone &&
         outcome.triangle == Triangle::kBoth && suits(outcome.to) && suits(outcome.old);
}

// With too few tiles to fill a device, k is cut into parts too.
template <Tiling kTiling, bool kOnTensors, typename T>
VULCU_BOTH void multiplyInTiles(Launcher& go, Multiplication<T> p) {
  constexpr Index kEnoughSums = 256 * 128 * 128, kMostBlocks = 512, kLeastSpan = 256, kSpanUnit = 64;
  constexpr Index kEnoughBlocks = lesser(kEnoughSums / kTiling.rows / kTiling.columns, kMostBlocks);
  const Index down = piecesOf(p.m, kTiling.rows), across = piecesOf(p.n, kTiling.columns);
  const Index tiles = product(p.batch, down, across);
  if (tiles == 0) return;
  const Index wanted = greater(lesser(kEnoughBlocks / tiles, p.k / kLeastSpan), 1);
  const Index span = piecesOf(piecesOf(p.k, wanted), kSpanUnit) * kSpanUnit;
  const Index parts = wanted > 1 ? piecesOf(p.k, span) : 1;

  const size_t mark = go.mark();
  int form = bringIntoPacks<T>(go, p.left, p.batch, p.m, p.k, p.n) ? kLeftInPacks : 0;
  form |= bringIntoPacks<T>(go, p.right, p.batch, p.n, p.k, p.m) ? kRightInPacks : 0;
  const int layout = (p.left.across == 1 ? kLeftAlongK : 0) | (p.right.across == 1 ? kRightAlongK : 0);
  const auto narrow = [](Index size) { return static_cast<uint32_t>(size); };
  const Factors factors{p.left,       p.right, narrow(p.m), narrow(p.n), narrow(p.k),
                        narrow(span), across,  down,        parts};
  inParts(go, p.outcome, p.batch, p.m, p.n, parts, [&](const Outcome<T>& to) {
    const Launcher::Shape shape{tiles * parts, 0, kTiling.threads()};
    form |= layout | (storesPacks(to, p.n) ? kStoresPacks : 0);
    if constexpr (kOnTensors) {
      if (layout == 0) go.launch<tensorKernel<T, kTiling, 0>>(shape, factors, to, form);
      if (layout == 1) go.launch<tensorKernel<T, kTiling, 1>>(shape, factors, to, form);
      if (layout == 2) go.launch<tensorKernel<T, kTiling, 2>>(shape, factors, to, form);
      if (layout == 3) go.launch<tensorKernel<T, kTiling, 3>>(shape, factors, to, form);
    } else {
      go.launch<denseKernel<T, kTiling>>(shape, factors, to, form);
    }
  });
  go.release(mark);
}

}  // namespace vulcu::builtin
