#include "device.h"

#include <vector>

#include "progress.h"
#include "ranks.h"
#include "solver.h"

namespace slit {

cudaDeviceProp chooseDevice() {
  int count = 0;
  check(cudaGetDeviceCount(&count), "find a device");
  cudaDeviceProp first{};
  check(cudaGetDeviceProperties(&first, 0), "find a device");
  // Slabs are equal, so a lesser device, such as the CPU beside a GPU, would hold all ranks back.
  std::vector<int> alike = {0};
  for (int device = 1; device < count && ranks::count() > 1; ++device) {
    cudaDeviceProp other{};
    check(cudaGetDeviceProperties(&other, device), "find a device");
    if (std::strcmp(other.name, first.name) == 0) alike.push_back(device);
  }
  check(cudaSetDevice(alike[ranks::selfOnMachine() % alike.size()]), "open the device");
  return first;
}

void reportCopyBandwidth() {
  constexpr size_t kBytes = size_t{512} << 20;
  constexpr double kSampleSeconds = 0.05;
  const cudaDeviceProp device = chooseDevice();
  const Memory<char> from = zeroedOnDevice<char>(kBytes), to = zeroedOnDevice<char>(kBytes);
  double best = 0;
  for (int sample = 0, copies = 1; sample < 5; ++sample) {
    check(cudaDeviceSynchronize(), "copy");
    const Stopwatch watch;
    for (int i = 0; i < copies; ++i) {
      check(cudaMemcpyAsync(to.get(), from.get(), kBytes, cudaMemcpyDeviceToDevice), "copy");
    }
    check(cudaDeviceSynchronize(), "copy");
    const double each = watch.seconds() / copies;
    best = std::max(best, 2 * kBytes / each);
    copies = 1 + static_cast<int>(kSampleSeconds / each);
  }
  std::printf("Device      %s\nCopy        %.1f GB/s\n", device.name, best / 1e9);
}

}  // namespace slit
