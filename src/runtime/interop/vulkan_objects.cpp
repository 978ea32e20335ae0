#include "runtime/interop/vulkan_objects.h"

#include "base/text.h"
#include "runtime/image/texture_rules.h"
#include "runtime/native/chosen_memory.h"
#include "runtime/process.h"
#include "vk/adoption.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

struct Needs : vulcuVulkanNeeds {
  vk::FeatureSet set;
  std::vector<std::string> names;
  std::vector<const char*> pointers;
};

std::shared_ptr<const ChosenMemory> borrowedFor(std::string name, bool source, bool target, bool kernel,
                                                bool texture) {
  const unsigned usage = source * vulcuUsageCopySource | target * vulcuUsageCopyTarget |
                         kernel * vulcuUsageKernel | texture * vulcuUsageTexture;
  return std::make_shared<ChosenMemory>(
      ChosenMemory{.name = std::move(name), .usage = usage, .borrowed = true});
}

}  // namespace

Result<vulcuVulkanNeeds*> listVulkanNeeds(const vulcuVulkanAdapter& adapter, bool withOptional) {
  VULCU_LET(set, vk::listNeeds(readEnvironment(), adapter, withOptional));
  auto needs = std::make_unique<Needs>();
  needs->set = std::move(set);
  needs->features = needs->set.link();
  needs->names = vk::featureNames(needs->set);
  for (const auto* list : {&needs->names, &needs->set.extensions}) {
    for (const std::string& name : *list) needs->pointers.push_back(name.c_str());
  }
  needs->featureCount = static_cast<uint32_t>(needs->names.size());
  needs->extensionCount = static_cast<uint32_t>(needs->set.extensions.size());
  needs->featureNames = needs->pointers.data();
  needs->extensions = needs->featureNames + needs->featureCount;
  return needs.release();
}

void freeVulkanNeeds(vulcuVulkanNeeds* needs) { delete static_cast<Needs*>(needs); }

Result<Context*> adoptedContext() {
  if (knownDevices().empty() || !knownDevices().front().adapter().adopted)
    return Error{"Vulkan's objects can be shared only on an adopted device", cudaErrorIllegalState};
  VULCU_LET(context, currentContext());
  VULCU_TRY(context->scheduler.health());
  return context;
}

Result<void*> borrowBuffer(Context& context, VkBuffer handle, const VkBufferCreateInfo& info) {
  const auto has = [&](VkBufferUsageFlags usage) { return (info.usage & usage) != 0; };
  if (!has(VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT))
    return invalid("the buffer lacks VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT");
  const uint64_t address = vk::addressOf(*context.device, handle);
  auto* pointer = reinterpret_cast<std::byte*>(address);
  if (context.heap.overlaps(address, info.size)) return invalid("the buffer's memory is known already");
  const auto buffer =
      std::make_shared<const vk::Buffer>(vk::Buffer{.handle = vk::Owned<VkBuffer>::borrow(handle),
                                                    .shadow = os::reserveAddresses(address, info.size),
                                                    .bytes = info.size,
                                                    .address = address,
                                                    .usage = info.usage});
  context.heap.adopt({.rest = {buffer.get(), 0, info.size},
                      .use = Use::kChosen,
                      .ownBuffer = buffer,
                      .chosen = borrowedFor("the application's buffer", has(VK_BUFFER_USAGE_TRANSFER_SRC_BIT),
                                            has(VK_BUFFER_USAGE_TRANSFER_DST_BIT), true,
                                            has(VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT))});
  return static_cast<void*>(pointer);
}

Result<void*> borrowImage(Context& context, VkImage image, const VkImageCreateInfo& info) {
  VULCU_TRY(requireTextures(*context.device));
  const std::optional<cudaChannelFormatDesc> channels = channelsOf(info.format);
  if (!channels)
    return Error{concat("no array has the VkFormat ", static_cast<int>(info.format)), cudaErrorNotSupported};
  if (info.imageType == VK_IMAGE_TYPE_1D || info.samples != VK_SAMPLE_COUNT_1_BIT ||
      info.tiling != VK_IMAGE_TILING_OPTIMAL)
    return Error{"the image must have two or three dimensions, one sample and optimal tiling",
                 cudaErrorNotSupported};
  if ((info.flags & VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT) == 0)
    return invalid("the image lacks VK_IMAGE_CREATE_MUTABLE_FORMAT_BIT");
  const bool layered = info.arrayLayers > 1;
  const cudaExtent extent{info.extent.width, info.extent.height,
                          layered                              ? info.arrayLayers
                          : info.imageType == VK_IMAGE_TYPE_3D ? info.extent.depth
                                                               : 0};
  VULCU_LET(shape,
            arrayShape(*channels, extent, 1, layered ? cudaArrayLayered : 0, context.device->limits()));
  const auto has = [&](VkImageUsageFlags usage) { return (info.usage & usage) != 0; };
  return context.arrays.borrow(
      {.context = &context,
       .image = image,
       .shape = shape,
       .chosen = borrowedFor("the application's image", has(VK_IMAGE_USAGE_TRANSFER_SRC_BIT),
                             has(VK_IMAGE_USAGE_TRANSFER_DST_BIT), has(VK_IMAGE_USAGE_STORAGE_BIT),
                             has(VK_IMAGE_USAGE_SAMPLED_BIT))});
}

Result<std::vector<std::pair<VkSemaphore, uint64_t>>> signalsOf(const StreamRef& stream) {
  static_assert(vk::kMostQueues <= vulcuMostVulkanSignals);
  Scheduler& scheduler = stream.context->scheduler;
  VULCU_LET(marker, scheduler.mark(*stream));
  scheduler.submitUpTo(*marker);
  VULCU_TRY(scheduler.health());
  std::vector<std::pair<VkSemaphore, uint64_t>> signals;
  for (QueueIndex queue = 0; queue < vk::kMostQueues; ++queue) {
    if (const uint64_t batch = marker->position.batches[queue]; batch != 0)
      signals.emplace_back(scheduler.timeline().semaphore(queue), batch);
  }
  return signals;
}

}  // namespace vulcu::runtime
