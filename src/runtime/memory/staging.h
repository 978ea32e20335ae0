#pragma once

#include <deque>
#include <mutex>

#include "runtime/memory/box.h"
#include "runtime/schedule/scheduler.h"

namespace vulcu::runtime {

// Copies between pageable memory and the device, through buffers that both can reach. Long copies go in
// pieces, so that the host fills or empties one while the device moves another. Thread-safe.
class Staging {
 public:
  Staging(const vk::Device& device, Scheduler& scheduler);

  // Returns once `from` has been read.
  Status upload(Stream& stream, const Slice& to, const std::byte* from);
  // Returns once `to` has been written.
  Status download(Stream& stream, std::byte* to, const Slice& from);

  // The same for a box in pageable memory, which goes in parts. `move` enqueues the device's copy of one
  // part, from or to the staging buffer that holds it without gaps.
  using MovePart = std::function<Status(const PitchedSlice& packed, const BoxPart& part)>;
  Status uploadBox(Stream& stream, const PitchedPointer& from, const cudaExtent& size, const MovePart& move);
  Status downloadBox(Stream& stream, const PitchedPointer& to, const cudaExtent& size, const MovePart& move);

 private:
  struct Piece {
    Slice slice;
    std::shared_ptr<Marker> copied;  // by the device
  };
  using Pieces = std::deque<Piece>;

  // Releases the pieces that the copy leaves behind when it fails.
  template <typename Function>
  Status withPieces(Function copy) {
    Pieces pending;
    Status status = copy(pending);
    for (Piece& piece : pending) release(std::move(piece));
    return status;
  }

  Result<Slice> acquire(uint64_t bytes);
  void release(Piece piece);
  Status transfer(Stream& stream, const Slice& to, const Slice& from, Piece& piece);
  Status movePart(Stream& stream, const MovePart& move, const BoxPart& part, Piece& piece);
  Status uploadPieces(Stream& stream, const Slice& to, const std::byte* from, Pieces& pending);
  Status downloadPieces(Stream& stream, std::byte* to, const Slice& from, Pieces& pending);

  const vk::Device& device_;
  Scheduler& scheduler_;
  std::mutex mutex_;  // guards all below
  Arena arena_;
  std::deque<Piece> inFlight_;
  uint64_t inFlightBytes_ = 0;
};

inline Copy copyBetween(const Slice& to, const Slice& from) {
  const bool toHost = to.buffer->host != nullptr;
  const bool fromHost = from.buffer->host != nullptr;
  return {to.handle(),
          from.handle(),
          {.srcOffset = from.offset, .dstOffset = to.offset, .size = from.bytes},
          toHost == fromHost ? Copy::kWithin
          : toHost           ? Copy::kToHost
                             : Copy::kToDevice};
}

}  // namespace vulcu::runtime
