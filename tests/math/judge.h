// Compares results with references, and keeps the score.
#pragma once

#include <functional>
#include <string>

#include "inputs.h"

namespace mathtest {

struct Options {
  size_t samples = 4096;
  bool table = false;
  std::vector<std::string> only;  // if not empty, the checks to run
};

// The distance allowed from the correctly rounded result, as CUDA's documentation counts it. An `absolute`
// error takes its place if given.
struct Bound {
  double ulps = 0;
  double absolute = 0;
};

// For arguments where CUDA promises nothing.
inline constexpr Bound kUnspecified = {-1};

using Exact = Arguments<long double>;
using Reference = std::function<long double(const Exact&)>;
using BoundAt = std::function<Bound(const Exact&)>;

class Judge {
 public:
  explicit Judge(Options options) : options_(std::move(options)) {}

  size_t samples() const { return options_.samples; }
  bool wants(const std::string& name) const;

  // On a device that flushes a type's denormals, such arguments are left out and such results may be zero.
  void setFlushing(bool floats, bool doubles);

  template <class T>
  void approximate(const std::string& name, const Inputs<T>& inputs, const std::vector<T>& results,
                   const Reference& reference, const BoundAt& bound);

  // Bit for bit, except that all NaNs are equal.
  template <class T, class Result, class Model>
  void exact(const std::string& name, const Inputs<T>& inputs, const std::vector<Result>& results,
             Model model) {
    size_t wrong = 0, right = 0;
    for (size_t i = 0; i < inputs.size(); ++i) {
      auto expected = static_cast<Result>(model(inputs[i]));
      right += same(results[i], expected) ? 1 : 0;
      if (same(results[i], expected) || excused(inputs[i], results[i], expected)) continue;
      if (wrong++ < kShown) showFailure(name, describe(inputs[i]), text(results[i]), text(expected));
    }
    // Excuses alone prove nothing.
    record(name, right == 0 ? inputs.size() : wrong, "exact");
  }

  void expect(const std::string& name, bool holds) { record(name, holds ? 0 : 1, "holds"); }

  // For a check that does its own comparing.
  void record(const std::string& name, size_t wrong, const std::string& measure);

  template <class T>
  bool flushes(T x) const {
    if constexpr (std::is_floating_point_v<T>) {
      return (sizeof(T) == 4 ? flushesFloats_ : flushesDoubles_) && std::fpclassify(x) == FP_SUBNORMAL;
    } else {
      return false;
    }
  }

  // Prints the verdict, and gives the exit status.
  int finish() const;

 private:
  static constexpr size_t kShown = 3;

  template <class T>
  bool flushesAny(const Arguments<T>& a) const {
    return flushes(a.x) || flushes(a.y) || flushes(a.z) || flushes(a.w);
  }

  template <class T, class Result>
  bool excused(const Arguments<T>& arguments, Result result, Result expected) const {
    if constexpr (std::is_floating_point_v<Result>) {
      // A device may flush before it rounds up to the least normal number.
      if (result == 0 && expected != 0 && flushes(std::nextafter(expected, Result{0}))) return true;
      if (result == 0 && flushes(expected)) return true;
    }
    return flushesAny(arguments);
  }

  template <class T>
  static bool same(T a, T b) {
    if constexpr (std::is_floating_point_v<T>) {
      return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
    } else {
      return a == b;
    }
  }

  static std::string floatText(long double x);
  static std::string integerText(uint64_t x);

  template <class T>
  static std::string text(T x) {
    if constexpr (std::is_floating_point_v<T>) {
      return floatText(x);
    } else {
      return integerText(static_cast<BitsOf<T>>(x));
    }
  }

  template <class T>
  static std::string describe(const Arguments<T>& a) {
    return "x=" + text(a.x) + " y=" + text(a.y) + " z=" + text(a.z) + " w=" + text(a.w) +
           " n=" + std::to_string(a.n);
  }

  static void showFailure(const std::string& name, const std::string& arguments, const std::string& result,
                          const std::string& expected);

  Options options_;
  bool flushesFloats_ = false;
  bool flushesDoubles_ = false;
  int checks_ = 0;
  int failures_ = 0;
};

// Reads `[--table] [--samples N] [NAME...]`, and exits on anything else.
Options parseOptions(int argc, char** argv);

}  // namespace mathtest
