#include "runtime/shader/room.h"

#include <driver_types.h>

#include <algorithm>

#include "base/numbers.h"
#include "base/text.h"

namespace vulcu::runtime {
namespace {

using namespace spv;

constexpr uint64_t kMostThreadBytes = 512 * kKiB;

std::array<uint64_t, 3> blockOf(const SpirvModule& module, uint32_t function, const ShaderSizes& sizes) {
  std::array<uint64_t, 3> block{};
  for (const SpirvInstruction each : module.instructions()) {
    if (each.op() == OpExecutionMode && each[1] == function && each[2] == ExecutionModeLocalSize)
      block = {each[3], each[4], each[5]};
    if (each.op() != OpDecorate || each[2] != DecorationBuiltIn || each[3] != BuiltInWorkgroupSize) continue;
    for (size_t axis = 0; axis < 3; ++axis)
      block[axis] = sizes.value(module.definition(each[1])[3 + axis]).value_or(1);
  }
  return block;
}

}  // namespace

Result<std::vector<uint64_t>> checkRoom(const SpirvModule& module, const Reflection& entry,
                                        const ConstantValues& constants,
                                        const VkPhysicalDeviceLimits& limits) {
  VULCU_LET(sizes, ShaderSizes::measure(module, constants));
  const std::array<uint64_t, 3> block = blockOf(module, entry.function, sizes);
  const auto fits = [&](int axis) { return block[axis] - 1 < limits.maxComputeWorkGroupSize[axis]; };
  if (!fits(0) || !fits(1) || !fits(2) ||
      block[0] * block[1] * block[2] > limits.maxComputeWorkGroupInvocations) {
    return Error{concat("the shader cannot have blocks of ", block[0], "x", block[1], "x", block[2],
                        " threads; the device allows ", limits.maxComputeWorkGroupInvocations, " in all"),
                 cudaErrorInvalidConfiguration};
  }
  uint64_t shared = 0, own = 0;
  for (const SpirvInstruction variable : entry.variables) {
    const uint64_t bytes = sizes.extent(module.pointee(variable)).bytes;
    if (variable[3] == StorageClassPrivate || variable[3] == StorageClassFunction) own = std::max(own, bytes);
    if (variable[3] == StorageClassPushConstant && bytes > entry.pushBytes)
      return Error{"a specialization constant cannot make the push constants grow", cudaErrorNotSupported};
    // Shared blocks lie over each other.
    if (variable[3] == StorageClassWorkgroup)
      shared = module.decoration(DecorationBlock, module.pointee(variable)) ? std::max(shared, bytes)
                                                                            : shared + bytes;
  }
  if (shared > limits.maxComputeSharedMemorySize)
    return Error{concat("the shader needs ", shared, " bytes of shared memory, and the device allows ",
                        limits.maxComputeSharedMemorySize),
                 cudaErrorLaunchOutOfResources};
  if (own > kMostThreadBytes)
    return Error{concat("a variable of each thread has ", own, " bytes, and can have ", kMostThreadBytes),
                 cudaErrorLaunchOutOfResources};
  std::vector<uint64_t> least;
  for (const ShaderParameter& parameter : entry.parameters) {
    uint64_t& bytes = least.emplace_back();
    for (const uint32_t variable : parameter.variables)
      bytes = std::max(bytes, sizes.extent(module.pointee(module.definition(variable))).bytes);
  }
  return least;
}

}  // namespace vulcu::runtime
