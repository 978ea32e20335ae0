#include "compiler/footprint/find_footprint.h"

#include "compiler/footprint/value_ranges.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// No other launch can change it, or see it.
bool isOwn(const Value* object) {
  if (const auto* variable = dyn_cast<GlobalVariable>(object))
    return isShared(*variable) || (variable->isConstant() && !variable->isExternallyInitialized());
  const auto* argument = dyn_cast<Argument>(object);
  return isa<AllocaInst>(object) || (argument != nullptr && argument->hasByValAttr());
}

class Finder {
 public:
  Finder(Function& kernel, const abi::Kernel& description)
      : layout_(kernel.getDataLayout()), ranges_(kernel, description, footprint_.terms) {}

  bool add(Instruction& instruction) {
    if (const Use* address = addressOf(instruction)) {
      const uint32_t access = isa<LoadInst>(instruction) ? abi::kReads : abi::kWrites;
      return add(instruction, *address, layout_.getTypeStoreSize(instruction.getAccessType()), access);
    }
    if (auto* block = dyn_cast<MemIntrinsic>(&instruction)) {
      const auto* length = dyn_cast<ConstantInt>(block->getLength());
      const uint64_t bytes = length != nullptr ? length->getZExtValue() : 0;
      const auto* copy = dyn_cast<MemTransferInst>(block);
      return add(instruction, block->getRawDest(), bytes, abi::kWrites) &&
             (copy == nullptr || add(instruction, copy->getRawSource(), bytes, abi::kReads));
    }
    auto* call = dyn_cast<CallInst>(&instruction);
    return call != nullptr ? add(*call) : !instruction.mayReadOrWriteMemory();
  }

  abi::Footprint take() { return std::move(footprint_); }

 private:
  bool add(CallInst& call) {
    const auto* intrinsic = dyn_cast<IntrinsicInst>(&call);
    if (isBarrier(call) || intrinsicOf(call) == Intrinsic::nvvm_bar_warp_sync ||
        (intrinsic != nullptr && intrinsic->isAssumeLikeIntrinsic())) {
      return true;
    }
    const Function* callee = call.getCalledFunction();
    if (callee == nullptr || synchronizes(call)) return false;
    if (!callee->isDeclaration()) return call.doesNotAccessMemory();
    return all_of(call.args(), [&](Value* operand) {
      if (operand->getType()->isPointerTy()) return add(call, operand, 0, abi::kWrites);
      return !operand->getType()->isIntegerTy(64) || call.doesNotAccessMemory();  // it may be an address
    });
  }

  // 0 bytes are an unknown number.
  bool add(Instruction& user, Value* pointer, uint64_t bytes, uint32_t access) {
    SmallVector<const Value*, 4> objects;
    getUnderlyingObjects(pointer, objects);
    if (all_of(objects, isOwn)) return true;
    // Others may be waiting for it, and rely on all that the stream has done before.
    if (synchronizes(user)) return false;
    if (all_of(objects, IsaPred<GlobalVariable>))
      return add(ranges_.add({abi::TermKind::kModuleData}), access, 0, 1);
    int64_t offset = 0;
    Value* base = GetPointerBaseWithConstantOffset(pointer, offset, layout_);
    return bytes != 0 && isUInt<32>(bytes) && isInt<48>(offset) &&
           add(ranges_.at(base, user.getParent()), access, offset, offset + static_cast<int64_t>(bytes));
  }

  bool add(ValueRanges::Number term, uint32_t access, int64_t first, int64_t end) {
    if (!term) return false;
    for (abi::Span& span : footprint_.spans) {
      if (span.term != *term) continue;
      span = {*term, span.access | access, std::min(span.first, first), std::max(span.end, end)};
      return true;
    }
    footprint_.spans.push_back({*term, access, first, end});
    return footprint_.spans.size() <= abi::Footprint::kMostSpans;
  }

  const DataLayout& layout_;
  abi::Footprint footprint_;
  ValueRanges ranges_;
};

}  // namespace

std::optional<abi::Footprint> findFootprint(Function& kernel, const abi::Kernel& description) {
  Finder finder(kernel, description);
  for (Instruction& instruction : instructions(kernel)) {
    if (!finder.add(instruction)) return std::nullopt;
  }
  return finder.take();
}

}  // namespace vulcu::compiler
