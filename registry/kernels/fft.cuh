// Transforms of any length, one axis after another.
#pragma once

#include <vulcu_generated/fft_values.hpp>

#include "fft_mixed.cuh"
#include "fft_reals.cuh"

namespace vulcu::builtin::fft {

struct Axis {
  Index outer, length, inner;

  VULCU_BOTH Index points() const { return outer * length * inner; }
};

VULCU_BOTH inline bool hasOnlySmallPrimes(Index length) {
  for (int prime = 2; prime <= kLargestPrime; ++prime) {
    while (length % prime == 0) length /= prime;
  }
  return length == 1;
}

template <typename T>
VULCU_BOTH Lines<T> reserveLines(Launcher& go, Index points) {
  return {reinterpret_cast<T*>(go.reserve<Complex<T>>(points))};
}

// The fewest passes, all about alike. Where a column's points lie apart, four columns fill a sector.
template <typename T>
VULCU_BOTH Index radixOfTwos(Axis axis, Index done) {
  const int bits = shiftFor(axis.length / done, 31);
  if (axis.inner == 1 && done == 1 && bits <= kBlockBits<T>) return axis.length;
  return Index{1} << piecesOf(bits, piecesOf(bits, kBlockBits<T> - 2));
}

// For a length with only small primes. The output may be the input.
template <typename T>
VULCU_BOTH void inPasses(Launcher& go, Lines<T> from, Lines<T> to, Axis axis, int sign) {
  const Index room = pointsOfBlock<T>(go);
  const Index most = axis.inner == 1 && axis.length <= room ? axis.length : room / kColumnsOfSector;
  const bool isOfTwos = (axis.length & (axis.length - 1)) == 0 && axis.length >> kOwnBits<T> > 0 &&
                        go.sharedBytes() >= 32 << 10;
  const size_t mark = go.mark();
  auto* roots = go.reserve<Complex<T>>(isOfTwos ? 0 : most);
  Lines<T> spares[2] = {};
  Index done = 1, earlierRadix = 0;
  for (int turn = 0; turn == 0 || done < axis.length; ++turn) {
    Index radix = lesser(axis.length / done, most);
    while (axis.length / done % radix != 0) --radix;
    if (isOfTwos) radix = radixOfTwos<T>(axis, done);
    const bool isLast = done * radix == axis.length;
    if (!isLast && turn < 2) spares[turn] = reserveLines<T>(go, axis.points());
    const Index columns = axis.points() / radix;
    if (columns > INT32_MAX - kThreads) return go.refuse("the transform has 2^31 columns or more");
    cells(go, {1, 1, !isOfTwos && radix != earlierRadix && columns > 0 ? radix : 0},
          [=] __device__(Index, Index, Index i) { roots[i] = rootOf<T>(i, radix, -1); });
    const Pass<T> pass{from,
                       isLast ? to : spares[turn % 2],
                       roots,
                       static_cast<uint32_t>(columns),
                       static_cast<uint32_t>(axis.length),
                       axis.inner,
                       axis.length / radix,
                       done,
                       static_cast<uint32_t>(radix),
                       sign};
    if (isOfTwos) {
      launchTwos(go, pass);
    } else {
      launchMixed(go, pass);
    }
    from = pass.to;
    done *= earlierRadix = radix;
  }
  go.release(mark);
}

// Bluestein's method: between two products with a chirp, the transform is a convolution of any greater
// length.
template <typename T>
VULCU_BOTH void byConvolution(Launcher& go, Lines<T> from, Lines<T> to, Axis axis, int sign) {
  const Index length = axis.length, padded = Index{1} << shiftFor(2 * length - 1, 30),
              lines = axis.outer * axis.inner;
  const int bits = shiftFor(padded, 30);
  const bool fitsBlock =
      bits <= kBlockBits<T> && go.sharedBytes() >= 32 << 10 && lines <= INT32_MAX - kThreads;
  const Index copied = fitsBlock ? 0 : lines;
  const size_t mark = go.mark();
  auto* chirp = go.reserve<Complex<T>>(length);
  // The filter is one more line after the others, and is transformed with them.
  const Lines<T> work = reserveLines<T>(go, (copied + 1) * padded);
  auto* const points = reinterpret_cast<Complex<T>*>(work.data);
  auto* const filter = points + copied * padded;
  cells(go, {1, 1, padded}, [=] __device__(Index, Index, Index i) {
    const Index distance = lesser(i, padded - i);
    const Complex<T> root = rootOf<T>(distance * distance % (2 * length), 2 * length, fitsBlock ? -1 : sign);
    const T scale = distance < length ? 1 / static_cast<T>(padded) : 0;
    filter[i] = {root.re * scale, -root.im * scale};
    if (i < length) chirp[i] = root;
  });
  if (fitsBlock) {
    inPasses(go, work, work, {1, padded, 1}, -1);
    const auto whole = static_cast<uint32_t>(length);
    const Pass<T> pass{from, to, nullptr, static_cast<uint32_t>(lines), whole, axis.inner, 1, 1, whole, sign};
    go.launch<chirpKernel<T>>(shapeOfTwos<T>(lines, bits), pass, chirp, filter, bits, PassForm::of(pass));
    return go.release(mark);
  }
  cells(go, {axis.outer, axis.inner, padded}, [=] __device__(Index outer, Index inner, Index i) {
    points[(outer * axis.inner + inner) * padded + i] =
        i < length ? from.load(outer, i * axis.inner + inner, length, axis.inner) * chirp[i] : Complex<T>{};
  });
  for (int way = -1; way <= 1; way += 2) {
    inPasses(go, work, work, {way < 0 ? lines + 1 : lines, padded, 1}, way);
    cells(go, {1, way < 0 ? lines : 0, padded}, [=] __device__(Index, Index line, Index i) {
      points[line * padded + i] = points[line * padded + i] * filter[i];
    });
  }
  cells(go, {axis.outer, axis.inner, length}, [=] __device__(Index outer, Index inner, Index i) {
    to.store(outer, i * axis.inner + inner, length, axis.inner,
             points[(outer * axis.inner + inner) * padded + i] * chirp[i]);
  });
  go.release(mark);
}

// The last axis comes first, unless the input is a half spectrum: that is whole only along the other two.
template <typename T, typename Values>
VULCU_BOTH void transform(Launcher& go, const Values& call, Storage input, Storage output, int sign) {
  const Index stored = input == output ? call.width : call.width / 2 + 1;
  const Axis axes[] = {{call.batch * call.depth * call.height, call.width, 1},
                       {call.batch * call.depth, call.height, stored},
                       {call.batch, call.depth, call.height * stored}};
  const bool endsWithWidth = input == Storage::kHalf;
  Lines<T> from{const_cast<T*>(reinterpret_cast<const T*>(call.x))};
  Lines<T> between{reinterpret_cast<T*>(call.y)};
  if (endsWithWidth && call.depth * call.height > 1) between = reserveLines<T>(go, axes[2].points());
  for (int turn = 0; turn < 3; ++turn) {
    const int which = endsWithWidth ? 2 - turn : turn;
    if (which != 0 && axes[which].length == 1) continue;
    const Lines<T> to = which == 0 ? Lines<T>{reinterpret_cast<T*>(call.y), output} : between;
    from.storage = which == 0 ? input : Storage::kComplex;
    if (which == 0 && input != output && canPairReals<T>(go, axes[0].outer, call.width)) {
      launchReals(go, from, to, axes[0].outer, call.width);
    } else if (hasOnlySmallPrimes(axes[which].length)) {
      inPasses(go, from, to, axes[which], sign);
    } else {
      byConvolution(go, from, to, axes[which], sign);
    }
    from = to;
  }
}

template <typename T>
VULCU_BOTH void implement(Launcher& go, const C2cValues<T>& call) {
  transform<T>(go, call, Storage::kComplex, Storage::kComplex, call.inverse ? 1 : -1);
}
template <typename T>
VULCU_BOTH void implement(Launcher& go, const R2cValues<T>& call) {
  transform<T>(go, call, Storage::kReal, Storage::kHalf, -1);
}
template <typename T>
VULCU_BOTH void implement(Launcher& go, const C2rValues<T>& call) {
  transform<T>(go, call, Storage::kHalf, Storage::kReal, 1);
}

}  // namespace vulcu::builtin::fft
