#include "runtime/image/samplers.h"

#include <algorithm>
#include <bit>
#include <optional>

#include "base/log.h"
#include "base/text.h"

namespace vulcu::runtime {
namespace {

// In the order of cudaTextureAddressMode.
constexpr std::array kAddressModes = {VK_SAMPLER_ADDRESS_MODE_REPEAT, VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE,
                                      VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT,
                                      VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER};

// One of the three that every device has.
std::optional<VkBorderColor> standardBorder(const Sampling& sampling) {
  using Colour = std::array<uint32_t, 4>;
  const bool floats = sampling.floats;
  const uint32_t one = floats ? std::bit_cast<uint32_t>(1.0F) : 1;
  if (sampling.border == Colour{})
    return floats ? VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK : VK_BORDER_COLOR_INT_TRANSPARENT_BLACK;
  if (sampling.border == Colour{0, 0, 0, one})
    return floats ? VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK : VK_BORDER_COLOR_INT_OPAQUE_BLACK;
  if (sampling.border == Colour{one, one, one, one})
    return floats ? VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE : VK_BORDER_COLOR_INT_OPAQUE_WHITE;
  return std::nullopt;
}

Result<vk::Owned<VkSampler>> createSampler(const vk::Device& device, const Sampling& sampling) {
  const std::optional<VkBorderColor> standard = standardBorder(sampling);
  const VkSamplerCustomBorderColorCreateInfoEXT custom{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT,
      .customBorderColor = std::bit_cast<VkClearColorValue>(sampling.border),
      .format = sampling.borderFormat};
  const VkFilter filter = sampling.filters ? VK_FILTER_LINEAR : VK_FILTER_NEAREST;
  const VkPhysicalDeviceLimits& limits = device.limits();
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .pNext = standard ? nullptr : &custom,
      .flags = sampling.cubeEdges ? uint32_t{VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT} : 0,
      .magFilter = filter,
      .minFilter = filter,
      .mipmapMode = sampling.mixesLevels ? VK_SAMPLER_MIPMAP_MODE_LINEAR : VK_SAMPLER_MIPMAP_MODE_NEAREST,
      .addressModeU = kAddressModes[sampling.address[0]],
      .addressModeV = kAddressModes[sampling.address[1]],
      .addressModeW = kAddressModes[sampling.address[2]],
      .mipLodBias = std::clamp(sampling.levelBias, -limits.maxSamplerLodBias, limits.maxSamplerLodBias),
      .anisotropyEnable = sampling.anisotropy > 1,
      .maxAnisotropy = std::min(static_cast<float>(sampling.anisotropy), limits.maxSamplerAnisotropy),
      .minLod = sampling.minLevel,
      .maxLod = sampling.maxLevel,
      .borderColor = standard.value_or(sampling.floats ? VK_BORDER_COLOR_FLOAT_CUSTOM_EXT
                                                       : VK_BORDER_COLOR_INT_CUSTOM_EXT),
      .unnormalizedCoordinates = sampling.inTexels};
  return device.create(device.vkCreateSampler, device.vkDestroySampler, info, "creating a sampler");
}

}  // namespace

bool canSample(const vk::Device& device, const Sampling& sampling) {
  return standardBorder(sampling) || device.plan().has(vk::Capability::kBorderColors);
}

Status Samplers::makeRoom(bool customBorder) {
  const auto isFull = [&] {
    const auto custom = [](const auto& entry) { return !standardBorder(entry.first); };
    return made_.size() >= device_.limits().maxSamplerAllocationCount ||
           (customBorder &&
            std::ranges::count_if(made_, custom) >= device_.snapshot().borders.maxCustomBorderColorSamplers);
  };
  if (isFull()) std::erase_if(made_, [](const auto& entry) { return entry.second.use_count() == 1; });
  if (!isFull()) return {};
  return Error{
      concat("textures are sampled in ", made_.size(), " different ways, and the device allows no more"),
      cudaErrorMemoryAllocation};
}

Result<Samplers::Shared> Samplers::find(const Sampling& sampling) {
  if (const auto known = made_.find(sampling); known != made_.end()) return known->second;
  if (!canSample(device_, sampling)) {
    return withWarning({"a border that is not black or white needs what the device lacks: border_colors",
                        cudaErrorNotSupported});
  }
  VULCU_TRY(makeRoom(!standardBorder(sampling)));
  VULCU_LET(sampler, createSampler(device_, sampling));
  return made_.emplace(sampling, std::make_shared<vk::Owned<VkSampler>>(std::move(sampler))).first->second;
}

}  // namespace vulcu::runtime
