#include "compiler/matrices/calls.h"

#include <array>

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// A name is the prefix, then the operation, role, number and a detail, with underscores between them.
constexpr StringLiteral kPrefix = "__spirv_Matrix";
constexpr std::array<StringLiteral, 5> kOperations = {"Load", "Store", "MulAdd", "Join", "Unit"};
constexpr std::array<StringLiteral, 3> kRoles = {"a", "b", "c"};
constexpr std::array<StringLiteral, 3> kNumbers = {"f16", "bf16", "f32"};

// LLVM lets the types that start with "spirv." pass through phis and calls.
constexpr StringLiteral kTypeName = "spirv.Matrix";

template <typename Enum>
Enum takeWord(StringRef& name, ArrayRef<StringLiteral> choices) {
  StringRef word;
  std::tie(word, name) = name.split('_');
  const auto* found = find(choices, word);
  return static_cast<Enum>(found == choices.end() ? 0 : found - choices.begin());
}

std::string nameOf(MatrixCall::Operation operation, MatrixKind kind) {
  return (kPrefix + kOperations[operation] + "_" + kRoles[kind.role] + "_" + kNumbers[kind.number]).str();
}

}  // namespace

Type* MatrixKind::type(LLVMContext& context) const {
  return TargetExtType::get(context, kTypeName, {}, {role, number});
}

std::optional<MatrixKind> MatrixKind::of(const Type* type) {
  const auto* matrix = dyn_cast<TargetExtType>(type);
  if (matrix == nullptr || matrix->getName() != kTypeName) return std::nullopt;
  return MatrixKind{static_cast<Role>(matrix->getIntParameter(0)),
                    static_cast<Number>(matrix->getIntParameter(1))};
}

std::optional<MatrixCall> asMatrixCall(const Value& value) {
  const std::optional<StringRef> called = calledAfter(value, kPrefix);
  if (!called) return std::nullopt;
  StringRef name = called->split('.').first;
  MatrixCall result{};
  result.operation = takeWord<MatrixCall::Operation>(name, kOperations);
  result.matrix.role = takeWord<MatrixKind::Role>(name, kRoles);
  result.matrix.number = takeWord<MatrixKind::Number>(name, kNumbers);
  result.byColumns = name == "columns";
  result.factors = takeWord<MatrixKind::Number>(name, kNumbers);
  return result;
}

Use* matrixAddressOf(Instruction& instruction) {
  const std::optional<MatrixCall> call = asMatrixCall(instruction);
  return call && call->accessesMemory() ? &instruction.getOperandUse(0) : nullptr;
}

CallInst* createJoin(IRBuilderBase& builder, MatrixKind kind, ArrayRef<Value*> units) {
  return createCall(builder, nameOf(MatrixCall::kJoin, kind), kind.type(builder.getContext()), units);
}

CallInst* createUnit(IRBuilderBase& builder, Value* matrix, unsigned index) {
  const MatrixKind kind = MatrixKind::of(matrix->getType()).value();
  Type* unit = kind.number == MatrixKind::kFloat ? builder.getFloatTy() : builder.getInt32Ty();
  return createCall(builder, nameOf(MatrixCall::kUnit, kind), unit, {matrix, builder.getInt32(index)});
}

CallInst* createWholeCall(IRBuilderBase& builder, const CallInst& original, ArrayRef<Value*> operands) {
  Type* result = original.getType();
  if (!result->isVoidTy()) result = asMatrixCall(original).value().matrix.type(builder.getContext());
  return createCall(builder, original.getCalledOperand()->getName() + ".whole", result, operands);
}

std::string matrixExpansion(const Instruction& instruction) {
  if (!asMatrixCall(instruction)) return "";
  const StringRef name = cast<CallInst>(instruction).getCalledOperand()->getName();
  return ("__vulcu_" + name.drop_front(kPrimitivePrefix.size())).str();
}

}  // namespace vulcu::compiler
