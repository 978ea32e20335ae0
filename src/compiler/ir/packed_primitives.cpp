#include "compiler/ir/packed_primitives.h"

#include <array>

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr std::array<StringLiteral, 3> kSuffixes = {"f16", "v2f16", "v4i8"};

}  // namespace

abi::Features PackedPrimitive::needs() const {
  if (packing == Packing::kBytes) return abi::kIntegerDotProduct;
  return operation == "Fma" ? abi::kFloat16 | abi::kFusedFma : abi::kFloat16;
}

std::optional<PackedPrimitive> asPackedPrimitive(const Value& value) {
  const std::optional<StringRef> name = calledAfter(value, kPrimitivePrefix);
  if (!name) return std::nullopt;
  const auto [operation, suffix] = name->split('_');
  const auto* found = find(kSuffixes, suffix);
  if (found == kSuffixes.end()) return std::nullopt;
  return PackedPrimitive{*name, operation, static_cast<Packing>(found - kSuffixes.begin())};
}

Value* createPackedPrimitive(IRBuilderBase& builder, StringRef operation, Packing packing,
                             ArrayRef<Value*> operands) {
  CallInst* call =
      createCall(builder, kPrimitivePrefix + operation + "_" + kSuffixes[static_cast<size_t>(packing)],
                 operands.front()->getType(), operands);
  call->setDoesNotAccessMemory();
  call->setDoesNotThrow();
  call->addFnAttr(Attribute::WillReturn);
  return call;
}

}  // namespace vulcu::compiler
