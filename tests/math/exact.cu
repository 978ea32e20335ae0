// Arithmetic and the math functions that have one right answer, bit for bit.
#include <climits>

#include "checks.h"
#include "device.cuh"
#include "rounding.h"

// The float and the double form of a C function, against the host's.
#define SAME_AS_HOST(name, inputs, ...)                                                                   \
  CHECK_EXACT(#name "f", float, float, inputs<float>(judge), name##f(__VA_ARGS__), name##f(__VA_ARGS__)); \
  CHECK_EXACT(#name, double, double, inputs<double>(judge), name(__VA_ARGS__), name(__VA_ARGS__))
#define TO_INTEGER(name, Integer, model)                                            \
  CHECK_EXACT(#name "f", Integer, float, unary<float>(judge), name##f(a.x), model); \
  CHECK_EXACT(#name, Integer, double, unary<double>(judge), name(a.x), model)

namespace mathtest {
namespace {

template <class T>
Inputs<T> ordinary(const Judge& judge, int arity) {
  return firstArguments(arity, floatInputs<T>({}, judge.samples()));
}

template <class T>
Inputs<T> unary(const Judge& judge) {
  return ordinary<T>(judge, 1);
}

template <class T>
Inputs<T> binary(const Judge& judge) {
  return ordinary<T>(judge, 2);
}

// C does not say which of two zeros is the lesser.
template <class T>
Inputs<T> ordered(const Judge& judge) {
  Inputs<T> inputs = binary<T>(judge);
  for (Arguments<T>& a : inputs) a.y = a.x == a.y ? a.x : a.y;
  return inputs;
}

template <class T>
Inputs<T> quotients(const Judge& judge) {
  return joined(binary<T>(judge), hardQuotients<T>(8 * judge.samples()));
}

template <class T>
Inputs<T> roots(const Judge& judge) {
  return joined(unary<T>(judge), hardRoots<T>(8 * judge.samples()));
}

template <class T>
Inputs<T> sums(const Judge& judge) {
  return joined(ordinary<T>(judge, 3), hardSums<T>(8 * judge.samples()));
}

template <class T>
Inputs<T> normalProducts(const Judge& judge) {
  Inputs<T> inputs;
  for (const Arguments<T>& a : hardSums<T>(judge.samples())) {
    if (std::fabs(a.x * a.y) > std::numeric_limits<T>::min()) inputs.push_back(a);
  }
  return inputs;
}

template <class T>
Inputs<T> scalings(const Judge& judge) {
  constexpr int kReach = 3 * std::numeric_limits<T>::max_exponent;
  Inputs<T> inputs = unary<T>(judge);
  for (size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].n = i % 100 == 0   ? INT_MAX
                  : i % 100 == 1 ? INT_MIN
                                 : static_cast<int>(i * 7919 % (2 * kReach)) - kReach;
  }
  return inputs;
}

// Each gives the function's value if n is even, and otherwise what it stored.
template <class T>
__host__ __device__ T frexpPart(Arguments<T> a) {
  int exponent = 0;
  T fraction = frexp(a.x, &exponent);
  return a.n % 2 == 0 ? fraction : static_cast<T>(exponent);
}

template <class T>
__host__ __device__ T modfPart(Arguments<T> a) {
  T whole = 0;
  T fraction = modf(a.x, &whole);
  return a.n % 2 == 0 ? fraction : whole;
}

template <class T>
__host__ __device__ T remquoPart(Arguments<T> a) {
  int quotient = 0;
  T rest = remquo(a.x, a.y, &quotient);
  return a.n % 2 == 0 || isnan(rest) ? rest : static_cast<T>(quotient % 8);
}

template <class T>
__host__ __device__ int classes(Arguments<T> a) {
  return (isnan(a.x) ? 1 : 0) + (isinf(a.x) ? 2 : 0) + (isfinite(a.x) ? 4 : 0) + (signbit(a.x) ? 8 : 0);
}

template <class T>
int ilogbModel(T x) {
  return std::isinf(x) ? INT_MAX : x == 0 || std::isnan(x) ? INT_MIN : std::ilogb(x);
}

// Programs truncate these to integers.
template <class T>
Inputs<T> wholePowers(long double most) {
  Inputs<T> inputs;
  for (int x = -16; x <= 16; ++x) {
    for (int y = 0; y < 54 && fabsl(powl(x, y)) <= most; ++y) inputs.push_back({T(x), T(y), 0, 0, 0});
  }
  return inputs;
}

}  // namespace

template <class T>
void checkOperators(Judge& judge, const std::string& type) {
  CHECK_EXACT("divide " + type, T, T, quotients<T>(judge), a.x / a.y, a.x / a.y);
  CHECK_EXACT("reciprocal " + type, T, T, quotients<T>(judge), 1 / a.y, 1 / a.y);
  CHECK_EXACT("divide by 3 " + type, T, T, unary<T>(judge), a.x / 3, a.x / 3);
  CHECK_EXACT("frexp " + type, T, T, unary<T>(judge), frexpPart(a), frexpPart(a));
  CHECK_EXACT("modf " + type, T, T, unary<T>(judge), modfPart(a), modfPart(a));
  CHECK_EXACT("remquo " + type, T, T, binary<T>(judge), remquoPart(a), remquoPart(a));
  CHECK_EXACT("classes " + type, int, T, unary<T>(judge), classes(a), classes(a));
  CHECK_EXACT("min and max " + type, T, T, ordered<T>(judge), a.n < 2 ? min(a.x, a.y) : max(a.x, a.y),
              a.n < 2 ? std::fmin(a.x, a.y) : std::fmax(a.x, a.y));
}

void checkDirectedRounding(Judge& judge) {
#define DIRECTED(name, T, inputs, model, ...) \
  CHECK_EXACT(#name, T, T, inputs, BY_SUFFIX(name, __VA_ARGS__), IN_MODE(T, model))
#define DIRECTED_ARITHMETIC(T, prefix, fused)                                                                \
  DIRECTED(prefix##add, T, sums<T>(judge), a.x + a.z, a.x, a.z);                                             \
  DIRECTED(prefix##sub, T, sums<T>(judge), a.x - a.z, a.x, a.z);                                             \
  DIRECTED(prefix##mul, T, sums<T>(judge), a.x* a.y, a.x, a.y);                                              \
  DIRECTED(prefix##div, T, quotients<T>(judge), a.x / a.y, a.x, a.y);                                        \
  DIRECTED(prefix##rcp, T, quotients<T>(judge), 1 / a.y, a.y);                                               \
  DIRECTED(prefix##sqrt, T, roots<T>(judge), std::sqrt(a.x), a.x);                                           \
  DIRECTED(fused, T, sums<T>(judge), std::fma(a.x, a.y, a.z), a.x, a.y, a.z);                                \
  CHECK_EXACT(#prefix "mul_rn is not fused", T, T, normalProducts<T>(judge), prefix##mul_rn(a.x, a.y) + a.z, \
              (inMode<T>(Arguments<T>{a.x, a.y, 0, 0, 0}, ON_HOST(T, a.x * a.y)) + a.z))
  DIRECTED_ARITHMETIC(float, __f, __fmaf);
  DIRECTED_ARITHMETIC(double, __d, __fma);
  DIRECTED(__fmaf_ieee, float, sums<float>(judge), std::fma(a.x, a.y, a.z), a.x, a.y, a.z);
  CHECK_EXACT("__frsqrt_rn", float, float, unary<float>(judge), __frsqrt_rn(a.x), 1 / sqrtl(a.x));
}

void checkExactFunctions(Judge& judge) {
  checkOperators<float>(judge, "float");
  checkOperators<double>(judge, "double");
  checkDirectedRounding(judge);
  SAME_AS_HOST(sqrt, roots, a.x);
  SAME_AS_HOST(fma, sums, a.x, a.y, a.z);
  SAME_AS_HOST(fabs, unary, a.x);
  SAME_AS_HOST(floor, unary, a.x);
  SAME_AS_HOST(ceil, unary, a.x);
  SAME_AS_HOST(trunc, unary, a.x);
  SAME_AS_HOST(round, unary, a.x);
  SAME_AS_HOST(rint, unary, a.x);
  SAME_AS_HOST(nearbyint, unary, a.x);
  SAME_AS_HOST(logb, unary, a.x);
  SAME_AS_HOST(fmin, ordered, a.x, a.y);
  SAME_AS_HOST(fmax, ordered, a.x, a.y);
  SAME_AS_HOST(fdim, binary, a.x, a.y);
  SAME_AS_HOST(fmod, binary, a.x, a.y);
  SAME_AS_HOST(remainder, binary, a.x, a.y);
  SAME_AS_HOST(copysign, binary, a.x, a.y);
  SAME_AS_HOST(nextafter, binary, a.x, a.y);
  SAME_AS_HOST(ldexp, scalings, a.x, a.n);
  SAME_AS_HOST(scalbn, scalings, a.x, a.n);
  SAME_AS_HOST(scalbln, scalings, a.x, 3L * a.n);
  TO_INTEGER(ilogb, int, ilogbModel(a.x));
  TO_INTEGER(lrint, long, saturated<long>(std::rint(a.x)));
  TO_INTEGER(llrint, long long, saturated<long long>(std::rint(a.x)));
  TO_INTEGER(lround, long, saturated<long>(std::round(a.x)));
  TO_INTEGER(llround, long long, saturated<long long>(std::round(a.x)));
  CHECK_EXACT("whole powf", float, float, wholePowers<float>(1000), powf(a.x, a.y), powl(a.x, a.y));
#ifdef __VULCU__
  // CUDA's is an ulp off for some.
  CHECK_EXACT("whole pow", double, double, wholePowers<double>(0x1p53), pow(a.x, a.y), powl(a.x, a.y));
#endif
}

}  // namespace mathtest
