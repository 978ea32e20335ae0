// The plain values that a stream is a list of.
#pragma once

#include <driver_types.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <variant>
#include <vector>

#include "abi/footprint.h"
#include "runtime/image/commands.h"
#include "runtime/schedule/timeline.h"

namespace vulcu::runtime {

struct AllocationTable;

// A point in a stream. It is placed once everything before it has gone to the queues.
struct Marker {
  std::shared_ptr<Timeline> timeline;
  std::atomic<bool> placed = false;
  Position position;   // valid once placed
  uint64_t ticks = 0;  // of a timed marker; Scheduler::millisecondsBetween reads it

  bool reached() const {
    return placed.load(std::memory_order_acquire) && timeline->reached(position.batches);
  }
};

// Memory that a kernel needs for each of its threads, and that all such kernels share.
struct ScratchUse {
  uint64_t address = 0;          // 0 if the kernel needs none
  uint32_t blocks = UINT32_MAX;  // that have room there at once
};

// A stream's launches in an unordered region form runs, with a barrier between one run and the next.
enum class Order { kAfterAll, kOpensRun, kJoinsRun };

// Where an indirect launch's grid lies.
struct GridSource {
  VkBuffer buffer = VK_NULL_HANDLE;
  uint64_t offset = 0;
  const void* pointer = nullptr;  // as the program gave it

  explicit operator bool() const { return buffer != VK_NULL_HANDLE; }
};

// What a shader of another language gets in place of a kernel's header, arguments and sets.
struct ShaderBindings {
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<VkDescriptorSet> sets;
  std::vector<std::byte> pushed;
};

struct Dispatch {
  VkPipeline pipeline = VK_NULL_HANDLE;
  VkDescriptorSet constants = VK_NULL_HANDLE;  // null if the kernel binds none
  ImageSet images;                             // likewise
  std::array<uint32_t, 3> grid{};
  uint64_t moduleData = 0;
  std::span<const std::byte> arguments;  // borrowed; a whole number of words
  bool argumentsInMemory = false;
  ScratchUse scratch;
  bool blocksInTurn = false;  // each block ends before the next begins
  bool runsAlone = false;     // no other work overlaps it
  Order order = Order::kAfterAll;
  // All that it touches, if that is known and only the device can see it. Borrowed.
  std::optional<std::span<const abi::Touch>> footprint;
  GridSource indirect;
  const ShaderBindings* shader = nullptr;
  // Owns what might otherwise be gone before the device is finished. Its destructor may not use the
  // scheduler.
  std::shared_ptr<const void> kept;
  std::shared_ptr<const AllocationTable> allocations;  // under --sanitize; kept likewise
  uint64_t movedBytes = 0;                             // if it is one of the runtime's copies or fills
};

// Work of other stages than kernels and copies, which gets a full barrier on each side. It is kept as a
// Dispatch's objects are.
struct Command {
  std::shared_ptr<const std::function<void(VkCommandBuffer)>> record;
};

struct Copy {
  enum Direction { kWithin, kToDevice, kToHost };

  VkBuffer to = VK_NULL_HANDLE;
  VkBuffer from = VK_NULL_HANDLE;
  VkBufferCopy range{};
  Direction direction = kWithin;
};

// Commands that were recorded once, to run any number of times. The rest tells the Recorder what they do.
struct Replay {
  VkCommandBuffer commands = VK_NULL_HANDLE;
  uint32_t operations = 0;
  int reader = 0;  // the Recorder's, of the command that asks the most of a barrier
  bool copies = false;
  bool usesScratch = false;
  bool runsAlone = false;
};

struct Mark {
  std::shared_ptr<Marker> marker;
  bool timed = false;
  bool inRun = false;  // it does not end a run of unordered launches
};

// The marker may belong to any device.
struct Wait {
  std::shared_ptr<Marker> marker;
  bool inRun = false;  // likewise
};

// Runs even after a fault, and is told of it.
struct HostCall {
  std::function<void(cudaError_t)> function;
};

// Work of which the host learns the next part only when the last one has finished.
class Steps {
 public:
  // Starts dispatches that may run together, after all that the stream has started before.
  using Issue = std::function<Status(std::span<const Dispatch>)>;

  virtual ~Steps() = default;
  // Returns whether it is to be called again, once what it has issued is finished. An error is lasting.
  virtual Result<bool> next(const Issue& issue) = 0;
};

struct Stepwise {
  std::shared_ptr<Steps> steps;
};

using Operation = std::variant<Dispatch, Copy, ImageCommand, Command, Replay, Mark, Wait, HostCall, Stepwise>;

}  // namespace vulcu::runtime
