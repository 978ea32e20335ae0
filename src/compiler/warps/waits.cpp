#include "compiler/warps/waits.h"

#include <array>

#include "compiler/warps/lanes.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr StringLiteral kWaitName = "vulcu.wait";
constexpr StringLiteral kLiveLanesName = "vulcu.live_lanes";

}  // namespace

Value* hasKind(Builder& b, Value* place, WaitKind kind) {
  return b.CreateICmpEQ(b.CreateAnd(place, kKindBits), b.getInt32(placeOf(0, kind)));
}

Value* createWait(Builder& b, uint32_t kind, Value* mask, Value* value) {
  return createCall(b, kWaitName, b.getInt32Ty(), {b.getInt32(kind), mask, value});
}

std::optional<Wait> asWait(const Instruction& instruction) {
  if (!isCallOf(instruction, kWaitName)) return std::nullopt;
  return Wait{static_cast<uint32_t>(cast<ConstantInt>(instruction.getOperand(0))->getZExtValue()),
              instruction.getOperand(1), instruction.getOperand(2)};
}

Value* createLiveLanes(Builder& b) { return createCall(b, kLiveLanesName, b.getInt32Ty()); }

bool isLiveLanes(const Instruction& instruction) { return isCallOf(instruction, kLiveLanesName); }

Release decideRelease(Builder& b, const Board& board, Value* place, Value* mask) {
  Value* inStep = hasKind(b, place, kInStep);
  // The bits of a place in which a partner's must agree.
  Value* agreeing = b.CreateSelect(inStep, b.getInt32(~1U), b.getInt32(kKindBits));
  std::array<Value*, 4> sets;
  sets.fill(b.getInt32(0));
  foldLanes(b, existingLanes(b), sets,
            [&](Builder& in, Value* lane, MutableArrayRef<Value*> totals) -> Value* {
              Value* other = board.read(in, Board::kPlace, lane);
              Value* alike = in.CreateIsNull(in.CreateAnd(in.CreateXor(other, place), agreeing));
              Value* sameMask = in.CreateICmpEQ(board.read(in, Board::kMask, lane), mask);
              Value* hasRun = in.CreateIsNotNull(in.CreateAnd(other, 1));
              const std::array<Value*, 4> conditions = {
                  in.CreateAnd(alike, sameMask), in.CreateNot(hasKind(in, other, kAway)),
                  in.CreateOr(hasRun, hasKind(in, other, kInStep)),
                  in.CreateAnd(in.CreateICmpULT(other, place), in.CreateNot(hasKind(in, other, kYielding)))};
              for (auto [total, condition] : zip(totals, conditions))
                total = withLaneIf(in, total, lane, condition);
              return nullptr;
            });
  const auto [partners, present, moving, earlier] = sets;
  Value* behind = b.CreateAnd(earlier, present);

  Value* caughtUp = b.CreateIsNull(b.CreateAnd(behind, moving));
  Value* complete = b.CreateIsNull(b.CreateAnd({mask, present, b.CreateNot(partners)}));
  // Lanes that name each other at different kinds of call would wait for ever, so the earliest go on.
  Value* breaksDeadlock = b.CreateIsNull(b.CreateOr(moving, behind));
  return {b.CreateSelect(inStep, caughtUp, b.CreateOr(complete, breaksDeadlock)),
          b.CreateAnd(partners, mask)};
}

}  // namespace vulcu::compiler
