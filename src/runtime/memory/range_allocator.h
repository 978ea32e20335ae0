#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <utility>

namespace vulcu::runtime {

// Hands out parts of a range of numbers: the smallest gap that fits, with neighbouring gaps merged.
class RangeAllocator {
 public:
  RangeAllocator() = default;
  RangeAllocator(uint64_t start, uint64_t size) : size_(size) { addGap(start, size); }

  std::optional<uint64_t> allocate(uint64_t size);
  // The start and the size of the largest gap, or of its first `most` numbers.
  std::optional<std::pair<uint64_t, uint64_t>> allocateLargest(uint64_t most);
  void free(uint64_t start, uint64_t size);
  // Makes more numbers available.
  void add(uint64_t start, uint64_t size);

  uint64_t size() const { return size_; }
  uint64_t used() const { return used_; }

 private:
  using Gaps = std::map<uint64_t, uint64_t>;

  void addGap(uint64_t start, uint64_t size);
  void removeGap(Gaps::iterator gap);
  void takeFromGap(uint64_t start, uint64_t gapSize, uint64_t size);

  uint64_t size_ = 0;
  uint64_t used_ = 0;
  Gaps byStart_;
  std::set<std::pair<uint64_t, uint64_t>> bySize_;
};

}  // namespace vulcu::runtime
