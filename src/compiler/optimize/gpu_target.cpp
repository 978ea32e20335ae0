#include "compiler/optimize/gpu_target.h"

#include <llvm/Analysis/TargetTransformInfoImpl.h>

#include "compiler/ir/ops.h"
#include "compiler/passes/specialize_arguments.h"
#include "compiler/tuning.h"
#include "compiler/warps/operations.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// Sizes of unrolled loops, in instructions.
constexpr unsigned kFullUnrollSize = 600;
constexpr unsigned kPrivateArrayUnrollSize = 4000;  // unrolling moves the array into registers
constexpr unsigned kPartialUnrollSize = 200;
constexpr unsigned kRuntimeUnrollCount = 4;

constexpr unsigned kWidestAccessBytes = 16;

bool indexesPrivateArray(const Loop& loop) {
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      const Value* address = getLoadStorePointerOperand(&instruction);
      if (address != nullptr && !loop.isLoopInvariant(address) &&
          isa<AllocaInst>(getUnderlyingObject(address))) {
        return true;
      }
    }
  }
  return false;
}

// Whether the loads of later turns could start early, were there no exit test between the turns.
bool loadsCanOverlap(const Loop& loop) {
  bool loads = false, loadsConstants = false, writes = false;
  for (const BasicBlock* block : loop.blocks()) {
    for (const Instruction& instruction : *block) {
      writes |= instruction.mayWriteToMemory();
      const auto* load = dyn_cast<LoadInst>(&instruction);
      if (load == nullptr) continue;
      const Value* object = getUnderlyingObject(load->getPointerOperand());
      loads |= !isa<GlobalVariable, AllocaInst>(object);
      loadsConstants |= isa<Argument>(object) && cast<Argument>(object)->hasNoAliasAttr();
    }
  }
  return loadsConstants || (loads && !writes);
}

bool variesByThread(std::optional<BuiltIn> value) {
  return value == BuiltIn::kSubgroupLane || value == BuiltIn::kThreadIndex;
}

class GpuTarget final : public TargetTransformInfoImplCRTPBase<GpuTarget> {
 public:
  GpuTarget(const DataLayout& layout, UniformityTest isUniform)
      : TargetTransformInfoImplCRTPBase(layout), isUniform_(isUniform) {}

  // Also stops jump threading and loop unswitching, which would tangle the control flow.
  bool hasBranchDivergence(const Function* /*function*/) const override { return true; }

  // Uniform here means the same in the whole block. Threads that read one address without racing agree.
  InstructionUniformity getInstructionUniformity(const Value* value) const override {
    const auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr) return InstructionUniformity::Default;
    if (isUniform_ && isUniform_(*instruction)) return InstructionUniformity::AlwaysUniform;
    const Intrinsic::ID id = intrinsicOf(*instruction);
    if (id == Intrinsic::readsteadycounter || calledAfter(*instruction, kLanePrefix) ||
        calledAfter(*instruction, kRayPrefix))
      return InstructionUniformity::NeverUniform;
    const bool varies =
        asWarpCall(*instruction) || isActiveMask(*instruction) || isa<AllocaInst>(instruction) ||
        variesByThread(asBuiltIn(*instruction)) || instruction->isAtomic() || instruction->isVolatile() ||
        id == Intrinsic::nvvm_read_ptx_sreg_tid_x || id == Intrinsic::nvvm_read_ptx_sreg_tid_y ||
        id == Intrinsic::nvvm_read_ptx_sreg_tid_z;
    return varies ? InstructionUniformity::NeverUniform : InstructionUniformity::Default;
  }

  // Primitives are single instructions, not calls that would forbid unrolling.
  bool isLoweredToCall(const Function* function) const override {
    return !function->isIntrinsic() && !function->getName().starts_with(kPrimitivePrefix);
  }

  void getUnrollingPreferences(Loop* loop, ScalarEvolution& /*evolution*/, TTI::UnrollingPreferences& unroll,
                               OptimizationRemarkEmitter* /*remarks*/) const override {
    if (!isOn(Tuning::kUnrolling, *loop->getHeader()->getParent())) {
      unroll.Threshold = unroll.PartialThreshold = 1;  // at 0, LLVM ignores pragmas too
      return;
    }
    unroll.Threshold = indexesPrivateArray(*loop) ? kPrivateArrayUnrollSize : kFullUnrollSize;
    unroll.PartialThreshold = kPartialUnrollSize;
    unroll.DefaultUnrollRuntimeCount = kRuntimeUnrollCount;
    unroll.UpperBound = true;
    // The count of a grid-stride loop takes a division.
    unroll.AllowExpensiveTripCount = loadsCanOverlap(*loop);
    // Force also unrolls loops whose trip count is unknown, keeping each copy's exit test.
    unroll.Partial = unroll.Runtime = unroll.Force = loop->isInnermost() && !isCountedAtLaunch(*loop);
  }

  // 64-bit arithmetic takes two instructions, so induction variables are not widened.
  InstructionCost getArithmeticInstrCost(unsigned opcode, Type* type, TTI::TargetCostKind kind,
                                         TTI::OperandValueInfo left, TTI::OperandValueInfo right,
                                         ArrayRef<const Value*> operands,
                                         const Instruction* context = nullptr) const override {
    const InstructionCost cost = TargetTransformInfoImplBase::getArithmeticInstrCost(
        opcode, type, kind, left, right, operands, context);
    return type->isIntegerTy(64) ? cost * 2 : cost;
  }

  bool isLegalAddressingMode(Type* /*type*/, GlobalValue* /*base*/, int64_t offset, bool /*hasBase*/,
                             int64_t scale, unsigned /*space*/, Instruction* /*access*/ = nullptr,
                             int64_t /*scalableOffset*/ = 0) const override {
    return scale == 0 && isInt<24>(offset);
  }

  bool isTruncateFree(Type* from, Type* to) const override {
    return from->isIntegerTy(64) && to->isIntegerTy(32);
  }

  // A table cannot hold the address of a shared variable.
  bool shouldBuildLookupTablesForConstant(Constant* constant) const override {
    return isa<ConstantData>(constant);
  }

  unsigned getLoadStoreVecRegBitWidth(unsigned /*space*/) const override { return kWidestAccessBytes * 8; }
  bool isLegalToVectorizeLoadChain(unsigned bytes, Align align, unsigned /*space*/) const override {
    return isPowerOf2_32(bytes) && align >= bytes;
  }
  bool isLegalToVectorizeStoreChain(unsigned bytes, Align align, unsigned space) const override {
    return isLegalToVectorizeLoadChain(bytes, align, space);
  }

 private:
  UniformityTest isUniform_;
};

}  // namespace

TargetTransformInfo gpuTarget(const Function& function, UniformityTest isUniform) {
  return TargetTransformInfo(std::make_unique<GpuTarget>(function.getDataLayout(), isUniform));
}

}  // namespace vulcu::compiler
