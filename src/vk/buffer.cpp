#include "vk/buffer.h"

#include <driver_types.h>

#include "base/text.h"

namespace vulcu::vk {

Result<Owned<VkBuffer>> createBuffer(const Device& device, uint64_t bytes, VkBufferCreateFlags flags,
                                     VkExternalMemoryHandleTypeFlags handleType,
                                     VkBufferUsageFlags moreUsage) {
  const VkExternalMemoryBufferCreateInfo external{
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = handleType};
  VkBufferCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                          .pNext = handleType != 0 ? &external : nullptr,
                          .flags = flags,
                          .size = bytes,
                          .usage = device.bufferUsage() | moreUsage};
  device.share(info);
  return device.create(device.vkCreateBuffer, device.vkDestroyBuffer, info, "creating a buffer");
}

Result<Owned<VkDeviceMemory>> allocateMemory(const Device& device, MemoryKind kind,
                                             const VkMemoryRequirements& needs, const void* chain) {
  const VkPhysicalDeviceMemoryProperties& memory = device.snapshot().memory;
  const auto type = chooseMemoryType(memory, kind, needs.memoryTypeBits);
  if (!type) return Error{"the device has no suitable type of memory", cudaErrorMemoryAllocation};
  if (const uint64_t heap = memory.memoryHeaps[memory.memoryTypes[*type].heapIndex].size; needs.size > heap) {
    return Error{concat(needs.size, " bytes are needed of a heap that has ", heap),
                 cudaErrorMemoryAllocation};
  }
  const VkMemoryAllocateFlagsInfo flags{
      .sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
      .pNext = chain,
      .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT |
               (device.memberMask() != 0 ? uint32_t{VK_MEMORY_ALLOCATE_DEVICE_MASK_BIT} : 0),
      .deviceMask = device.memberMask()};
  const VkMemoryAllocateInfo info{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                  .pNext = &flags,
                                  .allocationSize = needs.size,
                                  .memoryTypeIndex = *type};
  return device.create(device.vkAllocateMemory, device.vkFreeMemory, info,
                       concat("allocating ", needs.size, " bytes"));
}

uint64_t addressOf(const Device& device, VkBuffer buffer) {
  const VkBufferDeviceAddressInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer};
  return device.vkGetBufferDeviceAddress(device.handle(), &info);
}

Result<Buffer> makeBuffer(const Device& device, MemoryKind kind, uint64_t bytes, const Sharing& sharing,
                          VkBufferUsageFlags moreUsage) {
  VULCU_LET(handle, createBuffer(device, bytes, 0, sharing.handleType, moreUsage));
  VkMemoryRequirements needs{};
  device.vkGetBufferMemoryRequirements(device.handle(), handle.get(), &needs);
  needs.memoryTypeBits &= sharing.types;
  if (sharing.importedBytes != 0) {
    if (needs.size > sharing.importedBytes) return Error{"the driver pads buffers", cudaErrorNotSupported};
    needs.size = sharing.importedBytes;
  }
  const VkMemoryDedicatedAllocateInfo dedicated{.sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO,
                                                .pNext = sharing.allocation,
                                                .buffer = handle.get()};
  VULCU_LET(memory, allocateMemory(device, kind, needs, sharing.dedicated ? &dedicated : sharing.allocation));
  if (sharing.importedFile != nullptr) sharing.importedFile->release();
  const uint32_t type = *chooseMemoryType(device.snapshot().memory, kind, needs.memoryTypeBits);
  VULCU_TRY(device.bind(handle.get(), memory.get(), type));

  const uint64_t address = addressOf(device, handle.get());
  Buffer buffer{.memory = std::move(memory), .handle = std::move(handle), .bytes = bytes, .address = address};
  if (sharing.handleType != 0 && sharing.importedBytes == 0) buffer.exportedBytes = needs.size;
  if (sharing.handleType == 0 && !sharing.dedicated && kind == MemoryKind::kDevice)
    buffer.deviceMemoryType = type;
  return buffer;
}

Result<Buffer> allocateBuffer(const Device& device, MemoryKind kind, uint64_t bytes,
                              VkBufferUsageFlags moreUsage) {
  VULCU_LET(buffer, makeBuffer(device, kind, bytes, {}, moreUsage));
  if (kind != MemoryKind::kDevice) {
    void* host = nullptr;
    VULCU_TRY(check(device.vkMapMemory(device.handle(), buffer.memory.get(), 0, VK_WHOLE_SIZE, 0, &host),
                    "mapping memory"));
    buffer.host = static_cast<std::byte*>(host);
  }
  return std::move(buffer);
}

Result<Buffer> allocateForArguments(const Device& device, uint64_t bytes, VkBufferUsageFlags moreUsage) {
  Result<Buffer> buffer = allocateBuffer(device, MemoryKind::kUpload, bytes, moreUsage);
  if (buffer) return buffer;
  return allocateBuffer(device, MemoryKind::kHost, bytes, moreUsage);
}

}  // namespace vulcu::vk
