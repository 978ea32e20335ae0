#include "runtime/image/texture_rules.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/log.h"
#include "base/text.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

using abi::ImageShape;

Result<bool> isLinear(cudaTextureFilterMode mode, const TexelFormat& format) {
  if (mode == cudaFilterModePoint) return false;
  if (mode != cudaFilterModeLinear) return invalid("that is not a cudaTextureFilterMode");
  if (!format.givesFloats())
    return Error{"only what is read as floats can be filtered", cudaErrorInvalidFilterSetting};
  return true;
}

// CUDA takes the bits of the floats for integers. Channels that the format lacks repeat the first, so that
// a border of ones is the white that every device has.
std::array<uint32_t, 4> borderOf(const cudaTextureDesc& texture, const TexelFormat& format) {
  std::array<uint32_t, 4> border{};
  for (uint32_t channel = 0; channel < border.size(); ++channel) {
    float value = texture.borderColor[channel < format.channels ? channel : 0];
    if (format.normalized)
      value = std::clamp(value, format.number == TexelFormat::kSigned ? -1.0F : 0.0F, 1.0F);
    border[channel] =
        std::bit_cast<uint32_t>(value) & (format.givesFloats() ? ~0U : ~0U >> (32 - format.bits));
  }
  return border;
}

Status readLevels(const cudaTextureDesc& texture, const TexelFormat& format, Sampling& sampling) {
  constexpr uint32_t kMostAnisotropy = 16;
  if (std::isnan(texture.mipmapLevelBias) || std::isnan(texture.minMipmapLevelClamp) ||
      std::isnan(texture.maxMipmapLevelClamp))
    return invalid("a mipmap level is not a number");
  VULCU_LET(mixes, isLinear(texture.mipmapFilterMode, format));
  sampling.mixesLevels = mixes;
  sampling.levelBias = texture.mipmapLevelBias;
  sampling.minLevel = std::clamp(texture.minMipmapLevelClamp, 0.0F, VK_LOD_CLAMP_NONE);
  sampling.maxLevel = std::clamp(texture.maxMipmapLevelClamp, sampling.minLevel, VK_LOD_CLAMP_NONE);
  if (sampling.filters) sampling.anisotropy = std::clamp(texture.maxAnisotropy, 1U, kMostAnisotropy);
  return {};
}

}  // namespace

Result<Sampling> samplingOf(const cudaTextureDesc& texture, const TextureTarget& target,
                            const vk::Plan& plan) {
  const bool normalized = texture.normalizedCoords != 0;
  const bool cube = target.shape == ImageShape::kCube || target.shape == ImageShape::kCubeLayers;
  if (target.mipmapped && !normalized && !cube)
    return invalid("a mipmapped texture needs normalized coordinates");
  VULCU_LET(filters, isLinear(texture.filterMode, target.format));
  Sampling sampling{.filters = filters,
                    .inTexels = !normalized && target.shape == ImageShape::kPlane,
                    .cubeEdges = cube && texture.seamlessCubemap == 0 && plan.has(vk::Capability::kCubeEdges),
                    .floats = target.format.givesFloats()};
  for (uint32_t axis = 0; axis < target.axes && (!cube || sampling.cubeEdges); ++axis) {
    const cudaTextureAddressMode mode = texture.addressMode[axis];
    if (static_cast<uint32_t>(mode) > cudaAddressModeBorder)
      return invalid("that is not a cudaTextureAddressMode");
    // Only normalized coordinates wrap and mirror.
    if (normalized || mode == cudaAddressModeBorder) sampling.address[axis] = mode;
  }
  if (std::ranges::count(sampling.address, cudaAddressModeBorder) != 0)
    sampling.border = borderOf(texture, target.format);
  if (sampling.border != Sampling().border)
    sampling.borderFormat = sampledFormat(target.format, texture.sRGB != 0);
  if (target.mipmapped) VULCU_TRY(readLevels(texture, target.format, sampling));
  return sampling;
}

uint64_t signField(const TexelFormat& format) {
  const bool extends = format.number == TexelFormat::kSigned && !format.normalized;
  return abi::kObjectSignBytes.with(extends ? (32 - format.bits) / 8 : 0);
}

Status requireFormat(const TexelFormat& format, bool srgb, VkFormatFeatureFlags features,
                     VkFormatFeatureFlags needed) {
  if ((features & needed) == needed) return {};
  return withWarning({concat("the device cannot read ", format.channels, " channels of ", format.bits,
                             " bits", srgb ? " in sRGB" : "", " as this texture asks"),
                      cudaErrorNotSupported});
}

VkFormatFeatureFlags featuresFor(const Sampling& sampling) {
  return VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT |
         (sampling.filters || sampling.mixesLevels
              ? uint32_t{VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT}
              : 0);
}

}  // namespace vulcu::runtime
