// The floor that every device must meet, and the one table of what is optional.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "vk/snapshot.h"

namespace vulcu::vk {

// In the order of the table.
enum class Capability {
  kFloat64,
  kExplicitSharedLayout,
  kFloatAtomicAdd,
  kFusedFma,
  kLargePushConstants,
  kLargeUniformBuffer,
  kSaturatingConversions,
  kAccurateExp2,
  kFloat16,
  kIntegerDotProduct,
  kInt64Atomics,
  kSharedInt64Atomics,
  kDoubleAtomicAdd,
  kNativeWarps,
  kHalfMatrices,
  kBfloat16Matrices,
  kBlockProgress,
  kWarpProgress,
  kLargeSharedMemory,
  kTextures,
  kSurfaces,
  kBorderColors,
  kCubeEdges,
  kSeveralQueues,
  kTransferQueue,
  kShaderClock,
  kExitsReleaseBarriers,
  kLaunchOverlap,
  kSteadyArguments,
  kBuildsAhead,
  kDedicatedMemory,
  kThreadedCopies,
  kStreamingStores,
  kGatheredLaunches,
  kCoherentCache,
  kHostImport,
  kSparseBinding,
  kExternalMemory,
  kExternalSemaphores,
  kMemoryBudget,
  kTimestamps,
  kSubgroupOperations,
  kSubgroupSizeControl,
  kRayTracing,
  kRayQueries,
  kPipelineStatistics,
  kCount
};

struct CapabilityRow {
  // As VULCU_DISABLE spells it. Where kernels depend on the row, this is the module format's name for it.
  std::string_view name;
  bool (*offered)(const Snapshot& device, const VkQueueFamilyProperties& queue);
  void (*enable)(FeatureSet& features) = nullptr;
  bool onRequest = false;  // it makes the device slower to open, so a program must ask for it
};

std::span<const CapabilityRow> capabilityTable();

// The side of a square matrix of which each lane of a subgroup holds eight numbers; 0 if there is none.
uint32_t matrixSide(const Snapshot& device);

}  // namespace vulcu::vk
