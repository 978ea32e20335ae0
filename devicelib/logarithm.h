// Logarithms.
#pragma once

#include "exponential.h"

namespace vulcu::device {

// x = (1 + fraction) * 2^exponent, where 1 + fraction is between sqrt(1/2) and sqrt(2). Where x has no finite
// logarithm, the exponent is that logarithm, and so carries it to the result.
template <class T>
struct LogArgument {
  T fraction;
  T exponent;
  int shift;  // the exponent of a normal x

  explicit LogArgument(T x) {
    T offset = -T{0};
    if (!isBetweenPowers(x, 1 - kBias<T>, kBias<T> + 1)) [[unlikely]] {
      Unpacked<T> parts = unpack(x);
      offset = static_cast<T>(parts.exponent);
      if (toBits(x) >= kInfinityBits<T>) offset = toBits(x) == kInfinityBits<T> ? x : kNaN<T>;
      if (isZero(x)) offset = -kInfinity<T>;
      x = parts.mantissa();
    }
    constexpr uint32_t kSqrtHalf = topWord(static_cast<T>(0.70710678));
    shift = static_cast<int32_t>(topWord(x) - kSqrtHalf) >> kTopFractionBits<T>;
    fraction = fromBits<T>(toBits(x) - (static_cast<Bits<T>>(shift) << kFractionBits<T>)) - 1;
    exponent = static_cast<T>(shift) + offset;
  }
};

// log(1 + f) - f + extra.
inline float logExcess(float f, float extra) {
  float series = polynomial(f, {-0x1p-1F, 0x1.555554p-2F, -0x1.000228p-2F, 0x1.99a022p-3F, -0x1.547218p-3F,
                                0x1.22d85ap-3F, -0x1.0d8542p-3F, 0x1.056584p-3F, -0x1.38cbfcp-4F});
  return mad(f * series, f, extra);
}

// With s = f / (2 + f), log(1 + f) = 2 atanh(s) = f - f^2/2 + s (f^2/2 + ...), which needs only a rough s.
inline double logExcess(double f, double extra) {
  double s = f * nearReciprocal(2 + f);
  double z = s * s;
  double halfSquare = 0.5 * f * f;
  double series =
      polynomial(z, {0x1.5555555555592p-1, 0x1.999999997ff17p-2, 0x1.24924941e1799p-2, 0x1.c71c521431b47p-3,
                     0x1.74663cf3f287dp-3, 0x1.39a1e82298ea5p-3, 0x1.2f03c08ec5ff2p-3});
  return mad(s, mad(series, z, halfSquare), extra) - halfSquare;
}

// The natural logarithm, plus a small `extra`.
template <class T>
T logPlus(const LogArgument<T>& x, T extra) {
  constexpr T kHigh = kIsFloat<T> ? kBaseE.inverseHigh : kLn2High;
  constexpr T kLow = kIsFloat<T> ? kBaseE.inverseLow : kLn2Low;
  return mad(x.exponent, kHigh, x.fraction + logExcess(x.fraction, mad(x.exponent, kLow, extra)));
}

// One constant for log 2 is enough here, and saves two instructions.
inline float log(float x) {
  LogArgument argument(x);
  return mad(argument.exponent, 0x1.62e43p-1F, logExcess(argument.fraction, argument.fraction));
}

inline double log(double x) { return logPlus(LogArgument(x), -0.0); }

// Adds what the rounding of 1 + x lost, divided roughly by 1 + x.
template <class T>
T log1p(T x) {
  T sum = 1 + x;
  LogArgument argument(sum);
  T f = argument.fraction;
  T lost = (x - (sum - 1)) * mad(f, f, 1 - f) * powerOfTwo<T>(-argument.shift);
  T result = logPlus(argument, size(x) < size(powerOfTwo<T>(60)) ? lost : 0);
  return size(x) < size(powerOfTwo<T>(-60)) ? x : result;
}

// log(1 + f) * (high + low).
template <class T>
T scaledLog(T f, T high, T low) {
  return fma(f, high, mad(logExcess(f, -T{0}), high, f * low));
}

template <class T>
T log2(T x) {
  constexpr T kHigh = kIsFloat<T> ? kBaseE.high : kLog2E;
  constexpr T kLow = kIsFloat<T> ? kBaseE.low : 0x1.777d0ffda0d24p-56;
  LogArgument argument(x);
  return argument.exponent + scaledLog(argument.fraction, kHigh, kLow);
}

inline float log10(float x) {
  LogArgument argument(x);
  float ofFraction = scaledLog(argument.fraction, 0x1.bcb7bp-2F, 0x1.526e5p-26F);
  return mad(argument.exponent, kBase10.inverseHigh, mad(argument.exponent, kBase10.inverseLow, ofFraction));
}

}  // namespace vulcu::device
