#include "compiler/passes/define_coordinates.h"

#include <llvm/IR/ReplaceConstant.h>

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// LLVM numbers the x, y and z forms one after the other.
Value* localCopy(Function& function, Intrinsic::ID x) {
  Builder b(&function.getEntryBlock().front());
  Value* copy = b.CreateAlloca(ArrayType::get(b.getInt32Ty(), 3));
  for (const unsigned axis : {0, 1, 2}) {
    b.CreateStore(b.CreateIntrinsic(x + axis, {}), b.CreateConstGEP1_32(b.getInt32Ty(), copy, axis));
  }
  return copy;
}

void define(Module& module, StringRef name, Intrinsic::ID x) {
  GlobalVariable* variable = module.getNamedGlobal(name);
  if (variable == nullptr) return;
  convertUsersOfConstantsToInstructions({variable});
  DenseMap<Function*, Value*> copies;
  for (Use& use : make_early_inc_range(variable->uses())) {
    auto* user = dyn_cast<Instruction>(use.getUser());
    if (user == nullptr) continue;
    Value*& copy = copies[user->getFunction()];
    if (copy == nullptr) copy = localCopy(*user->getFunction(), x);
    use.set(copy);
  }
}

}  // namespace

void defineCoordinates(Module& module) {
  define(module, "threadIdx", Intrinsic::nvvm_read_ptx_sreg_tid_x);
  define(module, "blockIdx", Intrinsic::nvvm_read_ptx_sreg_ctaid_x);
  define(module, "blockDim", Intrinsic::nvvm_read_ptx_sreg_ntid_x);
  define(module, "gridDim", Intrinsic::nvvm_read_ptx_sreg_nctaid_x);
  for (CallInst* call : callsOf(module, "__vulcu_is_cooperative_launch")) {
    Builder b(call);
    replaceAndErase(*call, b.CreateIsNotNull(readBuiltIn(b, BuiltIn::kCooperative)));
  }
}

}  // namespace vulcu::compiler
