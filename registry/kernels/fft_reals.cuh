// Real lines whose length is a power of two. A line's neighbouring numbers are the two parts of one point, so
// its transform is half as long; the spectra of the even and of the odd numbers are then told apart by their
// symmetry.
#pragma once

#include "fft_twos.cuh"

namespace vulcu::builtin::fft {

inline constexpr int kWholeColumns = PassForm::kLoadsColumns | PassForm::kStoresColumns;

template <typename T>
__global__ void __launch_bounds__(kThreads)
    fromRealsKernel(Pass<T> pass, [[vulcu::specialized]] int bits, [[vulcu::specialized]] bool isAligned) {
  TwosThread<T> own{pass, PassForm{kWholeColumns}, bits};
  own.takeSeat(PassForm::kLoadsColumns);
  const T* reals = pass.from.data + 2 * (Index{own.column.outer} * own.radix + own.j);
  if (own.isInside) {
#pragma unroll
    for (int q = 0; q < own.kOwn; ++q) {
      const T* pair = reals + 2 * q * own.threads;
      own.points[q] =
          isAligned ? loadWhole(reinterpret_cast<const Complex<T>*>(pair)) : Complex<T>{pair[0], pair[1]};
    }
  }
  own.transform();

  Complex<T> evens[own.kOwn];
#pragma unroll
  for (int q = 0; q < own.kOwn; ++q) evens[q] = {own.points[q].re / 2, own.points[q].im / 2};
  own.exchange(0, [&](int q) { return -(own.j + q * own.threads) & (own.radix - 1); });
  if (!own.isInside) return;
#pragma unroll
  for (int q = 0; q < own.kOwn; ++q) {
    const Complex<T> mirrored{own.points[q].re / 2, -own.points[q].im / 2}, odd = evens[q] - mirrored;
    evens[q] = evens[q] + mirrored;
    own.points[q] = {odd.im, -odd.re};
  }
  twiddle(own.points, own.j, own.threads, 2 * own.radix);
  auto* spectrum =
      reinterpret_cast<Complex<T>*>(pass.to.data) + Index{own.column.outer} * (own.radix + 1) + own.j;
#pragma unroll
  for (int q = 0; q < own.kOwn; ++q) spectrum[q * own.threads] = evens[q] + own.points[q];
  if (own.j == 0) spectrum[own.radix] = evens[0] - own.points[0];
}

template <typename T>
__global__ void __launch_bounds__(kThreads)
    toRealsKernel(Pass<T> pass, [[vulcu::specialized]] int bits, [[vulcu::specialized]] bool isAligned) {
  TwosThread<T> own{pass, PassForm{kWholeColumns}, bits};
  own.takeSeat(PassForm::kLoadsColumns);
  const auto* spectrum =
      reinterpret_cast<const Complex<T>*>(pass.from.data) + Index{own.column.outer} * (own.radix + 1);
  // The way back is the forward transform of conjugates.
  Complex<T> evens[own.kOwn] = {};
  if (own.isInside) {
#pragma unroll
    for (int q = 0; q < own.kOwn; ++q) {
      const uint32_t k = own.j + q * own.threads;
      Complex<T> point = conjugate(spectrum[k]), mirrored = spectrum[own.radix - k];
      if (q == 0 && own.j == 0) point.im = mirrored.im = 0;
      evens[q] = point + mirrored;
      own.points[q] = point - mirrored;
    }
  }
  twiddle(own.points, own.j, own.threads, 2 * own.radix);
#pragma unroll
  for (int q = 0; q < own.kOwn; ++q)
    own.points[q] = evens[q] + Complex<T>{own.points[q].im, -own.points[q].re};
  own.transform();
  if (!own.isInside) return;
  T* reals = pass.to.data + 2 * (Index{own.column.outer} * own.radix + own.j);
#pragma unroll
  for (int q = 0; q < own.kOwn; ++q) {
    T* pair = reals + 2 * q * own.threads;
    if (isAligned) {
      *reinterpret_cast<Complex<T>*>(pair) = conjugate(own.points[q]);
    } else {
      pair[0] = own.points[q].re;
      pair[1] = -own.points[q].im;
    }
  }
}

template <typename T>
VULCU_BOTH bool canPairReals(const Launcher& go, Index lines, Index length) {
  return (length & (length - 1)) == 0 && length >= 2 << kOwnBits<T> && length <= 2 << kBlockBits<T> &&
         lines <= INT32_MAX - kThreads && go.sharedBytes() >= 32 << 10;
}

template <typename T>
VULCU_BOTH void launchReals(Launcher& go, Lines<T> from, Lines<T> to, Index lines, Index length) {
  const auto half = static_cast<uint32_t>(length / 2);
  const int bits = shiftFor(half, kBlockBits<T>);
  const Pass<T> pass{from, to, nullptr, static_cast<uint32_t>(lines), half, 1, 1, 1, half, -1};
  const bool isForward = from.storage == Storage::kReal;
  const bool isAligned = reinterpret_cast<size_t>((isForward ? from : to).data) % sizeof(Complex<T>) == 0;
  if (isForward) {
    go.launch<fromRealsKernel<T>>(shapeOfTwos<T>(lines, bits), pass, bits, isAligned);
  } else {
    go.launch<toRealsKernel<T>>(shapeOfTwos<T>(lines, bits), pass, bits, isAligned);
  }
}

}  // namespace vulcu::builtin::fft
