#include "compiler/passes/services.h"

#include <array>
#include <cstddef>

#include "abi/checks.h"
#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

struct Member {
  StringLiteral function;  // as devicelib/services.h declares it
  abi::Service service;
  std::optional<size_t> offset;  // none for a hidden argument
};

constexpr std::array<Member, 9> kMembers = {{
    {"__vulcu_service_fault", abi::kFaultService, offsetof(abi::ServiceBlock, fault)},
    {"__vulcu_service_output", abi::kOutputService, offsetof(abi::ServiceBlock, output)},
    {"__vulcu_service_errors", abi::kErrorService, offsetof(abi::ServiceBlock, errors)},
    {"__vulcu_service_heap", abi::kHeapService, offsetof(abi::ServiceBlock, heap)},
    {"__vulcu_service_clock", abi::kClockService, offsetof(abi::ServiceBlock, clock)},
    {"__vulcu_service_clock_words", abi::kClockWordService, offsetof(abi::ServiceBlock, clockWords)},
    {"__vulcu_service_launches", abi::kLaunchService},
    {"__vulcu_service_reports", abi::kCheckService, offsetof(abi::ServiceBlock, reports)},
    {"__vulcu_service_checks", abi::kCheckService},
}};

constexpr StringLiteral kThreadError = "__vulcu_thread_error";

const Member* memberOf(const Value& value) {
  const auto* call = dyn_cast<CallInst>(&value);
  if (call == nullptr) return nullptr;
  const auto* found = std::ranges::find(kMembers, call->getCalledOperand()->getName(), &Member::function);
  return found != kMembers.end() ? found : nullptr;
}

bool isThreadError(const Value& value) { return isCallOf(value, kThreadError); }

}  // namespace

void lowerTrapsAndClocks(Module& module) {
  for (const StringRef name : {"llvm.trap", "llvm.debugtrap", "llvm.ubsantrap"}) {
    for (CallInst* call : callsOf(module, name)) {
      Builder b(call);
      createFailure(b, kLaunchFailure);
      call->eraseFromParent();
    }
  }
  for (const StringRef name : {"llvm.nvvm.read.ptx.sreg.clock", "llvm.nvvm.read.ptx.sreg.clock64",
                               "llvm.readcyclecounter", "llvm.nvvm.read.ptx.sreg.globaltimer",
                               "llvm.nvvm.read.ptx.sreg.globaltimer.lo", "llvm.readsteadycounter"}) {
    const bool cycles = name.contains("clock") || name.contains("cycle");
    for (CallInst* call : callsOf(module, name)) {
      Builder b(call);
      Value* time = callLibrary(b, cycles ? "__vulcu_cycles" : "__vulcu_nanoseconds", b.getInt64Ty(), {});
      replaceAndErase(*call, b.CreateTrunc(time, call->getType()));
    }
  }
}

void dropUnusedClockReads(Function& kernel) {
  for (CallInst* call : instructionsOf<CallInst>(kernel)) {
    if (call->getIntrinsicID() == Intrinsic::readsteadycounter && call->use_empty()) call->eraseFromParent();
  }
}

void defineThreadError(Function& kernel) {
  Value* error = nullptr;
  for (CallInst* call : instructionsOf<CallInst>(kernel)) {
    if (!isThreadError(*call)) continue;
    if (error == nullptr) {
      Builder b(&kernel.getEntryBlock().front());
      error = b.CreateAlloca(b.getInt32Ty());
      b.CreateStore(b.getInt32(0), error);
    }
    replaceAndErase(*call, error);
  }
}

void connectServices(Function& kernel, abi::Kernel& description) {
  std::vector<CallInst*> calls = instructionsOf<CallInst>(kernel);
  erase_if(calls, [](CallInst* call) { return memberOf(*call) == nullptr; });
  if (calls.empty()) return;
  for (CallInst* call : calls) description.services |= memberOf(*call)->service;

  const Align align(sizeof(uint64_t));
  description.servicesOffset = alignTo(description.argumentBytes, align);
  const uint32_t queueOffset = abi::launchQueueOffset(description.servicesOffset);
  const uint32_t checkOffset = abi::checkArgumentOffset(description.servicesOffset, description.services);
  description.argumentBytes = abi::hiddenArgumentsEnd(description.servicesOffset, description.services);
  Builder entry(&*kernel.getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
  GlobalVariable* arguments =
      declareVariable(*kernel.getParent(), "vulcu.arguments", VariableKind::kArguments,
                      ArrayType::get(entry.getInt8Ty(), description.argumentBytes), align);
  Value* block = entry.CreateAlignedLoad(
      entry.getPtrTy(), entry.CreatePtrAdd(arguments, entry.getInt64(description.servicesOffset)), align);
  for (CallInst* call : calls) {
    const Member& member = *memberOf(*call);
    Builder b(call);
    const uint32_t argumentOffset = member.service == abi::kLaunchService ? queueOffset : checkOffset;
    replaceAndErase(*call, member.offset ? b.CreatePtrAdd(block, b.getInt64(*member.offset))
                                         : b.CreatePtrAdd(arguments, b.getInt64(argumentOffset)));
  }
}

bool isServiceAddress(const Value& value) { return memberOf(value) != nullptr || isThreadError(value); }

Value* createServiceAddress(IRBuilderBase& builder, abi::Service service) {
  const Member& member = *std::ranges::find(kMembers, service, &Member::service);
  auto* call = cast<CallInst>(callLibrary(builder, member.function, builder.getPtrTy(), {}));
  call->setDoesNotAccessMemory();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

void createFailure(IRBuilderBase& builder, int code) {
  callLibrary(builder, "__vulcu_fail", builder.getVoidTy(), {builder.getInt32(code)});
}

Value* callLibrary(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> arguments) {
  CallInst* call = createCall(builder, name, result, arguments);
  call->setDoesNotThrow();
  return call;
}

}  // namespace vulcu::compiler
