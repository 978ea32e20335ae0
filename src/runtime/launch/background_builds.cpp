#include "runtime/launch/background_builds.h"

#include "base/log.h"
#include "base/text.h"

namespace vulcu::runtime {
namespace {

using namespace std::chrono_literals;

// The cores are the program's.
constexpr size_t kMostUnderWay = 2;

}  // namespace

bool BackgroundBuilds::hasRoom() {
  const std::lock_guard lock(mutex_);
  underWay_.remove_if([](const auto& build) { return build.wait_for(0s) != std::future_status::timeout; });
  return !stopped_ && underWay_.size() < kMostUnderWay;
}

void BackgroundBuilds::build(const vk::PipelineRequest& request, const journal::Title& title,
                             LatePipeline& pipeline) {
  const int64_t begun = journal::now();
  auto built = factory_.build(request);
  log(LogLevel::kInfo, concat(title.name, built ? " has its steady arguments built in"
                                                : " keeps its pipeline: " + built.error().message));
  if (!built) return;
  device_.name(built->get(), "kernel " + title.name);
  journal::addPipeline(built->get(), title, begun);
  pipeline.owned = std::move(*built);
  pipeline.ready = pipeline.owned.get();
}

std::shared_ptr<LatePipeline> BackgroundBuilds::start(const vk::PipelineRequest& request,
                                                      const journal::Title& title) {
  auto pipeline = std::make_shared<LatePipeline>();
  // A program that never waits would have recorded all its launches before a thread had even started.
  if (factory_.isCached(request)) {
    build(request, title, *pipeline);
    return pipeline;
  }
  // The kernel's library may be closed meanwhile.
  auto job = [this, own = request, title, pipeline,
              spirv = std::vector(request.spirv.begin(), request.spirv.end())]() mutable {
    own.spirv = spirv;
    build(own, title, *pipeline);
    --backgroundBuildsUnderWay;
  };
  const std::lock_guard lock(mutex_);
  if (stopped_) return pipeline;
  ++backgroundBuildsUnderWay;
  // Without a thread to be had, it is deferred, and never runs.
  underWay_.push_back(std::async(std::move(job)));
  return pipeline;
}

void BackgroundBuilds::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  underWay_.clear();
}

}  // namespace vulcu::runtime
