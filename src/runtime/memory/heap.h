#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "abi/footprint.h"
#include "runtime/memory/arena.h"

namespace vulcu::runtime {

class Advice;
class Pool;
struct ChosenMemory;

enum class Use {
  kDevice,    // from cudaMalloc or a pool
  kPinned,    // from cudaHostAlloc
  kInternal,  // module data and scratch memory
  kManaged,   // from cudaMallocManaged
  kManagedVariable,
  kRegistered,  // the program's own, from cudaHostRegister
  kChosen,      // of a type or for a usage that the program chose
  kExternal,    // another API's
};

inline bool isManaged(Use use) { return use == Use::kManaged || use == Use::kManagedVariable; }

// What a pointer leads to.
struct Region {
  Slice rest;  // from the pointer to the end of its allocation
  Use use = Use::kDevice;
  unsigned flags = 0;   // of cudaHostAlloc
  bool atStart = true;  // of the allocation
  // False if pageable host memory may lie at the same address, so that only the caller knows which is meant.
  bool unambiguous = true;
  Pool* pool = nullptr;                         // that it came from, which outlives it
  std::shared_ptr<const vk::Buffer> ownBuffer;  // if it was not cut from one of the heap's
  std::shared_ptr<Advice> advice;               // of managed memory
  std::shared_ptr<const ChosenMemory> chosen;

  bool onHost() const { return rest.buffer->host != nullptr; }
  uint64_t hostAddress() const { return reinterpret_cast<uint64_t>(rest.host()); }
};

// An allocation by its device address, as the checks of --sanitize know it.
struct Extent {
  uint64_t address;
  uint64_t bytes;
  Use use;
  bool freed = false;
};

// Counts the changes to what kernels may touch, on any device.
inline std::atomic<uint64_t> allocationChanges = 0;

// A device's allocations, by address. Thread-safe.
class Heap {
 public:
  // `mayNeedImages` says whether textures may be laid over device memory. Only large allocations ask.
  Heap(const vk::Device& device, std::function<bool()> mayNeedImages);

  Result<Slice> allocate(Use use, uint64_t bytes, unsigned flags = 0);
  // The device must have finished with it.
  Status free(Use use, const void* pointer);

  // Device memory that is no allocation to the program, and its return: in any aligned runs.
  Result<Slice> lend(uint64_t bytes);
  void takeBack(uint64_t address, uint64_t bytes);
  // Makes lent memory an allocation of Use::kDevice, and such an allocation lent memory.
  void enter(uint64_t address, uint64_t bytes, Pool* pool);
  Result<Region> withdraw(const void* pointer);

  // Makes memory from elsewhere an allocation, until `free`.
  void adopt(Use use, std::shared_ptr<const vk::Buffer> buffer, uint64_t offset, uint64_t bytes,
             unsigned flags = 0);
  void adopt(Region region);

  // Host memory is found by both its addresses.
  std::optional<Region> find(const void* pointer) const;
  // The first allocation of host memory that this range touches.
  std::optional<Region> findOverlap(const void* host, uint64_t bytes) const;
  // Whether any allocation has one of these device addresses.
  bool overlaps(uint64_t address, uint64_t bytes) const;
  // Whether any host memory has another address on the device. It takes no lock.
  bool hasTwoAddresses() const { return withTwoAddresses_.load(std::memory_order_relaxed) != 0; }

  // Those that exist; with `freed`, also the latest that no longer do, in a program that is sanitized.
  std::vector<Extent> extents(bool freed = false) const;
  // Whether a device address lies in the memory that allocations are cut from.
  bool holds(uint64_t address) const;
  // Whether all lie in device memory that has no other address, and that the host does not map.
  bool isOnlyForDevice(std::span<const abi::Touch> touches) const;
  // What an allocation takes. In a sanitized program, an access just past it must not land in the next.
  uint64_t footprint(uint64_t bytes) const;

  uint64_t freeBytes() const;
  // Gives the driver back the freed device memory that is kept for reuse.
  void releaseKept();

 private:
  // These need the mutex.
  Arena* arenaOf(Use use);
  void add(Region region);
  Result<Region> remove(Use use, const void* pointer);
  void releaseQuarantined(uint64_t keptBytes);

  const vk::Device& device_;
  const bool sanitized_;
  mutable std::mutex mutex_;
  Arena deviceArena_;
  Arena pinnedArena_;
  Arena managedArena_;
  std::atomic<uint64_t> withTwoAddresses_ = 0;
  std::map<uint64_t, Region> byDeviceAddress_;
  std::map<uint64_t, Region> byHostAddress_;
  std::deque<Extent> freed_;
  // Freed memory that is not reused yet, so that a stale pointer leads to no allocation.
  std::deque<std::pair<Use, Slice>> quarantine_;
  uint64_t quarantinedBytes_ = 0;
};

}  // namespace vulcu::runtime
