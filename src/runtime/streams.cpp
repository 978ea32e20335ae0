#include "runtime/streams.h"

#include "base/text.h"
#include "runtime/graph/capture.h"
#include "runtime/handle_table.h"
#include "runtime/process.h"
#include "runtime/thread_state.h"

namespace vulcu::runtime {
namespace {

HandleTable<cudaStream_t, StreamRef>& streams() {
  static auto* const table = new HandleTable<cudaStream_t, StreamRef>(HandleKind::kStream);
  return *table;
}

Error unknownStream(cudaStream_t handle) {
  return {concat(handle, " is not a stream that the program created, or it was destroyed"),
          cudaErrorInvalidResourceHandle};
}

Result<StreamRef> ownStream() {
  ThreadState& thread = threadState();
  cudaStream_t& handle = thread.ownStreams[thread.device];
  if (auto known = streams().find(handle)) return *known;
  VULCU_LET(created, createStream(Stream::Kind::kBlocking));
  handle = created;
  return findStream(handle);
}

}  // namespace

Result<cudaStream_t> createStream(Stream::Kind kind, QueueRole role) {
  VULCU_LET(context, currentContext());
  VULCU_TRY(context->scheduler.health());
  if (role == QueueRole::kTransfer && context->device->queues().transfer == 0)
    return Error{"the device has no transfer queue", cudaErrorNotSupported};
  return streams().add({context, context->scheduler.makeStream(kind, role)});
}

Status destroyStream(cudaStream_t handle) {
  if (const auto known = streams().find(handle)) leaveCapture(**known);
  if (!streams().remove(handle)) return unknownStream(handle);
  return {};
}

void destroyStreamsOf(const Context& context) {
  streams().removeIf([&](const StreamRef& stream) { return stream.context == &context; });
}

Result<StreamRef> findStream(cudaStream_t handle) {
  if (handle == nullptr || handle == cudaStreamLegacy) {
    VULCU_LET(context, currentContext());
    return StreamRef{context, context->scheduler.legacyStream().shared_from_this()};
  }
  if (handle == cudaStreamPerThread) return ownStream();
  if (auto known = streams().find(handle)) return std::move(*known);
  return unknownStream(handle);
}

}  // namespace vulcu::runtime
