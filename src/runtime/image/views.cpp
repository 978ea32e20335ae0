#include "runtime/image/views.h"

#include <bit>

#include "base/log.h"
#include "runtime/context.h"
#include "runtime/image/texture_rules.h"
#include "runtime/native/chosen_memory.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

using abi::ImageShape;

// By abi::ImageShape.
constexpr std::array kViewTypes = {VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_2D_ARRAY, VK_IMAGE_VIEW_TYPE_3D,
                                   VK_IMAGE_VIEW_TYPE_CUBE, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};

VkImageSubresourceRange wholeOf(const Array& array) {
  return {VK_IMAGE_ASPECT_COLOR_BIT, array.firstLevel, array.shape.levels, 0, array.shape.layers()};
}

Result<VkImageSubresourceRange> partOf(const Array& array, const cudaResourceViewDesc& view) {
  const ArrayShape& shape = array.shape;
  if (view.width != shape.extent.width || std::max<size_t>(view.height, 1) != shape.size().height)
    return invalid("a view has the size of its array");
  const uint32_t faces = shape.isCube() ? 6 : 1;
  if (view.firstMipmapLevel > view.lastMipmapLevel || view.lastMipmapLevel >= shape.levels ||
      view.firstLayer > view.lastLayer || view.lastLayer >= shape.layers() / faces) {
    return invalid("a view has levels or layers that its array lacks");
  }
  return VkImageSubresourceRange{VK_IMAGE_ASPECT_COLOR_BIT, array.firstLevel + view.firstMipmapLevel,
                                 view.lastMipmapLevel - view.firstMipmapLevel + 1, view.firstLayer * faces,
                                 (view.lastLayer - view.firstLayer + 1) * faces};
}

Result<ObjectParts> partsFor(Context& context, const ObjectRequest& request) {
  const cudaResourceDesc& resource = request.resource;
  if (resource.resType == cudaResourceTypeArray ||
      (request.texture && resource.resType == cudaResourceTypeMipmappedArray)) {
    VULCU_LET(array, resource.resType == cudaResourceTypeArray ? findArray(resource.res.array.array)
                                                               : findArray(resource.res.mipmap.mipmap));
    if (array.context != &context)
      return Error{"the array belongs to another device", cudaErrorInvalidResourceHandle};
    VULCU_TRY(checkUsage(context, array, request.texture ? vulcuUsageTexture : vulcuUsageKernel));
    return request.texture ? textureOfArray(array, request) : surfaceOfArray(array);
  }
  if (!request.texture) return invalid("a surface is made of an array");
  if (request.view) return invalid("only arrays have views");
  if (resource.resType == cudaResourceTypeLinear) return textureOfLinear(context, request);
  if (resource.resType == cudaResourceTypePitch2D) return textureOfPitched(context, request);
  return invalid("that is not a cudaResourceType");
}

}  // namespace

Result<vk::Owned<VkImageView>> createView(const vk::Device& device, VkImage image, ImageShape shape,
                                          VkFormat format, VkImageUsageFlags usage,
                                          const VkImageSubresourceRange& range) {
  // Not every format allows all that the image does.
  const VkImageViewUsageCreateInfo only{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO,
                                        .usage = usage};
  const VkImageViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                                   .pNext = &only,
                                   .image = image,
                                   .viewType = kViewTypes[static_cast<size_t>(shape)],
                                   .format = format,
                                   .subresourceRange = range};
  return device.create(device.vkCreateImageView, device.vkDestroyImageView, info,
                       "creating a texture or surface");
}

Result<ObjectParts> textureOfArray(const Array& array, const ObjectRequest& request) {
  const vk::Device& device = *array.context->device;
  const ArrayShape& shape = array.shape;
  const cudaTextureDesc& texture = *request.texture;
  VULCU_LET(stored, texelFormat(request.view ? request.view->format : cudaResViewFormatNone, shape.format));
  VULCU_LET(format, readAs(stored, texture.readMode));
  VULCU_LET(range, request.view ? partOf(array, *request.view) : wholeOf(array));
  const uint32_t axes = shape.isVolume() ? 3 : shape.extent.height != 0 ? 2 : 1;
  VULCU_LET(sampling,
            samplingOf(texture, {format, shape.kind, axes, array.role == Array::kMipmapped}, device.plan()));
  const bool srgb = texture.sRGB != 0;
  const VkFormat sampled = sampledFormat(format, srgb);
  VULCU_TRY(requireFormat(format, srgb, device.formatFeatures(sampled).optimalTilingFeatures,
                          featuresFor(sampling)));
  VULCU_LET(view, createView(device, array.image, shape.kind, sampled, VK_IMAGE_USAGE_SAMPLED_BIT, range));

  ObjectParts parts{.fields = signField(format),
                    .record = {.scale = {1, 1, 1}},
                    .sampling = sampling,
                    .image = std::move(view)};
  if (sampling.inTexels && range.baseMipLevel != 0 && device.plan().quirks.texelsNeedFirstLevel) {
    if ((shape.flags & cudaArrayTextureGather) != 0)
      return Error{"this driver gathers from a mipmap's later levels only by normalized coordinates",
                   cudaErrorNotSupported};
    parts.sampling.inTexels = false;
    parts.fields |= abi::kObjectIsPitched.with(1) | abi::kObjectIsScaled.with(1);
  }
  if (texture.normalizedCoords == 0 && !parts.sampling.inTexels && !shape.isCube()) {
    const VkExtent3D size = shape.size();
    const auto inverse = [](uint32_t texels) { return 1 / static_cast<float>(texels); };
    parts.record = {.scale = {inverse(size.width), inverse(size.height), inverse(size.depth)}};
    parts.fields |= abi::kObjectSnaps.with(!sampling.filters);
  }
  return parts;
}

Result<ObjectParts> surfaceOfArray(const Array& array) {
  const vk::Device& device = *array.context->device;
  if (!device.plan().has(vk::Capability::kSurfaces)) {
    return withWarning({"surfaces need what the device lacks: surfaces (storage images without a format)",
                        cudaErrorNotSupported});
  }
  const ArrayShape& shape = array.shape;
  VULCU_LET(view,
            createView(device, array.image, shape.isVolume() ? ImageShape::kVolume : ImageShape::kLayers,
                       rawFormat(shape.format), VK_IMAGE_USAGE_STORAGE_BIT, wholeOf(array)));
  const VkExtent3D size = shape.size();
  return ObjectParts{.binding = abi::kStorageBinding,
                     .fields = abi::kObjectElementShift.with(std::countr_zero(shape.format.bytes())),
                     .record = {.size = {size.width, size.height, size.depth}},
                     .image = std::move(view)};
}

Result<uint64_t> createObject(Context& context, const ObjectRequest& request) {
  VULCU_TRY(context.scheduler.health());
  VULCU_TRY(requireTextures(*context.device));
  VULCU_LET(parts, partsFor(context, request));
  return context.objects.add(request, std::move(parts));
}

}  // namespace vulcu::runtime
