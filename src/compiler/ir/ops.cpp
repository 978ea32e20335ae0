#include "compiler/ir/ops.h"

#include <array>

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr std::array<StringLiteral, 5> kSections = {"", "vulcu.constant", "vulcu.shared",
                                                    "vulcu.dynamic_shared", "vulcu.arguments"};
constexpr std::array<StringLiteral, 5> kElementNames = {"", "vulcu.shared_element", "vulcu.private_element",
                                                        "vulcu.constant_element", "vulcu.push_element"};

constexpr StringLiteral kBuiltInName = "vulcu.built_in";
constexpr StringLiteral kSharedOnly = "vulcu.shared_only";

}  // namespace

Builder::Builder(Instruction* before)
    : IRBuilder(before->getContext(), InstSimplifyFolder(before->getDataLayout())) {
  SetInsertPoint(before);
}

Instruction* createStandIn(Type* type, Instruction& original) {
  const auto before =
      isa<PHINode>(original) ? original.getParent()->getFirstNonPHIIt() : original.getIterator();
  return new LoadInst(type, PoisonValue::get(PointerType::getUnqual(type->getContext())), "", before);
}

VariableKind kindOf(const GlobalVariable& variable) {
  const auto* found = find(kSections, variable.getSection());
  return found == kSections.end() ? VariableKind::kGlobal
                                  : static_cast<VariableKind>(found - kSections.begin());
}

void setKind(GlobalVariable& variable, VariableKind kind) {
  variable.setSection(kSections[static_cast<size_t>(kind)]);
}

bool isShared(const GlobalVariable& variable) {
  return kindOf(variable) == VariableKind::kShared || kindOf(variable) == VariableKind::kDynamicShared;
}

GlobalVariable* declareVariable(Module& module, const Twine& name, VariableKind kind, Type* type,
                                Align align) {
  auto* variable = new GlobalVariable(module, type, kind == VariableKind::kArguments,
                                      GlobalValue::ExternalLinkage, nullptr, name);
  variable->setAlignment(align);
  setKind(*variable, kind);
  return variable;
}

Value* createElement(IRBuilderBase& builder, const Element& element) {
  SmallVector<Value*, 2> operands{element.index};
  if (element.array != nullptr) operands.push_back(element.array);
  return createCall(builder, kElementNames[static_cast<size_t>(element.space)], builder.getPtrTy(), operands);
}

std::optional<Element> asElement(const Value& pointer) {
  const auto* call = dyn_cast<CallInst>(&pointer);
  if (call == nullptr) return std::nullopt;
  const auto* found =
      std::find(kElementNames.begin() + 1, kElementNames.end(), call->getCalledOperand()->getName());
  if (found == kElementNames.end()) return std::nullopt;
  return Element{static_cast<Space>(found - kElementNames.begin()), call->getArgOperand(0),
                 call->arg_size() > 1 ? cast<AllocaInst>(call->getArgOperand(1)) : nullptr};
}

Value* readHeaderWord(IRBuilderBase& builder, size_t offset) {
  return builder.CreateLoad(builder.getInt32Ty(),
                            createElement(builder, {Space::kPush, builder.getInt32(offset / 4)}));
}

Value* readHeaderAddress(IRBuilderBase& builder, size_t offset) {
  Value* low = builder.CreateZExt(readHeaderWord(builder, offset), builder.getInt64Ty());
  Value* high = builder.CreateZExt(readHeaderWord(builder, offset + 4), builder.getInt64Ty());
  return builder.CreateOr(low, builder.CreateShl(high, 32));
}

Value* readBuiltIn(IRBuilderBase& builder, BuiltIn which) {
  return createPureCall(builder, kBuiltInName, builder.getInt32Ty(),
                        {builder.getInt32(static_cast<uint32_t>(which))});
}

std::optional<BuiltIn> asBuiltIn(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  if (call == nullptr || call->getCalledOperand()->getName() != kBuiltInName) return std::nullopt;
  return static_cast<BuiltIn>(cast<ConstantInt>(call->getArgOperand(0))->getZExtValue());
}

bool readsBuiltIn(const Function& function, BuiltIn which) {
  return any_of(instructions(function), [&](const Instruction& at) { return asBuiltIn(at) == which; });
}

Value* threadsOfBlock(IRBuilderBase& builder) {
  Value* threads = builder.getInt32(1);
  for (const unsigned axis : {0, 1, 2}) {
    threads =
        builder.CreateMul(threads, builder.CreateIntrinsic(Intrinsic::nvvm_read_ptx_sreg_ntid_x + axis, {}));
  }
  return threads;
}

CallInst* createCall(IRBuilderBase& builder, const Twine& name, Type* result, ArrayRef<Value*> operands) {
  const auto types = map_to_vector(operands, [](Value* operand) { return operand->getType(); });
  Module& module = *builder.GetInsertBlock()->getModule();
  return builder.CreateCall(module.getOrInsertFunction(name.str(), FunctionType::get(result, types, false)),
                            operands);
}

CallInst* createPureCall(IRBuilderBase& builder, const Twine& name, Type* result, ArrayRef<Value*> operands) {
  CallInst* call = createCall(builder, name, result, operands);
  auto& function = cast<Function>(*call->getCalledOperand());
  function.setDoesNotAccessMemory();
  function.setDoesNotThrow();
  function.setWillReturn();
  function.setSpeculatable();
  return call;
}

std::vector<CallInst*> callsOf(Module& module, StringRef name) {
  std::vector<CallInst*> calls;
  Function* function = module.getFunction(name);
  if (function == nullptr || !function->isDeclaration()) return calls;
  for (User* user : function->users()) {
    if (auto* call = dyn_cast<CallInst>(user); call != nullptr && call->getCalledOperand() == function)
      calls.push_back(call);
  }
  return calls;
}

std::optional<StringRef> calledAfter(const Value& value, StringRef prefix) {
  const auto* call = dyn_cast<CallInst>(&value);
  StringRef name = call != nullptr ? call->getCalledOperand()->getName() : "";
  return name.consume_front(prefix) ? std::optional(name) : std::nullopt;
}

bool isCallOf(const Value& value, StringRef function) {
  const auto* call = dyn_cast<CallInst>(&value);
  return call != nullptr && call->getCalledOperand()->getName() == function;
}

bool isKernel(const Function& function) {
  return function.getCallingConv() == CallingConv::PTX_Kernel && !function.isDeclaration();
}

bool isBarrier(const Instruction& instruction) {
  switch (intrinsicOf(instruction)) {
    case Intrinsic::nvvm_barrier_cta_sync_aligned_all:
    case Intrinsic::nvvm_barrier_cta_red_and_aligned_all:
    case Intrinsic::nvvm_barrier_cta_red_or_aligned_all:
    case Intrinsic::nvvm_barrier_cta_red_popc_aligned_all:
      return true;
    default:
      return false;
  }
}

CallInst* createBarrier(IRBuilderBase& builder) {
  return builder.CreateIntrinsic(Intrinsic::nvvm_barrier_cta_sync_aligned_all, {builder.getInt32(0)});
}

void setSharedOnly(Instruction& barrier) {
  barrier.setMetadata(kSharedOnly, MDNode::get(barrier.getContext(), {}));
}

bool isSharedOnly(const Instruction& barrier) { return barrier.hasMetadata(kSharedOnly); }

bool synchronizes(const Instruction& instruction) {
  const Intrinsic::ID id = intrinsicOf(instruction);
  return isBarrier(instruction) || instruction.isAtomic() || instruction.isVolatile() ||
         id == Intrinsic::nvvm_membar_cta || id == Intrinsic::nvvm_membar_gl ||
         id == Intrinsic::nvvm_membar_sys || id == Intrinsic::nvvm_bar_warp_sync;
}

SyncScope::ID blockScope(LLVMContext& context) { return context.getOrInsertSyncScopeID("block"); }

Use* addressOf(Instruction& instruction) {
  if (isa<StoreInst>(instruction)) return &instruction.getOperandUse(1);
  return isa<LoadInst, AtomicRMWInst, AtomicCmpXchgInst>(instruction) ? &instruction.getOperandUse(0)
                                                                      : nullptr;
}

Intrinsic::ID intrinsicOf(const Instruction& instruction) {
  const auto* call = dyn_cast<IntrinsicInst>(&instruction);
  return call != nullptr ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

void replaceAndErase(Instruction& instruction, Value* replacement) {
  if (replacement != nullptr) instruction.replaceAllUsesWith(replacement);
  instruction.eraseFromParent();
}

}  // namespace vulcu::compiler
