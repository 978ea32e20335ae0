// Damaged modules go through all that comes before the driver. The sanitizers' builds run this too.
#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <spirv-tools/libspirv.hpp>

#include "../runtime/invented_device.h"
#include "runtime/shader/requirements.h"
#include "runtime/shader/room.h"
#include "runtime/shader/shift_blocks.h"
#include "shaders/modules.h"

namespace vulcu::runtime {
namespace {

struct Sample {
  std::span<const uint32_t> words;
  const char* entryPoint;
};
constexpr Sample kSamples[] = {{kMix, "main"}, {kPair, "add"}};

// With every buffer shifted.
Result<std::vector<uint32_t>> prepare(std::span<const std::byte> bytes, const char* entryPoint) {
  static const vk::Snapshot device = test::floorDevice();
  static const vk::Plan plan = *vk::makePlan(device, {});
  VkPhysicalDeviceLimits limits = device.properties.limits;
  limits.maxBoundDescriptorSets = limits.maxPerStageDescriptorStorageBuffers =
      limits.maxPerStageDescriptorUniformBuffers = 4;
  VULCU_LET(module, SpirvModule::read(bytes));
  VULCU_LET(entry, reflect(module, entryPoint, limits));
  VULCU_TRY(checkRequirements(module, device, plan));
  VULCU_TRY(checkRoom(module, entry, {{0, 64}}, limits));
  for (const ShaderParameter& each : entry.parameters) {
    if (each.kind == vulcuSlotPush) {
      EXPECT_LE(each.offset + each.bytes, entry.pushBytes);
    }
    if (each.kind == vulcuSlotConstant) {
      EXPECT_LE(each.bytes, sizeof(uint64_t));
    }
  }
  return shiftBlocks(module, entry, std::vector<uint64_t>(entry.parameters.size(), 4));
}

TEST(ShaderReader, ShiftedModulesAreValid) {
  spvtools::ValidatorOptions options;
  options.SetScalarBlockLayout(true);
  for (const auto& [words, entryPoint] : kSamples) {
    const auto shifted = prepare(std::as_bytes(words), entryPoint);
    ASSERT_TRUE(shifted) << shifted.error().message;
    EXPECT_GT(shifted->size(), words.size());
    EXPECT_TRUE(spvtools::SpirvTools(SPV_ENV_VULKAN_1_2).Validate(shifted->data(), shifted->size(), options));
  }
}

TEST(ShaderReader, RefusesEveryTruncation) {
  for (const auto& [words, entryPoint] : kSamples) {
    for (size_t size = 0; size < words.size_bytes(); ++size)
      EXPECT_FALSE(prepare(std::as_bytes(words).first(size), entryPoint)) << size;
  }
}

TEST(ShaderReader, NamesWhatTheDeviceLacks) {
  std::vector<uint32_t> words(std::begin(kPair), std::end(kPair));
  words.insert(words.begin() + SpirvModule::kHeaderWords,
               {2 << spv::WordCountShift | spv::OpCapability, spv::CapabilityFloat64});
  EXPECT_EQ(prepare(std::as_bytes(std::span(words)), "add").error().message,
            "the shader declares the capability Float64, and so needs shaderFloat64, which the device lacks");
}

TEST(ShaderReader, SurvivesDamage) {
  const char* asked = std::getenv("FUZZ_TRIALS");
  const int trials = asked != nullptr ? std::stoi(asked) : 4000;
  std::mt19937 random(1);
  int refused = 0;
  for (int trial = 0; trial < trials; ++trial) {
    const auto& [whole, entryPoint] = kSamples[trial % 2];
    std::vector<uint32_t> words(whole.begin(), whole.end());
    for (uint32_t edits = 1 + random() % 3; edits-- != 0;) {
      const auto at = words.begin() + random() % words.size();
      const uint64_t choices[] = {random(), random() % 128, *at ^ 1U << random() % 32,
                                  whole[random() % whole.size()], ~0U};
      *at = static_cast<uint32_t>(choices[random() % std::size(choices)]);
      if (random() % 16 == 0) words.erase(at);
    }
    const auto result = prepare(std::as_bytes(std::span(words)), entryPoint);
    if (!result) {
      EXPECT_NE(result.error().code, 0) << result.error().message;
    }
    refused += result ? 0 : 1;
  }
  EXPECT_GT(refused, trials / 2);
}

}  // namespace
}  // namespace vulcu::runtime
