#include "compiler/spirv/print_subgroup.h"

#include "compiler/warps/operations.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

spv::Op reductionOp(SubgroupOp op) {
  static const std::map<SubgroupOp, spv::Op> kOps = {{SubgroupOp::kAdd, spv::OpGroupNonUniformIAdd},
                                                     {SubgroupOp::kSignedMin, spv::OpGroupNonUniformSMin},
                                                     {SubgroupOp::kSignedMax, spv::OpGroupNonUniformSMax},
                                                     {SubgroupOp::kUnsignedMin, spv::OpGroupNonUniformUMin},
                                                     {SubgroupOp::kUnsignedMax, spv::OpGroupNonUniformUMax},
                                                     {SubgroupOp::kAnd, spv::OpGroupNonUniformBitwiseAnd},
                                                     {SubgroupOp::kOr, spv::OpGroupNonUniformBitwiseOr},
                                                     {SubgroupOp::kXor, spv::OpGroupNonUniformBitwiseXor}};
  return kOps.at(op);
}

}  // namespace

bool printSubgroupOp(Instruction& instruction, SpirvWriter& writer, SpirvValues& values,
                     MemoryPrinter& memory) {
  const std::optional<SubgroupOp> op = asSubgroupOp(instruction);
  if (!op) return false;
  writer.requireSubgroups();
  const Id scope = writer.word(spv::ScopeSubgroup);
  if (op == SubgroupOp::kBarrier) {
    writer.statement(spv::OpControlBarrier, {scope, scope, memory.semanticsOf(instruction)});
    return true;
  }

  const auto operand = [&](unsigned index) { return values[instruction.getOperand(index)]; };
  const auto define = [&](spv::Op code, const Words& operands) {
    writer.compute(code, writer.type(instruction.getType()), operands, values[&instruction]);
  };
  if (op == SubgroupOp::kBallot) {
    writer.require(spv::CapabilityGroupNonUniformBallot);
    const Id words = writer.type(FixedVectorType::get(instruction.getType(), 4));
    define(spv::OpVectorExtractDynamic,
           {writer.compute(spv::OpGroupNonUniformBallot, words, {scope, operand(0)}), operand(1)});
  } else if (op == SubgroupOp::kShuffle || op == SubgroupOp::kShuffleXor) {
    writer.require(spv::CapabilityGroupNonUniformShuffle);
    define(op == SubgroupOp::kShuffle ? spv::OpGroupNonUniformShuffle : spv::OpGroupNonUniformShuffleXor,
           {scope, operand(0), operand(1)});
  } else {
    writer.require(spv::CapabilityGroupNonUniformArithmetic);
    define(reductionOp(*op), {scope, spv::GroupOperationReduce, operand(0)});
  }
  return true;
}

}  // namespace vulcu::compiler
