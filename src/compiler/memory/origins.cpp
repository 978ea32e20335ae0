#include "compiler/memory/origins.h"

#include <llvm/Support/KnownBits.h>

#include "compiler/calls/private_addresses.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

void merge(Origin& into, const Origin& from) {
  into.global |= from.global;
  into.shared |= from.shared;
  into.constant |= from.constant;
  into.arguments |= from.arguments;
  into.opaque |= from.opaque;
  into.arrays.set_union(from.arrays);
}

// The host cannot know a shared or private address.
bool isReadFromArguments(const Value* value) {
  while (isa<IntToPtrInst, ExtractElementInst>(value)) value = cast<Instruction>(value)->getOperand(0);
  const auto* load = dyn_cast<LoadInst>(value);
  const auto* block =
      load != nullptr ? dyn_cast<GlobalVariable>(getUnderlyingObject(load->getPointerOperand())) : nullptr;
  return block != nullptr && kindOf(*block) == VariableKind::kArguments;
}

// PTX makes such pointers from 32-bit shared addresses.
bool hasSharedTag(const Value* value) {
  const auto* cast = dyn_cast<IntToPtrInst>(value);
  if (cast == nullptr || !cast->getSrcTy()->isIntegerTy(64)) return false;
  const KnownBits tag = computeKnownBits(cast->getOperand(0), cast->getDataLayout()).extractBits(32, 32);
  return tag.isConstant() && tag.getConstant() == kSharedTag;
}

void addRoot(Origin& origin, Value* root) {
  if (auto* array = dyn_cast<AllocaInst>(root)) {
    origin.arrays.insert(array);
  } else if (auto* variable = dyn_cast<GlobalVariable>(root)) {
    const VariableKind kind = kindOf(*variable);
    origin.global |= kind == VariableKind::kGlobal;
    origin.shared |= isShared(*variable);
    origin.constant |= kind == VariableKind::kConstant;
    origin.arguments |= kind == VariableKind::kArguments;
  } else if (hasSharedTag(root)) {
    origin.shared = true;
  } else if (!isa<ConstantPointerNull, UndefValue>(root)) {
    origin.global = true;
    origin.opaque |= !isReadFromArguments(root);
  }
}

// Whether it comes from variables by loads alone, so that none of them can have read a frame.
bool avoidsFrames(Value* pointer) {
  SmallSetVector<Value*, 8> reached;
  reached.insert(pointer);
  for (size_t next = 0; next < reached.size(); ++next) {
    Value* value = reached[next];
    if (isa<LoadInst, IntToPtrInst, ExtractElementInst>(value)) {
      reached.insert(cast<Instruction>(value)->getOperand(0));
    } else if (const SmallVector<Value*, 2> sources = pointerSources(value); !sources.empty()) {
      reached.insert_range(sources);
    } else if (!isa<Constant>(value)) {
      return false;
    }
  }
  return true;
}

bool letsEscape(const Use& use) {
  return isa<PtrToIntInst, InsertElementInst>(use.getUser()) ||
         (isa<StoreInst>(use.getUser()) && use.getOperandNo() == 0);
}

}  // namespace

SmallVector<Value*, 2> pointerSources(Value* pointer) {
  if (auto* phi = dyn_cast<PHINode>(pointer)) return SmallVector<Value*, 2>(phi->incoming_values());
  if (auto* select = dyn_cast<SelectInst>(pointer)) return {select->getTrueValue(), select->getFalseValue()};
  if (isa<GetElementPtrInst, AddrSpaceCastInst, BitCastInst, FreezeInst>(pointer)) {
    return {cast<Instruction>(pointer)->getOperand(0)};
  }
  return {};
}

Origins::Origins(Function& kernel) : onlyFramesHoldArrays_(onlyFramesHoldPrivateAddresses(kernel)) {
  for (Instruction& instruction : instructions(kernel)) {
    for (Use& operand : instruction.operands()) {
      if (operand->getType()->isPointerTy() && letsEscape(operand)) merge(escaped_, trace(operand));
    }
  }
}

Origin Origins::trace(Value* pointer) {
  while (isa<GetElementPtrInst>(pointer)) pointer = pointerSources(pointer).front();
  auto [entry, isNew] = known_.try_emplace(pointer);
  if (!isNew) return entry->second;

  SmallSetVector<Value*, 8> reached;
  reached.insert(pointer);
  for (size_t next = 0; next < reached.size(); ++next) {
    const SmallVector<Value*, 2> sources = pointerSources(reached[next]);
    if (sources.empty()) addRoot(entry->second, reached[next]);
    reached.insert_range(sources);
  }
  return entry->second;
}

Origin Origins::of(Value* pointer) {
  Origin origin = trace(pointer);
  if (origin.opaque) {
    origin.shared |= escaped_.shared;
    if (!onlyFramesHoldArrays_ || !avoidsFrames(pointer)) origin.arrays.set_union(escaped_.arrays);
  }
  origin.global |= origin.spaceCount() == 0;
  return origin;
}

}  // namespace vulcu::compiler
