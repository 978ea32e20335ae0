#include "compiler/calls/flatten_recursion.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include <deque>

#include "compiler/calls/private_addresses.h"
#include "compiler/calls/stack_frame.h"
#include "compiler/passes/services.h"
#include "compiler/tuning.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr int kStackError = 714;

Function* definedCallee(const CallInst& call) {
  Function* callee = call.getCalledFunction();
  return callee != nullptr && !callee->isDeclaration() && !callee->isVarArg() ? callee : nullptr;
}

std::vector<CallInst*> definedCalls(Function& function) {
  std::vector<CallInst*> calls = instructionsOf<CallInst>(function);
  erase_if(calls, [](CallInst* call) { return definedCallee(*call) == nullptr; });
  return calls;
}

// One function's code inside the flat one. Arguments and the result travel in variables.
struct Routine {
  BasicBlock* entry = nullptr;
  SmallVector<AllocaInst*> arguments;
  AllocaInst* result = nullptr;
  SwitchInst* back = nullptr;  // to the caller, by the number at the start of the frame
  uint32_t frameBytes = 0;
  std::vector<CallInst*> calls;
};

class Flattener {
 public:
  explicit Flattener(Function& root)
      : root_(root),
        flat_(*Function::Create(root.getFunctionType(), GlobalValue::InternalLinkage,
                                root.getName() + ".flat", root.getParent())),
        start_(BasicBlock::Create(root.getContext(), "", &flat_)),
        overflow_(BasicBlock::Create(root.getContext(), "overflow", &flat_)),
        b_(start_) {}

  Function& run() {
    flat_.setCallingConv(root_.getCallingConv());
    flat_.setDoesNotThrow();
    flat_.setConvergent();
    top_ = b_.CreateAlloca(b_.getInt32Ty());
    b_.SetInsertPoint(overflow_);
    createFailure(b_, kStackError);
    b_.CreateUnreachable();

    Routine& first = routineOf(root_);
    // The list grows as callees are met.
    for (size_t next = 0; next < routines_.size(); ++next) {  // NOLINT(modernize-loop-convert)
      for (CallInst* call : routines_[next].calls) replaceCall(*call, routines_[next].frameBytes);
    }
    BasicBlock* exit = BasicBlock::Create(root_.getContext(), "exit", &flat_);
    b_.SetInsertPoint(exit);
    first.result != nullptr ? b_.CreateRet(load(first.result)) : b_.CreateRetVoid();
    b_.SetInsertPoint(start_);
    const auto arguments =
        map_to_vector(flat_.args(), [](Argument& argument) -> Value* { return &argument; });
    enter(first, arguments, b_.getInt32(0), exit);
    // Its parts keep the places of other functions, which would not be valid in it.
    stripDebugInfo(flat_);
    return flat_;
  }

 private:
  Value* load(AllocaInst* variable) { return b_.CreateLoad(variable->getAllocatedType(), variable); }
  AllocaInst* newVariable(Type* type) { return IRBuilder<>(start_, start_->begin()).CreateAlloca(type); }

  Routine& routineOf(Function& function) {
    if (Routine* known = byFunction_.lookup(&function)) return *known;
    Routine& routine = *(byFunction_[&function] = &routines_.emplace_back());
    ValueToValueMapTy map;
    Function* copy = CloneFunction(&function, map);
    routine.entry = &copy->getEntryBlock();
    routine.calls = definedCalls(*copy);
    receiveArguments(*copy, routine);
    routine.frameBytes = buildFrame(*copy, routine.calls, *top_);
    redirectReturns(*copy, routine);
    for (AllocaInst* variable : instructionsOf<AllocaInst>(*copy)) {
      if (isa<Constant>(variable->getArraySize())) variable->moveBefore(start_->begin());
    }
    flat_.splice(flat_.end(), copy);
    copy->eraseFromParent();
    return routine;
  }

  void receiveArguments(Function& function, Routine& routine) {
    b_.SetInsertPoint(&function.getEntryBlock().front());
    for (Argument& argument : function.args()) {
      Value* value = load(routine.arguments.emplace_back(newVariable(argument.getType())));
      if (Type* type = argument.getParamByValType()) {
        AllocaInst* own = b_.CreateAlloca(type);
        own->setAlignment(std::max(own->getAlign(), argument.getParamAlign().valueOrOne()));
        b_.CreateMemCpy(own, own->getAlign(), value, argument.getParamAlign(),
                        *own->getAllocationSize(function.getDataLayout()));
        value = own;
      }
      argument.replaceAllUsesWith(value);
    }
  }

  void redirectReturns(Function& function, Routine& routine) {
    if (!function.getReturnType()->isVoidTy()) routine.result = newVariable(function.getReturnType());
    BasicBlock* leave = BasicBlock::Create(function.getContext(), "leave", &function);
    b_.SetInsertPoint(leave);
    routine.back = b_.CreateSwitch(b_.CreateLoad(b_.getInt32Ty(), stackAddress(b_, load(top_))), overflow_);
    for (ReturnInst* exit : instructionsOf<ReturnInst>(function)) {
      b_.SetInsertPoint(exit);
      if (routine.result != nullptr) b_.CreateStore(exit->getReturnValue(), routine.result);
      b_.CreateBr(leave);
      exit->eraseFromParent();
    }
  }

  void enter(Routine& callee, ArrayRef<Value*> arguments, Value* top, BasicBlock* resume) {
    for (auto [value, variable] : zip(arguments, callee.arguments)) b_.CreateStore(value, variable);
    b_.CreateStore(top, top_);
    BasicBlock* fits = BasicBlock::Create(root_.getContext(), "fits", &flat_);
    Value* end = b_.CreateAdd(top, b_.getInt32(callee.frameBytes));
    b_.CreateCondBr(b_.CreateICmpULE(end, readBuiltIn(b_, BuiltIn::kStackBytes)), fits, overflow_);
    b_.SetInsertPoint(fits);
    ConstantInt* number = b_.getInt32(callee.back->getNumCases());
    b_.CreateStore(number, stackAddress(b_, top));
    b_.CreateBr(callee.entry);
    callee.back->addCase(number, resume);
    callee.back->setDefaultDest(resume);
  }

  void replaceCall(CallInst& call, uint32_t frameBytes) {
    Routine& callee = routineOf(*call.getCalledFunction());
    BasicBlock* before = call.getParent();
    BasicBlock* resume = before->splitBasicBlock(&call);
    before->getTerminator()->eraseFromParent();
    b_.SetInsertPoint(before);
    enter(callee, SmallVector<Value*>(call.args()), b_.CreateAdd(load(top_), b_.getInt32(frameBytes)),
          resume);
    b_.SetInsertPoint(&call);
    b_.CreateStore(b_.CreateSub(load(top_), b_.getInt32(frameBytes)), top_);
    replaceAndErase(call, callee.result != nullptr ? load(callee.result) : nullptr);
  }

  Function& root_;
  Function& flat_;
  BasicBlock* start_;
  BasicBlock* overflow_;
  IRBuilder<> b_;
  AllocaInst* top_ = nullptr;  // where the running function's frame starts
  std::deque<Routine> routines_;
  DenseMap<Function*, Routine*> byFunction_;
};

std::vector<CallInst*> callsOfKernels(Module& module) {
  std::vector<CallInst*> calls;
  for (Function& function : module) {
    if (isKernel(function)) append_range(calls, definedCalls(function));
  }
  return calls;
}

// A virtual call often only could recurse, as in a list that might hold lists. Inlined, the outermost level
// has plain loops and no frame. With one call left in it, the code at most doubles.
void inlineOutermostLevel(Module& module) {
  constexpr unsigned kMostInstructions = 2000;
  for (CallInst* call : callsOfKernels(module)) {
    if (!isOn(Tuning::kInlinedRecursion, *call->getFunction())) continue;
    Function& callee = *call->getCalledFunction();
    if (definedCalls(callee).size() != 1 || callee.getInstructionCount() > kMostInstructions) continue;
    if (any_of(instructionsOf<AllocaInst>(callee),
               [](AllocaInst* array) { return !array->isStaticAlloca(); }))
      continue;
    InlineFunctionInfo info;
    InlineFunction(*call, info);
  }
}

}  // namespace

bool flattenRecursion(Module& module) {
  if (callsOfKernels(module).empty()) return false;
  for (Function& function : module) {
    if (isKernel(function) && !definedCalls(function).empty()) notePrivateAddresses(function);
  }
  inlineOutermostLevel(module);
  const std::vector<CallInst*> calls = callsOfKernels(module);
  DenseMap<Function*, Function*> flat;
  for (CallInst* call : calls) {
    Function*& replacement = flat[call->getCalledFunction()];
    if (replacement == nullptr) replacement = &Flattener(*call->getCalledFunction()).run();
    call->setCalledFunction(replacement);
    // What was known of the callee's memory accesses no longer holds, and it copies its own arguments.
    call->setAttributes({});
  }
  return true;
}

}  // namespace vulcu::compiler
