#include "runtime/memory/staging.h"

#include <cstring>
#include <future>
#include <thread>
#include <vector>

#include "base/numbers.h"
#include "base/streaming_copy.h"
#include "vk/staging_memory.h"

namespace vulcu::runtime {
namespace {

// An upload waits for the device only when it is this far ahead of it.
constexpr uint64_t kMaxInFlightBytes = 16 * kMiB;
constexpr size_t kDownloadsInFlight = 2;
// A download of this size would not stay in the host's cache anyway.
constexpr uint64_t kSmallestStreamedBytes = 32 * kMiB;
constexpr unsigned kMaxLanes = 8;
constexpr uint64_t kSmallestLaneBytes = 2 * kMiB;  // pays for starting a thread

// Large enough that lanes seldom meet at the queue, and small enough to stay in the host's cache.
uint64_t pieceBytes(uint64_t total) {
  return std::clamp(roundUp(total / 2, 64 * kKiB), 256 * kKiB, 2 * kMiB);
}

// One core moves a fraction of what the bus carries, so a long copy is cut into lanes, each with a thread.
// Calls copy(offset, length) for each.
template <typename Function>
Status inLanes(const vk::Plan& plan, uint64_t bytes, Function copy) {
  if (bytes < 2 * kSmallestLaneBytes || !plan.has(vk::Capability::kThreadedCopies)) return copy(0, bytes);
  static const uint64_t mostLanes = std::clamp(std::thread::hardware_concurrency(), 1U, kMaxLanes);
  const uint64_t step = roundUp(divideUp(bytes, std::min(mostLanes, bytes / kSmallestLaneBytes)), 4 * kKiB);
  std::vector<std::future<Status>> others;
  for (uint64_t offset = step; offset < bytes; offset += step) {
    others.push_back(std::async(copy, offset, std::min(step, bytes - offset)));
  }
  VULCU_TRY(copy(0, std::min(step, bytes)));
  for (std::future<Status>& other : others) VULCU_TRY(other.get());
  return {};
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

Status Staging::uploadPieces(Stream& stream, const Slice& to, const std::byte* from) {
  const uint64_t step = pieceBytes(to.bytes);
  for (uint64_t done = 0; done < to.bytes; done += step) {
    VULCU_LET(slice, acquire(std::min(step, to.bytes - done)));
    std::memcpy(slice.host(), from + done, slice.bytes);
    Piece piece{slice};
    Status status = vk::flush(device_, *slice.buffer, slice.offset, slice.bytes);
    if (status) status = transfer(stream, to.part(done, slice.bytes), slice, piece);
    release(std::move(piece));
    VULCU_TRY(status);
    if (to.bytes > step) scheduler_.flush();
  }
  return {};
}

Status Staging::downloadPieces(Stream& stream, std::byte* to, const Slice& from, bool streams,
                               std::deque<Piece>& pending) {
  const uint64_t step = pieceBytes(from.bytes);
  for (uint64_t asked = 0, done = 0; done < from.bytes;) {
    while (asked < from.bytes && pending.size() < kDownloadsInFlight) {
      VULCU_LET(slice, acquire(std::min(step, from.bytes - asked)));
      VULCU_TRY(transfer(stream, slice, from.part(asked, slice.bytes), pending.emplace_back(Piece{slice})));
      scheduler_.flush();
      asked += slice.bytes;
    }
    Piece& piece = pending.front();
    VULCU_TRY(scheduler_.wait(*piece.copied));
    VULCU_TRY(vk::invalidate(device_, *piece.slice.buffer, piece.slice.offset, piece.slice.bytes));
    if (streams) {
      streamingCopy(to + done, piece.slice.host(), piece.slice.bytes);
    } else {
      std::memcpy(to + done, piece.slice.host(), piece.slice.bytes);
    }
    done += piece.slice.bytes;
    release(std::move(piece));
    pending.pop_front();
  }
  return {};
}

Status Staging::upload(Stream& stream, const Slice& to, const std::byte* from) {
  return inLanes(device_.plan(), to.bytes, [&](uint64_t offset, uint64_t length) {
    return uploadPieces(stream, to.part(offset, length), from + offset);
  });
}

Status Staging::download(Stream& stream, std::byte* to, const Slice& from) {
  const bool streams =
      from.bytes >= kSmallestStreamedBytes && device_.plan().has(vk::Capability::kStreamingStores);
  return inLanes(device_.plan(), from.bytes, [&](uint64_t offset, uint64_t length) {
    std::deque<Piece> pending;
    Status status = downloadPieces(stream, to + offset, from.part(offset, length), streams, pending);
    for (Piece& piece : pending) release(std::move(piece));
    return status;
  });
}

}  // namespace vulcu::runtime
