// What one entry point of a module takes.
#pragma once

#include <vulcu/c/types.h>

#include "runtime/shader/sizes.h"
#include "vk/plan.h"

namespace vulcu::runtime {

struct ShaderParameter {
  enum class Type { kBytes, kBool, kSigned, kUnsigned, kFloat, kAddress, kStorageBuffer, kUniformBuffer };

  vulcuSlotKind kind;
  uint32_t number = 0;
  uint32_t set = 0;
  std::vector<std::string> names;  // the best one first; there may be none
  Type type = Type::kBytes;
  uint64_t bytes = 0;  // of a constant
  uint64_t alignment = 1;
  uint32_t offset = 0;  // among the push constants
  bool isUsed = true;
  bool isOpenEnded = false;         // its last array takes all the rest of a buffer
  std::vector<uint32_t> variables;  // that are bound to a buffer

  std::string title() const;
};

struct Reflection {
  uint32_t function = 0;
  std::vector<ShaderParameter> parameters;
  uint32_t pushBytes = 0;
  std::vector<SpirvInstruction> variables;  // that it uses
};

Result<Reflection> reflect(const SpirvModule& module, const std::string& entryPoint,
                           const VkPhysicalDeviceLimits& limits);

}  // namespace vulcu::runtime
