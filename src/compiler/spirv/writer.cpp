#include "compiler/spirv/writer.h"

#include <cstring>

#include "abi/launch.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr uint32_t kVersion = 0x00010500;  // the newest that Vulkan 1.2 takes

void put(std::vector<uint32_t>& section, spv::Op op, const Words& head, const Words& tail = {}) {
  section.push_back((1 + head.size() + tail.size()) << spv::WordCountShift | op);
  append_range(section, head);
  append_range(section, tail);
}

Words text(StringRef string) {
  Words words(string.size() / 4 + 1);
  std::memcpy(words.data(), string.data(), string.size());
  return words;
}

}  // namespace

void SpirvWriter::require(spv::Capability capability, const char* extension) {
  require(capability);
  extensions_.insert(extension);
}

void SpirvWriter::requireSubgroups() {
  require(spv::CapabilityGroupNonUniform, "SPV_KHR_maximal_reconvergence");
  executionModes_.insert(Words{spv::ExecutionModeMaximallyReconvergesKHR});
}

Id SpirvWriter::type(Type* type) {
  if (type->isTargetExtTy()) return named_.at(type);
  if (type->isVoidTy()) return this->type(spv::OpTypeVoid, {});
  if (type->isIntegerTy(1)) return this->type(spv::OpTypeBool, {});
  if (auto* vector = dyn_cast<FixedVectorType>(type)) {
    return this->type(spv::OpTypeVector, {this->type(vector->getElementType()), vector->getNumElements()});
  }
  if (type->isArrayTy()) {
    return this->type(spv::OpTypeArray,
                      {this->type(type->getArrayElementType()), word(type->getArrayNumElements())});
  }
  const uint32_t bits = type->isPointerTy() ? 64 : type->getScalarSizeInBits();
  if (type->isDoubleTy()) require(spv::CapabilityFloat64);
  if (type->isFloatingPointTy()) return this->type(spv::OpTypeFloat, {bits});
  if (bits != 32)
    require(bits == 8 ? spv::CapabilityInt8 : bits == 16 ? spv::CapabilityInt16 : spv::CapabilityInt64);
  return this->type(spv::OpTypeInt, {bits, 0});
}

Id SpirvWriter::type(spv::Op op, const Words& operands) { return shared(op, 0, operands); }

Id SpirvWriter::halfType() {
  capabilities_.insert(
      {spv::CapabilityFloat16, spv::CapabilityDenormPreserve, spv::CapabilityRoundingModeRTE});
  return type(spv::OpTypeFloat, {16});
}

Id SpirvWriter::pointerType(spv::StorageClass storage, Id pointee) {
  return type(spv::OpTypePointer, {storage, pointee});
}

// Undefined values become zero: drivers may treat a branch on OpUndef as unreachable.
Id SpirvWriter::constant(const Constant& value) {
  const Id typeId = type(value.getType());
  if (auto* vector = dyn_cast<FixedVectorType>(value.getType())) {
    Words lanes;
    for (unsigned lane = 0; lane < vector->getNumElements(); ++lane) {
      lanes.push_back(constant(*value.getAggregateElement(lane)));
    }
    return shared(spv::OpConstantComposite, typeId, lanes);
  }
  uint64_t bits = 0;
  if (const auto* integer = dyn_cast<ConstantInt>(&value)) bits = integer->getZExtValue();
  if (const auto* real = dyn_cast<ConstantFP>(&value))
    bits = real->getValue().bitcastToAPInt().getZExtValue();
  if (value.getType()->isIntegerTy(1))
    return shared(bits != 0 ? spv::OpConstantTrue : spv::OpConstantFalse, typeId, {});
  Words words{Lo_32(bits)};
  if (value.getType()->isPointerTy() || value.getType()->getScalarSizeInBits() == 64)
    words.push_back(Hi_32(bits));
  return shared(spv::OpConstant, typeId, words);
}

Id SpirvWriter::word(uint32_t value) {
  return shared(spv::OpConstant, type(spv::OpTypeInt, {32, 0}), {value});
}

Id SpirvWriter::shared(spv::Op op, Id type, const Words& operands) {
  Words key{op, type};
  key.append(operands);
  Id& id = made_[key];
  if (id == 0) id = declare(op, type, operands);
  return id;
}

Id SpirvWriter::declare(spv::Op op, Id type, const Words& operands) {
  const Id id = newId();
  put(declarations_, op, type != 0 ? Words{type, id} : Words{id}, operands);
  return id;
}

Id SpirvWriter::variable(spv::StorageClass storage, Id pointee) {
  return variables_.emplace_back(declare(spv::OpVariable, pointerType(storage, pointee), {storage}));
}

void SpirvWriter::decorate(Id target, spv::Decoration decoration, const Words& operands) {
  put(decorations_, spv::OpDecorate, {target, decoration}, operands);
}

Id SpirvWriter::blockType(Id member, bool readOnly) {
  const Id block = declare(spv::OpTypeStruct, 0, {member});
  decorate(block, spv::DecorationBlock);
  put(decorations_, spv::OpMemberDecorate, {block, 0, spv::DecorationOffset, 0});
  if (readOnly) put(decorations_, spv::OpMemberDecorate, {block, 0, spv::DecorationNonWritable});
  return block;
}

void SpirvWriter::statement(spv::Op op, const Words& operands) { put(code_, op, operands); }

Id SpirvWriter::compute(spv::Op op, Id type, const Words& operands, Id result) {
  if (result == 0) result = newId();
  put(code_, op, {type, result}, operands);
  return result;
}

std::vector<uint32_t> SpirvWriter::finish(Id entryPoint) const {
  std::vector<uint32_t> module = {spv::MagicNumber, kVersion, 0, nextId_, 0};
  for (const spv::Capability capability :
       {spv::CapabilityShader, spv::CapabilityPhysicalStorageBufferAddresses,
        spv::CapabilityVulkanMemoryModel, spv::CapabilityVulkanMemoryModelDeviceScope,
        spv::CapabilitySignedZeroInfNanPreserve}) {
    put(module, spv::OpCapability, {capability});
  }
  for (const spv::Capability capability : capabilities_) put(module, spv::OpCapability, {capability});
  for (const std::string& extension : extensions_) put(module, spv::OpExtension, text(extension));
  put(module, spv::OpExtInstImport, {kGlsl}, text("GLSL.std.450"));
  put(module, spv::OpMemoryModel, {spv::AddressingModelPhysicalStorageBuffer64, spv::MemoryModelVulkan});

  Words entry{spv::ExecutionModelGLCompute, entryPoint};
  entry.append(text(abi::kEntryPoint));
  put(module, spv::OpEntryPoint, entry, variables_);
  put(module, spv::OpExecutionMode, {entryPoint, spv::ExecutionModeSignedZeroInfNanPreserve, 32});
  if (uses(spv::CapabilityFloat64)) {
    put(module, spv::OpExecutionMode, {entryPoint, spv::ExecutionModeSignedZeroInfNanPreserve, 64});
  }
  if (uses(spv::CapabilityFloat16)) {
    for (const spv::ExecutionMode mode :
         {spv::ExecutionModeSignedZeroInfNanPreserve, spv::ExecutionModeDenormPreserve,
          spv::ExecutionModeRoundingModeRTE}) {
      put(module, spv::OpExecutionMode, {entryPoint, mode, 16});
    }
  }
  for (const Words& mode : executionModes_) put(module, spv::OpExecutionMode, {entryPoint}, mode);
  for (const auto* section : {&decorations_, &declarations_, &code_}) append_range(module, *section);
  return module;
}

}  // namespace vulcu::compiler
