#include "compiler/images/calls.h"

#include <array>

#include "compiler/ir/ops.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// A name is the prefix, then the operation, shape, kind of number and component, with underscores between
// them. None of these is an operand, since the optimizer merges calls that differ only in those.
constexpr StringLiteral kPrefix = "__spirv_Image";
constexpr std::array<StringLiteral, 9> kOperations = {"Lod",   "Grad",   "Gather",       "Fetch",  "Read",
                                                      "Write", "Record", "MayBePitched", "Routine"};
constexpr std::array<StringLiteral, 5> kShapes = {"Plane", "Layers", "Volume", "Cube", "CubeLayers"};
constexpr std::array<StringLiteral, 2> kNumbers = {"u32", "f32"};
constexpr std::array<StringLiteral, 4> kComponents = {"x", "y", "z", "w"};

constexpr StringLiteral kUniformSlot = "vulcu.uniform_slot";

}  // namespace

std::optional<ImageCall> asImageCall(const Value& value) {
  const std::optional<StringRef> name = calledAfter(value, kPrefix);
  if (!name) return std::nullopt;
  SmallVector<StringRef, 4> words;
  name->split(words, '_');
  const auto named = [&](ArrayRef<StringLiteral> choices) {
    const auto* found = find_if(choices, [&](StringRef choice) { return is_contained(words, choice); });
    return static_cast<unsigned>(found == choices.end() ? 0 : found - choices.begin());
  };
  return ImageCall{static_cast<ImageCall::Operation>(named(kOperations)),
                   static_cast<abi::ImageShape>(named(kShapes)), named(kNumbers) != 0, named(kComponents)};
}

std::string imageRoutine(const Instruction& instruction) {
  const std::optional<ImageCall> call = asImageCall(instruction);
  if (!call || call->operation != ImageCall::kRoutine) return "";
  const StringRef name = cast<CallInst>(instruction).getCalledOperand()->getName();
  return ("__vulcu_" + name.drop_front(kPrimitivePrefix.size())).str();
}

void setUniformSlot(Instruction& call) { call.setMetadata(kUniformSlot, MDNode::get(call.getContext(), {})); }

bool hasUniformSlot(const Instruction& call) { return call.hasMetadata(kUniformSlot); }

}  // namespace vulcu::compiler
