#pragma once

#include <atomic>
#include <future>
#include <list>
#include <mutex>

#include "runtime/profile/journal.h"
#include "vk/pipeline.h"

namespace vulcu::runtime {

// A pipeline that is built beside the program.
struct LatePipeline {
  vk::Owned<VkPipeline> owned;
  std::atomic<bool> underWay = false;
  std::atomic<VkPipeline> ready = VK_NULL_HANDLE;  // stays null if the build fails
};

// A program's exit waits for a build, which takes long for a large kernel.
constexpr size_t kMostBackgroundWords = 1 << 15;

// Of all devices.
inline std::atomic<int> backgroundBuildsUnderWay = 0;

// Builds such pipelines on threads of its own. Thread-safe.
class BackgroundBuilds {
 public:
  BackgroundBuilds(const vk::Device& device, vk::PipelineFactory& factory)
      : device_(device), factory_(factory) {}
  ~BackgroundBuilds() { stop(); }

  // The cores are the program's.
  bool hasRoom(size_t mostUnderWay = 2);
  // One that is in the cache on disk is ready on return. `news` is for the log.
  std::shared_ptr<LatePipeline> start(const vk::PipelineRequest& request, const journal::Title& title,
                                      const char* news);
  // Waits for those under way, and starts no more.
  void stop();

 private:
  void build(const vk::PipelineRequest& request, const journal::Title& title, const char* news,
             LatePipeline& pipeline);

  const vk::Device& device_;
  vk::PipelineFactory& factory_;
  std::mutex mutex_;  // guards all below
  std::list<std::future<void>> underWay_;
  bool stopped_ = false;
};

}  // namespace vulcu::runtime
