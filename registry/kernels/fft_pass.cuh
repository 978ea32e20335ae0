// One pass of Stockham's transform along an axis, of a radix that fits shared memory. A block loads some
// columns of that many points, transforms them there in small stages, and stores them in their new order.
#pragma once

#include "cells.cuh"

namespace vulcu::builtin::fft {

// exp(sign 2 pi i turns / whole), for turns below `whole`.
template <typename T>
__device__ Complex<T> rootOf(uint32_t turns, uint32_t whole, int sign) {
  const int32_t nearest = turns > whole / 2 ? turns - whole : turns;
  Complex<T> root;
  ::sincospi(2 * static_cast<T>(sign * nearest) / static_cast<T>(whole), &root.im, &root.re);
  return root;
}

// Floats come in one access, which the optimizer cannot share out among the branches that lead here.
template <typename T>
__device__ Complex<T> loadWhole(const Complex<T>* point) {
  if constexpr (sizeof(Complex<T>) == sizeof(uint64_t)) {
    const uint64_t both = *reinterpret_cast<const uint64_t*>(point);
    return {__uint_as_float(static_cast<uint32_t>(both)), __uint_as_float(both >> 32)};
  } else {
    return *point;
  }
}

// How an axis of `length` points is stored. A half spectrum lacks the points that mirror others.
enum class Storage { kComplex, kReal, kHalf };

template <typename T>
struct Lines {
  T* data;
  Storage storage = Storage::kComplex;

  // `within` counts the points of a line, times the `inner` lines that lie between them. There is one such
  // line unless it is complex.
  __device__ Complex<T> load(Index outer, Index within, Index length, Index inner) const {
    const auto* points = reinterpret_cast<const Complex<T>*>(data);
    if (storage == Storage::kReal) return {data[outer * length + within], 0};
    if (storage == Storage::kComplex) return loadWhole(points + outer * length * inner + within);
    const Index stored = length / 2 + 1;
    const Complex<T> point =
        loadWhole(points + outer * stored + (within < stored ? within : length - within));
    return within < stored ? point : conjugate(point);
  }
  __device__ void store(Index outer, Index within, Index length, Index inner, Complex<T> point) const {
    const Index stored = storage == Storage::kHalf ? length / 2 + 1 : length * inner;
    if (storage == Storage::kReal) {
      data[outer * length + within] = point.re;
    } else if (storage == Storage::kComplex || within < stored) {
      reinterpret_cast<Complex<T>*>(data)[outer * stored + within] = point;
    }
  }
};

template <typename T>
struct Pass {
  Lines<T> from, to;
  const Complex<T>* roots;  // of the radix, forward
  uint32_t columns, length;
  Divisor inner, apart;  // the points of a column are `apart` on their axis
  Divisor done;          // the product of the earlier passes' radices
  uint32_t radix;
  int sign;

  // Whether a column's points are next to each other, where they are loaded and where they are stored.
  VULCU_BOTH bool loadsColumns() const { return inner == 1 && apart == 1; }
  VULCU_BOTH bool storesColumns() const { return inner == 1 && done == 1; }
};

// What a pipeline is built for, besides the radix.
struct PassForm {
  static constexpr int kLoadsColumns = 1, kStoresColumns = 2, kIsLater = 4, kInverse = 8, kFrom = 16,
                       kTo = 64;
  int bits;

  template <typename T>
  VULCU_BOTH static int of(const Pass<T>& pass) {
    return pass.loadsColumns() * kLoadsColumns + pass.storesColumns() * kStoresColumns +
           (pass.done > 1) * kIsLater + (pass.sign > 0) * kInverse +
           static_cast<int>(pass.from.storage) * kFrom + static_cast<int>(pass.to.storage) * kTo;
  }
  __device__ bool has(int flags) const { return (bits & flags) == flags; }
  template <typename T>
  __device__ void fixStorage(Pass<T>& pass) const {
    pass.from.storage = static_cast<Storage>(bits / kFrom % 4);
    pass.to.storage = static_cast<Storage>(bits / kTo % 4);
  }
  // The inverse transform is the forward one with the parts of each point exchanged.
  template <typename T>
  __device__ Complex<T> turned(Complex<T> x) const {
    return has(kInverse) ? Complex<T>{x.im, x.re} : x;
  }
};

// Where a column lies. It is the k-th of the `done` that the earlier passes have made of one line.
struct Column {
  uint32_t outer = 0, across = 0, inner = 0, k = 0;

  Column() = default;
  template <typename T>
  __device__ Column(const Pass<T>& pass, PassForm form, uint32_t number) : outer(number) {
    if (form.has(PassForm::kLoadsColumns | PassForm::kStoresColumns)) return;
    const auto line = pass.inner.divide(number), place = pass.apart.divide(line.quotient);
    outer = place.quotient;
    across = place.rest;
    inner = line.rest;
    if (form.has(PassForm::kIsLater)) k = pass.done.divide(across).rest;
  }

  // These take point `first + more`. Where `more` is a constant, that saves a product for each point. A step
  // is at most the number of columns.
  template <typename T>
  __device__ Complex<T> load(const Pass<T>& pass, PassForm form, uint32_t first, uint32_t more) const {
    const Index step = form.has(PassForm::kLoadsColumns) ? 1 : static_cast<uint32_t>(pass.apart * pass.inner);
    const Index start = Index{across} * pass.inner + inner + first * step;
    return form.turned(pass.from.load(outer, start + more * step, pass.length, pass.inner));
  }
  template <typename T>
  __device__ void store(const Pass<T>& pass, PassForm form, uint32_t first, uint32_t more,
                        Complex<T> x) const {
    const Index step = form.has(PassForm::kStoresColumns) ? 1 : static_cast<uint32_t>(pass.done * pass.inner);
    const Index start = (Index{across - k} * pass.radix + k) * pass.inner + inner + first * step;
    pass.to.store(outer, start + more * step, pass.length, pass.inner, form.turned(x));
  }
};

// The forward transform of every kStep-th point, in place.
template <int kCount, int kStep, typename T>
__device__ void butterfly(Complex<T>* points) {
  if constexpr (kCount > 1) {
    constexpr T kCosines[] = {1, T(0.92387953251128676), T(0.70710678118654752), T(0.38268343236508977), 0};
    butterfly<kCount / 2, 2 * kStep>(points);
    butterfly<kCount / 2, 2 * kStep>(points + kStep);
    Complex<T> results[kCount];
#pragma unroll
    for (int k = 0; k < kCount / 2; ++k) {
      const int sixteenths = k * 16 / kCount, rest = sixteenths % 4;
      Complex<T> odd = points[(2 * k + 1) * kStep];
      if (sixteenths >= 4) odd = {odd.im, -odd.re};
      if (rest != 0) odd = odd * Complex<T>{kCosines[rest], -kCosines[4 - rest]};
      results[k] = points[2 * k * kStep] + odd;
      results[k + kCount / 2] = points[2 * k * kStep] - odd;
    }
#pragma unroll
    for (int k = 0; k < kCount; ++k) points[k * kStep] = results[k];
  }
}

// Multiplies point q by base one^q. A second root, one^4, keeps the chains of products short.
template <int kCount, typename T>
__device__ void timesPowers(Complex<T> (&points)[kCount], Complex<T> base, Complex<T> one, Complex<T> four) {
  const Complex<T> two = one * one, powers[] = {{}, one, two, two * one};
#pragma unroll
  for (int q = 0; q < kCount; ++q) {
    if (q > 0 && q % 4 == 0) base = base * four;
    points[q] = points[q] * (q % 4 == 0 ? base : base * powers[q % 4]);
  }
}

}  // namespace vulcu::builtin::fft
