#include "runtime/memory/staging.h"

#include "base/numbers.h"
#include "base/os.h"
#include "base/shared_copy.h"
#include "vk/staging_memory.h"

namespace vulcu::runtime {
namespace {

// An upload waits for the device only when it is this far ahead of it.
constexpr uint64_t kMaxInFlightBytes = 16 * kMiB;
// A download of this size would not stay in the host's cache anyway.
constexpr uint64_t kSmallestStreamedBytes = 32 * kMiB;
constexpr size_t kUploadsBeingFilled = 2;
constexpr size_t kDownloadsInFlight = 2;
// Enough to keep the bus busy while the helpers start.
constexpr size_t kSharedDownloadsInFlight = 6;
constexpr int kMostThreads = 8;
constexpr uint64_t kLeastBytesPerThread = 2 * kMiB;  // pays for starting it

// Large enough that a submission costs little beside it, and small enough to stay in the host's cache.
uint64_t pieceBytes(uint64_t total) {
  return std::clamp(roundUp(total / 2, 64 * kKiB), 256 * kKiB, 4 * kMiB);
}

// One core moves a fraction of what the bus carries.
size_t helpersFor(const vk::Plan& plan, uint64_t bytes) {
  if (bytes < 2 * kLeastBytesPerThread || !plan.has(vk::Capability::kThreadedCopies)) return 0;
  return std::min<uint64_t>(bytes / kLeastBytesPerThread, std::min(kMostThreads, os::usableProcessors())) - 1;
}

}  // namespace

Staging::Staging(const vk::Device& device, Scheduler& scheduler)
    : device_(device),
      scheduler_(scheduler),
      arena_([&device](uint64_t bytes) { return vk::allocateStaging(device, bytes); },
             device.plan().maxBufferBytes, 8 * kMaxInFlightBytes) {}

Result<Slice> Staging::acquire(uint64_t bytes) {
  std::unique_lock lock(mutex_);
  while (!inFlight_.empty()) {
    const bool full = inFlightBytes_ + bytes > kMaxInFlightBytes;
    // A piece that is held on the host may be waiting for this very thread.
    const auto place = !full ? inFlight_.begin() : std::ranges::find_if(inFlight_, [](const Piece& piece) {
      return piece.copied->placed.load();
    });
    if (place == inFlight_.end()) break;
    const Piece oldest = *place;  // NOLINT(performance-unnecessary-copy-initialization): the list changes
    if (oldest.copied->reached()) {
      arena_.free(oldest.slice);
      inFlightBytes_ -= oldest.slice.bytes;
      inFlight_.erase(place);
    } else if (full) {
      lock.unlock();
      VULCU_TRY(scheduler_.wait(*oldest.copied));
      lock.lock();
    } else {
      break;
    }
  }
  return arena_.allocate(bytes);
}

void Staging::release(Piece piece) {
  const std::lock_guard lock(mutex_);
  if (!piece.copied || piece.copied->reached()) {
    arena_.free(piece.slice);
  } else {
    inFlightBytes_ += piece.slice.bytes;
    inFlight_.push_back(std::move(piece));
  }
}

Status Staging::transfer(Stream& stream, const Slice& to, const Slice& from, Piece& piece) {
  VULCU_TRY(scheduler_.enqueue(stream, copyBetween(to, from)));
  VULCU_LET(marker, scheduler_.mark(stream));
  piece.copied = std::move(marker);
  return {};
}

Status Staging::uploadPieces(Stream& stream, const Slice& to, const std::byte* from, Pieces& pending) {
  const uint64_t step = pieceBytes(to.bytes);
  SharedCopy filling(to.bytes, step, {.helpers = helpersFor(device_.plan(), to.bytes)});
  for (uint64_t offered = 0, done = 0; done < to.bytes; done += step) {
    for (; offered < to.bytes && pending.size() < kUploadsBeingFilled; offered += step) {
      VULCU_LET(slice, acquire(std::min(step, to.bytes - offered)));
      pending.push_back({slice});
      filling.offer(slice.host(), from + offered);
    }
    filling.finishOldest();
    Piece& piece = pending.front();
    VULCU_TRY(vk::flush(device_, *piece.slice.buffer, piece.slice.offset, piece.slice.bytes));
    VULCU_TRY(transfer(stream, to.part(done, piece.slice.bytes), piece.slice, piece));
    if (to.bytes > step) scheduler_.flush();
    release(std::move(piece));
    pending.pop_front();
  }
  return {};
}

Status Staging::downloadPieces(Stream& stream, std::byte* to, const Slice& from, Pieces& pending) {
  const uint64_t step = pieceBytes(from.bytes);
  const size_t helpers = helpersFor(device_.plan(), from.bytes);
  const bool streams =
      from.bytes >= kSmallestStreamedBytes && device_.plan().has(vk::Capability::kStreamingStores);
  SharedCopy emptying(from.bytes, step, {.helpers = helpers, .streams = streams});
  const size_t mostPending = helpers == 0 ? kDownloadsInFlight : kSharedDownloadsInFlight;
  size_t beingEmptied = 0;
  for (uint64_t asked = 0, offered = 0; offered < from.bytes;) {
    for (; asked < from.bytes && pending.size() < mostPending; asked += step) {
      VULCU_LET(slice, acquire(std::min(step, from.bytes - asked)));
      VULCU_TRY(transfer(stream, slice, from.part(asked, slice.bytes), pending.emplace_back(Piece{slice})));
      scheduler_.flush();
    }
    const Piece& piece = pending[beingEmptied++];
    VULCU_TRY(scheduler_.wait(*piece.copied));
    VULCU_TRY(vk::invalidate(device_, *piece.slice.buffer, piece.slice.offset, piece.slice.bytes));
    emptying.offer(to + offered, piece.slice.host());
    offered += step;
    // Helpers keep a piece to work on while this thread waits for the next.
    for (const size_t kept = helpers != 0 && offered < from.bytes ? 1 : 0; beingEmptied > kept;
         --beingEmptied) {
      emptying.finishOldest();
      release(std::move(pending.front()));
      pending.pop_front();
    }
  }
  return {};
}

Status Staging::upload(Stream& stream, const Slice& to, const std::byte* from) {
  return withPieces([&](Pieces& pending) { return uploadPieces(stream, to, from, pending); });
}

Status Staging::download(Stream& stream, std::byte* to, const Slice& from) {
  return withPieces([&](Pieces& pending) { return downloadPieces(stream, to, from, pending); });
}

}  // namespace vulcu::runtime
