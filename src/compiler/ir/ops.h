// The vocabulary that the passes and the SPIR-V printer share, on top of LLVM's own.
#pragma once

#include <optional>
#include <vector>

#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Builds before an instruction, with its source position, and folds what it can.
struct Builder : llvm::IRBuilder<llvm::InstSimplifyFolder> {
  explicit Builder(llvm::Instruction* before);
};

// Holds the place of a phi or select whose operands are not known yet. Builder would draw conclusions from an
// unfinished one, such as that a phi without operands is never zero.
llvm::Instruction* createStandIn(llvm::Type* type, llvm::Instruction& original);

// Where a variable lives. All are in LLVM's address space 0, so that the optimizer sees through every use.
enum class VariableKind { kGlobal, kConstant, kShared, kDynamicShared, kArguments };
VariableKind kindOf(const llvm::GlobalVariable& variable);
void setKind(llvm::GlobalVariable& variable, VariableKind kind);
bool isShared(const llvm::GlobalVariable& variable);

// Declares a variable that has a place in memory but no contents.
llvm::GlobalVariable* declareVariable(llvm::Module& module, const llvm::Twine& name, VariableKind kind,
                                      llvm::Type* type, llvm::Align align);

// The high word of a 64-bit pointer into shared or private memory. No device address looks like these.
inline constexpr uint32_t kSharedTag = 0x5A000000;
inline constexpr uint32_t kPrivateTag = 0x5B000000;

enum class Space { kGlobal, kShared, kPrivate, kConstant, kPush };

// The pointer operand of an access outside global memory, once memory is lowered. The index counts elements
// of the accessed type.
struct Element {
  Space space;
  llvm::Value* index;
  llvm::AllocaInst* array = nullptr;  // for private memory
};
llvm::Value* createElement(llvm::IRBuilderBase& builder, const Element& element);
std::optional<Element> asElement(const llvm::Value& pointer);

// Reads from the push constants, by byte offset.
llvm::Value* readHeaderWord(llvm::IRBuilderBase& builder, size_t offset);
llvm::Value* readHeaderAddress(llvm::IRBuilderBase& builder, size_t offset);

// 32-bit values that Vulkan gives and CUDA has no register for. The indices count within one dispatch or
// block.
enum class BuiltIn {
  kSubgroupLane,
  kThreadIndex,
  kWorkgroupIndex,
  kWorkgroupsX,
  kWorkgroupsY,
  kWorkgroupsZ,
  // The specialization constants of these names.
  kGuardLoads,
  kSharedBytes,
  kWarpLanes,
  kWarpOfSubgroupBits,
  kStackBytes,
  kCooperative,
  kIndirect,
  kSteadyWords,
  // From here on, a value is the id of an argument's specialization constant.
  kFirstArgument = 16,
};
llvm::Value* readBuiltIn(llvm::IRBuilderBase& builder, BuiltIn which);
std::optional<BuiltIn> asBuiltIn(const llvm::Value& value);
bool readsBuiltIn(const llvm::Function& function, BuiltIn which);
llvm::Value* threadsOfBlock(llvm::IRBuilderBase& builder);

// A function named kPrimitivePrefix + "Floor_f32" stands for that SPIR-V instruction.
inline constexpr llvm::StringLiteral kPrimitivePrefix = "__spirv_";

// Calls of the primitives of vulcu/subgroup.hpp and vulcu/rays.hpp. Their results differ from lane to lane.
inline constexpr llvm::StringLiteral kLanePrefix = "__spirv_Lane";
inline constexpr llvm::StringLiteral kRayPrefix = "__spirv_Ray";

// Calls the function of that name. If the module lacks it, it is declared with the types of the operands.
llvm::CallInst* createCall(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                           llvm::ArrayRef<llvm::Value*> operands = {});
// The same for a function that only gives a value, so that its calls may be moved, merged and dropped.
llvm::CallInst* createPureCall(llvm::IRBuilderBase& builder, const llvm::Twine& name, llvm::Type* result,
                               llvm::ArrayRef<llvm::Value*> operands = {});
// The calls of a function that the module only declares.
std::vector<llvm::CallInst*> callsOf(llvm::Module& module, llvm::StringRef name);

// The rest of the name, if the value is a call of a function with that prefix.
std::optional<llvm::StringRef> calledAfter(const llvm::Value& value, llvm::StringRef prefix);

bool isCallOf(const llvm::Value& value, llvm::StringRef function);

bool isKernel(const llvm::Function& function);

// __syncthreads, and its forms that also vote.
bool isBarrier(const llvm::Instruction& instruction);
llvm::CallInst* createBarrier(llvm::IRBuilderBase& builder);

// A barrier that need not order global memory.
void setSharedOnly(llvm::Instruction& barrier);
bool isSharedOnly(const llvm::Instruction& barrier);

// A function that is never reached, and that a driver must take to have an effect. It orders nothing.
inline constexpr llvm::StringLiteral kChainBreak = "vulcu.chain_break";

// Whether the instruction can order memory accesses between threads.
bool synchronizes(const llvm::Instruction& instruction);

// The scope of atomics and fences that reach only the thread block.
llvm::SyncScope::ID blockScope(llvm::LLVMContext& context);

// The address operand of a load, store or atomic; null for anything else.
llvm::Use* addressOf(llvm::Instruction& instruction);

// The intrinsic that an instruction calls, or not_intrinsic.
llvm::Intrinsic::ID intrinsicOf(const llvm::Instruction& instruction);

// A snapshot, so that the caller can change the function as it goes.
template <typename T = llvm::Instruction>
std::vector<T*> instructionsOf(llvm::Function& function) {
  std::vector<T*> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    if (auto* match = llvm::dyn_cast<T>(&instruction)) found.push_back(match);
  }
  return found;
}

void replaceAndErase(llvm::Instruction& instruction, llvm::Value* replacement);

}  // namespace vulcu::compiler
