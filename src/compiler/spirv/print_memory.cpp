#include "compiler/spirv/print_memory.h"

#include "compiler/images/calls.h"
#include "compiler/tuning.h"
#include "compiler/warps/operations.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

spv::Op atomicOp(AtomicRMWInst::BinOp operation) {
  static const std::map<AtomicRMWInst::BinOp, spv::Op> kOps = {
      {AtomicRMWInst::Xchg, spv::OpAtomicExchange}, {AtomicRMWInst::Add, spv::OpAtomicIAdd},
      {AtomicRMWInst::Sub, spv::OpAtomicISub},      {AtomicRMWInst::And, spv::OpAtomicAnd},
      {AtomicRMWInst::Or, spv::OpAtomicOr},         {AtomicRMWInst::Xor, spv::OpAtomicXor},
      {AtomicRMWInst::Max, spv::OpAtomicSMax},      {AtomicRMWInst::Min, spv::OpAtomicSMin},
      {AtomicRMWInst::UMax, spv::OpAtomicUMax},     {AtomicRMWInst::UMin, spv::OpAtomicUMin},
      {AtomicRMWInst::FAdd, spv::OpAtomicFAddEXT}};
  return kOps.at(operation);
}

}  // namespace

MemoryPrinter::MemoryPrinter(Function& kernel, SpirvWriter& writer, SpirvValues& values,
                             KernelInterface& interface)
    : writer_(writer), values_(values), interface_(interface), blockScope_(blockScope(kernel.getContext())) {
  synchronizes_ = any_of(instructions(kernel), [](Instruction& at) {
    return isBarrier(at) || isa<FenceInst>(at) || asSubgroupOp(at) == SubgroupOp::kBarrier;
  });
  hasSurfaces_ = any_of(instructions(kernel), [](Instruction& at) {
    const std::optional<ImageCall> image = asImageCall(at);
    return image && image->isOnSurface();
  });
}

Id MemoryPrinter::semanticsOf(const Instruction& barrier) {
  uint32_t semantics = uint32_t{spv::MemorySemanticsAcquireReleaseMask} |
                       spv::MemorySemanticsMakeAvailableMask | spv::MemorySemanticsMakeVisibleMask |
                       spv::MemorySemanticsWorkgroupMemoryMask;
  if (!isSharedOnly(barrier)) {
    semantics |= spv::MemorySemanticsUniformMemoryMask;
    if (hasSurfaces_) semantics |= spv::MemorySemanticsImageMemoryMask;
  }
  return writer_.word(semantics);
}

// Vulkan has no scope beyond the device.
Id MemoryPrinter::scope(SyncScope::ID reach) {
  return writer_.word(reach == blockScope_ ? spv::ScopeWorkgroup : spv::ScopeDevice);
}

bool MemoryPrinter::print(Instruction& instruction) {
  if (isBarrier(instruction)) {
    writer_.statement(spv::OpControlBarrier,
                      {scope(blockScope_), scope(blockScope_), semanticsOf(instruction)});
  } else if (auto* fence = dyn_cast<FenceInst>(&instruction)) {
    writer_.statement(spv::OpMemoryBarrier, {scope(fence->getSyncScopeID()), semanticsOf(instruction)});
  } else if (isCallOf(instruction, kChainBreak)) {
    writer_.statement(spv::OpMemoryBarrier, {scope(SyncScope::System),
                                             writer_.word(uint32_t{spv::MemorySemanticsAcquireReleaseMask} |
                                                          spv::MemorySemanticsUniformMemoryMask)});
  } else if (addressOf(instruction) != nullptr) {
    printAccess(instruction);
  } else {
    // An element is printed by the access that knows its type.
    return asElement(instruction).has_value();
  }
  return true;
}

Id MemoryPrinter::globalPointer(Value* address, Type* type, bool readOnly) {
  constexpr spv::StorageClass kStorage = spv::StorageClassPhysicalStorageBuffer;
  if (type->isIntegerTy(8)) writer_.require(spv::CapabilityStorageBuffer8BitAccess);
  if (type->isIntegerTy(16)) writer_.require(spv::CapabilityStorageBuffer16BitAccess);
  const Id pointer = writer_.pointerType(kStorage, writer_.type(type));
  if (!readOnly) return writer_.compute(spv::OpConvertUToPtr, pointer, {values_[address]});

  // Only a block's member can be declared read-only.
  Id& block = readOnlyBlocks_[type];
  if (block == 0) block = writer_.blockType(writer_.type(type), /*readOnly=*/true);
  const Id whole =
      writer_.compute(spv::OpConvertUToPtr, writer_.pointerType(kStorage, block), {values_[address]});
  return writer_.compute(spv::OpAccessChain, pointer, {whole, writer_.word(0)});
}

void MemoryPrinter::printAccess(Instruction& access) {
  Value* address = *addressOf(access);
  Type* type = access.getAccessType();
  const std::optional<Element> element = asElement(*address);
  const Space space = element ? element->space : Space::kGlobal;
  const bool readOnly = access.hasMetadata(LLVMContext::MD_invariant_load) &&
                        isOn(Tuning::kReadOnlyLoads, *access.getFunction());
  const Id pointer = element ? interface_.pointerTo(*element, type) : globalPointer(address, type, readOnly);
  const SyncScope::ID reach =
      space == Space::kShared ? blockScope_ : getAtomicSyncScopeID(&access).value_or(SyncScope::System);
  if (access.isAtomic()) return printAtomic(access, pointer, scope(reach));

  const bool loads = isa<LoadInst>(access);
  const bool seenByOthers = space == Space::kShared || (space == Space::kGlobal && !readOnly);
  Words operands{0};
  if (space == Space::kGlobal) {
    operands[0] |= spv::MemoryAccessAlignedMask;
    operands.push_back(getLoadStoreAlignment(&access).value());
    if (access.hasMetadata(LLVMContext::MD_nontemporal)) operands[0] |= spv::MemoryAccessNontemporalMask;
  }
  if (seenByOthers && (synchronizes_ || access.isVolatile()))
    operands[0] |= spv::MemoryAccessNonPrivatePointerMask;
  if (seenByOthers && access.isVolatile()) {
    operands[0] |= spv::MemoryAccessVolatileMask;
    operands[0] |=
        loads ? spv::MemoryAccessMakePointerVisibleMask : spv::MemoryAccessMakePointerAvailableMask;
    operands.push_back(scope(reach));
  }
  if (operands[0] == 0) operands.clear();

  if (!loads) operands.insert(operands.begin(), values_[access.getOperand(0)]);
  operands.insert(operands.begin(), pointer);
  if (loads) {
    writer_.compute(spv::OpLoad, writer_.type(type), operands, values_[&access]);
  } else {
    writer_.statement(spv::OpStore, operands);
  }
}

void MemoryPrinter::printAtomic(Instruction& atomic, Id pointer, Id scope) {
  const Id relaxed = writer_.word(spv::MemorySemanticsMaskNone);
  if (atomic.getAccessType()->isIntegerTy(64)) writer_.require(spv::CapabilityInt64Atomics);
  const auto operand = [&](unsigned index) { return values_[atomic.getOperand(index)]; };
  if (isa<StoreInst>(atomic))
    return writer_.statement(spv::OpAtomicStore, {pointer, scope, relaxed, operand(0)});

  spv::Op op = spv::OpAtomicLoad;
  Words operands{pointer, scope, relaxed};
  if (auto* update = dyn_cast<AtomicRMWInst>(&atomic)) {
    op = atomicOp(update->getOperation());
    operands.push_back(operand(1));
  } else if (isa<AtomicCmpXchgInst>(atomic)) {
    op = spv::OpAtomicCompareExchange;
    operands.append({relaxed, operand(2), operand(1)});
  }
  if (op == spv::OpAtomicFAddEXT) {
    writer_.require(atomic.getType()->isFloatTy() ? spv::CapabilityAtomicFloat32AddEXT
                                                  : spv::CapabilityAtomicFloat64AddEXT,
                    "SPV_EXT_shader_atomic_float_add");
  }
  writer_.compute(op, writer_.type(atomic.getAccessType()), operands, values_[&atomic]);
}

}  // namespace vulcu::compiler
