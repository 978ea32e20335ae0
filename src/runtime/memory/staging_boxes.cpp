// Staging for boxes: the host packs or unpacks each part, and the device moves it as a whole.
#include "base/numbers.h"
#include "runtime/memory/staging.h"
#include "vk/staging_memory.h"

namespace vulcu::runtime {
namespace {

constexpr uint64_t kPartBytes = 2 * kMiB;
constexpr size_t kPartsInFlight = 3;

}  // namespace

Status Staging::movePart(Stream& stream, const MovePart& move, const BoxPart& part, Piece& piece) {
  VULCU_TRY(move({piece.slice, Pitches::packed(part.size)}, part));
  VULCU_LET(marker, scheduler_.mark(stream));
  piece.copied = std::move(marker);
  return {};
}

Status Staging::uploadBox(Stream& stream, const PitchedPointer& from, const cudaExtent& size,
                          const MovePart& move) {
  const std::vector<BoxPart> parts = cutBox(size, kPartBytes);
  for (const BoxPart& part : parts) {
    VULCU_LET(slice, acquire(volumeOf(part.size)));
    copyBoxOnHost({slice.host(), Pitches::packed(part.size)}, from.at(part.position), part.size);
    Piece piece{slice};
    Status status = vk::flush(device_, *slice.buffer, slice.offset, slice.bytes);
    if (status) status = movePart(stream, move, part, piece);
    release(std::move(piece));
    VULCU_TRY(status);
    if (parts.size() > 1) scheduler_.flush();
  }
  return {};
}

Status Staging::downloadBox(Stream& stream, const PitchedPointer& to, const cudaExtent& size,
                            const MovePart& move) {
  const std::vector<BoxPart> parts = cutBox(size, kPartBytes);
  return withPieces([&](Pieces& pending) -> Status {
    for (size_t done = 0; done < parts.size(); ++done) {
      while (done + pending.size() < parts.size() && pending.size() < kPartsInFlight) {
        const BoxPart& next = parts[done + pending.size()];
        VULCU_LET(slice, acquire(volumeOf(next.size)));
        VULCU_TRY(movePart(stream, move, next, pending.emplace_back(Piece{slice})));
        scheduler_.flush();
      }
      const BoxPart& part = parts[done];
      VULCU_TRY(scheduler_.wait(*pending.front().copied));
      const Slice& packed = pending.front().slice;
      VULCU_TRY(vk::invalidate(device_, *packed.buffer, packed.offset, packed.bytes));
      copyBoxOnHost(to.at(part.position), {packed.host(), Pitches::packed(part.size)}, part.size);
      release(std::move(pending.front()));
      pending.pop_front();
    }
    return {};
  });
}

}  // namespace vulcu::runtime
