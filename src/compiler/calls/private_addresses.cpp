#include "compiler/calls/private_addresses.h"

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;
using Addresses = SmallSetVector<Value*, 16>;

constexpr StringLiteral kNote = "vulcu.only_frames_hold_private_addresses";

Addresses privateVariables(Function& kernel) {
  Addresses variables;
  SmallSetVector<Function*, 8> functions;
  functions.insert(&kernel);
  for (size_t next = 0; next < functions.size(); ++next) {
    variables.insert_range(instructionsOf<AllocaInst>(*functions[next]));
    for (CallInst* call : instructionsOf<CallInst>(*functions[next])) {
      if (Function* callee = call->getCalledFunction()) functions.insert(callee);
    }
    for (Argument& argument : functions[next]->args()) {
      if (argument.hasByValAttr()) variables.insert(&argument);
    }
  }
  return variables;
}

// Adds what else the address becomes. Fails if it may come to lie in memory.
bool follow(Use& use, Addresses& addresses) {
  auto* user = cast<Instruction>(use.getUser());
  if (&use == addressOf(*user) || isa<ICmpInst, MemIntrinsic, LifetimeIntrinsic>(user)) return true;
  if (isa<GetElementPtrInst, PHINode, SelectInst, AddrSpaceCastInst, FreezeInst>(user)) {
    addresses.insert(user);
    return true;
  }
  const auto* call = dyn_cast<CallInst>(user);
  Function* callee = call != nullptr ? call->getCalledFunction() : nullptr;
  if (callee == nullptr || callee->isDeclaration() || callee->isVarArg()) return false;
  addresses.insert(callee->getArg(use.getOperandNo()));
  return true;
}

}  // namespace

void notePrivateAddresses(Function& kernel) {
  Addresses addresses = privateVariables(kernel);
  for (size_t next = 0; next < addresses.size(); ++next) {
    for (Use& use : addresses[next]->uses()) {
      if (!follow(use, addresses)) return;
    }
  }
  kernel.addFnAttr(kNote);
}

bool onlyFramesHoldPrivateAddresses(const Function& kernel) { return kernel.hasFnAttribute(kNote); }

}  // namespace vulcu::compiler
