#include "runtime/image/array_transfer.h"

#include <vector>

#include "base/numbers.h"
#include "base/text.h"
#include "runtime/memory/transfer_end.h"
#include "runtime/native/chosen_memory.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

uint32_t elementBytes(const ArrayCorner& corner) { return corner.array.shape.format.bytes(); }
uint64_t rowBytes(const ArrayCorner& corner) {
  return corner.array.shape.extent.width * elementBytes(corner);
}

Status checkBox(const BoxCorner& end, const cudaExtent& size, Claim claim, unsigned usage) {
  const auto* corner = std::get_if<ArrayCorner>(&end);
  if (corner == nullptr) return {};
  VULCU_TRY(checkUsage(*corner->array.context, corner->array, usage));
  if (claim == Claim::kHost) return Error{"an array is on the device", cudaErrorInvalidMemcpyDirection};
  const auto [x, y, z] = corner->position;
  const VkExtent3D room = corner->array.shape.size();
  if (!liesWithin(x, size.width, rowBytes(*corner)) || !liesWithin(y, size.height, room.height) ||
      !liesWithin(z, size.depth, room.depth)) {
    return invalid(concat(size.width, "x", size.height, "x", size.depth, " bytes at ", x, ",", y, ",", z,
                          " do not fit an array of ", rowBytes(*corner), "x", room.height, "x", room.depth));
  }
  if (x % elementBytes(*corner) != 0 || size.width % elementBytes(*corner) != 0)
    return invalid(
        concat("a copy takes whole elements of an array, here of ", elementBytes(*corner), " bytes"));
  return {};
}

// The image's side of a command. Vulkan counts layers apart from depth.
VkBufferImageCopy inImage(const ArrayCorner& corner, const BoxPart& part) {
  const auto narrow = [](uint64_t count) { return static_cast<uint32_t>(count); };
  const uint32_t element = elementBytes(corner);
  const uint32_t z = narrow(corner.position.z + part.position.z);
  const uint32_t depth = narrow(part.size.depth);
  const bool volume = corner.array.shape.isVolume();
  return {.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, corner.array.firstLevel, volume ? 0 : z,
                               volume ? 1 : depth},
          .imageOffset = {static_cast<int32_t>((corner.position.x + part.position.x) / element),
                          static_cast<int32_t>(corner.position.y + part.position.y),
                          static_cast<int32_t>(volume ? z : 0)},
          .imageExtent = {narrow(part.size.width / element), narrow(part.size.height), volume ? depth : 1}};
}

ImageCommand withBuffer(ImageCommand::Kind way, const ArrayCorner& corner, const PitchedSlice& linear,
                        const BoxPart& part) {
  VkBufferImageCopy box = inImage(corner, part);
  box.bufferOffset = linear.span.offset;
  if (!linear.pitches.packs(part.size)) {
    box.bufferRowLength = linear.pitches.row / elementBytes(corner);
    if (part.size.depth > 1) box.bufferImageHeight = linear.pitches.slice / linear.pitches.row;
  }
  return {.kind = way, .image = corner.array.image, .box = box, .buffer = linear.span.handle()};
}

// Between an array and memory that the host reaches, in a stream of the array's device.
Status stage(Stream& stream, ImageCommand::Kind way, const ArrayCorner& corner, const PitchedPointer& host,
             const cudaExtent& size) {
  Context& context = *corner.array.context;
  const auto move = [&](const PitchedSlice& packed, const BoxPart& part) {
    return context.scheduler.enqueue(stream, withBuffer(way, corner, packed, part));
  };
  return way == ImageCommand::kFromBuffer ? context.staging.uploadBox(stream, host, size, move)
                                          : context.staging.downloadBox(stream, host, size, move);
}

// For what no one command can copy: other devices' memory, and elements that do not line up. It finishes
// before it returns.
Status copyThroughHost(const StreamRef& stream, const BoxCorner& to, const BoxCorner& from,
                       const cudaExtent& size) {
  VULCU_TRY(stream.wait());
  std::vector<std::byte> bounce(volumeOf(size));
  const PitchedPointer middle{bounce.data(), Pitches::packed(size)};
  const auto pass = [&](ImageCommand::Kind way, const BoxCorner& end) -> Status {
    const bool reads = way == ImageCommand::kToBuffer;
    if (const auto* pointer = std::get_if<PitchedPointer>(&end)) {
      VULCU_TRY(copyBox(stream, reads ? middle : *pointer, reads ? *pointer : middle, size,
                        reads ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice, Blocking::kYes));
      return stream.wait();
    }
    const auto& corner = std::get<ArrayCorner>(end);
    Scheduler& scheduler = corner.array.context->scheduler;
    Stream& own = corner.array.context == stream.context ? *stream : scheduler.legacyStream();
    VULCU_TRY(stage(own, way, corner, middle, size));
    return scheduler.wait(own);
  };
  VULCU_TRY(pass(ImageCommand::kToBuffer, from));
  return pass(ImageCommand::kFromBuffer, to);
}

Status copyBetweenArrays(const StreamRef& stream, const ArrayCorner& to, const ArrayCorner& from,
                         const cudaExtent& size, Blocking blocking) {
  if (to.array.context != stream.context || from.array.context != stream.context ||
      elementBytes(to) != elementBytes(from))
    return copyThroughHost(stream, to, from, size);
  const VkBufferImageCopy source = inImage(from, {{}, size});
  ImageCommand command{.kind = ImageCommand::kFromImage,
                       .image = to.array.image,
                       .box = inImage(to, {{}, size}),
                       .source = from.array.image,
                       .sourceLayers = source.imageSubresource,
                       .sourceOffset = source.imageOffset};
  command.box.imageExtent.depth = std::max(command.box.imageExtent.depth, source.imageExtent.depth);
  return leaveRunning(stream, blocking, stream.enqueue(command));
}

Status copyWithPointer(const StreamRef& stream, ImageCommand::Kind way, const ArrayCorner& corner,
                       const PitchedPointer& pointer, const cudaExtent& size, Claim claim,
                       Blocking blocking) {
  Context& context = *corner.array.context;
  const bool uploads = way == ImageCommand::kFromBuffer;
  VULCU_LET(end, resolve(context, pointer.start, pointer.pitches.spanOf(size), claim,
                         uploads ? Role::kSource : Role::kTarget));
  if (&context == stream.context && end.context == &context &&
      linesUp(corner, end.slice.offset, pointer.pitches, size)) {
    const ImageCommand command = withBuffer(way, corner, {end.slice, pointer.pitches}, {{}, size});
    VULCU_TRY(leaveRunning(stream, blocking, stream.enqueue(command)));
    return blocking == Blocking::kYes && !end.onDevice() ? stream.wait() : Status();
  }
  if (end.onDevice())
    return uploads ? copyThroughHost(stream, corner, pointer, size)
                   : copyThroughHost(stream, pointer, corner, size);

  // Earlier work in the stream may still be writing the source.
  const bool foreign = &context != stream.context;
  if (foreign || end.context != nullptr || (uploads && blocking == Blocking::kYes)) VULCU_TRY(stream.wait());
  Stream& own = foreign ? context.scheduler.legacyStream() : *stream;
  VULCU_TRY(leaveRunning(stream, blocking, stage(own, way, corner, {end.host, pointer.pitches}, size)));
  return foreign ? context.scheduler.wait(own) : Status();
}

// The largest box with which a run can go on. Arrays of different widths take it a row at a time.
cudaExtent nextOfRun(const BoxCorner& to, const BoxCorner& from, size_t bytes) {
  cudaExtent size{bytes, SIZE_MAX, 1};
  const std::array corners = {std::get_if<ArrayCorner>(&to), std::get_if<ArrayCorner>(&from)};
  for (const ArrayCorner* corner : corners) {
    if (corner != nullptr) size.width = std::min<size_t>(size.width, rowBytes(*corner) - corner->position.x);
  }
  for (const ArrayCorner* corner : corners) {
    if (corner != nullptr)
      size.height = std::min(size.height, size.width == rowBytes(*corner) ? bytes / size.width : 1);
  }
  return size;
}

Status checkRun(const BoxCorner& end, size_t bytes) {
  const auto* corner = std::get_if<ArrayCorner>(&end);
  if (corner == nullptr) return {};
  const auto [x, y, z] = corner->position;
  const uint32_t rows = corner->array.shape.size().height;
  if (x < rowBytes(*corner) && y < rows && bytes <= (rows - y) * rowBytes(*corner) - x &&
      bytes % elementBytes(*corner) == 0)
    return {};
  return invalid(
      concat(bytes, " bytes at ", x, ",", y, " do not fit an array of ", rowBytes(*corner), "x", rows));
}

Status check(const ArrayCopy& copy) {
  VULCU_LET(claims, claimsOf(copy.kind));
  if (isEmpty(copy.size)) return {};
  VULCU_TRY(checkBox(copy.from, copy.size, claims.first, vulcuUsageCopySource));
  return checkBox(copy.to, copy.size, claims.second, vulcuUsageCopyTarget);
}

}  // namespace

bool linesUp(const ArrayCorner& corner, uint64_t offset, const Pitches& pitches, const cudaExtent& size) {
  return offset % elementBytes(corner) == 0 &&
         (pitches.packs(size) || pitches.row % elementBytes(corner) == 0);
}

Status copyArrayBox(const StreamRef& stream, const ArrayCopy& copy, Blocking blocking) {
  VULCU_TRY(check(copy));
  const auto& [to, from, size, kind] = copy;
  if (isEmpty(size)) return stream.context->scheduler.health();
  VULCU_LET(claims, claimsOf(kind));
  if (const auto* source = std::get_if<PitchedPointer>(&from))
    return copyWithPointer(stream, ImageCommand::kFromBuffer, std::get<ArrayCorner>(to), *source, size,
                           claims.first, blocking);
  if (const auto* target = std::get_if<PitchedPointer>(&to))
    return copyWithPointer(stream, ImageCommand::kToBuffer, std::get<ArrayCorner>(from), *target, size,
                           claims.second, blocking);
  return copyBetweenArrays(stream, std::get<ArrayCorner>(to), std::get<ArrayCorner>(from), size, blocking);
}

Status forEachBoxOfRun(ArrayCopy run, const std::function<Status(const ArrayCopy&)>& copy) {
  size_t bytes = run.size.width;
  if (bytes == 0) return copy(run);
  VULCU_TRY(checkRun(run.to, bytes));
  VULCU_TRY(checkRun(run.from, bytes));
  for (; bytes != 0; bytes -= volumeOf(run.size)) {
    run.size = nextOfRun(run.to, run.from, bytes);
    for (BoxCorner* end : {&run.to, &run.from}) {
      if (auto* pointer = std::get_if<PitchedPointer>(end)) pointer->pitches = Pitches::packed(run.size);
    }
    VULCU_TRY(copy(run));
    for (BoxCorner* end : {&run.to, &run.from}) {
      if (auto* corner = std::get_if<ArrayCorner>(end)) {
        const uint64_t reached = corner->position.x + volumeOf(run.size);
        corner->position = {reached % rowBytes(*corner), corner->position.y + reached / rowBytes(*corner), 0};
      } else {
        *end = std::get<PitchedPointer>(*end).at({volumeOf(run.size), 0, 0});
      }
    }
  }
  return {};
}

Result<ArrayCopy> arrayCopyOf(const cudaMemcpy3DParms& box) {
  VULCU_LET(leading, findArray(box.srcArray != nullptr ? box.srcArray : box.dstArray));
  const uint32_t element = leading.shape.format.bytes();
  const auto inBytes = [&](size_t elements) { return Pitches{element}.offsetOf({0, elements, 0}); };
  const cudaExtent size{inBytes(box.extent.width), box.extent.height, box.extent.depth};
  const auto cornerOf = [&](cudaArray_const_t handle, const cudaPitchedPtr& memory,
                            const cudaPos& at) -> Result<BoxCorner> {
    if (handle == nullptr) {
      // CUDA counts this position in the array's elements too, though it documents bytes.
      VULCU_LET(pointer,
                isEmpty(size) ? PitchedPointer() : locateBox(memory, {inBytes(at.x), at.y, at.z}, size));
      return BoxCorner(pointer);
    }
    if (memory.ptr != nullptr) return invalid("each side of a copy is either an array or a pointer");
    VULCU_LET(array, findArray(handle));
    if (array.shape.format.bytes() != element)
      return invalid("the elements of the two arrays differ in size");
    return BoxCorner(ArrayCorner{array, {inBytes(at.x), at.y, at.z}});
  };
  VULCU_LET(from, cornerOf(box.srcArray, box.srcPtr, box.srcPos));
  VULCU_LET(to, cornerOf(box.dstArray, box.dstPtr, box.dstPos));
  const ArrayCopy copy{to, from, size, box.kind};
  VULCU_TRY(check(copy));
  return copy;
}

Result<cudaMemcpy3DParms> parametersOf(const ArrayCopy& copy) {
  VULCU_TRY(check(copy));
  cudaMemcpy3DParms box{.extent = copy.size, .kind = copy.kind};
  const auto describe = [&](const BoxCorner& end, cudaArray_t& handle, cudaPos& at, cudaPitchedPtr& memory) {
    if (const auto* corner = std::get_if<ArrayCorner>(&end)) {
      handle = static_cast<cudaArray_t>(corner->array.handle);
      at = {corner->position.x / elementBytes(*corner), corner->position.y, corner->position.z};
      box.extent.width = copy.size.width / elementBytes(*corner);
    } else {
      const auto& [start, pitches] = std::get<PitchedPointer>(end);
      memory = {start, pitches.row, copy.size.width,
                copy.size.depth > 1 ? pitches.slice / pitches.row : copy.size.height};
    }
  };
  describe(copy.from, box.srcArray, box.srcPos, box.srcPtr);
  describe(copy.to, box.dstArray, box.dstPos, box.dstPtr);
  return box;
}

}  // namespace vulcu::runtime
