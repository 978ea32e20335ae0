#include "runtime/graph/allocations.h"

#include "base/text.h"
#include "runtime/graph/capture.h"
#include "runtime/graph/release.h"
#include "runtime/memory/allocation.h"
#include "vk/error.h"

namespace vulcu::runtime {

using vk::invalid;

struct GraphBlock {
  Context* context = nullptr;  // null once it has closed
  void* pointer = nullptr;
  uint64_t bytes = 0;
  std::weak_ptr<GraphAllocation> latest;       // of the nodes that share it
  std::shared_ptr<GraphAllocation> allocated;  // by a launch, and not freed yet

  ~GraphBlock();
};

namespace {

struct Blocks {
  // Guards all here and in each block. Letting go of an allocation may destroy a block, which takes it again.
  std::recursive_mutex mutex;
  std::multimap<void*, GraphBlock*> byPointer;  // two devices may give out one address
  std::map<int, GraphMemoryUse> use;
  std::atomic<bool> any = false;
};

Blocks& blocks() {
  static auto* const all = new Blocks;
  return *all;
}

Result<std::shared_ptr<GraphBlock>> newBlock(Context& context, uint64_t bytes) {
  auto block = std::make_shared<GraphBlock>();
  VULCU_LET(slice, context.heap.allocate(Use::kDevice, bytes));
  const std::lock_guard lock(blocks().mutex);
  block->context = &context;
  block->pointer = reinterpret_cast<void*>(slice.address());
  block->bytes = bytes;
  blocks().byPointer.emplace(block->pointer, block.get());
  blocks().any = true;
  GraphMemoryUse& use = blocks().use[context.ordinal];
  use.bytes += bytes;
  use = {use.bytes, std::max(use.mostUsed, use.bytes), std::max(use.mostReserved, use.bytes)};
  return block;
}

// Prefers the device's own. Needs the mutex.
GraphBlock* findBlock(int device, void* pointer) {
  GraphBlock* found = nullptr;
  for (auto [entry, end] = blocks().byPointer.equal_range(pointer); entry != end; ++entry) {
    if (found == nullptr || entry->second->context->ordinal == device) found = entry->second;
  }
  return found;
}

// The result keeps the memory, if nothing else does.
Result<std::shared_ptr<GraphAllocation>> endAllocation(int device, void* pointer) {
  const std::lock_guard lock(blocks().mutex);
  GraphBlock* block = findBlock(device, pointer);
  if (block == nullptr || !block->allocated)
    return invalid(concat(pointer, " belongs to a graph, and is not allocated now"));
  return std::exchange(block->allocated, nullptr);
}

// A block of this graph's that is free by the time that all of `before` have run.
std::shared_ptr<GraphBlock> freedBlock(const Graph& graph, std::vector<Node*> before, const Context& context,
                                       uint64_t bytes) {
  // Past this many nodes, looking further would make a long capture quadratic.
  int patience = 4096;
  std::shared_ptr<GraphBlock> best;
  const std::lock_guard lock(blocks().mutex);
  visitAncestry(std::move(before), [&](const Node& node) {
    if (const auto* free = std::get_if<FreeWork>(&node.work)) {
      const std::shared_ptr<GraphBlock>& block = free->allocation->block;
      if (free->allocation->owner == graph.handle() && block->latest.lock() == free->allocation &&
          block->context == &context && block->bytes >= bytes && (!best || block->bytes < best->bytes))
        best = block;
    }
    return --patience != 0 && (!best || best->bytes != bytes);
  });
  return best;
}

}  // namespace

GraphBlock::~GraphBlock() {
  const std::lock_guard lock(blocks().mutex);
  if (context == nullptr) return;
  auto entry = blocks().byPointer.lower_bound(pointer);
  while (entry->second != this) ++entry;
  blocks().byPointer.erase(entry);
  blocks().use[context->ordinal].bytes -= bytes;
  std::ignore = context->heap.free(Use::kDevice, pointer);
}

Result<Node*> addAllocation(Graph& graph, NodeHandles dependencies, Context& context,
                            cudaMemAllocNodeParams& parameters) {
  if (parameters.bytesize == 0) return invalid("an allocation node needs at least one byte");
  VULCU_LET(before, graph.find(dependencies));
  const auto allocation = std::make_shared<GraphAllocation>(
      GraphAllocation{.block = freedBlock(graph, before, context, parameters.bytesize),
                      .parameters = parameters,
                      .access = {parameters.accessDescs, parameters.accessDescs + parameters.accessDescCount},
                      .owner = graph.handle()});
  if (!allocation->block) {
    VULCU_LET(block, newBlock(context, parameters.bytesize));
    allocation->block = block;
  }
  allocation->parameters.accessDescs = allocation->access.data();
  allocation->parameters.dptr = parameters.dptr = allocation->block->pointer;
  VULCU_LET(node, graph.add(dependencies, AllocateWork{allocation}));
  const std::lock_guard lock(blocks().mutex);
  allocation->block->latest = allocation;
  return node;
}

Result<Node*> addFree(Graph& graph, NodeHandles dependencies, int device, void* pointer) {
  const std::lock_guard lock(blocks().mutex);
  const GraphBlock* block = findBlock(device, pointer);
  const std::shared_ptr<GraphAllocation> allocation = block != nullptr ? block->latest.lock() : nullptr;
  if (!allocation) return invalid(concat(pointer, " did not come from an allocation node"));
  std::vector<cudaGraph_t>& freedBy = allocation->freedBy;
  if (std::ranges::count(freedBy, graph.handle()) != 0 ||
      std::ranges::count(freedBy, allocation->owner) != 0 ||
      (graph.handle() == allocation->owner && !freedBy.empty()))
    return invalid(concat(pointer, " has a free node already"));
  VULCU_LET(node, graph.add(dependencies, FreeWork{allocation}));
  freedBy.push_back(graph.handle());
  return node;
}

void MemoryEffects::add(const Work& work) {
  if (const auto* allocate = std::get_if<AllocateWork>(&work)) left_.push_back(allocate->allocation);
  const auto* free = std::get_if<FreeWork>(&work);
  if (free != nullptr && std::erase(left_, free->allocation) == 0) freed_.push_back(free->allocation);
}

Status MemoryEffects::check(bool autoFree) const {
  if (left_.empty() && freed_.empty()) return {};
  const std::lock_guard lock(blocks().mutex);
  for (const std::shared_ptr<GraphAllocation>& each : left_) {
    if (each->block->context == nullptr)
      return invalid("the graph's memory was on a device that has been reset");
    if (each->block->allocated && !autoFree)
      return invalid(concat(each->block->pointer, " has not been freed since the graph's last launch"));
  }
  for (const std::shared_ptr<GraphAllocation>& each : freed_) {
    if (each->block->allocated != each)
      return invalid(concat("the graph frees ", each->block->pointer, ", which is not allocated"));
  }
  return {};
}

void MemoryEffects::apply() const {
  if (left_.empty() && freed_.empty()) return;
  const std::lock_guard lock(blocks().mutex);
  for (const std::shared_ptr<GraphAllocation>& each : freed_) each->block->allocated.reset();
  for (const std::shared_ptr<GraphAllocation>& each : left_) each->block->allocated = each;
}

Result<void*> captureAllocation(const StreamRef& stream, Context& owner, size_t bytes) {
  cudaMemAllocNodeParams parameters{.poolProps = {.allocType = cudaMemAllocationTypePinned,
                                                  .location = {cudaMemLocationTypeDevice, owner.ordinal}},
                                    .bytesize = bytes};
  VULCU_TRY(captureNode(stream, [&](Graph& graph, NodeHandles dependencies) {
    return addAllocation(graph, dependencies, owner, parameters);
  }));
  return parameters.dptr;
}

Status captureFree(const StreamRef& stream, void* pointer) {
  return captureNode(stream, [&](Graph& graph, NodeHandles dependencies) {
    return addFree(graph, dependencies, stream.context->ordinal, pointer);
  });
}

bool isGraphMemory(Context& preferred, void* pointer) {
  if (!blocks().any) return false;
  const std::optional<Located> found = locate(preferred, pointer);
  const std::lock_guard lock(blocks().mutex);
  const GraphBlock* block = found ? findBlock(found->context->ordinal, pointer) : nullptr;
  return block != nullptr && block->context == found->context;
}

Status freeGraphMemory(Context& owner, void* pointer) {
  VULCU_TRY(endAllocation(owner.ordinal, pointer));
  return {};
}

Status freeGraphMemoryIn(const StreamRef& stream, void* pointer) {
  VULCU_LET(marker, stream.context->scheduler.mark(*stream));
  VULCU_LET(allocation, endAllocation(stream.context->ordinal, pointer));
  releaseAfter(*stream.context, marker, std::move(allocation));
  return {};
}

void withGraphMemoryUse(int device, const std::function<void(GraphMemoryUse&)>& use) {
  const std::lock_guard lock(blocks().mutex);
  use(blocks().use[device]);
}

void forgetGraphMemoryOf(const Context& context) {
  const std::lock_guard lock(blocks().mutex);
  std::vector<std::shared_ptr<GraphAllocation>> allocated;
  std::erase_if(blocks().byPointer, [&](const auto& entry) {
    GraphBlock& block = *entry.second;
    if (block.context != &context) return false;
    block.context = nullptr;
    allocated.push_back(std::move(block.allocated));
    return true;
  });
  blocks().use.erase(context.ordinal);
}

}  // namespace vulcu::runtime
