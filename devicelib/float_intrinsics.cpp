// CUDA's fast, directed-rounding and conversion intrinsics. Nothing in devicelib carries LLVM's `contract`
// flag, which is what keeps __fmul_rn and __fadd_rn from being fused.
#include "conversion.h"
#include "division.h"
#include "exponential.h"

namespace vulcu::device {
namespace {

template <class T>
T add(T a, T b, Rounding rounding) {
  return rounding == Rounding::kNearest ? a + b : softFma(a, T{1}, b, rounding);
}

template <class T>
T multiply(T a, T b, Rounding rounding) {
  // This zero leaves the sign of a zero product as it is.
  T zero = rounding == Rounding::kDown ? T{0} : -T{0};
  return rounding == Rounding::kNearest ? a * b : softFma(a, b, zero, rounding);
}

template <class T>
T multiplyAdd(T a, T b, T c, Rounding rounding) {
  return rounding == Rounding::kNearest ? fma(a, b, c) : softFma(a, b, c, rounding);
}

// A plain float division or root would follow -prec-div and -prec-sqrt, which these must not.
template <class T>
T quotient(T a, T b, Rounding rounding) {
  if (rounding != Rounding::kNearest) return softDivide(a, b, rounding);
  if constexpr (kIsFloat<T>) return divide<Fma::kFused>(a, b);
  return a / b;
}

float root(float x, Rounding rounding) {
  return rounding == Rounding::kNearest ? sqrt<Fma::kFused>(x) : softSqrt(x, rounding);
}

double root(double x, Rounding rounding) {
  return rounding == Rounding::kNearest ? __builtin_sqrt(x) : softSqrt(x, rounding);
}

}  // namespace

#define VULCU_ROUNDINGS(Result, name, parameters, function, ...)                       \
  Result name##_rn parameters { return function(__VA_ARGS__, Rounding::kNearest); }    \
  Result name##_rz parameters { return function(__VA_ARGS__, Rounding::kTowardZero); } \
  Result name##_ru parameters { return function(__VA_ARGS__, Rounding::kUp); }         \
  Result name##_rd parameters { return function(__VA_ARGS__, Rounding::kDown); }

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type.
#define VULCU_ARITHMETIC(T, prefix)                                      \
  VULCU_ROUNDINGS(T, prefix##add, (T a, T b), add, a, b)                 \
  VULCU_ROUNDINGS(T, prefix##sub, (T a, T b), add, a, -b)                \
  VULCU_ROUNDINGS(T, prefix##mul, (T a, T b), multiply, a, b)            \
  VULCU_ROUNDINGS(T, prefix##div, (T a, T b), quotient, a, b)            \
  VULCU_ROUNDINGS(T, prefix##rcp, (T x), quotient, T{1}, x)              \
  VULCU_ROUNDINGS(T, prefix##sqrt, (T x), root, x)                       \
  VULCU_ROUNDINGS(int32_t, __##T##2int, (T x), toInteger<int32_t>, x)    \
  VULCU_ROUNDINGS(uint32_t, __##T##2uint, (T x), toInteger<uint32_t>, x) \
  VULCU_ROUNDINGS(int64_t, __##T##2ll, (T x), toInteger<int64_t>, x)     \
  VULCU_ROUNDINGS(uint64_t, __##T##2ull, (T x), toInteger<uint64_t>, x)  \
  VULCU_ROUNDINGS(T, __ll2##T, (int64_t x), fromInteger<T>, x)           \
  VULCU_ROUNDINGS(T, __ull2##T, (uint64_t x), fromInteger<T>, x)
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

float __sinf(float x) { return __spirv_Sin_f32(x); }
float __cosf(float x) { return __spirv_Cos_f32(x); }
float __fdividef(float a, float b) { return __spirv_FDiv_f32(a, b); }
float __tanf(float x) { return __fdividef(__sinf(x), __cosf(x)); }
float __expf(float x) { return __spirv_Exp2_f32(x * kBaseE.high); }
float __exp10f(float x) { return __spirv_Exp2_f32(x * kBase10.high); }
float __log2f(float x) { return __spirv_Log2_f32(x); }
float __logf(float x) { return __log2f(x) * 0x1.62e43p-1F; }
float __log10f(float x) { return __log2f(x) * 0x1.344136p-2F; }
float __powf(float x, float y) { return __spirv_Exp2_f32(y * __log2f(x)); }
float __saturatef(float x) { return clamp(x, 0.0F, 1.0F); }
float __frsqrt_rn(float x) { return correctInverseSqrt(x); }

void __sincosf(float x, float* sine, float* cosine) {
  *sine = __sinf(x);
  *cosine = __cosf(x);
}

// Vulkan's Tanh may lose all its relative accuracy near zero, and overflow far from it.
float __tanhf(float x) {
  float far =
      mad(nearReciprocal(__spirv_Exp2_f32(lesser(abs(x), 16.0F) * (2 * kBaseE.high)) + 1), -2.0F, 1.0F);
  return copySign(abs(x) < 0x1p-5F ? x : far, x);
}

VULCU_ARITHMETIC(float, __f)
VULCU_ARITHMETIC(double, __d)
VULCU_ROUNDINGS(float, __fmaf, (float a, float b, float c), multiplyAdd, a, b, c)
VULCU_ROUNDINGS(float, __fmaf_ieee, (float a, float b, float c), softFma, a, b, c)
VULCU_ROUNDINGS(double, __fma, (double a, double b, double c), multiplyAdd, a, b, c)
VULCU_ROUNDINGS(float, __double2float, (double x), narrow, x)
VULCU_ROUNDINGS(float, __int2float, (int32_t x), fromInteger<float>, x)
VULCU_ROUNDINGS(float, __uint2float, (uint32_t x), fromInteger<float>, x)
double __int2double_rn(int32_t x) { return x; }
double __uint2double_rn(uint32_t x) { return x; }

uint32_t __float_as_int(float x) { return toBits(x); }
uint32_t __float_as_uint(float x) { return toBits(x); }
float __int_as_float(uint32_t bits) { return fromBits<float>(bits); }
float __uint_as_float(uint32_t bits) { return fromBits<float>(bits); }
uint64_t __double_as_longlong(double x) { return toBits(x); }
double __longlong_as_double(uint64_t bits) { return fromBits<double>(bits); }
uint32_t __double2hiint(double x) { return topWord(x); }
uint32_t __double2loint(double x) { return static_cast<uint32_t>(toBits(x)); }
double __hiloint2double(uint32_t high, uint32_t low) { return fromBits<double>(uint64_t{high} << 32 | low); }
}

}  // namespace vulcu::device
