#pragma once

#include <functional>
#include <list>

#include "runtime/memory/range_allocator.h"
#include "vk/buffer.h"

namespace vulcu::runtime {

// Part of a buffer.
struct Slice {
  const vk::Buffer* buffer = nullptr;
  uint64_t offset = 0;
  uint64_t bytes = 0;

  VkBuffer handle() const { return buffer->handle.get(); }
  uint64_t address() const { return buffer->address + offset; }
  std::byte* host() const { return buffer->host + offset; }
  Slice part(uint64_t skipped, uint64_t length) const { return {buffer, offset + skipped, length}; }
};

// Cuts allocations, aligned to 256, out of large buffers, and keeps some of those that become empty: the
// driver's own allocations are slow and few. Not thread-safe.
class Arena {
 public:
  static constexpr uint64_t kAlignment = 256;
  using Source = std::function<Result<vk::Buffer>(uint64_t bytes)>;

  Arena(Source source, uint64_t maxBufferBytes, uint64_t keptBytes)
      : source_(std::move(source)), maxBufferBytes_(maxBufferBytes), keptBytes_(keptBytes) {}

  Result<Slice> allocate(uint64_t bytes);
  // The device must have finished with it. It may be any aligned run of allocated bytes.
  void free(const Slice& slice);
  // The bytes must be allocated.
  Slice sliceAt(uint64_t address, uint64_t bytes) const;

  // The buffer that it lies in, allocated or not; null if there is none.
  const vk::Buffer* bufferAt(uint64_t address) const;
  bool holds(uint64_t address) const { return bufferAt(address) != nullptr; }

  void releaseEmptyBlocks(uint64_t keptBytes);
  uint64_t heldBytes() const;
  uint64_t usedBytes() const;

 private:
  struct Block {
    vk::Buffer buffer;
    RangeAllocator ranges;
  };

  Result<Block*> addBlock(uint64_t bytes);

  Source source_;
  uint64_t maxBufferBytes_;
  uint64_t keptBytes_;
  std::list<Block> blocks_;  // oldest first
};

}  // namespace vulcu::runtime
