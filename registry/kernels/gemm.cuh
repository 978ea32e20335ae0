#pragma once

#include <vulcu_generated/blas_values.hpp>

#include "product_tilings.cuh"

namespace vulcu::builtin::blas {

// The left factor is m by k, and the right one k by n.
template <typename T>
VULCU_BOTH void multiply(Launcher& go, Matrix left, Matrix right, Outcome<T> outcome, Index batch, Index m,
                         Index n, Index k) {
  if (k == 0) left.isListed = right.isListed = false;  // the lists need not be there
  Multiplication<T> p{left, right.transposed(), outcome, batch, m, n, k};
  // Kernels store along rows.
  if (outcome.to.down == 1 && outcome.to.across != 1)
    p = {p.right, p.left, outcome.transposed(), batch, n, m, k};
  if (detail::kIsNarrowFloat<T> && !hasTensorsFor<T>(go))
    return multiplyInTiles<kPlainTiling<T>, false>(go, p);
  multiplyAsTuned(go, p, extentOf(batch, p.m, p.n, k));
}

template <typename T, typename U>
VULCU_BOTH void implement(Launcher& go, const GemmValues<T, U>& call) {
  multiply(
      go, Matrix{call.a, call.rowOfA, 1, call.batchOfA}.as(call.aForm),
      Matrix{call.b, call.rowOfB, 1, call.batchOfB}.as(call.bForm),
      Outcome<T>{.to = {call.c, call.rowOfC, 1, call.batchOfC}, .alpha = {call.alpha}, .beta = {call.beta}},
      call.batch, call.m, call.n, call.k);
}

}  // namespace vulcu::builtin::blas
