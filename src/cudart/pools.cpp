#include <cstring>

#include "base/text.h"
#include "cudart/api.h"
#include "runtime/graph/allocations.h"
#include "runtime/graph/capture.h"
#include "runtime/memory/ordered_allocation.h"
#include "runtime/process.h"
#include "runtime/streams.h"

namespace vulcu::cudart {
namespace {

using runtime::Pool;

Result<runtime::Pools*> poolsOf(int ordinal) {
  VULCU_LET(context, runtime::contextAt(ordinal));
  return &context->pools;
}

Status allocateInto(void** pointer, size_t bytes, cudaMemPool_t handle, const runtime::StreamRef& stream) {
  VULCU_TRY(deliver(pointer, nullptr));
  VULCU_LET(pool, runtime::findPool(handle));
  if (runtime::isCapturing(stream) && bytes != 0)
    return deliver(pointer, runtime::captureAllocation(stream, *pool.context, bytes));
  return deliver(pointer, runtime::allocateInStream(stream, pool, bytes));
}

// Only a pool's own device can reach it.
Result<cudaMemAccessFlags> accessTo(const runtime::PoolRef& pool, const cudaMemLocation* location) {
  if (location == nullptr || location->type != cudaMemLocationTypeDevice)
    return invalid("the location must be a device");
  VULCU_TRY(runtime::deviceAt(location->id));
  return location->id == pool.context->ordinal ? cudaMemAccessFlagsProtReadWrite : cudaMemAccessFlagsProtNone;
}

bool isReusePolicy(cudaMemPoolAttr attribute) {
  return attribute >= cudaMemPoolReuseFollowEventDependencies &&
         attribute <= cudaMemPoolReuseAllowInternalDependencies;
}

template <typename Number>
Number numberAt(const void* value) {
  Number number = 0;
  std::memcpy(&number, value, sizeof number);
  return number;
}

}  // namespace

Status api::cudaMallocAsync(void** pointer, size_t bytes, cudaStream_t handle) {
  VULCU_LET(stream, runtime::findStream(handle));
  return allocateInto(pointer, bytes, stream.context->pools.current(), stream);
}

Status api::cudaMallocFromPoolAsync(void** pointer, size_t bytes, cudaMemPool_t pool, cudaStream_t handle) {
  VULCU_LET(stream, runtime::findStream(handle));
  return allocateInto(pointer, bytes, pool, stream);
}

Status api::cudaFreeAsync(void* pointer, cudaStream_t handle) {
  VULCU_LET(stream, runtime::findStream(handle));
  if (runtime::isCapturing(stream) && pointer != nullptr) return runtime::captureFree(stream, pointer);
  if (runtime::isGraphMemory(*stream.context, pointer)) return runtime::freeGraphMemoryIn(stream, pointer);
  return runtime::freeInStream(stream, pointer);
}

Status api::cudaDeviceGetDefaultMemPool(cudaMemPool_t* pool, int device) {
  VULCU_LET(pools, poolsOf(device));
  return deliver(pool, pools->defaultPool());
}

Status api::cudaDeviceGetMemPool(cudaMemPool_t* pool, int device) {
  VULCU_LET(pools, poolsOf(device));
  return deliver(pool, pools->current());
}

Status api::cudaDeviceSetMemPool(int device, cudaMemPool_t pool) {
  VULCU_LET(pools, poolsOf(device));
  return pools->setCurrent(pool);
}

Status api::cudaMemPoolCreate(cudaMemPool_t* pool, const cudaMemPoolProps* properties) {
  VULCU_TRY(checkOutput(pool));
  if (properties == nullptr || properties->allocType != cudaMemAllocationTypePinned ||
      properties->location.type == cudaMemLocationTypeInvalid)
    return invalid("a pool needs the type cudaMemAllocationTypePinned, and a location");
  if (properties->location.type != cudaMemLocationTypeDevice ||
      properties->handleTypes != cudaMemHandleTypeNone)
    return Error{"a pool lies on a device, and cannot be shared between processes", cudaErrorNotSupported};
  VULCU_LET(pools, poolsOf(properties->location.id));
  return deliver(pool, pools->create(properties->maxSize));
}

Status api::cudaMemPoolDestroy(cudaMemPool_t handle) {
  VULCU_LET(pool, runtime::findPool(handle));
  return pool.context->pools.destroy(handle);
}

Status api::cudaMemPoolTrimTo(cudaMemPool_t handle, size_t keptBytes) {
  VULCU_LET(pool, runtime::findPool(handle));
  pool.pool->trim(keptBytes);
  return {};
}

Status api::cudaMemPoolSetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  VULCU_LET(pool, runtime::findPool(handle));
  if (value == nullptr) return invalid("the value is null");
  const bool isMark = attribute == cudaMemPoolAttrReservedMemHigh || attribute == cudaMemPoolAttrUsedMemHigh;
  if (!isReusePolicy(attribute) && attribute != cudaMemPoolAttrReleaseThreshold && !isMark)
    return invalid(concat(static_cast<int>(attribute), " is not an attribute of a pool that can be set"));
  if (isMark && numberAt<uint64_t>(value) != 0) return invalid("a high-water mark can only be reset, with 0");
  // CUDA trims at each wait, so before this change.
  pool.pool->trim();
  pool.pool->change([&](Pool::Settings& settings, Pool::Counters& counters) {
    if (isReusePolicy(attribute)) settings.reuse[attribute - 1] = numberAt<int>(value) != 0;
    if (attribute == cudaMemPoolAttrReleaseThreshold) settings.releaseThreshold = numberAt<uint64_t>(value);
    if (attribute == cudaMemPoolAttrReservedMemHigh) counters.mostReserved = counters.reserved;
    if (attribute == cudaMemPoolAttrUsedMemHigh) counters.mostUsed = counters.used;
  });
  return {};
}

Status api::cudaMemPoolGetAttribute(cudaMemPool_t handle, cudaMemPoolAttr attribute, void* value) {
  VULCU_LET(pool, runtime::findPool(handle));
  pool.pool->trim();
  const Pool::Settings settings = pool.pool->settings();
  const Pool::Counters counters = pool.pool->counters();
  if (isReusePolicy(attribute)) return deliver(static_cast<int*>(value), settings.reuse[attribute - 1]);
  auto* number = static_cast<uint64_t*>(value);
  switch (attribute) {
    case cudaMemPoolAttrReleaseThreshold:
      return deliver(number, settings.releaseThreshold);
    case cudaMemPoolAttrReservedMemCurrent:
      return deliver(number, counters.reserved);
    case cudaMemPoolAttrReservedMemHigh:
      return deliver(number, counters.mostReserved);
    case cudaMemPoolAttrUsedMemCurrent:
      return deliver(number, counters.used);
    case cudaMemPoolAttrUsedMemHigh:
      return deliver(number, counters.mostUsed);
    default:
      return invalid(concat(static_cast<int>(attribute), " is not a cudaMemPoolAttr"));
  }
}

Status api::cudaMemPoolSetAccess(cudaMemPool_t handle, const cudaMemAccessDesc* wishes, size_t count) {
  VULCU_LET(pool, runtime::findPool(handle));
  if (wishes == nullptr && count != 0) return invalid("the list is null");
  for (const cudaMemAccessDesc& wish : std::span(wishes, count)) {
    VULCU_LET(access, accessTo(pool, &wish.location));
    if (wish.flags != access)
      return Error{"a pool is open to its own device, and to no other", cudaErrorInvalidDevice};
  }
  return {};
}

Status api::cudaMemPoolGetAccess(cudaMemAccessFlags* flags, cudaMemPool_t handle, cudaMemLocation* location) {
  VULCU_LET(pool, runtime::findPool(handle));
  return deliver(flags, accessTo(pool, location));
}

}  // namespace vulcu::cudart
