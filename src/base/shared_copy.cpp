#include "base/shared_copy.h"

#include <algorithm>
#include <cstring>

#include "base/numbers.h"
#include "base/streaming_copy.h"

namespace vulcu {
namespace {

// What a thread takes at a time: about 15 us of work.
constexpr size_t kChunkBytes = 128 * kKiB;
constexpr uint32_t kAbandoned = UINT32_MAX;

}  // namespace

SharedCopy::SharedCopy(size_t bytes, size_t pieceBytes, Options options)
    : bytes_(bytes),
      pieceBytes_(pieceBytes),
      options_(options),
      chunksInPiece_(divideUp(pieceBytes, kChunkBytes)),
      pieces_(divideUp(bytes, pieceBytes)) {
  helpers_.reserve(options.helpers);
}

SharedCopy::~SharedCopy() {
  offered_ = kAbandoned;
  offered_.notify_all();
}

void SharedCopy::offer(std::byte* to, const std::byte* from) {
  Piece& piece = pieces_[offered_];
  piece.to = to;
  piece.from = from;
  piece.chunksLeft = static_cast<uint32_t>(chunksInPiece_);
  ++offered_;
  offered_.notify_all();
  // One that cannot get a thread never runs, and the others do its part.
  while (helpers_.size() < options_.helpers) helpers_.push_back(std::async(&SharedCopy::help, this));
}

bool SharedCopy::copyChunkOfFirst(size_t pieces) {
  size_t chunk = nextChunk_;
  do {
    if (chunk >= pieces * chunksInPiece_) return false;
  } while (!nextChunk_.compare_exchange_weak(chunk, chunk + 1));
  const size_t index = chunk / chunksInPiece_;
  const size_t length = std::min(pieceBytes_, bytes_ - index * pieceBytes_);
  const size_t offset = std::min(length, chunk % chunksInPiece_ * kChunkBytes);
  const size_t bytes = std::min(kChunkBytes, length - offset);
  Piece& piece = pieces_[index];
  if (options_.streams) {
    streamingCopy(piece.to + offset, piece.from + offset, bytes);
  } else {
    std::memcpy(piece.to + offset, piece.from + offset, bytes);
  }
  if (--piece.chunksLeft == 0) piece.chunksLeft.notify_one();
  return true;
}

void SharedCopy::help() {
  for (uint32_t offered = offered_; offered != kAbandoned; offered = offered_) {
    if (copyChunkOfFirst(offered)) continue;
    if (offered == pieces_.size()) return;
    offered_.wait(offered);
  }
}

void SharedCopy::finishOldest() {
  const std::atomic<uint32_t>& chunksLeft = pieces_[finished_++].chunksLeft;
  for (uint32_t left = chunksLeft; left != 0; left = chunksLeft) {
    if (!copyChunkOfFirst(finished_)) chunksLeft.wait(left);
  }
}

}  // namespace vulcu
