// Arithmetic on the lanes of a warp. A warp is a run of threads in the block's order, whatever the device's
// subgroups are.
#pragma once

#include "compiler/ir/ops.h"

namespace vulcu::compiler {

llvm::Value* laneOfThread(Builder& b);
// The mask of the lowest `count` lanes, for 1 to 32.
llvm::Value* lowestLanes(Builder& b, llvm::Value* count);
// The lanes that the thread's warp has: all, but for the last warp of a block.
llvm::Value* existingLanes(Builder& b);

// Where the warp lies in its subgroup, and the lanes of it that execute this together and say yes.
llvm::Value* firstLaneOfWarp(Builder& b);
llvm::Value* ballotOfWarp(Builder& b, llvm::Value* vote);

// The lane that a shuffle reads, by PTX's rule, and whether it was in range; if not, it is the thread's own.
struct ShuffleSource {
  llvm::Value* lane;
  llvm::Value* inRange;
};
ShuffleSource shuffleSource(Builder& b, llvm::Intrinsic::ID shuffle, llvm::Value* operand,
                            llvm::Value* segment);

// Builds a loop over the set bits of `lanes`, which must not be 0, before the builder's position. `step`
// takes a lane and the totals so far, and replaces them. It may return lanes that need no turn after this
// one.
using LaneStep = llvm::function_ref<llvm::Value*(Builder& b, llvm::Value* lane,
                                                 llvm::MutableArrayRef<llvm::Value*> totals)>;
void foldLanes(Builder& b, llvm::Value* lanes, llvm::MutableArrayRef<llvm::Value*> totals, LaneStep step);

// `lanes` with the bit of `lane` set if `condition` holds.
llvm::Value* withLaneIf(Builder& b, llvm::Value* lanes, llvm::Value* lane, llvm::Value* condition);

}  // namespace vulcu::compiler
