#include "compiler/calls/stack_frame.h"

#include "compiler/ir/liveness.h"
#include "compiler/memory/spill_large_arrays.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr Align kFrameAlign = Align::Constant<16>();

class FrameBuilder {
 public:
  FrameBuilder(Function& function, AllocaInst& top)
      : function_(function), layout_(function.getDataLayout()), top_(top) {}

  uint32_t run(ArrayRef<CallInst*> calls) {
    forgetWhatHeldForOneCall();
    for (AllocaInst* array : instructionsOf<AllocaInst>(function_)) {
      if (array->isStaticAlloca()) moveToFrame(*array);
    }
    std::vector<BasicBlock*> resumptions;
    for (CallInst* call : calls)
      resumptions.push_back(call->getParent()->splitBasicBlock(call->getNextNode()));
    std::vector<SmallVector<AllocaInst*>> kept(calls.size());
    for (Instruction* value : instructionsOf(function_)) {
      const auto live = liveBlocks(*value);
      AllocaInst* variable = nullptr;
      for (auto [call, resumption, variables] : zip(calls, resumptions, kept)) {
        if (value == call || !live.contains(resumption)) continue;
        if (variable == nullptr) variable = DemoteRegToStack(*value);
        variables.push_back(variable);
      }
    }
    uint64_t most = bytes_;
    for (auto [call, variables] : zip(calls, kept)) most = std::max(most, keepAcross(*call, variables));
    return alignTo(most, kFrameAlign);
  }

 private:
  // Scopes of __restrict__ and lifetimes are each call's own, but all calls now share the code.
  void forgetWhatHeldForOneCall() {
    for (Instruction* instruction : instructionsOf(function_)) {
      instruction->setMetadata(LLVMContext::MD_alias_scope, nullptr);
      instruction->setMetadata(LLVMContext::MD_noalias, nullptr);
      if (isa<LifetimeIntrinsic, NoAliasScopeDeclInst>(instruction)) instruction->eraseFromParent();
    }
  }

  Value* addressOf(IRBuilderBase& b, uint64_t offset) {
    return b.CreatePtrAdd(stackAddress(b, b.CreateLoad(b.getInt32Ty(), &top_)), b.getInt64(offset));
  }

  // The address is computed anew at each use, so that it need not be kept.
  void moveToFrame(AllocaInst& array) {
    const uint64_t offset = alignTo(bytes_, std::min(array.getAlign(), kFrameAlign));
    // An array that needs more alignment than a frame has gets room to move up in.
    const uint64_t slack = std::max(array.getAlign(), kFrameAlign).value() - kFrameAlign.value();
    bytes_ = offset + slack + *array.getAllocationSize(layout_);
    while (!array.use_empty()) {
      Use& use = *array.use_begin();
      auto* phi = dyn_cast<PHINode>(use.getUser());
      IRBuilder<> b(phi != nullptr ? phi->getIncomingBlock(use)->getTerminator()
                                   : cast<Instruction>(use.getUser()));
      Value* address = addressOf(b, offset);
      if (slack != 0) {
        Value* distance = b.CreateNeg(b.CreatePtrToInt(address, b.getInt64Ty()));
        address = b.CreatePtrAdd(address, b.CreateAnd(distance, array.getAlign().value() - 1));
      }
      phi != nullptr ? phi->setIncomingValueForBlock(phi->getIncomingBlock(use), address) : use.set(address);
    }
    array.eraseFromParent();
  }

  uint64_t keepAcross(CallInst& call, ArrayRef<AllocaInst*> variables) {
    IRBuilder<> before(&call);
    IRBuilder<> after(call.getNextNode());
    uint64_t end = bytes_;
    for (AllocaInst* variable : variables) {
      Type* type = variable->getAllocatedType();
      const Align align = std::min(layout_.getABITypeAlign(type), kFrameAlign);
      const uint64_t offset = alignTo(end, align);
      end = offset + layout_.getTypeAllocSize(type);
      before.CreateAlignedStore(before.CreateLoad(type, variable), addressOf(before, offset), align);
      after.CreateStore(after.CreateAlignedLoad(type, addressOf(after, offset), align), variable);
    }
    return end;
  }

  Function& function_;
  const DataLayout& layout_;
  AllocaInst& top_;
  uint64_t bytes_ = sizeof(uint32_t);
};

}  // namespace

Value* stackAddress(IRBuilderBase& builder, Value* offset) {
  return builder.CreatePtrAdd(createStackBase(builder), builder.CreateZExt(offset, builder.getInt64Ty()));
}

uint32_t buildFrame(Function& function, ArrayRef<CallInst*> calls, AllocaInst& top) {
  return FrameBuilder(function, top).run(calls);
}

}  // namespace vulcu::compiler
