#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <future>
#include <vector>

namespace vulcu {

// A long copy on the host, whose pieces can start one after another. All threads work on the oldest piece, so
// the last one ends soon after it is offered. Its owner calls it from one thread.
class SharedCopy {
 public:
  struct Options {
    size_t helpers = 0;    // threads beside the owner's, which start with the first piece
    bool streams = false;  // see streamingCopy
  };

  // All pieces but the last have `pieceBytes`.
  SharedCopy(size_t bytes, size_t pieceBytes, Options options);
  SharedCopy(const SharedCopy&) = delete;
  // Pieces that were offered and not finished are left in any state, and no longer touched.
  ~SharedCopy();

  // Lets the next piece start.
  void offer(std::byte* to, const std::byte* from);
  // Takes part in the oldest unfinished piece, and returns when all of it is written.
  void finishOldest();

 private:
  struct Piece {
    std::byte* to = nullptr;
    const std::byte* from = nullptr;
    std::atomic<uint32_t> chunksLeft = 0;  // taken or not
  };

  // Copies one chunk that no thread has taken, if the first so many pieces have one.
  bool copyChunkOfFirst(size_t pieces);
  void help();

  const size_t bytes_;
  const size_t pieceBytes_;
  const Options options_;
  const size_t chunksInPiece_;
  std::vector<Piece> pieces_;
  std::atomic<uint32_t> offered_ = 0;
  std::atomic<size_t> nextChunk_ = 0;
  size_t finished_ = 0;
  std::vector<std::future<void>> helpers_;  // last, so that they end first
};

}  // namespace vulcu
