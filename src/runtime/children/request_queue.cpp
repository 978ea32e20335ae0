#include "runtime/children/request_queue.h"

#include <driver_types.h>

#include <algorithm>
#include <cstring>
#include <tuple>

#include "base/numbers.h"
#include "base/text.h"

namespace vulcu::runtime {
namespace {

// CUDA counts only the children that have not finished yet, while ours all wait for their parent. So the
// least is far more than its 2,048 launches.
constexpr uint64_t kLeastBytes = 16 * kMiB;
constexpr uint64_t kMostBytes = 1024 * kMiB;
constexpr uint64_t kBytesPerLaunch = 512;

}  // namespace

Result<std::unique_ptr<RequestQueue>> RequestQueue::create(const vk::Device& device, uint64_t bytes) {
  VULCU_LET(requests, vk::allocateBuffer(device, vk::MemoryKind::kHost, bytes + alignof(abi::Request)));
  // Atomics are far quicker in a GPU's own memory.
  VULCU_LET(counters, vk::allocateForArguments(device, sizeof(abi::QueueCounters)));
  return std::make_unique<RequestQueue>(std::move(requests), std::move(counters), bytes);
}

RequestQueue::RequestQueue(vk::Buffer requests, vk::Buffer counters, uint64_t bytes)
    : requests_(std::move(requests)),
      counters_(std::move(counters)),
      start_(roundUp(requests_.address, alignof(abi::Request)) - requests_.address),
      units_(static_cast<uint32_t>(bytes / sizeof(abi::Request))) {}

abi::LaunchQueue RequestQueue::argumentFor(uint32_t parent, int device) const {
  return {.requests = requests_.address + start_,
          .counters = counters_.address,
          .units = units_,
          .parent = parent,
          .device = device};
}

void RequestQueue::clear() { std::memset(counters_.host, 0, sizeof(abi::QueueCounters)); }

Result<std::vector<const abi::Request*>> RequestQueue::read() const {
  abi::QueueCounters counters{};
  std::memcpy(&counters, counters_.host, sizeof counters);
  if (counters.overflowed != 0 || counters.units > units_) {
    return Error{concat("kernels launched more kernels than the ", bytes() / kMiB,
                        " MiB for them hold; raise cudaLimitDevRuntimePendingLaunchCount"),
                 cudaErrorLaunchPendingCountExceeded};
  }
  const auto* first = reinterpret_cast<const abi::Request*>(requests_.host + start_);
  std::vector<const abi::Request*> requests;
  for (uint32_t at = 0; at < counters.units; at += first[at].units) {
    if (first[at].units == 0 || first[at].units > counters.units - at)
      return Error{"a kernel wrote beyond the arguments of a launch", cudaErrorIllegalAddress};
    if (first[at].kind != abi::RequestKind::kNothing) requests.push_back(first + at);
  }
  std::ranges::sort(requests, {},
                    [](const abi::Request* request) { return std::tuple(request->parent, request->ticket); });
  return requests;
}

Result<std::unique_ptr<RequestQueue>> RequestQueues::take() {
  const uint64_t bytes = std::max(
      std::min(pendingLaunches_.load(), kMostBytes / kBytesPerLaunch) * kBytesPerLaunch, kLeastBytes);
  const std::lock_guard lock(mutex_);
  std::erase_if(idle_, [&](const auto& queue) { return queue->bytes() != bytes; });
  if (idle_.empty()) return RequestQueue::create(device_, bytes);
  std::unique_ptr<RequestQueue> queue = std::move(idle_.back());
  idle_.pop_back();
  return queue;
}

void RequestQueues::giveBack(std::unique_ptr<RequestQueue> queue) {
  const std::lock_guard lock(mutex_);
  idle_.push_back(std::move(queue));
}

}  // namespace vulcu::runtime
