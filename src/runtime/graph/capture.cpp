#include "runtime/graph/capture.h"

#include <set>

#include "runtime/graph/capture_state.h"

namespace vulcu::runtime {
namespace {

using namespace captures;

void join(const StreamRef& stream, std::shared_ptr<Capture> capture, Nodes dependencies) {
  members().emplace(stream.stream.get(), Member{stream, std::move(capture), std::move(dependencies)});
  stream.stream->divert(guard());
  updateLegacyGuard(*stream.context);
}

void leave(const Stream& stream) {
  const StreamRef left = members().extract(&stream).mapped().stream;
  left.stream->divert(nullptr);
  // A captured launch may have taken the barrier that was meant for the next real one.
  left.stream->setUnordered(stream.nextOrder() != Order::kAfterAll);
  updateLegacyGuard(*left.context);
}

// The caller holds a reference of its own to the capture.
void finish(Capture& capture) {
  for (auto member = members().begin(); member != members().end();) {
    const auto& [stream, state] = *member++;
    if (state.capture.get() == &capture) leave(*stream);
  }
  capture.graph->inCapture = false;
  if (capture.invalidated && capture.ownsGraph) std::ignore = destroyGraph(capture.graph->handle());
  capture.graph = nullptr;
}

void addMissing(Nodes& nodes, NodeHandles more) {
  for (cudaGraphNode_t node : more) {
    if (std::ranges::count(nodes, node) == 0) nodes.push_back(node);
  }
}

// Whether the work of every other stream comes before the origin's end.
bool isJoined(const Capture& capture) {
  std::set<cudaGraphNode_t> loose(capture.toJoin.begin(), capture.toJoin.end());
  for (const auto& [stream, member] : members()) {
    if (member.capture.get() == &capture)
      loose.insert(member.dependencies.begin(), member.dependencies.end());
  }
  std::vector<Node*> ends;
  for (const Nodes& nodes : {members().at(capture.origin).dependencies, capture.excused}) {
    for (cudaGraphNode_t node : nodes) ends.push_back(*findNode(node));
  }
  visitAncestry(std::move(ends), [&](const Node& node) {
    loose.erase(node.handle);
    return !loose.empty();
  });
  return loose.empty();
}

}  // namespace

struct CapturedPoint {
  std::shared_ptr<Capture> capture;
  Nodes dependencies;
};

Status beginCapture(const StreamRef& stream, cudaStreamCaptureMode mode, std::optional<cudaGraph_t> graph,
                    NodeHandles dependencies) {
  VULCU_TRY(stream.context->scheduler.health());
  if ((*stream).kind() == Stream::Kind::kLegacy)
    return Error{"the legacy stream cannot capture", cudaErrorStreamCaptureUnsupported};
  const auto lock = lockGraphs();
  if (isCapturing(stream)) return Error{"the stream is capturing already", cudaErrorIllegalState};
  VULCU_LET(target, findGraph(graph ? *graph : adoptGraph(std::make_shared<Graph>())));
  if (target->inCapture) return Error{"the graph is being captured already", cudaErrorIllegalState};
  if (target->isChild()) return Error{"a child graph cannot be captured into", cudaErrorNotSupported};
  VULCU_TRY(target->find(dependencies));
  static unsigned long long lastId = 0;
  const Capture capture{
      .id = ++lastId, .mode = mode, .origin = &*stream, .graph = target, .ownsGraph = !graph};
  join(stream, std::make_shared<Capture>(capture), {dependencies.begin(), dependencies.end()});
  target->inCapture = true;
  return {};
}

Result<cudaGraph_t> endCapture(const StreamRef& stream) {
  const auto lock = lockGraphs();
  if (!isCapturing(stream)) return notCapturing();
  const std::shared_ptr<Capture> capture = members().at(&*stream).capture;
  if (capture->origin != &*stream)
    return spoil(*capture, {"the capture began in another stream", cudaErrorStreamCaptureUnmatched});
  if (capture->mode != cudaStreamCaptureModeRelaxed && capture->thread != std::this_thread::get_id())
    return spoil(*capture, {"another thread began the capture", cudaErrorStreamCaptureWrongThread});
  Result<cudaGraph_t> outcome = capture->graph->handle();
  if (capture->invalidated) {
    outcome = invalidated();
  } else if (!isJoined(*capture)) {
    outcome = spoil(
        *capture, {"the stream has not waited for all that forked from it", cudaErrorStreamCaptureUnjoined});
  }
  finish(*capture);
  return outcome;
}

Result<CaptureInfo> describeCapture(const StreamRef& stream) {
  if (stream.stream->diversion() == nullptr) return CaptureInfo();
  const auto lock = lockGraphs();
  if (isBlocked(*stream)) return blockedLegacy();
  if (!isCapturing(stream)) return CaptureInfo();
  Member& member = members().at(&*stream);
  const Capture& capture = *member.capture;
  if (capture.invalidated) return CaptureInfo{.status = cudaStreamCaptureStatusInvalidated, .id = capture.id};
  member.lentEdgeData.resize(member.dependencies.size());
  return CaptureInfo{cudaStreamCaptureStatusActive, capture.id, capture.graph->handle(), member.dependencies,
                     member.lentEdgeData.data()};
}

Status updateCaptureDependencies(const StreamRef& stream, NodeHandles nodes, bool replace) {
  const auto lock = lockGraphs();
  VULCU_LET(member, activeMember(stream));
  // The program may have passed the list that describeCapture lent it.
  Nodes given;
  addMissing(given, nodes);
  VULCU_TRY(member->capture->graph->find(given));
  if (replace) {
    Nodes& excused = member->capture->excused;
    excused.insert(excused.end(), member->dependencies.begin(), member->dependencies.end());
    member->dependencies.clear();
  }
  member->runStart.reset();
  addMissing(member->dependencies, given);
  return {};
}

Result<std::shared_ptr<const CapturedPoint>> capturePoint(const StreamRef& stream) {
  const auto lock = lockGraphs();
  VULCU_LET(member, activeMember(stream));
  return std::make_shared<const CapturedPoint>(CapturedPoint{member->capture, member->dependencies});
}

Status followPoint(const StreamRef& stream, const CapturedPoint& point, bool inRun) {
  const auto lock = lockGraphs();
  Capture& capture = *point.capture;
  if (capture.graph == nullptr)
    return Error{"the event was last recorded in a capture, which has ended", cudaErrorCapturedEvent};
  if ((*stream).kind() == Stream::Kind::kLegacy)
    return spoil(capture, {"the legacy stream cannot join a capture", cudaErrorStreamCaptureImplicit});
  if (capture.invalidated) return invalidated();
  if (!isCapturing(stream)) join(stream, point.capture, {});
  VULCU_LET(member, activeMember(stream));
  if (member->capture != point.capture) {
    capture.invalidated = true;
    return spoil(*member->capture, {"the event belongs to another capture", cudaErrorStreamCaptureMerge});
  }
  if (!inRun) member->runStart.reset();
  if (member->runStart) addMissing(*member->runStart, point.dependencies);
  addMissing(member->dependencies, point.dependencies);
  return {};
}

Error refuseQueryOf(const CapturedPoint& point) {
  const auto lock = lockGraphs();
  return spoil(*point.capture, {"the event was last recorded in a capture", cudaErrorCapturedEvent});
}

void leaveCapture(const Stream& stream) {
  if (stream.diversion() == nullptr) return;
  const auto lock = lockGraphs();
  const auto member = members().find(&stream);
  if (member == members().end()) return;
  const std::shared_ptr<Capture> capture = member->second.capture;
  addMissing(capture->toJoin, member->second.dependencies);
  leave(stream);
  if (capture->origin != &stream) return;
  capture->invalidated = true;
  finish(*capture);
}

void dropCapturesOf(const Context& context) {
  if (!anyCapture) return;
  std::vector<std::shared_ptr<Stream>> streams;
  {
    const auto lock = lockGraphs();
    spoilWhere([&](const Member& member) {
      if (member.stream.context == &context) streams.push_back(member.stream.stream);
      return member.stream.context == &context;
    });
  }
  for (const std::shared_ptr<Stream>& stream : streams) leaveCapture(*stream);
}

}  // namespace vulcu::runtime
