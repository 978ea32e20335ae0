// Compares lists of expressions on half, bfloat16 and fp8 numbers with a model in long double.
#pragma once

#include <cuda_fp8.h>

#include <cmath>
#include <cstring>

#include "harness.h"

namespace narrow {

using namespace harness;
using Real = long double;

enum Rounding { rn, rz, ru, rd };
Real roundToWhole(Real x, Rounding rounding);

struct Format {
  int fractionBits;
  int exponentBits;
  bool hasInfinity = true;

  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  u32 signBit() const { return 1U << (fractionBits + exponentBits); }
  u32 largest() const { return signBit() - 1 - (hasInfinity ? 1U << fractionBits : 1); }
  Real decode(u32 bits) const;
  Real round(Real x, Rounding rounding = rn) const;
};

constexpr Format kHalf{10, 5}, kBfloat16{7, 8}, kE4M3{3, 4, false}, kE5M2{2, 5};

// Each operand is read as whichever type an expression asks for.
struct Input {
  u64 a, b, c;
};

std::vector<Input> everyNumber();
std::vector<Input> operands(const Format& format);
std::vector<Input> floatsNearTies(const Format& format);
std::vector<Input> doublesNearTies(const Format& format);
std::vector<Input> integersNearTies(const Format& format);

template <typename To>
__host__ __device__ To as(u64 bits) {
  To value;
  memcpy(static_cast<void*>(&value), &bits, sizeof value);
  return value;
}

// On the device, nvcc 13 loses the low byte of a half that is copied with memcpy.
template <typename T>
__host__ __device__ u64 bitsOf(const T& value) {
  std::conditional_t<sizeof value == 2, u16, u32> bits = 0;
  static_assert(sizeof bits == sizeof value);
#ifdef __CUDA_ARCH__
  bits = reinterpret_cast<const decltype(bits)&>(value);
#else
  memcpy(&bits, &value, sizeof value);
#endif
  return bits;
}

enum Kind : u32 { kAbsent, kSigned, kUnsigned, kFloat, kOne, kPair };

template <typename T>
__host__ __device__ void record(T value, u64& bits, u32& kind) {
  if constexpr (std::is_integral_v<T>) {
    bits = static_cast<u64>(value);
    kind = std::is_signed_v<T> ? kSigned : kUnsigned;
  } else {
    bits = bitsOf(value);
    kind = std::is_same_v<T, float> ? kFloat : sizeof value == 2 ? kOne : kPair;
  }
}

// The operands as the model sees them. A pair's result is modelled once for each lane.
struct Model {
  const Format& format;
  Input in;
  Real x, y, z;         // of this lane
  Real otherX, otherY;  // of the other one
  int lane;

  Model(const Format& numbers, const Input& input, int which);
};

struct Case {
  const char* text;
  Real (*model)(const Model&);  // exact: a result of the format is compared with this rounded to nearest
};

struct Suite {
  const Format& format;
  std::vector<Input> inputs;
  std::vector<Case> cases;
  // Arithmetic on a bfloat16 is done in float, whose denormals a device may flush.
  bool mayFlush;

  void checkHost(void (*function)(const Input&, u64*, u32*)) const;
  void checkDevice(void (*kernel)(const Input*, u64*, u32*)) const;
};

// As CUDA converts to an integer: clamped, and a NaN gives 0, or just the top bit of a 64-bit one.
template <typename Integer>
Real toInteger(Real x, Rounding rounding) {
  using Limits = std::numeric_limits<Integer>;
  if (std::isnan(x)) return static_cast<Integer>(sizeof(Integer) == 8 ? u64{1} << 63 : 0);
  return fminl(fmaxl(roundToWhole(x, rounding), Limits::min()), Limits::max());
}

}  // namespace narrow

// An expression sees a, b and c as the type One, and a2, b2 and c2 as pairs; and the raw `in`.
#define NARROW_OPERANDS(One)                                                          \
  using T [[maybe_unused]] = One;                                                     \
  [[maybe_unused]] const One a = as<One>(in.a), b = as<One>(in.b), c = as<One>(in.c); \
  [[maybe_unused]] const One##2 a2 = as<One##2>(in.a), b2 = as<One##2>(in.b), c2 = as<One##2>(in.c)
#define NARROW_RECORD(expression, model) record(expression, *bits++, *kinds++);
#define NARROW_ABSENT(expression, model) ++bits, *kinds++ = kAbsent;
#define NARROW_COUNT(expression, model) +1  // NOLINT(bugprone-macro-parentheses)
#define NARROW_CASE(expression, model) \
  {#expression, []([[maybe_unused]] const Model& m) -> Real { return model; }},

// LIST(BOTH, DEVICE, word) names its cases as BOTH(expression, model), or DEVICE where CUDA has no host form.
// `word` is the type's name within function names.
#define NARROW_TESTS(topic, name, One, word, format, LIST, inputs, mayFlush, prepare)    \
  __global__ void topic##_##name(const Input* all, u64* bits, u32* kinds) {              \
    const Input in = all[globalThread()];                                                \
    NARROW_OPERANDS(One);                                                                \
    bits += globalThread() * (0 LIST(NARROW_COUNT, NARROW_COUNT, word));                 \
    LIST(NARROW_RECORD, NARROW_RECORD, word)                                             \
  }                                                                                      \
  static void host_##topic##_##name(const Input& in, u64* bits, u32* kinds) {            \
    NARROW_OPERANDS(One);                                                                \
    LIST(NARROW_RECORD, NARROW_ABSENT, word)                                             \
  }                                                                                      \
  static const bool added_##topic##_##name = addTest(#topic "." #name, [] {              \
    const Suite suite{format, inputs, {LIST(NARROW_CASE, NARROW_CASE, word)}, mayFlush}; \
    suite.checkHost(host_##topic##_##name);                                              \
    prepare;                                                                             \
    suite.checkDevice(topic##_##name);                                                   \
  });
