// The work of a capturing stream becomes nodes.
#include "runtime/graph/capture_state.h"

namespace vulcu::runtime {
namespace {

using namespace captures;

Status addToRun(Member& member, Work work, Order order) {
  Graph& graph = *member.capture->graph;
  if (order == Order::kOpensRun || !member.runStart) {
    // Through one node, two runs need as many edges as their sum, and not their product.
    if (member.dependencies.size() > 1) {
      VULCU_LET(meeting, graph.add(member.dependencies, EmptyWork()));
      member.dependencies = {meeting->handle};
    }
    member.runStart = std::exchange(member.dependencies, {});
  }
  VULCU_LET(node, graph.add(*member.runStart, std::move(work)));
  member.dependencies.push_back(node->handle);
  return {};
}

}  // namespace

Status captureNode(const StreamRef& stream, const std::function<Result<Node*>(Graph&, NodeHandles)>& add) {
  const auto lock = lockGraphs();
  VULCU_LET(member, activeMember(stream));
  const Result<Node*> node = add(*member->capture->graph, member->dependencies);
  if (!node) return spoil(*member->capture, node.error());
  member->dependencies = {(*node)->handle};
  member->runStart.reset();
  return {};
}

Status captureWork(const StreamRef& stream, Result<Work> work, Order order) {
  if (order != Order::kAfterAll && work) {
    const auto lock = lockGraphs();
    VULCU_LET(member, activeMember(stream));
    const Status added = addToRun(*member, std::move(*work), order);
    return added ? added : spoil(*member->capture, added.error());
  }
  return captureNode(stream, [&](Graph& graph, NodeHandles dependencies) -> Result<Node*> {
    VULCU_TRY(work);
    return graph.add(dependencies, std::move(*work));
  });
}

Status enqueueOrCapture(const StreamRef& stream, Operation operation, const std::string& title, Order order) {
  const Context& context = *stream.context;
  if (isCapturing(stream))
    return captureWork(
        stream, Work(CommandWork{context.ordinal, context.device, std::move(operation), title}), order);
  if (auto* dispatch = std::get_if<Dispatch>(&operation)) dispatch->order = order;
  return stream.enqueue(std::move(operation));
}

Status captureFill(const StreamRef& stream, const cudaPitchedPtr& memory, uint8_t value,
                   const cudaExtent& size) {
  if (isEmpty(size)) return {};
  const size_t together = size.height == memory.ysize ? size.depth : 1;
  for (size_t z = 0; z < size.depth; z += together) {
    void* slice = static_cast<std::byte*>(memory.ptr) + z * memory.pitch * memory.ysize;
    const cudaMemsetParams rows{slice, memory.pitch, value, 1, size.width, size.height * together};
    VULCU_TRY(captureWork(stream, fillWork(*stream.context, rows)));
  }
  return {};
}

}  // namespace vulcu::runtime
