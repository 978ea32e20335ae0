#include "runtime/memory/range_allocator.h"

#include <algorithm>
#include <iterator>

namespace vulcu::runtime {

void RangeAllocator::addGap(uint64_t start, uint64_t size) {
  byStart_.emplace(start, size);
  bySize_.emplace(size, start);
}

void RangeAllocator::removeGap(Gaps::iterator gap) {
  bySize_.erase({gap->second, gap->first});
  byStart_.erase(gap);
}

void RangeAllocator::takeFromGap(uint64_t start, uint64_t gapSize, uint64_t size) {
  removeGap(byStart_.find(start));
  if (gapSize > size) addGap(start + size, gapSize - size);
  used_ += size;
}

std::optional<uint64_t> RangeAllocator::allocate(uint64_t size) {
  const auto fit = bySize_.lower_bound({size, 0});
  if (fit == bySize_.end()) return std::nullopt;
  const auto [gapSize, start] = *fit;
  takeFromGap(start, gapSize, size);
  return start;
}

std::optional<std::pair<uint64_t, uint64_t>> RangeAllocator::allocateLargest(uint64_t most) {
  if (bySize_.empty()) return std::nullopt;
  const auto [gapSize, start] = *bySize_.rbegin();
  const uint64_t size = std::min(gapSize, most);
  takeFromGap(start, gapSize, size);
  return std::pair(start, size);
}

void RangeAllocator::add(uint64_t start, uint64_t size) {
  size_ += size;
  used_ += size;
  free(start, size);
}

void RangeAllocator::free(uint64_t start, uint64_t size) {
  used_ -= size;
  if (const auto next = byStart_.find(start + size); next != byStart_.end()) {
    size += next->second;
    removeGap(next);
  }
  if (const auto next = byStart_.lower_bound(start); next != byStart_.begin()) {
    if (const auto previous = std::prev(next); previous->first + previous->second == start) {
      start = previous->first;
      size += previous->second;
      removeGap(previous);
    }
  }
  addGap(start, size);
}

}  // namespace vulcu::runtime
