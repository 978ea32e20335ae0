#include "compiler/passes/lower_atomics.h"

#include "compiler/ir/bit_string.h"
#include "compiler/ir/swap_loop.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr AtomicOrdering kRelaxed = AtomicOrdering::Monotonic;

AtomicOrdering takeOrdering(Instruction& atomic) {
  const auto take = [](auto& access) {
    const AtomicOrdering ordering = access.getOrdering();
    access.setOrdering(kRelaxed);
    return ordering;
  };
  if (auto* load = dyn_cast<LoadInst>(&atomic)) return take(*load);
  if (auto* store = dyn_cast<StoreInst>(&atomic)) return take(*store);
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic)) {
    // Only atomicInc and atomicDec make these. They are relaxed in CUDA, but clang marks them seq_cst.
    const bool wraps =
        is_contained({AtomicRMWInst::UIncWrap, AtomicRMWInst::UDecWrap}, update->getOperation());
    const AtomicOrdering ordering = take(*update);
    return wraps ? kRelaxed : ordering;
  }
  auto& exchange = cast<AtomicCmpXchgInst>(atomic);
  const AtomicOrdering ordering = exchange.getMergedOrdering();
  exchange.setSuccessOrdering(kRelaxed);
  exchange.setFailureOrdering(kRelaxed);
  return ordering;
}

void relax(Instruction& atomic) {
  const AtomicOrdering ordering = takeOrdering(atomic);
  const SyncScope::ID scope = *getAtomicSyncScopeID(&atomic);
  if (isReleaseOrStronger(ordering)) Builder(&atomic).CreateFence(AtomicOrdering::AcquireRelease, scope);
  if (isAcquireOrStronger(ordering))
    Builder(atomic.getNextNode()).CreateFence(AtomicOrdering::AcquireRelease, scope);
}

// Rewrites the operation as one that SPIR-V has, if there is one.
bool makeNative(AtomicRMWInst& update, FeatureUse& features) {
  using Op = AtomicRMWInst::BinOp;
  const Op operation = update.getOperation();
  // A float atomic in shared memory needs a view of it as floats.
  if (operation == Op::FAdd) {
    return features.take((update.getType()->isFloatTy() ? abi::kFloatAtomicAdd : abi::kDoubleAtomicAdd) |
                         abi::kExplicitSharedLayout);
  }
  if (operation == Op::UIncWrap || operation == Op::UDecWrap) {
    if (!PatternMatch::match(update.getValOperand(), PatternMatch::m_AllOnes())) return false;
    update.setOperation(operation == Op::UIncWrap ? Op::Add : Op::Sub);
    update.setOperand(1, ConstantInt::get(update.getType(), 1));
    return true;
  }
  if (operation == Op::Xchg && !update.getType()->isIntegerTy()) {
    Builder b(&update);
    Value* old = b.CreateAtomicRMW(
        Op::Xchg, update.getPointerOperand(),
        b.CreateBitOrPointerCast(update.getValOperand(), b.getIntNTy(laneBits(update.getType()))),
        update.getAlign(), kRelaxed, update.getSyncScopeID());
    replaceAndErase(update, b.CreateBitOrPointerCast(old, update.getType()));
    return true;
  }
  return is_contained(
      {Op::Xchg, Op::Add, Op::Sub, Op::And, Op::Or, Op::Xor, Op::Max, Op::Min, Op::UMax, Op::UMin},
      operation);
}

}  // namespace

void lowerAtomics(Function& function, FeatureUse& features) {
  for (Instruction* instruction : instructionsOf(function)) {
    const Intrinsic::ID id = intrinsicOf(*instruction);
    if (id == Intrinsic::nvvm_membar_cta || id == Intrinsic::nvvm_membar_gl ||
        id == Intrinsic::nvvm_membar_sys) {
      Builder(instruction)
          .CreateFence(AtomicOrdering::AcquireRelease, id == Intrinsic::nvvm_membar_cta
                                                           ? blockScope(function.getContext())
                                                           : SyncScope::System);
      instruction->eraseFromParent();
    } else if (auto* fence = dyn_cast<FenceInst>(instruction)) {
      // It only held the optimizer back.
      if (fence->getSyncScopeID() == SyncScope::SingleThread) fence->eraseFromParent();
    } else if (instruction->isAtomic()) {
      relax(*instruction);
      auto* update = dyn_cast<AtomicRMWInst>(instruction);
      if (update != nullptr && !makeNative(*update, features)) expandToLoop(*update);
    }
  }
}

}  // namespace vulcu::compiler
