#include "runtime/services/device_services.h"

#include <cmath>
#include <cstddef>

#include "base/log.h"
#include "base/numbers.h"
#include "base/text.h"
#include "runtime/context.h"
#include "runtime/properties.h"
#include "runtime/services/mailbox.h"

namespace vulcu::runtime {
namespace {

constexpr uint64_t kAssertBytes = 256 * kKiB;

}  // namespace

void DeviceServices::setLimits(uint64_t printfBytes, uint64_t heapBytes) {
  const std::lock_guard lock(mutex_);
  printfBytes_ = printfBytes;
  heapBytes_ = heapBytes;
}

void DeviceServices::setStackLimit(uint64_t bytes) {
  constexpr uint64_t kLeastBytes = 4 * kKiB;
  stackBytes_ = static_cast<uint32_t>(std::max(roundUp(2 * bytes, kKiB), kLeastBytes));
}

bool DeviceServices::isFixed(cudaLimit limit) {
  const std::lock_guard lock(mutex_);
  return (limit == cudaLimitPrintfFifoSize && made_.contains(abi::kOutputService)) ||
         (limit == cudaLimitMallocHeapSize && made_.contains(abi::kHeapService));
}

Result<Mailbox*> DeviceServices::mailbox() {
  if (!mailbox_) {
    VULCU_LET(made, Mailbox::create(*context_.device));
    mailbox_ = made;
    context_.scheduler.timeline().listenTo(mailbox_);
  }
  return mailbox_.get();
}

Result<abi::DeviceHeap> DeviceServices::makeHeap(Stream& stream) {
  const uint64_t granules = heapBytes_ / abi::kGranuleBytes;
  const uint64_t bitmapBytes = roundUp(granules / 8 + 1, 256);
  const Result<Slice> memory = granules <= abi::kMostGranules
                                   ? context_.heap.allocate(Use::kInternal, bitmapBytes + heapBytes_)
                                   : Error{"the most is 16 GiB", cudaErrorMemoryAllocation};
  if (!memory) {
    return withWarning(
        {concat("no heap for cudaLimitMallocHeapSize, ", heapBytes_, " bytes: ", memory.error().message),
         memory.error().code});
  }
  if (const Status cleared = context_.builtins.fill(stream, memory->part(0, bitmapBytes), 0); !cleared) {
    std::ignore = context_.heap.free(Use::kInternal, reinterpret_cast<void*>(memory->address()));
    return cleared.error();
  }
  const abi::DeviceHeap heap{.bitmap = memory->address(),
                             .memory = memory->address() + bitmapBytes,
                             .granules = static_cast<uint32_t>(granules)};
  allocationTables_.setDeviceHeap(heap);
  return heap;
}

// Kernels read the clock that timestamps come from, and count the cycles of the clockRate that we report.
abi::ClockScale DeviceServices::clockScale() const {
  const vk::Device& device = *context_.device;
  const float period = device.limits().timestampPeriod;
  const double nanoseconds = std::ldexp(period > 0 ? period : 1, 32);
  const double gigahertz = propertiesOf(device.snapshot(), device.plan()).clockRate / 1e6;
  return {static_cast<uint64_t>(nanoseconds), static_cast<uint64_t>(nanoseconds * gigahertz)};
}

Result<Slice> DeviceServices::makeBlock() {
  constexpr uint64_t kBytes = sizeof(abi::ServiceBlock);
  const vk::Plan& plan = context_.device->plan();
  if (!plan.quirks.clockLacksUpperWord || !plan.has(vk::Capability::kShaderClock))
    return context_.heap.allocate(Use::kInternal, kBytes);
  VULCU_LET(memory, vk::allocateBuffer(*context_.device, vk::MemoryKind::kHost, kBytes));
  return Slice{&hostBlock_.emplace(std::move(memory)), 0, kBytes};
}

Result<DeviceServices::Entry> DeviceServices::make(abi::Service service, Stream& stream) {
  const auto entry = [&]<typename Member>(size_t offset, const Result<Member>& member) -> Result<Entry> {
    VULCU_TRY(member);
    const auto* bytes = reinterpret_cast<const std::byte*>(&*member);
    return Entry{offset, {bytes, bytes + sizeof(Member)}};
  };
  using Block = abi::ServiceBlock;
  if (service == abi::kHeapService) return entry(offsetof(Block, heap), makeHeap(stream));
  if (service == abi::kClockService) return entry(offsetof(Block, clock), Result(clockScale()));
  if (service == abi::kClockWordService) {
    if (!hostBlock_) return entry(offsetof(Block, clockWords), Result(abi::ClockWords{}));
    clockKeeper_.emplace(reinterpret_cast<Block*>(block_.host())->clockWords);
    return Entry{};
  }
  VULCU_LET(host, mailbox());
  if (service == abi::kFaultService) return entry(offsetof(Block, fault), Result(host->faultAddress()));
  if (service == abi::kOutputService)
    return entry(offsetof(Block, output), host->addRing(stdout, printfBytes_));
  if (service == abi::kErrorService)
    return entry(offsetof(Block, errors), host->addRing(stderr, kAssertBytes));
  if (service == abi::kCheckService) {
    const auto lookAround = [this](uint64_t address) {
      return Surroundings{context_.heap.extents(true), allocationTables_.deviceHeap(),
                          context_.heap.holds(address)};
    };
    return entry(offsetof(Block, reports), host->addReports(lookAround));
  }
  return Error{"the kernel needs a service that this runtime lacks; use a newer vulcu",
               cudaErrorCallRequiresNewerDriver};
}

Status DeviceServices::start(abi::Service service) {
  const auto stream = std::make_shared<Stream>(Stream::Kind::kNonBlocking);
  if (!made_.contains(service)) {
    VULCU_LET(entry, make(service, *stream));
    made_.emplace(service, std::move(entry));
  }
  const Entry& entry = made_.at(service);
  if (entry.bytes.empty()) return {};
  const Status status =
      context_.staging.upload(*stream, block_.part(entry.offset, entry.bytes.size()), entry.bytes.data());
  context_.scheduler.publish(*stream);
  return status;
}

Result<uint64_t> DeviceServices::connect(uint32_t services, std::span<const abi::Message> messages) {
  const std::lock_guard lock(mutex_);
  if (block_.buffer == nullptr) {
    VULCU_LET(block, makeBlock());
    block_ = block;
  }
  for (uint32_t bit = 1; bit != 0; bit <<= 1) {
    if ((services & ~started_ & bit) == 0) continue;
    VULCU_TRY(start(static_cast<abi::Service>(bit)));
    started_ |= bit;
  }
  if (mailbox_) mailbox_->learn(messages);
  return block_.address();
}

}  // namespace vulcu::runtime
