#include "runtime/launch/loader.h"

#include "base/log.h"
#include "base/os.h"
#include "base/text.h"
#include "runtime/context.h"
#include "runtime/launch/launch_forecast.h"
#include "runtime/launch/managed_variables.h"
#include "runtime/launch/module_data.h"
#include "runtime/launch/variants.h"

namespace vulcu::runtime {
namespace {

struct Probe {
  abi::Features asked;  // of variants that need all these
  abi::Feature doubted;
  Result<bool> (Builtins::*holds)();
  bool vk::Quirks::* known;
};
constexpr std::array kProbes = {
    Probe{abi::kFusedFma, abi::kFusedFma, &Builtins::fmaIsFused, &vk::Quirks::fmaIsFused},
    Probe{abi::kFusedFma | abi::kFloat16, abi::kFusedFma, &Builtins::halfFmaIsFused, &vk::Quirks::fmaIsFused},
    Probe{abi::kNativeWarps, abi::kNativeWarps, &Builtins::lanesAreInOrder, &vk::Quirks::lanesAreInOrder}};

}  // namespace

struct Loader::Module {
  Heap& heap;
  const abi::Module code;
  Slice data;
  std::unique_ptr<ManagedVariables> managed;  // null if it has none
  vk::UniformSet constants;
  std::map<const abi::Kernel*, Kernel> kernels;
  ChildKernels children;  // filled for the first kernel that launches any
  LaunchForecast forecast;
  Kernel* newest = nullptr;  // the last that the program asked for

  Module(Heap& owner, abi::Module contents) : heap(owner), code(std::move(contents)) {}
  ~Module() {
    if (data.buffer != nullptr)
      std::ignore = heap.free(Use::kInternal, reinterpret_cast<void*>(data.address()));
  }

  // The program asks for `kernel` for the first time. Returns the shape to build the next ones for, if any.
  std::optional<BlockShape> guessAt(Kernel& kernel, const LaunchShape* launch) {
    if (Kernel* before = std::exchange(newest, &kernel)) return forecast.after(before->firstLaunch());
    // Long builds are too dear to watch two go by. But a library that picks one of many seldom picks the
    // first.
    if (launch == nullptr || launch->indirect || &kernel.code() != code.kernels.data() ||
        kernel.spirvWords() < kLongBuildWords)
      return std::nullopt;
    const BlockShape shape{launch->block, launch->dynamicSharedBytes};
    return kernel.isColdFor(shape) ? std::optional(shape) : std::nullopt;
  }
};

Status Loader::loadData(Module& module, const void* image) {
  const abi::Module& code = module.code;
  VULCU_LET(data, context_.heap.allocate(Use::kInternal, code.dataBytes));
  module.data = data;
  if (code.constantBytes != 0) {
    const uint32_t range = std::min(code.constantBytes, context_.device->limits().maxUniformBufferRange);
    VULCU_LET(constants, context_.pipelines->bindUniform({data.handle(), data.offset, range}));
    module.constants = std::move(constants);
  }

  std::vector<abi::DataChunk> chunks = initialData(code, data.address());
  VULCU_LET(managed, ManagedVariables::bind(context_, image, code, chunks));
  module.managed = std::move(managed);

  const auto stream = std::make_shared<Stream>(Stream::Kind::kNonBlocking);
  VULCU_TRY(context_.builtins.fill(*stream, data, 0));
  for (const abi::DataChunk& chunk : chunks) {
    const auto* bytes = reinterpret_cast<const std::byte*>(chunk.bytes.data());
    VULCU_TRY(context_.staging.upload(*stream, data.part(chunk.offset, chunk.bytes.size()), bytes));
  }
  context_.scheduler.publish(*stream);
  return {};
}

Result<Loader::Module*> Loader::load(const Unit& unit) {
  if (const auto loaded = modules_.find(&unit); loaded != modules_.end()) return loaded->second.get();
  for (const auto& [other, module] : modules_) {
    if (other->image == unit.image) return modules_.emplace(&unit, module).first->second.get();
  }
  Result<abi::Module> code = readUnit(unit);
  if (!code) return withWarning(code.error());
  auto module = std::make_shared<Module>(context_.heap, std::move(*code));
  if (const Status status = module->code.dataBytes != 0 ? loadData(*module, unit.image) : Status(); !status) {
    module->managed.reset();  // no kernel has seen them, and the next try binds them anew
    retired_.push_back(std::move(module));
    anyRetired_ = true;
    return status.error();
  }
  return modules_.emplace(&unit, std::move(module)).first->second.get();
}

Result<const abi::Variant*> Loader::variantOf(const abi::Kernel& code, abi::Features ofLaunch) {
  abi::Features features = featuresOf(context_.device->plan()) | ofLaunch;
  Result<const abi::Variant*> variant = chooseVariant(code, features);
  for (const Probe& probe : kProbes) {
    if (!variant || ((*variant)->needs & probe.asked) != probe.asked) continue;
    VULCU_LET(holds, (context_.builtins.*probe.holds)());
    probed_ |= probe.asked;
    if (!holds) variant = chooseVariant(code, features &= ~probe.doubted);
  }
  if (!variant) log(LogLevel::kWarnings, variant.error().message);
  return variant;
}

Result<Kernel*> Loader::kernelOf(Module& module, const abi::Kernel& code) {
  VULCU_LET(variant, variantOf(code, 0));
  VULCU_LET(forWholeRows, variantOf(code, abi::kWholeWarpRows));
  const ModuleBindings bindings{.address = module.data.buffer != nullptr ? module.data.address() : 0,
                                .bytes = module.code.dataBytes,
                                .constantBytes = module.code.constantBytes,
                                .constants = module.constants.set,
                                .messages = module.code.messages,
                                .children = &module.children};
  return &module.kernels.try_emplace(&code, code, *variant, bindings, context_.launchServices(), forWholeRows)
              .first->second;
}

// A probe waits for the device, which may be running a kernel that waits for the host.
bool Loader::canLoadAtOnce(const abi::Kernel& code) const {
  const vk::Plan& plan = context_.device->plan();
  const abi::Features features = featuresOf(plan);
  return std::ranges::all_of(
      std::array<abi::Features, 2>{0, abi::kWholeWarpRows}, [&](abi::Features ofLaunch) {
        const Result<const abi::Variant*> variant = chooseVariant(code, features | ofLaunch);
        return variant && std::ranges::none_of(kProbes, [&](const Probe& probe) {
                 return ((*variant)->needs & probe.asked) == probe.asked && !(plan.quirks.*probe.known) &&
                        (probed_ & probe.asked) != probe.asked;
               });
      });
}

void Loader::buildAhead(Module& module, Kernel& newest, const LaunchShape* launch) {
  if (!context_.device->plan().has(vk::Capability::kBuildsAhead)) return;
  const std::optional<BlockShape> guess = module.guessAt(newest, launch);
  if (!guess) return;
  const Lookahead ahead = lookaheadBeside(newest.spirvWords(), os::usableProcessors());
  const std::span<const abi::Kernel> later(&newest.code() + 1, std::to_address(module.code.kernels.end()));
  for (const abi::Kernel& code : later.first(std::min(later.size(), ahead.kernels))) {
    if (!context_.backgroundBuilds.hasRoom(ahead.kernels)) break;
    if (!canLoadAtOnce(code)) continue;
    if (const Result<Kernel*> kernel = kernelOf(module, code)) (*kernel)->buildAhead(*guess, ahead.mostWords);
  }
}

Result<Kernel*> Loader::kernel(const void* hostFunction, const LaunchShape* launch) {
  {
    const std::shared_lock lock(mutex_);
    if (const auto known = kernels_.find(hostFunction); known != kernels_.end()) return known->second;
  }
  const std::lock_guard lock(mutex_);
  const Error unknown{concat(hostFunction, " is not a kernel"), cudaErrorInvalidDeviceFunction};
  const std::optional<Symbol> symbol = registry_.find(hostFunction);
  if (!symbol) return unknown;
  VULCU_LET(module, load(*symbol->unit));
  const auto code = std::ranges::find(module->code.kernels, symbol->name, &abi::Kernel::name);
  if (code == module->code.kernels.end()) {
    return withWarning(
        {concat("the kernel ", symbol->name,
                " has no device code: does it, or a lambda that it takes, depend on __CUDA_ARCH__?"),
         cudaErrorInvalidDeviceFunction});
  }
  VULCU_LET(kernel, kernelOf(*module, *code));
  if (kernel->launchesKernels() && module->children.empty()) {
    ChildKernels children;
    for (const abi::Kernel& child : module->code.kernels) {
      if (child.handle == 0) continue;
      const Result<Kernel*>& made = children.emplace(child.handle, kernelOf(*module, child)).first->second;
      // Other errors wait for a launch of the child, but this one may be gone by the next try.
      if (!made && made.error().code == cudaErrorMemoryAllocation) return made;
    }
    module->children = std::move(children);
  }
  buildAhead(*module, *kernel, launch);
  return kernels_[hostFunction] = kernel;
}

Result<Slice> Loader::variable(const void* hostVariable) {
  const std::lock_guard lock(mutex_);
  if (const std::optional<Symbol> symbol = registry_.find(hostVariable)) {
    VULCU_LET(module, load(*symbol->unit));
    if (const auto managed = module->managed ? module->managed->find(symbol->name) : std::nullopt)
      return *managed;
    const auto variable = std::ranges::find(module->code.variables, symbol->name, &abi::Variable::name);
    if (variable != module->code.variables.end() && module->data.buffer != nullptr) {
      return module->data.part(variable->offset, variable->size);
    }
  }
  if (const std::optional<Slice> managed = managedVariableAt(hostVariable)) return *managed;
  return Error{concat(hostVariable, " is not a __device__ or __constant__ variable"), cudaErrorInvalidSymbol};
}

void Loader::unload(const Unit& unit) {
  const std::lock_guard lock(mutex_);
  auto loaded = modules_.extract(&unit);
  if (!loaded) return;
  for (const void* address : unit.hostAddresses) kernels_.erase(address);
  retired_.push_back(std::move(loaded.mapped()));
  anyRetired_ = true;
}

Loader::Retired Loader::takeRetired() {
  if (!anyRetired_) return {};
  const std::lock_guard lock(mutex_);
  anyRetired_ = false;
  return std::exchange(retired_, {});
}

}  // namespace vulcu::runtime
