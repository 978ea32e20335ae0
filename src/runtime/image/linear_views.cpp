// Textures of ordinary memory. All read it in place, so they see whatever is written there later.
#include "base/log.h"
#include "base/text.h"
#include "runtime/context.h"
#include "runtime/image/texture_rules.h"
#include "runtime/image/views.h"
#include "runtime/memory/box.h"
#include "runtime/native/chosen_memory.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

struct Plane {
  Slice memory;  // from its first element to its last
  uint32_t width;
  uint32_t height;
  uint64_t pitch;
};

// From the pointer to the end of its allocation.
Result<Slice> memoryAt(Context& context, const void* pointer, const TexelFormat& format) {
  const std::optional<Region> region = context.heap.find(pointer);
  if (!region) return invalid(concat(pointer, " is not in this device's memory"));
  VULCU_TRY(checkUsage(context, *region, vulcuUsageTexture));
  const uint64_t alignment =
      std::max<uint64_t>(context.device->limits().minTexelBufferOffsetAlignment, format.bytes());
  if (region->rest.offset % alignment != 0)
    return invalid(concat(pointer, " is not aligned to ", alignment, " bytes"));
  return region->rest;
}

Result<vk::Owned<VkBufferView>> createTexels(const vk::Device& device, const Slice& memory,
                                             const TexelFormat& format, bool srgb) {
  if (const uint32_t limit = device.limits().maxTexelBufferElements; memory.bytes / format.bytes() > limit)
    return invalid(concat("a texture of ", memory.bytes / format.bytes(),
                          " elements is more than the device's ", limit));
  const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                    .buffer = memory.handle(),
                                    .format = sampledFormat(format, srgb),
                                    .offset = memory.offset,
                                    .range = memory.bytes};
  VULCU_TRY(requireFormat(format, srgb, device.formatFeatures(info.format).bufferFeatures,
                          VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT));
  return device.create(device.vkCreateBufferView, device.vkDestroyBufferView, info, "creating a texture");
}

// An image over the same memory, for the device's own sampler. The driver chooses its pitch, so there is one
// only if that is the program's.
Result<vk::Owned<VkImage>> overlayOf(const vk::Device& device, const Plane& plane, VkFormat format,
                                     const Sampling& sampling) {
  const vk::Buffer& buffer = *plane.memory.buffer;
  const VkImageCreateInfo info{.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                               .imageType = VK_IMAGE_TYPE_2D,
                               .format = format,
                               .extent = {plane.width, plane.height, 1},
                               .mipLevels = 1,
                               .arrayLayers = 1,
                               .samples = VK_SAMPLE_COUNT_1_BIT,
                               .tiling = VK_IMAGE_TILING_LINEAR,
                               .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
                               .initialLayout = VK_IMAGE_LAYOUT_PREINITIALIZED};
  const VkFormatFeatureFlags needed = featuresFor(sampling);
  if (!buffer.deviceMemoryType || !canSample(device, sampling) ||
      (device.formatFeatures(format).linearTilingFeatures & needed) != needed)
    return vk::Owned<VkImage>();
  const VkImageFormatProperties limits = device.imageLimits(info);
  if (plane.width > limits.maxExtent.width || plane.height > limits.maxExtent.height ||
      plane.memory.bytes > limits.maxResourceSize)
    return vk::Owned<VkImage>();

  VULCU_LET(image, device.create(device.vkCreateImage, device.vkDestroyImage, info, "creating a texture"));
  const VkImageSubresource only{.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT};
  VkSubresourceLayout layout{};
  device.vkGetImageSubresourceLayout(device.handle(), image.get(), &only, &layout);
  VkMemoryRequirements needs{};
  device.vkGetImageMemoryRequirements(device.handle(), image.get(), &needs);
  const uint64_t offset = plane.memory.offset;
  if (layout.offset != 0 || layout.rowPitch != plane.pitch ||
      (needs.memoryTypeBits >> *buffer.deviceMemoryType & 1) == 0 || offset % needs.alignment != 0 ||
      offset + needs.size > buffer.bytes) {
    log(LogLevel::kInfo, concat("a linear image of ", plane.width, " elements a row needs a pitch of ",
                                layout.rowPitch, ", an alignment of ", needs.alignment, ", ", needs.size,
                                " bytes and a memory type of the mask ", needs.memoryTypeBits));
    return vk::Owned<VkImage>();
  }
  VULCU_TRY(device.bind(image.get(), buffer.memory.get(), *buffer.deviceMemoryType, offset));
  return std::move(image);
}

// Gives the parts an overlay to sample, if there can be one. Says whether there is.
Result<bool> addOverlay(ObjectParts& parts, const vk::Device& device, const Plane& plane, VkFormat format,
                        const Sampling& sampling) {
  VULCU_LET(overlay, overlayOf(device, plane, format, sampling));
  if (!overlay) return false;
  VULCU_LET(view, createView(device, overlay.get(), abi::ImageShape::kPlane, format,
                             VK_IMAGE_USAGE_SAMPLED_BIT, {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}));
  parts.binding = abi::kSampledBinding;
  parts.sampling = sampling;
  parts.overlay = std::move(overlay);
  parts.image = std::move(view);
  return true;
}

// An overlay as wide as the pitch has the wrong edges, so the kernel itself serves the fetches near those.
Result<ObjectParts> sampledWithKernel(const vk::Device& device, const Plane& plane, const TexelFormat& format,
                                      bool srgb, const Sampling& sampling) {
  VULCU_LET(texels, createTexels(device, plane.memory, format, srgb));
  const auto scale = [&](uint32_t size) { return sampling.inTexels ? 1 : static_cast<float>(size); };
  ObjectParts parts{.binding = abi::kTexelBinding,
                    .fields = signField(format) | abi::kObjectIsPitched.with(1) |
                              abi::kObjectFilters.with(sampling.filters) |
                              abi::kObjectAddressX.with(sampling.address[0]) |
                              abi::kObjectAddressY.with(sampling.address[1]),
                    .record = {.scale = {scale(plane.width), scale(plane.height)},
                               .size = {plane.width, plane.height, 1},
                               .pitch = static_cast<uint32_t>(plane.pitch / format.bytes())},
                    .texels = std::move(texels)};
  std::ranges::copy(sampling.border, parts.record.border);
  VULCU_LET(added, addOverlay(parts, device, {plane.memory, parts.record.pitch, plane.height, plane.pitch},
                              sampledFormat(format, srgb),
                              {.filters = sampling.filters, .inTexels = true, .floats = sampling.floats}));
  if (added) {
    // The padding may hold NaNs, which even a weight of 0 would let through.
    parts.record.scale[2] = static_cast<float>(plane.width) - 0.75F;
    parts.record.scale[3] = static_cast<float>(plane.height) - 0.5F;
  } else {
    log(LogLevel::kInfo, concat("the driver has no image for that memory with a pitch of ", plane.pitch,
                                ", so kernels sample the texture themselves"));
  }
  return parts;
}

}  // namespace

Result<ObjectParts> textureOfLinear(Context& context, const ObjectRequest& request) {
  const auto& linear = request.resource.res.linear;
  VULCU_LET(stored, texelFormat(linear.desc));
  VULCU_LET(format, readAs(stored, request.texture->readMode));
  VULCU_LET(rest, memoryAt(context, linear.devPtr, format));
  const uint64_t count = std::min<uint64_t>(linear.sizeInBytes, rest.bytes) / format.bytes();
  if (count == 0) return invalid("a texture needs at least one element");
  VULCU_LET(texels, createTexels(*context.device, rest.part(0, count * format.bytes()), format,
                                 request.texture->sRGB != 0));
  return ObjectParts{
      .binding = abi::kTexelBinding,
      .fields = signField(format) | abi::kObjectLastIndex.with(~static_cast<uint32_t>(count - 1)),
      .texels = std::move(texels)};
}

Result<ObjectParts> textureOfPitched(Context& context, const ObjectRequest& request) {
  const vk::Device& device = *context.device;
  const auto& [pointer, channels, width, height, pitch] = request.resource.res.pitch2D;
  VULCU_LET(stored, texelFormat(channels));
  VULCU_LET(format, readAs(stored, request.texture->readMode));
  VULCU_LET(sampling, samplingOf(*request.texture, {format}, device.plan()));
  VULCU_LET(rest, memoryAt(context, pointer, format));
  if (const uint32_t side = device.limits().maxImageDimension2D; width - 1 >= side || height - 1 >= side)
    return invalid(concat("a pitched texture cannot have ", width, "x", height,
                          " elements; the device allows ", side, " each way"));
  if (pitch % format.bytes() != 0 || pitch < width * format.bytes())
    return invalid(
        concat("a pitch of ", pitch, " does not suit ", width, " elements of ", format.bytes(), " bytes"));
  const uint64_t bytes = Pitches{pitch}.spanOf({width * format.bytes(), height, 1});
  if (bytes > rest.bytes)
    return invalid(concat("the texture's ", bytes, " bytes go past the end of the allocation"));

  const Plane plane{rest.part(0, bytes), static_cast<uint32_t>(width), static_cast<uint32_t>(height), pitch};
  const bool srgb = request.texture->sRGB != 0;
  ObjectParts parts{.fields = signField(format)};
  VULCU_LET(fits, addOverlay(parts, device, plane, sampledFormat(format, srgb), sampling));
  if (!fits) return sampledWithKernel(device, plane, format, srgb, sampling);
  return parts;
}

}  // namespace vulcu::runtime
