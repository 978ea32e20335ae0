#include "runtime/memory/heap.h"

#include <driver_types.h>

#include <algorithm>

#include "base/notes.h"
#include "base/numbers.h"
#include "base/text.h"
#include "runtime/memory/advice.h"
#include "vk/device_buffer.h"
#include "vk/host_buffer.h"

namespace vulcu::runtime {
namespace {

// Of freed memory, we keep at most this share of the device's, and this much each of pinned and managed.
constexpr uint64_t kKeptShareDivisor = 8;
constexpr uint64_t kKeptPinnedBytes = 256 * kMiB;
constexpr uint64_t kSmallestDedicated = 512 * kMiB;
// Under --sanitize.
constexpr uint64_t kQuarantineBytes = 256 * kMiB;
constexpr uint64_t kWidestGap = 64 * kKiB;
constexpr size_t kRememberedFrees = 4096;

std::optional<Region> findIn(const std::map<uint64_t, Region>& regions, uint64_t address) {
  auto entry = regions.upper_bound(address);
  if (entry == regions.begin()) return std::nullopt;
  const uint64_t skipped = address - (--entry)->first;
  Region region = entry->second;
  if (skipped >= region.rest.bytes) return std::nullopt;
  region.rest = region.rest.part(skipped, region.rest.bytes - skipped);
  region.atStart = skipped == 0;
  return region;
}

bool liesOnHost(Use use) { return use == Use::kPinned || use == Use::kRegistered || isManaged(use); }

}  // namespace

Heap::Heap(const vk::Device& device, std::function<bool()> mayNeedImages)
    : device_(device),
      sanitized_(hasNote(Note::kSanitized)),
      deviceArena_(
          [&device, mayNeedImages = std::move(mayNeedImages)](uint64_t bytes) {
            return vk::allocateDeviceBuffer(device, bytes, bytes >= kSmallestDedicated && !mayNeedImages());
          },
          device.plan().maxDeviceBufferBytes, device.heapBytes() / kKeptShareDivisor),
      pinnedArena_([&device](uint64_t bytes) { return vk::allocatePinnedBuffer(device, bytes); },
                   device.plan().maxBufferBytes, kKeptPinnedBytes),
      managedArena_([&device](uint64_t bytes) { return vk::allocateManagedBuffer(device, bytes); },
                    device.plan().maxBufferBytes, kKeptPinnedBytes) {}

Arena* Heap::arenaOf(Use use) {
  return use == Use::kPinned ? &pinnedArena_ : use == Use::kManaged ? &managedArena_ : &deviceArena_;
}

void Heap::add(Region region) {
  const Slice& slice = region.rest;
  if (isManaged(region.use)) region.advice = std::make_shared<Advice>();
  if (region.onHost()) {
    byHostAddress_.emplace(region.hostAddress(), region);
    if (region.hostAddress() != slice.address()) ++withTwoAddresses_;
  }
  // A CPU device's addresses are the host's own.
  region.unambiguous = slice.buffer->shadow != nullptr || device_.snapshot().isCpu();
  byDeviceAddress_.emplace(slice.address(), region);
  ++allocationChanges;
}

Result<Region> Heap::remove(Use use, const void* pointer) {
  const auto region =
      findIn(liesOnHost(use) ? byHostAddress_ : byDeviceAddress_, reinterpret_cast<uint64_t>(pointer));
  if (!region || !region->atStart || region->use != use) {
    return Error{concat(pointer, " did not come from ", use == Use::kPinned ? "cudaMallocHost" : "cudaMalloc",
                        ", or was freed before"),
                 cudaErrorInvalidValue};
  }
  byDeviceAddress_.erase(region->rest.address());
  ++allocationChanges;
  if (sanitized_) freed_.push_front({region->rest.address(), region->rest.bytes, use, true});
  if (freed_.size() > kRememberedFrees) freed_.pop_back();
  if (region->onHost()) {
    byHostAddress_.erase(region->hostAddress());
    if (region->hostAddress() != region->rest.address()) --withTwoAddresses_;
  }
  return *region;
}

Result<Slice> Heap::allocate(Use use, uint64_t bytes, unsigned flags) {
  const std::lock_guard lock(mutex_);
  Result<Slice> room = arenaOf(use)->allocate(footprint(bytes));
  if (!room && !quarantine_.empty()) {
    releaseQuarantined(0);
    room = arenaOf(use)->allocate(footprint(bytes));
  }
  VULCU_TRY(room);
  const Slice slice = room->part(0, bytes);
  add({.rest = slice, .use = use, .flags = flags});
  return slice;
}

Status Heap::free(Use use, const void* pointer) {
  const std::lock_guard lock(mutex_);
  VULCU_LET(region, remove(use, pointer));
  if (region.ownBuffer) return {};
  if (!sanitized_) {
    arenaOf(use)->free(region.rest);
    return {};
  }
  // The newest stays whatever its size.
  releaseQuarantined(kQuarantineBytes);
  quarantinedBytes_ +=
      quarantine_.emplace_back(use, region.rest.part(0, footprint(region.rest.bytes))).second.bytes;
  return {};
}

void Heap::releaseQuarantined(uint64_t keptBytes) {
  for (; quarantinedBytes_ > keptBytes; quarantine_.pop_front()) {
    const auto& [use, slice] = quarantine_.front();
    quarantinedBytes_ -= slice.bytes;
    arenaOf(use)->free(slice);
  }
}

bool Heap::holds(uint64_t address) const {
  const std::lock_guard lock(mutex_);
  return deviceArena_.holds(address) || pinnedArena_.holds(address) || managedArena_.holds(address);
}

bool Heap::isOnlyForDevice(std::span<const abi::Touch> touches) const {
  if (device_.plan().exportsMemory) return false;
  const std::lock_guard lock(mutex_);
  return std::ranges::all_of(touches, [&](const abi::Touch& touch) {
    const vk::Buffer* buffer = deviceArena_.bufferAt(touch.first);
    return buffer != nullptr && buffer->host == nullptr && touch.end - buffer->address <= buffer->bytes;
  });
}

uint64_t Heap::footprint(uint64_t bytes) const {
  if (!sanitized_ || bytes > INT64_MAX) return bytes;
  return bytes + std::clamp(bytes, Arena::kAlignment, kWidestGap);
}

std::vector<Extent> Heap::extents(bool freed) const {
  const std::lock_guard lock(mutex_);
  std::vector<Extent> extents;
  extents.reserve(byDeviceAddress_.size());
  for (const auto& [address, region] : byDeviceAddress_)
    extents.push_back({address, region.rest.bytes, region.use});
  if (freed) extents.insert(extents.end(), freed_.begin(), freed_.end());
  return extents;
}

void Heap::adopt(Use use, std::shared_ptr<const vk::Buffer> buffer, uint64_t offset, uint64_t bytes,
                 unsigned flags) {
  adopt({.rest = {buffer.get(), offset, bytes}, .use = use, .flags = flags, .ownBuffer = std::move(buffer)});
}

void Heap::adopt(Region region) {
  const std::lock_guard lock(mutex_);
  add(std::move(region));
}

Result<Slice> Heap::lend(uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  return deviceArena_.allocate(bytes);
}

void Heap::takeBack(uint64_t address, uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  deviceArena_.free(deviceArena_.sliceAt(address, bytes));
}

void Heap::enter(uint64_t address, uint64_t bytes, Pool* pool) {
  const std::lock_guard lock(mutex_);
  add({.rest = deviceArena_.sliceAt(address, bytes), .pool = pool});
}

Result<Region> Heap::withdraw(const void* pointer) {
  const std::lock_guard lock(mutex_);
  return remove(Use::kDevice, pointer);
}

std::optional<Region> Heap::find(const void* pointer) const {
  const std::lock_guard lock(mutex_);
  const auto address = reinterpret_cast<uint64_t>(pointer);
  if (auto pinned = findIn(byHostAddress_, address)) return pinned;
  return findIn(byDeviceAddress_, address);
}

std::optional<Region> Heap::findOverlap(const void* host, uint64_t bytes) const {
  const std::lock_guard lock(mutex_);
  const auto address = reinterpret_cast<uint64_t>(host);
  if (auto around = findIn(byHostAddress_, address)) return around;
  const auto next = byHostAddress_.lower_bound(address);
  if (next == byHostAddress_.end() || next->first - address >= bytes) return std::nullopt;
  return next->second;
}

bool Heap::overlaps(uint64_t address, uint64_t bytes) const {
  const std::lock_guard lock(mutex_);
  return findIn(byDeviceAddress_, address) ||
         byDeviceAddress_.lower_bound(address) != byDeviceAddress_.lower_bound(address + bytes);
}

void Heap::releaseKept() {
  const std::lock_guard lock(mutex_);
  releaseQuarantined(0);
  deviceArena_.releaseEmptyBlocks(0);
}

uint64_t Heap::freeBytes() const {
  const std::lock_guard lock(mutex_);
  const uint64_t total = device_.heapBytes();
  const uint64_t held = deviceArena_.heldBytes();
  // With only one heap, host memory comes out of it too.
  const uint64_t onHost = device_.snapshot().memory.memoryHeapCount == 1
                              ? pinnedArena_.heldBytes() + managedArena_.heldBytes()
                              : 0;
  const uint64_t unclaimed = device_.availableBytes().value_or(total - std::min(total, held + onHost));
  return std::min(total, unclaimed + held - deviceArena_.usedBytes());
}

}  // namespace vulcu::runtime
