#include "cudart/copies.h"

#include "base/text.h"
#include "runtime/graph/capture.h"
#include "runtime/memory/transfer.h"
#include "runtime/streams.h"

namespace vulcu::cudart {
namespace {

using runtime::Blocking;

Status copyOrCapture(const runtime::StreamRef& stream, Blocking blocking, void* to, const void* from,
                     size_t bytes, cudaMemcpyKind kind) {
  if (runtime::isCapturing(stream) && blocking == Blocking::kNo && bytes != 0)
    return runtime::captureWork(stream, runtime::copyWork(*stream.context, to, from, bytes, kind));
  return runtime::copy(stream, to, from, bytes, kind, blocking);
}

Status copyIn(cudaStream_t handle, Blocking blocking, void* to, const void* from, size_t bytes,
              cudaMemcpyKind kind) {
  VULCU_LET(stream, runtime::findStream(handle));
  return copyOrCapture(stream, blocking, to, from, bytes, kind);
}

Status fillIn(cudaStream_t handle, Blocking blocking, void* to, int value, size_t bytes) {
  VULCU_LET(stream, runtime::findStream(handle));
  if (runtime::isCapturing(stream) && blocking == Blocking::kNo)
    return runtime::captureFill(stream, {to, bytes, bytes, 1}, static_cast<uint8_t>(value), {bytes, 1, 1});
  return runtime::fill(stream, to, static_cast<uint8_t>(value), bytes, blocking);
}

Status toSymbolIn(cudaStream_t handle, Blocking blocking, const void* symbol, const void* from, size_t bytes,
                  size_t offset, cudaMemcpyKind kind) {
  VULCU_LET(stream, runtime::findStream(handle));
  VULCU_LET(to, symbolRange(*stream.context, symbol, bytes, offset, kind, cudaMemcpyHostToDevice));
  return copyOrCapture(stream, blocking, to, from, bytes, kind);
}

Status fromSymbolIn(cudaStream_t handle, Blocking blocking, void* to, const void* symbol, size_t bytes,
                    size_t offset, cudaMemcpyKind kind) {
  VULCU_LET(stream, runtime::findStream(handle));
  VULCU_LET(from, symbolRange(*stream.context, symbol, bytes, offset, kind, cudaMemcpyDeviceToHost));
  return copyOrCapture(stream, blocking, to, from, bytes, kind);
}

}  // namespace

Result<void*> symbolRange(runtime::Context& context, const void* symbol, size_t bytes, size_t offset,
                          cudaMemcpyKind kind, cudaMemcpyKind hostKind) {
  VULCU_LET(variable, context.loader.variable(symbol));
  if (offset > variable.bytes || bytes > variable.bytes - offset) {
    return invalid(concat(bytes, " bytes at offset ", offset, " do not fit a variable of ", variable.bytes));
  }
  if (kind != hostKind && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault) {
    return Error{"the variable is on the device", cudaErrorInvalidMemcpyDirection};
  }
  return reinterpret_cast<void*>(variable.address() + offset);
}

Status api::cudaMemcpy(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copyIn(cudaStreamLegacy, Blocking::kYes, to, from, bytes, kind);
}

Status api::cudaMemcpy_ptsz(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  return copyIn(cudaStreamPerThread, Blocking::kYes, to, from, bytes, kind);
}

Status api::cudaMemcpyAsync(void* to, const void* from, size_t bytes, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return copyIn(stream, Blocking::kNo, to, from, bytes, kind);
}

Status api::cudaMemcpyToSymbol(const void* symbol, const void* from, size_t bytes, size_t offset,
                               cudaMemcpyKind kind) {
  return toSymbolIn(cudaStreamLegacy, Blocking::kYes, symbol, from, bytes, offset, kind);
}

Status api::cudaMemcpyToSymbol_ptsz(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind) {
  return toSymbolIn(cudaStreamPerThread, Blocking::kYes, symbol, from, bytes, offset, kind);
}

Status api::cudaMemcpyToSymbolAsync(const void* symbol, const void* from, size_t bytes, size_t offset,
                                    cudaMemcpyKind kind, cudaStream_t stream) {
  return toSymbolIn(stream, Blocking::kNo, symbol, from, bytes, offset, kind);
}

Status api::cudaMemcpyFromSymbol(void* to, const void* symbol, size_t bytes, size_t offset,
                                 cudaMemcpyKind kind) {
  return fromSymbolIn(cudaStreamLegacy, Blocking::kYes, to, symbol, bytes, offset, kind);
}

Status api::cudaMemcpyFromSymbol_ptsz(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind) {
  return fromSymbolIn(cudaStreamPerThread, Blocking::kYes, to, symbol, bytes, offset, kind);
}

Status api::cudaMemcpyFromSymbolAsync(void* to, const void* symbol, size_t bytes, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return fromSymbolIn(stream, Blocking::kNo, to, symbol, bytes, offset, kind);
}

Status api::cudaMemset(void* to, int value, size_t bytes) {
  return fillIn(cudaStreamLegacy, Blocking::kYes, to, value, bytes);
}

Status api::cudaMemset_ptsz(void* to, int value, size_t bytes) {
  return fillIn(cudaStreamPerThread, Blocking::kYes, to, value, bytes);
}

Status api::cudaMemsetAsync(void* to, int value, size_t bytes, cudaStream_t stream) {
  return fillIn(stream, Blocking::kNo, to, value, bytes);
}

}  // namespace vulcu::cudart
