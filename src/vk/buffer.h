#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "base/os.h"
#include "vk/address_claim.h"
#include "vk/device.h"

namespace vulcu::vk {

// A buffer that fills memory of its own.
struct Buffer {
  os::Mapping importedPages;
  Owned<VkDeviceMemory> memory;
  std::vector<Owned<VkDeviceMemory>> pieces;  // of a sparse buffer, in place of `memory`
  Owned<VkBuffer> handle;
  // Occupies the device's addresses in the host's address space: with the same pages if they are imported,
  // and otherwise with nothing, so that no host pointer can equal a device pointer. Null if they were taken.
  os::Mapping shadow;
  AddressClaim claim;
  uint64_t bytes = 0;
  uint64_t address = 0;
  std::optional<uint32_t> deviceMemoryType;  // of `memory`, if images can be bound to it too
  uint64_t exportedBytes = 0;                // of `memory`, if it can be exported
  std::byte* host = nullptr;                 // null for MemoryKind::kDevice
  bool isHostPages = false;                  // `host` is ordinary memory, and not the driver's mapping
  VkBufferUsageFlags usage = ~0U;            // narrower only for an application's buffer
  // Whatever else lies over this memory, and so must be destroyed first.
  mutable std::shared_ptr<void> dependents;
};

Result<Buffer> allocateBuffer(const Device& device, MemoryKind kind, uint64_t bytes,
                              VkBufferUsageFlags moreUsage = 0);

// MemoryKind::kUpload, or else kHost: the part of a GPU's memory that the host can map is often small, and
// other processes use it too.
Result<Buffer> allocateForArguments(const Device& device, uint64_t bytes, VkBufferUsageFlags moreUsage = 0);

// The rest is what other kinds of buffer are made of.

// Memory that is shared with the host, another device or another API.
struct Sharing {
  VkExternalMemoryHandleTypeFlags handleType = 0;
  const void* allocation = nullptr;  // the structure that imports or exports it
  uint32_t types = ~0U;              // of memory, that can hold it
  uint64_t importedBytes = 0;        // 0 if it is new
  os::File* importedFile = nullptr;  // released as soon as the driver owns it
  bool dedicated = false;
};

// Not mapped, and without a shadow.
Result<Buffer> makeBuffer(const Device& device, MemoryKind kind, uint64_t bytes, const Sharing& sharing = {},
                          VkBufferUsageFlags moreUsage = 0);

Result<Owned<VkBuffer>> createBuffer(const Device& device, uint64_t bytes, VkBufferCreateFlags flags,
                                     VkExternalMemoryHandleTypeFlags handleType = 0,
                                     VkBufferUsageFlags moreUsage = 0);
Result<Owned<VkDeviceMemory>> allocateMemory(const Device& device, MemoryKind kind,
                                             const VkMemoryRequirements& needs, const void* chain = nullptr);
uint64_t addressOf(const Device& device, VkBuffer buffer);

}  // namespace vulcu::vk
