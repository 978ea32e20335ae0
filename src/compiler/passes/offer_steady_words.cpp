#include "compiler/passes/offer_steady_words.h"

#include "abi/launch.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// Any of them may decide which path is taken.
constexpr uint32_t kAllWords = (1U << abi::kMostSteadyWords) - 1;

std::optional<uint32_t> integerWordOf(const Instruction& instruction, const abi::Kernel& description) {
  const auto* load = dyn_cast<LoadInst>(&instruction);
  const std::optional<Element> element =
      load != nullptr ? asElement(*load->getPointerOperand()) : std::nullopt;
  if (!element || element->space != Space::kPush || !isa<ConstantInt>(element->index) ||
      !load->getType()->isIntegerTy(32))
    return std::nullopt;
  const uint64_t offset = cast<ConstantInt>(element->index)->getZExtValue() * 4 - sizeof(abi::LaunchHeader);
  const auto covers = [&](const abi::Argument& argument) {
    return argument.kind == abi::ArgumentKind::kInteger && offset >= alignDown(argument.offset, 4) &&
           offset < argument.offset + argument.size;
  };
  return any_of(description.arguments, covers) ? std::optional<uint32_t>(offset) : std::nullopt;
}

bool isProduct(const Instruction& instruction) {
  const Intrinsic::ID id = intrinsicOf(instruction);
  return instruction.getOpcode() == Instruction::FMul || id == Intrinsic::fma || id == Intrinsic::fmuladd ||
         calledAfter(instruction, "__spirv_Fma_");
}

// Sums and conversions to float round in one way. A product by 1 or a difference with 0 may vanish, and with
// it the flushing of a denormal.
SmallVector<Value*, 2> operandsThatMustNotFold(Instruction& instruction) {
  if (instruction.getOpcode() == Instruction::FSub) return {instruction.getOperand(1)};
  if (isProduct(instruction)) return {instruction.getOperand(0), instruction.getOperand(1)};
  if (is_contained({Instruction::FPToSI, Instruction::FPToUI, Instruction::FPTrunc}, instruction.getOpcode()))
    return SmallVector<Value*, 2>(instruction.operand_values());
  auto* call = dyn_cast<CallInst>(&instruction);
  if (call == nullptr) return {};
  const Intrinsic::ID id = intrinsicOf(*call);
  for (const char* exact : {"__spirv_NMin", "__spirv_NMax", "__spirv_FMin", "__spirv_FMax"}) {
    if (calledAfter(*call, exact)) return {};
  }
  SmallVector<Value*, 2> operands;
  for (Value* operand : call->args()) {
    if (!call->getCalledFunction()->isDeclaration() ||
        (operand->getType()->isFPOrFPVectorTy() && id != Intrinsic::fabs))
      operands.push_back(operand);
  }
  return operands;
}

// Finds the words that can make each value constant.
class Folding {
 public:
  Folding(Function& kernel, const DenseMap<Value*, uint32_t>& bitOfLoad)
      : dominators_(kernel), bitOfLoad_(bitOfLoad) {
    std::vector<Instruction*> pending = instructionsOf(kernel);
    std::ranges::reverse(pending);
    DenseMap<Value*, SmallVector<Instruction*>> steered;
    for (PHINode* phi : instructionsOf<PHINode>(kernel)) steered[choiceOf(*phi)].push_back(phi);
    while (!pending.empty()) {
      Instruction* instruction = pending.back();
      pending.pop_back();
      const State before = of(instruction), now = derive(*instruction);
      const State after{before.varies && now.varies, before.words | now.words,
                        before.onlyZero && now.onlyZero};
      if (after == before) continue;
      states_[instruction] = after;
      for (User* user : instruction->users()) pending.push_back(cast<Instruction>(user));
      append_range(pending, steered.lookup(instruction));
    }
  }

  uint32_t wordsThatFix(Value* value) const { return of(value).words; }
  bool isFixedOnlyAtZero(Value* value) const { return of(value).onlyZero; }

 private:
  struct State {
    bool varies = true;  // whatever the words are
    uint32_t words = 0;
    bool onlyZero = varies;  // as a sum that starts from it

    bool operator==(const State&) const = default;
  };

  State of(Value* value) const {
    if (isa<Instruction>(value)) return states_.lookup(value);
    return {.varies = false, .onlyZero = match(value, PatternMatch::m_AnyZeroFP())};
  }

  template <typename Values>
  bool areOnlyZero(const Values& values) const {
    return all_of(values, [&](Value* value) { return of(value).onlyZero; });
  }

  // The condition that picks among the values of a phi, if one alone does.
  Value* choiceOf(PHINode& phi) const {
    const DomTreeNode* node = dominators_.getNode(phi.getParent());
    if (node == nullptr) return nullptr;
    const BasicBlock* fork = node->getIDom()->getBlock();
    const auto isArm = [&](const BasicBlock* from) {
      return from == fork || (from->getSinglePredecessor() == fork && from->getSingleSuccessor() != nullptr);
    };
    if (!all_of(phi.blocks(), isArm)) return nullptr;
    const auto* branch = dyn_cast<BranchInst>(fork->getTerminator());
    return branch != nullptr && branch->isConditional() ? branch->getCondition() : nullptr;
  }

  template <typename Values>
  State ofChoice(Value* condition, const Values& choices, uint32_t wordsOfChoice) const {
    if (all_of(choices, [&](Value* choice) { return of(choice).varies; })) return {};
    uint32_t words = 0;
    for (Value* choice : choices) words |= of(choice).words;
    if (condition != nullptr && of(condition).varies) return {words == 0, words};
    return {false, words | wordsOfChoice, areOnlyZero(choices)};
  }

  State derive(Instruction& instruction) const {
    if (const uint32_t bit = bitOfLoad_.lookup(&instruction)) return {false, bit};
    if (const Use* address = addressOf(instruction)) {
      const std::optional<Element> element = asElement(**address);
      return element && element->space == Space::kPrivate ? State{false, kAllWords} : State();
    }
    if (auto* phi = dyn_cast<PHINode>(&instruction))
      return ofChoice(choiceOf(*phi), phi->incoming_values(), kAllWords);
    if (auto* choice = dyn_cast<SelectInst>(&instruction)) {
      return ofChoice(choice->getCondition(), std::array{choice->getTrueValue(), choice->getFalseValue()},
                      of(choice->getCondition()).words);
    }
    // LLVM numbers the x, y and z forms one after the other.
    const Intrinsic::ID id = intrinsicOf(instruction);
    if (id - Intrinsic::nvvm_read_ptx_sreg_tid_x < 3 || id - Intrinsic::nvvm_read_ptx_sreg_ctaid_x < 3)
      return {};

    State state{.varies = false};
    for (Value* operand : instruction.operand_values())
      state = {state.varies || of(operand).varies, state.words | of(operand).words};
    // No float hides another, since that may be a NaN; but an integer may, as in a product by 0.
    const bool keepsAll =
        instruction.getType()->isFPOrFPVectorTy() || isa<FCmpInst>(instruction) ||
        is_contained({Instruction::Add, Instruction::Sub, Instruction::Xor}, instruction.getOpcode());
    return state.varies && (keepsAll || state.words == 0)
               ? State()
               : State{false, state.words,
                       instruction.getOpcode() == Instruction::FAdd &&
                           areOnlyZero(instruction.operand_values())};
  }

  DominatorTree dominators_;
  const DenseMap<Value*, uint32_t>& bitOfLoad_;
  DenseMap<Value*, State> states_;
};

void offer(LoadInst& load, uint32_t number) {
  const SmallVector<Use*> uses(make_pointer_range(load.uses()));
  Builder b(load.getNextNode());
  Value* isBuiltIn = b.CreateIsNotNull(b.CreateAnd(readBuiltIn(b, BuiltIn::kSteadyWords), 1U << number));
  Value* word = b.CreateSelect(isBuiltIn,
                               readBuiltIn(b, static_cast<BuiltIn>(abi::kFirstSteadySpecId + number)), &load);
  for (Use* use : uses) use->set(word);
}

}  // namespace

std::vector<uint32_t> offerSteadyWords(Function& kernel, const abi::Kernel& description) {
  SmallMapVector<uint32_t, SmallVector<LoadInst*, 1>, 8> loadsOfWord;
  for (LoadInst* load : instructionsOf<LoadInst>(kernel)) {
    const std::optional<uint32_t> word = integerWordOf(*load, description);
    if (word && (loadsOfWord.size() < abi::kMostSteadyWords || loadsOfWord.contains(*word)))
      loadsOfWord[*word].push_back(load);
  }
  if (loadsOfWord.empty()) return {};
  DenseMap<Value*, uint32_t> bitOfLoad;
  for (auto [number, word] : enumerate(loadsOfWord)) {
    for (LoadInst* load : word.second) bitOfLoad[load] = 1U << number;
  }

  const Folding folding(kernel, bitOfLoad);
  uint32_t unsafe = 0;
  for (Instruction& instruction : instructions(kernel)) {
    for (Value* operand : operandsThatMustNotFold(instruction)) {
      if (!isProduct(instruction) || !folding.isFixedOnlyAtZero(operand))
        unsafe |= folding.wordsThatFix(operand);
    }
  }
  std::vector<uint32_t> offered;
  for (const auto& [offset, loads] : loadsOfWord) {
    if ((bitOfLoad[loads.front()] & unsafe) != 0) continue;
    for (LoadInst* load : loads) offer(*load, offered.size());
    offered.push_back(offset);
  }
  return offered;
}

}  // namespace vulcu::compiler
