// The order of the passes up to the point where kernels part into variants (variant.cpp).
#include "compiler/pipeline.h"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>

#include "compiler/calls/dispatch_pointers.h"
#include "compiler/calls/flatten_recursion.h"
#include "compiler/footprint/find_footprint.h"
#include "compiler/ir/ops.h"
#include "compiler/optimize/llvm_passes.h"
#include "compiler/passes/annotate_kernel.h"
#include "compiler/passes/check_supported.h"
#include "compiler/passes/clamp_shifts.h"
#include "compiler/passes/contract_fma.h"
#include "compiler/passes/define_coordinates.h"
#include "compiler/passes/demote_doubles.h"
#include "compiler/passes/demote_long_double.h"
#include "compiler/passes/device_library.h"
#include "compiler/passes/expand_math.h"
#include "compiler/passes/inline_calls.h"
#include "compiler/passes/kernel_arguments.h"
#include "compiler/passes/lane_primitives.h"
#include "compiler/passes/localize_shared_tables.h"
#include "compiler/passes/lower_block_copies.h"
#include "compiler/passes/lower_printf.h"
#include "compiler/passes/lower_wide_conversions.h"
#include "compiler/passes/normalize_variables.h"
#include "compiler/passes/number_kernels.h"
#include "compiler/passes/redirect_managed.h"
#include "compiler/passes/saturate_conversions.h"
#include "compiler/passes/scalarize.h"
#include "compiler/passes/services.h"
#include "compiler/passes/share_arithmetic.h"
#include "compiler/passes/simplify_halves.h"
#include "compiler/passes/specialize_arguments.h"
#include "compiler/passes/split_counted_loops.h"
#include "compiler/passes/widen_atomics.h"
#include "compiler/ptx/lower_ptx.h"
#include "compiler/sanitize/insert_checks.h"
#include "compiler/sanitize/lower_checks.h"
#include "compiler/sanitize/place_checks.h"
#include "compiler/tuning.h"
#include "compiler/variant.h"
#include "compiler/warps/lockstep.h"
#include "compiler/warps/simplify_calls.h"

namespace vulcu::compiler {
namespace {

using namespace llvm;

// As under nvcc, a `#pragma unroll` that cannot be followed passes in silence.
struct OnlyErrors : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& info) override { return info.getSeverity() != DS_Error; }
};

std::vector<Function*> kernelsOf(Module& module) {
  std::vector<Function*> kernels;
  for (Function& function : module) {
    if (isKernel(function)) kernels.push_back(&function);
  }
  return kernels;
}

// For the calls that the optimizer could neither resolve nor turn into loops.
Status lowerRemainingCalls(Module& module, const DeviceOptions& options) {
  bool changed = false;
  for (const auto lower : {dispatchPointers, flattenRecursion}) {
    if (!lower(module)) continue;
    changed = true;
    VULCU_TRY(linkDeviceLibrary(module, options.deviceLibrary));
    inlineCalls(module);
  }
  if (changed) {
    localizeSharedTables(module);
    runStandardPasses(module);
  }
  return {};
}

// After the optimizer, which has then inlined all that it can, and sees small checks in place of searches.
Status finishChecks(Module& module, const DeviceOptions& options, CheckTexts& texts) {
  for (Function* kernel : kernelsOf(module)) {
    placeChecks(*kernel, texts);
    lowerChecks(*kernel, texts);
  }
  VULCU_TRY(linkDeviceLibrary(module, options.deviceLibrary));
  tagLoadsOfChecks(module);
  inlineCalls(module);
  return {};
}

Status optimize(Module& module, const DeviceOptions& options, abi::Module& result) {
  // Before linking: the library's own casts and shifts are meant as written.
  for (Function& function : module) {
    saturateConversions(function);
    clampShifts(function);
  }
  normalizeVariables(module);
  describeLanePrimitives(module);
  lowerPtx(module);
  for (Function& function : module) pinVolatileAccesses(function);
  result.messages = lowerPrintf(module);
  lowerTrapsAndClocks(module);
  const bool sanitizes = insertChecks(module);
  VULCU_TRY(linkDeviceLibrary(module, options.deviceLibrary));
  numberKernels(module);
  inlineCalls(module);
  CheckTexts texts;
  for (Function& function : module) {
    if (sanitizes) placeChecks(function, texts);
  }
  defineCoordinates(module);
  finishPtx(module);
  localizeSharedTables(module);
  for (Function* kernel : kernelsOf(module)) {
    copyChangedArguments(*kernel);
    annotateKernel(*kernel);
  }
  runStandardPasses(module);
  VULCU_TRY(lowerRemainingCalls(module, options));
  if (sanitizes) VULCU_TRY(finishChecks(module, options, texts));
  texts.appendTo(result.messages);
  // Only now, since the optimizer turns the copies of structures into those of their members.
  for (Function* kernel : kernelsOf(module)) {
    demoteLongDouble(*kernel);
    lowerWideConversions(*kernel);
  }
  return {};
}

// What all variants of a kernel have in common.
void prepare(Function& kernel, abi::Kernel& description, const DeviceOptions& options,
             Diagnostics& diagnostics) {
  if (auto footprint = findFootprint(kernel, description)) description.footprint = {std::move(*footprint)};
  defineThreadError(kernel);
  lowerBlockCopies(kernel);
  simplifyHalves(kernel);
  simplifyWarpCalls(kernel);
  if (isOn(Tuning::kUnrolling, kernel)) splitCountedLoops(kernel);
  // Accesses merge once their constant offsets are plain to see, and while arguments still tell what may
  // alias.
  const std::string merge = isOn(Tuning::kMergedAccesses, kernel) ? "load-store-vectorizer," : "";
  runPasses(kernel,
            "sroa,instcombine<no-verify-fixpoint>,separate-const-offset-from-gep,early-cse,infer-alignment," +
                merge + "loop-mssa(licm),adce,simplifycfg");
  if (isOn(Tuning::kSharedArithmetic, kernel)) shareArithmetic(kernel);
  connectServices(kernel, description);
  lowerArguments(kernel, description);
  widenAtomics(kernel);
  scalarize(kernel, diagnostics);
  if (options.demoteDoubles) demoteDoubles(kernel, diagnostics);
  relaxPrecision(kernel, !options.preciseDivision, !options.preciseSqrt);
  contractFma(kernel);  // before expansions put branches between a product and its sum
}

Status keep(const std::string& path, function_ref<void(raw_ostream&)> write) {
  llvm::Error problem = writeToOutput(path, [&](raw_ostream& out) {
    write(out);
    return llvm::Error::success();
  });
  if (problem) return Error{path + ": error: " + toString(std::move(problem)) + "\n"};
  return {};
}

Status keepSpirv(const abi::Module& module, const std::string& prefix) {
  constexpr size_t kLongestName = 100;
  for (auto [number, kernel] : enumerate(module.kernels)) {
    // File names are short, and mangled ones need not be.
    const std::string name = kernel.name.size() <= kLongestName
                                 ? kernel.name
                                 : kernel.name.substr(0, kLongestName) + "-" + std::to_string(number);
    for (auto [index, variant] : enumerate(kernel.variants)) {
      const StringRef bytes(reinterpret_cast<const char*>(variant.spirv.data()), variant.spirv.size() * 4);
      VULCU_TRY(keep((Twine(prefix) + "." + name + "." + Twine(index) + ".spv").str(),
                     [&](raw_ostream& out) { out << bytes; }));
    }
  }
  return {};
}

}  // namespace

std::unique_ptr<LLVMContext> createContext() {
  auto context = std::make_unique<LLVMContext>();
  context->setDiagnosticHandler(std::make_unique<OnlyErrors>());
  return context;
}

Result<abi::Module> compileDeviceCode(const std::string& bitcodePath, const DeviceOptions& options) {
  const std::unique_ptr<LLVMContext> context = createContext();
  SMDiagnostic problem;
  const std::unique_ptr<Module> module = parseIRFile(bitcodePath, problem, *context);
  if (!module) return Error{bitcodePath + ": error: " + problem.getMessage().str() + "\n"};
  return compileDeviceCode(*module, options);
}

Result<abi::Module> compileDeviceCode(Module& module, const DeviceOptions& options) {
  Diagnostics diagnostics;
  redirectManagedVariables(module, diagnostics);
  specializeArguments(module, diagnostics);
  if (!diagnostics.empty()) return Error{diagnostics.text()};
  abi::Module result;
  VULCU_TRY(optimize(module, options, result));
  if (!options.keepPrefix.empty()) {
    VULCU_TRY(keep(options.keepPrefix + ".ll", [&](raw_ostream& out) { out << module; }));
  }

  const std::vector<Function*> kernels = kernelsOf(module);
  for (Function* kernel : kernels) {
    checkSupported(*kernel, diagnostics);
    result.kernels.push_back(describeKernel(*kernel, diagnostics));
    result.kernels.back().handle = handleOf(*kernel);
  }
  if (!diagnostics.empty()) return Error{diagnostics.text()};

  for (auto [kernel, description] : zip(kernels, result.kernels))
    prepare(*kernel, description, options, diagnostics);
  // Expansions bring tables, so they are linked before the data is laid out.
  VULCU_TRY(linkExpansions(module, options.deviceLibrary));
  const DataOffsets data = layOutModuleData(module, result, diagnostics);
  for (auto [kernel, description] : zip(kernels, result.kernels)) {
    if (diagnostics.empty()) compileVariants(*kernel, data, description, diagnostics);
  }
  if (!diagnostics.empty()) return Error{diagnostics.text()};
  if (!options.keepPrefix.empty()) VULCU_TRY(keepSpirv(result, options.keepPrefix));
  return result;
}

}  // namespace vulcu::compiler
