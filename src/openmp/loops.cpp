// Work-sharing loops. clang numbers a loop's iterations from 0 in steps of 1, and its bounds are inclusive.

#include "gomp.h"

namespace {

enum Schedule : int32_t {
  kStaticChunked = 33,
  kStatic = 34,
  kDynamic = 35,
  kGuided = 36,
  kRuntime = 37,
  kAuto = 38,
  kStaticSimd = 45,
  kOrderedOffset = 32,  // added to each of the first six
  kModifiers = 3 << 29,
};

template <typename T, typename Stride>
void shareStatically(int32_t schedule, int32_t* isLast, T* lower, T* upper, Stride* stride, Stride chunk) {
  const uint64_t threads = omp_get_num_threads();
  const uint64_t thread = omp_get_thread_num();
  const uint64_t count = static_cast<uint64_t>(*upper) + 1;
  constexpr uint64_t kMost = ~uint64_t{0} >> (64 - 8 * sizeof(T) + __is_signed(T));
  uint64_t first = 0;
  uint64_t size = chunk < 1 ? 1 : chunk;
  if (size > count && count != 0) size = count;  // or else its multiples could wrap
  schedule &= ~kModifiers;
  const bool isChunked = schedule == kStaticChunked || schedule == kStaticSimd;
  const bool takesTurns = isChunked && threads * size < count;
  // clang adds the stride to both bounds after each chunk. Where that could overflow, the split is even.
  const bool overflows = takesTurns && threads * size > kMost - *upper;
  const uint64_t step = takesTurns && !overflows ? threads * size : 0;
  if (isChunked && !overflows) {
    first = thread * size;
    *isLast = thread == (count - 1) / size % threads;
  } else {
    const uint64_t longer = count % threads;
    size = count / threads + (thread < longer ? 1 : 0);
    first = thread * (count / threads) + (thread < longer ? thread : longer);
    *isLast = size != 0 && first + size == count;
  }
  if (first > count) first = count;
  if (size > count - first) size = count - first;
  *lower = static_cast<T>(first);
  *upper = static_cast<T>(first + size - 1);
  // After an only chunk, the lower bound lands just past the end.
  *stride = static_cast<Stride>(step != 0 ? step : count - first);
}

// libgomp hands out the first chunk as a loop starts; clang asks for it in the very next call.
struct Chunk {
  bool isWaiting;
  bool exists;
  GompIndex first;
  GompIndex end;
};
thread_local Chunk firstChunk;

// Loops nest where a body opens another region.
struct Loop {
  Loop* outer;
  GompIndex count;
  bool isOrdered;
};
thread_local Loop* currentLoop = nullptr;

void startLoop(int32_t schedule, GompIndex count, int64_t chunk) {
  schedule &= ~kModifiers;
  const bool isOrdered = schedule >= kStaticChunked + kOrderedOffset;
  if (isOrdered) schedule -= kOrderedOffset;
  auto* loop = static_cast<Loop*>(allocate(sizeof(Loop)));
  *loop = {currentLoop, count, isOrdered};
  currentLoop = loop;

  Chunk& result = firstChunk;
  result.isWaiting = true;
  if (schedule == kRuntime) {
    const auto start = isOrdered ? GOMP_loop_ull_ordered_runtime_start : GOMP_loop_ull_runtime_start;
    result.exists = start(true, 0, count, 1, &result.first, &result.end);
    return;
  }
  auto start = isOrdered ? GOMP_loop_ull_ordered_static_start : GOMP_loop_ull_static_start;
  if (schedule == kDynamic)
    start = isOrdered ? GOMP_loop_ull_ordered_dynamic_start : GOMP_loop_ull_dynamic_start;
  if (schedule == kGuided)
    start = isOrdered ? GOMP_loop_ull_ordered_guided_start : GOMP_loop_ull_guided_start;
  const bool splitsEvenly = schedule == kStatic || schedule == kAuto;
  result.exists = start(true, 0, count, 1,
                        splitsEvenly ? 0
                        : chunk < 1  ? 1
                                     : chunk,
                        &result.first, &result.end);
}

template <typename T, typename Stride>
int32_t nextChunk(int32_t* isLast, T* lower, T* upper, Stride* stride) {
  Loop* loop = currentLoop;
  Chunk chunk = firstChunk;
  firstChunk.isWaiting = false;
  if (!chunk.isWaiting) {
    const auto next = loop->isOrdered ? GOMP_loop_ull_ordered_runtime_next : GOMP_loop_ull_runtime_next;
    chunk.exists = next(&chunk.first, &chunk.end);
  }
  if (!chunk.exists) {
    GOMP_loop_end_nowait();
    currentLoop = loop->outer;
    __builtin_free(loop);
    return 0;
  }
  *isLast = chunk.end == loop->count;
  *lower = static_cast<T>(chunk.first);
  *upper = static_cast<T>(chunk.end - 1);
  *stride = 1;
  return 1;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define VULCU_LOOP_ENTRY_POINTS(suffix, T, Stride)                                                      \
  void __kmpc_for_static_init_##suffix(Location, ThreadId, int32_t schedule, int32_t* isLast, T* lower, \
                                       T* upper, Stride* stride, Stride, Stride chunk) {                \
    shareStatically(schedule, isLast, lower, upper, stride, chunk);                                     \
  }                                                                                                     \
  void __kmpc_dispatch_init_##suffix(Location, ThreadId, int32_t schedule, T, T upper, Stride,          \
                                     Stride chunk) {                                                    \
    startLoop(schedule, static_cast<GompIndex>(upper) + 1, chunk);                                      \
  }                                                                                                     \
  int32_t __kmpc_dispatch_next_##suffix(Location, ThreadId, int32_t* isLast, T* lower, T* upper,        \
                                        Stride* stride) {                                               \
    return nextChunk(isLast, lower, upper, stride);                                                     \
  }                                                                                                     \
  void __kmpc_dispatch_fini_##suffix(Location, ThreadId) {}
// NOLINTEND(bugprone-macro-parentheses)

extern "C" {

VULCU_LOOP_ENTRY_POINTS(4, int32_t, int32_t)
VULCU_LOOP_ENTRY_POINTS(4u, uint32_t, int32_t)
VULCU_LOOP_ENTRY_POINTS(8, int64_t, int64_t)
VULCU_LOOP_ENTRY_POINTS(8u, uint64_t, int64_t)

void __kmpc_for_static_fini(Location, ThreadId) {}

void __kmpc_dispatch_deinit(Location, ThreadId) {}

void __kmpc_ordered(Location, ThreadId) { GOMP_ordered_start(); }

void __kmpc_end_ordered(Location, ThreadId) { GOMP_ordered_end(); }

}  // extern "C"
