#pragma once

#include "harness.h"

// Every thread gets the value of the next of `count` threads.
static __device__ inline harness::u32 rotate(harness::u32 value, harness::u32 count) {
  __shared__ harness::u32 slots[256];
  slots[threadIdx.x] = value;
  __syncthreads();
  value = slots[(threadIdx.x + 1) % count];
  __syncthreads();
  return value;
}
