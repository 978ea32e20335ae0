#include "runtime/image/array_shape.h"

#include <algorithm>
#include <bit>

#include "base/text.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

using abi::ImageShape;

constexpr uint32_t kFaces = 6;

Result<ImageShape> kindOf(cudaExtent extent, unsigned flags) {
  const bool layered = (flags & cudaArrayLayered) != 0;
  if (extent.width == 0) return invalid("an array needs a width");
  if ((flags & cudaArrayCubemap) != 0) {
    if (extent.width != extent.height) return invalid("the faces of a cubemap are square");
    if (layered ? extent.depth == 0 || extent.depth % kFaces != 0 : extent.depth != kFaces)
      return invalid("a cubemap has a depth of 6, and a layered one of a multiple of 6");
    return layered ? ImageShape::kCubeLayers : ImageShape::kCube;
  }
  if (extent.depth == 0) {
    if (layered) return invalid("a layered array needs a depth, which counts its layers");
    return ImageShape::kPlane;
  }
  if (!layered && extent.height == 0)
    return invalid("an array with a depth needs a height, unless it is layered");
  return layered ? ImageShape::kLayers : ImageShape::kVolume;
}

Status checkSize(const ArrayShape& shape, const VkPhysicalDeviceLimits& limits) {
  const uint32_t side = shape.isVolume() ? limits.maxImageDimension3D
                        : shape.isCube() ? limits.maxImageDimensionCube
                                         : limits.maxImageDimension2D;
  const uint32_t depth = shape.isVolume() ? side : limits.maxImageArrayLayers;
  const cudaExtent& asked = shape.extent;
  if (asked.width <= side && asked.height <= side && asked.depth <= depth) return {};
  return invalid(concat("an array of ", asked.width, "x", asked.height, "x", asked.depth,
                        " is larger than the device's ", side, "x", side, "x", depth));
}

}  // namespace

VkExtent3D ArrayShape::size() const {
  const auto atLeastOne = [](size_t count) { return static_cast<uint32_t>(std::max<size_t>(count, 1)); };
  return {atLeastOne(extent.width), atLeastOne(extent.height), atLeastOne(extent.depth)};
}

ArrayShape ArrayShape::level(uint32_t number) const {
  const auto shrunk = [&](size_t count) { return std::max(count >> number, std::min<size_t>(count, 1)); };
  ArrayShape shape = *this;
  shape.extent = {shrunk(extent.width), shrunk(extent.height),
                  isVolume() ? shrunk(extent.depth) : extent.depth};
  shape.levels = 1;
  return shape;
}

Result<ArrayShape> arrayShape(const cudaChannelFormatDesc& channels, cudaExtent extent, unsigned levels,
                              unsigned flags, const VkPhysicalDeviceLimits& limits) {
  constexpr unsigned kKnownFlags = cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap |
                                   cudaArrayTextureGather | cudaArrayColorAttachment;
  VULCU_LET(format, texelFormat(channels));
  if ((flags & (cudaArraySparse | cudaArrayDeferredMapping)) != 0)
    return Error{"sparse arrays and deferred mapping are not supported", cudaErrorNotSupported};
  if ((flags & ~kKnownFlags) != 0) return invalid(concat(flags, " are not the flags of an array"));
  VULCU_LET(kind, kindOf(extent, flags));
  if ((flags & cudaArrayTextureGather) != 0 && (kind != ImageShape::kPlane || extent.height == 0))
    return invalid("only a 2D array can be gathered from");
  ArrayShape shape{channels, extent, flags, format, kind};
  VULCU_TRY(checkSize(shape, limits));
  const size_t longest = std::max({extent.width, extent.height, shape.isVolume() ? extent.depth : 0});
  shape.levels = std::clamp<uint32_t>(levels, 1, std::bit_width(longest));
  return shape;
}

}  // namespace vulcu::runtime
