// What a capture forbids.
#include "runtime/graph/capture_state.h"

namespace vulcu::runtime {
namespace {

using namespace captures;

thread_local cudaStreamCaptureMode threadMode = cudaStreamCaptureModeGlobal;

bool blocksLegacy(const Member& member, const Stream& legacy) {
  return (*member.stream).kind() == Stream::Kind::kBlocking &&
         &member.stream.context->scheduler.legacyStream() == &legacy;
}

// Of the capturing streams, and of the legacy streams that would depend on them.
class Guard final : public Diversion {
 public:
  Result<bool> take(const Stream& stream, const Operation& /*operation*/) override {
    VULCU_TRY(admitWait(stream));
    return false;
  }

  Status admitWait(const Stream& stream) override {
    const auto lock = lockGraphs();
    if (spoilWhere([&](const Member& member) { return blocksLegacy(member, stream); }))
      return blockedLegacy();
    const auto member = members().find(&stream);
    if (member == members().end()) return {};
    if (member->second.capture->invalidated) return invalidated();
    return spoil(*member->second.capture,
                 {"that call cannot be captured", cudaErrorStreamCaptureUnsupported});
  }
};

}  // namespace

bool captures::isBlocked(const Stream& legacy) {
  return std::ranges::any_of(members(),
                             [&](const auto& entry) { return blocksLegacy(entry.second, legacy); });
}

Error captures::blockedLegacy() {
  return {"the legacy stream cannot be used while a blocking stream captures",
          cudaErrorStreamCaptureImplicit};
}

Diversion* captures::guard() {
  static auto* const only = new Guard;
  return only;
}

void captures::updateLegacyGuard(Context& context) {
  Stream& legacy = context.scheduler.legacyStream();
  legacy.divert(isBlocked(legacy) ? guard() : nullptr);
  anyCapture = !members().empty();
}

cudaStreamCaptureMode exchangeCaptureMode(cudaStreamCaptureMode mode) {
  return std::exchange(threadMode, mode);
}

Status admitUnsafeCall() {
  if (!anyCapture || threadMode == cudaStreamCaptureModeRelaxed) return {};
  const auto lock = lockGraphs();
  const auto forbids = [](const Member& member) {
    const Capture& capture = *member.capture;
    if (capture.thread == std::this_thread::get_id()) return capture.mode != cudaStreamCaptureModeRelaxed;
    return capture.mode == cudaStreamCaptureModeGlobal && threadMode == cudaStreamCaptureModeGlobal;
  };
  if (!spoilWhere(forbids)) return {};
  return Error{"a stream is capturing, in a mode that forbids this call", cudaErrorStreamCaptureUnsupported};
}

Status admitDeviceWait(const Context& context) {
  if (!anyCapture) return {};
  const auto lock = lockGraphs();
  if (!spoilWhere([&](const Member& member) { return member.stream.context == &context; })) return {};
  return Error{"one of the device's streams is capturing", cudaErrorStreamCaptureUnsupported};
}

}  // namespace vulcu::runtime
