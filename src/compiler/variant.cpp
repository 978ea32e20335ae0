// The late half of the pipeline: from an optimized kernel to SPIR-V, once for each kind of device.
#include "compiler/variant.h"

#include <llvm/IR/Verifier.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/double_use.h"
#include "compiler/images/lower.h"
#include "compiler/ir/ops.h"
#include "compiler/matrices/choose_code.h"
#include "compiler/matrices/join.h"
#include "compiler/matrices/unroll_loops.h"
#include "compiler/memory/guard_loads.h"
#include "compiler/memory/lock_shared_atomics.h"
#include "compiler/memory/lower_addresses.h"
#include "compiler/memory/spill_shared.h"
#include "compiler/optimize/llvm_passes.h"
#include "compiler/passes/contract_fma.h"
#include "compiler/passes/expand_math.h"
#include "compiler/passes/failures.h"
#include "compiler/passes/keep_rounding.h"
#include "compiler/passes/lane_primitives.h"
#include "compiler/passes/legalize_integers.h"
#include "compiler/passes/lower_atomics.h"
#include "compiler/passes/lower_division.h"
#include "compiler/passes/lower_intrinsics.h"
#include "compiler/passes/lower_operations.h"
#include "compiler/passes/lower_votes.h"
#include "compiler/passes/narrow_barriers.h"
#include "compiler/passes/offer_steady_words.h"
#include "compiler/passes/scalarize.h"
#include "compiler/passes/services.h"
#include "compiler/spirv/print.h"
#include "compiler/structurize/break_long_chains.h"
#include "compiler/structurize/canonical_flow.h"
#include "compiler/structurize/flatten_short_loads.h"
#include "compiler/tuning.h"
#include "compiler/warps/escort_leavers.h"
#include "compiler/warps/lower_calls.h"
#include "compiler/warps/patient_spins.h"
#include "compiler/warps/rounds.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// A variant for every mix of features would be too many. These keep the fused fma apart from the rest, since
// without it exact division and math cost many times more.
constexpr abi::Features kPortable =
    abi::kAllFeatures & ~(abi::kSaturatingConversions | abi::kAccurateExp2 | abi::kDoubleAtomicAdd |
                          abi::kWholeWarpRows | abi::kWarpProgress | abi::kExitsReleaseBarriers);
constexpr abi::Features kNarrow = kPortable & ~abi::kNativeWarps;
constexpr auto kTiers = std::to_array<abi::Features>(
    {abi::kAllFeatures, abi::kAllFeatures & ~abi::kWholeWarpRows, kPortable | abi::kWholeWarpRows,
     (kPortable | abi::kWholeWarpRows) & ~abi::kHalfMatrices, kPortable, kNarrow,
     kNarrow & ~abi::kSharedInt64Atomics, abi::kFusedFma, kNarrow & ~abi::kFusedFma, 0});
// No variant does without these, if the kernel uses them.
constexpr abi::Features kIrreplaceable = abi::kFloat64 | abi::kInt64Atomics | abi::kShaderClock |
                                         abi::kBlockProgress | abi::kTextures | abi::kSurfaces |
                                         abi::kSubgroupOperations | abi::kRayQueries;

// CUDA's limits.
constexpr uint64_t kMostPrivateBytes = 512 * 1024;
constexpr uint64_t kMostSharedBytes = 256 * 1024;

// Lowers copies of a kernel and of the functions that it calls, and removes them again.
class VariantCompiler {
 public:
  VariantCompiler(abi::Features available, Diagnostics& diagnostics)
      : features_(available), diagnostics_(diagnostics) {}

  ~VariantCompiler() {
    for (auto [original, copy] : copies_) copy->dropAllReferences();
    for (auto [original, copy] : copies_) copy->eraseFromParent();
  }

  abi::Variant compile(Function& original, const DataOffsets& data, abi::Kernel& description) {
    Function& kernel = copyOf(original);
    lowerValues(kernel);
    if (!diagnostics_.empty()) return {};
    markHiddenMeetings(kernel, features_);
    const uint64_t sharedScratchBytes =
        spillShared(kernel, mostBytesForMeetings(kernel, description), features_);
    lowerAtomics(kernel, features_);
    lowerVotes(kernel);

    // Making the flow reducible can move a barrier into a loop, so it comes before the question is asked.
    canonicalizeFlow(kernel);
    lockSharedAtomics(kernel, features_);
    MeetingPlan meetings = planMeetingsAndEndFailures(kernel, features_);
    if (meetings.drifts && gatherLanesAtMatrices(kernel)) meetings = planMeetings(kernel, features_);
    if (meetings.drifts && isOn(Tuning::kPatientSpins, kernel)) tryBeforeYielding(kernel);
    planLanePrimitives(kernel, meetings.drifts, features_, diagnostics_);
    MemoryUse memory = lowerMemory(kernel, description.argumentBytes, data, features_, meetings.drifts);
    checkSizes(kernel, memory);
    description.staticSharedBytes =
        std::max<uint32_t>(description.staticSharedBytes, memory.staticSharedBytes);
    description.localBytes =
        std::max<uint32_t>(description.localBytes, memory.privateBytes + memory.scratchBytes);
    description.scratchBytes = std::max<uint32_t>(description.scratchBytes, memory.scratchBytes);
    lowerWarpCalls(kernel, meetings, memory);
    runPasses(kernel, "early-cse,adce");  // neither brings back what has been lowered
    if (meetings.inRounds &&
        (meetings.drifts || !isOn(Tuning::kBarrierRows, kernel) || !escortLeavers(kernel))) {
      runInRounds(kernel, memory);
    } else {
      if (isOn(Tuning::kNarrowBarriers, kernel)) narrowBarriers(kernel);
      runStretchesInRounds(kernel, memory);
    }
    guardSubgroupBarriers(kernel);
    planImages(kernel, features_);  // while the loads of objects still look uniform
    guardLoads(kernel);
    keepRounding(kernel);
    std::vector<uint32_t> steadyWords;
    if (!memory.argumentsInMemory) steadyWords = offerSteadyWords(kernel, description);
    finish(kernel);
    if (!diagnostics_.empty()) return {};

    PrintedKernel printed = printSpirv(kernel, structure_, memory, diagnostics_);
    if (diagnostics_.empty()) reportFault(kernel, validateSpirv(printed.words));
    if (printed.usesDoubles) description.doubleUse = findDoubleUse(kernel);
    return {features_.used() | (printed.usesDoubles ? abi::kFloat64 : 0U) |
                (printed.usesClock ? abi::kShaderClock : 0U),
            memory.argumentsInMemory,
            memory.constantWords != 0,
            std::move(printed.words),
            memory.reservedSharedBytes,
            memory.reservedSharedBytesPerThread,
            static_cast<uint32_t>(sharedScratchBytes),
            static_cast<uint32_t>(sharedScratchBytes != 0 ? memory.staticSharedBytes : 0),
            std::move(steadyWords)};
  }

 private:
  Function& copyOf(Function& original) {
    ValueToValueMapTy map;
    Function* copy = copies_[&original] = CloneFunction(&original, map);
    copy->setName(original.getName() + ".copy");  // see sourceName
    return *copy;
  }

  // Afterwards every value is a scalar of a legal type, but for vector loads and stores.
  void lowerValues(Function& function) {
    const bool hadMatrices = expandMatrices(function, features_) ||
                             (isOn(Tuning::kUnrolling, function) && unrollMatrixLoops(function));
    const bool hadImages = expandImageRoutines(function);
    if (hadImages) scalarize(function, diagnostics_);
    if (expandMath(function, features_) || hadMatrices || hadImages) {
      runPasses(function,
                "sroa,instcombine<no-verify-fixpoint>,simplifycfg,early-cse,loop-mssa(licm),simplifycfg");
      // The optimizer may have recognised an intrinsic in the expansions.
      expandMath(function, features_);
      scalarize(function, diagnostics_);
    }
    contractFma(function);
    lowerDivision(function);  // before intrinsics: the long division counts leading zeros
    lowerIntrinsics(function);
    scalarize(function, diagnostics_);  // the pairs that overflow tests return
    dropUnusedClockReads(function);
    runPasses(function, "lower-switch");
    expandConstantExpressions(function);
    legalizeIntegers(function, diagnostics_);
  }

  void finish(Function& function) {
    expandConstantExpressions(function);
    lowerOperations(function);
    Structure structure = structurize(function, diagnostics_);
    if (isOn(Tuning::kPredicatedLoads, function)) flattenShortLoads(structure);
    if (isKernel(function) && isOn(Tuning::kChainBreaks, function)) breakLongChains(function, structure);
    structure_.insert_range(structure);
    joinMatrices(function);
    std::string problem;
    raw_string_ostream out(problem);
    verifyFunction(function, &out);
    // The printer would take it for 0.
    for (Instruction* instruction : instructionsOf(function)) {
      if (any_of(instruction->operand_values(), IsaPred<GlobalVariable>))
        out << "an address is left in " << *instruction;
    }
    reportFault(function, problem);

    for (CallInst* call : instructionsOf<CallInst>(function)) {
      Function* callee = call->getCalledFunction();
      if (callee->isDeclaration()) continue;
      if (!copies_.contains(callee)) {
        Function& copy = copyOf(*callee);
        scalarize(copy, diagnostics_);
        lowerValues(copy);
        finish(copy);
      }
      call->setCalledFunction(copies_[callee]);
    }
  }

  void checkSizes(const Function& kernel, const MemoryUse& memory) {
    const auto check = [&](const char* what, uint64_t bytes, uint64_t limit) {
      if (bytes > limit)
        diagnostics_.error(
            kernel, Twine(what) + " take " + Twine(bytes) + " bytes, and the limit is " + Twine(limit));
    };
    check("each thread's local arrays", memory.privateBytes + memory.scratchBytes, kMostPrivateBytes);
    check("the shared variables", memory.staticSharedBytes, kMostSharedBytes);
  }

  void reportFault(const Function& function, const std::string& problem) {
    if (!problem.empty())
      diagnostics_.error(function, "internal error in vulcc, please report it: " + problem);
  }

  FeatureUse features_;
  Diagnostics& diagnostics_;
  DenseMap<Function*, Function*> copies_;
  Structure structure_;
};

}  // namespace

void compileVariants(Function& kernel, const DataOffsets& data, abi::Kernel& description,
                     Diagnostics& diagnostics) {
  description.usesStack = readsBuiltIn(kernel, BuiltIn::kStackBytes);
  description.syncsGrid = readsBuiltIn(kernel, BuiltIn::kCooperative);
  for (const abi::Features tier : kTiers) {
    const auto serves = [&](const abi::Variant& variant) {
      return (variant.needs & ~(tier | kIrreplaceable)) == 0;
    };
    if (any_of(description.variants, serves)) continue;
    description.variants.push_back(VariantCompiler(tier, diagnostics).compile(kernel, data, description));
  }
}

}  // namespace vulcu::compiler
