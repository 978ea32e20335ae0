#include "cudart/api.h"
#include "runtime/graph/capture.h"
#include "runtime/launch/cooperative.h"
#include "runtime/launch/host_pointers.h"
#include "runtime/launch/occupancy.h"
#include "runtime/native/reach.h"
#include "runtime/process.h"
#include "runtime/properties.h"
#include "runtime/streams.h"
#include "runtime/thread_state.h"

namespace vulcu::cudart {
namespace {

Result<runtime::Kernel*> findKernel(const void* function) {
  VULCU_LET(context, runtime::currentContext());
  return context->loader.kernel(function);
}

Result<runtime::Occupancy> findOccupancy(const void* function, int threads) {
  VULCU_LET(context, runtime::currentContext());
  VULCU_LET(kernel, context->loader.kernel(function));
  if (threads <= 0) return invalid("a block needs at least one thread");
  return runtime::Occupancy(*kernel,
                            runtime::propertiesOf(context->device->snapshot(), context->device->plan()),
                            threads, kernel->code().syncsGrid);
}

Result<runtime::StreamRef> findStreamForLaunch(cudaStream_t handle) {
  VULCU_LET(stream, runtime::findStream(handle));
  if (stream.context->ordinal != runtime::threadState().device) {
    return Error{"the stream belongs to another device than the current one", cudaErrorInvalidResourceHandle};
  }
  return std::move(stream);
}

Status launchInOrder(const runtime::StreamRef& stream, const void* function,
                     const runtime::LaunchShape& shape, void** arguments, runtime::Order order) {
  if (runtime::isCapturing(stream)) [[unlikely]]
    return runtime::captureWork(stream, runtime::kernelWork(*stream.context, function, shape, arguments),
                                order);
  VULCU_LET(kernel, stream.context->loader.kernel(function, &shape));
  runtime::HostPointers pointers;
  VULCU_LET(translated, pointers.translate(*stream.context, kernel->code(), arguments));
  return kernel->launch(*stream, shape, translated, order);
}

Status launch(const runtime::StreamRef& stream, const void* function, const runtime::LaunchShape& shape,
              void** arguments) {
  const runtime::Order order = (*stream).nextOrder();
  VULCU_TRY(launchInOrder(stream, function, shape, arguments, order));
  (*stream).noteLaunch(order);
  return {};
}

}  // namespace

Status api::cudaLaunchKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                             size_t sharedBytes, cudaStream_t handle) {
  VULCU_LET(stream, findStreamForLaunch(handle));
  return launch(stream, function, {grid, block, sharedBytes}, arguments);
}

Status api::vulcuLaunchIndirect(const void* function, const dim3* grid, dim3 block, void** arguments,
                                size_t sharedBytes, cudaStream_t handle) {
  VULCU_LET(stream, findStreamForLaunch(handle));
  VULCU_LET(source, runtime::reachGrid(*stream.context, grid));
  return launch(stream, function, {.block = block, .dynamicSharedBytes = sharedBytes, .indirect = source},
                arguments);
}

Status api::vulcuRequireSubgroupSize(const void* function, unsigned lanes) {
  VULCU_LET(kernel, findKernel(function));
  return kernel->requireSubgroupLanes(lanes);
}

Status api::cudaLaunchCooperativeKernel(const void* function, dim3 grid, dim3 block, void** arguments,
                                        size_t sharedBytes, cudaStream_t handle) {
  VULCU_LET(stream, findStreamForLaunch(handle));
  if (runtime::isCapturing(stream)) {
    const runtime::LaunchShape shape{grid, block, sharedBytes, true};
    return runtime::captureWork(stream, runtime::kernelWork(*stream.context, function, shape, arguments));
  }
  VULCU_LET(kernel, stream.context->loader.kernel(function));
  runtime::HostPointers pointers;
  VULCU_LET(translated, pointers.translate(*stream.context, kernel->code(), arguments));
  return runtime::launchCooperatively(stream, *kernel, {grid, block, sharedBytes}, translated);
}

Status api::cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* function) {
  VULCU_LET(kernel, findKernel(function));
  return deliver(attributes, kernel->attributes());
}

Status api::cudaFuncSetAttribute(const void* function, cudaFuncAttribute attribute, int value) {
  VULCU_LET(kernel, findKernel(function));
  return kernel->setAttribute(attribute, value);
}

Status api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* function, int threads,
                                                          size_t sharedBytes) {
  VULCU_LET(occupancy, findOccupancy(function, threads));
  return deliver(blocks, occupancy.blocks(sharedBytes));
}

Status api::cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* blocks, const void* function,
                                                                   int threads, size_t sharedBytes,
                                                                   unsigned flags) {
  if (flags > cudaOccupancyDisableCachingOverride) return invalid("those are not flags of an occupancy call");
  return api::cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, function, threads, sharedBytes);
}

Status api::cudaOccupancyAvailableDynamicSMemPerBlock(size_t* sharedBytes, const void* function, int blocks,
                                                      int threads) {
  VULCU_LET(occupancy, findOccupancy(function, threads));
  return deliver(sharedBytes, occupancy.dynamicSharedBytes(blocks));
}

// These two are hints.
Status api::cudaFuncSetCacheConfig(const void* function, cudaFuncCache config) {
  VULCU_TRY(findKernel(function));
  return checkCacheConfig(config);
}

Status api::cudaFuncSetSharedMemConfig(const void* function, cudaSharedMemConfig config) {
  VULCU_TRY(findKernel(function));
  return checkBankConfig(config);
}

}  // namespace vulcu::cudart
