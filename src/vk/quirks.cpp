// The only file that names drivers.
#include "vk/quirks.h"

#include <algorithm>
#include <cstdlib>

#include "base/environment.h"
#include "base/os.h"

namespace vulcu::vk {
namespace {

uint32_t lavapipeThreads() {
  constexpr long kMost = 32;
  const std::string asked = readEnvironment().lavapipeThreads;
  return std::clamp<long>(asked.empty() ? os::usableProcessors() : std::strtol(asked.c_str(), nullptr, 0), 1,
                          kMost);
}

}  // namespace

Quirks quirksOf(const Snapshot& snapshot) {
  switch (snapshot.vulkan12.driverID) {
    case VK_DRIVER_ID_NVIDIA_PROPRIETARY:
      // Driver 580 on an H200 reports a largest allocation of 4 GiB, and makes one of 12. On an H100 it
      // adds 2^36 to every kernel's "Local Memory Size".
      return {.fmaIsFused = true,
              .lanesAreInOrder = true,
              .conversionsSaturate = true,
              .exp2IsAccurate = true,
              .blocksProgress = true,
              .warpsProgress = true,
              .largeAllocations = true,
              .hostMapsAddresses = true,
              .exitsReleaseBarriers = true,
              .matricesLieInLanes = true,
              .statisticsAreWords = true};
    case VK_DRIVER_ID_MESA_LLVMPIPE:
      // 22.3 ends every loop after 65,535 turns; 26 is the first version known not to.
      if (VK_API_VERSION_MAJOR(snapshot.properties.driverVersion) < 26) {
        return {.refusal =
                    "lavapipe before Mesa 26 can end long loops early without an error; install 26 or later"};
      }
      // Its threads take runs of blocks in order. Subgroups take turns only at barriers.
      return {.blocksProgress = true,
              .loadsUnreached = true,
              .exitsReleaseBarriers = true,
              .keepsHalfDenormals = true,
              .texelsNeedFirstLevel = true,
              .matricesLieInLanes = true,
              .clockLacksUpperWord = true,
              .workerThreads = lavapipeThreads()};
    default:
      return {};
  }
}

}  // namespace vulcu::vk
