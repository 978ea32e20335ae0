// What parts.cu and device_only.cu define for linking.cu and children.cu.
#pragma once

#include "../harness.h"

namespace parts {

using harness::u32;

extern __device__ u32 total;
extern __constant__ u32 weights[8];
extern __device__ u32* pointerToTotal;

__device__ u32 weigh(u32 index);
__device__ u32 scramble(u32 value);
__device__ u32 sumOfBlock(u32 value);
__global__ void addToTotal(u32 amount);
__global__ void copyTotal(u32* out);

struct Shape {
  __device__ virtual u32 area() const = 0;
  __device__ virtual ~Shape() {}
};
__global__ void makeSquare(Shape** shape, u32 side);
extern __device__ u32 (*operation)(u32);

template <typename T>
__device__ T tally = 0;

inline __device__ u32 nextTicket() {
  static u32 ticket = 100;
  return atomicAdd(&ticket, 1);
}

template <int kFactor>
__global__ void multiply(u32* values) {
  values[threadIdx.x] *= kFactor;
}

void takeTicketAndTally(u32* out);
void multiplyByThree(u32* values, u32 count);
void setOwnStatic(u32 value);
void readOwnStatic(u32* out);

}  // namespace parts
