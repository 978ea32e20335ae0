#pragma once

#include <cstdint>

namespace vulcu {

inline constexpr uint64_t kKiB = 1024;
inline constexpr uint64_t kMiB = 1024 * kKiB;

constexpr uint64_t divideUp(uint64_t value, uint64_t divisor) { return (value + divisor - 1) / divisor; }
constexpr uint64_t roundUp(uint64_t value, uint64_t multiple) { return divideUp(value, multiple) * multiple; }

// Whether start + length <= room, even where that sum would wrap.
constexpr bool liesWithin(uint64_t start, uint64_t length, uint64_t room) {
  return start <= room && length <= room - start;
}

}  // namespace vulcu
