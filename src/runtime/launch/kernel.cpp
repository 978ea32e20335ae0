#include "runtime/launch/kernel.h"

#include <cstring>

#include "abi/launch.h"
#include "base/log.h"
#include "base/numbers.h"
#include "base/text.h"
#include "runtime/children/family.h"
#include "runtime/image/descriptors.h"
#include "runtime/launch/variants.h"
#include "runtime/memory/heap.h"

namespace vulcu::runtime {
namespace {

constexpr uint32_t kCudaThreadsPerBlock = 1024;
constexpr uint32_t kCudaBlockDepth = 64;
constexpr uint64_t kCudaSharedBytes = 48 * kKiB;

std::string describe(dim3 size) { return concat(size.x, "x", size.y, "x", size.z); }

uint64_t volume(dim3 size) { return uint64_t{size.x} * size.y * size.z; }

bool within(dim3 size, const std::array<uint32_t, 3>& limit) {
  return size.x - 1 < limit[0] && size.y - 1 < limit[1] && size.z - 1 < limit[2];
}

uint64_t staticSharedBytes(const abi::Kernel& code, const abi::Variant& variant) {
  return variant.sharedScratchBytes != 0 ? variant.remainingSharedBytes : code.staticSharedBytes;
}

}  // namespace

LaunchLimits::LaunchLimits(const VkPhysicalDeviceLimits& limits)
    : block{std::min(limits.maxComputeWorkGroupSize[0], kCudaThreadsPerBlock),
            std::min(limits.maxComputeWorkGroupSize[1], kCudaThreadsPerBlock),
            std::min(limits.maxComputeWorkGroupSize[2], kCudaBlockDepth)},
      threadsPerBlock(std::min(limits.maxComputeWorkGroupInvocations, kCudaThreadsPerBlock)),
      sharedBytes(limits.maxComputeSharedMemorySize / abi::kSharedGranule * abi::kSharedGranule) {}

Kernel::Kernel(const abi::Kernel& code, const abi::Variant& variant, ModuleBindings module,
               const LaunchServices& services, const abi::Variant* forWholeRows)
    : code_(code),
      variant_(variant),
      forWholeRows_(forWholeRows != nullptr ? *forWholeRows : variant),
      module_(module),
      limits_(services.device.limits()),
      services_(services),
      maxDynamicSharedBytes_(static_cast<int>(limits_.sharedBytes -
                                              std::min<uint64_t>(limits_.sharedBytes, fixedSharedBytes()))) {}

uint64_t Kernel::fixedSharedBytes() const {
  return staticSharedBytes(code_, variant_) + variant_.reservedSharedBytes;
}

const abi::Variant& Kernel::variantFor(const LaunchShape& shape) const {
  return shape.block.x % abi::kWarpLanes == 0 ? forWholeRows_ : variant_;
}

uint64_t Kernel::sharedBytes(const LaunchShape& shape) const {
  const abi::Variant& variant = variantFor(shape);
  return shape.dynamicSharedBytes + staticSharedBytes(code_, variant) + variant.reservedSharedBytes +
         variant.reservedSharedBytesPerThread * volume(shape.block);
}

uint32_t Kernel::maxThreads() const {
  return code_.maxThreadsPerBlock == 0 ? limits_.threadsPerBlock
                                       : std::min(code_.maxThreadsPerBlock, limits_.threadsPerBlock);
}

Status Kernel::check(const LaunchShape& shape) const {
  const auto refuse = [&](cudaError_t code, const auto&... reason) {
    return Error{concat("kernel ", readableName(code_), " ", reason...), code};
  };
  if (!within(shape.grid, LaunchLimits::kGrid)) {
    return refuse(cudaErrorInvalidConfiguration, "cannot have a grid of ", describe(shape.grid), " blocks");
  }
  const uint64_t threads = volume(shape.block);
  if (!within(shape.block, limits_.block) || threads > limits_.threadsPerBlock) {
    return refuse(cudaErrorInvalidConfiguration, "cannot have blocks of ", describe(shape.block),
                  " threads; the device allows ", limits_.threadsPerBlock, " in all");
  }
  if (threads > maxThreads()) {
    return refuse(cudaErrorInvalidValue, "has launch bounds of ", maxThreads(), " threads, and was given ",
                  threads);
  }
  if (const size_t allowed = maxDynamicSharedBytes_; shape.dynamicSharedBytes > allowed) {
    Error error = refuse(cudaErrorInvalidValue, "asks for ", shape.dynamicSharedBytes,
                         " bytes of dynamic shared memory, and may have ", allowed);
    return shape.dynamicSharedBytes <= kCudaSharedBytes && limits_.sharedBytes < kCudaSharedBytes
               ? withWarning(error)
               : error;
  }
  if (sharedBytes(shape) > limits_.sharedBytes) {
    return withWarning(refuse(cudaErrorLaunchOutOfResources, "needs ", sharedBytes(shape),
                              " bytes of shared memory for ", threads, " threads, and the device allows ",
                              limits_.sharedBytes));
  }
  return {};
}

Result<ScratchUse> Kernel::scratchFor(const LaunchShape& shape, uint32_t stackBytes) {
  const uint64_t below = variantFor(shape).sharedScratchBytes;
  const uint64_t bytesPerBlock = below + (code_.scratchBytes + stackBytes) * volume(shape.block);
  if (bytesPerBlock == 0) return ScratchUse();
  VULCU_LET(scratch, services_.scratch.reserve(bytesPerBlock, volume(shape.grid)));
  return ScratchUse{scratch.address + below * scratch.blocks, scratch.blocks};
}

Result<uint64_t> Kernel::serviceBlock() {
  if (serviceBlock_ == 0) {
    VULCU_LET(address,
              services_.deviceServices.connect(code_.services & ~abi::kLaunchService, module_.messages));
    serviceBlock_ = address;
  }
  return serviceBlock_.load();
}

bool Kernel::hasCheckedChildren() const {
  return std::ranges::any_of(*module_.children, [](const auto& child) {
    return child.second && ((*child.second)->code_.services & abi::kCheckService) != 0;
  });
}

// Setting up a service may wait for other streams, so the thread that launches children must never do it.
Status Kernel::connectChildren() {
  if (childrenConnected_) return {};
  for (const auto& [handle, child] : *module_.children) {
    if (child && (*child)->code_.services != 0) VULCU_TRY((*child)->serviceBlock());
  }
  childrenConnected_ = true;
  return {};
}

Result<AllocationTables::Table> Kernel::addChecks(const LaunchShape& shape, std::span<std::byte> block,
                                                  const AllocationTables::Table& ofParent) {
  VULCU_LET(table, services_.deviceServices.allocationTables().current(ofParent));
  const abi::CheckArgument argument{table->address, static_cast<uint32_t>(table->ranges.size()),
                                    static_cast<uint32_t>(shape.dynamicSharedBytes)};
  std::memcpy(&block[abi::checkArgumentOffset(code_.servicesOffset, code_.services)], &argument,
              sizeof argument);
  return std::move(table);
}

Result<Dispatch> Kernel::prepare(const LaunchShape& shape, const void* const* arguments,
                                 ArgumentBlock& storage, const AllocationTables::Table& ofParent) {
  VULCU_TRY(check(shape));
  if (arguments == nullptr && !code_.arguments.empty())
    return Error{"the kernel's arguments are missing", cudaErrorInvalidValue};
  const uint32_t stackBytes = code_.usesStack ? services_.deviceServices.stackBytes() : 0;
  VULCU_LET(images, (variant_.needs & abi::kTextures) != 0 ? services_.descriptors.open() : ImageSet());
  VULCU_LET(scratch, scratchFor(shape, stackBytes));

  const size_t bytes = roundUp(code_.argumentBytes, sizeof(uint32_t));
  storage.large.resize(bytes > storage.small.size() ? bytes : 0);
  const std::span<std::byte> block(storage.large.empty() ? storage.small.data() : storage.large.data(),
                                   bytes);
  std::ranges::fill(block, std::byte{0});
  for (size_t i = 0; i < code_.arguments.size(); ++i) {
    std::memcpy(block.data() + code_.arguments[i].offset, arguments[i], code_.arguments[i].size);
  }
  if (code_.services != 0) {
    VULCU_LET(address, serviceBlock());
    std::memcpy(block.data() + code_.servicesOffset, &address, sizeof address);
  }
  Dispatch dispatch{
      .constants = variantFor(shape).bindsConstants ? module_.constants : VK_NULL_HANDLE,
      .images = images,
      .grid = {shape.grid.x, shape.grid.y, shape.grid.z},
      .moduleData = module_.address,
      .arguments = block,
      .argumentsInMemory = variantFor(shape).argumentsInMemory,
      .scratch = scratch,
      .blocksInTurn = waitsForBlocks() && !services_.device.plan().has(vk::Capability::kBlockProgress),
      .indirect = shape.indirect,
      .movedBytes = shape.movedBytes};
  // Its children may be checked even if it has nothing to check itself.
  if ((code_.services & abi::kCheckService) != 0) {
    VULCU_LET(table, addChecks(shape, block, ofParent));
    dispatch.allocations = std::move(table);
  } else if (launchesKernels() && hasCheckedChildren()) {
    VULCU_LET(table, services_.deviceServices.allocationTables().current(ofParent));
    dispatch.allocations = std::move(table);
  }
  if (shape.indirect && (scratch.address != 0 || dispatch.blocksInTurn || launchesKernels())) {
    return Error{concat("the host must know the grid of kernel ", readableName(code_), ", since it ",
                        launchesKernels()      ? "launches kernels"
                        : scratch.address != 0 ? "needs scratch memory"
                                               : "runs a block at a time"),
                 cudaErrorNotSupported};
  }
  VULCU_TRY(choosePipeline(dispatch, shape, stackBytes));
  return dispatch;
}

// Textures and scenes lead to memory that no footprint names.
bool Kernel::hasFootprint() const {
  return !code_.footprint.empty() && code_.services == 0 && !code_.syncsGrid &&
         (variant_.needs & (abi::kTextures | abi::kSurfaces | abi::kRayQueries | abi::kBlockProgress)) == 0 &&
         services_.device.plan().has(vk::Capability::kLaunchOverlap);
}

void Kernel::addFootprint(Dispatch& dispatch, const LaunchShape& shape, std::span<abi::Touch> room) const {
  if (!hasFootprint_ || shape.indirect || dispatch.scratch.address != 0) return;
  const abi::Footprint& footprint = code_.footprint.front();
  const std::span touches = room.first(footprint.spans.size());
  const abi::LaunchFacts facts{dispatch.grid,
                               {shape.block.x, shape.block.y, shape.block.z},
                               dispatch.arguments,
                               module_.address,
                               module_.bytes};
  if (abi::evaluate(footprint, facts, touches) && services_.heap.isOnlyForDevice(touches))
    dispatch.footprint = touches;
}

Status Kernel::launch(Stream& stream, const LaunchShape& shape, void* const* arguments, Order order) {
  ArgumentBlock storage;
  VULCU_LET(dispatch, prepare(shape, arguments, storage));
  services_.scheduler.timeline().flushOutput();
  if (!launchesKernels()) {
    dispatch.order = order;
    std::array<abi::Touch, abi::Footprint::kMostSpans> touches;
    if (order == Order::kAfterAll) addFootprint(dispatch, shape, touches);
    return services_.scheduler.enqueue(stream, std::move(dispatch));
  }
  VULCU_TRY(connectChildren());
  return services_.scheduler.enqueue(
      stream,
      Stepwise{std::make_shared<Family>(services_.requestQueues, *module_.children, *this, dispatch)});
}

cudaFuncAttributes Kernel::attributes() const {
  constexpr int kArchitecture = 80;
  constexpr int kEstimatedRegisters = 32;
  return {.sharedSizeBytes = code_.staticSharedBytes,
          .constSizeBytes = module_.constantBytes,
          .localSizeBytes = code_.localBytes,
          .maxThreadsPerBlock = static_cast<int>(maxThreads()),
          .numRegs = kEstimatedRegisters,
          .ptxVersion = kArchitecture,
          .binaryVersion = kArchitecture,
          .maxDynamicSharedSizeBytes = maxDynamicSharedBytes_,
          .preferredShmemCarveout = carveout_};
}

Status Kernel::setAttribute(cudaFuncAttribute attribute, int value) {
  switch (attribute) {
    case cudaFuncAttributeMaxDynamicSharedMemorySize:
      if (value < 0 || fixedSharedBytes() + value > limits_.sharedBytes) {
        return Error{concat("the device has ", limits_.sharedBytes, " bytes of shared memory for a block"),
                     cudaErrorInvalidValue};
      }
      maxDynamicSharedBytes_ = value;
      return {};
    case cudaFuncAttributePreferredSharedMemoryCarveout:
      if (value < cudaSharedmemCarveoutDefault || value > cudaSharedmemCarveoutMaxShared) {
        return Error{"a carveout is a percentage, or -1", cudaErrorInvalidValue};
      }
      carveout_ = value;
      return {};
  }
  return Error{concat(static_cast<int>(attribute), " is not a cudaFuncAttribute"), cudaErrorInvalidValue};
}

}  // namespace vulcu::runtime
