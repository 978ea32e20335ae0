#include "compiler/warps/lanes.h"

#include "compiler/warps/operations.h"

namespace vulcu::compiler {

using namespace llvm;

Value* laneOfThread(Builder& b) {
  Value* last = b.CreateSub(readBuiltIn(b, BuiltIn::kWarpLanes), b.getInt32(1));
  return b.CreateAnd(readBuiltIn(b, BuiltIn::kThreadIndex), last);
}

Value* lowestLanes(Builder& b, Value* count) {
  return b.CreateLShr(b.getInt32(UINT32_MAX), b.CreateSub(b.getInt32(kWarpLanes), count));
}

Value* existingLanes(Builder& b) {
  Value* first = b.CreateSub(readBuiltIn(b, BuiltIn::kThreadIndex), laneOfThread(b));
  Value* rest = b.CreateSub(threadsOfBlock(b), first);
  return lowestLanes(b, b.CreateBinaryIntrinsic(Intrinsic::umin, rest, readBuiltIn(b, BuiltIn::kWarpLanes)));
}

Value* firstLaneOfWarp(Builder& b) {
  return b.CreateAnd(readBuiltIn(b, BuiltIn::kSubgroupLane), readBuiltIn(b, BuiltIn::kWarpOfSubgroupBits));
}

Value* ballotOfWarp(Builder& b, Value* vote) {
  Value* first = firstLaneOfWarp(b);
  Value* word = createSubgroupOp(b, SubgroupOp::kBallot, {vote, b.CreateLShr(first, 5)});
  return b.CreateAnd(b.CreateLShr(word, b.CreateAnd(first, 31)),
                     lowestLanes(b, readBuiltIn(b, BuiltIn::kWarpLanes)));
}

ShuffleSource shuffleSource(Builder& b, Intrinsic::ID shuffle, Value* operand, Value* segment) {
  constexpr uint32_t kLaneBits = kWarpLanes - 1;
  Value* own = laneOfThread(b);
  Value* amount = b.CreateAnd(operand, kLaneBits);
  Value* fixed = b.CreateAnd(b.CreateLShr(segment, 8), kLaneBits);
  Value* free = b.CreateXor(fixed, kLaneBits);
  Value* first = b.CreateAnd(own, fixed);
  Value* bound = b.CreateOr(first, b.CreateAnd(segment, free));
  const bool wholeSegment = b.CreateAnd(segment, free) == free;

  ShuffleSource source{};
  if (shuffle == Intrinsic::nvvm_shfl_sync_up_i32) {
    source.lane = b.CreateSub(own, amount);
    source.inRange = b.CreateICmpSGE(source.lane, bound);
  } else {
    const bool indexed = shuffle == Intrinsic::nvvm_shfl_sync_idx_i32;
    const bool down = shuffle == Intrinsic::nvvm_shfl_sync_down_i32;
    source.lane = indexed ? b.CreateOr(first, b.CreateAnd(amount, free))
                  : down  ? b.CreateAdd(own, amount)
                          : b.CreateXor(own, amount);
    const bool staysInside = indexed || (!down && b.CreateAnd(amount, fixed) == b.getInt32(0));
    source.inRange = wholeSegment && staysInside ? b.getTrue() : b.CreateICmpULE(source.lane, bound);
  }
  source.lane = b.CreateSelect(source.inRange, source.lane, own);
  return source;
}

void foldLanes(Builder& b, Value* lanes, MutableArrayRef<Value*> totals, LaneStep step) {
  Instruction* next = &*b.GetInsertPoint();
  BasicBlock* before = next->getParent();
  BasicBlock* loop = before->splitBasicBlock(next);
  BasicBlock* after = loop->splitBasicBlock(next);

  // The phis come last, since the builder would draw conclusions from unfinished ones.
  SmallVector<Value*> first{lanes};
  append_range(first, totals);
  const auto standIns = map_to_vector(
      first, [&](Value* value) { return createStandIn(value->getType(), *loop->getTerminator()); });
  b.SetInsertPoint(loop->getTerminator());
  std::copy(standIns.begin() + 1, standIns.end(), totals.begin());
  Value* settled = step(b, b.CreateBinaryIntrinsic(Intrinsic::cttz, standIns[0], b.getTrue()), totals);
  SmallVector<Value*> later{b.CreateAnd(standIns[0], b.CreateSub(standIns[0], b.getInt32(1)))};
  if (settled != nullptr) later[0] = b.CreateAnd(later[0], b.CreateNot(settled));
  append_range(later, totals);
  ReplaceInstWithInst(loop->getTerminator(), BranchInst::Create(after, loop, b.CreateIsNull(later[0])));

  for (auto [standIn, start, following] : zip(standIns, first, later)) {
    PHINode* phi = PHINode::Create(start->getType(), 2, "", loop->begin());
    phi->addIncoming(start, before);
    phi->addIncoming(following, loop);
    replaceAndErase(*standIn, phi);
  }
  b.SetInsertPoint(next);
}

Value* withLaneIf(Builder& b, Value* lanes, Value* lane, Value* condition) {
  return b.CreateOr(lanes, b.CreateShl(b.CreateZExt(condition, b.getInt32Ty()), lane));
}

}  // namespace vulcu::compiler
