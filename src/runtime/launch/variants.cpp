#include "runtime/launch/variants.h"

#include <cxxabi.h>
#include <driver_types.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <memory>
#include <spirv/unified1/spirv.hpp>

#include "base/text.h"

namespace vulcu::runtime {

abi::Features featuresOf(const vk::Plan& plan) {
  const std::vector<std::string> names = plan.capabilityNames();
  abi::Features features = 0;
  for (abi::Features bit = 1; bit <= abi::kAllFeatures; bit <<= 1) {
    if (std::ranges::find(names, abi::featureNames(bit)) != names.end()) features |= bit;
  }
  return features;
}

Result<const abi::Variant*> chooseVariant(const abi::Kernel& kernel, abi::Features features) {
  abi::Features fewestMissing = ~abi::Features{0};
  for (const abi::Variant& variant : kernel.variants) {
    const abi::Features missing = variant.needs & ~(features | abi::kBlockProgress);
    if (missing == 0) return &variant;
    if (std::popcount(missing) <= std::popcount(fewestMissing)) fewestMissing = missing;
  }
  std::string reason = kernel.variants.empty()
                           ? "has no code"
                           : "needs what the device lacks: " + abi::featureNames(fewestMissing);
  if ((fewestMissing & abi::kFloat64) != 0 && !kernel.doubleUse.empty()) {
    reason += concat("; it uses a double at ", kernel.doubleUse, " (see vulcc's --demote-doubles)");
  }
  return Error{concat("kernel ", readableName(kernel), " ", reason), cudaErrorNoKernelImageForDevice};
}

bool hasLoop(const abi::Variant& variant) {
  constexpr size_t kHeaderWords = 5;
  const auto& words = variant.spirv;
  for (size_t at = kHeaderWords; at < words.size(); at += std::max(words[at] >> spv::WordCountShift, 1U)) {
    if ((words[at] & spv::OpCodeMask) == spv::OpLoopMerge) return true;
  }
  return false;
}

std::string readableName(const abi::Kernel& kernel) {
  if (!kernel.name.starts_with("_Z")) return kernel.name;
  const std::string mangled = kernel.name.substr(0, kernel.name.find('.'));  // see abi::localName
  const std::unique_ptr<char, decltype(&std::free)> name(
      __cxxabiv1::__cxa_demangle(mangled.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : kernel.name;
}

}  // namespace vulcu::runtime
