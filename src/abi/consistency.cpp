#include "abi/consistency.h"

#include <algorithm>

#include "abi/checks.h"
#include "abi/launch.h"
#include "abi/services.h"

namespace vulcu::abi {
namespace {

bool fits(uint64_t offset, uint64_t size, uint64_t whole) {
  return offset <= whole && size <= whole - offset;
}

bool consistent(const Kernel& kernel) {
  const auto inBlock = [&](const Argument& a) {
    const bool hasIds = a.size <= 8 && a.specId >= kFirstArgumentSpecId && fits(a.specId, 2, kSpecIdCount);
    return fits(a.offset, a.size, kernel.argumentBytes) && (!a.specialized || hasIds);
  };
  const auto launchable = [&](const Variant& variant) {
    const uint32_t pushBytes = (variant.needs & kLargePushConstants) != 0 ? kLargePushBytes : kFloorPushBytes;
    const auto isWord = [&](uint32_t offset) { return offset % 4 == 0 && offset < kernel.argumentBytes; };
    return !variant.spirv.empty() && variant.steadyWords.size() <= kMostSteadyWords &&
           std::ranges::all_of(variant.steadyWords, isWord) &&
           ((kernel.scratchBytes == 0 && variant.sharedScratchBytes == 0) || variant.argumentsInMemory) &&
           (variant.argumentsInMemory || sizeof(LaunchHeader) + kernel.argumentBytes <= pushBytes);
  };
  const auto wellFormed = [&](const Footprint& each) { return isWellFormed(each, kernel.argumentBytes); };
  const size_t hiddenBytes = hiddenArgumentsEnd(0, kernel.services);
  return kernel.argumentBytes <= kMaxArgumentBytes + kMaxHiddenArgumentBytes &&
         (kernel.services == 0 || fits(kernel.servicesOffset, hiddenBytes, kernel.argumentBytes)) &&
         std::ranges::all_of(kernel.arguments, inBlock) && std::ranges::all_of(kernel.variants, launchable) &&
         std::ranges::all_of(kernel.footprint, wellFormed);
}

}  // namespace

bool isConsistent(const Module& module) {
  const uint64_t data = module.dataBytes;
  return module.constantBytes <= data && std::ranges::all_of(module.kernels, consistent) &&
         std::ranges::all_of(module.variables, [&](auto& v) { return fits(v.offset, v.size, data); }) &&
         std::ranges::all_of(module.chunks, [&](auto& c) { return fits(c.offset, c.bytes.size(), data); }) &&
         std::ranges::all_of(module.relocations, [&](uint64_t offset) { return fits(offset, 8, data); });
}

}  // namespace vulcu::abi
