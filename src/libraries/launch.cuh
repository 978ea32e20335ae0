// Runs the built-ins' kernels for a library.
#pragma once

#include <vulcu_kernels/launcher.cuh>

namespace vulcu::libraries {

using namespace builtin;

// The library reports it, so it does not stay behind as the thread's last error.
inline cudaError_t taken(cudaError_t code) {
  if (code != cudaSuccess) cudaGetLastError();
  return code;
}

// `work` gets a Launcher: once dry, and once to run. If the workspace is too small, the stream's pool gives
// one.
template <typename Work>
cudaError_t launchOn(cudaStream_t stream, Workspace workspace, const Work& work) {
  Launcher dry(Launcher::Mode::kPlan);
  work(dry);
  if (dry.error() != cudaSuccess) return taken(dry.error());
  if (dry.refusal() != nullptr) return cudaErrorNotSupported;
  const bool borrows = workspace.bytes < dry.workspaceBytes();
  if (borrows) {
    if (const cudaError_t code = cudaMallocAsync(&workspace.data, dry.workspaceBytes(), stream))
      return taken(code);
  }
  Launcher go(stream, workspace.data);
  work(go);
  cudaError_t code = go.error();
  if (borrows) {
    for (const cudaError_t step : {vulcuStreamBarrier(stream), cudaFreeAsync(workspace.data, stream)})
      code = code != cudaSuccess ? code : step;
  }
  return taken(code);
}

}  // namespace vulcu::libraries
