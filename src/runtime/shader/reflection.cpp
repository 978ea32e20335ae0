#include "runtime/shader/reflection.h"

#include <driver_types.h>

#include <algorithm>
#include <set>

#include "base/numbers.h"
#include "base/text.h"

namespace vulcu::runtime {
namespace {

using namespace spv;
using Type = ShaderParameter::Type;

// Drivers make tables as long as the highest binding.
constexpr uint32_t kMostBindings = 4096;

Error unsupported(std::string message) { return {std::move(message), cudaErrorNotSupported}; }

Result<uint32_t> findEntry(const SpirvModule& module, const std::string& name) {
  std::vector<std::string> others;
  for (const SpirvInstruction each : module.instructions()) {
    if (each.op() != OpEntryPoint || each[1] != ExecutionModelGLCompute) continue;
    if (others.emplace_back(each.text(3)) == name) return each[2];
  }
  return Error{concat("the shader has no compute entry point '", name, "'; it has ",
                      others.empty() ? "none" : joinList(others)),
               cudaErrorSymbolNotFound};
}

Type typeOf(SpirvInstruction type) {
  switch (type.op()) {
    case OpTypeBool:
      return Type::kBool;
    case OpTypeInt:
      return type[3] != 0 ? Type::kSigned : Type::kUnsigned;
    case OpTypeFloat:
      return type[2] >= 32 ? Type::kFloat : Type::kBytes;
    case OpTypePointer:
      return Type::kAddress;
    default:
      return Type::kBytes;
  }
}

class Reflector {
 public:
  Reflector(const SpirvModule& module, const ShaderSizes& sizes, const VkPhysicalDeviceLimits& limits,
            Reflection& entry)
      : module_(module), sizes_(sizes), limits_(limits), entry_(entry) {}

  Status addVariable(SpirvInstruction variable, bool isUsed) {
    const uint32_t storage = variable[3];
    if (storage == StorageClassPushConstant && isUsed) return addPushConstants(module_.pointee(variable));
    if (storage != StorageClassUniform && storage != StorageClassStorageBuffer &&
        storage != StorageClassUniformConstant)
      return {};
    if (module_.definition(module_.pointee(variable)).op() == OpTypeStruct &&
        storage != StorageClassUniformConstant)
      return addBuffer(variable, isUsed);
    if (!isUsed) return {};
    return unsupported("the shader's '" + module_.name(variable[2]) +
                       "' is not one buffer, and nothing else can be bound");
  }

  Status addConstant(SpirvInstruction constant, uint32_t id) {
    if (const Op type = module_.definition(constant[1]).op();
        type < OpTypeBool || type > OpTypeFloat || sizes_.extent(constant[1]).bytes == 0)
      return malformedShader("a specialization constant is no number");
    ShaderParameter& parameter = slot(vulcuSlotConstant, id, 0);
    parameter.names.push_back(module_.name(constant[2]));
    parameter.type = typeOf(module_.definition(constant[1]));
    parameter.bytes = sizes_.extent(constant[1]).bytes;
    return {};
  }

 private:
  ShaderParameter& slot(vulcuSlotKind kind, uint32_t number, uint32_t set) {
    const auto [place, isNew] = places_.try_emplace({kind, number, set}, entry_.parameters.size());
    if (isNew)
      entry_.parameters.push_back(
          {.kind = kind, .number = number, .set = set, .isUsed = kind == vulcuSlotPush});
    return entry_.parameters[place->second];
  }

  Status addBuffer(SpirvInstruction variable, bool isUsed) {
    const uint32_t id = variable[2], block = module_.pointee(variable);
    const auto binding = module_.decoration(DecorationBinding, id),
               set = module_.decoration(DecorationDescriptorSet, id);
    if (!binding || !set) return malformedShader("a buffer has no binding");
    if (isUsed && (*set >= limits_.maxBoundDescriptorSets || *binding >= kMostBindings))
      return unsupported(concat("the shader has binding ", *binding, " of set ", *set, "; there are ",
                                limits_.maxBoundDescriptorSets, " sets of ", kMostBindings));
    ShaderParameter& parameter = slot(vulcuSlotBinding, *binding, *set);
    const bool isBare = module_.name(id).empty() && module_.definition(block).from(2).size() == 1;
    parameter.names.insert(parameter.names.end(),
                           {isBare ? module_.name(block, 0) : module_.name(id), module_.name(block)});
    if (!isUsed) return {};
    const Type type =
        variable[3] == StorageClassStorageBuffer || module_.decoration(DecorationBufferBlock, block)
            ? Type::kStorageBuffer
            : Type::kUniformBuffer;
    if (parameter.isUsed && parameter.type != type)
      return unsupported(parameter.title() + " is both a uniform and a storage buffer");
    parameter.isUsed = true;
    parameter.type = type;
    const std::span<const uint32_t> members = module_.definition(block).from(2);
    parameter.isOpenEnded |=
        !members.empty() && module_.definition(members.back()).op() == OpTypeRuntimeArray;
    parameter.alignment = std::max(parameter.alignment, sizes_.extent(block).alignment);
    parameter.variables.push_back(id);
    return {};
  }

  Status addPushConstants(uint32_t block) {
    const uint64_t bytes = roundUp(sizes_.extent(block).bytes, sizeof(uint32_t));
    if (module_.definition(block).op() != OpTypeStruct || entry_.pushBytes != 0)
      return malformedShader("its push constants are not one block");
    if (bytes > limits_.maxPushConstantsSize)
      return unsupported(concat("the shader has ", bytes, " bytes of push constants, and the device allows ",
                                limits_.maxPushConstantsSize));
    entry_.pushBytes = static_cast<uint32_t>(bytes);
    const std::span<const uint32_t> members = module_.definition(block).from(2);
    for (uint32_t member = 0; member < members.size(); ++member) {
      const auto offset = module_.decoration(DecorationOffset, block, member);
      ShaderParameter& parameter = slot(vulcuSlotPush, member, 0);
      parameter.names = {module_.name(block, member)};
      parameter.type = typeOf(module_.definition(members[member]));
      parameter.bytes = sizes_.memberExtent(block, member).bytes;
      if (!offset || parameter.bytes == 0 || *offset + parameter.bytes > bytes)
        return malformedShader("a push constant has no place");
      parameter.offset = *offset;
    }
    return {};
  }

  const SpirvModule& module_;
  const ShaderSizes& sizes_;
  const VkPhysicalDeviceLimits& limits_;
  Reflection& entry_;
  std::map<std::tuple<vulcuSlotKind, uint32_t, uint32_t>, size_t> places_;
};

// Several buffers may have one type of block, which may even be called after the first of them.
void dropSharedAliases(std::vector<ShaderParameter>& parameters) {
  std::map<std::string, int> users;
  for (ShaderParameter& parameter : parameters) {
    std::erase(parameter.names, "");
    for (const std::string& name : std::set(parameter.names.begin(), parameter.names.end())) ++users[name];
  }
  for (ShaderParameter& parameter : parameters) {
    std::vector<std::string>& names = parameter.names;
    if (!names.empty())
      names.erase(std::remove_if(names.begin() + 1, names.end(),
                                 [&](const std::string& name) { return users[name] > 1; }),
                  names.end());
  }
}

}  // namespace

std::string ShaderParameter::title() const {
  const std::string place =
      kind == vulcuSlotBinding
          ? concat("binding ", number, " of set ", set)
          : concat(kind == vulcuSlotPush ? "push constant " : "specialization constant ", number);
  return names.empty() ? place : concat("'", names.front(), "' (", place, ")");
}

Result<Reflection> reflect(const SpirvModule& module, const std::string& entryPoint,
                           const VkPhysicalDeviceLimits& limits) {
  VULCU_LET(function, findEntry(module, entryPoint));
  VULCU_LET(reached, module.reachedFrom(function));
  VULCU_LET(sizes, ShaderSizes::measure(module, std::nullopt));
  std::set<uint32_t> used;
  for (const SpirvInstruction each : reached)
    std::ranges::copy(pointerOperands(each), std::inserter(used, used.end()));

  Reflection entry{.function = function};
  Reflector reflector(module, sizes, limits, entry);
  for (const SpirvInstruction each : module.instructions()) {
    if (each.op() == OpVariable) {
      if (used.contains(each[2])) entry.variables.push_back(each);
      VULCU_TRY(reflector.addVariable(each, used.contains(each[2])));
    } else if (each.op() >= OpSpecConstantTrue && each.op() <= OpSpecConstant) {
      if (const auto id = module.decoration(DecorationSpecId, each[2]))
        VULCU_TRY(reflector.addConstant(each, *id));
    }
  }
  dropSharedAliases(entry.parameters);
  std::ranges::sort(entry.parameters, {},
                    [](const ShaderParameter& each) { return std::tuple(each.kind, each.set, each.number); });
  for (const auto& [type, most] :
       {std::pair(Type::kStorageBuffer, limits.maxPerStageDescriptorStorageBuffers),
        {Type::kUniformBuffer, limits.maxPerStageDescriptorUniformBuffers}}) {
    if (const uint64_t count = std::ranges::count(entry.parameters, type, &ShaderParameter::type);
        count > most)
      return unsupported(
          concat("the shader has ", count, " buffers of one kind, and the device allows ", most));
  }
  return entry;
}

}  // namespace vulcu::runtime
