// The runtime's log says what it does for the fourth kernel, which is never launched.
#include <cstdio>

__global__ void first(float* word) { *word = 1; }
__global__ void second(float* word) { *word += 2; }
__global__ void third(float* word) { *word += 4; }
__global__ void fourth(float* word) { *word = FUSES ? fmaf(*word, *word, 1) : 0; }

int main() {
  float *onDevice = nullptr, word = 0;
  cudaMalloc(&onDevice, sizeof word);
  for (const auto kernel : {first, second, third}) kernel<<<1, 1>>>(onDevice);
  cudaMemcpy(&word, onDevice, sizeof word, cudaMemcpyDeviceToHost);
  std::printf("the kernels made %g\n", word);
}
