#include "runtime/shader/arguments.h"

#include <bit>
#include <cstring>

#include "base/text.h"
#include "runtime/native/reach.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

using Type = ShaderParameter::Type;

bool matches(const ShaderParameter& parameter, const vulcuSlot& slot) {
  if (slot.kind == vulcuSlotNamed)
    return slot.name != nullptr && std::ranges::count(parameter.names, slot.name) != 0;
  return slot.kind == parameter.kind && slot.number == parameter.number && slot.set == parameter.set;
}

std::string titleOf(const vulcuSlot& slot) {
  if (slot.kind == vulcuSlotNamed) return concat("'", slot.name != nullptr ? slot.name : "", "'");
  return ShaderParameter{slot.kind, slot.number, slot.set}.title();
}

// A number in the parameter's type. An integer keeps its value or is refused, and only a float is rounded.
Result<uint64_t> convert(const ShaderParameter& parameter, const vulcuArgument& argument) {
  const bool isFloat = argument.kind == vulcuValueFloat;
  if (!std::has_single_bit(argument.bytes) || argument.bytes > 8 || (isFloat && argument.bytes < 4))
    return invalid(concat("the number for ", parameter.title(), " has ", argument.bytes, " bytes"));
  uint64_t bits = 0;
  std::memcpy(&bits, argument.data, argument.bytes);
  const size_t spare = 64 - 8 * argument.bytes;
  const int64_t extended = static_cast<int64_t>(bits << spare) >> spare;
  const bool isNegative = argument.kind == vulcuValueSigned && extended < 0;
  if (parameter.type == Type::kFloat) {
    const double real = !isFloat ? (isNegative ? static_cast<double>(extended) : static_cast<double>(bits))
                        : argument.bytes == 4 ? std::bit_cast<float>(static_cast<uint32_t>(bits))
                                              : std::bit_cast<double>(bits);
    return parameter.bytes == 8 ? std::bit_cast<uint64_t>(real)
                                : std::bit_cast<uint32_t>(static_cast<float>(real));
  }
  if (isFloat) return invalid(parameter.title() + " is an integer, and was given a floating-point number");
  const bool isSigned = parameter.type == Type::kSigned;
  const uint64_t most =
      parameter.type == Type::kBool ? 1 : UINT64_MAX >> (64 - 8 * parameter.bytes + isSigned);
  if (isNegative ? !isSigned || ~static_cast<uint64_t>(extended) > most : bits > most)
    return invalid(concat(parameter.title(), " cannot hold ", isNegative ? concat(extended) : concat(bits)));
  return isNegative ? extended : bits;
}

Status writeValue(Context& context, const ShaderParameter& parameter, const vulcuArgument& argument,
                  void* to) {
  uint64_t bits = 0;
  if (argument.kind == vulcuValuePointer) {
    if (parameter.kind != vulcuSlotPush || parameter.bytes != sizeof bits || parameter.type == Type::kFloat)
      return invalid(parameter.title() + " takes a value, and was given a pointer");
    if (argument.data != nullptr) {
      VULCU_LET(slice, reach(context, argument.data, {parameter.title(), argument.bytes, 1}));
      bits = slice.address();
    }
  } else if (parameter.type == Type::kAddress) {
    return invalid(parameter.title() + " takes a pointer");
  } else if (argument.data == nullptr) {
    return invalid("the value of " + parameter.title() + " is null");
  } else if (argument.kind == vulcuValueBytes || parameter.type == Type::kBytes) {
    if (argument.kind != vulcuValueBytes)
      return invalid(parameter.title() + " takes a structure, and was given a number");
    if (argument.bytes != parameter.bytes)
      return invalid(
          concat(parameter.title(), " has ", parameter.bytes, " bytes, and was given ", argument.bytes));
    std::memcpy(to, argument.data, argument.bytes);
    return {};
  } else {
    VULCU_LET(number, convert(parameter, argument));
    bits = number;
  }
  std::memcpy(to, &bits, parameter.bytes);
  return {};
}

Status bindBuffer(Context& context, const ShaderParameter& parameter, const vulcuArgument& argument,
                  VkDescriptorBufferInfo& range, uint64_t& shift) {
  const VkPhysicalDeviceLimits& limits = context.device->limits();
  const bool isUniform = parameter.type == Type::kUniformBuffer;
  const std::string title = parameter.title();
  if (argument.kind != vulcuValuePointer) return invalid(title + " takes a pointer, and was given a value");
  if (!parameter.isUsed) return {};
  const VkBufferUsageFlags usage =
      isUniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT;
  VULCU_LET(slice, reach(context, argument.data, {title, argument.bytes, parameter.alignment, usage}));
  if (slice.bytes == 0) return invalid(title + " cannot be empty");
  shift = slice.offset %
          (isUniform ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment);
  const uint64_t most = (isUniform ? limits.maxUniformBufferRange : limits.maxStorageBufferRange) - shift;
  if (parameter.isOpenEnded && slice.bytes > most)
    return invalid(concat(title, " would have ", slice.bytes, " bytes, and the device can bind ", most));
  range = {slice.handle(), slice.offset - shift, std::min(slice.bytes, most) + shift};
  return {};
}

}  // namespace

Result<ShaderArguments> matchArguments(Context& context, const Reflection& entry,
                                       std::span<const vulcuArgument> given) {
  const std::vector<ShaderParameter>& parameters = entry.parameters;
  std::vector<const vulcuArgument*> chosen(parameters.size());
  for (const vulcuArgument& argument : given) {
    const auto isMeant = [&](const ShaderParameter& parameter) { return matches(parameter, argument.slot); };
    const auto found = std::ranges::find_if(parameters, isMeant);
    if (found == parameters.end()) {
      if (argument.optional != 0) continue;
      std::vector<std::string> titles;
      std::ranges::transform(parameters, std::back_inserter(titles), &ShaderParameter::title);
      return invalid(concat("the shader has no ", titleOf(argument.slot), "; it has ",
                            titles.empty() ? "no parameters" : joinList(titles)));
    }
    if (std::any_of(found + 1, parameters.end(), isMeant))
      return invalid("several parameters are called " + titleOf(argument.slot));
    if (std::exchange(chosen[found - parameters.begin()], &argument) != nullptr)
      return invalid(found->title() + " is given twice");
  }

  ShaderArguments all{std::vector<VkDescriptorBufferInfo>(parameters.size()),
                      std::vector<uint64_t>(parameters.size()),
                      {},
                      std::vector<std::byte>(entry.pushBytes)};
  for (size_t i = 0; i < parameters.size(); ++i) {
    const ShaderParameter& parameter = parameters[i];
    if (chosen[i] == nullptr) {
      if (parameter.isUsed) return invalid(parameter.title() + " is missing");
    } else if (parameter.kind == vulcuSlotBinding) {
      VULCU_TRY(bindBuffer(context, parameter, *chosen[i], all.buffers[i], all.shifts[i]));
    } else {
      void* to = parameter.kind == vulcuSlotPush ? static_cast<void*>(all.pushed.data() + parameter.offset)
                                                 : &all.constants[parameter.number];
      VULCU_TRY(writeValue(context, parameter, *chosen[i], to));
    }
  }
  return all;
}

}  // namespace vulcu::runtime
