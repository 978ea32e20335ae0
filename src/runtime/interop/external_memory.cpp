#include "runtime/interop/external_memory.h"

#include <set>

#include "base/numbers.h"
#include "base/text.h"
#include "runtime/handle_table.h"
#include "vk/memory_files.h"

namespace vulcu::runtime {
namespace {

// The heap knows all of it as one allocation, since mapped buffers may overlap.
struct Import {
  Context* context;
  uint64_t address;
  uint64_t bytes;
  std::multiset<uint64_t> mapped;
  bool destroyed = false;
};

struct Imports {
  std::mutex mutex;
  uintptr_t lastHandle = firstHandle(HandleKind::kExternalMemory);
  std::map<cudaExternalMemory_t, Import> byHandle;
};

Imports& imports() {
  static auto* const all = new Imports;
  return *all;
}

// These two need the mutex.
Result<Import*> find(cudaExternalMemory_t handle) {
  const auto entry = imports().byHandle.find(handle);
  if (entry != imports().byHandle.end() && !entry->second.destroyed) return &entry->second;
  return Error{concat(handle, " is not external memory, or it was destroyed"),
               cudaErrorInvalidResourceHandle};
}

Status releaseIfUnused(cudaExternalMemory_t handle) {
  const Import& import = imports().byHandle.at(handle);
  if (!import.destroyed || !import.mapped.empty()) return {};
  Status status = import.context->heap.free(Use::kExternal, reinterpret_cast<void*>(import.address));
  imports().byHandle.erase(handle);
  return status;
}

}  // namespace

Result<cudaExternalMemory_t> importExternalMemory(Context& context, int file, uint64_t bytes,
                                                  bool dedicated) {
  VULCU_TRY(context.scheduler.health());
  Result<vk::Buffer> buffer = vk::importMemory(*context.device, file, bytes, dedicated);
  if (!buffer && buffer.error().code == cudaErrorUnknown)
    return Error{"the file is not memory of this device: " + buffer.error().message, cudaErrorInvalidValue};
  VULCU_TRY(buffer);
  const os::File taken(file);
  const uint64_t address = buffer->address;
  context.heap.adopt(Use::kExternal, std::make_shared<vk::Buffer>(std::move(*buffer)), 0, bytes);
  const std::lock_guard lock(imports().mutex);
  const auto handle = reinterpret_cast<cudaExternalMemory_t>(imports().lastHandle += kHandleStep);
  imports().byHandle.emplace(handle, Import{&context, address, bytes});
  return handle;
}

Status destroyExternalMemory(cudaExternalMemory_t handle) {
  const std::lock_guard lock(imports().mutex);
  VULCU_LET(import, find(handle));
  import->destroyed = true;
  return releaseIfUnused(handle);
}

Result<void*> mapExternalMemory(cudaExternalMemory_t handle, uint64_t offset, uint64_t bytes) {
  const std::lock_guard lock(imports().mutex);
  VULCU_LET(import, find(handle));
  if (bytes == 0 || !liesWithin(offset, bytes, import->bytes)) {
    return Error{
        concat(bytes, " bytes at offset ", offset, " are no part of memory that has ", import->bytes),
        cudaErrorInvalidValue};
  }
  return reinterpret_cast<void*>(*import->mapped.insert(import->address + offset));
}

Status unmapExternalMemory(const Context& context, const void* pointer) {
  const std::lock_guard lock(imports().mutex);
  for (auto& [handle, import] : imports().byHandle) {
    if (import.context == &context && import.mapped.extract(reinterpret_cast<uint64_t>(pointer)))
      return releaseIfUnused(handle);
  }
  return Error{concat(pointer, " is not a mapped buffer, or was freed before"), cudaErrorInvalidValue};
}

void forgetExternalMemoryOf(const Context& context) {
  const std::lock_guard lock(imports().mutex);
  std::erase_if(imports().byHandle, [&](const auto& entry) { return entry.second.context == &context; });
}

}  // namespace vulcu::runtime
