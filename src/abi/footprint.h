// The global memory that a launch can touch, as sums that the compiler writes and the runtime works out.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace vulcu::abi {

// What a kernel may do to memory. kEscapes: a pointer argument may be stored, so anything can follow.
enum Access : uint32_t { kReads = 1, kWrites = 2, kEscapes = 4, kAnyAccess = 7 };

enum class TermKind : uint32_t {
  kNumbers,     // `least` to `most`
  kArgument,    // the signed integer of `right` bytes at offset `left` of the argument block
  kThreadIdx,   // of axis `left`
  kBlockIdx,    // likewise
  kBlockDim,    // likewise
  kGridDim,     // likewise
  kModuleData,  // the addresses of its bytes
  // From here on `left` and `right` are the numbers of earlier terms.
  kWithin,  // `left`, which must lie in `least` to `most`
  kSum,
  kProduct,
  kQuotient,  // of a dividend that must not be negative, and a divisor that must be positive
  kLesser,
  kGreater,
  kEither,
  kCount
};

// The range that a value has over all threads of a launch.
struct Term {
  TermKind kind = TermKind::kNumbers;
  uint32_t left = 0;
  uint32_t right = 0;
  int64_t least = 0;
  int64_t most = 0;

  bool operator==(const Term&) const = default;
};

// Accesses to the bytes from `first` up to `end`, counted from each address of a term.
struct Span {
  uint32_t term = 0;
  uint32_t access = 0;
  int64_t first = 0;
  int64_t end = 0;

  bool operator==(const Span&) const = default;
};

// Every access of a kernel to global memory lies in a span, and none is atomic or volatile.
struct Footprint {
  static constexpr size_t kMostTerms = 96;
  static constexpr size_t kMostSpans = 16;

  std::vector<Term> terms;
  std::vector<Span> spans;

  bool operator==(const Footprint&) const = default;
};

struct LaunchFacts {
  std::array<uint32_t, 3> grid;
  std::array<uint32_t, 3> block;
  std::span<const std::byte> arguments;
  uint64_t moduleData = 0;
  uint64_t moduleDataBytes = 0;
};

// A span of one launch.
struct Touch {
  uint64_t first;
  uint64_t end;
  bool writes;
};

bool isWellFormed(const Footprint& footprint, uint32_t argumentBytes);

// Fills a Touch for each span of a well-formed footprint. Returns false if a number overflows, or is not as
// its term demands: then the launch may touch anything.
bool evaluate(const Footprint& footprint, const LaunchFacts& launch, std::span<Touch> touches);

}  // namespace vulcu::abi
