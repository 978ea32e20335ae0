// Seeded inputs: special values, ordinary ones, and those that are hard to round.
#pragma once

#include <cmath>
#include <cstdint>
#include <cstring>
#include <limits>
#include <random>
#include <type_traits>
#include <vector>

namespace mathtest {

template <class T>
struct Arguments {
  T x, y, z, w;
  int n;
};

template <class T>
using Inputs = std::vector<Arguments<T>>;

template <class T>
using BitsOf = std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>;

template <class To, class From>
To bitCast(From from) {
  static_assert(sizeof(To) == sizeof(From));
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// Where a function is most used, and the spacing of its zeros, poles or ties.
struct Domain {
  double low = -10;
  double high = 10;
  double period = 0.5;
};

// Pairs of special values, then numbers from the domain, from near its periods and from the whole range. `n`
// runs from 0 to 3.
template <class T>
Inputs<T> floatInputs(Domain domain, size_t count);

// Edge values and random bits of every length. `n` runs from 0 to 3.
Inputs<uint64_t> integerInputs(size_t count);

// x / y, or the root of x, is as near to a tie as numbers of that type allow, at any exponent.
template <class T>
Inputs<T> hardQuotients(size_t count);
template <class T>
Inputs<T> hardRoots(size_t count);

// z nearly cancels x * y, or is near half an ulp of it.
template <class T>
Inputs<T> hardSums(size_t count);

// Clears the arguments after the first `count`, so that a denormal among them does not excuse a wrong result.
template <class T>
Inputs<T> firstArguments(int count, Inputs<T> inputs) {
  for (Arguments<T>& a : inputs)
    a = {a.x, count > 1 ? a.y : 0, count > 2 ? a.z : 0, count > 3 ? a.w : 0, a.n};
  return inputs;
}

}  // namespace mathtest
