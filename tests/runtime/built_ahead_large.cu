// Launches two of three large kernels, from the one that its argument names. The runtime's log says which of
// them are built ahead.
#include <array>
#include <cstdio>
#include <cstdlib>

// Unrolled, it has over 128 KiB of SPIR-V.
__host__ __device__ inline unsigned stir(unsigned value, unsigned salt) {
#pragma unroll
  for (unsigned step = 0; step < 1800; ++step) value = (value ^ value >> 7) * 31 + salt * step;
  return value;
}

__global__ void first(unsigned* word) { *word = stir(*word, 1); }
__global__ void second(unsigned* word) { *word = stir(*word, 2); }
__global__ void third(unsigned* word) { *word = stir(*word, 3); }

int main(int argc, char** argv) {
  const std::array kernels = {first, second, third};
  const unsigned start = argc > 1 && std::strtol(argv[1], nullptr, 10) == 1 ? 1 : 0;
  unsigned *onDevice = nullptr, word = 5, expected = word;
  cudaMalloc(&onDevice, sizeof word);
  cudaMemcpy(onDevice, &word, sizeof word, cudaMemcpyHostToDevice);
  for (const unsigned i : {start, start + 1}) {
    kernels[i]<<<1, 1>>>(onDevice);
    expected = stir(expected, i + 1);
  }
  cudaMemcpy(&word, onDevice, sizeof word, cudaMemcpyDeviceToHost);
  std::puts(word == expected ? "right results" : "wrong results");
}
