// The functions taken from OCML, AMD's device math library. port_ocml.cmake adapts its bitcode.
#pragma once

namespace vulcu::device::ocml {

// Overloads that take the place of a name's _f32 and _f64 forms. `T` stands for the type.
#define VULCU_OCML_FORM(type, suffix, name, ...)            \
  namespace suffix {                                        \
  using T = type;                                           \
  T name(__VA_ARGS__) __asm__("__ocml_" #name "_" #suffix); \
  }                                                         \
  using suffix::name
#define VULCU_OCML(name, ...)                     \
  VULCU_OCML_FORM(float, f32, name, __VA_ARGS__); \
  VULCU_OCML_FORM(double, f64, name, __VA_ARGS__)

VULCU_OCML(acos, T);
VULCU_OCML(acosh, T);
VULCU_OCML(asin, T);
VULCU_OCML(asinh, T);
VULCU_OCML(atan, T);
VULCU_OCML(atanh, T);
VULCU_OCML(cbrt, T);
VULCU_OCML(cospi, T);
VULCU_OCML(erf, T);
VULCU_OCML(erfc, T);
VULCU_OCML(erfcinv, T);
VULCU_OCML(erfcx, T);
VULCU_OCML(erfinv, T);
VULCU_OCML(exp10, T);
VULCU_OCML(exp2, T);
VULCU_OCML(expm1, T);
VULCU_OCML(i0, T);
VULCU_OCML(i1, T);
VULCU_OCML(j0, T);
VULCU_OCML(j1, T);
VULCU_OCML(lgamma, T);
VULCU_OCML(log10, T);
VULCU_OCML(ncdf, T);
VULCU_OCML(ncdfinv, T);
VULCU_OCML(rcbrt, T);
VULCU_OCML(sinpi, T);
VULCU_OCML(tan, T);
VULCU_OCML(tanh, T);
VULCU_OCML(tgamma, T);
VULCU_OCML(y0, T);
VULCU_OCML(y1, T);
VULCU_OCML(atan2, T, T);
VULCU_OCML(fmod, T, T);
VULCU_OCML(hypot, T, T);
VULCU_OCML(remainder, T, T);
VULCU_OCML(rhypot, T, T);
VULCU_OCML(len3, T, T, T);
VULCU_OCML(rlen3, T, T, T);
VULCU_OCML(len4, T, T, T, T);
VULCU_OCML(rlen4, T, T, T, T);
VULCU_OCML(remquo, T, T, int*);
VULCU_OCML(sincospi, T, T*);

#undef VULCU_OCML
#undef VULCU_OCML_FORM

}  // namespace vulcu::device::ocml
