#include "runtime/shader/shader.h"

#include <filesystem>
#include <fstream>

#include "base/text.h"
#include "runtime/graph/capture.h"
#include "runtime/handle_table.h"
#include "runtime/launch/recent_pipelines.h"
#include "runtime/native/reach.h"
#include "runtime/shader/arguments.h"
#include "runtime/shader/layout.h"
#include "runtime/shader/requirements.h"
#include "runtime/shader/room.h"
#include "runtime/shader/shift_blocks.h"

namespace vulcu::runtime {
namespace {

struct Pipeline {
  vk::Owned<VkPipeline> handle;
  std::vector<uint64_t> leastBytes;  // by parameter
};

struct Shader {
  Shader(Context& owner, SpirvModule code, Reflection reflection, std::string name)
      : context(&owner),
        device(owner.device),
        module(std::move(code)),
        entry(std::move(reflection)),
        entryPoint(std::move(name)) {}

  Context* const context;
  const std::shared_ptr<vk::Device> device;
  const SpirvModule module;
  const Reflection entry;
  const std::string entryPoint;
  const std::string title = "shader " + entryPoint;
  ShaderLayout layout{*device, entry};
  RecentPipelines<Pipeline> pipelines;
};

// All that one launch needs until it is finished.
struct Launch {
  std::shared_ptr<Shader> shader;
  std::shared_ptr<const Pipeline> pipeline;
  ShaderBindings bindings;

  ~Launch() { shader->layout.recycle(std::move(bindings.sets)); }
};

HandleTable<vulcuShader_t, std::shared_ptr<Shader>>& shaders() {
  static auto* const table = new HandleTable<vulcuShader_t, std::shared_ptr<Shader>>(HandleKind::kShader);
  return *table;
}

Result<std::shared_ptr<Shader>> findShader(vulcuShader_t handle) {
  if (auto shader = shaders().find(handle)) return std::move(*shader);
  return Error{concat(handle, " is not a shader, or it was destroyed"), cudaErrorInvalidResourceHandle};
}

Result<Pipeline> build(const Shader& shader, const ShaderArguments& arguments) {
  VULCU_LET(leastBytes, checkRoom(shader.module, shader.entry, arguments.constants, shader.device->limits()));
  VULCU_LET(spirv, shiftBlocks(shader.module, shader.entry, arguments.shifts));
  vk::PipelineRequest request{
      .spirv = spirv, .entryPoint = shader.entryPoint.c_str(), .layout = shader.layout.get()};
  for (const ShaderParameter& parameter : shader.entry.parameters) {
    if (parameter.kind == vulcuSlotConstant && arguments.constants.contains(parameter.number))
      request.constants.add(parameter.number, arguments.constants.at(parameter.number), parameter.bytes);
  }
  const int64_t begun = journal::now();
  VULCU_LET(built, shader.context->pipelines->build(request));
  shader.device->name(built.get(), shader.title);
  journal::addPipeline(built.get(), {.name = shader.title}, begun);
  return Pipeline{std::move(built), leastBytes};
}

Status checkLengths(const Shader& shader, const Pipeline& pipeline, const ShaderArguments& arguments) {
  for (size_t i = 0; i < pipeline.leastBytes.size(); ++i) {
    if (const uint64_t given = arguments.buffers[i].range - arguments.shifts[i];
        given < pipeline.leastBytes[i])
      return Error{concat(shader.entry.parameters[i].title(), " needs ", pipeline.leastBytes[i],
                          " bytes, and has ", given),
                   cudaErrorInvalidValue};
  }
  return {};
}

Result<Dispatch> dispatchOver(Context& context, const unsigned* grid, bool indirect) {
  if (indirect) {
    VULCU_LET(source, reachGrid(context, grid));
    return Dispatch{.indirect = source};
  }
  const uint32_t* most = context.device->limits().maxComputeWorkGroupCount;
  if (grid[0] - 1 < most[0] && grid[1] - 1 < most[1] && grid[2] - 1 < most[2])
    return Dispatch{.grid = {grid[0], grid[1], grid[2]}};
  return Error{concat("a shader cannot have a grid of ", grid[0], "x", grid[1], "x", grid[2],
                      " blocks; the device allows ", most[0], "x", most[1], "x", most[2]),
               cudaErrorInvalidConfiguration};
}

}  // namespace

Result<vulcuShader_t> createShader(Context& context, std::span<const std::byte> spirv,
                                   const std::string& entryPoint) {
  VULCU_TRY(context.scheduler.health());
  VULCU_LET(module, SpirvModule::read(spirv));
  VULCU_LET(entry, reflect(module, entryPoint, context.device->limits()));
  VULCU_TRY(checkRequirements(module, context.device->snapshot(), context.device->plan()));
  const auto shader = std::make_shared<Shader>(context, std::move(module), std::move(entry), entryPoint);
  VULCU_TRY(shader->layout.create());
  return shaders().add(shader);
}

Result<vulcuShader_t> loadShader(Context& context, const std::string& path, const std::string& entryPoint) {
  std::error_code failure;
  const uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure) return Error{concat(path, ": ", failure.message()), cudaErrorFileNotFound};
  if (size > kMostShaderBytes)
    return Error{concat(path, ": a shader can have ", kMostShaderBytes, " bytes"),
                 cudaErrorInvalidKernelImage};
  std::vector<char> bytes(size);
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), static_cast<std::streamsize>(size)))
    return Error{path + ": it cannot be read", cudaErrorFileNotFound};
  Result<vulcuShader_t> shader = createShader(context, std::as_bytes(std::span(bytes)), entryPoint);
  if (shader) return shader;
  return Error{concat(path, ": ", shader.error().message), shader.error().code};
}

Status destroyShader(vulcuShader_t handle) {
  VULCU_TRY(findShader(handle));
  shaders().remove(handle);
  return {};
}

void destroyShadersOf(const Context& context) {
  shaders().removeIf([&](const std::shared_ptr<Shader>& shader) { return shader->context == &context; });
}

Result<vulcuSlot> slotOfShader(vulcuShader_t handle, unsigned index) {
  VULCU_LET(shader, findShader(handle));
  if (index >= shader->entry.parameters.size()) return vulcuSlot{vulcuSlotNamed};
  const ShaderParameter& parameter = shader->entry.parameters[index];
  return vulcuSlot{parameter.kind, parameter.number, parameter.set,
                   parameter.names.empty() ? "" : parameter.names.front().c_str()};
}

Status launchShader(const StreamRef& stream, vulcuShader_t handle, const unsigned* grid, bool indirect,
                    std::span<const vulcuArgument> given) {
  VULCU_LET(shader, findShader(handle));
  if (shader->context != stream.context)
    return Error{"the shader and the stream belong to different devices", cudaErrorInvalidResourceHandle};
  VULCU_TRY(stream.context->scheduler.health());
  VULCU_LET(dispatch, dispatchOver(*stream.context, grid, indirect));
  VULCU_LET(arguments, matchArguments(*stream.context, shader->entry, given));
  std::vector<uint64_t> key = arguments.shifts;
  for (const auto& [id, value] : arguments.constants) key.insert(key.end(), {id, value});
  VULCU_LET(pipeline, shader->pipelines.find(key, [&] { return build(*shader, arguments); }));
  VULCU_TRY(checkLengths(*shader, *pipeline, arguments));
  VULCU_LET(sets, shader->layout.bind(arguments.buffers));

  const std::shared_ptr<const Launch> launch(
      new Launch{shader, pipeline, {shader->layout.get(), std::move(sets), std::move(arguments.pushed)}});
  dispatch.pipeline = pipeline->handle.get();
  dispatch.shader = &launch->bindings;
  dispatch.kept = launch;
  const Order order = (*stream).nextOrder();
  VULCU_TRY(enqueueOrCapture(stream, std::move(dispatch), shader->title, order));
  (*stream).noteLaunch(order);
  return {};
}

}  // namespace vulcu::runtime
