#pragma once

#include <driver_types.h>

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "abi/module.h"
#include "abi/services.h"
#include "runtime/memory/arena.h"
#include "runtime/sanitize/allocation_tables.h"
#include "runtime/services/clock_keeper.h"

namespace vulcu::runtime {

struct Context;
class Mailbox;
class Stream;

// Keeps a device's abi::ServiceBlock. Each service is set up at the first launch of a kernel that uses it,
// and lasts as long as the context. Thread-safe.
class DeviceServices {
 public:
  explicit DeviceServices(Context& context) : context_(context), allocationTables_(context) {}

  void setLimits(uint64_t printfBytes, uint64_t heapBytes);
  void setStackLimit(uint64_t bytes);
  // What a thread gets for that limit. Our frames are not CUDA's, so it has room to spare.
  uint32_t stackBytes() const { return stackBytes_; }
  // Whether the memory that the limit sizes has been made.
  bool isFixed(cudaLimit limit);

  // Returns the address of the block, for a kernel with these abi::Service bits.
  Result<uint64_t> connect(uint32_t services, std::span<const abi::Message> messages);
  AllocationTables& allocationTables() { return allocationTables_; }

 private:
  // A service's part of the block. It has no bytes if the host writes them in place.
  struct Entry {
    size_t offset;
    std::vector<std::byte> bytes;
  };

  Result<Slice> makeBlock();
  Result<Entry> make(abi::Service service, Stream& stream);
  Status start(abi::Service service);
  Result<Mailbox*> mailbox();
  Result<abi::DeviceHeap> makeHeap(Stream& stream);
  abi::ClockScale clockScale() const;

  Context& context_;
  AllocationTables allocationTables_;
  std::atomic<uint32_t> stackBytes_ = 0;
  std::mutex mutex_;  // guards all below
  uint64_t printfBytes_ = 0;
  uint64_t heapBytes_ = 0;
  std::map<abi::Service, Entry> made_;  // kept, so that a start that fails allocates nothing twice
  uint32_t started_ = 0;
  std::optional<vk::Buffer> hostBlock_;  // holds the block if a ClockKeeper may have to write to it
  Slice block_;
  std::optional<ClockKeeper> clockKeeper_;
  std::shared_ptr<Mailbox> mailbox_;
};

}  // namespace vulcu::runtime
