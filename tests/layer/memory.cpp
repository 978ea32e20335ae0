// A discrete GPU's kinds of memory, on top of lavapipe's one.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <mutex>

#include "layer.h"

namespace layer {
namespace {

constexpr VkMemoryPropertyFlags kLocal = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
constexpr VkMemoryPropertyFlags kVisible = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
constexpr VkMemoryPropertyFlags kCoherent = kVisible | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
constexpr VkMemoryHeapFlags kLocalHeap = VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
enum Type : uint32_t { kDeviceOnly, kHostCoherent, kHostCached, kWindow, kTypeCount };
constexpr std::array<VkMemoryType, kTypeCount> kTypes = {{{kLocal, 0},
                                                          {kCoherent, 1},
                                                          {kVisible | VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 1},
                                                          {kLocal | kCoherent, 2}}};

// New memory is not zero on a GPU. Filling all of a large allocation would make it real.
constexpr uint64_t kDirtyBytes = 1 << 20;
constexpr int kDirt = 0xCD;

uint64_t heapBytes(uint32_t heap) {
  return (heap == 0 ? number("heap_mib").value_or(8192) : heap == 1 ? 16384 : 256) << 20;
}

struct Allocation {
  uint32_t type = 0;
  uint64_t bytes = 0;
  std::byte* real = nullptr;   // while it is mapped
  std::byte* shown = nullptr;  // where the program sees it, if that is elsewhere

  bool isCoherent() const { return !has("discrete") || type != kHostCached; }
};

std::mutex mutex;
std::map<VkDeviceMemory, Allocation>& allocations = *new std::map<VkDeviceMemory, Allocation>;

// Of all devices together, as if they were one.
uint64_t usedBytes(uint32_t heap) {
  uint64_t bytes = 0;
  for (const auto& [handle, each] : allocations)
    bytes += kTypes[each.type].heapIndex == heap ? each.bytes : 0;
  return bytes;
}

void edit(VkPhysicalDeviceMemoryProperties& memory) {
  memory = {.memoryTypeCount = kTypeCount, .memoryHeapCount = 3};
  std::ranges::copy(kTypes, memory.memoryTypes);
  for (uint32_t heap = 0; heap < memory.memoryHeapCount; ++heap)
    memory.memoryHeaps[heap] = {heapBytes(heap), heap == 1 ? 0 : kLocalHeap};
  if (has("one_group")) memory.memoryHeaps[0].flags |= VK_MEMORY_HEAP_MULTI_INSTANCE_BIT;
}

void edit(VkPhysicalDeviceMemoryProperties2& memory) {
  edit(memory.memoryProperties);
  forEachLink<VkPhysicalDeviceMemoryBudgetPropertiesEXT>(
      memory.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT, [&](auto& budget) {
        const std::lock_guard lock(mutex);
        for (uint32_t heap = 0; heap < memory.memoryProperties.memoryHeapCount; ++heap) {
          budget.heapBudget[heap] = heapBytes(heap);
          budget.heapUsage[heap] = usedBytes(heap);
        }
      });
}

const auto describe = [](auto next, VkPhysicalDevice device, auto* answer) {
  next(device, answer);
  if (has("discrete")) edit(*answer);
};

uint32_t& typesOf(VkMemoryRequirements& needs) { return needs.memoryTypeBits; }
uint32_t& typesOf(VkMemoryRequirements2& needs) { return needs.memoryRequirements.memoryTypeBits; }

template <uint32_t kAllowed>
const auto allow = [](auto next, VkDevice device, auto object, auto* needs) {
  next(device, object, needs);
  if (has("discrete")) typesOf(*needs) = kAllowed;
};
constexpr uint32_t kForBuffers = (1U << kTypeCount) - 1;
constexpr uint32_t kForImages = 1U << kDeviceOnly;

const auto allowImport = [](auto next, VkDevice device, auto kind, const void* pages, auto* properties) {
  const VkResult result = next(device, kind, pages, properties);
  if (has("discrete")) properties->memoryTypeBits = 1U << kHostCoherent;
  return result;
};

void* soil(VkDevice device, VkDeviceMemory memory, uint64_t bytes) {
  void* start = nullptr;
  if (VULCU_NEXT(device, vkMapMemory)(device, memory, 0, VK_WHOLE_SIZE, 0, &start) != VK_SUCCESS)
    return nullptr;
  std::memset(start, kDirt, std::min(bytes, kDirtyBytes));
  VULCU_NEXT(device, vkUnmapMemory)(device, memory);
  return start;
}

VkResult allocate(Next<PFN_vkAllocateMemory> next, VkDevice device, const VkMemoryAllocateInfo* asked,
                  const VkAllocationCallbacks* allocator, VkDeviceMemory* memory) {
  if (allocationFails(next.name)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo info = *asked;
  const std::lock_guard lock(mutex);
  if (has("discrete")) {
    const uint32_t heap = kTypes.at(info.memoryTypeIndex).heapIndex;
    if (usedBytes(heap) + info.allocationSize > heapBytes(heap)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    info.memoryTypeIndex = 0;
  }
  if (const VkResult result = next(device, &info, allocator, memory); result != VK_SUCCESS) return result;
  bool imported = false;
  void* start = nullptr;
  forEachLink<VkImportMemoryHostPointerInfoEXT>(
      info.pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT, [&](auto& pages) {
        imported = true;
        start = pages.pHostPointer;
      });
  forEachLink<VkBaseInStructure>(info.pNext, VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, [&](auto&) {
    imported = true;
    ++vulcuLayerControl.importedFiles;
  });
  if (!imported) start = soil(device, *memory, info.allocationSize);
  noteAllocation(device, *memory, start, info.allocationSize, imported,
                 has("discrete") && asked->memoryTypeIndex == kDeviceOnly);
  allocations[*memory] = {asked->memoryTypeIndex, info.allocationSize};
  ++vulcuLayerControl.objects;
  ++vulcuLayerControl.allocations;
  return VK_SUCCESS;
}

void hideMapping(Allocation& allocation) {
  if (allocation.shown != nullptr) munmap(allocation.shown, allocation.bytes);
  allocation.shown = nullptr;
}

const auto release = [](auto next, VkDevice device, VkDeviceMemory memory, auto allocator) {
  const std::lock_guard lock(mutex);
  if (auto entry = allocations.extract(memory)) {
    hideMapping(entry.mapped());
    noteRelease(memory);
    --vulcuLayerControl.objects;
    --vulcuLayerControl.allocations;
  }
  next(device, memory, allocator);
};

// Memory that is not coherent is a copy, which only a flush writes back and only an invalidation renews.
void* showMapping(const Allocation& allocation) {
  if (!allocation.isCoherent())
    return mmap(nullptr, allocation.bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  return has("two_addresses") ? mremap(allocation.real, 0, allocation.bytes, MREMAP_MAYMOVE) : nullptr;
}

VkResult map(Next<PFN_vkMapMemory> next, VkDevice device, VkDeviceMemory memory, VkDeviceSize offset,
             VkDeviceSize /*bytes*/, VkMemoryMapFlags flags, void** start) {
  if (allocationFails(next.name)) return VK_ERROR_MEMORY_MAP_FAILED;
  if (const VkResult result = next(device, memory, 0, VK_WHOLE_SIZE, flags, start); result != VK_SUCCESS)
    return result;
  const std::lock_guard lock(mutex);
  Allocation& allocation = allocations.at(memory);
  allocation.real = static_cast<std::byte*>(*start);
  void* shown = showMapping(allocation);
  if (shown == MAP_FAILED) refuse("memory could not be given a second address");
  allocation.shown = static_cast<std::byte*>(shown);
  *start = (shown != nullptr ? allocation.shown : allocation.real) + offset;
  return VK_SUCCESS;
}

const auto unmap = [](auto next, VkDevice device, VkDeviceMemory memory) {
  const std::lock_guard lock(mutex);
  hideMapping(allocations.at(memory));
  next(device, memory);
};

template <bool kToDevice>
const auto carry = [](auto next, VkDevice, uint32_t count, const VkMappedMemoryRange* ranges) {
  if (allocationFails(next.name)) return VK_ERROR_OUT_OF_HOST_MEMORY;
  const std::lock_guard lock(mutex);
  for (const VkMappedMemoryRange& range : std::span(ranges, count)) {
    const Allocation& allocation = allocations.at(range.memory);
    if (allocation.isCoherent()) continue;
    std::byte* real = allocation.real + range.offset;
    std::byte* shown = allocation.shown + range.offset;
    std::memcpy(kToDevice ? real : shown, kToDevice ? shown : real,
                std::min(range.size, allocation.bytes - range.offset));
  }
  return VK_SUCCESS;
};

}  // namespace

std::span<const Hook> memoryTypeHooks() {
  static const Hook hooks[] = {VULCU_HOOK(vkGetPhysicalDeviceMemoryProperties, describe),
                               VULCU_HOOK(vkGetPhysicalDeviceMemoryProperties2, describe)};
  return hooks;
}

std::span<const Hook> memoryHooks() {
  static const Hook hooks[] = {
      VULCU_HOOK(vkGetBufferMemoryRequirements, allow<kForBuffers>),
      VULCU_HOOK(vkGetBufferMemoryRequirements2, allow<kForBuffers>),
      VULCU_HOOK(vkGetImageMemoryRequirements, allow<kForImages>),
      VULCU_HOOK(vkGetImageMemoryRequirements2, allow<kForImages>),
      VULCU_HOOK(vkGetMemoryHostPointerPropertiesEXT, allowImport),
      VULCU_HOOK(vkAllocateMemory, allocate),
      VULCU_HOOK(vkFreeMemory, release),
      VULCU_HOOK(vkMapMemory, map),
      VULCU_HOOK(vkUnmapMemory, unmap),
      VULCU_HOOK(vkFlushMappedMemoryRanges, carry<true>),
      VULCU_HOOK(vkInvalidateMappedMemoryRanges, carry<false>),
  };
  return hooks;
}

}  // namespace layer
