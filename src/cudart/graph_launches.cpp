// Executable graphs.
#include "base/text.h"
#include "cudart/api.h"
#include "runtime/graph/executable.h"
#include "runtime/streams.h"

namespace vulcu::cudart {

using runtime::Executable;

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

}  // namespace vulcu::cudart
