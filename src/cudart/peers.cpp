// Peer access makes one pointer valid on two devices, which Vulkan allows only within a device group. Copies
// between devices need no such access.
#include "base/text.h"
#include "cudart/api.h"
#include "runtime/graph/capture.h"
#include "runtime/image/array_transfer.h"
#include "runtime/memory/box_transfer.h"
#include "runtime/process.h"
#include "runtime/streams.h"
#include "runtime/thread_state.h"

namespace vulcu::cudart {
namespace {

using runtime::Blocking;

Status checkPair(int device, int peer) {
  VULCU_TRY(runtime::deviceAt(device));
  VULCU_TRY(runtime::deviceAt(peer));
  if (device == peer) return Error{"a device is not its own peer", cudaErrorInvalidDevice};
  return {};
}

using runtime::contextAt;

Result<bool> reaches(int ordinal, int peerOrdinal) {
  VULCU_LET(device, runtime::deviceAt(ordinal));
  VULCU_LET(peer, runtime::deviceAt(peerOrdinal));
  if (device == peer || !device->adapter().group || device->adapter().group != peer->adapter().group)
    return false;
  VULCU_LET(own, device->context());
  VULCU_LET(other, peer->context());
  return own->device->reaches(*other->device);
}

// Says whether that changed anything. Vulkan itself needs no such step.
Result<bool> switchAccess(int peer, bool on) {
  VULCU_LET(own, runtime::currentContext());
  VULCU_LET(other, contextAt(peer));
  const uint32_t bit = other->device->memberMask();
  return ((on ? ~own->enabledPeers.fetch_or(bit) : own->enabledPeers.fetch_and(~bit)) & bit) != 0;
}

Status copyIn(cudaStream_t handle, Blocking blocking, const cudaMemcpy3DPeerParms* peer) {
  if (peer == nullptr) return invalid("the parameters are null");
  VULCU_LET(stream, runtime::findStream(handle));
  VULCU_LET(target, contextAt(peer->dstDevice));
  VULCU_LET(source, contextAt(peer->srcDevice));
  const cudaMemcpy3DParms box{peer->srcArray, peer->srcPos, peer->srcPtr, peer->dstArray,
                              peer->dstPos,   peer->dstPtr, peer->extent, cudaMemcpyDeviceToDevice};
  if (runtime::isEmpty(box.extent)) return stream.context->scheduler.health();
  if (runtime::isCapturing(stream))
    return runtime::captureWork(stream, runtime::copyWork(*stream.context, box));
  // CUDA puts the blocking form behind all the work of the devices that take part.
  if (blocking == Blocking::kYes) {
    for (runtime::Context* context : {stream.context, target, source}) {
      VULCU_TRY(runtime::admitDeviceWait(*context));
      VULCU_TRY(context->synchronize());
    }
  }
  if (box.srcArray != nullptr || box.dstArray != nullptr) {
    VULCU_LET(copy, runtime::arrayCopyOf(box));
    return runtime::copyArrayBox(stream, copy, blocking);
  }
  VULCU_LET(from, runtime::locateBox(box.srcPtr, box.srcPos, box.extent));
  VULCU_LET(to, runtime::locateBox(box.dstPtr, box.dstPos, box.extent));
  return runtime::copyBox(stream, to, from, box.extent, box.kind, blocking, {target, source});
}

Status copyRunIn(cudaStream_t handle, Blocking blocking, void* to, int target, const void* from, int source,
                 size_t bytes) {
  const cudaMemcpy3DPeerParms box{.srcPtr = {const_cast<void*>(from), bytes, bytes, 1},
                                  .srcDevice = source,
                                  .dstPtr = {to, bytes, bytes, 1},
                                  .dstDevice = target,
                                  .extent = {bytes, 1, 1}};
  return copyIn(handle, blocking, &box);
}

}  // namespace

Status api::cudaDeviceCanAccessPeer(int* canAccess, int device, int peer) {
  return deliver(canAccess, reaches(device, peer));
}

Status api::cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  if (flags != cudaPeerAccessDefault) return invalid("the flags must be 0");
  VULCU_TRY(checkPair(runtime::threadState().device, peer));
  VULCU_LET(possible, reaches(runtime::threadState().device, peer));
  if (!possible)
    return Error{"kernels reach another device's memory only within an opened group; copies always do",
                 cudaErrorPeerAccessUnsupported};
  VULCU_LET(changed, switchAccess(peer, true));
  if (changed) return {};
  return Error{concat("access to device ", peer, " is enabled already"), cudaErrorPeerAccessAlreadyEnabled};
}

Status api::cudaDeviceDisablePeerAccess(int peer) {
  VULCU_LET(possible, reaches(runtime::threadState().device, peer));
  VULCU_LET(changed, possible ? switchAccess(peer, false) : false);
  if (changed) return {};
  return Error{concat("access to device ", peer, " is not enabled"), cudaErrorPeerAccessNotEnabled};
}

Status api::cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int source, int target) {
  VULCU_TRY(checkPair(source, target));
  if (attribute < cudaDevP2PAttrPerformanceRank || attribute > cudaDevP2PAttrCudaArrayAccessSupported)
    return invalid(concat(static_cast<int>(attribute), " is not a cudaDeviceP2PAttr"));
  return deliver(value, attribute == cudaDevP2PAttrAccessSupported ? reaches(source, target) : false);
}

Status api::cudaMemcpyPeer(void* to, int target, const void* from, int source, size_t bytes) {
  return copyRunIn(cudaStreamLegacy, Blocking::kYes, to, target, from, source, bytes);
}

Status api::cudaMemcpyPeerAsync(void* to, int target, const void* from, int source, size_t bytes,
                                cudaStream_t stream) {
  return copyRunIn(stream, Blocking::kNo, to, target, from, source, bytes);
}

Status api::cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms* box) {
  return copyIn(cudaStreamLegacy, Blocking::kYes, box);
}

Status api::cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms* box, cudaStream_t stream) {
  return copyIn(stream, Blocking::kNo, box);
}

}  // namespace vulcu::cudart
