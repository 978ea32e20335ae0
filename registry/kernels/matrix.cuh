// Batches of matrices with any strides, and what becomes of a product's sums.
#pragma once

#include "cells.cuh"

namespace vulcu::builtin {

// It knows no type, and counts in elements. A vector is a matrix of one column.
struct Matrix {
  const void* data = nullptr;
  Index down = 0, across = 0, batch = 0;
  bool conjugates = false;
  bool isListed = false;  // then `data` has the address of each matrix
  Index offset = 0;

  VULCU_BOTH Matrix transposed() const { return {data, across, down, batch, conjugates, isListed, offset}; }
  VULCU_BOTH Matrix as(Form form) const {
    Matrix result = form == Form::kPlain ? *this : transposed();
    result.conjugates = conjugates != (form == Form::kAdjoint);
    return result;
  }
  VULCU_BOTH Matrix from(Index i, Index j) const {
    return {data, down, across, batch, conjugates, isListed, offset + i * down + j * across};
  }

  template <typename T>
  __device__ T* at(Index p, Index i = 0, Index j = 0) const {
    T* first =
        isListed ? static_cast<T* const*>(data)[p] : static_cast<T*>(const_cast<void*>(data)) + p * batch;
    return first + offset + i * down + j * across;
  }
  template <typename T>
  __device__ Accumulator<T> valueOf(T stored) const {
    return conjugates ? conjugate(widened(stored)) : widened(stored);
  }
  template <typename T>
  __device__ Accumulator<T> read(Index p, Index i, Index j) const {
    return valueOf(*at<T>(p, i, j));
  }
};

// A scalar that may lie in the device's memory.
template <typename A>
struct Coefficient {
  A value;
  const void* address = nullptr;
  bool isHalf = false;

  __device__ A get() const {
    if constexpr (std::is_same_v<A, float>) {
      if (isHalf) return widened(*static_cast<const __half*>(address));
    }
    return address != nullptr ? *static_cast<const A*>(address) : value;
  }
};

enum class Activation { kNone, kRelu, kGelu };
enum class Triangle { kBoth, kLower, kUpper };

// to = activation(alpha sum + beta old + bias). A factor of 0 keeps what it multiplies out of the result.
template <typename T>
struct Outcome {
  using A = Accumulator<T>;
  Matrix to, old = to, bias = {};
  Coefficient<A> alpha = {A{1}}, beta = {};
  bool isNarrow = false;  // whether those three matrices hold T, or else A
  Activation activation = Activation::kNone;
  Triangle triangle = Triangle::kBoth;

  VULCU_BOTH Outcome transposed() const {
    const Triangle other = triangle == Triangle::kBoth    ? triangle
                           : triangle == Triangle::kLower ? Triangle::kUpper
                                                          : Triangle::kLower;
    return {to.transposed(), old.transposed(), bias.transposed(), alpha, beta, isNarrow, activation, other};
  }
  // Whether nothing is stored in the rectangle at (i, j).
  __device__ bool skips(Index i, Index j, int rows = 1, int columns = 1) const {
    return triangle == Triangle::kLower ? i + rows <= j : triangle == Triangle::kUpper && j + columns <= i;
  }

  __device__ void store(Index p, Index i, Index j, A sum) const {
    if (skips(i, j)) return;
    const bool holdsT = detail::kIsNarrowFloat<T> && isNarrow;
    const auto read = [&](const Matrix& matrix) {
      return holdsT ? matrix.read<T>(p, i, j) : matrix.read<A>(p, i, j);
    };
    const A first = alpha.get(), second = beta.get();
    A result = isZero(first) ? A{} : times(first, sum);
    if (!isZero(second)) result = addProduct(result, second, read(old));
    if (bias.data != nullptr) result = plus(result, read(bias));
    if constexpr (Floating<A>) {
      if (activation == Activation::kRelu) result = result < 0 ? 0 : result;
      if (activation == Activation::kGelu)
        result /= 1 + ::exp(result * (A(-1.5957691216057308) - A(0.07135481627260025) * result * result));
    }
    if (holdsT) {
      *to.at<T>(p, i, j) = narrowed<T>(result);
    } else {
      *to.at<A>(p, i, j) = result;
    }
  }
};

template <typename T>
struct Joining {
  using A = Accumulator<T>;
  Outcome<T> outcome;
  const A* sums;
  Index n, size, parts;

  __device__ void operator()(Index p, Index i, Index j) const {
    A sum{};
    for (Index part = 0; part < parts; ++part) sum = plus(sum, sums[(p * parts + part) * size + i * n + j]);
    outcome.store(p, i, j, sum);
  }
};

// Calls `work(outcome)` for sums that are made in `parts`: part q of matrix p is its matrix p parts + q.
template <typename T, typename Work>
VULCU_BOTH void inParts(Launcher& go, const Outcome<T>& outcome, Index batch, Index m, Index n, Index parts,
                        Work work) {
  using A = Accumulator<T>;
  if (parts <= 1) return work(outcome);
  const size_t mark = go.mark();
  const Matrix sums{go.reserve<A>(batch * parts * m * n), n, 1, m * n};
  work(Outcome<T>{sums});
  cells(go, {batch, m, n}, Joining<T>{outcome, static_cast<const A*>(sums.data), n, m * n, parts});
  go.release(mark);
}

}  // namespace vulcu::builtin
