#include "vk/device_buffer.h"

#include <driver_types.h>

#include <algorithm>

#include "base/log.h"
#include "base/numbers.h"
#include "base/text.h"
#include "vk/memory_files.h"

namespace vulcu::vk {
namespace {

// Smaller pieces fit a fragmented heap.
constexpr uint64_t kLargestPiece = 1024 * kMiB;
constexpr int kMostTries = 32;

// Sparse buffers cost only addresses, so ever larger ones are put in the way until the driver gives out a
// range that no other device has.
Result<Buffer> placeSparse(const Device& device, uint64_t bytes) {
  constexpr VkBufferCreateFlags kSparse = VK_BUFFER_CREATE_SPARSE_BINDING_BIT;
  std::vector<Owned<VkBuffer>> inTheWay;
  uint64_t gap = bytes;
  for (int tries = 1;; ++tries) {
    VULCU_LET(handle, createBuffer(device, bytes, kSparse));
    const uint64_t address = addressOf(device, handle.get());
    AddressClaim claim = claimAddresses(&device, address, bytes);
    if (claim || tries == kMostTries)
      return Buffer{
          .handle = std::move(handle), .claim = std::move(claim), .bytes = bytes, .address = address};
    inTheWay.push_back(std::move(handle));
    gap = std::min(2 * gap, device.plan().maxDeviceBufferBytes / kMostTries);
    VULCU_LET(filler, createBuffer(device, gap, kSparse));
    inTheWay.push_back(std::move(filler));
  }
}

Status bindPieces(const Device& device, VkBuffer buffer, const std::vector<VkSparseMemoryBind>& pieces) {
  const VkFenceCreateInfo fenceInfo{.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VULCU_LET(fence, device.create(device.vkCreateFence, device.vkDestroyFence, fenceInfo, "binding memory"));
  const VkSparseBufferMemoryBindInfo binds{buffer, static_cast<uint32_t>(pieces.size()), pieces.data()};
  const VkBindSparseInfo info{
      .sType = VK_STRUCTURE_TYPE_BIND_SPARSE_INFO, .bufferBindCount = 1, .pBufferBinds = &binds};
  VkFence done = fence.get();
  {
    const std::lock_guard lock(device.queueLock());
    VULCU_TRY(check(device.vkQueueBindSparse(device.queue(0), 1, &info, done), "binding memory"));
  }
  return check(device.vkWaitForFences(device.handle(), 1, &done, VK_TRUE, UINT64_MAX), "binding memory");
}

Result<Buffer> allocateSparse(const Device& device, uint64_t bytes) {
  if (bytes > device.heapBytes()) {
    return Error{concat(bytes, " bytes are needed of a heap that has ", device.heapBytes()),
                 cudaErrorMemoryAllocation};
  }
  VULCU_LET(buffer, placeSparse(device, bytes));
  VkMemoryRequirements whole{};
  device.vkGetBufferMemoryRequirements(device.handle(), buffer.handle.get(), &whole);
  const uint64_t step =
      std::min(device.plan().maxBufferBytes, kLargestPiece) / whole.alignment * whole.alignment;
  std::vector<VkSparseMemoryBind> binds;
  for (uint64_t offset = 0; offset < whole.size; offset += step) {
    const VkMemoryRequirements needs{std::min(step, whole.size - offset), whole.alignment,
                                     whole.memoryTypeBits};
    VULCU_LET(piece, allocateMemory(device, MemoryKind::kDevice, needs));
    binds.push_back({.resourceOffset = offset, .size = needs.size, .memory = piece.get()});
    buffer.pieces.push_back(std::move(piece));
  }
  VULCU_TRY(bindPieces(device, buffer.handle.get(), binds));
  return std::move(buffer);
}

Result<Buffer> allocateApart(const Device& device, uint64_t bytes) {
  if (bytes <= device.plan().maxBufferBytes) {
    VULCU_LET(buffer, device.plan().exportsMemory ? allocateExportable(device, bytes)
                                                  : allocateBuffer(device, MemoryKind::kDevice, bytes));
    buffer.claim = claimAddresses(&device, buffer.address, bytes);
    if (buffer.claim || !device.plan().has(Capability::kSparseBinding)) return std::move(buffer);
  }
  return allocateSparse(device, bytes);
}

// With NVIDIA's driver, scattered reads of a few GiB take seven times as long from memory that is not
// dedicated. It gives dedicated memory low addresses, which the host may be using.
std::optional<Buffer> allocateDedicated(const Device& device, uint64_t bytes) {
  const Plan& plan = device.plan();
  if (!plan.has(Capability::kDedicatedMemory) || bytes > plan.maxBufferBytes || plan.exportsMemory)
    return std::nullopt;
  Result<Buffer> buffer = makeBuffer(device, MemoryKind::kDevice, bytes, {.dedicated = true});
  if (!buffer) return std::nullopt;
  buffer->claim = claimAddresses(&device, buffer->address, bytes);
  buffer->shadow = os::reserveAddresses(buffer->address, bytes);
  if (!buffer->claim || (!buffer->shadow && !device.snapshot().isCpu())) return std::nullopt;
  log(LogLevel::kInfo, concat("a buffer of ", bytes, " bytes has dedicated memory"));
  return std::move(*buffer);
}

}  // namespace

Result<Buffer> allocateDeviceBuffer(const Device& device, uint64_t bytes, bool prefersDedicated) {
  if (auto dedicated = prefersDedicated ? allocateDedicated(device, bytes) : std::nullopt)
    return std::move(*dedicated);
  VULCU_LET(buffer, allocateApart(device, bytes));
  if (!buffer.claim) {
    log(LogLevel::kWarnings,
        "two devices have given out the same addresses, so copy between them only with cudaMemcpyPeer");
  }
  buffer.shadow = os::reserveAddresses(buffer.address, bytes);
  return std::move(buffer);
}

}  // namespace vulcu::vk
