#include "compiler/memory/spill_large_arrays.h"

#include "abi/launch.h"
#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr uint64_t kMostPrivateBytes = 8 * 1024;
constexpr uint64_t kScratchAlign = 256;
constexpr StringLiteral kStackBaseName = "vulcu.stack_base";

uint64_t bytesOf(const AllocaInst* array) { return *array->getAllocationSize(array->getDataLayout()); }

// The thread's number among all of its dispatch.
Value* threadInDispatch(Builder& b) {
  Value* threads = threadsOfBlock(b);
  return b.CreateAdd(b.CreateMul(readBuiltIn(b, BuiltIn::kWorkgroupIndex), threads),
                     readBuiltIn(b, BuiltIn::kThreadIndex));
}

}  // namespace

uint64_t spillLargeArrays(Function& kernel) {
  std::vector<AllocaInst*> arrays = instructionsOf<AllocaInst>(kernel);
  stable_sort(arrays, [](auto* one, auto* other) { return bytesOf(one) > bytesOf(other); });
  uint64_t remaining = 0;
  for (const AllocaInst* array : arrays) remaining += bytesOf(array);

  uint64_t scratchBytes = 0;
  SmallVector<std::pair<AllocaInst*, uint64_t>> moved;
  for (AllocaInst* array : arrays) {
    if (remaining <= kMostPrivateBytes) break;
    moved.emplace_back(array, scratchBytes);
    scratchBytes += alignTo(bytesOf(array), kScratchAlign);
    remaining -= bytesOf(array);
  }
  std::vector<Instruction*> stacks = instructionsOf(kernel);
  erase_if(stacks, [](Instruction* at) { return !isStackBase(*at); });
  if (moved.empty() && stacks.empty()) return 0;
  // Never 0, which would mean no scratch memory. It also spreads the stacks over a cache's sets.
  scratchBytes = std::max(scratchBytes, kScratchAlign);

  Builder b(&kernel.getEntryBlock().front());
  Value* stride = b.getInt64(scratchBytes);
  if (!stacks.empty())
    stride = b.CreateAdd(b.CreateZExt(readBuiltIn(b, BuiltIn::kStackBytes), b.getInt64Ty()), stride);
  Value* offset = b.CreateMul(b.CreateZExt(threadInDispatch(b), b.getInt64Ty()), stride);
  Value* own =
      b.CreateIntToPtr(b.CreateAdd(readHeaderAddress(b, abi::kScratchAddressOffset), offset), b.getPtrTy());
  for (auto [array, start] : moved) array->replaceAllUsesWith(b.CreatePtrAdd(own, b.getInt64(start)));
  Value* stack = stacks.empty() ? nullptr : b.CreatePtrAdd(own, b.getInt64(scratchBytes));
  for (Instruction* call : stacks) replaceAndErase(*call, stack);
  for (auto [array, start] : moved) array->eraseFromParent();
  return scratchBytes;
}

Value* createStackBase(IRBuilderBase& builder) {
  return createPureCall(builder, kStackBaseName, builder.getPtrTy());
}

bool isStackBase(const Instruction& instruction) { return isCallOf(instruction, kStackBaseName); }

}  // namespace vulcu::compiler
