#pragma once

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Builds before `atomic` a compare-and-swap loop with its scope, which replaces the integer at `address` by
// `next` of it. Returns the integer that was replaced.
llvm::Value* createSwapLoop(llvm::Instruction& atomic, llvm::Value* address, unsigned bits,
                            llvm::AtomicOrdering ordering,
                            llvm::function_ref<llvm::Value*(llvm::IRBuilderBase&, llvm::Value*)> next);

// Replaces the operation by such a loop.
void expandToLoop(llvm::AtomicRMWInst& update);

}  // namespace vulcu::compiler
