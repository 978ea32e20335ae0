#include "runtime/launch/managed_variables.h"

#include <cstring>
#include <map>
#include <set>

#include "abi/managed.h"
#include "base/numbers.h"
#include "runtime/memory/allocation.h"
#include "runtime/process.h"
#include "vk/host_buffer.h"

namespace vulcu::runtime {

struct ManagedVariables::Storage {
  std::shared_ptr<vk::Device> device;  // that the buffer belongs to; it may outlast its context
  vk::Buffer buffer;
  std::map<std::string, Slice> variables;
  std::set<void**> caches;  // guarded by the table's mutex

  ~Storage();
};

namespace {

using Storage = ManagedVariables::Storage;

struct Table {
  std::recursive_mutex mutex;  // whoever holds it may let go of a Storage last
  std::map<const void*, std::weak_ptr<Storage>> byImage;
};

Table& table() {
  static auto* const instance = new Table;
  return *instance;
}

struct Declared {
  const abi::Variable* initial;
  const abi::Variable* pointer;
};

std::vector<Declared> declaredIn(const abi::Module& code) {
  std::vector<Declared> all;
  for (const abi::Variable& pointer : code.variables) {
    if (!pointer.name.ends_with(abi::kManagedPointerSuffix)) continue;
    const std::string name = pointer.name.substr(0, pointer.name.size() - abi::kManagedPointerSuffix.size());
    const auto initial = std::ranges::find(code.variables, name, &abi::Variable::name);
    if (initial != code.variables.end()) all.push_back({&*initial, &pointer});
  }
  return all;
}

void copyInitialValue(std::byte* to, const abi::Variable& variable, const std::vector<abi::DataChunk>& data) {
  for (const abi::DataChunk& chunk : data) {
    const uint64_t start = std::max(chunk.offset, variable.offset);
    const uint64_t end = std::min(chunk.offset + chunk.bytes.size(), variable.offset + variable.size);
    if (start < end)
      std::memcpy(to + (start - variable.offset), &chunk.bytes[start - chunk.offset], end - start);
  }
}

uint64_t roomFor(const Declared& variable) {
  return roundUp(std::max<uint64_t>(variable.initial->size, 1), abi::kManagedAlignment);
}

Result<std::shared_ptr<Storage>> createStorage(Context& context, const std::vector<Declared>& declared,
                                               const std::vector<abi::DataChunk>& data) {
  uint64_t bytes = 0;
  for (const Declared& each : declared) bytes += roomFor(each);
  Result<vk::Buffer> buffer = vk::allocateManagedBuffer(*context.device, roundUp(bytes, 64 * kKiB));
  if (!buffer) return explainNoManagedMemory(context, buffer.error());
  auto storage = std::make_shared<Storage>();
  storage->device = context.device;
  storage->buffer = std::move(*buffer);
  uint64_t offset = 0;
  for (const Declared& each : declared) {
    const Slice slice{&storage->buffer, offset, std::max<uint64_t>(each.initial->size, 1)};
    copyInitialValue(slice.host(), *each.initial, data);
    storage->variables.emplace(each.initial->name, slice);
    offset += roomFor(each);
  }
  return storage;
}

Result<std::shared_ptr<const vk::Buffer>> bufferOn(Context& context,
                                                   const std::shared_ptr<Storage>& storage) {
  if (storage->device == context.device) return std::shared_ptr<const vk::Buffer>(storage, &storage->buffer);
  VULCU_LET(imported, vk::importPages(*context.device, storage->buffer.host, storage->buffer.bytes));
  return std::shared_ptr<const vk::Buffer>(std::make_shared<vk::Buffer>(std::move(imported)));
}

// Null if no device has loaded the module.
Result<void*> lookUp(const Symbol& symbol, void** cache) {
  const std::lock_guard lock(table().mutex);
  const std::shared_ptr<Storage> storage = table().byImage[symbol.unit->image].lock();
  if (!storage) return nullptr;
  const auto variable = storage->variables.find(symbol.name);
  if (variable == storage->variables.end())
    return Error{symbol.name + " is not __managed__ in device code", cudaErrorInvalidSymbol};
  void* address = variable->second.host();
  storage->caches.insert(cache);
  std::atomic_ref(*cache).store(address, std::memory_order_release);
  return address;
}

}  // namespace

ManagedVariables::Storage::~Storage() {
  const std::lock_guard lock(table().mutex);
  for (void** cache : caches) std::atomic_ref(*cache).store(nullptr, std::memory_order_release);
}

Result<std::unique_ptr<ManagedVariables>> ManagedVariables::bind(Context& context, const void* image,
                                                                 const abi::Module& code,
                                                                 std::vector<abi::DataChunk>& data) {
  const std::vector<Declared> declared = declaredIn(code);
  if (declared.empty()) return std::unique_ptr<ManagedVariables>();
  std::shared_ptr<Storage> storage;
  {
    const std::lock_guard lock(table().mutex);
    storage = table().byImage[image].lock();
    if (!storage) {
      VULCU_LET(created, createStorage(context, declared, data));
      table().byImage[image] = storage = created;
    }
  }
  VULCU_LET(buffer, bufferOn(context, storage));
  for (const Declared& each : declared) {
    const Slice& slice = storage->variables.at(each.initial->name);
    context.heap.adopt(Use::kManagedVariable, buffer, slice.offset, slice.bytes);
    const uint64_t address = buffer->address + slice.offset;
    abi::DataChunk& chunk =
        data.emplace_back(abi::DataChunk{each.pointer->offset, std::vector<uint8_t>(sizeof address)});
    std::memcpy(chunk.bytes.data(), &address, sizeof address);
  }
  return std::make_unique<ManagedVariables>(context.heap, std::move(storage));
}

ManagedVariables::ManagedVariables(Heap& heap, std::shared_ptr<Storage> storage)
    : heap_(heap), storage_(std::move(storage)) {}

ManagedVariables::~ManagedVariables() {
  for (const auto& [name, slice] : storage_->variables)
    std::ignore = heap_.free(Use::kManagedVariable, slice.host());
}

std::optional<Slice> ManagedVariables::find(const std::string& name) const {
  const auto variable = storage_->variables.find(name);
  return variable != storage_->variables.end() ? std::optional(variable->second) : std::nullopt;
}

std::optional<Slice> managedVariableAt(const void* address) {
  const std::lock_guard lock(table().mutex);
  for (const auto& [image, entry] : table().byImage) {
    const std::shared_ptr<Storage> storage = entry.lock();
    if (!storage) continue;
    for (const auto& [name, slice] : storage->variables) {
      if (slice.host() == address) return slice;
    }
  }
  return std::nullopt;
}

Result<void*> addressOfManagedVariable(const void* standIn, void** cache) {
  const std::optional<Symbol> symbol = registry().find(standIn);
  if (!symbol) return Error{"the variable's file has not been registered", cudaErrorInvalidSymbol};
  VULCU_LET(known, lookUp(*symbol, cache));
  if (known != nullptr) return known;
  // A host function may not call CUDA, but it may name a variable.
  if (!insideHostCall()) VULCU_TRY(admitCall());
  VULCU_LET(context, currentContext());
  VULCU_TRY(context->loader.variable(standIn));
  VULCU_LET(loaded, lookUp(*symbol, cache));
  if (loaded == nullptr)
    return Error{symbol->name + " is not __managed__ in device code", cudaErrorInvalidSymbol};
  return loaded;
}

void forgetManagedVariablesOf(const Unit& unit) {
  const std::lock_guard lock(table().mutex);
  const auto entry = table().byImage.extract(unit.image);
  if (const std::shared_ptr<Storage> storage = entry ? entry.mapped().lock() : nullptr)
    storage->caches.clear();
}

}  // namespace vulcu::runtime
