// A kernel's pipelines, and what is built into each.
#include <bit>

#include "base/log.h"
#include "base/numbers.h"
#include "base/text.h"
#include "runtime/image/descriptors.h"
#include "runtime/launch/kernel.h"
#include "runtime/launch/variants.h"

namespace vulcu::runtime {
namespace {

// Without a loop, such a launch takes no longer than its barrier.
bool isSmall(const LaunchShape& shape) {
  constexpr uint64_t kManyThreads = 1 << 14;
  const dim3 grid = shape.grid, block = shape.block;
  const uint64_t blocks = std::min(uint64_t{grid.x} * grid.y * grid.z, kManyThreads);
  return blocks * block.x * block.y * block.z < kManyThreads;
}

journal::Title titleOf(const abi::Kernel& code, bool isRuntimes) {
  if (!isRuntimes) return {abi::EntryKind::kKernel, readableName(code)};
  if (code.name.starts_with("copy")) return {abi::EntryKind::kTransfer, "copy by a kernel"};
  if (code.name.starts_with("fill")) return {abi::EntryKind::kTransfer, "fill"};
  return {abi::EntryKind::kOtherWork, "probing the device"};
}

}  // namespace

Status Kernel::requireSubgroupLanes(uint32_t lanes) {
  const vk::Snapshot& device = services_.device.snapshot();
  const bool chooses = services_.device.plan().has(vk::Capability::kSubgroupSizeControl) &&
                       ((variant_.needs | forWholeRows_.needs) & abi::kHalfMatrices) == 0;
  const uint32_t least = chooses ? device.subgroupSizes.minSubgroupSize : device.vulkan11.subgroupSize;
  const uint32_t most = chooses ? device.subgroupSizes.maxSubgroupSize : least;
  if (lanes != 0 && (!std::has_single_bit(lanes) || lanes < least || lanes > most)) {
    return Error{
        concat("kernel ", readableName(code_), " cannot have subgroups of ", lanes, " lanes; the device has ",
               least, least == most ? "" : concat(" to ", most, ", in powers of two")),
        cudaErrorNotSupported};
  }
  subgroupLanes_ = chooses ? lanes : 0;
  return {};
}

Kernel::Settings Kernel::settingsFor(const LaunchShape& shape, uint32_t stackBytes, ImageSet images) const {
  Settings settings{.subgroupLanes = subgroupLanes_};
  auto& constants = settings.constants;
  constants[abi::kSpecIndirect] = shape.indirect ? 1 : 0;
  constants[abi::kSpecBlockDimX] = shape.block.x;
  constants[abi::kSpecBlockDimY] = shape.block.y;
  constants[abi::kSpecBlockDimZ] = shape.block.z;
  constants[abi::kSpecCooperative] = shape.cooperative ? 1 : 0;
  constants[abi::kSpecStackBytes] = stackBytes;
  constants[abi::kSpecGuardLoads] = services_.device.plan().quirks.loadsUnreached;
  constants[abi::kSpecSharedBytes] =
      static_cast<uint32_t>(roundUp(std::max<uint64_t>(sharedBytes(shape), 1), abi::kSharedGranule));
  const uint32_t lanes = constants[abi::kSpecWarpLanes] = services_.device.plan().warpLanes;
  constants[abi::kSpecWarpOfSubgroupBits] =
      std::max(services_.device.snapshot().subgroupSizes.maxSubgroupSize, lanes) - lanes;
  constants[abi::kSpecMatrixSide] = vk::matrixSide(services_.device.snapshot());
  constants[abi::kSpecPitchedTextures] = images.set != VK_NULL_HANDLE && services_.descriptors.anyPitched();
  return settings;
}

vk::PipelineRequest Kernel::requestFor(const LaunchShape& shape, const Settings& settings,
                                       ImageSet images) const {
  const abi::Variant& variant = variantFor(shape);
  vk::PipelineRequest request{.spirv = variant.spirv,
                              .entryPoint = abi::kEntryPoint,
                              .layout = images.layout,
                              .fullSubgroups = (variant.needs & abi::kHalfMatrices) != 0,
                              .subgroupLanes = settings.subgroupLanes};
  for (uint32_t id = 0; id < settings.constants.size(); ++id)
    request.constants.add(id, settings.constants[id]);
  return request;
}

Result<vk::Owned<VkPipeline>> Kernel::build(const LaunchShape& shape, const Settings& settings,
                                            std::span<const uint64_t> specialized, ImageSet images) const {
  const vk::Device& device = services_.device;
  const abi::Variant& variant = variantFor(shape);
  const std::string name = "kernel " + readableName(code_);
  const uint64_t room =
      uint64_t{settings.subgroupLanes} * device.snapshot().subgroupSizes.maxComputeWorkgroupSubgroups;
  if (room != 0 && uint64_t{shape.block.x} * shape.block.y * shape.block.z > room) {
    return Error{concat("with subgroups of ", settings.subgroupLanes, " lanes, a block of ", name,
                        " can have ", room, " threads"),
                 cudaErrorInvalidConfiguration};
  }
  vk::PipelineRequest request = requestFor(shape, settings, images);
  auto value = specialized.begin();
  for (const abi::Argument& argument : code_.arguments) {
    if (!argument.specialized) continue;
    request.constants.add(argument.specId, static_cast<uint32_t>(*value));
    request.constants.add(argument.specId + 1, *value++ >> 32);
  }
  log(LogLevel::kInfo,
      concat("building ", readableName(code_), " for blocks of ", shape.block.x, "x", shape.block.y, "x",
             shape.block.z, " with ", settings.constants[abi::kSpecSharedBytes], " shared bytes, using [",
             abi::featureNames(variant.needs), "]"));
  const int64_t begun = journal::now();
  auto built = services_.pipelines.build(request);
  if (!built) return withWarning({concat(name, ": ", built.error().message), built.error().code});
  device.name(built->get(), name);
  if (journal::isOn()) journal::addPipeline(built->get(), titleOf(code_, module_.isRuntimes), begun);
  return built;
}

Result<std::vector<vk::Statistic>> Kernel::statistics(const LaunchShape& shape) {
  VULCU_TRY(check(shape));
  VULCU_LET(images, (variant_.needs & abi::kTextures) != 0 ? services_.descriptors.open() : ImageSet());
  const uint32_t stackBytes = code_.usesStack ? services_.deviceServices.stackBytes() : 0;
  const std::vector<uint64_t> zeros(code_.arguments.size());
  VULCU_LET(pipeline, build(shape, settingsFor(shape, stackBytes, images), zeros, images));
  return vk::readStatistics(services_.device, pipeline.get());
}

bool Kernel::isWorthWatching(const LaunchShape& shape) const {
  const abi::Variant& variant = variantFor(shape);
  return !variant.steadyWords.empty() && (loops_ || !isSmall(shape)) &&
         variant.spirv.size() <= kMostBackgroundWords && !module_.isRuntimes &&
         services_.device.plan().has(vk::Capability::kSteadyArguments);
}

VkPipeline Kernel::pipelineForWords(PipelinesBySettings::value_type& entry, const LaunchShape& shape,
                                    const Dispatch& dispatch) {
  auto& [general, steady, late] = entry.second;
  steady.see(dispatch.arguments);
  if (steady.wantsBuild(isSmall(shape)) && services_.backgroundBuilds.hasRoom()) {
    Settings settings = entry.first;
    settings.constants[abi::kSpecSteadyWords] = steady.mask();
    vk::PipelineRequest request = requestFor(shape, settings, dispatch.images);
    for (uint32_t i = 0; i < steady.values().size(); ++i) {
      if ((steady.mask() >> i & 1U) != 0)
        request.constants.add(abi::kFirstSteadySpecId + i, steady.values()[i]);
    }
    late.push_back(services_.backgroundBuilds.start(request, titleOf(code_, false),
                                                    "has its steady arguments built in"));
    steady.noteBuild();
  }
  VkPipeline own = steady.isBuilt() ? late.back()->ready.load() : VK_NULL_HANDLE;
  return own != VK_NULL_HANDLE ? own : general.get();
}

bool Kernel::canBuildAhead(const LaunchShape& shape) const {
  return !specialized_ && !code_.usesStack && (variant_.needs & abi::kTextures) == 0 && check(shape);
}

bool Kernel::isColdFor(const BlockShape& block) const {
  const LaunchShape shape{.block = block.threads, .dynamicSharedBytes = block.dynamicSharedBytes};
  return canBuildAhead(shape) &&
         !services_.pipelines.isCached(requestFor(shape, settingsFor(shape, 0, {}), {}));
}

void Kernel::buildAhead(const BlockShape& guess, size_t mostWords) {
  const LaunchShape shape{.block = guess.threads, .dynamicSharedBytes = guess.dynamicSharedBytes};
  if (!canBuildAhead(shape) || variantFor(shape).spirv.size() > mostWords) return;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || !pipelines_.empty() || ahead_ != nullptr) return;
  aheadSettings_ = settingsFor(shape, 0, {});
  ahead_ = services_.backgroundBuilds.start(requestFor(shape, aheadSettings_, {}), titleOf(code_, false),
                                            "is built ahead");
}

Kernel::FirstLaunch Kernel::firstLaunch() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  return lock ? firstLaunch_ : FirstLaunch();
}

Result<vk::Owned<VkPipeline>> Kernel::buildGeneral(const LaunchShape& shape, const Settings& settings,
                                                   ImageSet images) {
  const bool foreseen = ahead_ != nullptr && aheadSettings_ == settings;
  if (pipelines_.empty() && services_.device.plan().has(vk::Capability::kBuildsAhead)) {
    firstLaunch_ = {{shape.block, shape.dynamicSharedBytes},
                    foreseen || !services_.pipelines.isCached(requestFor(shape, settings, images)),
                    foreseen};
  }
  if (foreseen) {
    const std::shared_ptr<LatePipeline> ahead = std::move(ahead_);
    ahead->underWay.wait(true);
    if (ahead->ready != VK_NULL_HANDLE) return std::move(ahead->owned);
  }
  return build(shape, settings, {}, images);
}

Status Kernel::choosePipeline(Dispatch& dispatch, const LaunchShape& shape, uint32_t stackBytes) {
  const Settings settings = settingsFor(shape, stackBytes, dispatch.images);
  if (specialized_) return chooseSpecialized(dispatch, shape, settings);
  const bool watches = isWorthWatching(shape);
  if (const auto* latest = latest_.load(std::memory_order_acquire);
      !watches && latest != nullptr && latest->first == settings) {
    dispatch.pipeline = latest->second.general.get();
    return {};
  }
  const std::lock_guard lock(mutex_);
  auto entry = pipelines_.find(settings);
  if (entry == pipelines_.end()) {
    VULCU_LET(built, buildGeneral(shape, settings, dispatch.images));
    entry =
        pipelines_.emplace(settings, Pipelines{std::move(built), SteadyWords(variantFor(shape).steadyWords)})
            .first;
  }
  latest_.store(&*entry, std::memory_order_release);
  dispatch.pipeline = watches ? pipelineForWords(*entry, shape, dispatch) : entry->second.general.get();
  return {};
}

Status Kernel::chooseSpecialized(Dispatch& dispatch, const LaunchShape& shape, const Settings& settings) {
  std::vector<uint64_t> key;
  key.reserve(code_.arguments.size() + settings.constants.size() + 1);
  for (const abi::Argument& argument : code_.arguments) {
    if (argument.specialized)
      std::memcpy(&key.emplace_back(), &dispatch.arguments[argument.offset], argument.size);
  }
  key.insert(key.end(), settings.constants.begin(), settings.constants.end());
  key.push_back(settings.subgroupLanes);
  VULCU_LET(pipeline,
            recentPipelines_.find(key, [&] { return build(shape, settings, key, dispatch.images); }));
  dispatch.pipeline = pipeline->get();
  dispatch.kept = std::move(pipeline);
  return {};
}

}  // namespace vulcu::runtime
