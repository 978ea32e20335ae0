#pragma once

#include <cstdint>
#include <mutex>
#include <optional>
#include <unordered_map>

namespace vulcu::runtime {

// It is the low bits of a handle, so that one of the wrong kind is found out.
enum class HandleKind : uint8_t {
  kStream,
  kGraph,
  kGraphNode,
  kGraphExec,
  kEvent,
  kUserObject,
  kPool,
  kExternalMemory,
  kExternalSemaphore,
  kShader,
  kScene,
  kSemaphore,
};
inline constexpr uintptr_t kHandleStep = 16;

// The numbers below are null and CUDA's special streams.
constexpr uintptr_t firstHandle(HandleKind kind) { return 0x1000 + static_cast<uintptr_t>(kind); }

// The objects behind one kind of CUDA handle. A handle is a number that is never given out again, so a stale
// or invented one is found out. Thread-safe.
template <typename Handle, typename Value>
class HandleTable {
 public:
  explicit HandleTable(HandleKind kind) : next_(firstHandle(kind)) {}

  Handle add(Value value) {
    const std::lock_guard lock(mutex_);
    const auto handle = reinterpret_cast<Handle>(next_);
    next_ += kHandleStep;
    values_.emplace(handle, std::move(value));
    return handle;
  }

  std::optional<Value> find(Handle handle) const {
    const std::lock_guard lock(mutex_);
    const auto entry = values_.find(handle);
    if (entry == values_.end()) return std::nullopt;
    return entry->second;
  }

  void replace(Handle handle, Value value) {
    const std::lock_guard lock(mutex_);
    if (const auto entry = values_.find(handle); entry != values_.end()) entry->second = std::move(value);
  }

  bool remove(Handle handle) {
    const std::lock_guard lock(mutex_);
    return values_.erase(handle) != 0;
  }

  template <typename Visit>
  void forEach(Visit visit) const {
    const std::lock_guard lock(mutex_);
    for (const auto& entry : values_) visit(entry.second);
  }

  template <typename Predicate>
  void removeIf(Predicate matches) {
    const std::lock_guard lock(mutex_);
    std::erase_if(values_, [&](const auto& entry) { return matches(entry.second); });
  }

 private:
  mutable std::mutex mutex_;
  uintptr_t next_;
  std::unordered_map<Handle, Value> values_;
};

}  // namespace vulcu::runtime
