#include "compiler/warps/operations.h"

#include <array>

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr std::array<Intrinsic::ID, 18> kWarpCalls = {
    Intrinsic::nvvm_bar_warp_sync,      Intrinsic::nvvm_shfl_sync_idx_i32,  Intrinsic::nvvm_shfl_sync_up_i32,
    Intrinsic::nvvm_shfl_sync_down_i32, Intrinsic::nvvm_shfl_sync_bfly_i32, Intrinsic::nvvm_vote_all_sync,
    Intrinsic::nvvm_vote_any_sync,      Intrinsic::nvvm_vote_uni_sync,      Intrinsic::nvvm_vote_ballot_sync,
    Intrinsic::nvvm_match_any_sync_i32, Intrinsic::nvvm_redux_sync_add,     Intrinsic::nvvm_redux_sync_min,
    Intrinsic::nvvm_redux_sync_max,     Intrinsic::nvvm_redux_sync_umin,    Intrinsic::nvvm_redux_sync_umax,
    Intrinsic::nvvm_redux_sync_and,     Intrinsic::nvvm_redux_sync_or,      Intrinsic::nvvm_redux_sync_xor};
static_assert(kWarpCalls.size() <= kWarpCallKinds);

constexpr StringLiteral kYieldName = "vulcu.yield";
constexpr StringLiteral kSubgroupPrefix = "vulcu.subgroup.";

}  // namespace

bool WarpCall::hasFullMask() const { return PatternMatch::match(mask, PatternMatch::m_AllOnes()); }

bool WarpCall::waitsForNobody(const Instruction& call) const {
  const auto* source = dyn_cast<Instruction>(mask);
  return source != nullptr && isActiveMask(*source) && source->getParent() == call.getParent();
}

std::optional<WarpCall> asWarpCall(const Instruction& instruction) {
  const Intrinsic::ID id = intrinsicOf(instruction);
  const auto* found = find(kWarpCalls, id);
  if (found == kWarpCalls.end()) return std::nullopt;
  WarpCall call{id, static_cast<uint32_t>(found - kWarpCalls.begin()), instruction.getOperand(0), nullptr};
  if (id != Intrinsic::nvvm_bar_warp_sync) call.operand = instruction.getOperand(1);
  // Reductions alone take the mask last.
  if (calledAfter(instruction, "llvm.nvvm.redux.")) std::swap(call.mask, call.operand);
  return call;
}

bool isActiveMask(const Instruction& instruction) {
  return intrinsicOf(instruction) == Intrinsic::nvvm_activemask;
}

CallInst* createYield(IRBuilderBase& builder) { return createCall(builder, kYieldName, builder.getVoidTy()); }

bool isYield(const Instruction& instruction) { return isCallOf(instruction, kYieldName); }

Value* createSubgroupOp(IRBuilderBase& builder, SubgroupOp op, ArrayRef<Value*> operands) {
  Type* result = operands.empty() ? builder.getVoidTy() : builder.getInt32Ty();
  return createCall(builder, kSubgroupPrefix + Twine(static_cast<int>(op)), result, operands);
}

std::optional<SubgroupOp> asSubgroupOp(const Instruction& instruction) {
  const std::optional<StringRef> name = calledAfter(instruction, kSubgroupPrefix);
  int number = 0;
  if (!name || name->getAsInteger(10, number)) return std::nullopt;
  return static_cast<SubgroupOp>(number);
}

bool isCollective(const Instruction& instruction) {
  return isBarrier(instruction) || asWarpCall(instruction) || isActiveMask(instruction) ||
         asSubgroupOp(instruction) || calledAfter(instruction, kLanePrefix);
}

}  // namespace vulcu::compiler
