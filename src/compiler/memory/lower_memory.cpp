#include "compiler/memory/lower_memory.h"

#include "abi/launch.h"
#include "compiler/ir/bit_string.h"
#include "compiler/matrices/calls.h"
#include "compiler/memory/element_index.h"
#include "compiler/memory/lock_shared_atomics.h"
#include "compiler/memory/lower_addresses.h"
#include "compiler/memory/place_accesses.h"
#include "compiler/memory/spill_large_arrays.h"
#include "compiler/memory/spill_shared.h"
#include "compiler/memory/split_access.h"
#include "compiler/optimize/llvm_passes.h"
#include "compiler/tuning.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

constexpr uint64_t kWidestPrivateElement = 8;

class MemoryLowering {
 public:
  MemoryLowering(Function& kernel, const DataOffsets& data, FeatureUse& features)
      : kernel_(kernel), data_(data), features_(features) {}

  MemoryUse run(uint32_t argumentBytes, bool threadsDrift) {
    expandConstantExpressions(kernel_);
    use_.scratchBytes = spillLargeArrays(kernel_);
    const std::vector<AllocaInst*> arrays = instructionsOf<AllocaInst>(kernel_);
    Origins tracer(kernel_);
    for (Instruction& instruction : instructions(kernel_)) {
      if (const Use* address = addressOf(instruction); address != nullptr && !asElement(**address)) {
        accesses_.push_back(&instruction);
        origins_.push_back(tracer.of(*address));
        origins_.back().shared &= !avoidsShared(instruction);
      }
      if (Use* matrix = matrixAddressOf(instruction); matrix != nullptr && tracer.of(*matrix).shared) {
        sharedMatrices_.push_back(matrix);
      }
    }
    divergence_ = findDivergence(kernel_);
    if (threadsDrift) distrustLoopCounters();
    use_.argumentsInMemory = use_.scratchBytes != 0 || hasSpilledShared(kernel_) ||
                             tracer.argumentsEscape() || !canPushArguments(argumentBytes);
    use_.pushWords = divideCeil(sizeof(abi::LaunchHeader) + (use_.argumentsInMemory ? 16 : argumentBytes), 4);

    const Frame frame(kernel_, data_, origins_);
    ElementIndexer indexer(kernel_, frame);
    std::vector<PlacedAccess> placed;
    for (auto [access, origin] : zip(accesses_, origins_)) append_range(placed, place(*access, origin));
    createPrivateStorage(frame, placed);
    for (const PlacedAccess& access : placed) lower(access, frame, indexer);
    for (Use* matrix : sharedMatrices_) {
      const Offset offset = indexer.offsetOf(*matrix);
      Builder b(cast<Instruction>(matrix->getUser()));
      matrix->set(createElement(b, {Space::kShared, indexer.index(b, offset, 0, 4)}));
    }

    expandConstantExpressions(kernel_);
    lowerAddresses(kernel_, frame, arrays, data_, use_.argumentsInMemory);
    use_.staticSharedBytes = frame.staticSharedBytes();
    use_.privateBytes = frame.privateBytes();
    return use_;
  }

 private:
  void distrustLoopCounters() {
    for (Instruction* access : accesses_) {
      APInt offset(64, 0);
      const Value* base =
          addressOf(*access)->get()->stripAndAccumulateConstantOffsets(kernel_.getDataLayout(), offset, true);
      if (!isa<GlobalVariable>(base)) {
        divergence_.addresses.insert(access);
      }
    }
  }

  // Push constants and uniform buffers are fast, or even allowed, only where all threads read one address.
  bool isUniformRead(Instruction& access, const Origin& origin, bool Origin::* space) const {
    const auto* load = dyn_cast<LoadInst>(&access);
    return origin.only(space) && load != nullptr && load->isSimple() && !divergence_.addresses.contains(load);
  }

  bool canPushArguments(uint32_t argumentBytes) {
    for (auto [access, origin] : zip(accesses_, origins_)) {
      if (origin.arguments && !isUniformRead(*access, origin, &Origin::arguments)) return false;
    }
    const size_t bytes = sizeof(abi::LaunchHeader) + argumentBytes;
    return bytes <= abi::kFloorPushBytes ||
           (bytes <= abi::kLargePushBytes && features_.take(abi::kLargePushConstants));
  }

  SmallVector<PlacedAccess, 3> place(Instruction& access, const Origin& origin) {
    if (origin.arguments && !use_.argumentsInMemory) return {{&access, Space::kPush}};
    if (isUniformRead(access, origin, &Origin::constant) && data_.constantBytes != 0 &&
        isOn(Tuning::kUniformConstants, kernel_) &&
        (data_.constantBytes <= abi::kFloorUniformBytes || features_.take(abi::kLargeUniformBuffer))) {
      use_.constantWords = data_.constantBytes / 4;
      return {{&access, Space::kConstant}};
    }
    const auto* variable = dyn_cast<GlobalVariable>(getUnderlyingObject(*addressOf(access)));
    if (isa<LoadInst>(access) && !synchronizes(access) && variable != nullptr && variable->isConstant()) {
      access.setMetadata(LLVMContext::MD_invariant_load, MDNode::get(kernel_.getContext(), {}));
    }
    return placeAccess(access, origin);
  }

  // SPIR-V cannot view a private array as another type, so its elements are as small as its smallest access.
  void createPrivateStorage(const Frame& frame, ArrayRef<PlacedAccess> placed) {
    std::vector<uint64_t> elementBytes(frame.storages().size(), kWidestPrivateElement);
    for (const PlacedAccess& access : placed) {
      if (access.space != Space::kPrivate) continue;
      uint64_t& bytes = elementBytes[frame.storageOf(*access.array)];
      const bool wideLanes = laneBits(getLoadStoreType(access.instruction)) == 64;
      bytes = pieceSizes(*access.instruction, wideLanes ? bytes : std::min<uint64_t>(bytes, 4)).back();
    }
    Builder b(&kernel_.getEntryBlock().front());
    for (auto [storage, bytes] : zip(frame.storages(), elementBytes)) {
      privateStorage_.push_back(
          b.CreateAlloca(ArrayType::get(b.getIntNTy(bytes * 8), storage.bytes / bytes)));
    }
  }

  void lower(const PlacedAccess& access, const Frame& frame, ElementIndexer& indexer) {
    Instruction& instruction = *access.instruction;
    Value* pointer = *addressOf(instruction);
    if (access.space == Space::kGlobal) {
      if (isWideAtomic(instruction)) features_.require(abi::kInt64Atomics);
      const auto locate = [&](Builder& b, uint64_t extra, uint64_t) {
        return b.CreatePtrAdd(pointer, b.getInt64(extra));
      };
      if (isa<LoadInst, StoreInst>(instruction)) splitAccess(instruction, {.locate = locate});
      return;
    }

    Offset offset;
    if (access.byValue) {
      Builder b(&instruction);
      offset.terms[b.CreateTrunc(b.CreatePtrToInt(pointer, b.getInt64Ty()), b.getInt32Ty())] = 1;
    } else {
      offset = indexer.offsetOf(pointer);
    }
    AllocaInst* storage = nullptr;
    const auto locate = [&](Builder& b, uint64_t extra, uint64_t bytes) {
      Value* index = indexer.index(b, offset, extra, std::max<uint64_t>(bytes, 1));
      return bytes == 0 ? index : createElement(b, {access.space, index, storage});
    };
    AccessRules rules{.widest = 4, .wordsOnly = true, .locate = locate};
    if (access.space == Space::kPush) offset.constant += sizeof(abi::LaunchHeader);
    if (access.space == Space::kPrivate) {
      storage = privateStorage_[frame.storageOf(*access.array)];
      offset.constant -= frame.storages()[frame.storageOf(*access.array)].start;
      rules = {storage->getAllocatedType()->getArrayElementType()->getIntegerBitWidth() / 8, false, locate};
    }
    const auto isWord = [](uint64_t bytes) { return bytes == 4; };
    if (access.space == Space::kShared && !all_of(pieceSizes(instruction, 16), isWord) &&
        features_.take(abi::kExplicitSharedLayout)) {
      rules = {.locate = locate};
    }

    if (isa<LoadInst, StoreInst>(instruction)) return splitAccess(instruction, rules);
    Builder b(&instruction);
    addressOf(instruction)->set(locate(b, 0, pieceSizes(instruction, 16).front()));
  }

  Function& kernel_;
  const DataOffsets& data_;
  FeatureUse& features_;
  std::vector<Instruction*> accesses_;
  std::vector<Origin> origins_;
  std::vector<Use*> sharedMatrices_;  // the addresses of matrix primitives
  Divergence divergence_;
  std::vector<AllocaInst*> privateStorage_;
  MemoryUse use_;
};

}  // namespace

MemoryUse lowerMemory(Function& kernel, uint32_t argumentBytes, const DataOffsets& data, FeatureUse& features,
                      bool threadsDrift) {
  return MemoryLowering(kernel, data, features).run(argumentBytes, threadsDrift);
}

}  // namespace vulcu::compiler
