#include "abi/footprint.h"

#include <algorithm>
#include <cstring>

namespace vulcu::abi {
namespace {

using enum TermKind;

struct Range {
  int64_t least;
  int64_t most;
};

template <typename Integer>
Range readArgument(const std::byte* bytes) {
  Integer value = 0;
  std::memcpy(&value, bytes, sizeof value);
  return {value, value};
}

Range rangeOfLeaf(const Term& term, const LaunchFacts& launch) {
  switch (term.kind) {
    case kArgument: {
      const std::byte* bytes = &launch.arguments[term.left];
      return term.right == 8   ? readArgument<int64_t>(bytes)
             : term.right == 4 ? readArgument<int32_t>(bytes)
             : term.right == 2 ? readArgument<int16_t>(bytes)
                               : readArgument<int8_t>(bytes);
    }
    case kThreadIdx:
      return {0, launch.block[term.left] - 1};
    case kBlockIdx:
      return {0, launch.grid[term.left] - 1};
    case kBlockDim:
      return {launch.block[term.left], launch.block[term.left]};
    case kGridDim:
      return {launch.grid[term.left], launch.grid[term.left]};
    case kModuleData:
      return {static_cast<int64_t>(launch.moduleData),
              static_cast<int64_t>(launch.moduleData + launch.moduleDataBytes - 1)};
    default:
      return {term.least, term.most};
  }
}

bool add(Range a, Range b, Range& sum) {
  return !__builtin_add_overflow(a.least, b.least, &sum.least) &&
         !__builtin_add_overflow(a.most, b.most, &sum.most);
}

bool multiply(Range a, Range b, Range& product) {
  product = {INT64_MAX, INT64_MIN};
  for (const int64_t x : {a.least, a.most}) {
    for (const int64_t y : {b.least, b.most}) {
      int64_t corner = 0;
      if (__builtin_mul_overflow(x, y, &corner)) return false;
      product = {std::min(product.least, corner), std::max(product.most, corner)};
    }
  }
  return true;
}

bool combine(const Term& term, Range a, Range b, Range& result) {
  switch (term.kind) {
    case kWithin:
      result = a;
      return a.least >= term.least && a.most <= term.most;
    case kSum:
      return add(a, b, result);
    case kProduct:
      return multiply(a, b, result);
    case kQuotient:
      if (a.least < 0 || b.least <= 0) return false;
      result = {a.least / b.most, a.most / b.least};
      return true;
    default:
      result = {term.kind == kGreater ? std::max(a.least, b.least) : std::min(a.least, b.least),
                term.kind == kLesser ? std::min(a.most, b.most) : std::max(a.most, b.most)};
      return true;
  }
}

bool isWellFormed(const Term& term, size_t number, uint32_t argumentBytes) {
  if (term.kind >= kCount || term.least > term.most) return false;
  if (term.kind >= kWithin) return term.left < number && term.right < number;
  if (term.kind != kArgument) return term.left < 3;
  return (term.right == 1 || term.right == 2 || term.right == 4 || term.right == 8) &&
         uint64_t{term.left} + term.right <= argumentBytes;
}

}  // namespace

bool isWellFormed(const Footprint& footprint, uint32_t argumentBytes) {
  const auto& [terms, spans] = footprint;
  if (terms.size() > Footprint::kMostTerms || spans.size() > Footprint::kMostSpans) return false;
  for (size_t number = 0; number < terms.size(); ++number) {
    if (!isWellFormed(terms[number], number, argumentBytes)) return false;
  }
  return std::ranges::all_of(
      spans, [&](const Span& span) { return span.term < footprint.terms.size() && span.first < span.end; });
}

bool evaluate(const Footprint& footprint, const LaunchFacts& launch, std::span<Touch> touches) {
  std::array<Range, Footprint::kMostTerms> ranges;
  Range* next = ranges.data();
  for (const Term& term : footprint.terms) {
    if (term.kind < kWithin) {
      *next = rangeOfLeaf(term, launch);
    } else if (!combine(term, ranges[term.left], ranges[term.right], *next)) {
      return false;
    }
    if (next->least > next->most) return false;
    ++next;
  }
  auto touch = touches.begin();
  for (const Span& span : footprint.spans) {
    Range bytes{};
    if (!add(ranges[span.term], {span.first, span.end}, bytes)) return false;
    *touch = {static_cast<uint64_t>(bytes.least), static_cast<uint64_t>(bytes.most),
              (span.access & kWrites) != 0};
    if (touch->first >= touch->end) return false;
    ++touch;
  }
  return true;
}

}  // namespace vulcu::abi
