// Executable graphs, and the memory of allocation nodes.
#include "base/text.h"
#include "cudart/graph_calls.h"
#include "runtime/graph/executable.h"
#include "runtime/process.h"
#include "runtime/streams.h"

namespace vulcu::cudart {
namespace {

using runtime::Executable, runtime::Graph, runtime::Node, runtime::NodeHandles;

Status checkMemory(const cudaMemAllocNodeParams* memory) {
  if (memory == nullptr || (memory->accessDescs == nullptr && memory->accessDescCount != 0))
    return invalid("the parameters are null");
  const cudaMemPoolProps& pool = memory->poolProps;
  if (pool.allocType != cudaMemAllocationTypePinned || pool.location.type != cudaMemLocationTypeDevice ||
      pool.handleTypes != cudaMemHandleTypeNone)
    return invalid("a node allocates cudaMemAllocationTypePinned, on a device, with no handle types");
  for (const cudaMemAccessDesc& access : std::span(memory->accessDescs, memory->accessDescCount)) {
    if (access.location.id != pool.location.id && access.flags != cudaMemAccessFlagsProtNone)
      return Error{"a node's memory is open to its own device, and to no other", cudaErrorNotSupported};
  }
  return {};
}

}  // namespace

Status api::cudaGraphInstantiate(cudaGraphExec_t* executable, cudaGraph_t graph, unsigned long long flags) {
  VULCU_TRY(checkOutput(executable));
  if ((flags & cudaGraphInstantiateFlagDeviceLaunch) != 0)
    return Error{"kernels cannot launch graphs", cudaErrorNotSupported};
  if ((flags & ~(cudaGraphInstantiateFlagAutoFreeOnLaunch | cudaGraphInstantiateFlagUseNodePriority)) != 0)
    return invalid(concat(flags, " are not flags of cudaGraphInstantiate"));
  return deliver(executable, Executable::instantiate(graph, flags));
}

Status api::cudaGraphInstantiateWithFlags(cudaGraphExec_t* executable, cudaGraph_t graph,
                                          unsigned long long flags) {
  return api::cudaGraphInstantiate(executable, graph, flags);
}

// Instantiating uploads, so the stream has nothing to do.
Status api::cudaGraphInstantiateWithParams(cudaGraphExec_t* executable, cudaGraph_t graph,
                                           cudaGraphInstantiateParams* parameters) {
  if (parameters == nullptr) return invalid("the parameters are null");
  parameters->errNode_out = nullptr;
  parameters->result_out = cudaGraphInstantiateError;
  if ((parameters->flags & cudaGraphInstantiateFlagUpload) != 0)
    VULCU_TRY(runtime::findStream(parameters->uploadStream));
  VULCU_TRY(
      api::cudaGraphInstantiate(executable, graph, parameters->flags & ~cudaGraphInstantiateFlagUpload));
  return deliver(&parameters->result_out, cudaGraphInstantiateSuccess);
}

Status api::cudaGraphExecGetFlags(cudaGraphExec_t handle, unsigned long long* flags) {
  VULCU_LET(executable, Executable::find(handle));
  return deliver(flags, executable->flags());
}

Status api::cudaGraphUpload(cudaGraphExec_t handle, cudaStream_t where) {
  VULCU_LET(executable, Executable::find(handle));
  VULCU_LET(stream, runtime::findStream(where));
  return executable->upload(stream);
}

Status api::cudaGraphLaunch(cudaGraphExec_t handle, cudaStream_t where) {
  VULCU_LET(executable, Executable::find(handle));
  VULCU_LET(stream, runtime::findStream(where));
  return executable->launch(stream);
}

Status api::cudaGraphExecUpdate(cudaGraphExec_t handle, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo* outcome) {
  VULCU_TRY(deliver(outcome, cudaGraphExecUpdateResultInfo{.result = cudaGraphExecUpdateError}));
  VULCU_LET(executable, Executable::find(handle));
  return executable->update(graph, *outcome);
}

Status api::cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t handle, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  VULCU_LET(executable, Executable::find(handle));
  return executable->setChild(node, child);
}

Status api::cudaGraphNodeSetEnabled(cudaGraphExec_t handle, cudaGraphNode_t node, unsigned enabled) {
  VULCU_LET(executable, Executable::find(handle));
  return executable->setEnabled(node, enabled != 0);
}

Status api::cudaGraphNodeGetEnabled(cudaGraphExec_t handle, cudaGraphNode_t node, unsigned* enabled) {
  VULCU_LET(executable, Executable::find(handle));
  return deliver(enabled, executable->isEnabled(node));
}

Status api::cudaGraphExecDestroy(cudaGraphExec_t executable) { return Executable::destroy(executable); }

Status api::cudaGraphAddMemAllocNode(cudaGraphNode_t* made, cudaGraph_t handle, const cudaGraphNode_t* after,
                                     size_t count, cudaMemAllocNodeParams* memory) {
  VULCU_TRY(checkMemory(memory));
  VULCU_LET(context, runtime::contextAt(memory->poolProps.location.id));
  return addNodeBy({made, handle, after, count}, [&](Graph& graph, NodeHandles dependencies) {
    return runtime::addAllocation(graph, dependencies, *context, *memory);
  });
}

Status api::cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams* memory) {
  return withNode<runtime::AllocateWork>(node, [&](const runtime::AllocateWork& work, Node&) {
    return deliver(memory, work.allocation->parameters);
  });
}

Status api::cudaGraphAddMemFreeNode(cudaGraphNode_t* made, cudaGraph_t handle, const cudaGraphNode_t* after,
                                    size_t count, void* pointer) {
  VULCU_LET(context, runtime::currentContext());
  return addNodeBy({made, handle, after, count}, [&](Graph& graph, NodeHandles dependencies) {
    return runtime::addFree(graph, dependencies, context->ordinal, pointer);
  });
}

Status api::cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void* pointer) {
  return withNode<runtime::FreeWork>(node, [&](const runtime::FreeWork& work, Node&) {
    return deliver(static_cast<void**>(pointer), work.allocation->parameters.dptr);
  });
}

// Memory that no graph has a use for has gone back already.
Status api::cudaDeviceGraphMemTrim(int device) {
  VULCU_TRY(runtime::deviceAt(device));
  return {};
}

Status api::cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  VULCU_TRY(runtime::deviceAt(device));
  if (static_cast<unsigned>(attribute) > cudaGraphMemAttrReservedMemHigh)
    return invalid("that is not a cudaGraphMemAttributeType");
  uint64_t bytes = 0;
  runtime::withGraphMemoryUse(device, [&](const runtime::GraphMemoryUse& use) {
    bytes = std::array{use.bytes, use.mostUsed, use.bytes, use.mostReserved}[attribute];
  });
  return deliver(static_cast<uint64_t*>(value), bytes);
}

Status api::cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute, void* value) {
  VULCU_TRY(runtime::deviceAt(device));
  if ((attribute != cudaGraphMemAttrUsedMemHigh && attribute != cudaGraphMemAttrReservedMemHigh) ||
      value == nullptr || *static_cast<uint64_t*>(value) != 0)
    return invalid("only a high-water mark can be set, and only to 0");
  runtime::withGraphMemoryUse(device, [&](runtime::GraphMemoryUse& use) {
    (attribute == cudaGraphMemAttrUsedMemHigh ? use.mostUsed : use.mostReserved) = use.bytes;
  });
  return {};
}

}  // namespace vulcu::cudart
