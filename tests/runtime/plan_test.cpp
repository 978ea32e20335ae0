// Device set-up and selection, on invented devices.
#include "vk/plan.h"

#include <gtest/gtest.h>

#include "abi/launch.h"
#include "base/text.h"
#include "invented_device.h"
#include "runtime/launch/variants.h"
#include "runtime/properties.h"
#include "vk/catalog.h"
#include "vk/image_capabilities.h"
#include "vk/statistics.h"

namespace vulcu::test {
namespace {

using Names = std::vector<std::string>;
using vk::Capability;
using vk::MemoryKind;

VkCooperativeMatrixPropertiesKHR matrixShape(VkComponentTypeKHR factors, VkComponentTypeKHR sums) {
  return {.MSize = 16,
          .NSize = 16,
          .KSize = 16,
          .AType = factors,
          .BType = factors,
          .CType = sums,
          .ResultType = sums,
          .scope = VK_SCOPE_SUBGROUP_KHR};
}

vk::Snapshot richDevice() {
  vk::Snapshot device = floorDevice();
  device.properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  device.properties.limits.maxPushConstantsSize = abi::kLargePushBytes;
  device.properties.limits.maxUniformBufferRange = abi::kLargeUniformBytes;
  device.vulkan12.driverID = VK_DRIVER_ID_NVIDIA_PROPRIETARY;
  device.features.core.shaderFloat64 = device.vulkan12.shaderSignedZeroInfNanPreserveFloat64 = VK_TRUE;
  device.features.sharedLayout = {.workgroupMemoryExplicitLayout = VK_TRUE,
                                  .workgroupMemoryExplicitLayout8BitAccess = VK_TRUE,
                                  .workgroupMemoryExplicitLayout16BitAccess = VK_TRUE};
  device.features.atomicFloat = {.shaderBufferFloat32AtomicAdd = VK_TRUE,
                                 .shaderBufferFloat64AtomicAdd = VK_TRUE,
                                 .shaderSharedFloat32AtomicAdd = VK_TRUE,
                                 .shaderSharedFloat64AtomicAdd = VK_TRUE};
  device.features.vulkan12.shaderBufferInt64Atomics = VK_TRUE;
  device.features.vulkan12.shaderSharedInt64Atomics = VK_TRUE;
  device.properties.limits.maxComputeSharedMemorySize = 49152;
  device.features.vulkan12.shaderFloat16 = device.vulkan12.shaderSignedZeroInfNanPreserveFloat16 = VK_TRUE;
  device.vulkan12.shaderRoundingModeRTEFloat16 = device.vulkan12.shaderDenormPreserveFloat16 = VK_TRUE;
  device.vulkan12.denormBehaviorIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  device.vulkan12.roundingModeIndependence = VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
  device.features.dotProduct.shaderIntegerDotProduct = VK_TRUE;
  device.features.reconvergence.shaderMaximalReconvergence = VK_TRUE;
  device.vulkan11.subgroupSupportedOperations = ~0U;
  device.subgroupSizes = {.minSubgroupSize = 32, .maxSubgroupSize = 64};
  device.vulkan11.subgroupSize = 32;
  device.features.subgroupControl.computeFullSubgroups =
      device.features.bfloat16.shaderBFloat16CooperativeMatrix = VK_TRUE;
  device.matrixShapes = {matrixShape(VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT16_KHR),
                         matrixShape(VK_COMPONENT_TYPE_FLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR),
                         matrixShape(VK_COMPONENT_TYPE_BFLOAT16_KHR, VK_COMPONENT_TYPE_FLOAT32_KHR)};
  vk::enableTextures(device.features);
  vk::enableSurfaces(device.features);
  device.features.borders.customBorderColors = device.features.cubes.nonSeamlessCubeMap = VK_TRUE;
  device.features.clock.shaderDeviceClock = VK_TRUE;
  device.features.subgroupControl.subgroupSizeControl = VK_TRUE;
  device.subgroupSizes.requiredSubgroupSizeStages = VK_SHADER_STAGE_COMPUTE_BIT;
  device.features.rayPipelines.rayTracingPipeline = device.features.rayQueries.rayQuery = VK_TRUE;
  device.features.executables.pipelineExecutableInfo = VK_TRUE;
  device.features.extensions = {VK_EXT_MEMORY_BUDGET_EXTENSION_NAME};
  device.hostImport.minImportedHostPointerAlignment = 4096;
  device.features.core.sparseBinding = VK_TRUE;
  device.bufferFiles = VK_EXTERNAL_MEMORY_FEATURE_EXPORTABLE_BIT | VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT;
  device.semaphoreFiles = VK_EXTERNAL_SEMAPHORE_FEATURE_IMPORTABLE_BIT;
  device.maintenance4.maxBufferSize = 65536 * kMiB;
  device.queueFamilies.push_back({.queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 2});
  device.queueFamilies.push_back({.queueFlags = VK_QUEUE_COMPUTE_BIT | VK_QUEUE_SPARSE_BINDING_BIT,
                                  .queueCount = 8,
                                  .timestampValidBits = 64});
  device.memory = {.memoryTypeCount = 6,
                   .memoryTypes = {{0, 1},
                                   {kLocal | kMapped, 2},
                                   {kLocal | VK_MEMORY_PROPERTY_PROTECTED_BIT, 0},
                                   {kLocal, 0},
                                   {kMapped, 1},
                                   {kMapped | kCached, 1}},
                   .memoryHeapCount = 3,
                   .memoryHeaps = {{8192 * kMiB}, {65536 * kMiB}, {256 * kMiB}}};
  return device;
}

std::string refusal(const vk::Snapshot& device) {
  const Result<vk::Plan> plan = vk::makePlan(device, {});
  return plan ? "" : plan.error().message;
}

vk::Adapter adapter(vk::Snapshot device, VkPhysicalDeviceType type, uint32_t id) {
  device.properties.deviceType = type;
  device.properties.deviceID = id;
  return {.snapshot = device, .plan = vk::makePlan(device, {})};
}

TEST(Plan, TheFloorEnablesNoExtension) {
  const vk::Plan plan = *vk::makePlan(floorDevice(), {});
  EXPECT_EQ(plan.capabilityNames(),
            (Names{"fused_fma", "launch_overlap", "steady_arguments", "builds_ahead", "dedicated_memory",
                   "threaded_copies", "streaming_stores", "gathered_launches"}));
  EXPECT_FALSE(plan.quirks.fmaIsFused);
  EXPECT_EQ(plan.features.extensions, Names{});
  EXPECT_EQ(plan.pushBytes, abi::kFloorPushBytes);
  EXPECT_EQ(plan.maxBufferBytes, 1024 * kMiB);
}

TEST(Plan, ARichDeviceGetsEveryFeatureThatKernelsCanNeed) {
  vk::Plan plan = *vk::makePlan(richDevice(), {});
  EXPECT_FALSE(plan.has(Capability::kRayTracing) || plan.has(Capability::kRayQueries));
  ASSERT_TRUE(
      vk::grant({.required = {"ray_tracing", "ray_queries", "pipeline_statistics"}}, richDevice(), plan));
  EXPECT_TRUE(plan.capabilities.all());
  EXPECT_EQ(runtime::featuresOf(plan), abi::kAllFeatures & ~abi::kWholeWarpRows);
  EXPECT_EQ(plan.queues.family, 2U);
  EXPECT_EQ(plan.pushBytes, abi::kLargePushBytes);
  EXPECT_EQ(plan.maxBufferBytes, 65536 * kMiB);
}

// It cannot choose an address, and it rules out importing host memory.
TEST(Plan, CaptureAndReplayOfAddressesIsLeftOff) {
  vk::Snapshot device = richDevice();
  device.features.vulkan12.bufferDeviceAddressCaptureReplay = VK_TRUE;
  EXPECT_FALSE(vk::makePlan(device, {})->features.vulkan12.bufferDeviceAddressCaptureReplay);
}

TEST(Plan, OnlyADriverWithTheQuirkHasItsStatisticsCut) {
  const VkPipelineExecutableStatisticKHR statistic{
      .format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR, .value = {.u64 = 65536 * kMiB + 24}};
  EXPECT_EQ(vk::valueOf(statistic, vk::quirksOf(richDevice())), "24");
  EXPECT_EQ(vk::valueOf(statistic, vk::quirksOf(floorDevice())), "68719476760");
}

TEST(Plan, EachRowCanBeDisabledAlone) {
  const std::vector<std::pair<Capability, std::string>> rows = {
      {Capability::kFloat64, "float64"},
      {Capability::kExplicitSharedLayout, "explicit_shared_layout"},
      {Capability::kFloatAtomicAdd, "float_atomic_add"},
      {Capability::kFusedFma, "fused_fma"},
      {Capability::kLargePushConstants, "large_push_constants"},
      {Capability::kLargeUniformBuffer, "large_uniform_buffer"},
      {Capability::kSaturatingConversions, "saturating_conversions"},
      {Capability::kAccurateExp2, "accurate_exp2"},
      {Capability::kFloat16, "float16"},
      {Capability::kIntegerDotProduct, "integer_dot_product"},
      {Capability::kInt64Atomics, "int64_atomics"},
      {Capability::kSharedInt64Atomics, "shared_int64_atomics"},
      {Capability::kDoubleAtomicAdd, "double_atomic_add"},
      {Capability::kNativeWarps, "native_warps"},
      {Capability::kHalfMatrices, "half_matrices"},
      {Capability::kBfloat16Matrices, "bfloat16_matrices"},
      {Capability::kBlockProgress, "block_progress"},
      {Capability::kWarpProgress, "warp_progress"},
      {Capability::kLargeSharedMemory, "large_shared_memory"},
      {Capability::kTextures, "textures"},
      {Capability::kSurfaces, "surfaces"},
      {Capability::kBorderColors, "border_colors"},
      {Capability::kCubeEdges, "cube_edges"},
      {Capability::kSeveralQueues, "several_queues"},
      {Capability::kTransferQueue, "transfer_queue"},
      {Capability::kShaderClock, "shader_clock"},
      {Capability::kExitsReleaseBarriers, "exits_release_barriers"},
      {Capability::kLaunchOverlap, "launch_overlap"},
      {Capability::kSteadyArguments, "steady_arguments"},
      {Capability::kBuildsAhead, "builds_ahead"},
      {Capability::kDedicatedMemory, "dedicated_memory"},
      {Capability::kThreadedCopies, "threaded_copies"},
      {Capability::kStreamingStores, "streaming_stores"},
      {Capability::kGatheredLaunches, "gathered_launches"},
      {Capability::kCoherentCache, "coherent_cache"},
      {Capability::kHostImport, "host_import"},
      {Capability::kSparseBinding, "sparse_binding"},
      {Capability::kExternalMemory, "external_memory"},
      {Capability::kExternalSemaphores, "external_semaphores"},
      {Capability::kMemoryBudget, "memory_budget"},
      {Capability::kTimestamps, "timestamps"},
      {Capability::kSubgroupOperations, "subgroup_operations"},
      {Capability::kSubgroupSizeControl, "subgroup_size_control"},
      {Capability::kRayTracing, "ray_tracing"},
      {Capability::kRayQueries, "ray_queries"},
      {Capability::kPipelineStatistics, "pipeline_statistics"}};
  ASSERT_EQ(rows.size(), vk::capabilityTable().size());
  for (const auto& [capability, name] : rows) {
    const vk::Plan plan = *vk::makePlan(richDevice(), {name});
    EXPECT_FALSE(plan.has(capability)) << name;
    EXPECT_EQ(plan.offered.count(), rows.size() - 1) << name;
  }
}

TEST(Plan, WarpsAreNativeOnlyIfEverySubgroupSizeHoldsOne) {
  vk::Snapshot device = richDevice();
  device.subgroupSizes.minSubgroupSize = 8;
  EXPECT_FALSE(vk::makePlan(device, {})->has(Capability::kNativeWarps));
  EXPECT_TRUE(vk::makePlan(device, {}, 8)->has(Capability::kNativeWarps));
}

TEST(Plan, MatricesNeedTheirShapeAndSubgroupsOfOneWarp) {
  vk::Snapshot device = richDevice();
  EXPECT_FALSE(vk::makePlan(device, {}, 8)->has(Capability::kHalfMatrices));
  device.matrixShapes[1].NSize = 8;
  EXPECT_FALSE(vk::makePlan(device, {})->has(Capability::kHalfMatrices));
  device = richDevice();
  device.vulkan11.subgroupSize = 64;
  EXPECT_FALSE(vk::makePlan(device, {})->has(Capability::kHalfMatrices));
}

TEST(Plan, DoublesThatLoseNansAreNotUsed) {
  vk::Snapshot device = richDevice();
  device.vulkan12.shaderSignedZeroInfNanPreserveFloat64 = VK_FALSE;
  EXPECT_FALSE(vk::makePlan(device, {})->has(Capability::kFloat64));
}

TEST(Plan, HalvesNeedTheirDenormals) {
  vk::Snapshot device = richDevice();
  device.vulkan12.shaderDenormPreserveFloat16 = VK_FALSE;
  EXPECT_FALSE(vk::makePlan(device, {})->has(Capability::kFloat16));
}

TEST(Plan, ARefusalListsAllThatIsLacking) {
  vk::Snapshot device = floorDevice();
  device.features.core.shaderInt64 = device.features.vulkan12.bufferDeviceAddress = VK_FALSE;
  device.queueFamilies[0].queueFlags = VK_QUEUE_GRAPHICS_BIT;
  EXPECT_EQ(refusal(device), "it lacks shaderInt64, bufferDeviceAddress, a compute queue");
  device.properties.apiVersion = VK_MAKE_API_VERSION(0, 1, 1, 130);
  EXPECT_EQ(refusal(device), "it has Vulkan 1.1.130, and 1.2 is needed");
}

TEST(Plan, OldLavapipeIsRefused) {
  vk::Snapshot device = floorDevice();
  device.vulkan12.driverID = VK_DRIVER_ID_MESA_LLVMPIPE;
  device.properties.driverVersion = VK_MAKE_API_VERSION(0, 25, 3, 6);
  EXPECT_NE(refusal(device).find("install 26"), std::string::npos);
  device.properties.driverVersion = VK_MAKE_API_VERSION(0, 26, 0, 0);
  EXPECT_EQ(refusal(device), "");
}

TEST(Plan, ThePortabilitySubsetIsEnabledIfListed) {
  vk::Snapshot device = floorDevice();
  device.features.extensions = {"VK_KHR_portability_subset", "VK_KHR_swapchain"};
  EXPECT_EQ(vk::makePlan(device, {})->features.extensions, Names{"VK_KHR_portability_subset"});
}

TEST(Plan, MemoryTypesOfADiscreteGpu) {
  const VkPhysicalDeviceMemoryProperties memory = richDevice().memory;
  EXPECT_EQ(vk::chooseMemoryType(memory, MemoryKind::kDevice, ~0U), 3U);
  EXPECT_EQ(vk::chooseMemoryType(memory, MemoryKind::kHost, ~0U), 5U);
  EXPECT_EQ(vk::chooseMemoryType(memory, MemoryKind::kUpload, ~0U), 1U);
  EXPECT_EQ(vk::chooseMemoryType(memory, MemoryKind::kHost, 0b011111), 4U);
  EXPECT_EQ(vk::chooseMemoryType(memory, MemoryKind::kHost, 0b001101), std::nullopt);
}

TEST(Catalog, GpusComeFirstInTheDriversOrder) {
  std::vector<vk::Adapter> adapters;
  vk::insertAdapter(adapters, adapter({}, VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 4));
  vk::insertAdapter(adapters, adapter(floorDevice(), VK_PHYSICAL_DEVICE_TYPE_CPU, 3));
  vk::insertAdapter(adapters, adapter(floorDevice(), VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 0));
  vk::insertAdapter(adapters, adapter(floorDevice(), VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU, 2));
  vk::insertAdapter(adapters, adapter(floorDevice(), VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU, 1));
  for (uint32_t i = 0; i < adapters.size(); ++i) EXPECT_EQ(adapters[i].snapshot.properties.deviceID, i);
}

TEST(Catalog, VisibleDevices) {
  using Indices = std::vector<size_t>;
  EXPECT_EQ(*vk::selectVisible(3, std::nullopt), (Indices{0, 1, 2}));
  EXPECT_EQ(*vk::selectVisible(3, splitList(" 2, 0,\r\n")), (Indices{2, 0}));
  EXPECT_EQ(*vk::selectVisible(3, splitList("1,-1,2")), Indices{1});
  EXPECT_EQ(*vk::selectVisible(3, splitList("")), Indices{});
  for (const char* bad : {"3", "0,0", "gpu", "1x", "-2", "99999999999999999999999"}) {
    const auto selected = vk::selectVisible(3, splitList(bad));
    ASSERT_FALSE(selected) << bad;
    EXPECT_EQ(selected.error().code, cudaErrorInvalidDevice);
  }
}

TEST(Catalog, NoDeviceNamesTheRefusedOnes) {
  vk::Snapshot device = floorDevice();
  device.features.core.shaderInt64 = VK_FALSE;
  const Error error = vk::explainNoDevice({.adapters = {adapter(device, VK_PHYSICAL_DEVICE_TYPE_CPU, 0)}});
  EXPECT_EQ(error.code, cudaErrorNoDevice);
  EXPECT_NE(error.message.find("Invented is refused: it lacks shaderInt64"), std::string::npos);
}

TEST(Properties, ReportTheDevicesTrueLimits) {
  const vk::Snapshot device = floorDevice();
  const cudaDeviceProp properties = runtime::propertiesOf(device, *vk::makePlan(device, {}));
  EXPECT_STREQ(properties.name, "Invented");
  EXPECT_EQ(properties.maxThreadsPerBlock, 128);
  EXPECT_EQ(properties.maxGridSize[0], INT_MAX);
  EXPECT_EQ(properties.totalGlobalMem, 2048 * kMiB);
  EXPECT_EQ(properties.unifiedAddressing, 0);
  EXPECT_EQ(*runtime::attributeOf(properties, cudaDevAttrMaxSharedMemoryPerBlock), 16384);
  EXPECT_EQ(*runtime::attributeOf(properties, cudaDevAttrManagedMemory), 0);
}

TEST(Properties, ComeFromEachVendorsExtensions) {
  const auto multiprocessors = [](const vk::Snapshot& device) {
    const cudaDeviceProp got = runtime::propertiesOf(device, *vk::makePlan(device, {}));
    return std::tuple(got.multiProcessorCount, got.maxThreadsPerMultiProcessor, got.regsPerMultiprocessor);
  };
  vk::Snapshot nvidia = richDevice(), amd = floorDevice(), arm = floorDevice();
  nvidia.multiprocessors = {.shaderSMCount = 84, .shaderWarpsPerSM = 48};
  EXPECT_EQ(multiprocessors(nvidia), std::tuple(84, 1536, 65536));
  amd.computeUnitShape = {.shaderEngineCount = 4,
                          .shaderArraysPerEngineCount = 2,
                          .computeUnitsPerShaderArray = 5,
                          .simdPerComputeUnit = 2,
                          .wavefrontsPerSimd = 20,
                          .wavefrontSize = 64,
                          .vgprsPerSimd = 512};
  EXPECT_EQ(multiprocessors(amd), std::tuple(40, 2560, 65536));
  amd.computeUnits.activeComputeUnitCount = 36;
  amd.computeUnitShape.vgprsPerSimd = 768;
  EXPECT_EQ(multiprocessors(amd), std::tuple(36, 2560, 98304));
  arm.vulkan11.subgroupSize = 16;
  arm.shaderCores = {.shaderCoreCount = 7, .shaderWarpsPerCore = 64};
  EXPECT_EQ(multiprocessors(arm), std::tuple(7, 1024, 65536));
}

TEST(Properties, IdentifyTheDevice) {
  vk::Snapshot device = floorDevice();
  device.vulkan11 = {
      .deviceUUID = {1, 2}, .deviceLUID = {3, 4}, .deviceNodeMask = 5, .deviceLUIDValid = VK_TRUE};
  device.pci = {.pciDomain = 6, .pciBus = 7, .pciDevice = 8};
  const cudaDeviceProp got = runtime::propertiesOf(device, *vk::makePlan(device, {}));
  EXPECT_EQ(std::tuple(got.uuid.bytes[1], got.luid[1], got.luidDeviceNodeMask), std::tuple(2, 4, 5U));
  EXPECT_EQ(std::tuple(got.pciDomainID, got.pciBusID, got.pciDeviceID), std::tuple(6, 7, 8));
}

TEST(Variants, TheFirstThatFitsIsTaken) {
  const abi::Kernel kernel{.name = "_Z4stepPd",
                           .variants = {{.needs = abi::kFloat64 | abi::kFusedFma}, {.needs = abi::kFloat64}}};
  EXPECT_EQ(*runtime::chooseVariant(kernel, abi::kAllFeatures), &kernel.variants[0]);
  EXPECT_EQ(*runtime::chooseVariant(kernel, abi::kFloat64), &kernel.variants[1]);
  const Error error = runtime::chooseVariant(kernel, 0).error();
  EXPECT_EQ(error.code, cudaErrorNoKernelImageForDevice);
  EXPECT_EQ(error.message, "kernel step(double*) needs what the device lacks: float64");
}

}  // namespace
}  // namespace vulcu::test
