#include "compiler/passes/demote_doubles.h"

#include "compiler/ir/double_bits.h"
#include "compiler/ir/swap_loop.h"
#include "compiler/ir/value_splitter.h"
#include "compiler/optimize/llvm_passes.h"
#include "compiler/passes/scalarize.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// Makes the access one of integers, between casts.
void accessAsIntegers(Instruction& access) {
  IRBuilder<> before(&access);
  Type* real = access.getAccessType();
  Type* integers = real->getWithNewType(before.getInt64Ty());
  if (!isa<LoadInst>(access)) {
    Use& value = access.getOperandUse(isa<StoreInst>(access) ? 0 : 1);
    value.set(before.CreateBitCast(value, integers));
  }
  if (isa<StoreInst>(access)) return;
  Instruction* copy = access.clone();
  copy->mutateType(integers);
  replaceAndErase(access, before.CreateBitCast(before.Insert(copy), real));
}

// A double becomes both its bits and its value as a float. Whichever nothing uses dies, so a chain of
// arithmetic converts only at its ends, and a copy not at all.
class Demoter final : public ValueSplitter {
 public:
  explicit Demoter(Diagnostics& diagnostics) : diagnostics_(diagnostics) {}

 private:
  bool splits(Type* type) const override { return type->isDoubleTy(); }

  Parts splitConstant(Constant* constant) const override {
    const auto* real = dyn_cast<ConstantFP>(constant);
    IRBuilder<> folder(constant->getContext());
    return fromBits(folder,
                    folder.getInt(real != nullptr ? real->getValue().bitcastToAPInt() : APInt(64, 0)));
  }

  static Parts fromBits(IRBuilderBase& b, Value* bits) { return {bits, floatFromDoubleBits(b, bits)}; }

  static Type* demoted(Type* type) {
    if (auto* record = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), map_to_vector(record->elements(), demoted));
    return type->isDoubleTy() ? Type::getFloatTy(type->getContext()) : type;
  }

  Value* floatOf(Value* value) const { return partsOf(value).back(); }

  void replaceWithResult(Instruction& instruction, Value* result, Builder& b) {
    replace(instruction,
            splits(instruction.getType()) ? Parts{doubleBitsFromFloat(b, result), result} : Parts{result});
  }

  void rewrite(Instruction& instruction, Builder& b) override {
    Value* first = instruction.getOperand(0);
    if (isa<BitCastInst>(instruction)) {
      return replace(instruction,
                     splits(first->getType()) ? Parts{partsOf(first).front()} : fromBits(b, first));
    }
    if (isa<FPExtInst, FPTruncInst>(instruction)) return replaceWithResult(instruction, floatOf(first), b);
    if (isa<CastInst, UnaryOperator, BinaryOperator, FCmpInst>(instruction)) {
      Instruction* single = instruction.clone();
      single->mutateType(demoted(instruction.getType()));
      for (Use& operand : single->operands()) operand.set(floatOf(operand));
      return replaceWithResult(instruction, b.Insert(single), b);
    }
    if (auto* member = dyn_cast<ExtractValueInst>(&instruction);
        member != nullptr && pairs_.contains(first)) {
      return replaceWithResult(instruction, b.CreateExtractValue(pairs_[first], member->getIndices()), b);
    }
    if (auto* call = dyn_cast<IntrinsicInst>(&instruction);
        call != nullptr && Intrinsic::isOverloaded(call->getIntrinsicID())) {
      return rewriteIntrinsic(*call, b);
    }
    diagnostics_.error(instruction, "--demote-doubles cannot compute this operation in float");
    replace(instruction,
            splits(instruction.getType()) ? partsOf(PoisonValue::get(instruction.getType())) : Parts());
  }

  void rewriteIntrinsic(IntrinsicInst& call, Builder& b) {
    const auto operands = map_to_vector(call.args(), [&](Use& operand) { return floatOf(operand); });
    Value* single = b.CreateIntrinsic(demoted(call.getType()), call.getIntrinsicID(), operands);
    if (!call.getType()->isStructTy()) return replaceWithResult(call, single, b);
    pairs_[&call] = single;
    for (User* member : make_early_inc_range(call.users())) {
      if (!splits(member->getType())) member->setOperand(0, single);
    }
    replace(call, {});
  }

  Diagnostics& diagnostics_;
  DenseMap<Value*, Value*> pairs_;  // the float form of each intrinsic with two results
};

}  // namespace

void demoteDoubles(Function& function, Diagnostics& diagnostics) {
  for (Instruction* instruction : instructionsOf(function)) {
    if (addressOf(*instruction) == nullptr || !instruction->getAccessType()->getScalarType()->isDoubleTy())
      continue;
    auto* update = dyn_cast<AtomicRMWInst>(instruction);
    if (update != nullptr && update->isFloatingPointOperation()) {
      expandToLoop(*update);  // the device's own atomic would compute in double
    } else {
      accessAsIntegers(*instruction);
    }
  }
  scalarize(function, diagnostics);  // the casts of vectors
  Demoter(diagnostics).run(function);
  runPasses(function, "adce");
}

}  // namespace vulcu::compiler
