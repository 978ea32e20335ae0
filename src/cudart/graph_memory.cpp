// Nodes that allocate or free, and the memory that they hold.
#include <array>
#include <span>

#include "cudart/graph_calls.h"
#include "runtime/graph/allocations.h"
#include "runtime/process.h"

namespace vulcu::cudart {
namespace {

using runtime::Graph, runtime::Node, runtime::NodeHandles;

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
