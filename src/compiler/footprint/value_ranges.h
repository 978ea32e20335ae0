#pragma once

#include "abi/module.h"
#include "compiler/ir/ops.h"

namespace vulcu::compiler {

// Writes terms that bound a kernel's integers and pointers. A term's range is of whole numbers, one of which
// equals the value modulo its width; so sums may wrap, and only what reads a sign needs a check.
class ValueRanges {
 public:
  using Number = std::optional<uint32_t>;  // of a term; none if the value has no known bounds

  ValueRanges(llvm::Function& kernel, const abi::Kernel& description, std::vector<abi::Term>& terms)
      : description_(description), layout_(kernel.getDataLayout()), dominators_(kernel), terms_(terms) {}

  // With the help of the conditions under which `place` runs.
  Number at(llvm::Value* value, llvm::BasicBlock* place);
  Number add(const abi::Term& term);

 private:
  // `value` compares so with `bound`.
  struct Guard {
    llvm::Value* value;
    llvm::CmpInst::Predicate predicate;
    llvm::Value* bound;
  };
  using Guards = llvm::SmallVector<Guard>;

  static void addGuards(llvm::Value* condition, bool holds, Guards& guards);
  static void addGuards(llvm::BasicBlock* from, llvm::BasicBlock* to, Guards& guards);

  Number number(int64_t value) { return add({.least = value, .most = value}); }
  Number join(abi::TermKind kind, Number left, Number right);
  Number within(Number term, int64_t least, int64_t most);
  Number exact(Number term, const llvm::Value* value, bool isSigned);
  Number limitOf(const Guard& guard);

  Number of(llvm::Value* value, llvm::ArrayRef<Guard> guards);
  Number unguarded(llvm::Value* value, llvm::ArrayRef<Guard> guards);
  Number ofArgument(const llvm::Argument& argument, int64_t offset, llvm::Type* type);
  Number ofAddress(llvm::GEPOperator& address, llvm::ArrayRef<Guard> guards);
  Number ofArithmetic(llvm::BinaryOperator& operation, llvm::ArrayRef<Guard> guards);
  Number ofCall(llvm::CallInst& call, llvm::ArrayRef<Guard> guards);
  Number ofCounter(llvm::PHINode& phi);

  const abi::Kernel& description_;
  const llvm::DataLayout& layout_;
  llvm::DominatorTree dominators_;
  std::vector<abi::Term>& terms_;
  int visitsLeft_ = 0;
  llvm::SmallPtrSet<llvm::Value*, 16> underWay_;
};

}  // namespace vulcu::compiler
