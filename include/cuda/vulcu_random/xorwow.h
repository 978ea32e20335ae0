// Marsaglia's xorwow, seeded as cuRAND seeds it.
#pragma once

#include "state.h"

struct curandStateXORWOW : __vulcu::__spare_normals {
  unsigned int d, v[5];
};

namespace __vulcu {

constexpr unsigned int __xorwow_counter_step = 362437;  // of the state's d

// The words of the state move linearly over GF(2), so a jump is a polynomial in one step.
struct __xorwow_polynomial {
  unsigned int __words[5];

  // The highest coefficient comes out, and the others move up.
  __VULCU_RANDOM unsigned int __shift() {
    const unsigned int __top = __words[4] >> 31;
    for (int __i = 4; __i >= 0; --__i)
      __words[__i] = __words[__i] << 1 | (__i > 0 ? __words[__i - 1] >> 31 : 0);
    return __top;
  }
  __VULCU_RANDOM void __add(const unsigned int* __other, unsigned int __bit) {
    for (int __i = 0; __i < 5; ++__i) __words[__i] ^= __other[__i] & -__bit;
  }
  // Modulo the step's characteristic polynomial, of degree 160.
  __VULCU_RANDOM __xorwow_polynomial operator*(__xorwow_polynomial __other) const {
    const unsigned int __characteristic[5] = {0x60001, 0x8610030, 0x62121, 0xf3c0035, 0xf0e};
    __xorwow_polynomial __product = {};
    for (int __i = 0; __i < 160; ++__i) {
      __product.__add(__characteristic, __product.__shift());
      __product.__add(__words, __other.__shift());
    }
    return __product;
  }
};

__VULCU_RANDOM void __xorwow_step(unsigned int* __v) {
  const unsigned int __t = __v[0] ^ __v[0] >> 2;
  for (int __i = 0; __i < 4; ++__i) __v[__i] = __v[__i + 1];
  __v[4] ^= __v[4] << 4 ^ __t ^ __t << 1;
}

__VULCU_RANDOM void __xorwow_jump(curandStateXORWOW* __state, __xorwow_polynomial __unit,
                                  unsigned long long __count) {
  if (__count == 0) return;
  __xorwow_polynomial __jump = __raised(__unit, __count), __sum = {};
  for (int __i = 0; __i < 160; ++__i) {
    __xorwow_step(__sum.__words);
    __sum.__add(__state->v, __jump.__shift());
  }
  for (int __i = 0; __i < 5; ++__i) __state->v[__i] = __sum.__words[__i];
}

}  // namespace __vulcu

__VULCU_RANDOM unsigned int curand(curandStateXORWOW* __state) {
  __vulcu::__xorwow_step(__state->v);
  return __state->v[4] + (__state->d += __vulcu::__xorwow_counter_step);
}

__VULCU_RANDOM void skipahead(unsigned long long __count, curandStateXORWOW* __state) {
  __vulcu::__xorwow_jump(__state, {{2}}, __count);
  __state->d += __vulcu::__xorwow_counter_step * static_cast<unsigned int>(__count);
}

// Each is 2^67 steps.
__VULCU_RANDOM void skipahead_sequence(unsigned long long __count, curandStateXORWOW* __state) {
  __vulcu::__xorwow_jump(__state, {{0x26294934, 0x77bbc248, 0x1a87dad0, 0x930052d4, 0x947e6dd2}}, __count);
}

__VULCU_RANDOM void curand_init(unsigned long long __seed, unsigned long long __subsequence,
                                unsigned long long __offset, curandStateXORWOW* __state) {
  const unsigned int __low = (static_cast<unsigned int>(__seed) ^ 0xaad26b49) * 1099087573U;
  const unsigned int __high = (static_cast<unsigned int>(__seed >> 32) ^ 0xf7dcefdd) * 2591861531U;
  const unsigned int __words[5] = {123456789 + __low, 362436069 ^ __low, 521288629 + __high,
                                   88675123 ^ __high, 5783321 + __low};
  curandStateXORWOW __own = curandStateXORWOW();
  __own.d = 6615241 + __low + __high;
  for (int __i = 0; __i < 5; ++__i) __own.v[__i] = __words[__i];
  skipahead_sequence(__subsequence, &__own);
  skipahead(__offset, &__own);
  *__state = __own;
}
