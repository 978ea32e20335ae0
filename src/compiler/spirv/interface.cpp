#include "compiler/spirv/interface.h"

#include "abi/launch.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr const char* kExplicitLayoutExtension = "SPV_KHR_workgroup_memory_explicit_layout";

uint32_t bytesOf(const Type* element) { return element->getPrimitiveSizeInBits() / 8; }

}  // namespace

KernelInterface::KernelInterface(Function& kernel, const MemoryUse& memory, SpirvWriter& writer,
                                 SpirvValues& values)
    : memory_(memory), writer_(writer), values_(values), word_(Type::getInt32Ty(kernel.getContext())) {
  for (Instruction& instruction : instructions(kernel)) {
    const Use* address = addressOf(instruction);
    const std::optional<Element> element = address != nullptr ? asElement(**address) : std::nullopt;
    explicitLayout_ |= element && element->space == Space::kShared && instruction.getAccessType() != word_;
  }
  for (const uint32_t axis : {0, 1, 2}) blockDim_[axis] = specConstant(abi::kSpecBlockDimX + axis, 1);
  const Id size = writer.declare(spv::OpSpecConstantComposite, writer.type(FixedVectorType::get(word_, 3)),
                                 {blockDim_[0], blockDim_[1], blockDim_[2]});
  writer.decorate(size, spv::DecorationBuiltIn, {spv::BuiltInWorkgroupSize});
}

Id KernelInterface::specConstant(uint32_t id, uint32_t fallback) {
  Id& constant = specConstants_[id];
  if (constant != 0) return constant;
  constant = writer_.declare(spv::OpSpecConstant, writer_.type(word_), {fallback});
  writer_.decorate(constant, spv::DecorationSpecId, {id});
  return constant;
}

Id KernelInterface::arrayBlock(spv::StorageClass storage, Type* element, Id length) {
  const Id array = writer_.declare(spv::OpTypeArray, 0, {writer_.type(element), length});
  writer_.decorate(array, spv::DecorationArrayStride, {bytesOf(element)});
  return writer_.variable(storage, writer_.blockType(array));
}

Id KernelInterface::sharedView(Type* element) {
  Id& view = sharedViews_[element];
  if (view != 0) return view;
  const Id length =
      writer_.declare(spv::OpSpecConstantOp, writer_.type(word_),
                      {spv::OpUDiv, builtIn(BuiltIn::kSharedBytes), writer_.word(bytesOf(element))});
  if (!explicitLayout_) {
    return view = writer_.variable(spv::StorageClassWorkgroup,
                                   writer_.type(spv::OpTypeArray, {writer_.type(element), length}));
  }
  writer_.require(spv::CapabilityWorkgroupMemoryExplicitLayoutKHR, kExplicitLayoutExtension);
  if (bytesOf(element) == 1) writer_.require(spv::CapabilityWorkgroupMemoryExplicitLayout8BitAccessKHR);
  if (bytesOf(element) == 2) writer_.require(spv::CapabilityWorkgroupMemoryExplicitLayout16BitAccessKHR);
  view = arrayBlock(spv::StorageClassWorkgroup, element, length);
  writer_.decorate(view, spv::DecorationAliased);
  return view;
}

Id KernelInterface::pointerTo(const Element& element, Type* type) {
  const auto chain = [&](spv::StorageClass storage, Id variable, bool inBlock) {
    const Id index = values_[element.index];
    return writer_.compute(spv::OpAccessChain, writer_.pointerType(storage, writer_.type(type)),
                           inBlock ? Words{variable, writer_.word(0), index} : Words{variable, index});
  };
  if (element.space == Space::kPrivate)
    return chain(spv::StorageClassFunction, values_[element.array], false);
  if (element.space == Space::kShared)
    return chain(spv::StorageClassWorkgroup, sharedView(type), explicitLayout_);
  if (element.space == Space::kPush) {
    if (push_ == 0) push_ = arrayBlock(spv::StorageClassPushConstant, word_, writer_.word(memory_.pushWords));
    return chain(spv::StorageClassPushConstant, push_, true);
  }
  if (constants_ == 0) {
    constants_ = arrayBlock(spv::StorageClassUniform, word_, writer_.word(memory_.constantWords));
    writer_.decorate(constants_, spv::DecorationDescriptorSet, {abi::kConstantSet});
    writer_.decorate(constants_, spv::DecorationBinding, {abi::kConstantBinding});
  }
  return chain(spv::StorageClassUniform, constants_, true);
}

Id KernelInterface::readInput(spv::BuiltIn which, Id type) {
  Id& variable = builtIns_[which];
  if (variable == 0) {
    variable = writer_.variable(spv::StorageClassInput, type);
    writer_.decorate(variable, spv::DecorationBuiltIn, {which});
  }
  return writer_.compute(spv::OpLoad, type, {variable});
}

Id KernelInterface::builtIn(spv::BuiltIn which, unsigned axis) {
  const Id triple = readInput(which, writer_.type(FixedVectorType::get(word_, 3)));
  return writer_.compute(spv::OpCompositeExtract, writer_.type(word_), {triple, axis});
}

Id KernelInterface::builtIn(BuiltIn which) {
  const Id word = writer_.type(word_);
  if (which == BuiltIn::kGuardLoads) return specConstant(abi::kSpecGuardLoads, 0);
  if (which == BuiltIn::kSharedBytes) return specConstant(abi::kSpecSharedBytes, abi::kSharedGranule);
  if (which == BuiltIn::kWarpLanes) return specConstant(abi::kSpecWarpLanes, abi::kWarpLanes);
  if (which == BuiltIn::kWarpOfSubgroupBits) return specConstant(abi::kSpecWarpOfSubgroupBits, 0);
  if (which == BuiltIn::kStackBytes) return specConstant(abi::kSpecStackBytes, 0);
  if (which == BuiltIn::kCooperative) return specConstant(abi::kSpecCooperative, 0);
  if (which == BuiltIn::kIndirect) return specConstant(abi::kSpecIndirect, 0);
  if (which == BuiltIn::kSteadyWords) return specConstant(abi::kSpecSteadyWords, 0);
  static_assert(static_cast<uint32_t>(BuiltIn::kFirstArgument) == abi::kFirstArgumentSpecId);
  if (which >= BuiltIn::kFirstArgument) return specConstant(static_cast<uint32_t>(which), 1);
  if (which >= BuiltIn::kWorkgroupsX && which <= BuiltIn::kWorkgroupsZ)
    return builtIn(spv::BuiltInNumWorkgroups,
                   static_cast<unsigned>(which) - static_cast<unsigned>(BuiltIn::kWorkgroupsX));
  if (which == BuiltIn::kThreadIndex) return readInput(spv::BuiltInLocalInvocationIndex, word);
  if (which == BuiltIn::kSubgroupLane) {
    writer_.require(spv::CapabilityGroupNonUniform);
    return readInput(spv::BuiltInSubgroupLocalInvocationId, word);
  }
  Id index = builtIn(spv::BuiltInWorkgroupId, 2);
  for (const unsigned axis : {1, 0}) {
    index = writer_.compute(spv::OpIMul, word, {index, builtIn(spv::BuiltInNumWorkgroups, axis)});
    index = writer_.compute(spv::OpIAdd, word, {index, builtIn(spv::BuiltInWorkgroupId, axis)});
  }
  return index;
}

}  // namespace vulcu::compiler
