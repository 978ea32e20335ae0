// The parameters of nodes.
#include "base/text.h"
#include "cudart/node_work.h"
#include "runtime/graph/executable.h"
#include "runtime/process.h"

namespace vulcu::cudart {
namespace {

using runtime::ChildWork, runtime::HostWork, runtime::KernelWork, runtime::RecordWork, runtime::WaitWork;
using runtime::Graph, runtime::Node, runtime::NodeHandles, runtime::Work;

// Needs the graphs' lock for as long as the result lives.
Result<Work> childWork(cudaGraph_t handle) {
  VULCU_LET(graph, runtime::findGraph(handle));
  VULCU_LET(copy, graph->clone(true));
  return Work(ChildWork{copy});
}

// Of the types whose parameters are plain values.
Result<Work> workOfAny(const cudaGraphNodeParams& any) {
  switch (any.type) {
    case cudaGraphNodeTypeKernel:
      return workOf(&any.kernel);
    case cudaGraphNodeTypeMemcpy:
      return workOf(&any.memcpy.copyParams);
    case cudaGraphNodeTypeMemset:
      return workOf(&any.memset);
    case cudaGraphNodeTypeHost:
      return workOf(&any.host);
    case cudaGraphNodeTypeEmpty:
      return Work();
    case cudaGraphNodeTypeWaitEvent:
      return runtime::waitWork(any.eventWait.event);
    case cudaGraphNodeTypeEventRecord:
      return runtime::recordWork(any.eventRecord.event);
    default:
      return Error{concat("the call does not support nodes of type ", static_cast<int>(any.type)),
                   cudaErrorNotSupported};
  }
}

Error unknownAttribute(cudaKernelNodeAttrID attribute) {
  return invalid(concat(static_cast<int>(attribute), " is not an attribute that a kernel node has"));
}

}  // namespace

Status addNodeBy(const NodePlace& place, const std::function<Result<Node*>(Graph&, NodeHandles)>& add) {
  VULCU_TRY(checkOutput(place.made));
  VULCU_LET(dependencies, nodeList(place.dependencies, place.count));
  const auto lock = runtime::lockGraphs();
  VULCU_LET(graph, runtime::findGraph(place.graph));
  VULCU_LET(node, add(*graph, dependencies));
  return deliver(place.made, node->handle);
}

Status addNode(const NodePlace& place, Result<Work> work) {
  VULCU_TRY(work);
  return addNodeBy(place, [&](Graph& graph, NodeHandles dependencies) {
    return graph.add(dependencies, std::move(*work));
  });
}

Status setNode(cudaGraphNode_t handle, Result<Work> work) {
  VULCU_TRY(work);
  const auto lock = runtime::lockGraphs();
  VULCU_LET(node, runtime::findNode(handle));
  return node->setWork(std::move(*work));
}

Status setNode(cudaGraphExec_t executable, cudaGraphNode_t handle, Result<Work> work) {
  VULCU_TRY(work);
  VULCU_LET(found, runtime::Executable::find(executable));
  return found->setWork(handle, std::move(*work));
}

Status api::cudaGraphAddNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                             size_t count, cudaGraphNodeParams* any) {
  if (any == nullptr) return invalid("the parameters are null");
  if (any->type == cudaGraphNodeTypeMemAlloc)
    return api::cudaGraphAddMemAllocNode(node, graph, after, count, &any->alloc);
  if (any->type == cudaGraphNodeTypeMemFree)
    return api::cudaGraphAddMemFreeNode(node, graph, after, count, any->free.dptr);
  if (any->type != cudaGraphNodeTypeGraph) return addNode({node, graph, after, count}, workOfAny(*any));
  return api::cudaGraphAddChildGraphNode(node, graph, after, count, any->graph.graph);
}

Status api::cudaGraphAddNode_v2(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                const cudaGraphEdgeData* edgeData, size_t count, cudaGraphNodeParams* any) {
  VULCU_TRY(nodeList(after, count, edgeData));
  return api::cudaGraphAddNode(node, graph, after, count, any);
}

Status api::cudaGraphNodeSetParams(cudaGraphNode_t handle, cudaGraphNodeParams* any) {
  if (any == nullptr) return invalid("the parameters are null");
  if (any->type != cudaGraphNodeTypeGraph) return setNode(handle, workOfAny(*any));
  return withNode<ChildWork>(handle, [&](ChildWork&, Node& node) -> Status {
    VULCU_LET(work, childWork(any->graph.graph));
    return node.setWork(std::move(work));
  });
}

Status api::cudaGraphExecNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                       cudaGraphNodeParams* any) {
  if (any == nullptr) return invalid("the parameters are null");
  if (any->type != cudaGraphNodeTypeGraph) return setNode(executable, node, workOfAny(*any));
  return api::cudaGraphExecChildGraphNodeSetParams(executable, node, any->graph.graph);
}

Status api::cudaGraphAddKernelNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaKernelNodeParams* parameters) {
  return addNode({node, graph, after, count}, workOf(parameters));
}

Status api::cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams* parameters) {
  return setNode(node, workOf(parameters));
}

Status api::cudaGraphExecKernelNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaKernelNodeParams* parameters) {
  return setNode(executable, node, workOf(parameters));
}

Status api::cudaGraphKernelNodeGetParams(cudaGraphNode_t handle, cudaKernelNodeParams* parameters) {
  return withNode<KernelWork>(handle, [&](const KernelWork& work, Node& node) -> Status {
    if (work.shape.indirect) return Error{"the node's grid is in the device's memory", cudaErrorNotSupported};
    const std::vector<void*> arguments = work.pointers();
    node.lentArguments.assign(arguments.begin(), arguments.end());
    return deliver(parameters, cudaKernelNodeParams{
                                   .func = const_cast<void*>(work.function),
                                   .gridDim = work.shape.grid,
                                   .blockDim = work.shape.block,
                                   .sharedMemBytes = static_cast<unsigned>(work.shape.dynamicSharedBytes),
                                   .kernelParams = node.lentArguments.data()});
  });
}

Status api::cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue* value) {
  VULCU_TRY(checkOutput(value));
  return withNode<KernelWork>(node, [&](const KernelWork& work, Node&) -> Status {
    if (attribute == cudaKernelNodeAttributeCooperative)
      return deliver(&value->cooperative, work.shape.cooperative);
    if (attribute == cudaKernelNodeAttributePriority) return deliver(&value->priority, work.priority);
    return unknownAttribute(attribute);
  });
}

Status api::cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue* value) {
  if (value == nullptr) return invalid("the value is null");
  return withNode<KernelWork>(node, [&](KernelWork& work, Node&) -> Status {
    if (attribute == cudaKernelNodeAttributeCooperative)
      return deliver(&work.shape.cooperative, value->cooperative != 0);
    if (attribute == cudaKernelNodeAttributePriority) return deliver(&work.priority, value->priority);
    return unknownAttribute(attribute);
  });
}

Status api::cudaGraphAddHostNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                 size_t count, const cudaHostNodeParams* parameters) {
  return addNode({node, graph, after, count}, workOf(parameters));
}

Status api::cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams* parameters) {
  return setNode(node, workOf(parameters));
}

Status api::cudaGraphExecHostNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                           const cudaHostNodeParams* parameters) {
  return setNode(executable, node, workOf(parameters));
}

Status api::cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams* parameters) {
  return withNode<HostWork>(
      node, [&](const HostWork& work, Node&) { return deliver(parameters, work.parameters); });
}

Status api::cudaGraphAddEventRecordNode(cudaGraphNode_t* node, cudaGraph_t graph,
                                        const cudaGraphNode_t* after, size_t count, cudaEvent_t event) {
  return addNode({node, graph, after, count}, runtime::recordWork(event));
}

Status api::cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return setNode(node, runtime::recordWork(event));
}

Status api::cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return setNode(executable, node, runtime::recordWork(event));
}

Status api::cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return withNode<RecordWork>(node,
                              [&](const RecordWork& work, Node&) { return deliver(event, work.event); });
}

Status api::cudaGraphAddEventWaitNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                      size_t count, cudaEvent_t event) {
  return addNode({node, graph, after, count}, runtime::waitWork(event));
}

Status api::cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return setNode(node, runtime::waitWork(event));
}

Status api::cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t executable, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return setNode(executable, node, runtime::waitWork(event));
}

Status api::cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t* event) {
  return withNode<WaitWork>(node, [&](const WaitWork& work, Node&) { return deliver(event, work.event); });
}

Status api::cudaGraphAddEmptyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                  size_t count) {
  return addNode({node, graph, after, count}, Work());
}

Status api::cudaGraphAddChildGraphNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                       size_t count, cudaGraph_t child) {
  return addNodeBy({node, graph, after, count},
                   [&](Graph& parent, NodeHandles dependencies) -> Result<Node*> {
                     VULCU_LET(work, childWork(child));
                     return parent.add(dependencies, std::move(work));
                   });
}

Status api::cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t* child) {
  return withNode<ChildWork>(
      node, [&](const ChildWork& work, Node&) { return deliver(child, work.graph->handle()); });
}

}  // namespace vulcu::cudart
