#include "vk/capabilities.h"

#include <algorithm>
#include <array>

#include "abi/launch.h"

#include "base/numbers.h"
#include "vk/image_capabilities.h"
#include "vk/queue_plan.h"
#include "vk/quirks.h"

namespace vulcu::vk {
namespace {

using Queue = VkQueueFamilyProperties;

// Host memory that we import is aligned to no more than a page.
constexpr uint64_t kImportAlignment = 4096;

bool multiplies(const Snapshot& device, VkComponentTypeKHR factors, VkComponentTypeKHR sums) {
  const uint32_t side = matrixSide(device);
  return quirksOf(device).matricesLieInLanes && device.features.subgroupControl.computeFullSubgroups &&
         std::ranges::any_of(device.matrixShapes, [&](const VkCooperativeMatrixPropertiesKHR& shape) {
           return shape.scope == VK_SCOPE_SUBGROUP_KHR && shape.MSize == side && shape.NSize == side &&
                  shape.KSize == side && shape.AType == factors && shape.BType == factors &&
                  shape.CType == sums && shape.ResultType == sums && !shape.saturatingAccumulation;
         });
}

// For an optimization, whose row is there to be turned off.
bool onEveryDevice(const Snapshot& /*device*/, const Queue& /*queue*/) { return true; }

bool offersSubgroups(const Snapshot& device, const Queue& /*queue*/) {
  constexpr VkSubgroupFeatureFlags kNeeded =
      VK_SUBGROUP_FEATURE_BALLOT_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT | VK_SUBGROUP_FEATURE_ARITHMETIC_BIT;
  return device.features.reconvergence.shaderMaximalReconvergence &&
         (device.vulkan11.subgroupSupportedOperations & kNeeded) == kNeeded;
}

void enableSubgroups(FeatureSet& features) {
  features.addExtension(VK_KHR_SHADER_MAXIMAL_RECONVERGENCE_EXTENSION_NAME);
  features.reconvergence.shaderMaximalReconvergence = VK_TRUE;
}

void enableStructures(FeatureSet& features) {
  features.addExtension(VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME);
  features.addExtension(VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME);
  features.structures.accelerationStructure = VK_TRUE;
}

constexpr std::array<CapabilityRow, static_cast<size_t>(Capability::kCount)> kTable = {{
    {"float64",
     [](const Snapshot& device, const Queue&) {
       return device.features.core.shaderFloat64 && device.vulkan12.shaderSignedZeroInfNanPreserveFloat64;
     },
     [](FeatureSet& features) { features.core.shaderFloat64 = VK_TRUE; }},
    {"explicit_shared_layout",
     [](const Snapshot& device, const Queue&) {
       const auto& layout = device.features.sharedLayout;
       return layout.workgroupMemoryExplicitLayout && layout.workgroupMemoryExplicitLayout8BitAccess &&
              layout.workgroupMemoryExplicitLayout16BitAccess;
     },
     [](FeatureSet& features) {
       features.addExtension(VK_KHR_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_EXTENSION_NAME);
       features.sharedLayout.workgroupMemoryExplicitLayout = VK_TRUE;
       features.sharedLayout.workgroupMemoryExplicitLayout8BitAccess = VK_TRUE;
       features.sharedLayout.workgroupMemoryExplicitLayout16BitAccess = VK_TRUE;
     }},
    {"float_atomic_add",
     [](const Snapshot& device, const Queue&) {
       const auto& atomics = device.features.atomicFloat;
       return atomics.shaderBufferFloat32AtomicAdd && atomics.shaderSharedFloat32AtomicAdd;
     },
     [](FeatureSet& features) {
       features.addExtension(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
       features.atomicFloat.shaderBufferFloat32AtomicAdd = VK_TRUE;
       features.atomicFloat.shaderSharedFloat32AtomicAdd = VK_TRUE;
     }},
    // No device reports this. It stands until a probe refutes it; see Quirks::fmaIsFused.
    {"fused_fma", [](const Snapshot&, const Queue&) { return true; }},
    {"large_push_constants",
     [](const Snapshot& device, const Queue&) {
       return device.properties.limits.maxPushConstantsSize >= abi::kLargePushBytes;
     }},
    {"large_uniform_buffer",
     [](const Snapshot& device, const Queue&) {
       return device.properties.limits.maxUniformBufferRange >= 64 * kKiB;
     }},
    {"saturating_conversions",
     [](const Snapshot& device, const Queue&) { return quirksOf(device).conversionsSaturate; }},
    {"accurate_exp2", [](const Snapshot& device, const Queue&) { return quirksOf(device).exp2IsAccurate; }},
    {"float16",
     [](const Snapshot& device, const Queue&) {
       // Kernels set the modes of 16-bit floats alone.
       const auto& controls = device.vulkan12;
       return device.features.vulkan12.shaderFloat16 && controls.shaderSignedZeroInfNanPreserveFloat16 &&
              controls.shaderRoundingModeRTEFloat16 &&
              (controls.shaderDenormPreserveFloat16 || quirksOf(device).keepsHalfDenormals) &&
              controls.denormBehaviorIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL &&
              controls.roundingModeIndependence == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
     },
     [](FeatureSet& features) { features.vulkan12.shaderFloat16 = VK_TRUE; }},
    {"integer_dot_product",
     [](const Snapshot& device, const Queue&) {
       return device.features.dotProduct.shaderIntegerDotProduct != VK_FALSE;
     },
     [](FeatureSet& features) {
       features.addExtension(VK_KHR_SHADER_INTEGER_DOT_PRODUCT_EXTENSION_NAME);
       features.dotProduct.shaderIntegerDotProduct = VK_TRUE;
     }},
    {"int64_atomics",
     [](const Snapshot& device, const Queue&) {
       return device.features.vulkan12.shaderBufferInt64Atomics != 0;
     },
     [](FeatureSet& features) { features.vulkan12.shaderBufferInt64Atomics = VK_TRUE; }},
    {"shared_int64_atomics",
     [](const Snapshot& device, const Queue&) {
       return device.features.vulkan12.shaderSharedInt64Atomics != 0;
     },
     [](FeatureSet& features) { features.vulkan12.shaderSharedInt64Atomics = VK_TRUE; }},
    {"double_atomic_add",
     [](const Snapshot& device, const Queue&) {
       const auto& atomics = device.features.atomicFloat;
       return atomics.shaderBufferFloat64AtomicAdd && atomics.shaderSharedFloat64AtomicAdd;
     },
     [](FeatureSet& features) {
       features.addExtension(VK_EXT_SHADER_ATOMIC_FLOAT_EXTENSION_NAME);
       features.atomicFloat.shaderBufferFloat64AtomicAdd = VK_TRUE;
       features.atomicFloat.shaderSharedFloat64AtomicAdd = VK_TRUE;
     }},
    // makePlan also asks for subgroups of a warp or more, and a probe for the order of their lanes.
    {"native_warps", offersSubgroups, enableSubgroups},
    // makePlan also asks for subgroups of exactly a warp.
    {"half_matrices",
     [](const Snapshot& device, const Queue&) {
       return multiplies(device, VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT16_KHR) &&
              multiplies(device, VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR);
     },
     [](FeatureSet& features) {
       features.addExtension(VK_KHR_COOPERATIVE_MATRIX_EXTENSION_NAME);
       features.addExtension(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
       features.matrices.cooperativeMatrix = features.subgroupControl.computeFullSubgroups = VK_TRUE;
     }},
    {"bfloat16_matrices",
     [](const Snapshot& device, const Queue&) {
       return device.features.bfloat16.shaderBFloat16CooperativeMatrix &&
              multiplies(device, VK_COMPONENT_TYPE_BFLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR);
     },
     [](FeatureSet& features) {
       features.addExtension(VK_KHR_SHADER_BFLOAT16_EXTENSION_NAME);
       features.bfloat16.shaderBFloat16Type = features.bfloat16.shaderBFloat16CooperativeMatrix = VK_TRUE;
     }},
    // Vulkan promises neither.
    {"block_progress", [](const Snapshot& device, const Queue&) { return quirksOf(device).blocksProgress; }},
    {"warp_progress", [](const Snapshot& device, const Queue&) { return quirksOf(device).warpsProgress; }},
    {"large_shared_memory",
     [](const Snapshot& device, const Queue&) {
       return device.properties.limits.maxComputeSharedMemorySize >= 48 * kKiB;
     }},
    {"textures", offersTextures, enableTextures},
    {"surfaces", offersSurfaces, enableSurfaces},
    {"border_colors",
     [](const Snapshot& device, const Queue&) { return device.features.borders.customBorderColors != 0; },
     [](FeatureSet& features) {
       features.addExtension(VK_EXT_CUSTOM_BORDER_COLOR_EXTENSION_NAME);
       features.borders.customBorderColors = VK_TRUE;
     }},
    // Filtering can stop at the edges of a cubemap's faces, as CUDA's does by default.
    {"cube_edges",
     [](const Snapshot& device, const Queue&) { return device.features.cubes.nonSeamlessCubeMap != 0; },
     [](FeatureSet& features) {
       features.addExtension(VK_EXT_NON_SEAMLESS_CUBE_MAP_EXTENSION_NAME);
       features.cubes.nonSeamlessCubeMap = VK_TRUE;
     }},
    {"several_queues", [](const Snapshot&, const Queue& queue) { return queue.queueCount > 1; }},
    {"transfer_queue",
     [](const Snapshot& device, const Queue&) { return findTransferFamily(device).has_value(); }},
    {"shader_clock",
     [](const Snapshot& device, const Queue&) { return device.features.clock.shaderDeviceClock != 0; },
     [](FeatureSet& features) {
       features.addExtension(VK_KHR_SHADER_CLOCK_EXTENSION_NAME);
       features.clock.shaderDeviceClock = VK_TRUE;
     }},
    {"exits_release_barriers",
     [](const Snapshot& device, const Queue&) { return quirksOf(device).exitsReleaseBarriers; }},
    {"launch_overlap", onEveryDevice},
    // A CPU driver compiles on the cores that run the kernels.
    {"steady_arguments", [](const Snapshot& device, const Queue&) { return !device.isCpu(); }},
    {"builds_ahead", [](const Snapshot& device, const Queue&) { return !device.isCpu(); }},
    {"dedicated_memory", onEveryDevice},
    {"threaded_copies", onEveryDevice},
    {"streaming_stores", onEveryDevice},
    {"gathered_launches", onEveryDevice},
    // The host reads uncached memory far too slowly to stage copies in it, so they do without coherence
    // instead.
    {"coherent_cache",
     [](const Snapshot& device, const Queue&) {
       constexpr VkMemoryPropertyFlags kBoth =
           VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
       return std::ranges::any_of(
           std::span(device.memory.memoryTypes, device.memory.memoryTypeCount),
           [](const VkMemoryType& type) { return (type.propertyFlags & kBoth) == kBoth; });
     }},
    // Gives pinned memory one address on host and device.
    {"host_import",
     [](const Snapshot& device, const Queue&) {
       const uint64_t alignment = device.hostImport.minImportedHostPointerAlignment;
       return alignment != 0 && alignment <= kImportAlignment;
     },
     [](FeatureSet& features) { features.addExtension(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME); }},
    {"sparse_binding",
     [](const Snapshot& device, const Queue& queue) {
       return device.features.core.sparseBinding && (queue.queueFlags & VK_QUEUE_SPARSE_BINDING_BIT) != 0;
     },
     [](FeatureSet& features) { features.core.sparseBinding = VK_TRUE; }},
    {"external_memory",
     [](const Snapshot& device, const Queue&) {
       return device.bufferFiles ==
              (VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT);
     },
     [](FeatureSet& features) { features.addExtension(VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME); }},
    {"external_semaphores",
     [](const Snapshot& device, const Queue&) {
       return (device.semaphoreFiles & VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT) != 0;
     },
     [](FeatureSet& features) { features.addExtension(VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME); }},
    // Lets cudaMemGetInfo count other processes.
    {"memory_budget",
     [](const Snapshot& device, const Queue&) {
       return device.features.hasExtension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
     },
     [](FeatureSet& features) { features.addExtension(VK_EXT_MEMORY_BUDGET_EXTENSION_NAME); }},
    // Without them, events are timed by the host's clock.
    {"timestamps",
     [](const Snapshot& device, const Queue& queue) {
       return queue.timestampValidBits != 0 && device.features.vulkan12.hostQueryReset;
     },
     [](FeatureSet& features) { features.vulkan12.hostQueryReset = VK_TRUE; }},
    {"subgroup_operations", offersSubgroups, enableSubgroups},
    {"subgroup_size_control",
     [](const Snapshot& device, const Queue&) {
       return device.features.subgroupControl.subgroupSizeControl &&
              (device.subgroupSizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) != 0;
     },
     [](FeatureSet& features) {
       features.addExtension(VK_EXT_SUBGROUP_SIZE_CONTROL_EXTENSION_NAME);
       features.subgroupControl.subgroupSizeControl = VK_TRUE;
     }},
    {"ray_tracing",
     [](const Snapshot& device, const Queue&) {
       return device.features.rayPipelines.rayTracingPipeline != 0;
     },
     [](FeatureSet& features) {
       enableStructures(features);
       features.addExtension(VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME);
       features.rayPipelines.rayTracingPipeline = VK_TRUE;
     },
     true},
    {"ray_queries",
     [](const Snapshot& device, const Queue&) { return device.features.rayQueries.rayQuery != 0; },
     [](FeatureSet& features) {
       enableStructures(features);
       features.addExtension(VK_KHR_RAY_QUERY_EXTENSION_NAME);
       features.rayQueries.rayQuery = VK_TRUE;
     },
     true},
    {"pipeline_statistics",
     [](const Snapshot& device, const Queue&) {
       return device.features.executables.pipelineExecutableInfo != 0;
     },
     [](FeatureSet& features) {
       features.addExtension(VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME);
       features.executables.pipelineExecutableInfo = VK_TRUE;
     },
     true},
}};

}  // namespace

std::span<const CapabilityRow> capabilityTable() { return kTable; }

uint32_t matrixSide(const Snapshot& device) {
  const uint32_t lanes = device.vulkan11.subgroupSize;
  return lanes == abi::kWarpLanes ? abi::kMatrixSide : lanes == 8 ? 8 : 0;
}

}  // namespace vulcu::vk
