#pragma once

#include <array>
#include <atomic>
#include <cstring>
#include <map>
#include <mutex>

#include "abi/launch.h"
#include "abi/module.h"
#include "runtime/launch/background_builds.h"
#include "runtime/launch/recent_pipelines.h"
#include "runtime/launch/scratch.h"
#include "runtime/launch/steady_words.h"
#include "runtime/launch/variants.h"
#include "runtime/schedule/scheduler.h"
#include "runtime/services/device_services.h"
#include "vk/pipeline.h"
#include "vk/statistics.h"

namespace vulcu::runtime {

class Descriptors;
class Heap;
class Kernel;
class RequestQueues;

struct LaunchShape {
  dim3 grid;
  dim3 block;
  size_t dynamicSharedBytes = 0;
  bool cooperative = false;
  GridSource indirect;      // in place of `grid`
  uint64_t movedBytes = 0;  // see Dispatch
};

// The part of a launch's shape that is built into a pipeline.
struct BlockShape {
  dim3 threads;
  size_t dynamicSharedBytes = 0;

  bool operator==(const BlockShape& other) const {
    return threads.x == other.threads.x && threads.y == other.threads.y && threads.z == other.threads.z &&
           dynamicSharedBytes == other.dynamicSharedBytes;
  }
};

// CUDA's limits, lowered to the device's.
struct LaunchLimits {
  static constexpr std::array<uint32_t, 3> kGrid = {0x7fffffff, 65535, 65535};
  std::array<uint32_t, 3> block;
  uint32_t threadsPerBlock;
  uint32_t sharedBytes;

  explicit LaunchLimits(const VkPhysicalDeviceLimits& limits);
};

// The parts of a context that a launch needs.
struct LaunchServices {
  const vk::Device& device;
  vk::PipelineFactory& pipelines;
  Scratch& scratch;
  Scheduler& scheduler;
  DeviceServices& deviceServices;
  RequestQueues& requestQueues;
  Descriptors& descriptors;
  const Heap& heap;
  BackgroundBuilds& backgroundBuilds;
};

// The kernels that a module's kernels can launch, by abi::Kernel::handle.
using ChildKernels = std::map<uint64_t, Result<Kernel*>>;

// Where a module's data lies on a device.
struct ModuleBindings {
  uint64_t address = 0;
  uint64_t bytes = 0;
  uint32_t constantBytes = 0;
  VkDescriptorSet constants = VK_NULL_HANDLE;
  std::span<const abi::Message> messages;
  const ChildKernels* children = nullptr;
  bool isRuntimes = false;
};

// Room for the arguments of one launch.
struct ArgumentBlock {
  std::array<std::byte, abi::kLargePushBytes> small;
  std::vector<std::byte> large;
};

// A kernel on one device, with a pipeline for each block shape and shared size that it has met. Thread-safe.
class Kernel {
 public:
  // `forWholeRows` serves the launches that have abi::kWholeWarpRows.
  Kernel(const abi::Kernel& code, const abi::Variant& variant, ModuleBindings module,
         const LaunchServices& services, const abi::Variant* forWholeRows = nullptr);

  // arguments[i] points to the value of argument i.
  Status launch(Stream& stream, const LaunchShape& shape, void* const* arguments,
                Order order = Order::kAfterAll);
  // The dispatch borrows from `storage`. It is good until Descriptors::anyPitched changes.
  Result<Dispatch> prepare(const LaunchShape& shape, const void* const* arguments, ArgumentBlock& storage,
                           const AllocationTables::Table& ofParent = nullptr);
  // What the driver says of the code that it makes for this shape, with specialized arguments at 0.
  Result<std::vector<vk::Statistic>> statistics(const LaunchShape& shape);

  struct FirstLaunch {
    BlockShape shape;
    bool wasCold = false;      // its pipeline was not in the cache on disk
    bool wasForeseen = false;  // by buildAhead
  };
  // Neither of these two waits for a build on another thread.
  FirstLaunch firstLaunch();
  // Starts on the pipeline that the first launch may need. A kernel that is not fit for that does nothing.
  void buildAhead(const BlockShape& guess, size_t mostWords);
  // False too for a kernel that is not fit to be built ahead.
  bool isColdFor(const BlockShape& block) const;
  size_t spirvWords() const { return variant_.spirv.size(); }

  const abi::Kernel& code() const { return code_; }
  bool waitsForBlocks() const { return (variant_.needs & abi::kBlockProgress) != 0; }
  bool launchesKernels() const { return (code_.services & abi::kLaunchService) != 0; }

  // All that a block takes: static, dynamic and the compiler's own.
  uint64_t sharedBytes(const LaunchShape& shape) const;
  cudaFuncAttributes attributes() const;
  Status setAttribute(cudaFuncAttribute attribute, int value);
  // 0 is any size.
  Status requireSubgroupLanes(uint32_t lanes);

 private:
  // All that is built into a pipeline, but for specialized arguments.
  struct Settings {
    std::array<uint32_t, abi::kFirstArgumentSpecId> constants{};  // indexed by abi::SpecId
    uint32_t subgroupLanes = 0;

    bool operator<(const Settings& other) const { return std::memcmp(this, &other, sizeof other) < 0; }
    bool operator==(const Settings& other) const = default;
  };

  struct Pipelines {
    vk::Owned<VkPipeline> general;
    SteadyWords steady;
    std::vector<std::shared_ptr<LatePipeline>> late;  // work may still use the earlier ones
  };
  using PipelinesBySettings = std::map<Settings, Pipelines>;

  uint32_t maxThreads() const;
  uint64_t fixedSharedBytes() const;
  const abi::Variant& variantFor(const LaunchShape& shape) const;
  Status check(const LaunchShape& shape) const;
  bool hasFootprint() const;
  void addFootprint(Dispatch& dispatch, const LaunchShape& shape, std::span<abi::Touch> room) const;
  Result<uint64_t> serviceBlock();
  Result<AllocationTables::Table> addChecks(const LaunchShape& shape, std::span<std::byte> block,
                                            const AllocationTables::Table& ofParent);
  bool hasCheckedChildren() const;
  Status connectChildren();
  Result<ScratchUse> scratchFor(const LaunchShape& shape, uint32_t stackBytes);

  // In kernel_pipelines.cpp.
  Settings settingsFor(const LaunchShape& shape, uint32_t stackBytes, ImageSet images) const;
  vk::PipelineRequest requestFor(const LaunchShape& shape, const Settings& settings, ImageSet images) const;
  Result<vk::Owned<VkPipeline>> build(const LaunchShape& shape, const Settings& settings,
                                      std::span<const uint64_t> specialized, ImageSet images) const;
  Result<vk::Owned<VkPipeline>> buildGeneral(const LaunchShape& shape, const Settings& settings,
                                             ImageSet images);
  bool canBuildAhead(const LaunchShape& shape) const;
  bool isWorthWatching(const LaunchShape& shape) const;
  VkPipeline pipelineForWords(PipelinesBySettings::value_type& entry, const LaunchShape& shape,
                              const Dispatch& dispatch);
  Status chooseSpecialized(Dispatch& dispatch, const LaunchShape& shape, const Settings& settings);
  Status choosePipeline(Dispatch& dispatch, const LaunchShape& shape, uint32_t stackBytes);

  const abi::Kernel& code_;
  const abi::Variant& variant_;
  const abi::Variant& forWholeRows_;
  const ModuleBindings module_;
  const LaunchLimits limits_;
  const LaunchServices services_;
  const bool hasFootprint_ = hasFootprint();
  const bool loops_ = hasLoop(variant_);
  std::atomic<int> maxDynamicSharedBytes_;
  std::atomic<int> carveout_ = cudaSharedmemCarveoutDefault;
  std::atomic<uint64_t> serviceBlock_ = 0;  // its address, once the first launch has connected
  std::atomic<uint32_t> subgroupLanes_ = 0;
  std::atomic<bool> childrenConnected_ = false;
  std::mutex mutex_;  // guards the next four
  FirstLaunch firstLaunch_;
  Settings aheadSettings_;
  std::shared_ptr<LatePipeline> ahead_;
  PipelinesBySettings pipelines_;
  std::atomic<const PipelinesBySettings::value_type*> latest_ = nullptr;  // spares most launches the mutex
  const bool specialized_ = std::ranges::any_of(code_.arguments, &abi::Argument::specialized);
  RecentPipelines<vk::Owned<VkPipeline>> recentPipelines_;  // in place of those, if it is
};

}  // namespace vulcu::runtime
