#include "runtime/launch/background_builds.h"

#include "base/log.h"
#include "base/text.h"

namespace vulcu::runtime {

using namespace std::chrono_literals;

bool BackgroundBuilds::hasRoom(size_t mostUnderWay) {
  const std::lock_guard lock(mutex_);
  underWay_.remove_if([](const auto& build) { return build.wait_for(0s) != std::future_status::timeout; });
  return !stopped_ && underWay_.size() < mostUnderWay;
}

void BackgroundBuilds::build(const vk::PipelineRequest& request, const journal::Title& title,
                             const char* news, LatePipeline& pipeline) {
  const int64_t begun = journal::now();
  auto built = factory_.build(request);
  log(LogLevel::kInfo,
      concat(title.name, " ", built ? news : "cannot be built in the background: " + built.error().message));
  if (!built) return;
  device_.name(built->get(), "kernel " + title.name);
  journal::addPipeline(built->get(), title, begun);
  pipeline.owned = std::move(*built);
  pipeline.ready = pipeline.owned.get();
}

std::shared_ptr<LatePipeline> BackgroundBuilds::start(const vk::PipelineRequest& request,
                                                      const journal::Title& title, const char* news) {
  auto pipeline = std::make_shared<LatePipeline>();
  // A program that never waits would have recorded all its launches before a thread had even started.
  if (factory_.isCached(request)) {
    build(request, title, news, *pipeline);
    return pipeline;
  }
  // The kernel's library may be closed meanwhile.
  auto job = [this, own = request, title, news, pipeline,
              spirv = std::vector(request.spirv.begin(), request.spirv.end())]() mutable {
    own.spirv = spirv;
    try {
      build(own, title, news, *pipeline);
    } catch (const std::exception&) {  // a launch may be waiting, and then builds it itself
      pipeline->ready = VK_NULL_HANDLE;
    }
    pipeline->underWay = false;
    pipeline->underWay.notify_all();
    --backgroundBuildsUnderWay;
  };
  const std::lock_guard lock(mutex_);
  if (stopped_) return pipeline;
  std::future<void>& build = underWay_.emplace_back(std::async(std::launch::deferred, [] {}));
  ++backgroundBuildsUnderWay;
  pipeline->underWay = true;
  try {
    build = std::async(std::launch::async, std::move(job));
  } catch (const std::exception&) {  // no thread is to be had
    pipeline->underWay = false;
    --backgroundBuildsUnderWay;
  }
  return pipeline;
}

void BackgroundBuilds::stop() {
  const std::lock_guard lock(mutex_);
  stopped_ = true;
  underWay_.clear();
}

}  // namespace vulcu::runtime
