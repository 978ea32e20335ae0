// What the calls for graphs share.
#pragma once

#include "cudart/api.h"
#include "runtime/graph/graph.h"

namespace vulcu::cudart {

// A list that the program passed. Edges with data other than the default are refused.
Result<runtime::NodeHandles> nodeList(const cudaGraphNode_t* nodes, size_t count,
                                      const cudaGraphEdgeData* edgeData = nullptr);

// Where a new node goes.
struct NodePlace {
  cudaGraphNode_t* made;
  cudaGraph_t graph;
  const cudaGraphNode_t* dependencies;
  size_t count;
};

// `add` is called with the graphs' lock.
Status addNodeBy(const NodePlace& place,
                 const std::function<Result<runtime::Node*>(runtime::Graph&, runtime::NodeHandles)>& add);
Status addNode(const NodePlace& place, Result<runtime::Work> work);
Status setNode(cudaGraphNode_t handle, Result<runtime::Work> work);
Status setNode(cudaGraphExec_t executable, cudaGraphNode_t handle, Result<runtime::Work> work);

// Calls use(work, node) with the graphs' lock, if the node's work is of that kind.
template <typename Kind, typename Use>
Status withNode(cudaGraphNode_t handle, Use use) {
  const auto lock = runtime::lockGraphs();
  VULCU_LET(node, runtime::findNode(handle));
  auto* work = std::get_if<Kind>(&node->work);
  if (work == nullptr) return invalid("the node is of another type");
  return use(*work, *node);
}

}  // namespace vulcu::cudart
