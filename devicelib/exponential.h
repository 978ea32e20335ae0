// Exponentials. The polynomials, here and in the other headers, are minimax fits of the relative error.
#pragma once

#include "decomposition.h"

namespace vulcu::device {

// log2 of a base, and its inverse. `high` is rounded down, so that an infinite exponent stays infinite, and
// `inverseHigh` is short, so that its product with any useful whole number is exact.
struct Base {
  float high;
  float low;
  float inverseHigh;
  float inverseLow;
};

inline constexpr Base kBase2 = {1, 0, 1, 0};
inline constexpr Base kBaseE = {0x1.715476p+0F, 0x1.4ae0cp-26F, 0x1.62e4p-1F, 0x1.7f7d1cp-20F};
inline constexpr Base kBase10 = {0x1.a934fp+1F, 0x1.2f346ep-24F, 0x1.344p-2F, 0x1.3509f8p-18F};

// Beyond these, 2^x is 0 or infinity as a float.
inline constexpr float kLeastExp2 = -152;
inline constexpr float kGreatestExp2 = 129;

// (2^r - 1) / r, for |r| <= 0.53.
inline constexpr float kExp2Slope[] = {0x1.62e43p-1F,  0x1.ebfbdap-3F,  0x1.c6af38p-5F,
                                       0x1.3b2ee2p-7F, 0x1.5f36b2p-10F, 0x1.4120a6p-13F};

// x * 2^n for an x near 1, where n may be up to twice the largest exponent.
template <class T>
T scaleInTwoSteps(T x, int n) {
  return x * powerOfTwo<T>(n >> 1) * powerOfTwo<T>(n - (n >> 1));
}

// The whole number that was added to kRounder.
template <class T>
int roundedInteger(T sum) {
  return static_cast<int>(toBits(sum) - toBits(kRounder<T>));
}

// base^x = 2^n * 2^r. For a fused device whose Exp2 is good to 2 ulp for a small r. Only n is clamped, so
// overflow, underflow and NaN come out of that instruction.
inline float exponentialByDevice(float x, Base base) {
  constexpr float kBiasedRounder = kRounder<float> + kBias<float>;
  float rounded = mad(clamp(x, -126 / base.high, 127 / base.high), base.high, kBiasedRounder);
  float r = fma(x, base.high, kBiasedRounder - rounded);
  if (base.low != 0) r = fma(x, base.low, r);
  return __spirv_Exp2_f32(r) * fromBits<float>(toBits(rounded) << kFractionBits<float>);
}

// nearOne * 2^n, for an x whose exponential that is. The result is a normal number
// while |x| < `normalBelow`, and zero or infinity from `finiteBelow` on.
template <class T>
T scaleExponential(T x, T nearOne, int n, T normalBelow, T finiteBelow) {
  if (size(x) < size(normalBelow)) [[likely]] {
    return withTopWord(nearOne, topWord(nearOne) + (static_cast<uint32_t>(n) << kTopFractionBits<T>));
  }
  if (size(x) < size(finiteBelow)) return scaleInTwoSteps(nearOne, n);
  return x < 0 ? 0 : x + kInfinity<T>;
}

// base^x = 2^n * base^r. The polynomial for 2^r serves, with the base's logarithm taken into its
// coefficients. The result is scaled by 2^shift, which may save it from overflowing.
inline float exponential(float x, Base base, int shift = 0) {
  float rounded = mad(x, base.high, kRounder<float>);
  float n = rounded - kRounder<float>;
  float r = mad(n, -base.inverseHigh, x);
  if (base.inverseLow != 0) r = mad(n, -base.inverseLow, r);
  float slope[6];
  double power = 1;
#pragma unroll
  for (int i = 0; i < 6; ++i) {
    power *= double{base.high} + base.low;
    slope[i] = static_cast<float>(kExp2Slope[i] * power);
  }
  return scaleExponential(x, mad(polynomial(r, slope), r, 1.0F), roundedInteger(rounded) + shift,
                          125 / base.high, -kLeastExp2 / base.high);
}

// The first part is short enough for its product with any exponent to be exact.
inline constexpr double kLn2High = 0x1.62e42fefa38p-1;
inline constexpr double kLn2Low = 0x1.ef35793c7673p-45;

inline constexpr double kLog2E = 0x1.71547652b82fep+0;

// (e^r - 1 - r) / r^2, for |r| <= log(2) / 2.
inline constexpr double kExpCurve[] = {0x1.000000000000ap-1,  0x1.55555555554ffp-3,  0x1.55555555506a4p-5,
                                       0x1.1111111126751p-7,  0x1.6c16c1847e875p-10, 0x1.a01a01314288dp-13,
                                       0x1.a01999474b76ap-16, 0x1.71df15e1c1659p-19, 0x1.28ae14ba31389p-22,
                                       0x1.ad97f1f02d00bp-26};

inline float exp(float x, int shift = 0) { return exponential(x, kBaseE, shift); }

inline double exp(double x, int shift = 0) {
  double rounded = mad(x, kLog2E, kRounder<double>);
  double n = rounded - kRounder<double>;
  double r = mad(n, -kLn2Low, mad(n, -kLn2High, x));
  double tail = polynomial(r, kExpCurve);
  return scaleExponential(x, mad(mad(tail, r, 1.0), r, 1.0), roundedInteger(rounded) + shift, 708.0, 746.0);
}

}  // namespace vulcu::device
