#include "compiler/ir/swap_loop.h"

#include <llvm/Transforms/Utils/LowerAtomic.h>

#include "compiler/ir/ops.h"

namespace vulcu::compiler {

using namespace llvm;

Value* createSwapLoop(Instruction& atomic, Value* address, unsigned bits, AtomicOrdering ordering,
                      function_ref<Value*(IRBuilderBase&, Value*)> next) {
  const SyncScope::ID scope = *getAtomicSyncScopeID(&atomic);
  const Align align(bits / 8);
  IRBuilder<> b(&atomic);
  LoadInst* first = b.CreateAlignedLoad(b.getIntNTy(bits), address, align);
  first->setAtomic(AtomicOrdering::Monotonic, scope);

  BasicBlock* before = atomic.getParent();
  BasicBlock* loop = before->splitBasicBlock(&atomic);
  BasicBlock* after = loop->splitBasicBlock(&atomic);
  loop->getTerminator()->eraseFromParent();
  b.SetInsertPoint(loop);
  PHINode* expected = b.CreatePHI(first->getType(), 2);
  Value* found = b.CreateExtractValue(b.CreateAtomicCmpXchg(address, expected, next(b, expected), align,
                                                            ordering, AtomicOrdering::Monotonic, scope),
                                      0);
  expected->addIncoming(first, before);
  expected->addIncoming(found, loop);
  b.CreateCondBr(b.CreateICmpEQ(found, expected), after, loop);
  return expected;
}

void expandToLoop(AtomicRMWInst& update) {
  Type* type = update.getType();
  const auto next = [&](IRBuilderBase& b, Value* bits) {
    Value* old = b.CreateBitCast(bits, type);
    return b.CreateBitCast(buildAtomicRMWValue(update.getOperation(), b, old, update.getValOperand()),
                           bits->getType());
  };
  Value* old = createSwapLoop(update, update.getPointerOperand(), type->getScalarSizeInBits(),
                              update.getOrdering(), next);
  replaceAndErase(update, Builder(&update).CreateBitCast(old, type));
}

}  // namespace vulcu::compiler
