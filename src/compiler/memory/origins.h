#pragma once

#include "compiler/ir/ops.h"

namespace vulcu::compiler {

// What a pointer may point into.
struct Origin {
  bool global = false;  // including the module's data, unless `constant` or `arguments` covers it
  bool shared = false;
  bool constant = false;
  bool arguments = false;
  llvm::SmallSetVector<llvm::AllocaInst*, 2> arrays;
  // It came from memory or from an integer, so only its run-time value tells more.
  bool opaque = false;

  bool only(bool Origin::* space) const { return this->*space && spaceCount() == 1; }
  int spaceCount() const {
    return int{global} + int{shared} + int{constant} + int{arguments} + int{!arrays.empty()};
  }
};

// Traces pointers back to variables. One that cannot be traced is global, or points to a variable whose
// address the kernel has let escape.
class Origins {
 public:
  explicit Origins(llvm::Function& kernel);

  Origin of(llvm::Value* pointer);
  bool argumentsEscape() const { return escaped_.arguments; }

 private:
  Origin trace(llvm::Value* pointer);

  bool onlyFramesHoldArrays_;
  Origin escaped_;
  llvm::DenseMap<llvm::Value*, Origin> known_;
};

// The pointers that a pointer is made from without passing through memory or an integer.
llvm::SmallVector<llvm::Value*, 2> pointerSources(llvm::Value* pointer);

}  // namespace vulcu::compiler
