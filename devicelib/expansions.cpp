// The bodies that the compiler puts in place of LLVM's floating-point instructions and intrinsics, after
// optimization. llvm.a.b becomes __vulcu_llvm_a_b; a device that does not fuse takes __vulcu_unfused_<rest>
// where there is one, and one with an accurate Exp2 takes __vulcu_accurate_<rest>. An expansion may use
// others, but never in a cycle.
#include "amendments.h"
#include "conversion.h"
#include "division.h"
#include "hyperbolic.h"
#include "ocml.h"
#include "power.h"
#include "trigonometry.h"

namespace vulcu::device {
namespace {

float minNumber(float a, float b) { return __spirv_NMin_f32(a, b); }
float maxNumber(float a, float b) { return __spirv_NMax_f32(a, b); }
double minNumber(double a, double b) { return __spirv_NMin_f64(a, b); }
double maxNumber(double a, double b) { return __spirv_NMax_f64(a, b); }

// These put -0 before +0.
template <class T>
T orderedMin(T a, T b) {
  return a == b ? fromBits<T>(toBits(a) | toBits(b)) : minNumber(a, b);
}

template <class T>
T orderedMax(T a, T b) {
  return a == b ? fromBits<T>(toBits(a) & toBits(b)) : maxNumber(a, b);
}

template <class T>
T unlessNaN(T a, T b, T result) {
  return isNaN(a) || isNaN(b) ? kNaN<T> : result;
}

}  // namespace

// `T` is the type and `t` its name in LLVM.
#define VULCU_UNARY(T, t, name, value) \
  T __vulcu_llvm_##name##_##t(T x) { return value; }
#define VULCU_BINARY(T, t, name, value) \
  T __vulcu_llvm_##name##_##t(T x, T y) { return value; }
#define VULCU_BY_FMA(T, name, parameters, function, ...)                     \
  T __vulcu_##name parameters { return function<Fma::kFused>(__VA_ARGS__); } \
  T __vulcu_unfused_##name parameters { return function<Fma::kUnfused>(__VA_ARGS__); }
#define VULCU_SATURATING(T, t, width)                                                                   \
  int##width##_t __vulcu_llvm_fptosi_sat_i##width##_##t(T x) { return saturate<int##width##_t>(x, 0); } \
  uint##width##_t __vulcu_llvm_fptoui_sat_i##width##_##t(T x) { return saturate<uint##width##_t>(x, 0); }
#define VULCU_TO_INTEGER(T, t, name, width, whole)                  \
  int##width##_t __vulcu_llvm_##name##_i##width##_##t(T x) {        \
    return toInteger<int##width##_t>(whole, Rounding::kTowardZero); \
  }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define VULCU_EXPANSIONS(T, t)                                                           \
  T __vulcu_soft_fma_##t(T a, T b, T c) { return softFma(a, b, c, Rounding::kNearest); } \
  T __vulcu_frem_##t(T x, T y) { return fmod(x, y); }                                    \
  T __vulcu_llvm_ldexp_##t##_i32(T x, int n) { return ldexp(x, n); }                     \
  T __vulcu_llvm_powi_##t##_i32(T x, int n) { return powi(x, n); }                       \
  T __vulcu_llvm_frexp_##t##_i32(T x, int* exponent) { return frexp(x, exponent); }      \
  T __vulcu_llvm_modf_##t(T x, T* whole) { return modf(x, whole); }                      \
  T __vulcu_llvm_sincospi_##t(T x, T* cosine) { return sincospi(x, cosine); }            \
  VULCU_BY_FMA(T, fdiv_##t, (T x, T y), divide, x, y)                                    \
  VULCU_BY_FMA(T, llvm_sqrt_##t, (T x), sqrt, x)                                         \
  VULCU_BY_FMA(T, llvm_sin_##t, (T x), sin, x)                                           \
  VULCU_BY_FMA(T, llvm_cos_##t, (T x), cos, x)                                           \
  VULCU_BY_FMA(T, llvm_sincos_##t, (T x, T * cosine), sincos, x, cosine)                 \
  VULCU_UNARY(T, t, canonicalize, x)                                                     \
  VULCU_UNARY(T, t, floor, floor(x))                                                     \
  VULCU_UNARY(T, t, ceil, ceil(x))                                                       \
  VULCU_UNARY(T, t, trunc, trunc(x))                                                     \
  VULCU_UNARY(T, t, rint, rint(x))                                                       \
  VULCU_UNARY(T, t, nearbyint, rint(x))                                                  \
  VULCU_UNARY(T, t, roundeven, rint(x))                                                  \
  VULCU_UNARY(T, t, round, round(x))                                                     \
  VULCU_UNARY(T, t, log, log(x))                                                         \
  VULCU_UNARY(T, t, log2, log2(x))                                                       \
  VULCU_UNARY(T, t, asin, ocml::asin(x))                                                 \
  VULCU_UNARY(T, t, acos, ocml::acos(x))                                                 \
  VULCU_UNARY(T, t, atan, ocml::atan(x))                                                 \
  VULCU_UNARY(T, t, sinh, sinh(x))                                                       \
  VULCU_UNARY(T, t, cosh, cosh(x))                                                       \
  VULCU_UNARY(T, t, tanh, tanh(x))                                                       \
  VULCU_BINARY(T, t, atan2, ocml::atan2(flushed(x), flushed(y)))                         \
  VULCU_BINARY(T, t, pow, pow(x, y))                                                     \
  VULCU_BINARY(T, t, minnum, minNumber(x, y))                                            \
  VULCU_BINARY(T, t, maxnum, maxNumber(x, y))                                            \
  VULCU_BINARY(T, t, minimumnum, orderedMin(x, y))                                       \
  VULCU_BINARY(T, t, maximumnum, orderedMax(x, y))                                       \
  VULCU_BINARY(T, t, minimum, unlessNaN(x, y, orderedMin(x, y)))                         \
  VULCU_BINARY(T, t, maximum, unlessNaN(x, y, orderedMax(x, y)))                         \
  VULCU_SATURATING(T, t, 8)                                                              \
  VULCU_SATURATING(T, t, 16)                                                             \
  VULCU_SATURATING(T, t, 32)                                                             \
  VULCU_SATURATING(T, t, 64)                                                             \
  VULCU_TO_INTEGER(T, t, lrint, 32, rint(x))                                             \
  VULCU_TO_INTEGER(T, t, lrint, 64, rint(x))                                             \
  VULCU_TO_INTEGER(T, t, llrint, 64, rint(x))                                            \
  VULCU_TO_INTEGER(T, t, lround, 32, round(x))                                           \
  VULCU_TO_INTEGER(T, t, lround, 64, round(x))                                           \
  VULCU_TO_INTEGER(T, t, llround, 64, round(x))
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

VULCU_EXPANSIONS(float, f32)
VULCU_UNARY(float, f32, exp, exp(x))
VULCU_UNARY(float, f32, exp2, exponential(x, kBase2))
VULCU_UNARY(float, f32, exp10, exponential(x, kBase10))
float __vulcu_accurate_llvm_exp_f32(float x) { return exponentialByDevice(x, kBaseE); }
float __vulcu_accurate_llvm_exp2_f32(float x) { return exponentialByDevice(x, kBase2); }
float __vulcu_accurate_llvm_exp10_f32(float x) { return exponentialByDevice(x, kBase10); }
VULCU_BY_FMA(float, llvm_tan_f32, (float x), tan, x)
VULCU_UNARY(float, f32, log10, log10(x))
float __vulcu_fdiv_approx_f32(float x, float y) { return __spirv_FDiv_f32(x, y); }
float __vulcu_sqrt_approx_f32(float x) { return __spirv_Sqrt_f32(x); }

VULCU_EXPANSIONS(double, f64)
VULCU_UNARY(double, f64, exp, exp(x))
VULCU_UNARY(double, f64, exp2, ocml::exp2(x))
VULCU_UNARY(double, f64, exp10, ocml::exp10(x))
VULCU_UNARY(double, f64, tan, ocml::tan(x))
VULCU_UNARY(double, f64, log10, ocml::log10(x))
}

}  // namespace vulcu::device
