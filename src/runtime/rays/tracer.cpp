#include "runtime/rays/tracer.h"

#include "base/numbers.h"

namespace vulcu::runtime {
namespace {

constexpr uint32_t kRays[] = {
#include "trace.rgen.inc"
};
constexpr uint32_t kMisses[] = {
#include "trace.rmiss.inc"
};
constexpr uint32_t kHits[] = {
#include "trace.rchit.inc"
};

constexpr uint32_t kGroups = 3;
constexpr std::string_view kDoing = "preparing to trace rays";
// Vulkan's least limit is 65,535 times 128.
constexpr uint64_t kRaysOfOneCommand = 1 << 22;

}  // namespace

Status RayTracer::makePipeline() {
  const VkPushConstantRange push{VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof(RayBatch)};
  const VkPipelineLayoutCreateInfo layoutInfo{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                              .pushConstantRangeCount = 1,
                                              .pPushConstantRanges = &push};
  VULCU_LET(layout, device_.create(device_.vkCreatePipelineLayout, device_.vkDestroyPipelineLayout,
                                   layoutInfo, kDoing));
  layout_ = std::move(layout);

  const std::array<std::span<const uint32_t>, kGroups> code = {kRays, kMisses, kHits};
  constexpr std::array kStages = {VK_SHADER_STAGE_RAYGEN_BIT_KHR, VK_SHADER_STAGE_MISS_BIT_KHR,
                                  VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR};
  std::array<vk::Owned<VkShaderModule>, kGroups> modules;
  std::array<VkPipelineShaderStageCreateInfo, kGroups> stages{};
  std::array<VkRayTracingShaderGroupCreateInfoKHR, kGroups> groups{};
  for (uint32_t i = 0; i < kGroups; ++i) {
    const VkShaderModuleCreateInfo info{.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                        .codeSize = code[i].size_bytes(),
                                        .pCode = code[i].data()};
    VULCU_LET(module,
              device_.create(device_.vkCreateShaderModule, device_.vkDestroyShaderModule, info, kDoing));
    modules[i] = std::move(module);
    stages[i] = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                 .stage = kStages[i],
                 .module = modules[i].get(),
                 .pName = "main"};
    const bool hits = kStages[i] == VK_SHADER_STAGE_CLOSEST_HIT_BIT_KHR;
    groups[i] = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
                 .type = hits ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                              : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
                 .generalShader = hits ? VK_SHADER_UNUSED_KHR : i,
                 .closestHitShader = hits ? i : VK_SHADER_UNUSED_KHR,
                 .anyHitShader = VK_SHADER_UNUSED_KHR,
                 .intersectionShader = VK_SHADER_UNUSED_KHR};
  }
  const VkRayTracingPipelineCreateInfoKHR info{
      .sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
      .stageCount = kGroups,
      .pStages = stages.data(),
      .groupCount = kGroups,
      .pGroups = groups.data(),
      .maxPipelineRayRecursionDepth = 1,
      .layout = layout_.get()};
  VkPipeline pipeline = VK_NULL_HANDLE;
  VULCU_TRY(vk::check(device_.vkCreateRayTracingPipelinesKHR(device_.handle(), VK_NULL_HANDLE, VK_NULL_HANDLE,
                                                             1, &info, nullptr, &pipeline),
                      kDoing));
  pipeline_ = {device_.handle(), pipeline, device_.vkDestroyPipeline};
  return {};
}

Status RayTracer::makeTable() {
  const VkPhysicalDeviceRayTracingPipelinePropertiesKHR& sizes = device_.snapshot().rayPipelines;
  const uint64_t step = roundUp(sizes.shaderGroupHandleSize, sizes.shaderGroupBaseAlignment);
  VULCU_LET(table, vk::allocateForArguments(device_, (kGroups + 1) * step,
                                            VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR));
  for (uint32_t group = 0; group < kGroups; ++group) {
    regions_[group] = {roundUp(table.address, sizes.shaderGroupBaseAlignment) + group * step, step, step};
    VULCU_TRY(vk::check(device_.vkGetRayTracingShaderGroupHandlesKHR(
                            device_.handle(), pipeline_.get(), group, 1, sizes.shaderGroupHandleSize,
                            table.host + (regions_[group].deviceAddress - table.address)),
                        kDoing));
  }
  table_.emplace(std::move(table));
  return {};
}

Result<Command> RayTracer::trace(RayBatch batch, uint64_t count, std::shared_ptr<const void> scene) {
  if (!device_.plan().has(vk::Capability::kRayTracing))
    return Error{"a batch of rays needs what the device lacks, or was not asked for: ray_tracing",
                 cudaErrorNotSupported};
  const std::lock_guard lock(mutex_);
  if (!pipeline_) VULCU_TRY(makePipeline());
  if (!table_) VULCU_TRY(makeTable());
  return Command{std::make_shared<std::function<void(VkCommandBuffer)>>(
      [this, batch, count, scene = std::move(scene)](VkCommandBuffer commands) {
        device_.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR, pipeline_.get());
        for (uint64_t first = 0; first < count; first += kRaysOfOneCommand) {
          const RayBatch part{batch.scene, batch.rays + first * RayBatch::kRayBytes,
                              batch.hits + first * RayBatch::kHitBytes, batch.anyHit};
          device_.vkCmdPushConstants(commands, layout_.get(), VK_SHADER_STAGE_RAYGEN_BIT_KHR, 0, sizeof part,
                                     &part);
          device_.vkCmdTraceRaysKHR(commands, &regions_[0], &regions_[1], &regions_[2], &regions_[3],
                                    static_cast<uint32_t>(std::min(count - first, kRaysOfOneCommand)), 1, 1);
        }
      })};
}

}  // namespace vulcu::runtime
