#include "runtime/image/descriptors.h"

#include <driver_types.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <vector>

#include "base/log.h"

namespace vulcu::runtime {
namespace {

constexpr std::string_view kDoing = "setting up textures";

// A CPU driver's descriptors take hundreds of bytes each, and it clears them all.
constexpr uint32_t kMostSlots = 1U << 16;
constexpr uint32_t kMostSlotsOnCpu = 1U << 14;

// By abi::ImageBinding.
constexpr std::array kTypes = {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
                               VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};

Result<vk::Owned<VkDescriptorSetLayout>> createLayout(const vk::Device& device,
                                                      std::span<const VkDescriptorPoolSize> sizes) {
  // Objects come and go while work that uses others is recorded or running.
  constexpr VkDescriptorBindingFlags kChanging = VK_DESCRIPTOR_BINDING_UPDATE_AFTER_BIND_BIT |
                                                 VK_DESCRIPTOR_BINDING_UPDATE_UNUSED_WHILE_PENDING_BIT |
                                                 VK_DESCRIPTOR_BINDING_PARTIALLY_BOUND_BIT;
  const auto count = static_cast<uint32_t>(sizes.size());
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorBindingFlags> flags;
  for (uint32_t binding = 0; binding < count; ++binding) {
    bindings.push_back(
        {binding, sizes[binding].type, sizes[binding].descriptorCount, VK_SHADER_STAGE_COMPUTE_BIT});
    flags.push_back(binding == abi::kRecordBinding ? 0 : kChanging);
  }
  const VkDescriptorSetLayoutBindingFlagsCreateInfo flagsInfo{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO,
      .bindingCount = count,
      .pBindingFlags = flags.data()};
  const VkDescriptorSetLayoutCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
      .pNext = &flagsInfo,
      .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_UPDATE_AFTER_BIND_POOL_BIT,
      .bindingCount = count,
      .pBindings = bindings.data()};
  return device.create(device.vkCreateDescriptorSetLayout, device.vkDestroyDescriptorSetLayout, info, kDoing);
}

}  // namespace

Status requireTextures(const vk::Device& device) {
  if (device.plan().has(vk::Capability::kTextures)) return {};
  return withWarning(
      {"arrays, textures and surfaces need what the device lacks: textures (descriptor indexing)",
       cudaErrorNotSupported});
}

// Texel buffers count as sampled images. A quarter of the totals leaves room for the two buffers.
uint32_t Descriptors::slots() const {
  const VkPhysicalDeviceVulkan12Properties& limits = device_.snapshot().vulkan12;
  const bool surfaces = device_.plan().has(vk::Capability::kSurfaces);
  return std::min(
      {device_.snapshot().isCpu() ? kMostSlotsOnCpu : kMostSlots,
       limits.maxPerStageDescriptorUpdateAfterBindSamplers, limits.maxDescriptorSetUpdateAfterBindSamplers,
       limits.maxPerStageDescriptorUpdateAfterBindSampledImages / 2,
       limits.maxDescriptorSetUpdateAfterBindSampledImages / 2,
       surfaces ? limits.maxPerStageDescriptorUpdateAfterBindStorageImages : kMostSlots,
       surfaces ? limits.maxDescriptorSetUpdateAfterBindStorageImages : kMostSlots,
       limits.maxPerStageUpdateAfterBindResources / 4, limits.maxUpdateAfterBindDescriptorsInAllPools / 4});
}

Result<Descriptors::Set> Descriptors::create() const {
  const uint32_t bindings =
      device_.plan().has(vk::Capability::kSurfaces) ? kTypes.size() : size_t{abi::kStorageBinding};
  std::vector<VkDescriptorPoolSize> sizes(bindings);
  for (uint32_t binding = 0; binding < bindings; ++binding)
    sizes[binding] = {kTypes[binding], binding == abi::kRecordBinding ? 1 : slots()};
  VULCU_LET(layout, createLayout(device_, sizes));
  VULCU_LET(pipelineLayout, pipelines_.layoutWith(layout.get()));
  const VkDescriptorPoolCreateInfo poolInfo{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                                            .flags = VK_DESCRIPTOR_POOL_CREATE_UPDATE_AFTER_BIND_BIT,
                                            .maxSets = 1,
                                            .poolSizeCount = bindings,
                                            .pPoolSizes = sizes.data()};
  VULCU_LET(pool, device_.create(device_.vkCreateDescriptorPool, device_.vkDestroyDescriptorPool, poolInfo,
                                 kDoing));
  VULCU_LET(records, vk::allocateForArguments(device_, slots() * sizeof(abi::ImageRecord)));
  Set set{std::move(layout), std::move(pipelineLayout), std::move(pool), std::move(records)};

  VkDescriptorSetLayout setLayout = set.layout.get();
  const VkDescriptorSetAllocateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                         .descriptorPool = set.pool.get(),
                                         .descriptorSetCount = 1,
                                         .pSetLayouts = &setLayout};
  VULCU_TRY(vk::check(device_.vkAllocateDescriptorSets(device_.handle(), &info, &set.handle), kDoing));
  const VkDescriptorBufferInfo range{set.records.handle.get(), 0, VK_WHOLE_SIZE};
  const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                   .dstSet = set.handle,
                                   .dstBinding = abi::kRecordBinding,
                                   .descriptorCount = 1,
                                   .descriptorType = kTypes[abi::kRecordBinding],
                                   .pBufferInfo = &range};
  device_.vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  return set;
}

Result<ImageSet> Descriptors::open() {
  const std::lock_guard lock(mutex_);
  if (!set_) {
    VULCU_TRY(requireTextures(device_));
    VULCU_LET(set, create());
    set_.emplace(std::move(set));
  }
  return ImageSet{set_->handle, set_->pipelineLayout.get()};
}

void Descriptors::write(uint32_t slot, const Descriptor& descriptor) {
  const std::lock_guard lock(mutex_);
  std::memcpy(set_->records.host + slot * sizeof descriptor.record, &descriptor.record,
              sizeof descriptor.record);
  const VkDescriptorImageInfo image{descriptor.sampler, descriptor.image, VK_IMAGE_LAYOUT_GENERAL};
  const auto update = [&](abi::ImageBinding binding) {
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set_->handle,
                                     .dstBinding = binding,
                                     .dstArrayElement = slot,
                                     .descriptorCount = 1,
                                     .descriptorType = kTypes[binding],
                                     .pImageInfo = &image,
                                     .pTexelBufferView = &descriptor.texels};
    device_.vkUpdateDescriptorSets(device_.handle(), 1, &write, 0, nullptr);
  };
  if (descriptor.image != VK_NULL_HANDLE) update(descriptor.binding);
  if (descriptor.texels != VK_NULL_HANDLE) update(abi::kTexelBinding);
}

}  // namespace vulcu::runtime
