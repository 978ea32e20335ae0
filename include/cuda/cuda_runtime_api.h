/* The CUDA runtime API, for C99 and C++. */
#ifndef __CUDA_RUNTIME_API_H__
#define __CUDA_RUNTIME_API_H__

#include "builtin_types.h"
#include "host_defines.h"

#define CUDART_VERSION 12040
#define __CUDART_API_VERSION CUDART_VERSION

#ifdef __cplusplus
#define VULCU_API extern "C" __attribute__((visibility("default")))
#define VULCU_DEFAULT(value) = value
#else
#define VULCU_API __attribute__((visibility("default")))
#define VULCU_DEFAULT(value)
#endif

/* Each call that can use the default stream has a twin, <name>_ptsz, for which that is the thread's own. */
#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(__CUDA_ARCH__)
#define VULCU_STREAM_FORM(name) __asm__(#name "_ptsz")
#else
#define VULCU_STREAM_FORM(name)
#endif

/* Kernels can make these calls too, if they are relocatable. */
#ifdef __CUDACC_RDC__
#define VULCU_BOTH_SIDES __host__ __device__
#else
#define VULCU_BOTH_SIDES
#endif

/* Errors and versions */
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaGetLastError(void);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaPeekAtLastError(void);
VULCU_API VULCU_BOTH_SIDES const char* cudaGetErrorName(cudaError_t error);
VULCU_API VULCU_BOTH_SIDES const char* cudaGetErrorString(cudaError_t error);
VULCU_API cudaError_t cudaDriverGetVersion(int* driverVersion);
VULCU_API cudaError_t cudaRuntimeGetVersion(int* runtimeVersion);

/* Devices */
VULCU_API cudaError_t cudaGetDeviceCount(int* count);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaGetDevice(int* device);
VULCU_API cudaError_t cudaSetDevice(int device);
VULCU_API cudaError_t cudaInitDevice(int device, unsigned int deviceFlags, unsigned int flags);
VULCU_API cudaError_t cudaSetValidDevices(int* device_arr, int len);
VULCU_API cudaError_t cudaChooseDevice(int* device, const struct cudaDeviceProp* prop);
VULCU_API cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* pciBusId);
VULCU_API cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* prop, int device);
VULCU_API cudaError_t cudaDeviceGetAttribute(int* value, enum cudaDeviceAttr attr, int device);
VULCU_API cudaError_t cudaDeviceGetPCIBusId(char* pciBusId, int len, int device);
VULCU_API cudaError_t cudaDeviceCanAccessPeer(int* canAccessPeer, int device, int peerDevice);
VULCU_API cudaError_t cudaDeviceSynchronize(void);
VULCU_API cudaError_t cudaDeviceReset(void);
VULCU_API cudaError_t cudaSetDeviceFlags(unsigned int flags);
VULCU_API cudaError_t cudaGetDeviceFlags(unsigned int* flags);
VULCU_API cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value);
VULCU_API cudaError_t cudaDeviceGetLimit(size_t* value, enum cudaLimit limit);
VULCU_API cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache cacheConfig);
VULCU_API cudaError_t cudaDeviceGetCacheConfig(enum cudaFuncCache* cacheConfig);
VULCU_API cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig config);
VULCU_API cudaError_t cudaDeviceGetSharedMemConfig(enum cudaSharedMemConfig* config);

/* Old names of the device calls */
VULCU_API cudaError_t cudaThreadSynchronize(void);
VULCU_API cudaError_t cudaThreadExit(void);
VULCU_API cudaError_t cudaThreadSetLimit(enum cudaLimit limit, size_t value);
VULCU_API cudaError_t cudaThreadGetLimit(size_t* value, enum cudaLimit limit);
VULCU_API cudaError_t cudaThreadSetCacheConfig(enum cudaFuncCache cacheConfig);
VULCU_API cudaError_t cudaThreadGetCacheConfig(enum cudaFuncCache* cacheConfig);

/* Memory */
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaMalloc(void** devPtr, size_t size);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaFree(void* devPtr);
VULCU_API cudaError_t cudaMallocManaged(void** devPtr, size_t size,
                                        unsigned int flags VULCU_DEFAULT(cudaMemAttachGlobal));
VULCU_API cudaError_t cudaMallocHost(void** ptr, size_t size);
VULCU_API cudaError_t cudaHostAlloc(void** ptr, size_t size, unsigned int flags);
VULCU_API cudaError_t cudaFreeHost(void* ptr);
VULCU_API cudaError_t cudaHostGetDevicePointer(void** devPtr, void* hostPtr, unsigned int flags);
VULCU_API cudaError_t cudaHostGetFlags(unsigned int* flags, void* hostPtr);
VULCU_API cudaError_t cudaMemGetInfo(size_t* free, size_t* total);
VULCU_API cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes* attributes, const void* ptr);
VULCU_API cudaError_t cudaGetSymbolAddress(void** devPtr, const void* symbol);
VULCU_API cudaError_t cudaGetSymbolSize(size_t* size, const void* symbol);

/* Copies and fills */
VULCU_API cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, enum cudaMemcpyKind kind)
    VULCU_STREAM_FORM(cudaMemcpy);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count,
                                                       enum cudaMemcpyKind kind,
                                                       cudaStream_t stream VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(cudaMemcpyAsync);
VULCU_API cudaError_t cudaMemcpyToSymbol(const void* symbol, const void* src, size_t count,
                                         size_t offset VULCU_DEFAULT(0),
                                         enum cudaMemcpyKind kind VULCU_DEFAULT(cudaMemcpyHostToDevice))
    VULCU_STREAM_FORM(cudaMemcpyToSymbol);
VULCU_API cudaError_t cudaMemcpyFromSymbol(void* dst, const void* symbol, size_t count,
                                           size_t offset VULCU_DEFAULT(0),
                                           enum cudaMemcpyKind kind VULCU_DEFAULT(cudaMemcpyDeviceToHost))
    VULCU_STREAM_FORM(cudaMemcpyFromSymbol);
VULCU_API cudaError_t cudaMemcpyToSymbolAsync(const void* symbol, const void* src, size_t count,
                                              size_t offset, enum cudaMemcpyKind kind,
                                              cudaStream_t stream VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(cudaMemcpyToSymbolAsync);
VULCU_API cudaError_t cudaMemcpyFromSymbolAsync(void* dst, const void* symbol, size_t count, size_t offset,
                                                enum cudaMemcpyKind kind,
                                                cudaStream_t stream VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(cudaMemcpyFromSymbolAsync);
VULCU_API cudaError_t cudaMemset(void* devPtr, int value, size_t count) VULCU_STREAM_FORM(cudaMemset);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count,
                                                       cudaStream_t stream VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(cudaMemsetAsync);

#include "vulcu_api/images.h"
#include "vulcu_api/pitched.h"
#include "vulcu_api/pools.h"
#include "vulcu_api/sharing.h"

/* Streams */
VULCU_API cudaError_t cudaStreamCreate(cudaStream_t* stream);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned int flags);
VULCU_API cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned int flags, int priority);
VULCU_API cudaError_t cudaDeviceGetStreamPriorityRange(int* leastPriority, int* greatestPriority);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaStreamDestroy(cudaStream_t stream);
VULCU_API cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device)
    VULCU_STREAM_FORM(cudaStreamGetDevice);
VULCU_API cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned int* flags)
    VULCU_STREAM_FORM(cudaStreamGetFlags);
VULCU_API cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority)
    VULCU_STREAM_FORM(cudaStreamGetPriority);
VULCU_API cudaError_t cudaStreamSynchronize(cudaStream_t stream) VULCU_STREAM_FORM(cudaStreamSynchronize);
VULCU_API cudaError_t cudaStreamQuery(cudaStream_t stream) VULCU_STREAM_FORM(cudaStreamQuery);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event,
                                                           unsigned int flags VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(cudaStreamWaitEvent);
VULCU_API cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                            void* userData, unsigned int flags)
    VULCU_STREAM_FORM(cudaStreamAddCallback);
VULCU_API cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t fn, void* userData)
    VULCU_STREAM_FORM(cudaLaunchHostFunc);

/* Events */
VULCU_API cudaError_t cudaEventCreate(cudaEvent_t* event);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned int flags);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaEventDestroy(cudaEvent_t event);
VULCU_API VULCU_BOTH_SIDES cudaError_t cudaEventRecord(cudaEvent_t event,
                                                       cudaStream_t stream VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(cudaEventRecord);
VULCU_API cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream VULCU_DEFAULT(0),
                                               unsigned int flags VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(cudaEventRecordWithFlags);
VULCU_API cudaError_t cudaEventQuery(cudaEvent_t event);
VULCU_API cudaError_t cudaEventSynchronize(cudaEvent_t event);
VULCU_API cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end);

/* Kernels */
VULCU_API cudaError_t cudaLaunchKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                       size_t sharedMem, cudaStream_t stream)
    VULCU_STREAM_FORM(cudaLaunchKernel);
VULCU_API cudaError_t cudaLaunchCooperativeKernel(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                                  size_t sharedMem, cudaStream_t stream)
    VULCU_STREAM_FORM(cudaLaunchCooperativeKernel);
VULCU_API cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes* attr, const void* func);
VULCU_API cudaError_t cudaFuncSetAttribute(const void* func, enum cudaFuncAttribute attr, int value);
VULCU_API cudaError_t cudaFuncSetCacheConfig(const void* func, enum cudaFuncCache cacheConfig);
VULCU_API cudaError_t cudaFuncSetSharedMemConfig(const void* func, enum cudaSharedMemConfig config);

/* Occupancy */
VULCU_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* numBlocks, const void* func,
                                                                    int blockSize, size_t dynamicSMemSize);
VULCU_API cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int* numBlocks, const void* func,
                                                                             int blockSize,
                                                                             size_t dynamicSMemSize,
                                                                             unsigned int flags);
VULCU_API cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t* dynamicSmemSize, const void* func,
                                                                int numBlocks, int blockSize);

#include "vulcu_api/graphs.h"

/* What the compiler makes of <<<...>>>. It looks these up by name. */
VULCU_API unsigned int __cudaPushCallConfiguration(dim3 gridDim, dim3 blockDim,
                                                   size_t sharedMem VULCU_DEFAULT(0),
                                                   cudaStream_t stream VULCU_DEFAULT(0))
    VULCU_STREAM_FORM(__cudaPushCallConfiguration);
VULCU_API cudaError_t __cudaPopCallConfiguration(dim3* gridDim, dim3* blockDim, size_t* sharedMem,
                                                 void* stream);
VULCU_API cudaError_t cudaLaunchKernel_ptsz(const void* func, dim3 gridDim, dim3 blockDim, void** args,
                                            size_t sharedMem, cudaStream_t stream);
VULCU_API cudaError_t cudaLaunchCooperativeKernel_ptsz(const void* func, dim3 gridDim, dim3 blockDim,
                                                       void** args, size_t sharedMem, cudaStream_t stream);

#if defined(__CUDA__) && defined(__CUDACC_RDC__)
/* The same, in a kernel. */
extern "C" __device__ void* cudaGetParameterBuffer(size_t alignment, size_t size);
extern "C" __device__ cudaError_t cudaLaunchDevice(void* func, void* parameterBuffer, dim3 gridDimension,
                                                   dim3 blockDimension, unsigned int sharedMemSize,
                                                   cudaStream_t stream);
#endif

/* What the compiler calls to announce a translation unit's kernels and variables, before main. */
VULCU_API void** __cudaRegisterFatBinary(void* wrapper);
VULCU_API void __cudaRegisterFatBinaryEnd(void** module);
VULCU_API void __cudaUnregisterFatBinary(void** module);
VULCU_API int __cudaRegisterFunction(void** module, const char* hostFunction, char* deviceFunction,
                                     const char* deviceName, int threadLimit, uint3* tid, uint3* bid,
                                     dim3* blockDim, dim3* gridDim, int* warpSize);
VULCU_API void __cudaRegisterVar(void** module, char* hostVariable, char* deviceAddress,
                                 const char* deviceName, int external, size_t size, int constant, int global);

#endif
