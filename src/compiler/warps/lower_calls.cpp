#include "compiler/warps/lower_calls.h"

#include "compiler/warps/lanes.h"
#include "compiler/warps/operations.h"
#include "compiler/warps/stretches.h"
#include "compiler/warps/waits.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

struct Reduction {
  Intrinsic::ID call;
  SubgroupOp native;
  Instruction::BinaryOps operation;
  Intrinsic::ID extreme;  // in place of the operation
  uint32_t identity;
};
constexpr auto kNoOperation = Instruction::BinaryOpsEnd;
constexpr std::array<Reduction, 8> kReductions = {{
    {Intrinsic::nvvm_redux_sync_add, SubgroupOp::kAdd, Instruction::Add, 0, 0},
    {Intrinsic::nvvm_redux_sync_and, SubgroupOp::kAnd, Instruction::And, 0, UINT32_MAX},
    {Intrinsic::nvvm_redux_sync_or, SubgroupOp::kOr, Instruction::Or, 0, 0},
    {Intrinsic::nvvm_redux_sync_xor, SubgroupOp::kXor, Instruction::Xor, 0, 0},
    {Intrinsic::nvvm_redux_sync_min, SubgroupOp::kSignedMin, kNoOperation, Intrinsic::smin, INT32_MAX},
    {Intrinsic::nvvm_redux_sync_max, SubgroupOp::kSignedMax, kNoOperation, Intrinsic::smax, 1U << 31},
    {Intrinsic::nvvm_redux_sync_umin, SubgroupOp::kUnsignedMin, kNoOperation, Intrinsic::umin, UINT32_MAX},
    {Intrinsic::nvvm_redux_sync_umax, SubgroupOp::kUnsignedMax, kNoOperation, Intrinsic::umax, 0},
}};

Value* chooseBetween(Builder& b, Value* condition, function_ref<Value*()> yes, function_ref<Value*()> no) {
  Instruction* next = &*b.GetInsertPoint();
  std::array<Instruction*, 2> ends{};
  SplitBlockAndInsertIfThenElse(condition, next->getIterator(), &ends[0], &ends[1]);
  b.SetInsertPoint(ends[0]);
  Value* first = yes();
  b.SetInsertPoint(ends[1]);
  Value* second = no();
  b.SetInsertPoint(next);
  if (first == nullptr || first->getType()->isVoidTy()) return nullptr;
  PHINode* result = b.CreatePHI(first->getType(), 2);
  result->addIncoming(first, ends[0]->getParent());
  result->addIncoming(second, ends[1]->getParent());
  return result;
}

FenceInst* createBlockFence(Builder& b) {
  return b.CreateFence(AtomicOrdering::AcquireRelease, blockScope(b.getContext()));
}

// One call, once its lanes have met: in the subgroup, or else at the board with these members.
class Meeting {
 public:
  Meeting(Builder& b, Instruction& at, const WarpCall& call) : b_(b), at_(at), call_(call) {}
  Meeting(Builder& b, Instruction& at, const WarpCall& call, const Board& board, Value* members)
      : b_(b), at_(at), call_(call), board_(&board), members_(members) {}

  Value* result() {
    const auto* reduction = find_if(kReductions, [&](const Reduction& row) { return row.call == call_.id; });
    if (reduction != kReductions.end()) return reduce(*reduction);
    switch (call_.id) {
      case Intrinsic::nvvm_bar_warp_sync:
        return board_ == nullptr ? createSubgroupOp(b_, SubgroupOp::kBarrier) : nullptr;
      case Intrinsic::nvvm_vote_ballot_sync:
        return lanesVoting(true);
      case Intrinsic::nvvm_vote_any_sync:
        return b_.CreateIsNotNull(lanesVoting(true));
      case Intrinsic::nvvm_vote_all_sync:
        return b_.CreateIsNull(lanesVoting(false));
      case Intrinsic::nvvm_vote_uni_sync: {
        Value* lanes = lanesVoting(true);
        return b_.CreateOr(b_.CreateIsNull(lanes), b_.CreateICmpEQ(lanes, members()));
      }
      case Intrinsic::nvvm_match_any_sync_i32:
        return board_ != nullptr ? lanesWith(call_.operand) : matchByBallots();
      default:
        return shuffle();
    }
  }

 private:
  Value* members() {
    return board_ != nullptr ? members_ : b_.CreateAnd(ballotOfWarp(b_, b_.getTrue()), call_.mask);
  }

  Value* read(Value* lane) {
    if (board_ != nullptr) return board_->read(b_, Board::kValue, lane);
    return createSubgroupOp(b_, SubgroupOp::kShuffle,
                            {call_.operand, b_.CreateOr(firstLaneOfWarp(b_), lane)});
  }

  // A mask without the caller is the program's fault, and must not make a loop over the lanes endless.
  Value* membersAndCaller() { return withLaneIf(b_, members(), laneOfThread(b_), b_.getTrue()); }

  Value* fold(uint32_t start, function_ref<Value*(Value* total, Value* lane)> step) {
    Value* total = b_.getInt32(start);
    foldLanes(b_, membersAndCaller(), total,
              [&](Builder&, Value* lane, MutableArrayRef<Value*> totals) -> Value* {
                totals[0] = step(totals[0], lane);
                return nullptr;
              });
    return total;
  }

  // Takes a turn for each value that occurs, not for each lane.
  Value* matchByBallots() {
    Value* own = b_.getInt32(0);
    foldLanes(b_, membersAndCaller(), own, [&](Builder&, Value* lane, MutableArrayRef<Value*> totals) {
      Value* equal = b_.CreateICmpEQ(read(lane), call_.operand);
      Value* alike = b_.CreateAnd(ballotOfWarp(b_, equal), call_.mask);
      totals[0] = b_.CreateSelect(equal, alike, totals[0]);
      return alike;
    });
    return own;
  }

  Value* lanesWith(Value* value) {
    return fold(0, [&](Value* lanes, Value* lane) {
      return withLaneIf(b_, lanes, lane, b_.CreateICmpEQ(read(lane), value));
    });
  }

  Value* lanesVoting(bool vote) {
    if (board_ != nullptr) return lanesWith(b_.getInt32(vote ? 1 : 0));
    return b_.CreateAnd(ballotOfWarp(b_, vote ? call_.operand : b_.CreateNot(call_.operand)), call_.mask);
  }

  Value* shuffle() {
    const ShuffleSource source = shuffleSource(b_, call_.id, at_.getOperand(2), at_.getOperand(3));
    if (board_ == nullptr && call_.id == Intrinsic::nvvm_shfl_sync_bfly_i32 &&
        source.inRange == b_.getTrue()) {
      return createSubgroupOp(b_, SubgroupOp::kShuffleXor,
                              {call_.operand, b_.CreateAnd(at_.getOperand(2), kWarpLanes - 1)});
    }
    return read(source.lane);
  }

  Value* reduce(const Reduction& how) {
    const auto laneByLane = [&] {
      return fold(how.identity, [&](Value* total, Value* lane) {
        return how.extreme != 0 ? b_.CreateBinaryIntrinsic(how.extreme, total, read(lane))
                                : b_.CreateBinOp(how.operation, total, read(lane));
      });
    };
    if (board_ != nullptr) return laneByLane();
    Value* others = readBuiltIn(b_, BuiltIn::kWarpOfSubgroupBits);
    if (!call_.hasFullMask()) {
      others = b_.CreateOr(others, b_.CreateAnd(ballotOfWarp(b_, b_.getTrue()), b_.CreateNot(call_.mask)));
    }
    const auto atOnce = [&] { return createSubgroupOp(b_, how.native, call_.operand); };
    return chooseBetween(b_, b_.CreateIsNull(others), atOnce, laneByLane);
  }

  Builder& b_;
  Instruction& at_;
  const WarpCall& call_;
  const Board* board_ = nullptr;
  Value* members_ = nullptr;
};

Value* lowerCall(Instruction& at, const WarpCall& call, const MeetingPlan& plan, const Board& board) {
  Builder b(&at);
  const auto natively = [&] { return Meeting(b, at, call).result(); };
  const auto atBoard = [&] {
    Value* value = call.operand != nullptr ? b.CreateZExt(call.operand, b.getInt32Ty()) : b.getInt32(0);
    if (plan.inRounds) {
      return Meeting(b, at, call, board, createWait(b, kFirstWarpCall + call.kind, call.mask, value))
          .result();
    }
    createBarrier(b);
    if (call.operand != nullptr) {
      board.post(b, Board::kValue, value);
      createBarrier(b);
    }
    return Meeting(b, at, call, board, b.CreateAnd(call.mask, existingLanes(b))).result();
  };
  if (!plan.native) return atBoard();
  if (!plan.inRounds || call.waitsForNobody(at)) return natively();
  Value* missing = b.CreateAnd({call.mask, createLiveLanes(b), b.CreateNot(ballotOfWarp(b, b.getTrue()))});
  return chooseBetween(b, b.CreateIsNull(missing), natively, atBoard);
}

Value* lowerActiveMask(Instruction& at, const MeetingPlan& plan) {
  Builder b(&at);
  if (plan.native && !at.use_empty()) return ballotOfWarp(b, b.getTrue());
  if (plan.native) {
    auto* barrier = cast<Instruction>(createSubgroupOp(b, SubgroupOp::kBarrier));
    if (isSharedOnly(at)) setSharedOnly(*barrier);
    return nullptr;
  }
  if (plan.inRounds) return createWait(b, kInStep, b.getInt32(UINT32_MAX), b.getInt32(0));
  createBarrier(b);
  return existingLanes(b);
}

// Or lanes that skip the end of one turn would look behind, and be let run on into the next.
void keepTurnsInStep(Function& kernel) {
  const DominatorTree dominators(kernel);
  const LoopInfo loops(dominators);
  for (Loop* loop : loops.getLoopsInPreorder()) {
    const auto holds = [&](auto test) {
      return any_of(loop->blocks(), [&](auto* block) { return any_of(*block, test); });
    };
    if (!holds(isActiveMask) || holds(isYield)) continue;
    SmallVector<BasicBlock*> latches;
    loop->getLoopLatches(latches);
    for (BasicBlock* latch : latches)
      Builder(latch->getTerminator()).CreateIntrinsic(Intrinsic::nvvm_activemask, {});
  }
}

}  // namespace

void lowerWarpCalls(Function& kernel, const MeetingPlan& plan, MemoryUse& memory) {
  const bool hasRounds = plan.inRounds || plan.inStretches;
  if (hasRounds && !plan.native) keepTurnsInStep(kernel);
  const Board board(memory, hasRounds);
  const DenseSet<const Instruction*> inStretches = instructionsInStretches(kernel);
  const auto planAt = [&](const Instruction* at) {
    return MeetingPlan{.native = plan.native, .inRounds = plan.inRounds || inStretches.contains(at)};
  };
  const std::vector<CallInst*> calls = instructionsOf<CallInst>(kernel);
  std::vector<CallInst*> activeMasks;
  copy_if(calls, std::back_inserter(activeMasks), [](CallInst* call) { return isActiveMask(*call); });
  // Backwards, since lowering splits blocks, and a call should still be in the block of its mask.
  for (CallInst* at : reverse(calls)) {
    if (const std::optional<WarpCall> call = asWarpCall(*at)) {
      Value* result = lowerCall(*at, *call, planAt(at), board);
      replaceAndErase(*at, at->use_empty() ? nullptr : result);
    } else if (isYield(*at) && !planAt(at).inRounds) {
      // Volatile alone does not make NVIDIA's driver read shared memory again.
      Builder b(at);
      setSharedOnly(*createBlockFence(b));
      at->eraseFromParent();
    }
  }
  for (CallInst* at : activeMasks) {
    Value* lanes = lowerActiveMask(*at, planAt(at));
    replaceAndErase(*at, at->use_empty() ? nullptr : lanes);
  }
}

void guardSubgroupBarriers(Function& kernel) {
  for (CallInst* barrier : instructionsOf<CallInst>(kernel)) {
    if (asSubgroupOp(*barrier) != SubgroupOp::kBarrier) continue;
    Builder b(barrier);
    Value* narrow = b.CreateICmpNE(readBuiltIn(b, BuiltIn::kWarpLanes), b.getInt32(kWarpLanes));
    std::array<Instruction*, 2> ends{};
    SplitBlockAndInsertIfThenElse(narrow, barrier->getIterator(), &ends[0], &ends[1]);
    b.SetInsertPoint(ends[0]);
    createBlockFence(b);
    barrier->moveBefore(ends[1]->getIterator());
  }
}

}  // namespace vulcu::compiler
