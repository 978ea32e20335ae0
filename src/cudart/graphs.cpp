// The shape of graphs.
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "base/text.h"
#include "cudart/graph_calls.h"
#include "runtime/graph/dot.h"

namespace vulcu::cudart {
namespace {

using runtime::Graph;
using runtime::Node;

// With no room, only counts. Room that is left over is cleared.
Status deliverNodes(const std::vector<Node*>& list, cudaGraphNode_t* nodes, cudaGraphEdgeData* edgeData,
                    size_t* count) {
  VULCU_TRY(checkOutput(count));
  if (nodes == nullptr)
    return edgeData == nullptr ? deliver(count, list.size()) : invalid("edge data needs its nodes");
  for (size_t i = 0; i < *count; ++i) nodes[i] = i < list.size() ? list[i]->handle : nullptr;
  if (edgeData != nullptr) std::fill_n(edgeData, *count, cudaGraphEdgeData{});
  return deliver(count, std::min(*count, list.size()));
}

Status listNodes(cudaGraph_t handle, bool rootsOnly, cudaGraphNode_t* nodes, size_t* count) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(graph, runtime::findGraph(handle));
  std::vector<Node*> list;
  for (const std::unique_ptr<Node>& node : graph->nodes()) {
    if (!rootsOnly || node->before.empty()) list.push_back(node.get());
  }
  return deliverNodes(list, nodes, nullptr, count);
}

Status changeEdges(decltype(&Graph::connect) change, cudaGraph_t handle, const cudaGraphNode_t* from,
                   const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData, size_t count) {
  VULCU_LET(starts, nodeList(from, count, edgeData));
  VULCU_LET(ends, nodeList(to, count));
  const auto lock = runtime::lockGraphs();
  VULCU_LET(graph, runtime::findGraph(handle));
  return (graph->*change)(starts, ends);
}

Result<std::string> dotOf(cudaGraph_t handle, unsigned flags) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(graph, runtime::findGraph(handle));
  return runtime::dotOf(*graph, flags);
}

}  // namespace

Result<runtime::NodeHandles> nodeList(const cudaGraphNode_t* nodes, size_t count,
                                      const cudaGraphEdgeData* edgeData) {
  if (nodes == nullptr && count != 0) return invalid("the list of nodes is null");
  for (const cudaGraphEdgeData& edge : std::span(edgeData, edgeData != nullptr ? count : 0)) {
    if (edge.from_port != 0 || edge.to_port != 0 || edge.type != cudaGraphDependencyTypeDefault)
      return Error{"only edges of the default type are supported", cudaErrorNotSupported};
  }
  return runtime::NodeHandles(nodes, count);
}

Status api::cudaGraphCreate(cudaGraph_t* graph, unsigned flags) {
  VULCU_TRY(checkOutput(graph));
  if (flags != 0) return invalid("the flags must be 0");
  const auto lock = runtime::lockGraphs();
  return deliver(graph, runtime::adoptGraph(std::make_shared<Graph>()));
}

Status api::cudaGraphDestroy(cudaGraph_t graph) {
  const auto lock = runtime::lockGraphs();
  return runtime::destroyGraph(graph);
}

Status api::cudaGraphClone(cudaGraph_t* clone, cudaGraph_t handle) {
  VULCU_TRY(checkOutput(clone));
  const auto lock = runtime::lockGraphs();
  VULCU_LET(original, runtime::findGraph(handle));
  VULCU_LET(copy, original->clone(false));
  return deliver(clone, runtime::adoptGraph(std::move(copy)));
}

Status api::cudaGraphNodeFindInClone(cudaGraphNode_t* found, cudaGraphNode_t handle, cudaGraph_t clone) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(original, runtime::findNode(handle));
  VULCU_LET(graph, runtime::findGraph(clone));
  VULCU_LET(twin, graph->findCloneOf(*original));
  return deliver(found, twin->handle);
}

Status api::cudaGraphDebugDotPrint(cudaGraph_t graph, const char* path, unsigned flags) {
  if (path == nullptr) return invalid("the path is null");
  VULCU_LET(text, dotOf(graph, flags));
  if (FILE* file = std::fopen(path, "we")) {
    const bool written = std::fputs(text.c_str(), file) >= 0;
    if (std::fclose(file) == 0 && written) return {};
  }
  return Error{concat("cannot write ", path, ": ", std::strerror(errno)), cudaErrorOperatingSystem};
}

Status api::cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return listNodes(graph, false, nodes, count);
}

Status api::cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t* nodes, size_t* count) {
  return listNodes(graph, true, nodes, count);
}

Status api::cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t* from, cudaGraphNode_t* to, size_t* count) {
  return api::cudaGraphGetEdges_v2(graph, from, to, nullptr, count);
}

Status api::cudaGraphGetEdges_v2(cudaGraph_t handle, cudaGraphNode_t* from, cudaGraphNode_t* to,
                                 cudaGraphEdgeData* edgeData, size_t* count) {
  VULCU_TRY(checkOutput(count));
  if ((from == nullptr) != (to == nullptr))
    return invalid("there must be room for both ends, or for neither");
  const auto lock = runtime::lockGraphs();
  VULCU_LET(graph, runtime::findGraph(handle));
  std::vector<Node*> starts;
  std::vector<Node*> ends;
  for (const std::unique_ptr<Node>& node : graph->nodes()) {
    starts.insert(starts.end(), node->before.begin(), node->before.end());
    ends.resize(starts.size(), node.get());
  }
  size_t room = from != nullptr ? *count : 0;
  VULCU_TRY(deliverNodes(starts, from, edgeData, &room));
  return deliverNodes(ends, to, nullptr, count);
}

Status api::cudaGraphNodeGetType(cudaGraphNode_t handle, cudaGraphNodeType* type) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(node, runtime::findNode(handle));
  return deliver(type, runtime::typeOf(node->work));
}

Status api::cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return api::cudaGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

Status api::cudaGraphNodeGetDependencies_v2(cudaGraphNode_t handle, cudaGraphNode_t* nodes,
                                            cudaGraphEdgeData* edgeData, size_t* count) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(node, runtime::findNode(handle));
  return deliverNodes(node->before, nodes, edgeData, count);
}

Status api::cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t* nodes, size_t* count) {
  return api::cudaGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

Status api::cudaGraphNodeGetDependentNodes_v2(cudaGraphNode_t handle, cudaGraphNode_t* nodes,
                                              cudaGraphEdgeData* edgeData, size_t* count) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(node, runtime::findNode(handle));
  return deliverNodes(node->after, nodes, edgeData, count);
}

Status api::cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                     const cudaGraphNode_t* to, size_t count) {
  return changeEdges(&Graph::connect, graph, from, to, nullptr, count);
}

Status api::cudaGraphAddDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                        size_t count) {
  return changeEdges(&Graph::connect, graph, from, to, edgeData, count);
}

Status api::cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t* from,
                                        const cudaGraphNode_t* to, size_t count) {
  return changeEdges(&Graph::disconnect, graph, from, to, nullptr, count);
}

Status api::cudaGraphRemoveDependencies_v2(cudaGraph_t graph, const cudaGraphNode_t* from,
                                           const cudaGraphNode_t* to, const cudaGraphEdgeData* edgeData,
                                           size_t count) {
  return changeEdges(&Graph::disconnect, graph, from, to, edgeData, count);
}

Status api::cudaGraphDestroyNode(cudaGraphNode_t handle) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(node, runtime::findNode(handle));
  return node->graph->remove(*node);
}

}  // namespace vulcu::cudart
