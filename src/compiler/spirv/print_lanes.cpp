#include "compiler/spirv/print_lanes.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

const std::map<StringRef, spv::BuiltIn> kInputs = {{"Size", spv::BuiltInSubgroupSize},
                                                   {"Number", spv::BuiltInSubgroupLocalInvocationId},
                                                   {"Subgroup", spv::BuiltInSubgroupId},
                                                   {"Subgroups", spv::BuiltInNumSubgroups}};

const std::map<StringRef, spv::GroupOperation> kExtents = {{"Reduce", spv::GroupOperationReduce},
                                                           {"Inclusive", spv::GroupOperationInclusiveScan},
                                                           {"Exclusive", spv::GroupOperationExclusiveScan}};

const std::map<StringRef, spv::Op> kFolds = {
    {"add_u32", spv::OpGroupNonUniformIAdd}, {"add_i32", spv::OpGroupNonUniformIAdd},
    {"add_f32", spv::OpGroupNonUniformFAdd}, {"min_u32", spv::OpGroupNonUniformUMin},
    {"min_i32", spv::OpGroupNonUniformSMin}, {"min_f32", spv::OpGroupNonUniformFMin},
    {"max_u32", spv::OpGroupNonUniformUMax}, {"max_i32", spv::OpGroupNonUniformSMax},
    {"max_f32", spv::OpGroupNonUniformFMax}};

}  // namespace

bool printLanePrimitive(const Instruction& instruction, SpirvWriter& writer, SpirvValues& values,
                        KernelInterface& interface) {
  const std::optional<StringRef> called = calledAfter(instruction, kLanePrefix);
  if (!called) return false;
  writer.requireSubgroups();
  const auto [name, fold] = called->split('_');
  const Id type = writer.type(instruction.getType());
  const Id scope = writer.word(spv::ScopeSubgroup);
  const auto operand = [&](unsigned index) { return values[instruction.getOperand(index)]; };
  const auto define = [&](spv::Op op, const Words& operands) {
    writer.compute(op, type, operands, values[&instruction]);
    return true;
  };
  if (kInputs.contains(name)) return define(spv::OpCopyObject, {interface.readInput(kInputs.at(name), type)});
  if (kExtents.contains(name) && kFolds.contains(fold)) {
    writer.require(spv::CapabilityGroupNonUniformArithmetic);
    return define(kFolds.at(fold), {scope, kExtents.at(name), operand(0)});
  }
  if (name == "Shuffle") {
    writer.require(spv::CapabilityGroupNonUniformShuffle);
    return define(spv::OpGroupNonUniformShuffle, {scope, operand(0), operand(1)});
  }
  if (name != "Ballot") return false;
  writer.require(spv::CapabilityGroupNonUniformBallot);
  const Id words = writer.type(FixedVectorType::get(instruction.getType(), 4));
  return define(spv::OpVectorExtractDynamic,
                {writer.compute(spv::OpGroupNonUniformBallot, words, {scope, operand(0)}), operand(1)});
}

}  // namespace vulcu::compiler
