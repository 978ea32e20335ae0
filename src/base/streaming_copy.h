#pragma once

#include <cstddef>

namespace vulcu {

// A memcpy that does not read the target into the cache first, where the processor has such stores. The C
// library does that only for a single large call, and cannot know that a piece is one of many.
void streamingCopy(std::byte* to, const std::byte* from, size_t bytes);

}  // namespace vulcu
