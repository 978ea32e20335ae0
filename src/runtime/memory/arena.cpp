#include "runtime/memory/arena.h"

#include <driver_types.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"

namespace vulcu::runtime {
namespace {

constexpr uint64_t kBlockGranule = 64 * kKiB;  // a multiple of every page size
// Shared blocks start small, for short programs, and grow with what the arena holds.
constexpr uint64_t kSmallestBlock = 2 * kMiB;
constexpr uint64_t kLargestSharedBlock = 256 * kMiB;
// Unused room at both ends of a block. Many programs read a little past an array, and get away with it in
// CUDA.
constexpr uint64_t kMargin = 32 * kKiB;

}  // namespace

Result<Arena::Block*> Arena::addBlock(uint64_t bytes) {
  VULCU_LET(buffer, source_(bytes + 2 * kMargin));
  const uint64_t start = (buffer.address + kMargin) / kAlignment * kAlignment - buffer.address;
  return &blocks_.emplace_back(Block{std::move(buffer), RangeAllocator(start, bytes)});
}

Result<Slice> Arena::allocate(uint64_t bytes) {
  const uint64_t limit = maxBufferBytes_ - 2 * kMargin - kBlockGranule;
  if (bytes > limit) {
    return Error{
        concat(bytes, " bytes are more than the ", limit, " that the device allows in one allocation"),
        cudaErrorMemoryAllocation};
  }
  const uint64_t rounded = roundUp(bytes, kAlignment);
  for (Block& block : blocks_) {
    // A small allocation must not keep a huge block alive.
    if (block.ranges.size() > kLargestSharedBlock && rounded < block.ranges.size() / 4 * 3) continue;
    if (const auto offset = block.ranges.allocate(rounded)) return Slice{&block.buffer, *offset, bytes};
  }

  const uint64_t needed = roundUp(bytes, kBlockGranule);
  const uint64_t usual = std::clamp(heldBytes(), kSmallestBlock, kLargestSharedBlock);
  uint64_t size = std::max(needed, std::min(usual, limit / kBlockGranule * kBlockGranule));
  Result<Block*> block = addBlock(size);
  if (!block) releaseEmptyBlocks(0);
  // The last of a heap is also taken in few blocks, since a driver may allow only 4,096.
  for (bool smallest = false; !block && !smallest; smallest = size == needed) {
    size = std::max(needed, size / 4 / kBlockGranule * kBlockGranule);
    block = addBlock(size);
  }
  if (!block) return block.error();
  return Slice{&(*block)->buffer, *(*block)->ranges.allocate(rounded), bytes};
}

void Arena::free(const Slice& slice) {
  Block& block = *std::ranges::find(blocks_, slice.buffer, [](const Block& each) { return &each.buffer; });
  block.ranges.free(slice.offset, roundUp(slice.bytes, kAlignment));
  if (block.ranges.used() == 0) releaseEmptyBlocks(keptBytes_);
}

Slice Arena::sliceAt(uint64_t address, uint64_t bytes) const {
  const Block& block = *std::ranges::find_if(
      blocks_, [&](const Block& each) { return address - each.buffer.address < each.buffer.bytes; });
  return {&block.buffer, address - block.buffer.address, bytes};
}

const vk::Buffer* Arena::bufferAt(uint64_t address) const {
  const auto block = std::ranges::find_if(
      blocks_, [&](const Block& each) { return address - each.buffer.address < each.buffer.bytes; });
  return block != blocks_.end() ? &block->buffer : nullptr;
}

// Keeps the newest.
void Arena::releaseEmptyBlocks(uint64_t keptBytes) {
  for (auto block = blocks_.end(); block != blocks_.begin();) {
    if ((--block)->ranges.used() != 0) continue;
    if (block->ranges.size() <= keptBytes) {
      keptBytes -= block->ranges.size();
    } else {
      block = blocks_.erase(block);
    }
  }
}

uint64_t Arena::heldBytes() const {
  uint64_t bytes = 0;
  for (const Block& block : blocks_) bytes += block.ranges.size();
  return bytes;
}

uint64_t Arena::usedBytes() const {
  uint64_t bytes = 0;
  for (const Block& block : blocks_) bytes += block.ranges.used();
  return bytes;
}

}  // namespace vulcu::runtime
