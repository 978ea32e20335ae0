#pragma once

#include "level1.cuh"
#include "matrix.cuh"

namespace vulcu::builtin::blas {

// For a matrix that lies row by row. Rows count through the whole batch.
template <typename T>
struct MatrixTimesVector : Summing<T> {
  static constexpr int kCount = kPerPack<T>;
  Matrix a, x;
  Outcome<T> outcome;
  Divisor m;

  __device__ TwoPacks<T> load(Index row, Index at, int valid) const {
    const auto [p, i] = m.divide(row);
    return {Pack<T>::load(a.at<T>(p, i) + at, valid), Pack<T>::load(x.at<T>(p, at), valid, {}, x.down)};
  }
  __device__ T fold(T sum, TwoPacks<T> packs, Index, int) const {
    return packs.addProducts(sum, a.conjugates);
  }
  __device__ void finish(Index row, T sum) const {
    const auto [p, i] = m.divide(row);
    outcome.store(p, i, 0, sum);
  }
};

// For one that lies column by column. A warp reads down a column, and the block's warps take columns in turn.
template <typename T>
__global__ void columnsKernel(MatrixTimesVector<T> call, Divisor strips, Divisor parts, uint32_t span,
                              uint32_t n) {
  constexpr int kCount = kPerPack<T>, kRows = kWarp * kCount;
  __shared__ T ofWarps[kWarps][kRows];
  const auto [part, strip] = strips.divide(blockIdx.x);
  const auto [p, ownPart] = parts.divide(part);
  const uint32_t own = threadIdx.x % kWarp * kCount, warp = threadIdx.x / kWarp, top = strip * kRows;
  const uint32_t end = lesser((ownPart + 1) * span, n);
  const T *a = call.a.template at<T>(p, top + own), *x = call.x.template at<T>(p);
  const int valid = static_cast<int>(call.m - top - own);
  T sums[kCount] = {};
#pragma unroll 1
  for (uint32_t first = ownPart * span + warp; first < end; first += kLoadsInFlight * kWarps) {
    Pack<T> columns[kLoadsInFlight];
    T factors[kLoadsInFlight];
#pragma unroll
    for (int k = 0; k < kLoadsInFlight; ++k) {
      const uint32_t j = first + k * kWarps;
      columns[k] = Pack<T>::load(a + j * call.a.across, j < end ? valid : 0);
      factors[k] = j < end ? x[j * call.x.down] : T{};
    }
#pragma unroll
    for (int at = 0; at < kLoadsInFlight * kCount; ++at)
      sums[at % kCount] = addProduct(sums[at % kCount], call.a.valueOf(columns[at / kCount][at % kCount]),
                                     factors[at / kCount]);
  }
#pragma unroll
  for (int i = 0; i < kCount; ++i) ofWarps[warp][own + i] = sums[i];
  __syncthreads();
  if (threadIdx.x >= kRows || top + threadIdx.x >= call.m) return;
  T sum{};
  for (const auto& ofWarp : ofWarps) sum = sum + ofWarp[threadIdx.x];
  call.outcome.store(part, top + threadIdx.x, 0, sum);
}

// The matrix is m by n, and one of its strides is 1.
template <typename T>
VULCU_BOTH void multiplyVector(Launcher& go, Matrix a, Matrix x, const Outcome<T>& outcome, Index batch,
                               Index m, Index n) {
  constexpr Index kEnoughBlocks = 2048, kAtOnce = kLoadsInFlight * kWarps;
  if (batch * m > INT32_MAX) return go.refuse("the batch has 2^31 rows or more");
  if (batch * m == 0) return;
  if (n == 0) a.isListed = x.isListed = false;  // the lists need not be there
  if (a.across == 1) return reduceRows(go, batch * m, n, MatrixTimesVector<T>{{}, a, x, outcome, m});
  const Index strips = piecesOf(m, kWarp * kPerPack<T>);
  const Index wanted = greater(lesser(lesser(kEnoughBlocks / (batch * strips), n / (4 * kAtOnce)), 256), 1);
  const Index span = piecesOf(piecesOf(n, wanted), kAtOnce) * kAtOnce,
              parts = wanted > 1 ? piecesOf(n, span) : 1;
  inParts(go, outcome, batch, m, 1, parts, [&](const Outcome<T>& to) {
    go.launch<columnsKernel<T>>({batch * strips * parts}, MatrixTimesVector<T>{{}, a, x, to, m},
                                Divisor(strips), Divisor(parts), static_cast<uint32_t>(span),
                                static_cast<uint32_t>(n));
  });
}

template <typename T>
VULCU_BOTH void implement(Launcher& go, const GemvValues<T>& call) {
  multiplyVector(
      go, Matrix{call.a, call.rowOfA, 1, call.batchOfA}.as(call.form),
      {call.x, call.xStep, 0, call.n * call.xStep},
      Outcome<T>{
          .to = {call.y, call.yStep, 0, call.m * call.yStep}, .alpha = {call.alpha}, .beta = {call.beta}},
      call.batch, call.m, call.n);
}

}  // namespace vulcu::builtin::blas
