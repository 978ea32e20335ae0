// What the files of stream capture share.
#pragma once

#include <thread>

#include "runtime/graph/capture.h"

namespace vulcu::runtime::captures {

using Nodes = std::vector<cudaGraphNode_t>;

struct Capture {
  unsigned long long id = 0;
  cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal;
  std::thread::id thread = std::this_thread::get_id();
  const Stream* origin = nullptr;
  Graph* graph = nullptr;
  bool ownsGraph = false;
  bool invalidated = false;
  Nodes toJoin;   // the last nodes of streams that have been destroyed
  Nodes excused;  // those that the program took out of a stream's dependencies
};

struct Member {
  StreamRef stream;
  std::shared_ptr<Capture> capture;
  Nodes dependencies;
  std::optional<Nodes> runStart;  // what all of `dependencies` follow, if they are a run
  std::vector<cudaGraphEdgeData> lentEdgeData;
};

// The capturing streams. It needs the graphs' lock, as does all else here.
inline std::map<const Stream*, Member>& members() {
  static auto* const all = new std::map<const Stream*, Member>;
  return *all;
}

inline std::atomic<bool> anyCapture = false;

inline Error spoil(Capture& capture, Error error) {
  capture.invalidated = true;
  return error;
}

// Returns whether there were any.
template <typename Predicate>
bool spoilWhere(Predicate concerns) {
  bool any = false;
  for (const auto& [stream, member] : members()) {
    if (concerns(member)) any = member.capture->invalidated = true;
  }
  return any;
}

inline Error invalidated() {
  return {"an earlier error invalidated the capture", cudaErrorStreamCaptureInvalidated};
}

inline Error notCapturing() { return {"the stream is not capturing", cudaErrorIllegalState}; }

inline Result<Member*> activeMember(const StreamRef& stream) {
  const auto member = members().find(stream.stream.get());
  if (member == members().end()) return notCapturing();
  if (member->second.capture->invalidated) return invalidated();
  return &member->second;
}

// In capture_guards.cpp.
bool isBlocked(const Stream& legacy);
Error blockedLegacy();
Diversion* guard();
void updateLegacyGuard(Context& context);

}  // namespace vulcu::runtime::captures
