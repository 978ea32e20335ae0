#include "compiler/spirv/print_matrix.h"

#include "abi/launch.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr uint32_t kAlignment = 16;
constexpr std::array<spv::CooperativeMatrixUse, 3> kUses = {spv::CooperativeMatrixUseMatrixAKHR,
                                                            spv::CooperativeMatrixUseMatrixBKHR,
                                                            spv::CooperativeMatrixUseMatrixAccumulatorKHR};

bool repeatsOneNumber(const CallInst& join, MatrixKind kind) {
  const Value* first = join.getArgOperand(0);
  if (!all_of(join.args(), [&](const Value* unit) { return unit == first; })) return false;
  const auto* pair = dyn_cast<ConstantInt>(first);
  return kind.number == MatrixKind::kFloat || isa<UndefValue>(first) ||
         (pair != nullptr && pair->getValue().isSplat(16));
}

}  // namespace

MatrixPrinter::MatrixPrinter(Function& kernel, SpirvWriter& writer, SpirvValues& values,
                             KernelInterface& interface, bool synchronizes)
    : writer_(writer), values_(values), interface_(interface), synchronizes_(synchronizes) {
  for (const Instruction& instruction : instructions(kernel)) {
    const std::optional<MatrixKind> kind = MatrixKind::of(instruction.getType());
    if (!kind) continue;
    writer.require(spv::CapabilityCooperativeMatrixKHR, "SPV_KHR_cooperative_matrix");
    writer.requireSubgroups();
    const Id side = interface.specConstant(abi::kSpecMatrixSide, abi::kMatrixSide);
    writer.nameType(instruction.getType(), writer.type(spv::OpTypeCooperativeMatrixKHR,
                                                       {numberType(*kind), writer.word(spv::ScopeSubgroup),
                                                        side, side, writer.word(kUses[kind->role])}));
  }
}

Id MatrixPrinter::numberType(MatrixKind kind) {
  if (kind.number == MatrixKind::kFloat) return writer_.type(spv::OpTypeFloat, {32});
  if (kind.number == MatrixKind::kHalf) return writer_.halfType();
  writer_.require(spv::CapabilityBFloat16TypeKHR, "SPV_KHR_bfloat16");
  writer_.require(spv::CapabilityBFloat16CooperativeMatrixKHR);
  return writer_.type(spv::OpTypeFloat, {16, spv::FPEncodingBFloat16KHR});
}

bool MatrixPrinter::print(Instruction& instruction) {
  const std::optional<MatrixCall> call = asMatrixCall(instruction);
  if (!call) return false;
  auto& at = cast<CallInst>(instruction);
  if (call->accessesMemory()) {
    printAccess(at, *call);
  } else if (call->operation == MatrixCall::kJoin) {
    printJoin(at, call->matrix);
  } else if (call->operation == MatrixCall::kUnit) {
    printUnit(at, call->matrix);
  } else {
    const auto operands = map_to_vector<8>(at.args(), [&](const Value* matrix) { return values_[matrix]; });
    writer_.compute(spv::OpCooperativeMatrixMulAddKHR, writer_.type(at.getType()), operands, values_[&at]);
  }
  return true;
}

// The pointer has to lead into an array.
Id MatrixPrinter::globalWords(Value* address, Id word) {
  constexpr spv::StorageClass kStorage = spv::StorageClassPhysicalStorageBuffer;
  if (wordsBlock_ == 0) {
    const Id array = writer_.declare(spv::OpTypeRuntimeArray, 0, {word});
    writer_.decorate(array, spv::DecorationArrayStride, {4});
    wordsBlock_ = writer_.blockType(array);
  }
  const Id block =
      writer_.compute(spv::OpConvertUToPtr, writer_.pointerType(kStorage, wordsBlock_), {values_[address]});
  return writer_.compute(spv::OpAccessChain, writer_.pointerType(kStorage, word),
                         {block, writer_.word(0), writer_.word(0)});
}

// Memory is viewed as words, and the stride counts those.
void MatrixPrinter::printAccess(CallInst& access, const MatrixCall& call) {
  Value* address = *matrixAddressOf(access);
  Value* numbers = access.getArgOperand(1);
  const Id word = writer_.type(numbers->getType());
  const std::optional<Element> element = asElement(*address);
  Words operands{element ? interface_.pointerTo(*element, numbers->getType()) : globalWords(address, word)};
  if (call.operation == MatrixCall::kStore) operands.push_back(values_[access.getArgOperand(2)]);
  operands.push_back(writer_.word(call.byColumns ? spv::CooperativeMatrixLayoutColumnMajorKHR
                                                 : spv::CooperativeMatrixLayoutRowMajorKHR));
  const uint32_t shift = call.matrix.number == MatrixKind::kFloat ? 0 : 1;
  const auto* constant = dyn_cast<ConstantInt>(numbers);
  operands.push_back(constant != nullptr ? writer_.word(constant->getZExtValue() >> shift)
                                         : writer_.compute(spv::OpShiftRightLogical, word,
                                                           {values_[numbers], writer_.word(shift)}));
  operands.push_back(synchronizes_ ? spv::MemoryAccessNonPrivatePointerMask : spv::MemoryAccessMaskNone);
  if (!element) {
    operands.back() |= spv::MemoryAccessAlignedMask;
    operands.push_back(kAlignment);
  }
  if (call.operation == MatrixCall::kStore)
    return writer_.statement(spv::OpCooperativeMatrixStoreKHR, operands);
  writer_.compute(spv::OpCooperativeMatrixLoadKHR, writer_.type(access.getType()), operands,
                  values_[&access]);
}

void MatrixPrinter::printJoin(CallInst& join, MatrixKind kind) {
  const Id number = numberType(kind);
  const bool repeats = repeatsOneNumber(join, kind);
  Words numbers;
  for (const Value* unit : drop_end(join.args(), repeats ? kind.units() - 1 : 0)) {
    if (kind.number == MatrixKind::kFloat) {
      numbers.push_back(values_[unit]);
      continue;
    }
    const Id pair =
        writer_.compute(spv::OpBitcast, writer_.type(spv::OpTypeVector, {number, 2}), {values_[unit]});
    for (const uint32_t lane : {0, 1})
      numbers.push_back(writer_.compute(spv::OpCompositeExtract, number, {pair, lane}));
  }
  const Id type = writer_.type(join.getType());
  Id matrix = writer_.compute(spv::OpCompositeConstruct, type, {numbers.front()});
  for (uint32_t index = 1; !repeats && index < numbers.size(); ++index) {
    matrix = writer_.compute(spv::OpCompositeInsert, type, {numbers[index], matrix, index});
  }
  writer_.compute(spv::OpCopyObject, type, {matrix}, values_[&join]);
}

void MatrixPrinter::printUnit(CallInst& unit, MatrixKind kind) {
  const Id number = numberType(kind);
  const uint32_t index = cast<ConstantInt>(unit.getArgOperand(1))->getZExtValue();
  const auto extract = [&](uint32_t at, Id result = 0) {
    return writer_.compute(spv::OpCompositeExtract, number, {values_[unit.getArgOperand(0)], at}, result);
  };
  if (kind.number == MatrixKind::kFloat) {
    extract(index, values_[&unit]);
    return;
  }
  const Id pair = writer_.compute(spv::OpCompositeConstruct, writer_.type(spv::OpTypeVector, {number, 2}),
                                  {extract(2 * index), extract(2 * index + 1)});
  writer_.compute(spv::OpBitcast, writer_.type(unit.getType()), {pair}, values_[&unit]);
}

}  // namespace vulcu::compiler
