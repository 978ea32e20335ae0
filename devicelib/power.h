// Powers.
#pragma once

#include "logarithm.h"

namespace vulcu::device {

template <class T>
struct TwoParts {
  T high;
  T low;
};

// log2(x) to 30 bits, as exponent + A s + B s^3 + ... The low part can be 2^-12 of the high one.
inline TwoParts<float> longLog2(float x) {
  constexpr float kA = 2 * kBaseE.high;
  constexpr float kB = 0x1.ec709ep-1F;
  LogArgument argument(x);
  float f = argument.fraction;
  float exponent = argument.exponent;
  float inverse = nearReciprocal(2 + f);
  float s = f * inverse;
  float sLow = fma(-s, f, mad(-2.0F, s, f)) * inverse;
  float z = s * s;
  float cube = s * z;

  float linear = mad(s, kA, exponent);
  float high = mad(cube, kB, linear);
  float low = fma(s, kA, exponent - linear) + fma(cube, kB, linear - high);
  low = mad(s, 2 * kBaseE.low, mad(sLow, mad(z, kA, kA), low));
  return {high, mad(cube, polynomial(z, {0x1.a71fc8p-20F, 0x1.274c4cp-1F, 0x1.b94d3ap-2F}), low)};
}

// log(x) to 63 bits, as exponent log(2) + 2 s + 2/3 s^3 + ...
inline TwoParts<double> longLog(double x) {
  constexpr double kB = 2.0 / 3;
  constexpr double kBLow = 0x1p-53 / 3;
  LogArgument argument(x);
  double f = argument.fraction;
  double inverse = nearReciprocal(2 + f);
  double s = f * inverse;
  double sLow = fma(-s, f, mad(-2.0, s, f)) * inverse;
  double z = s * s;
  double cube = s * z;
  double cubeLow = mad(s, fma(s, s, -z), fma(s, z, -cube));

  double whole = argument.exponent * kLn2High;
  double linear = mad(2.0, s, whole);
  double high = fma(cube, kB, linear);
  double low = mad(2.0, s, whole - linear) + fma(cube, kB, linear - high);
  low = mad(cubeLow, kB, mad(sLow, polynomial(z, {2.0, 2.0, 2.0}), mad(argument.exponent, kLn2Low, low)));
  low = mad(cube,
            polynomial(z, {kBLow, 2.0 / 5, 2.0 / 7, 2.0 / 9, 2.0 / 11, 2.0 / 13, 2.0 / 15, 2.0 / 17, 2.0 / 19,
                           2.0 / 21, 2.0 / 23}),
            low);
  double sum = high + low;
  return {sum, (high - sum) + low};
}

// C's rules for x^y, given what the general formula made of |x|^y.
template <class T>
T specialPower(T x, T y, T magnitude) {
  if (y == 0 || x == 1) return 1;
  if (isNaN(x) || isNaN(y)) return kNaN<T>;
  bool whole = trunc(y) == y;
  bool odd = whole && trunc(T{0.5} * y) != T{0.5} * y;
  if (isZero(x) || isInfinite(x) || isInfinite(y)) {
    magnitude = (abs(x) > 1) == (y > 0) ? kInfinity<T> : 0;
    if (x == -1) return 1;
  } else if (isNegative(x) && !whole) {
    return kNaN<T>;
  }
  return flipSign(magnitude, isNegative(x) && odd);
}

// The device's Exp2 would meet the bound, but programs count on small whole powers being exact.
inline float pow(float x, float y) {
  TwoParts<float> logarithm = longLog2(abs(x));
  float rounded = clamp(y * logarithm.high, kLeastExp2, kGreatestExp2) + kRounder<float>;
  float r = clamp(mad(y, logarithm.low, fma(y, logarithm.high, kRounder<float> - rounded)), -1.0F, 1.0F);
  float magnitude = scaleInTwoSteps(fma(polynomial(r, kExp2Slope), r, 1.0F), roundedInteger(rounded));
  if (x >= 0x1p-126F && x < kInfinity<float> && abs(y) < kInfinity<float>) [[likely]] {
    return magnitude;
  }
  return specialPower(x, y, magnitude);
}

// Only the last sum rounds by more than a third of an ulp, so whole powers are exact here too.
inline double pow(double x, double y) {
  TwoParts<double> logarithm = longLog(abs(x));
  double product = y * logarithm.high;
  double rounded = mad(product, kLog2E, kRounder<double>);
  double n = rounded - kRounder<double>;
  double high = mad(n, -kLn2High, product);
  double low = mad(n, -kLn2Low, mad(y, logarithm.low, fma(y, logarithm.high, -product)));
  double r = high + low;
  double nearOne = 1 + (high + mad(r * r, polynomial(r, kExpCurve), low));
  double magnitude = scaleExponential(product, nearOne, roundedInteger(rounded), 708.0, 746.0);
  if (isBetweenPowers(x, 1 - kBias<double>, kBias<double> + 1) && size(y) < kInfinity<float>) [[likely]] {
    return magnitude;
  }
  return specialPower(x, y, magnitude);
}

// By repeated squaring, so the error grows with the exponent.
template <class T>
T powi(T x, int exponent) {
  T product = 1;
  for (uint32_t rest = exponent < 0 ? -static_cast<uint32_t>(exponent) : exponent; rest != 0; rest >>= 1) {
    if ((rest & 1) != 0) product *= x;
    x *= x;
  }
  return exponent < 0 ? 1 / product : product;
}

}  // namespace vulcu::device
