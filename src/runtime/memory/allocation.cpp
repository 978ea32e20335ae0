#include "runtime/memory/allocation.h"

#include "base/log.h"
#include "runtime/graph/allocations.h"
#include "runtime/interop/external_memory.h"
#include "runtime/memory/pool.h"
#include "runtime/memory/views.h"
#include "runtime/process.h"

namespace vulcu::runtime {

std::optional<Located> locate(Context& preferred, const void* pointer) {
  if (auto region = preferred.heap.find(pointer)) return Located{&preferred, *region};
  if (knownDevices().size() < 2) return std::nullopt;
  if (const void* host = hostPointerBehind(preferred, pointer)) pointer = host;
  for (Device& device : knownDevices()) {
    Context* other = device.contextIfOpen();
    if (other == nullptr || other == &preferred) continue;
    if (auto region = other->heap.find(pointer)) return Located{other, *region};
  }
  return std::nullopt;
}

Error explainNoManagedMemory(const Context& context, const Error& failure) {
  const Result<bool> offered = knownDevices()[context.ordinal].hasManagedMemory();
  if (!offered || *offered) return failure;
  return withWarning({"the device has no managed memory: its addresses cannot be mapped in this process",
                      cudaErrorNotSupported});
}

Result<void*> allocate(Context& context, Use use, size_t bytes, unsigned flags) {
  VULCU_TRY(context.scheduler.health());
  if (bytes == 0) return nullptr;
  Result<Slice> slice = context.heap.allocate(use, bytes, flags);
  if (!slice && use == Use::kDevice && bytes <= context.device->heapBytes()) {
    context.makeRoom();
    slice = context.heap.allocate(use, bytes, flags);
  }
  if (!slice && use == Use::kManaged) return explainNoManagedMemory(context, slice.error());
  VULCU_TRY(slice);
  return use == Use::kPinned ? static_cast<void*>(slice->host()) : reinterpret_cast<void*>(slice->address());
}

Status deallocate(Context& current, Use use, void* pointer) {
  if (pointer == nullptr) return current.scheduler.health();
  const std::optional<Located> found = locate(current, pointer);
  Context& owner = found ? *found->context : current;
  if (found) waitForViewers(owner, *found->region.rest.buffer);
  VULCU_TRY(owner.synchronize());
  if (use == Use::kDevice && found &&
      (found->region.use == Use::kManaged || found->region.use == Use::kChosen))
    return owner.heap.free(found->region.use, pointer);
  if (use == Use::kDevice && found && found->region.use == Use::kExternal)
    return unmapExternalMemory(owner, pointer);
  if (use == Use::kDevice && isGraphMemory(owner, pointer)) return freeGraphMemory(owner, pointer);
  if (use == Use::kDevice && found && found->region.pool != nullptr)
    return found->region.pool->freeNow(pointer);
  return owner.heap.free(use, pointer);
}

cudaPointerAttributes describePointer(Context& current, const void* pointer) {
  const std::optional<Located> found = locate(current, pointer);
  if (!found) {
    return {.type = cudaMemoryTypeUnregistered,
            .device = cudaInvalidDeviceId,
            .hostPointer = const_cast<void*>(pointer)};
  }
  const Region& region = found->region;
  if (!region.onHost()) {
    return {.type = cudaMemoryTypeDevice,
            .device = found->context->ordinal,
            .devicePointer = reinterpret_cast<void*>(region.rest.address())};
  }
  const Result<Slice> reached = viewOf(current, *found->context, region.rest);
  void* onDevice = reached ? reinterpret_cast<void*>(reached->address()) : nullptr;
  return {.type = isManaged(region.use) ? cudaMemoryTypeManaged : cudaMemoryTypeHost,
          .device = found->context->ordinal,
          .devicePointer = onDevice,
          .hostPointer = region.rest.host()};
}

}  // namespace vulcu::runtime
