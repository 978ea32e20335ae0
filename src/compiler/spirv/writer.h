#pragma once

#include <map>
#include <set>
#include <spirv/unified1/spirv.hpp>
#include <string>
#include <vector>

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

using Id = uint32_t;
using Words = llvm::SmallVector<uint32_t, 8>;

// Collects the sections of one SPIR-V module. Types and constants are made once.
class SpirvWriter {
 public:
  Id newId() { return nextId_++; }

  void require(spv::Capability capability) { capabilities_.insert(capability); }
  void require(spv::Capability capability, const char* extension);
  bool uses(spv::Capability capability) const { return capabilities_.contains(capability); }
  // Subgroup operations, on lanes that come together again as early as the control flow allows.
  void requireSubgroups();
  Id glsl() const { return kGlsl; }

  // Integers are unsigned, and pointers are 64-bit integers.
  Id type(llvm::Type* type);
  Id type(spv::Op op, const Words& operands);
  Id halfType();
  // Gives the SPIR-V type of an LLVM type that is opaque.
  void nameType(llvm::Type* type, Id id) { named_[type] = id; }
  Id pointerType(spv::StorageClass storage, Id pointee);
  Id constant(const llvm::Constant& value);
  Id word(uint32_t value);

  // A type, constant or variable that is not shared with any other. `type` is 0 for a type.
  Id declare(spv::Op op, Id type, const Words& operands);
  Id variable(spv::StorageClass storage, Id pointee);
  void decorate(Id target, spv::Decoration decoration, const Words& operands = {});
  // A new type of block, with this one member.
  Id blockType(Id member, bool readOnly = false);

  // Appends to the function bodies.
  void statement(spv::Op op, const Words& operands = {});
  Id compute(spv::Op op, Id type, const Words& operands, Id result = 0);

  std::vector<uint32_t> finish(Id entryPoint) const;

 private:
  static constexpr Id kGlsl = 1;

  Id shared(spv::Op op, Id type, const Words& operands);

  Id nextId_ = kGlsl + 1;
  std::set<spv::Capability> capabilities_;
  std::set<std::string> extensions_;
  std::set<Words> executionModes_;
  std::map<Words, Id> made_;
  llvm::DenseMap<llvm::Type*, Id> named_;
  Words variables_;
  std::vector<uint32_t> decorations_;
  std::vector<uint32_t> declarations_;
  std::vector<uint32_t> code_;
};

}  // namespace vulcu::compiler
