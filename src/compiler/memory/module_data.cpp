#include "compiler/memory/module_data.h"

#include "abi/launch.h"
#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

class InitializerWriter {
 public:
  InitializerWriter(const GlobalVariable& variable, const DataOffsets& data, abi::Module& out)
      : variable_(variable), layout_(variable.getDataLayout()), data_(data), out_(out) {}

  // False if the value is not one that the loader can rebuild.
  bool write() {
    const uint64_t start = data_.offsets.at(&variable_);
    chunk_.offset = start;
    const bool written = write(*variable_.getInitializer(), 0);
    if (!chunk_.bytes.empty()) out_.chunks.push_back(std::move(chunk_));
    return written;
  }

 private:
  bool write(const Constant& value, uint64_t offset) {
    if (value.isNullValue() || isa<UndefValue>(value)) return true;
    if (const auto* array = dyn_cast<ConstantDataSequential>(&value)) {
      copy(array->getRawDataValues(), reserve(offset, array->getRawDataValues().size()));
      return true;
    }
    if (const auto* integer = dyn_cast<ConstantInt>(&value)) return write(integer->getValue(), offset);
    if (const auto* real = dyn_cast<ConstantFP>(&value))
      return write(real->getValue().bitcastToAPInt(), offset);
    if (!isa<ConstantAggregate>(value)) return writeAddress(value, offset);

    auto* record = dyn_cast<StructType>(value.getType());
    return all_of(value.operands(), [&](const Use& member) {
      const uint64_t index = member.getOperandNo();
      const uint64_t at = record != nullptr ? layout_.getStructLayout(record)->getElementOffset(index)
                                            : index * layout_.getTypeAllocSize(member->getType());
      return write(*cast<Constant>(member), offset + at);
    });
  }

  bool write(const APInt& bits, uint64_t offset) {
    const unsigned bytes = divideCeil(bits.getBitWidth(), 8);
    StoreIntToMemory(bits, reserve(offset, bytes), bytes);
    return true;
  }

  bool writeAddress(const Constant& value, uint64_t offset) {
    if (layout_.getTypeSizeInBits(value.getType()) != 64) return false;
    const Value* base = isa<PtrToIntOperator>(value) ? value.getOperand(0) : &value;
    if (!base->getType()->isPointerTy()) return false;
    APInt distance(64, 0);
    base = base->stripAndAccumulateConstantOffsets(layout_, distance, true);
    // Any function that can be called has a number by now. The others only have to differ, and not be null.
    if (const auto* function = dyn_cast<Function>(base)) {
      return write(APInt(64, 1 + std::distance(function->getParent()->begin(), function->getIterator())),
                   offset);
    }
    if (Operator::getOpcode(base) == Instruction::IntToPtr) {
      const auto* number = dyn_cast<ConstantInt>(cast<Operator>(base)->getOperand(0));
      return number != nullptr && write(number->getValue().zextOrTrunc(64) + distance, offset);
    }
    if (isa<ConstantPointerNull>(base)) return write(distance, offset);
    const auto target = data_.offsets.find(dyn_cast<GlobalVariable>(base));
    if (target == data_.offsets.end()) return false;
    out_.relocations.push_back(chunk_.offset + offset);
    return write(distance + target->second, offset);
  }

  uint8_t* reserve(uint64_t offset, uint64_t bytes) {
    chunk_.bytes.resize(std::max<uint64_t>(chunk_.bytes.size(), offset + bytes));
    return chunk_.bytes.data() + offset;
  }

  const GlobalVariable& variable_;
  const DataLayout& layout_;
  const DataOffsets& data_;
  abi::Module& out_;
  abi::DataChunk chunk_;
};

}  // namespace

DataOffsets layOutModuleData(const Module& module, abi::Module& out, Diagnostics& diagnostics) {
  const DataLayout& layout = module.getDataLayout();
  DataOffsets data;
  std::vector<const GlobalVariable*> placed;
  const auto place = [&](VariableKind kind) {
    for (const GlobalVariable& variable : module.globals()) {
      if (!variable.hasInitializer() || kindOf(variable) != kind) continue;
      const uint64_t offset = alignTo(out.dataBytes, layout.getPreferredAlign(&variable));
      const uint64_t size = layout.getTypeAllocSize(variable.getValueType());
      data.offsets[&variable] = offset;
      placed.push_back(&variable);
      if (!variable.hasLocalLinkage()) out.variables.push_back({variable.getName().str(), offset, size});
      out.dataBytes = offset + size;
    }
    out.dataBytes = alignTo(out.dataBytes, 16);
  };
  place(VariableKind::kConstant);
  // More than CUDA allows still works, as ordinary memory.
  out.constantBytes = data.constantBytes = out.dataBytes <= abi::kLargeUniformBytes ? out.dataBytes : 0;
  place(VariableKind::kGlobal);

  for (const GlobalVariable* variable : placed) {
    if (!InitializerWriter(*variable, data, out).write()) {
      diagnostics.error(module, "the initial value of '" + sourceName(*variable) + "' is not supported");
    }
  }
  return data;
}

}  // namespace vulcu::compiler
