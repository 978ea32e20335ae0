// The parameters of nodes that copy or fill.
#include "cudart/copies.h"
#include "cudart/node_work.h"

namespace vulcu::cudart {
namespace {

using runtime::CopyWork, runtime::FillWork, runtime::Node, runtime::Work;

Result<Work> rangeWork(void* to, const void* from, size_t bytes, cudaMemcpyKind kind) {
  VULCU_LET(context, runtime::currentContext());
  return runtime::copyWork(*context, to, from, bytes, kind);
}

Result<Work> toSymbolWork(const void* symbol, const void* from, size_t bytes, size_t offset,
                          cudaMemcpyKind kind) {
  VULCU_LET(context, runtime::currentContext());
  VULCU_LET(to, symbolRange(*context, symbol, bytes, offset, kind, cudaMemcpyHostToDevice));
  return rangeWork(to, from, bytes, kind);
}

Result<Work> fromSymbolWork(void* to, const void* symbol, size_t bytes, size_t offset, cudaMemcpyKind kind) {
  VULCU_LET(context, runtime::currentContext());
  VULCU_LET(from, symbolRange(*context, symbol, bytes, offset, kind, cudaMemcpyDeviceToHost));
  return rangeWork(to, from, bytes, kind);
}

}  // namespace

Status api::cudaGraphAddMemcpyNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemcpy3DParms* parameters) {
  return addNode({node, graph, after, count}, workOf(parameters));
}

Status api::cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms* parameters) {
  return setNode(node, workOf(parameters));
}

Status api::cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms* parameters) {
  return setNode(executable, node, workOf(parameters));
}

Status api::cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms* parameters) {
  return withNode<CopyWork>(
      node, [&](const CopyWork& work, Node&) { return deliver(parameters, work.parameters); });
}

Status api::cudaGraphAddMemcpyNode1D(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                     size_t count, void* to, const void* from, size_t bytes,
                                     cudaMemcpyKind kind) {
  return addNode({node, graph, after, count}, rangeWork(to, from, bytes, kind));
}

Status api::cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void* to, const void* from, size_t bytes,
                                           cudaMemcpyKind kind) {
  return setNode(node, rangeWork(to, from, bytes, kind));
}

Status api::cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t executable, cudaGraphNode_t node, void* to,
                                               const void* from, size_t bytes, cudaMemcpyKind kind) {
  return setNode(executable, node, rangeWork(to, from, bytes, kind));
}

Status api::cudaGraphAddMemcpyNodeToSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                           const cudaGraphNode_t* after, size_t count, const void* symbol,
                                           const void* from, size_t bytes, size_t offset,
                                           cudaMemcpyKind kind) {
  return addNode({node, graph, after, count}, toSymbolWork(symbol, from, bytes, offset, kind));
}

Status api::cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void* symbol, const void* from,
                                                 size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return setNode(node, toSymbolWork(symbol, from, bytes, offset, kind));
}

Status api::cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                     const void* symbol, const void* from, size_t bytes,
                                                     size_t offset, cudaMemcpyKind kind) {
  return setNode(executable, node, toSymbolWork(symbol, from, bytes, offset, kind));
}

Status api::cudaGraphAddMemcpyNodeFromSymbol(cudaGraphNode_t* node, cudaGraph_t graph,
                                             const cudaGraphNode_t* after, size_t count, void* to,
                                             const void* symbol, size_t bytes, size_t offset,
                                             cudaMemcpyKind kind) {
  return addNode({node, graph, after, count}, fromSymbolWork(to, symbol, bytes, offset, kind));
}

Status api::cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void* to, const void* symbol,
                                                   size_t bytes, size_t offset, cudaMemcpyKind kind) {
  return setNode(node, fromSymbolWork(to, symbol, bytes, offset, kind));
}

Status api::cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t executable, cudaGraphNode_t node,
                                                       void* to, const void* symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return setNode(executable, node, fromSymbolWork(to, symbol, bytes, offset, kind));
}

Status api::cudaGraphAddMemsetNode(cudaGraphNode_t* node, cudaGraph_t graph, const cudaGraphNode_t* after,
                                   size_t count, const cudaMemsetParams* parameters) {
  return addNode({node, graph, after, count}, workOf(parameters));
}

Status api::cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams* parameters) {
  return setNode(node, workOf(parameters));
}

Status api::cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t executable, cudaGraphNode_t node,
                                             const cudaMemsetParams* parameters) {
  return setNode(executable, node, workOf(parameters));
}

Status api::cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams* parameters) {
  return withNode<FillWork>(
      node, [&](const FillWork& work, Node&) { return deliver(parameters, work.parameters); });
}

}  // namespace vulcu::cudart
