#include "compiler/footprint/value_ranges.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;
using namespace PatternMatch;
using enum abi::TermKind;

// For each address, so that the time grows no faster than the kernel.
constexpr int kMostVisits = 256;
constexpr size_t kMostGuards = 32;
constexpr int kMostDominators = 64;

unsigned bitsOf(const Value* value) {
  return value->getType()->isPointerTy() ? 64 : value->getType()->getIntegerBitWidth();
}

bool limitsFromAbove(CmpInst::Predicate predicate) {
  return ICmpInst::isLT(predicate) || ICmpInst::isLE(predicate);
}

}  // namespace

ValueRanges::Number ValueRanges::add(const abi::Term& term) {
  if (const auto known = find(terms_, term); known != terms_.end()) return known - terms_.begin();
  if (terms_.size() == abi::Footprint::kMostTerms) return std::nullopt;
  terms_.push_back(term);
  return terms_.size() - 1;
}

ValueRanges::Number ValueRanges::join(abi::TermKind kind, Number left, Number right) {
  return left && right ? add({kind, *left, *right}) : std::nullopt;
}

ValueRanges::Number ValueRanges::within(Number term, int64_t least, int64_t most) {
  return term ? add({kWithin, *term, *term, least, most}) : std::nullopt;
}

ValueRanges::Number ValueRanges::exact(Number term, const Value* value, bool isSigned) {
  const unsigned bits = bitsOf(value);
  if (isSigned) return bits == 64 ? term : within(term, minIntN(bits), maxIntN(bits));
  return within(term, 0, static_cast<int64_t>(maxUIntN(std::min(bits, 63U))));
}

void ValueRanges::addGuards(Value* condition, bool holds, Guards& guards) {
  Value* left = nullptr;
  Value* right = nullptr;
  if (guards.size() >= kMostGuards) return;
  if (holds ? match(condition, m_LogicalAnd(m_Value(left), m_Value(right)))
            : match(condition, m_LogicalOr(m_Value(left), m_Value(right)))) {
    guards.push_back({});  // counts the step
    addGuards(left, holds, guards);
    addGuards(right, holds, guards);
  } else if (auto* test = dyn_cast<ICmpInst>(condition); test != nullptr && test->isRelational()) {
    const CmpInst::Predicate predicate = holds ? test->getPredicate() : test->getInversePredicate();
    guards.push_back({test->getOperand(0), predicate, test->getOperand(1)});
    guards.push_back({test->getOperand(1), CmpInst::getSwappedPredicate(predicate), test->getOperand(0)});
  }
}

void ValueRanges::addGuards(BasicBlock* from, BasicBlock* to, Guards& guards) {
  auto* branch = dyn_cast<BranchInst>(from->getTerminator());
  if (branch != nullptr && branch->isConditional() && branch->getSuccessor(0) != branch->getSuccessor(1))
    addGuards(branch->getCondition(), branch->getSuccessor(0) == to, guards);
}

ValueRanges::Number ValueRanges::at(Value* value, BasicBlock* place) {
  Guards guards;
  const DomTreeNode* node = dominators_.getNode(place);
  for (int step = 0; node != nullptr && step < kMostDominators; ++step, node = node->getIDom()) {
    if (BasicBlock* before = node->getBlock()->getSinglePredecessor())
      addGuards(before, node->getBlock(), guards);
  }
  visitsLeft_ = kMostVisits;
  return of(value, guards);
}

// The last value that passes the guard.
ValueRanges::Number ValueRanges::limitOf(const Guard& guard) {
  const Number bound = exact(of(guard.bound, {}), guard.bound, CmpInst::isSigned(guard.predicate));
  if (!bound || !CmpInst::isStrictPredicate(guard.predicate)) return bound;
  return join(kSum, bound, number(limitsFromAbove(guard.predicate) ? -1 : 1));
}

ValueRanges::Number ValueRanges::of(Value* value, ArrayRef<Guard> guards) {
  if (!value->getType()->isIntOrPtrTy() || bitsOf(value) > 64 || --visitsLeft_ < 0) return std::nullopt;
  if (auto* constant = dyn_cast<ConstantInt>(value)) return number(constant->getSExtValue());
  if (!underWay_.insert(value).second) return std::nullopt;
  const size_t before = terms_.size();
  Number term = unguarded(value, guards);
  underWay_.erase(value);
  if (!term) {
    terms_.resize(before);
    return std::nullopt;
  }
  for (const Guard& guard : guards) {
    // Arguments are their own bounds.
    if (guard.value != value || isa<Argument>(value)) continue;
    const Number limit = limitOf(guard);
    if (!limit) continue;
    term = exact(term, value, CmpInst::isSigned(guard.predicate));
    term = join(limitsFromAbove(guard.predicate) ? kLesser : kGreater, term, limit);
  }
  return term;
}

ValueRanges::Number ValueRanges::unguarded(Value* value, ArrayRef<Guard> guards) {
  if (auto* argument = dyn_cast<Argument>(value))
    return argument->hasByValAttr() ? std::nullopt : ofArgument(*argument, 0, value->getType());
  if (auto* address = dyn_cast<GEPOperator>(value)) return ofAddress(*address, guards);
  if (auto* operation = dyn_cast<BinaryOperator>(value)) return ofArithmetic(*operation, guards);
  if (auto* call = dyn_cast<CallInst>(value)) return ofCall(*call, guards);
  if (auto* phi = dyn_cast<PHINode>(value)) return ofCounter(*phi);
  if (auto* choice = dyn_cast<SelectInst>(value)) {
    const Number first = of(choice->getTrueValue(), guards);
    return join(kEither, first, of(choice->getFalseValue(), guards));
  }
  if (auto* load = dyn_cast<LoadInst>(value)) {
    int64_t offset = 0;
    const auto* whole =
        dyn_cast<Argument>(GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, layout_));
    return whole != nullptr && whole->hasByValAttr() ? ofArgument(*whole, offset, load->getType())
                                                     : std::nullopt;
  }
  if (!isa<ZExtInst, SExtInst, TruncInst, FreezeInst>(value)) return std::nullopt;
  Value* source = cast<Instruction>(value)->getOperand(0);
  const Number term = of(source, guards);
  if (isa<TruncInst, FreezeInst>(value)) return term;
  if (term) return exact(term, source, isa<SExtInst>(value));
  // As in a table that a byte picks from.
  const auto most = static_cast<int64_t>(UINT16_MAX >> (16 - std::min(bitsOf(source), 16U)));
  return isa<ZExtInst>(value) && bitsOf(source) <= 16 ? add({.most = most}) : std::nullopt;
}

ValueRanges::Number ValueRanges::ofArgument(const Argument& argument, int64_t offset, Type* type) {
  const abi::Argument& entry = description_.arguments[argument.getArgNo()];
  const uint32_t bits = layout_.getTypeSizeInBits(type);
  if (bits < 8 || !isPowerOf2_32(bits) || offset < 0 || offset > int64_t{entry.size} - bits / 8)
    return std::nullopt;
  return add({kArgument, static_cast<uint32_t>(entry.offset + offset), bits / 8});
}

ValueRanges::Number ValueRanges::ofAddress(GEPOperator& address, ArrayRef<Guard> guards) {
  SmallMapVector<Value*, APInt, 4> indices;
  APInt fixed(64, 0);
  if (layout_.getIndexTypeSizeInBits(address.getType()) != 64 ||
      !address.collectOffset(layout_, 64, indices, fixed))
    return std::nullopt;
  Number sum = of(address.getPointerOperand(), guards);
  for (const auto& [index, scale] : indices) {
    const Number steps = exact(of(index, guards), index, true);
    sum = join(kSum, sum, scale.isOne() ? steps : join(kProduct, steps, number(scale.getSExtValue())));
  }
  return fixed.isZero() ? sum : join(kSum, sum, number(fixed.getSExtValue()));
}

ValueRanges::Number ValueRanges::ofArithmetic(BinaryOperator& operation, ArrayRef<Guard> guards) {
  const unsigned opcode = operation.getOpcode();
  const auto* constant = dyn_cast<ConstantInt>(operation.getOperand(1));
  const bool isShortShift =
      constant != nullptr && constant->getZExtValue() < std::min(bitsOf(&operation), 63U);
  const auto power = [&] {
    return isShortShift ? number(int64_t{1} << constant->getZExtValue()) : std::nullopt;
  };
  const auto right = [&] { return of(operation.getOperand(1), guards); };
  const bool isSigned = is_contained({Instruction::SDiv, Instruction::SRem, Instruction::AShr}, opcode);
  const Number left = of(operation.getOperand(0), guards);
  if (opcode == Instruction::And && constant != nullptr && !constant->isNegative()) {
    const Number masked = add({.most = constant->getSExtValue()});
    if (!left || constant->getZExtValue() <= UINT16_MAX) return masked;
  }
  if (!left) return std::nullopt;
  switch (opcode) {
    case Instruction::Or:
      if (!cast<PossiblyDisjointInst>(operation).isDisjoint()) return std::nullopt;
      [[fallthrough]];
    case Instruction::Add:
      return join(kSum, left, right());
    case Instruction::Sub: {
      const Number taken = right();
      return join(kSum, left, join(kProduct, taken, number(-1)));
    }
    case Instruction::Mul:
      return join(kProduct, left, right());
    case Instruction::Shl:
      return join(kProduct, left, power());
    case Instruction::And: {
      const Number most = exact(left, &operation, false);
      return join(kEither, most, number(0));
    }
    case Instruction::LShr:
    case Instruction::AShr:
    case Instruction::UDiv:
    case Instruction::SDiv: {
      const Number dividend = exact(left, &operation, isSigned);
      return join(kQuotient, dividend, operation.isShift() ? power() : exact(right(), &operation, isSigned));
    }
    case Instruction::URem:
    case Instruction::SRem: {
      const int64_t most = maxIntN(bitsOf(&operation));
      const Number dividend = within(left, 0, most), divisor = within(right(), 1, most);
      const Number greatest = join(kLesser, dividend, join(kSum, divisor, number(-1)));
      return join(kEither, greatest, number(0));
    }
    default:
      return std::nullopt;
  }
}

ValueRanges::Number ValueRanges::ofCall(CallInst& call, ArrayRef<Guard> guards) {
  // LLVM numbers the x, y and z forms one after the other.
  for (const auto& [x, kind] : {std::pair{Intrinsic::nvvm_read_ptx_sreg_tid_x, kThreadIdx},
                                {Intrinsic::nvvm_read_ptx_sreg_ctaid_x, kBlockIdx},
                                {Intrinsic::nvvm_read_ptx_sreg_ntid_x, kBlockDim},
                                {Intrinsic::nvvm_read_ptx_sreg_nctaid_x, kGridDim}}) {
    if (const unsigned axis = intrinsicOf(call) - x; axis < 3) return add({kind, axis});
  }
  auto* extreme = dyn_cast<MinMaxIntrinsic>(&call);
  if (extreme == nullptr) return std::nullopt;
  const Number left = exact(of(extreme->getLHS(), guards), &call, extreme->isSigned());
  const Number right = exact(of(extreme->getRHS(), guards), &call, extreme->isSigned());
  return join(extreme->isMin() ? kLesser : kGreater, left, right);
}

// A counter that only rises, and goes round again only below a limit.
ValueRanges::Number ValueRanges::ofCounter(PHINode& phi) {
  if (phi.getNumIncomingValues() != 2 || !phi.getType()->isIntegerTy()) return std::nullopt;
  const unsigned back = dominators_.dominates(phi.getParent(), phi.getIncomingBlock(1)) ? 1 : 0;
  Value* next = phi.getIncomingValue(back);
  Guards guards;
  addGuards(phi.getIncomingBlock(back), phi.getParent(), guards);
  const auto* guard = find_if(
      guards, [&](const Guard& each) { return each.value == next && limitsFromAbove(each.predicate); });
  if (guard == guards.end()) return std::nullopt;

  const bool isSigned = CmpInst::isSigned(guard->predicate);
  const Number start = exact(of(phi.getIncomingValue(1 - back), {}), &phi, isSigned);
  const Number range = join(kEither, start, limitOf(*guard));
  Number furthest = range;
  while (next != &phi && furthest) {
    Value* step = nullptr;
    if (!match(next, m_c_Add(m_Specific(&phi), m_Value(step)))) {
      if (!match(next, m_AddLike(m_Value(next), m_Value(step)))) return std::nullopt;
    } else {
      next = &phi;
    }
    furthest = join(kSum, furthest, exact(of(step, {}), &phi, false));
  }
  // Or it might wrap, and so come below its start.
  return exact(furthest, &phi, isSigned) ? range : std::nullopt;
}

}  // namespace vulcu::compiler
