#include "runtime/memory/pools.h"

#include <thread>

#include "base/text.h"
#include "runtime/handle_table.h"
#include "runtime/memory/pool.h"

namespace vulcu::runtime {
namespace {

// No limit in effect, and far enough from overflow.
constexpr uint64_t kMostPoolBytes = INT64_MAX;

// A handle is never given out again, on any device.
std::atomic<uintptr_t> nextHandle = firstHandle(HandleKind::kPool);

}  // namespace

cudaMemPool_t Pools::add(uint64_t mostBytes) {
  const auto handle = reinterpret_cast<cudaMemPool_t>(nextHandle += kHandleStep);
  pools_.emplace(handle, std::make_shared<Pool>(
                             heap_, mostBytes == 0 ? kMostPoolBytes : std::min(mostBytes, kMostPoolBytes)));
  any_ = true;
  return handle;
}

cudaMemPool_t Pools::create(uint64_t mostBytes) {
  const std::lock_guard lock(mutex_);
  return add(mostBytes);
}

Status Pools::destroy(cudaMemPool_t handle) {
  {
    const std::lock_guard lock(mutex_);
    const auto entry = pools_.find(handle);
    if (entry == pools_.end() || handle == default_)
      return Error{concat(handle, " is not a pool that the program created"), cudaErrorInvalidValue};
    entry->second->change([](Pool::Settings& settings, Pool::Counters&) { settings.releaseThreshold = 0; });
    destroyed_.push_back(entry->second);
    pools_.erase(entry);
    if (handle == current_) current_ = nullptr;
  }
  trim();
  return {};
}

std::shared_ptr<Pool> Pools::find(cudaMemPool_t handle) const {
  const std::lock_guard lock(mutex_);
  const auto entry = pools_.find(handle);
  return entry != pools_.end() ? entry->second : nullptr;
}

cudaMemPool_t Pools::defaultPool() {
  const std::lock_guard lock(mutex_);
  if (default_ == nullptr) default_ = add(0);
  return default_;
}

cudaMemPool_t Pools::current() {
  {
    const std::lock_guard lock(mutex_);
    if (current_ != nullptr) return current_;
  }
  return defaultPool();
}

Status Pools::setCurrent(cudaMemPool_t handle) {
  const std::lock_guard lock(mutex_);
  if (!pools_.contains(handle))
    return Error{concat(handle, " is not a pool of this device"), cudaErrorInvalidValue};
  current_ = handle;
  return {};
}

std::vector<std::shared_ptr<Pool>> Pools::all() const {
  const std::lock_guard lock(mutex_);
  std::vector<std::shared_ptr<Pool>> pools = destroyed_;
  for (const auto& [handle, pool] : pools_) pools.push_back(pool);
  return pools;
}

void Pools::trim() {
  if (!any_) return;
  for (const std::shared_ptr<Pool>& pool : all()) pool->trim();
  const std::lock_guard lock(mutex_);
  std::erase_if(destroyed_, [](const std::shared_ptr<Pool>& pool) { return pool->counters().reserved == 0; });
}

void Pools::makeRoom() {
  for (const std::shared_ptr<Pool>& pool : all()) {
    // The stream may be any device's. Each submits its work by itself, so polling will do.
    for (const std::shared_ptr<Marker>& free : pool->pendingFrees()) {
      while (!free->reached()) std::this_thread::sleep_for(std::chrono::microseconds(100));
    }
    pool->trim(0);
  }
}

}  // namespace vulcu::runtime
