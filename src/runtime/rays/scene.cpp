#include "runtime/rays/scene.h"

#include "base/text.h"
#include "runtime/graph/capture.h"
#include "runtime/handle_table.h"
#include "runtime/native/reach.h"
#include "runtime/rays/structures.h"
#include "vk/error.h"

namespace vulcu::runtime {
namespace {

using vk::invalid;

struct Scene {
  Context* context;
  std::shared_ptr<const Structures> structures;
};

HandleTable<vulcuScene_t, Scene>& scenes() {
  static auto* const table = new HandleTable<vulcuScene_t, Scene>(HandleKind::kScene);
  return *table;
}

Result<Scene> findScene(vulcuScene_t handle, const Context* user = nullptr) {
  const std::optional<Scene> scene = scenes().find(handle);
  if (!scene)
    return Error{concat(handle, " is not a scene, or it was destroyed"), cudaErrorInvalidResourceHandle};
  if (user != nullptr && scene->context != user)
    return Error{"the scene and the stream belong to different devices", cudaErrorInvalidResourceHandle};
  return *scene;
}

Result<Mesh> findMesh(Context& context, const vulcuTriangles& triangles) {
  const auto& [vertices, vertexCount, indices, triangleCount] = triangles;
  const uint64_t most =
      std::min<uint64_t>(context.device->snapshot().structures.maxPrimitiveCount, UINT32_MAX / 3);
  if (triangleCount == 0 || triangleCount > most || vertexCount == 0 || vertexCount > UINT32_MAX)
    return invalid(concat("a scene cannot have ", triangleCount, " triangles of ", vertexCount,
                          " vertices; it takes 1 to ", most, " triangles"));
  if (indices == nullptr && vertexCount != 3 * triangleCount)
    return invalid(
        concat("without indices, each triangle takes three vertices, and there are ", vertexCount));
  constexpr VkBufferUsageFlags kInput = VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
  VULCU_LET(points, reach(context, vertices,
                          {"the vertices", vertexCount * sizeof *vertices, alignof(float3), kInput}));
  Mesh mesh{points.address(), 0, static_cast<uint32_t>(vertexCount), static_cast<uint32_t>(triangleCount)};
  if (indices == nullptr) return mesh;
  VULCU_LET(corners, reach(context, indices,
                           {"the indices", triangleCount * sizeof *indices, alignof(uint3), kInput}));
  mesh.indices = corners.address();
  return mesh;
}

Command building(std::shared_ptr<const Structures> structures, const Mesh& mesh, bool refit) {
  return {std::make_shared<std::function<void(VkCommandBuffer)>>(
      [structures = std::move(structures), mesh, refit](VkCommandBuffer commands) {
        structures->recordBuild(commands, mesh, refit);
      })};
}

}  // namespace

Result<std::pair<vulcuScene_t, uint64_t>> createScene(const StreamRef& stream,
                                                      const vulcuTriangles& triangles, unsigned flags) {
  Context& context = *stream.context;
  VULCU_TRY(context.scheduler.health());
  if (!context.device->hasScenes())
    return Error{"a scene needs what the device lacks, or was not asked for: ray_tracing or ray_queries",
                 cudaErrorNotSupported};
  if ((flags & ~(vulcuSceneRefittable | vulcuSceneQuickToBuild)) != 0)
    return invalid(concat(flags, " are not flags of a scene"));
  VULCU_LET(mesh, findMesh(context, triangles));
  auto made = Structures::make(context.device, mesh, flags);
  if (!made && made.error().code == cudaErrorMemoryAllocation) {
    context.makeRoom();
    made = Structures::make(context.device, mesh, flags);
  }
  VULCU_TRY(made);
  VULCU_TRY(stream.enqueue(building(*made, mesh, false)));
  return std::pair(scenes().add({&context, *made}), (*made)->address());
}

Status destroyScene(vulcuScene_t handle) {
  VULCU_LET(scene, findScene(handle));
  VULCU_TRY(scene.context->synchronize());
  scenes().remove(handle);
  return {};
}

void destroyScenesOf(Context& context) {
  std::ignore = context.scheduler.waitForAll();
  scenes().removeIf([&](const Scene& scene) { return scene.context == &context; });
}

Status updateScene(const StreamRef& stream, vulcuScene_t handle, const vulcuTriangles& triangles,
                   bool refit) {
  VULCU_LET(scene, findScene(handle, stream.context));
  VULCU_LET(mesh, findMesh(*scene.context, triangles));
  if (refit && !scene.structures->isRefittable()) return invalid("the scene was not made refittable");
  if (!scene.structures->hasShapeOf(mesh))
    return invalid("the scene was made for other numbers of vertices, indices or triangles");
  return enqueueOrCapture(stream, building(scene.structures, mesh, refit), "a scene's update");
}

Status traceRays(const StreamRef& stream, vulcuScene_t handle, const void* rays, void* hits, size_t count,
                 bool anyHit) {
  VULCU_LET(scene, findScene(handle, stream.context));
  if (count == 0) return scene.context->scheduler.health();
  if (count > SIZE_MAX / RayBatch::kRayBytes) return invalid(concat("no memory holds ", count, " rays"));
  VULCU_LET(from,
            reach(*scene.context, rays, {"the rays", count * RayBatch::kRayBytes, RayBatch::kHitBytes}));
  VULCU_LET(to, reach(*scene.context, hits, {"the hits", count * RayBatch::kHitBytes, RayBatch::kHitBytes}));
  VULCU_LET(command, scene.context->rayTracer.trace(
                         {scene.structures->address(), from.address(), to.address(), anyHit}, count,
                         scene.structures));
  return enqueueOrCapture(stream, command, "a batch of rays");
}

}  // namespace vulcu::runtime
