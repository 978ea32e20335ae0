// The runtime's log says whether this program's memory is dedicated.
#include <cstdio>

__global__ void writeFive(int* word) { *word = 5; }

int main() {
  constexpr size_t kWords = (size_t{512} << 20) / sizeof(int);
  int *onDevice = nullptr, word = 0;
  cudaMalloc(&onDevice, kWords * sizeof word);
  writeFive<<<1, 1>>>(onDevice + kWords - 1);
  cudaMemcpy(&word, onDevice + kWords - 1, sizeof word, cudaMemcpyDefault);
  std::printf("the kernel wrote %d\n", word);
}
