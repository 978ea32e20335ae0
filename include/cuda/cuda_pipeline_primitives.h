// Copies from global to shared memory that CUDA may overlap with other work. Here each is over when it
// returns.
#pragma once

#include <stddef.h>

#if defined(__CUDACC__)

// `__size` is 4, 8 or 16, and both addresses are multiples of it. Any other size traps. The last `__zeros`
// bytes are not read.
static inline __device__ void __pipeline_memcpy_async(void* __restrict__ __target,
                                                      const void* __restrict__ __source, size_t __size,
                                                      size_t __zeros = 0) {
  if (__size != 4 && __size != 8 && __size != 16) __trap();
  const size_t __to = __cvta_generic_to_shared(__target);
  const unsigned int __bytes = static_cast<unsigned int>(__size - __zeros);
#define __VULCU_COPY(size)                                            \
  asm volatile("cp.async.ca.shared.global [%0], [%1], " #size ", %2;" \
               :                                                      \
               : "l"(__to), "l"(__source), "r"(__bytes)               \
               : "memory")
  if (__size == 16) __VULCU_COPY(16);
  if (__size == 8) __VULCU_COPY(8);
  if (__size == 4) __VULCU_COPY(4);
#undef __VULCU_COPY
}

static inline __device__ void __pipeline_commit() {}
static inline __device__ void __pipeline_wait_prior(size_t) {}

#endif
