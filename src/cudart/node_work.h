// The work of a node, from the parameters that a program gives.
#pragma once

#include "cudart/graph_calls.h"
#include "runtime/process.h"

namespace vulcu::cudart {

inline Result<runtime::Work> workIn(runtime::Context& context, const cudaKernelNodeParams& kernel) {
  if (kernel.extra != nullptr)
    return Error{"a kernel's arguments must be in kernelParams", cudaErrorNotSupported};
  return runtime::kernelWork(context, kernel.func, {kernel.gridDim, kernel.blockDim, kernel.sharedMemBytes},
                             kernel.kernelParams);
}

inline Result<runtime::Work> workIn(runtime::Context& context, const cudaMemcpy3DParms& copy) {
  return runtime::copyWork(context, copy);
}
inline Result<runtime::Work> workIn(runtime::Context& context, const cudaMemsetParams& fill) {
  return runtime::fillWork(context, fill);
}
inline Result<runtime::Work> workIn(runtime::Context& /*context*/, const cudaHostNodeParams& call) {
  return runtime::hostWork(call);
}

template <typename Parameters>
Result<runtime::Work> workOf(const Parameters* parameters) {
  if (parameters == nullptr) return invalid("the parameters are null");
  VULCU_LET(context, runtime::currentContext());
  return workIn(*context, *parameters);
}

}  // namespace vulcu::cudart
