// Correctly rounded division, square root and inverse square root.
#pragma once

#include "soft_float.h"

namespace vulcu::device {

// Newton's step always falls short. That rounds the wrong way for divisors just below a power of two, which
// are the very ones that leave a quotient no slack; the nudge tips them over. Where it causes a wrong
// rounding of its own, the divisor is small enough for the quotient not to mind.
inline float reciprocalForDivision(float x) {
  float estimate = nearReciprocal(x);
  return fma(estimate, fma(-x, estimate, 1.0F) + 0x1p-41F, estimate);
}

// Correctly rounded. Coming from above makes that so even for a significand of all ones.
inline double reciprocalForDivision(double x) {
  double estimate = nearReciprocal(x);
  return fma(estimate, fma(-x, estimate, 1.0), estimate);
}

// Markstein's method: with a correctly rounded reciprocal, one correction gives a correctly rounded quotient.
template <Fma kFma, class T>
T divide(T a, T b) {
  if constexpr (kFma == Fma::kFused) {
    T reciprocal = reciprocalForDivision(b);
    T estimate = a * reciprocal;
    T quotient = fma(fma(-b, estimate, a), reciprocal, estimate);
    // The reciprocal, the remainder and the quotient must all be normal. An overflow has left a NaN, and so
    // has a float divisor that is too small.
    constexpr int kLimit = kIsFloat<T> ? 125 : 1014;
    bool usable = size(a) >= size(powerOfTwo<T>(2 * kFractionBits<T> + 2 - kBias<T>));
    usable &= size(b) <= size(powerOfTwo<T>(kLimit));
    if constexpr (!kIsFloat<T>) usable &= size(b) >= size(powerOfTwo<T>(-kLimit));
    usable &= size(quotient) >= size(powerOfTwo<T>(-kLimit));  // last, so that the rest need not wait for it
    if (usable) [[likely]] {
      return quotient;
    }
  }
  return softDivide(a, b, Rounding::kNearest);
}

// For an x large enough that no remainder is a denormal. Every step stays below the true root, so the last
// one gives the right answer or the number before it, and Tuckerman's test tells which.
template <class T>
T sqrtInRange(T x) {
  T inverse = inverseSqrtFromBelow(x);
  T halfInverse = kIsFloat<T> ? inverse * T{0.5} : fromBits<T>(toBits(inverse) - kHiddenBit<T>);
  T root = x * inverse;
  root = fma(fma(-root, root, x), halfInverse, root);
  if constexpr (!kIsFloat<T>) root = fma(fma(-root, root, x), halfInverse, root);
  T next = fromBits<T>(toBits(root) + 1);
  return fromBits<T>(toBits(root) + isNegative(fma(root, next, -x)));
}

// Splits a positive finite number into `fromOneToFour` times the square of 2^`halfExponent`.
template <class T>
struct RootArgument {
  T fromOneToFour;
  int halfExponent;

  explicit RootArgument(T x) {
    Unpacked<T> parts = unpack(x);
    fromOneToFour = parts.mantissa() * powerOfTwo<T>(parts.exponent & 1);
    halfExponent = parts.exponent >> 1;
  }
};

template <Fma kFma, class T>
T sqrt(T x) {
  if constexpr (kFma == Fma::kUnfused) return softSqrt(x, Rounding::kNearest);
  if (isBetweenPowers(x, 2 * kFractionBits<T> + 4 - kBias<T>, kBias<T> + 1)) [[likely]] {
    return sqrtInRange(x);
  }
  if (isZero(x) || toBits(x) == kInfinityBits<T>) return x;
  if (toBits(x) > kInfinityBits<T>) return kNaN<T>;
  RootArgument<T> argument(x);
  return sqrtInRange(argument.fromOneToFour) * powerOfTwo<T>(argument.halfExponent);
}

// `inRange` computes 1/sqrt of a number from 1 to 4.
template <class T, class Function>
T inverseSqrtOfAny(T x, Function inRange) {
  if (isZero(x)) return copySign(kInfinity<T>, x);
  if (toBits(x) >= kInfinityBits<T>) return toBits(x) == kInfinityBits<T> ? 0 : kNaN<T>;
  RootArgument<T> argument(x);
  return inRange(argument.fromOneToFour) * powerOfTwo<T>(-argument.halfExponent);
}

// Within 1 ulp.
inline double inverseSqrt(double x) {
  if (isBetweenPowers(x, -1000, 1000)) [[likely]] {
    return nearInverseSqrt(x);
  }
  return inverseSqrtOfAny(x, [](double reduced) { return nearInverseSqrt(reduced); });
}

// Bisects the sixteen floats around the estimate, comparing midpoint^2 * x with 1 in wrapping integers.
inline float correctInverseSqrt(float x) {
  return inverseSqrtOfAny(x, [](float reduced) {
    auto scaled = static_cast<uint64_t>(static_cast<int32_t>(reduced * 0x1p23F));
    int32_t root = static_cast<int32_t>(nearInverseSqrt(reduced) * 0x1p24F) - 8;
#pragma unroll
    for (int step = 8; step > 0; step /= 2) {
      auto midpoint = static_cast<uint64_t>(2 * (root + step) - 1);
      // The product is near 2^73, which wraps to zero.
      if (static_cast<int64_t>(midpoint * midpoint * scaled) < 0) root += step;
    }
    return static_cast<float>(root) * 0x1p-24F;
  });
}

}  // namespace vulcu::device
