// malloc and free. A thread takes a run of bits in the heap's bitmap with atomicOr, and gives them back if
// another was quicker. No thread ever waits for another, and neighbouring free space is one run by itself.
#include <driver_types.h>
#include <stddef.h>

#include "heap_blocks.h"
#include "services.h"

namespace vulcu::device {
namespace {

constexpr uint32_t kNowhere = UINT32_MAX;
constexpr uint32_t kTickets = 4;

void poke(uint32_t& word, uint32_t value) { __atomic_store_n(&word, value, __ATOMIC_RELAXED); }

class Bitmap {
 public:
  explicit Bitmap(const abi::DeviceHeap& heap)
      : words_(reinterpret_cast<uint32_t*>(heap.bitmap)), size_(heap.granules) {}

  // The first run of `count` clear bits that starts at `start` or later.
  uint32_t find(uint32_t start, uint32_t count) const {
#pragma nounroll
    for (uint32_t at = start; start + count <= size_;) {
      const uint32_t bits = peek(words_ + at / 32) >> at % 32;
      const uint32_t clear = bits == 0 ? 32 - at % 32 : __builtin_ctz(bits);
      at += clear;
      if (at - start >= count) return start;
      if (bits != 0) start = at += __builtin_ctzg(~(bits >> clear), 32);
    }
    return kNowhere;
  }

  // Words are taken in rising order, so that of two threads with overlapping runs one succeeds.
  bool claim(uint32_t start, uint32_t end) const {
#pragma nounroll
    for (uint32_t at = start; at < end; at = nextWord(at)) {
      const uint32_t wanted = mask(at, end);
      const uint32_t before = __vulcu_atomic_or_i32_device(words_ + at / 32, wanted);
      if ((before & wanted) == 0) continue;
      __vulcu_atomic_and_i32_device(words_ + at / 32, before | ~wanted);
      release(start, at);
      return false;
    }
    return true;
  }

  void release(uint32_t start, uint32_t end) const {
#pragma nounroll
    for (uint32_t at = start; at < end; at = nextWord(at))
      __vulcu_atomic_and_i32_device(words_ + at / 32, ~mask(at, end));
  }

 private:
  static uint32_t nextWord(uint32_t at) { return (at | 31) + 1; }
  static uint32_t mask(uint32_t at, uint32_t end) {
    return (end - at >= 32 ? UINT32_MAX : (1U << (end - at)) - 1) << at % 32;
  }

  uint32_t* words_;
  uint32_t size_;
};

// The cursor hands each thread a place of its own, right behind the last one, so that threads seldom meet.
// One that finds its place taken moves the cursor past the obstacle, for all. After a few such tickets it
// searches alone: to the end of the heap, and then all of it.
uint32_t takeRun(abi::DeviceHeap& heap, uint32_t count) {
  const Bitmap bitmap(heap);
  const uint32_t size = heap.granules;
  uint32_t from = 0;
  bool wrapped = false;
#pragma nounroll
  for (uint32_t attempt = 0;; ++attempt) {
    const bool alone = attempt >= kTickets;
    uint32_t ticket = 0;
    if (!alone) {
      ticket = __vulcu_atomic_add_i32_device(&heap.cursor, count);
      from = ticket % size;
    }
    const uint32_t start = bitmap.find(from, count);
    if (start == kNowhere && (wrapped || from == 0)) return kNowhere;
    if (!alone && start != from) {
      __vulcu_atomic_umax_i32_device(&heap.cursor, ticket - from + (start == kNowhere ? size : start));
    } else if (start == kNowhere) {
      wrapped = true;
      from = 0;
    } else if (bitmap.claim(start, start + count)) {
      return start;
    } else {
      from = start + 1;
    }
  }
}

void* allocate(size_t bytes, size_t alignment) {
  abi::DeviceHeap& heap = *__vulcu_service_heap();
  const uint64_t heapBytes = uint64_t{heap.granules} * abi::kGranuleBytes;
  if (bytes > heapBytes || alignment > heapBytes) return nullptr;
  // The alignment leaves room for the header.
  const uint32_t count = ((bytes == 0 ? 1 : bytes) + alignment + abi::kGranuleBytes - 1) / abi::kGranuleBytes;
  if (peek(&heap.used) + count > heap.granules) return nullptr;
  const uint32_t start = takeRun(heap, count);
  if (start == kNowhere) return nullptr;
  __vulcu_atomic_add_i32_device(&heap.used, count);
  // With the fence in free, this puts our writes after those of the last owner.
  __atomic_thread_fence(__ATOMIC_ACQ_REL);

  const uint64_t address = (heap.memory + uint64_t{start} * abi::kGranuleBytes + alignment) & -alignment;
  Header& header = headerOf(address);
  poke(header.start, start);
  poke(header.granules, count);
  poke(header.seal, sealOf(address));
  return reinterpret_cast<void*>(address);
}

}  // namespace

extern "C" {

void* malloc(size_t bytes) { return allocate(bytes, abi::kGranuleBytes); }

void* __nv_aligned_device_malloc(size_t bytes, size_t alignment) {
  if (__builtin_popcountl(alignment) != 1) return nullptr;
  return allocate(bytes, alignment < abi::kGranuleBytes ? abi::kGranuleBytes : alignment);
}

void free(void* pointer) {
  if (pointer == nullptr) return;
  abi::DeviceHeap& heap = *__vulcu_service_heap();
  const auto address = reinterpret_cast<uint64_t>(pointer);
  const bool inHeap = address % abi::kGranuleBytes == 0 &&
                      (address - heap.memory) / abi::kGranuleBytes - 1 < uint64_t{heap.granules};
  if (!inHeap || __vulcu_atomic_xchg_i32_device(&headerOf(address).seal, 0) != sealOf(address))
    return reportFault(cudaErrorLaunchFailure);
  const uint32_t start = peek(&headerOf(address).start);
  const uint32_t count = peek(&headerOf(address).granules);
  // Temporaries give their place back, or they would scatter what lives longer over the whole heap.
  if (const uint32_t cursor = peek(&heap.cursor); (cursor - count) % heap.granules == start)
    __vulcu_atomic_cmpxchg_i32_device(&heap.cursor, cursor, cursor - count);
  __vulcu_atomic_add_i32_device(&heap.used, -count);
  __atomic_thread_fence(__ATOMIC_ACQ_REL);
  Bitmap(heap).release(start, start + count);
}

}  // extern "C"

}  // namespace vulcu::device
