#include "compiler/spirv/print.h"

#include <spirv-tools/libspirv.h>

#include "compiler/spirv/print_arithmetic.h"
#include "compiler/spirv/print_image.h"
#include "compiler/spirv/print_lanes.h"
#include "compiler/spirv/print_matrix.h"
#include "compiler/spirv/print_memory.h"
#include "compiler/spirv/print_packed.h"
#include "compiler/spirv/print_ray.h"
#include "compiler/spirv/print_subgroup.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

class Printer {
 public:
  Printer(Function& kernel, const Structure& structure, const MemoryUse& memory, Diagnostics& diagnostics)
      : kernel_(kernel),
        structure_(structure),
        diagnostics_(diagnostics),
        interface_(kernel, memory, writer_, values_),
        memory_(kernel, writer_, values_, interface_),
        matrices_(kernel, writer_, values_, interface_, memory_.synchronizes()),
        images_(writer_, values_, interface_, memory_.synchronizes()) {}

  PrintedKernel print() {
    functions_.insert(&kernel_);
    for (size_t next = 0; next < functions_.size(); ++next) print(*functions_[next]);
    return {writer_.finish(values_[&kernel_]), writer_.uses(spv::CapabilityFloat64),
            writer_.uses(spv::CapabilityShaderClockKHR)};
  }

 private:
  void print(Function& function) {
    // A kernel's arguments were lowered to reads.
    const auto parameters =
        isKernel(function) ? SmallVector<Argument*>() : to_vector(make_pointer_range(function.args()));
    const Id result = writer_.type(function.getReturnType());
    Words signature{result};
    for (Argument* parameter : parameters) signature.push_back(writer_.type(parameter->getType()));
    writer_.compute(spv::OpFunction, result,
                    {spv::FunctionControlMaskNone, writer_.type(spv::OpTypeFunction, signature)},
                    values_[&function]);
    for (Argument* parameter : parameters) {
      writer_.compute(spv::OpFunctionParameter, writer_.type(parameter->getType()), {}, values_[parameter]);
    }
    for (BasicBlock& block : function) {
      writer_.statement(spv::OpLabel, {values_[&block]});
      for (Instruction& instruction : block) {
        if (!print(instruction)) unsupported(instruction);
      }
    }
    writer_.statement(spv::OpFunctionEnd);
  }

  bool print(Instruction& instruction) {
    if (SpirvValues::isAlias(instruction) || memory_.print(instruction) || matrices_.print(instruction) ||
        images_.print(instruction) || rays_.print(instruction) ||
        printLanePrimitive(instruction, writer_, values_, interface_))
      return true;
    if (instruction.isTerminator()) return printTerminator(instruction);
    if (auto* array = dyn_cast<AllocaInst>(&instruction)) {
      const Id type = writer_.pointerType(spv::StorageClassFunction, writer_.type(array->getAllocatedType()));
      writer_.compute(spv::OpVariable, type, {spv::StorageClassFunction}, values_[array]);
      return true;
    }
    if (auto* phi = dyn_cast<PHINode>(&instruction)) {
      Words pairs;
      for (auto [value, block] : zip(phi->incoming_values(), phi->blocks()))
        pairs.append({values_[value], values_[block]});
      return define(instruction, spv::OpPhi, pairs);
    }
    if (auto* call = dyn_cast<CallInst>(&instruction); call != nullptr && printCall(*call)) return true;
    return printPacked(instruction, writer_, values_) ||
           printSubgroupOp(instruction, writer_, values_, memory_) ||
           printArithmetic(instruction, writer_, values_);
  }

  bool printCall(CallInst& call) {
    Function* callee = call.getCalledFunction();
    if (!callee->isDeclaration()) {
      functions_.insert(callee);
      Words operands{values_[callee]};
      for (Value* argument : call.args()) operands.push_back(values_[argument]);
      return define(call, spv::OpFunctionCall, operands);
    }
    if (const std::optional<BuiltIn> which = asBuiltIn(call))
      return define(call, spv::OpCopyObject, {interface_.builtIn(*which)});
    if (call.getIntrinsicID() == Intrinsic::readsteadycounter) {
      writer_.require(spv::CapabilityShaderClockKHR, "SPV_KHR_shader_clock");
      return define(call, spv::OpReadClockKHR, {writer_.word(spv::ScopeDevice)});
    }
    // LLVM numbers the x, y and z forms one after the other.
    const auto axis = [&](Intrinsic::ID x) { return call.getIntrinsicID() - x; };
    Id value = 0;
    if (const unsigned at = axis(Intrinsic::nvvm_read_ptx_sreg_tid_x); at < 3) {
      value = interface_.builtIn(spv::BuiltInLocalInvocationId, at);
    } else if (const unsigned at = axis(Intrinsic::nvvm_read_ptx_sreg_ctaid_x); at < 3) {
      value = interface_.builtIn(spv::BuiltInWorkgroupId, at);
    } else if (const unsigned at = axis(Intrinsic::nvvm_read_ptx_sreg_ntid_x); at < 3) {
      value = interface_.blockDim(at);
    }
    return value != 0 && define(call, spv::OpCopyObject, {value});
  }

  bool printTerminator(Instruction& terminator) {
    if (const auto found = structure_.find(terminator.getParent()); found != structure_.end()) {
      const Merge& merge = found->second;
      if (merge.continueTarget != nullptr) {
        writer_.statement(spv::OpLoopMerge,
                          {values_[merge.block], values_[merge.continueTarget],
                           merge.unrolls ? spv::LoopControlUnrollMask : spv::LoopControlMaskNone});
      } else {
        writer_.statement(spv::OpSelectionMerge,
                          {values_[merge.block], merge.flattens ? spv::SelectionControlFlattenMask
                                                                : spv::SelectionControlMaskNone});
      }
    }
    if (auto* branch = dyn_cast<BranchInst>(&terminator)) {
      Words operands;
      if (branch->isConditional()) operands.push_back(values_[branch->getCondition()]);
      for (unsigned side = 0; side < branch->getNumSuccessors(); ++side)
        operands.push_back(values_[branch->getSuccessor(side)]);
      writer_.statement(branch->isConditional() ? spv::OpBranchConditional : spv::OpBranch, operands);
    } else if (terminator.getNumOperands() == 1) {
      writer_.statement(spv::OpReturnValue, {values_[terminator.getOperand(0)]});
    } else {
      writer_.statement(isa<ReturnInst>(terminator) ? spv::OpReturn : spv::OpUnreachable);
    }
    return true;
  }

  bool define(Instruction& instruction, spv::Op op, const Words& operands) {
    writer_.compute(op, writer_.type(instruction.getType()), operands, values_[&instruction]);
    return true;
  }

  void unsupported(const Instruction& instruction) {
    const auto* call = dyn_cast<CallInst>(&instruction);
    const std::string name =
        call != nullptr ? sourceName(*call->getCalledFunction()) : instruction.getOpcodeName();
    diagnostics_.error(instruction, "the operation '" + name + "' is not supported");
  }

  Function& kernel_;
  const Structure& structure_;
  Diagnostics& diagnostics_;
  SpirvWriter writer_;
  SpirvValues values_{writer_};
  KernelInterface interface_;
  MemoryPrinter memory_;
  MatrixPrinter matrices_;
  ImagePrinter images_;
  RayPrinter rays_{writer_, values_};
  SmallSetVector<Function*, 4> functions_;
};

}  // namespace

PrintedKernel printSpirv(Function& kernel, const Structure& structure, const MemoryUse& memory,
                         Diagnostics& diagnostics) {
  return Printer(kernel, structure, memory, diagnostics).print();
}

std::string validateSpirv(const std::vector<uint32_t>& words) {
  const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(
      spvContextCreate(SPV_ENV_VULKAN_1_2), spvContextDestroy);
  const std::unique_ptr<spv_validator_options_t, decltype(&spvValidatorOptionsDestroy)> options(
      spvValidatorOptionsCreate(), spvValidatorOptionsDestroy);
  spvValidatorOptionsSetScalarBlockLayout(options.get(), true);
  spvValidatorOptionsSetFriendlyNames(options.get(), false);
  spv_const_binary_t binary{words.data(), words.size()};
  spv_diagnostic diagnostic = nullptr;
  if (spvValidateWithOptions(context.get(), options.get(), &binary, &diagnostic) == SPV_SUCCESS) return "";
  std::string problem = diagnostic != nullptr ? diagnostic->error : "rejected";
  spvDiagnosticDestroy(diagnostic);
  return problem;
}

}  // namespace vulcu::compiler
