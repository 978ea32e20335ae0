// The distributions, for every generator.
#pragma once

#include "mrg.h"
#include "philox.h"
#include "xorwow.h"

#define __VULCU_OF_ANY_STATE                                       \
  template <class _State, class = typename _State::__is_generator> \
  __VULCU_RANDOM

namespace __vulcu {

// All of these are above 0, and at most 1.
__VULCU_RANDOM float __unit_float(unsigned int __word) {
  return static_cast<float>(__word) * 2.3283064e-10F + 1.1641532e-10F;
}
__VULCU_RANDOM double __unit_double(unsigned int __low, unsigned int __high) {
  return static_cast<double>(__low ^ static_cast<unsigned long long>(__high) << 21) * 1.1102230246251565e-16 +
         5.551115123125783e-17;
}
template <class _State>
__VULCU_RANDOM double __fine_uniform(_State* __state) {
  const unsigned int __low = curand(__state);
  return __unit_double(__low, curand(__state));
}
__VULCU_RANDOM double __fine_uniform(curandStateMRG32k3a* __state) {
  return __mrg_next(__state) * 2.3283065498378288e-10;
}

// Of Box and Muller.
__VULCU_RANDOM float2 __normals(float __first, float __second) {
  const float __squared = -2 * logf(__first), __angle = 6.2831853F * __second;
#ifdef __CUDA_ARCH__
  const float __radius = __squared * rsqrtf(__squared + 1e-30F);
  return make_float2(-__radius * __sinf(__angle - 3.1415927F), -__radius * __cosf(__angle - 3.1415927F));
#else
  return make_float2(sqrtf(__squared) * sinf(__angle), sqrtf(__squared) * cosf(__angle));
#endif
}
__VULCU_RANDOM double2 __normals(double __first, double __second) {
  const double __radius = sqrt(-2 * log(__first)), __angle = 6.283185307179586 * __second;
  return make_double2(__radius * sin(__angle), __radius * cos(__angle));
}

// Numbers come in pairs. The second is kept for the next call, if that asks for the same distribution.
enum _Spare : short { _NoSpare, _NormalSpare, _LogNormalSpare };

template <class _Real, class _Draw>
__VULCU_RANDOM _Real __one_of_pair(_Spare __wanted, short* __kept, _Real* __spare, _Draw __draw) {
  if (*__kept == __wanted) {
    *__kept = _NoSpare;
    return *__spare;
  }
  const auto __pair = __draw();
  *__kept = __wanted;
  *__spare = __pair.y;
  return __pair.x;
}

}  // namespace __vulcu

__VULCU_OF_ANY_STATE float curand_uniform(_State* __state) { return __vulcu::__unit_float(curand(__state)); }
__VULCU_OF_ANY_STATE double curand_uniform_double(_State* __state) {
  return __vulcu::__fine_uniform(__state);
}
__VULCU_RANDOM double curand_uniform_double(curandStatePhilox4_32_10* __state) {
  return (curand(__state) + 1.0) * 2.3283064365386963e-10;
}

__VULCU_OF_ANY_STATE float2 curand_normal2(_State* __state) {
  const float __first = curand_uniform(__state);
  return __vulcu::__normals(__first, curand_uniform(__state));
}
__VULCU_OF_ANY_STATE double2 curand_normal2_double(_State* __state) {
  const double __first = __vulcu::__fine_uniform(__state);
  return __vulcu::__normals(__first, __vulcu::__fine_uniform(__state));
}
__VULCU_OF_ANY_STATE float curand_normal(_State* __state) {
  return __vulcu::__one_of_pair(__vulcu::_NormalSpare, &__state->boxmuller_flag, &__state->boxmuller_extra,
                                [&] { return curand_normal2(__state); });
}
__VULCU_OF_ANY_STATE double curand_normal_double(_State* __state) {
  return __vulcu::__one_of_pair(__vulcu::_NormalSpare, &__state->boxmuller_flag_double,
                                &__state->boxmuller_extra_double,
                                [&] { return curand_normal2_double(__state); });
}

__VULCU_OF_ANY_STATE float2 curand_log_normal2(_State* __state, float __mean, float __deviation) {
  const float2 __pair = curand_normal2(__state);
  return make_float2(expf(__mean + __deviation * __pair.x), expf(__mean + __deviation * __pair.y));
}
__VULCU_OF_ANY_STATE double2 curand_log_normal2_double(_State* __state, double __mean, double __deviation) {
  const double2 __pair = curand_normal2_double(__state);
  return make_double2(exp(__mean + __deviation * __pair.x), exp(__mean + __deviation * __pair.y));
}
__VULCU_OF_ANY_STATE float curand_log_normal(_State* __state, float __mean, float __deviation) {
  return __vulcu::__one_of_pair(__vulcu::_LogNormalSpare, &__state->boxmuller_flag, &__state->boxmuller_extra,
                                [&] { return curand_log_normal2(__state, __mean, __deviation); });
}
__VULCU_OF_ANY_STATE double curand_log_normal_double(_State* __state, double __mean, double __deviation) {
  return __vulcu::__one_of_pair(__vulcu::_LogNormalSpare, &__state->boxmuller_flag_double,
                                &__state->boxmuller_extra_double,
                                [&] { return curand_log_normal2_double(__state, __mean, __deviation); });
}

// By inversion for a small mean, and else by Hoermann's transformed rejection.
__VULCU_OF_ANY_STATE unsigned int curand_poisson(_State* __state, double __mean) {
  if (!(__mean >= 16)) {
    unsigned int __count = 0;
    double __chance = exp(-__mean), __rest = __vulcu::__fine_uniform(__state);
    while ((__rest -= __chance) > 0 && __chance > 1e-18) __chance *= __mean / ++__count;
    return __count;
  }
  const double __b = 0.931 + 2.53 * sqrt(__mean), __a = 0.02483 * __b - 0.059;
  for (;;) {
    const double __u = __vulcu::__fine_uniform(__state) - 0.5, __v = __vulcu::__fine_uniform(__state),
                 __edge = 0.5 - fabs(__u);
    const double __k = floor((2 * __a / __edge + __b) * __u + __mean + 0.43);
    if (__k < 0 || (__edge < 0.013 && __v > __edge)) continue;
    if (!(__k < 4294967295.0) && __mean > 4e9) return 0xFFFFFFFF;
    if ((__edge >= 0.07 && __v <= 0.9277 - 3.6224 / (__b - 2)) ||
        log(__v * (1.1239 + 1.1328 / (__b - 3.4)) / (__a / (__edge * __edge) + __b)) <=
            __k * log(__mean) - __mean - lgamma(__k + 1)) {
      return static_cast<unsigned int>(__k);
    }
  }
}

// Philox makes four words at once.
__VULCU_RANDOM float4 curand_uniform4(curandStatePhilox4_32_10* __state) {
  const uint4 __w = curand4(__state);
  return make_float4(__vulcu::__unit_float(__w.x), __vulcu::__unit_float(__w.y), __vulcu::__unit_float(__w.z),
                     __vulcu::__unit_float(__w.w));
}
__VULCU_RANDOM double2 curand_uniform2_double(curandStatePhilox4_32_10* __state) {
  const uint4 __w = curand4(__state);
  return make_double2(__vulcu::__unit_double(__w.x, __w.y), __vulcu::__unit_double(__w.z, __w.w));
}
__VULCU_RANDOM float4 curand_normal4(curandStatePhilox4_32_10* __state) {
  const float4 __u = curand_uniform4(__state);
  const float2 __first = __vulcu::__normals(__u.x, __u.y), __second = __vulcu::__normals(__u.z, __u.w);
  return make_float4(__first.x, __first.y, __second.x, __second.y);
}
__VULCU_RANDOM float4 curand_log_normal4(curandStatePhilox4_32_10* __state, float __mean, float __deviation) {
  const float4 __n = curand_normal4(__state);
  return make_float4(expf(__mean + __deviation * __n.x), expf(__mean + __deviation * __n.y),
                     expf(__mean + __deviation * __n.z), expf(__mean + __deviation * __n.w));
}
__VULCU_RANDOM uint4 curand_poisson4(curandStatePhilox4_32_10* __state, double __mean) {
  const uint4 __all = {curand_poisson(__state, __mean), curand_poisson(__state, __mean),
                       curand_poisson(__state, __mean), curand_poisson(__state, __mean)};
  return __all;
}

#undef __VULCU_OF_ANY_STATE
