#include "compiler/ptx/operation.h"

#include <llvm/ADT/StringExtras.h>

#include "compiler/ir/ops.h"
#include "compiler/ptx/families.h"

namespace vulcu::compiler::ptx {
namespace {

using namespace llvm;
using Kind = Operand::Kind;

unsigned bitsOf(const AllocaInst& slot) {
  return slot.getDataLayout().getTypeSizeInBits(slot.getAllocatedType());
}

// The same bits in another type, cut or extended.
Value* reinterpret(IRBuilder<>& b, Value* value, Type* type, bool isSigned) {
  if (value->getType() == type) return value;
  const DataLayout& layout = b.GetInsertBlock()->getDataLayout();
  Value* bits = b.CreateBitOrPointerCast(value, b.getIntNTy(layout.getTypeSizeInBits(value->getType())));
  return b.CreateBitOrPointerCast(
      b.CreateIntCast(bits, b.getIntNTy(layout.getTypeSizeInBits(type)), isSigned), type);
}

}  // namespace

Operation::Operation(const Statement& statement, Registers& registers, IRBuilder<>& builder)
    : b(builder),
      statement_(statement),
      registers_(registers),
      modifiers_(statement.modifiers.begin(), statement.modifiers.end()) {}

StringRef Operation::take(StringRef choices) {
  auto* found =
      find_if(modifiers_, [&](StringRef modifier) { return is_contained(split(choices, " "), modifier); });
  if (found == modifiers_.end()) return {};
  const StringRef modifier = *found;
  modifiers_.erase(found);
  return modifier;
}

StringRef Operation::need(StringRef choices) {
  if (const StringRef modifier = take(choices); !modifier.empty()) return modifier;
  refuse();
  return choices.split(' ').first;
}

DataType Operation::takeType(StringRef choices) {
  const auto* next =
      find_if(modifiers_, [](StringRef modifier) { return DataType::named(modifier).has_value(); });
  if (next != modifiers_.end() && !is_contained(split(choices, " "), *next)) refuse();
  return *DataType::named(need(choices));
}

const Operand& Operation::operand(size_t index) {
  static const Operand kMissing;
  operandsTaken_ = std::max(operandsTaken_, index + 1);
  if (index < operandCount()) return statement_.operands[index];
  fail("it has too few operands");
  return kMissing;
}

unsigned Operation::registerBits(const Operand& operand) {
  const AllocaInst* slot = operand.kind == Kind::kName ? registers_.find(operand.name) : nullptr;
  return slot != nullptr ? bitsOf(*slot) : 0;
}

std::vector<Operand> Operation::lanes(size_t index) {
  const Operand& whole = operand(index);
  if (whole.kind == Kind::kVector) return whole.parts;
  std::vector<Operand> parts(whole.kind == Kind::kName ? registers_.lanesOf(whole.name) : 1, whole);
  for (size_t lane = 0; parts.size() > 1 && lane < parts.size(); ++lane)
    parts[lane].name += {'.', "xyzw"[lane]};
  return parts;
}

bool Operation::fits(const Operand& operand, unsigned bits) {
  const unsigned own = registerBits(operand);
  if (own == bits || (allowsWider_ && own > bits && bits > 1)) return true;
  const auto describe = [](unsigned width) {
    return width == 1 ? "a predicate" : "a register of " + std::to_string(width) + " bits";
  };
  if (operand.kind != Kind::kName) {
    fail("an operand is not " + describe(bits));
  } else if (own == 0) {
    fail("'" + operand.name + "' is not declared, or is not supported");
  } else {
    fail("'" + operand.name + "' is " + describe(own) + ", not " + describe(bits));
  }
  return false;
}

Value* Operation::readName(const Operand& operand, DataType type) {
  if (operand.inverted && type.bits != 1) fail("only a predicate can be inverted");
  AllocaInst* slot = registers_.find(operand.name);
  if (slot == nullptr && type.bits > 1) {
    if (Value* special = readSpecialRegister(b, operand.name)) return special;
    if (Value* address = addressOfVariable(*this, operand.name, type.bits)) return address;
  }
  if (!fits(operand, type.bits)) return nullptr;
  Value* value = b.CreateLoad(slot->getAllocatedType(), slot);
  return operand.inverted && type.bits == 1 ? b.CreateNot(value) : value;
}

Value* Operation::readConstant(const Operand& operand, DataType type) {
  if (operand.kind == Kind::kInteger) {
    if (type.bits == 1) return b.getInt1(operand.integer != 0);
    if (operand.integer == 0 || !(type.isFloat() || type.isHalf())) return b.getInt64(operand.integer);
  } else if (type.isFloat() || (type.kind == DataType::Kind::kBits && (type.bits == 32 || type.bits == 64))) {
    APFloat real = operand.real;
    bool inexact = false;
    const fltSemantics& format = type.bits == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
    // Converting would make a signalling NaN quiet.
    if (&real.getSemantics() != &format) real.convert(format, APFloat::rmNearestTiesToEven, &inexact);
    return b.getInt(real.bitcastToAPInt());
  }
  fail("a constant is not of the instruction's type");
  return nullptr;
}

Value* Operation::read(const Operand& operand, DataType type) {
  const bool constant = operand.kind == Kind::kInteger || operand.kind == Kind::kReal;
  Value* value = nullptr;
  if (constant || operand.kind == Kind::kName) {
    value = constant ? readConstant(operand, type) : readName(operand, type);
  } else if (operand.kind == Kind::kVector && operand.parts.size() == 1) {
    value = read(operand.parts.front(), type);
  } else {
    fail("an operand is not a register or a constant");
  }
  return value != nullptr ? reinterpret(b, value, typeOf(type), constant)
                          : Constant::getNullValue(typeOf(type));
}

void Operation::write(const Operand& operand, Value* value, bool isSigned) {
  if (operand.kind == Kind::kVector && operand.parts.size() == 1)
    return write(operand.parts.front(), value, isSigned);
  if (operand.inverted) return fail("a result cannot be inverted");
  if (operand.kind == Kind::kName && operand.name == "_") return;
  if (!fits(operand, module().getDataLayout().getTypeSizeInBits(value->getType()))) return;
  AllocaInst* slot = registers_.find(operand.name);
  b.CreateStore(reinterpret(b, value, slot->getAllocatedType(), isSigned), slot);
}

void Operation::writePair(Value* first, Value* second) {
  const Operand& result = operand(0);
  if (result.kind != Kind::kPair) return write(first);
  write(result.parts[0], first);
  write(result.parts[1], second);
}

Value* Operation::call(const Twine& function, Type* result, ArrayRef<Value*> arguments) {
  return createCall(b, function, result, arguments);
}

void Operation::refuse() {
  if (problem_.empty()) problem_ = "the PTX instruction '" + statement_.spelling() + "' is not supported";
}

void Operation::fail(const Twine& reason) {
  if (problem_.empty()) problem_ = "in the PTX instruction '" + statement_.spelling() + "': " + reason.str();
}

std::string Operation::finish() {
  // An unknown modifier explains whatever else went wrong.
  if (!modifiers_.empty()) {
    problem_.clear();
    refuse();
  }
  if (operandsTaken_ < operandCount()) fail("it has too many operands");
  return problem_;
}

}  // namespace vulcu::compiler::ptx
