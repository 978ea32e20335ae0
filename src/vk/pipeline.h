#pragma once

#include <memory>
#include <span>
#include <string>

#include "vk/device.h"
#include "vk/pipeline_cache.h"

namespace vulcu::vk {

// A descriptor set that holds one uniform buffer.
struct UniformSet {
  Owned<VkDescriptorPool> pool;
  VkDescriptorSet set = VK_NULL_HANDLE;
};

// The values of specialization constants.
struct Specialization {
  std::vector<VkSpecializationMapEntry> entries;
  std::vector<uint64_t> values;

  void add(uint32_t id, uint64_t value, size_t bytes = sizeof(uint32_t)) {
    entries.push_back({id, static_cast<uint32_t>(values.size() * sizeof value), bytes});
    values.push_back(value);
  }
};

struct PipelineRequest {
  std::span<const uint32_t> spirv;
  const char* entryPoint;
  Specialization constants;
  VkPipelineLayout layout = VK_NULL_HANDLE;  // by default the factory's
  bool fullSubgroups = false;                // which cooperative matrices need
  uint32_t subgroupLanes = 0;                // that it must have, if not 0
};

// Builds compute pipelines. A kernel's layout is push constants, and a uniform buffer at set 0, binding 0;
// only those with textures have a second set. Thread-safe.
class PipelineFactory {
 public:
  static Result<std::unique_ptr<PipelineFactory>> create(const Device& device,
                                                         const std::string& cacheDirectory);

  VkPipelineLayout layout() const { return layout_.get(); }
  Result<Owned<VkPipelineLayout>> layoutWith(VkDescriptorSetLayout second) const;

  Result<Owned<VkPipeline>> build(const PipelineRequest& request);
  bool isCached(const PipelineRequest& request) const { return !cache_.load(cacheKey(request)).empty(); }

  Result<UniformSet> bindUniform(const VkDescriptorBufferInfo& range) const;

 private:
  PipelineFactory(const Device& device, const std::string& cacheDirectory);

  uint64_t cacheKey(const PipelineRequest& request) const;
  void save(uint64_t key, VkPipelineCache compiled);

  const Device& device_;
  PipelineCache cache_;
  Owned<VkDescriptorSetLayout> setLayout_;
  Owned<VkPipelineLayout> layout_;
};

}  // namespace vulcu::vk
