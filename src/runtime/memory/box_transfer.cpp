#include "runtime/memory/box_transfer.h"

#include "base/numbers.h"
#include "base/text.h"
#include "runtime/memory/peer_transfer.h"

namespace vulcu::runtime {
namespace {

constexpr uint64_t kLargestPitch = INT_MAX;

Status upload(Context& context, Stream& stream, const PitchedSlice& to, const PitchedPointer& from,
              const cudaExtent& size) {
  return context.staging.uploadBox(stream, from, size, [&](const PitchedSlice& packed, const BoxPart& part) {
    return moveBox(context, stream, to.part(part), packed, part.size);
  });
}

Status download(Context& context, Stream& stream, const PitchedPointer& to, const PitchedSlice& from,
                const cudaExtent& size) {
  return context.staging.downloadBox(stream, to, size, [&](const PitchedSlice& packed, const BoxPart& part) {
    return moveBox(context, stream, packed, from.part(part), part.size);
  });
}

}  // namespace

Result<PitchedPointer> locateBox(const cudaPitchedPtr& memory, const cudaPos& position,
                                 const cudaExtent& size) {
  const bool usesSlices = size.depth > 1 || position.z != 0;
  const bool usesRows = usesSlices || size.height > 1 || position.y != 0;
  if (usesRows && (!liesWithin(position.x, size.width, memory.pitch) || memory.pitch > kLargestPitch)) {
    return Error{concat("a pitch of ", memory.pitch, " does not suit rows of ", size.width, " bytes at byte ",
                        position.x),
                 cudaErrorInvalidPitchValue};
  }
  if (usesSlices && !liesWithin(position.y, size.height, memory.ysize)) {
    return Error{concat(size.height, " rows at row ", position.y, " do not fit slices of ", memory.ysize),
                 cudaErrorInvalidValue};
  }
  const Pitches pitches{memory.pitch, Pitches{memory.pitch}.offsetOf({0, memory.ysize, 0})};
  if (memory.ptr == nullptr || !liesWithin(pitches.offsetOf(position), pitches.spanOf(size), INT64_MAX))
    return Error{"a pointer is null, or the box is larger than any memory", cudaErrorInvalidValue};
  return PitchedPointer{memory.ptr, pitches}.at(position);
}

Status copyBox(const StreamRef& stream, const PitchedPointer& to, const PitchedPointer& from,
               const cudaExtent& size, cudaMemcpyKind kind, Blocking blocking, Peers peers) {
  if (isEmpty(size) || (to.pitches.packs(size) && from.pitches.packs(size)))
    return copy(stream, to.start, from.start, volumeOf(size), kind, blocking, peers);
  Context& context = *stream.context;
  VULCU_LET(claims, claimsOf(kind));
  VULCU_LET(source, resolve(peers.from != nullptr ? *peers.from : context, from.start,
                            from.pitches.spanOf(size), claims.first, Role::kSource));
  VULCU_LET(target, resolve(peers.to != nullptr ? *peers.to : context, to.start, to.pitches.spanOf(size),
                            claims.second, Role::kTarget));
  const PitchedSlice fromSlice{source.slice, from.pitches};
  const PitchedSlice toSlice{target.slice, to.pitches};

  if (isManagedCopyInStream(context, target, source, blocking))
    return context.builtins.copyBox(*stream, toSlice, fromSlice, size);
  if (!source.onDevice() && !target.onDevice()) {
    VULCU_TRY(stream.wait());
    copyBoxOnHost({target.host, to.pitches}, {source.host, from.pitches}, size);
    return {};
  }
  if (source.isForeignTo(context) || target.isForeignTo(context)) {
    VULCU_LET(started, copyOnDevices(stream, {target, to.pitches}, {source, from.pitches}, size, blocking));
    if (started) return {};
    VULCU_TRY(stream.wait());
    std::vector<std::byte> bounce(source.onDevice() && target.onDevice() ? volumeOf(size) : 0);
    const PitchedPointer middle = !source.onDevice()   ? PitchedPointer{source.host, from.pitches}
                                  : !target.onDevice() ? PitchedPointer{target.host, to.pitches}
                                                       : PitchedPointer{bounce.data(), Pitches::packed(size)};
    if (source.onDevice())
      VULCU_TRY(download(*source.context, source.context->scheduler.legacyStream(), middle, fromSlice, size));
    if (!target.onDevice()) return {};
    VULCU_TRY(upload(*target.context, target.context->scheduler.legacyStream(), toSlice, middle, size));
    return target.context->scheduler.wait(target.context->scheduler.legacyStream());
  }
  if (target.context == nullptr) return download(context, *stream, to, fromSlice, size);
  if (source.context == nullptr) {
    // Earlier work in the stream, such as a host function, may still be writing the source.
    if (blocking == Blocking::kYes) VULCU_TRY(stream.wait());
    return leaveRunning(stream, blocking, upload(context, *stream, toSlice, from, size));
  }
  VULCU_TRY(leaveRunning(stream, blocking, context.builtins.copyBox(*stream, toSlice, fromSlice, size)));
  return blocking == Blocking::kYes && !(source.onDevice() && target.onDevice()) ? stream.wait() : Status();
}

Status fillBox(const StreamRef& stream, const PitchedPointer& to, uint32_t pattern, const cudaExtent& size,
               Blocking blocking) {
  const auto byte = static_cast<uint8_t>(pattern);
  if (isEmpty(size) || (to.pitches.packs(size) && pattern == repeated(byte)))
    return fill(stream, to.start, byte, volumeOf(size), blocking);
  VULCU_LET(target,
            resolve(*stream.context, to.start, to.pitches.spanOf(size), Claim::kDevice, Role::kTarget));
  return fillIn(stream, target, blocking, [&](Stream& where) {
    return target.context->builtins.fillBox(where, {target.slice, to.pitches}, pattern, size);
  });
}

}  // namespace vulcu::runtime
