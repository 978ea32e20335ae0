// A pass whose radix is a power of two. Each thread keeps its points in registers, and shared memory only
// carries them from one stage to the next.
#pragma once

#include "fft_pass.cuh"

namespace vulcu::builtin::fft {

template <typename T>
inline constexpr int kOwnBits = sizeof(T) == 4 ? 4 : 3;  // of the number of a thread's points
template <typename T>
inline constexpr int kBlockBits = kOwnBits<T> + 8;

// Multiplies point q by exp(-2 pi i (first + q step) / whole).
template <int kCount, typename T>
__device__ void twiddle(Complex<T> (&points)[kCount], uint32_t first, uint32_t step, uint32_t whole) {
  timesPowers(points, first != 0 ? rootOf<T>(first, whole, -1) : Complex<T>{1, 0}, rootOf<T>(step, whole, -1),
              rootOf<T>(4 * step, whole, -1));
}

template <typename T>
__device__ T* carriedOfBlock() {
  __shared__ T carried[kThreads * ((1 << kOwnBits<T>)+1)];
  return carried;
}

// The thread has points j + q threads of its column, before a transform and after it.
template <typename T>
struct TwosThread {
  static constexpr int kBits = kOwnBits<T>, kOwn = 1 << kBits;
  static constexpr int kBankBits = sizeof(T) == 4 ? 5 : 4;  // of the numbers in a row of banks
  const Pass<T>& pass;
  PassForm form;
  int bits;
  uint32_t radix = 1U << bits, threads = radix / kOwn, columns = kThreads / threads;
  uint32_t own = 0, j = 0;
  Column column = {};
  bool isInside = false;
  Complex<T> points[kOwn] = {};

  // Neighbours take whatever is next to each other in memory.
  __device__ void takeSeat(int side) {
    own = form.has(side) ? threadIdx.x / threads : threadIdx.x % columns;
    j = form.has(side) ? threadIdx.x % threads : threadIdx.x / columns;
    column = Column(pass, form, blockIdx.x * columns + own);
    isInside = blockIdx.x * columns + own < pass.columns;
  }

  // Neighbours in a column write 2^strideBits places apart.
  __device__ void exchange(int strideBits, auto placeOf) {
    T* const carried = carriedOfBlock<T>();
    // Where neighbours take different columns, those are interleaved, and the points that share a row of
    // banks are shuffled. Otherwise padding spreads either way of counting over the banks.
    // A driver may divide by a constant through floats, hence the shifts.
    const int columnBits = kBlockBits<T> - bits, rowBits = greater(kBankBits - columnBits, 0);
    const uint32_t pitch = radix + (form.has(PassForm::kLoadsColumns) ? threads : radix / 32 + 1);
    const auto cellOf = [&](uint32_t place) {
      return form.has(PassForm::kStoresColumns)
                 ? own * pitch + place + place / 32
                 : (place ^ (place >> greater(strideBits, rowBits) & ((1U << rowBits) - 1))) * columns + own;
    };
    uint32_t to[kOwn];
#pragma unroll
    for (int q = 0; q < kOwn; ++q) to[q] = cellOf(placeOf(q));
    takeSeat(PassForm::kStoresColumns);
#pragma unroll
    for (int part = 0; part < 2; ++part) {
      __syncthreads();
#pragma unroll
      for (int q = 0; q < kOwn; ++q) carried[to[q]] = part == 0 ? points[q].re : points[q].im;
      __syncthreads();
#pragma unroll
      for (int q = 0; q < kOwn; ++q)
        (part == 0 ? points[q].re : points[q].im) = carried[cellOf(j + q * threads)];
    }
  }

  __device__ void transform() {
    const uint32_t odd = 1U << bits % kBits, sets = kOwn / odd;
#pragma unroll
    for (int set = 0; set < kOwn / 2; ++set) {
      if (odd == 2) butterfly<2, kOwn / 2>(points + set);
      if (odd == 4 && set < kOwn / 4) butterfly<4, kOwn / 4>(points + set);
      if (odd == 8 && set < kOwn / 8) butterfly<8, kOwn / 8>(points + set);
    }
    if (odd > 1) exchange(bits % kBits, [&](int q) { return (j + q % sets * threads) * odd + q / sets; });
#pragma unroll
    for (int stage = 0; stage < kBlockBits<T> / kBits; ++stage) {
      const uint32_t done = odd << stage * kBits;
      if (done >= radix) continue;
      if (done > 1) twiddle(points, 0, j & (done - 1), done * kOwn);
      butterfly<kOwn, 1>(points);
      if (stage + 1 < kBlockBits<T> / kBits && done < threads)
        exchange(kBits, [&](int q) { return (j & -done) * kOwn + (j & (done - 1)) + q * done; });
    }
  }
};

template <typename T>
__global__ void __launch_bounds__(kThreads)
    twosKernel(Pass<T> pass, [[vulcu::specialized]] int bits, [[vulcu::specialized]] int formBits) {
  const PassForm form{formBits};
  form.fixStorage(pass);
  TwosThread<T> own{pass, form, bits};
  own.takeSeat(PassForm::kLoadsColumns);
  if (own.isInside) {
#pragma unroll
    for (int q = 0; q < own.kOwn; ++q) own.points[q] = own.column.load(pass, form, own.j, q * own.threads);
  }
  if (form.has(PassForm::kIsLater))
    twiddle(own.points, own.j * own.column.k, own.threads * own.column.k, pass.done * own.radix);
  own.transform();
  if (!own.isInside) return;
#pragma unroll
  for (int q = 0; q < own.kOwn; ++q) own.column.store(pass, form, own.j, q * own.threads, own.points[q]);
}

// All of Bluestein's method, for lines whose padded length, 2^bits, fits a block. The filter is transformed.
template <typename T>
__global__ void __launch_bounds__(kThreads)
    chirpKernel(Pass<T> pass, const Complex<T>* chirp, const Complex<T>* filter,
                [[vulcu::specialized]] int bits, [[vulcu::specialized]] int formBits) {
  const PassForm form{formBits};
  form.fixStorage(pass);
  TwosThread<T> own{pass, form, bits};
  own.takeSeat(PassForm::kLoadsColumns);
  const auto forEachPoint = [&](auto body) {
#pragma unroll
    for (int q = 0; q < own.kOwn / 2; ++q) {
      if (own.isInside && own.j + q * own.threads < pass.length)
        body(own.points[q], q * own.threads, chirp[own.j + q * own.threads]);
    }
  };
  forEachPoint([&](Complex<T>& point, uint32_t more, Complex<T> root) {
    point = own.column.load(pass, form, own.j, more) * root;
  });
  own.transform();
  // The way back is the forward transform of conjugates.
#pragma unroll
  for (int q = 0; q < own.kOwn; ++q)
    own.points[q] = conjugate(own.points[q] * filter[own.j + q * own.threads]);
  own.transform();
  forEachPoint([&](Complex<T>& point, uint32_t more, Complex<T> root) {
    own.column.store(pass, form, own.j, more, conjugate(point) * root);
  });
}

template <typename T>
VULCU_BOTH Launcher::Shape shapeOfTwos(Index columns, int bits) {
  return {piecesOf(columns, 1 << (kBlockBits<T> - bits))};
}

template <typename T>
VULCU_BOTH void launchTwos(Launcher& go, const Pass<T>& pass) {
  const int bits = shiftFor(pass.radix, kBlockBits<T>);
  go.launch<twosKernel<T>>(shapeOfTwos<T>(pass.columns, bits), pass, bits, PassForm::of(pass));
}

}  // namespace vulcu::builtin::fft
