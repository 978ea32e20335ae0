// Runs devicelib's own algorithms on the host, for a model device that fuses its multiply-adds, flushes
// denormals, and is as inaccurate as Vulkan allows. Lavapipe's division and roots are too good to show a
// fault.
#include <xmmintrin.h>

#include <cstdio>
#include <set>

#include "division.h"
#include "judge.h"
#include "power.h"
#include "references.h"
#include "trigonometry.h"

namespace {

namespace device = vulcu::device;
using namespace mathtest;
using device::Fma;

constexpr int kWorstSkew = 2;
int skew = 0;  // how many ulp the primitives are off from correctly rounded

float skewed(float x, int ulps) {
  float result = bitCast<float>(bitCast<uint32_t>(x) + ulps);
  return std::isnormal(x) && std::isnormal(result) ? result : x;
}

}  // namespace

extern "C" {
float __spirv_FDiv_f32(float a, float b) { return skewed(a / b, skew); }
float __spirv_InverseSqrt_f32(float x) { return skewed(static_cast<float>(1 / std::sqrt(double{x})), skew); }
// Only devices this good get the exponentials that use it.
float __spirv_Exp2_f32(float x) { return skewed(static_cast<float>(std::exp2(double{x})), skew / 2); }
float __spirv_Trunc_f32(float x) { return std::trunc(x); }
double __spirv_Floor_f64(double x) { return std::floor(x); }
}

namespace {

template <class T, class Function>
[[gnu::noinline]] std::vector<T> onModel(const Inputs<T>& inputs, Function function) {
  constexpr unsigned kFlushDenormals = 0x8040;
  std::vector<T> results;
  results.reserve(inputs.size());
  unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | kFlushDenormals);
  for (const Arguments<T>& a : inputs) results.push_back(function(a));
  _mm_setcsr(mode);
  return results;
}

#define OF_A(...) [](const auto& a) { return __VA_ARGS__; }
#define EXACT(name, inputs, function, model) \
  judge.exact(label(name), inputs, onModel(inputs, OF_A(function)), OF_A(model))
#define NEAR(name, inputs, function, reference, ulps)                                      \
  judge.approximate(label(name), inputs, onModel(inputs, OF_A(function)), OF_A(reference), \
                    [](const Exact&) { return Bound{ulps}; })

template <class T>
Inputs<T> unary(Domain domain, size_t count) {
  return firstArguments(1, floatInputs<T>(domain, count));
}

template <class T>
void checkType(Judge& judge, const std::string& type) {
  auto label = [&](const char* name) { return name + (" " + type + " " + std::to_string(skew)); };
  size_t count = judge.samples();
  Inputs<T> any = firstArguments(2, floatInputs<T>({}, count));
  Inputs<T> quotients = hardQuotients<T>(32 * count);
  Inputs<T> roots = hardRoots<T>(8 * count);
  Inputs<T> angles = unary<T>({-100, 100, M_PI_2}, count);
  Inputs<T> positive = unary<T>({0, 4}, count);
  Inputs<T> exponents = unary<T>({-1.1 * device::kBias<T>, device::kBias<T>}, count);

  EXACT("divide", any, device::divide<Fma::kFused>(a.x, a.y), a.x / a.y);
  EXACT("divide near ties", quotients, device::divide<Fma::kFused>(a.x, a.y), a.x / a.y);
  EXACT("unfused divide near ties", quotients, device::divide<Fma::kUnfused>(a.x, a.y), a.x / a.y);
  EXACT("sqrt", positive, device::sqrt<Fma::kFused>(a.x), std::sqrt(a.x));
  EXACT("sqrt near ties", roots, device::sqrt<Fma::kFused>(a.x), std::sqrt(a.x));
  EXACT("unfused sqrt near ties", roots, device::sqrt<Fma::kUnfused>(a.x), std::sqrt(a.x));
  NEAR("sin", angles, device::sin<Fma::kFused>(a.x), sinl(a.x), 2);
  NEAR("cos", angles, device::cos<Fma::kFused>(a.x), cosl(a.x), 2);
  NEAR("log", positive, device::log(a.x), logl(a.x), 1);
  NEAR("pow", any, device::pow(a.x, a.y), reference::pow(a.x, a.y), device::kIsFloat<T> ? 4 : 2);
  if constexpr (device::kIsFloat<T>) {
    NEAR("exp", exponents, device::exponentialByDevice(a.x, device::kBaseE), expl(a.x), 2);
    NEAR("exp2", exponents, device::exponentialByDevice(a.x, device::kBase2), exp2l(a.x), 2);
    NEAR("exp10", exponents, device::exponentialByDevice(a.x, device::kBase10), exp10l(a.x), 2);
    NEAR("log2", positive, device::log2(a.x), log2l(a.x), 1);
    NEAR("log10", positive, device::log10(a.x), log10l(a.x), 2);
    EXACT("correct rsqrt", positive, device::correctInverseSqrt(a.x), 1 / sqrtl(a.x));
  } else {
    NEAR("exp", exponents, device::exp(a.x), expl(a.x), 1);
    NEAR("rsqrt", positive, device::inverseSqrt(a.x), 1 / sqrtl(a.x), 1);
  }
}

template <class Predicate>
bool holdsFromOneTo(float end, Predicate predicate) {
  bool holds = true;
  for (uint32_t bits = device::toBits(1.0F); bits < device::toBits(end); ++bits) {
    holds &= predicate(bitCast<float>(bits));
  }
  return holds;
}

// A correctly rounded reciprocal is known to give correctly rounded quotients. The few divisors that get
// another one are tried with every dividend.
bool dividesEveryFloat(std::set<std::pair<float, float>>& tried) {
  return holdsFromOneTo(2, [&](float b) {
    float reciprocal = device::reciprocalForDivision(b);
    if (reciprocal == 1 / b || !tried.emplace(b, reciprocal).second) return true;
    return holdsFromOneTo(2, [=](float a) {
      return std::fma(std::fma(-b, a * reciprocal, a), reciprocal, a * reciprocal) == a / b;
    });
  });
}

}  // namespace

int main(int argc, char** argv) {
  if (!__builtin_cpu_supports("fma")) {
    std::puts("skipped: this processor has no fused multiply-add to model the device with");
    return 77;
  }
  Judge judge(parseOptions(argc, argv));
  judge.setFlushing(true, true);
  std::set<std::pair<float, float>> tried;
  for (skew = -kWorstSkew; skew <= kWorstSkew; ++skew) {
    checkType<float>(judge, "float");
    checkType<double>(judge, "double");
    judge.expect("every float quotient", dividesEveryFloat(tried));
    judge.expect("every float root",
                 holdsFromOneTo(4, [](float x) { return device::sqrt<Fma::kFused>(x) == std::sqrt(x); }));
  }
  return judge.finish();
}
