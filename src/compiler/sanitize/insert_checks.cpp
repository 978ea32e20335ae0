#include "compiler/sanitize/insert_checks.h"

#include <llvm/IR/AttributeMask.h>

#include "abi/launch.h"
#include "compiler/matrices/calls.h"
#include "compiler/optimize/llvm_passes.h"
#include "compiler/sanitize/variables.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;
using abi::AccessKind;

// No instruction needs more.
constexpr Align kWidestAlign = Align::Constant<16>();

bool isPlainlyInside(const Value& pointer, const Value& bytes, Align align, const DataLayout& layout) {
  APInt offset(64, 0);
  const Value* base = pointer.stripAndAccumulateConstantOffsets(layout, offset, true);
  const std::optional<uint64_t> size = fixedBytesOf(*base, layout);
  const auto* count = dyn_cast<ConstantInt>(&bytes);
  return size && count != nullptr && offset.ule(*size) &&
         count->getValue().ule(*size - offset.getZExtValue()) && isAligned(align, offset.getZExtValue());
}

// A kernel writes its child's arguments to the runtime's own memory.
bool isChildArgument(const Value& pointer) {
  return isCallOf(*getUnderlyingObject(&pointer), "cudaGetParameterBuffer");
}

class Inserter {
 public:
  explicit Inserter(Instruction& access) : access_(access), layout_(access.getDataLayout()), b_(&access) {}

  void run() {
    if (const Use* address = addressOf(access_)) return checkAccess(*address);
    if (auto* block = dyn_cast<MemIntrinsic>(&access_)) {
      Value* bytes = b_.CreateZExt(block->getLength(), b_.getInt64Ty());
      if (auto* copy = dyn_cast<MemTransferInst>(block))
        check(copy->getRawSource(), bytes, copy->getSourceAlign().valueOrOne(), AccessKind::kRead);
      return check(block->getRawDest(), bytes, block->getDestAlign().valueOrOne(), AccessKind::kWrite);
    }
    if (const Use* address = matrixAddressOf(access_)) return checkMatrix(*address);
    if (auto* call = dyn_cast<CallInst>(&access_)) checkLibraryCall(*call);
  }

 private:
  void check(Value* pointer, Value* bytes, Align align, AccessKind kind) {
    align = std::min(align, kWidestAlign);
    if (isPlainlyInside(*pointer, *bytes, align, layout_) || isChildArgument(*pointer)) return;
    createCheck(b_, {b_.CreatePointerBitCastOrAddrSpaceCast(pointer, b_.getPtrTy()), bytes,
                     b_.getInt32(static_cast<uint32_t>(kind)), b_.getInt32(align.value()), b_.getInt64(0),
                     b_.getInt64(0), b_.getInt64(0)});
  }

  void checkNumber(Value* pointer, Type* type, AccessKind kind) {
    check(pointer, b_.getInt64(layout_.getTypeStoreSize(type)), layout_.getABITypeAlign(type), kind);
  }

  void checkAccess(Value* pointer) {
    if (!isa<LoadInst, StoreInst>(access_))
      return checkNumber(pointer, access_.getOperand(1)->getType(), AccessKind::kAtomic);
    check(pointer, b_.getInt64(layout_.getTypeStoreSize(getLoadStoreType(&access_))),
          getLoadStoreAlignment(&access_), isa<LoadInst>(access_) ? AccessKind::kRead : AccessKind::kWrite);
  }

  // From its first number to its last.
  void checkMatrix(Value* pointer) {
    const MatrixCall call = *asMatrixCall(access_);
    Value* stride = b_.CreateZExt(access_.getOperand(1), b_.getInt64Ty());
    Value* numbers =
        b_.CreateAdd(b_.CreateMul(stride, b_.getInt64(abi::kMatrixSide - 1)), b_.getInt64(abi::kMatrixSide));
    check(pointer, b_.CreateMul(numbers, b_.getInt64(call.matrix.numberBytes())),
          Align(call.matrix.numberBytes()),
          call.operation == MatrixCall::kLoad ? AccessKind::kRead : AccessKind::kWrite);
  }

  // devicelib itself has no checks, since it also touches the runtime's memory.
  void checkLibraryCall(CallInst& call) {
    const Function* callee = call.getCalledFunction();
    if (callee == nullptr || !callee->isDeclaration()) return;
    StringRef name = callee->getName();
    if (name.starts_with("__vulcu_atomic_"))
      return checkNumber(call.getArgOperand(0), call.getType(), AccessKind::kAtomic);
    name = name.ltrim('_');
    const bool givesFloats = name.starts_with("sincos") || name.starts_with("modf");
    if (!givesFloats && !name.starts_with("frexp") && !name.starts_with("remquo")) return;
    for (Value* argument : call.args()) {
      if (argument->getType()->isPointerTy())
        checkNumber(argument, givesFloats ? call.getArgOperand(0)->getType() : b_.getInt32Ty(),
                    AccessKind::kWrite);
    }
  }

  Instruction& access_;
  const DataLayout& layout_;
  Builder b_;
};

// These would let the optimizer read through a pointer before its check, or take the check for granted.
void forgetPromises(Function& function) {
  AttributeMask promises;
  AttributeMask withAlignment;  // which a struct that is passed by value must keep
  for (const auto kind : {Attribute::Dereferenceable, Attribute::DereferenceableOrNull, Attribute::NonNull}) {
    promises.addAttribute(kind);
    withAlignment.addAttribute(kind);
  }
  withAlignment.addAttribute(Attribute::Alignment);
  function.removeRetAttrs(withAlignment);
  for (Argument& argument : function.args())
    argument.removeAttrs(argument.hasByValAttr() ? promises : withAlignment);
  for (Instruction& instruction : instructions(function)) {
    if (isa<GetElementPtrInst>(instruction)) instruction.dropPoisonGeneratingFlags();
    if (isa<LoadInst>(instruction)) instruction.dropPoisonGeneratingMetadata();
    auto* call = dyn_cast<CallInst>(&instruction);
    if (call == nullptr || isa<IntrinsicInst>(call)) continue;
    call->removeRetAttrs(withAlignment);
    for (unsigned index = 0; index < call->arg_size(); ++index)
      call->removeParamAttrs(index, call->isByValArgument(index) ? promises : withAlignment);
  }
}

// A pure function's call may go, and its checks with it; but one that stays must be able to fail.
void forgetEffects(Function& function) {
  function.removeFnAttr(Attribute::Memory);
  function.removeFnAttr(Attribute::WillReturn);
}

}  // namespace

bool insertChecks(Module& module) {
  std::vector<Function*> functions;
  for (Function& function : module) {
    if (!function.isDeclaration() && function.hasFnAttribute(kSanitizeAttribute))
      functions.push_back(&function);
  }
  for (Function* function : functions) {
    forgetPromises(*function);
    forgetEffects(*function);
    runPasses(*function, "mem2reg");
    for (Instruction* instruction : instructionsOf(*function)) Inserter(*instruction).run();
  }
  return !functions.empty();
}

}  // namespace vulcu::compiler
