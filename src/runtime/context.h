#pragma once

#include <memory>
#include <string>

#include "runtime/children/request_queue.h"
#include "runtime/graph/recordings.h"
#include "runtime/image/arrays.h"
#include "runtime/image/objects.h"
#include "runtime/launch/builtins.h"
#include "runtime/launch/loader.h"
#include "runtime/memory/bridges.h"
#include "runtime/memory/heap.h"
#include "runtime/memory/pools.h"
#include "runtime/memory/staging.h"
#include "runtime/rays/tracer.h"
#include "runtime/schedule/scheduler.h"
#include "runtime/services/device_services.h"

namespace vulcu::runtime {

// All that the runtime holds on one device, from its first use until cudaDeviceReset. Thread-safe.
struct Context {
  static Result<std::unique_ptr<Context>> open(int ordinal, const vk::Instance& instance,
                                               const vk::Adapter& adapter, const Registry& registry,
                                               const std::string& cacheDirectory);

  Context(int deviceOrdinal, std::shared_ptr<vk::Device> openDevice,
          std::unique_ptr<vk::PipelineFactory> factory, std::shared_ptr<Timeline> timeline,
          const Registry& registry);
  ~Context();

  // Waits for all streams.
  Status synchronize();
  // For an allocation that has failed: gives up all freed device memory, waiting for the pools' pending
  // frees.
  void makeRoom();
  LaunchServices launchServices() {
    return {*device,       *pipelines,  scratch, scheduler,       deviceServices,
            requestQueues, descriptors, heap,    backgroundBuilds};
  }

  const int ordinal;
  const std::shared_ptr<vk::Device> device;
  const std::unique_ptr<vk::PipelineFactory> pipelines;
  Heap heap;
  Pools pools{heap};
  Bridges bridges{heap};
  Scratch scratch;
  RequestQueues requestQueues{*device, ordinal};
  Recordings recordings{*device, pipelines->layout()};
  Scheduler scheduler;
  Staging staging;
  DeviceServices deviceServices{*this};
  Descriptors descriptors{*device, *pipelines};
  Arrays arrays{*this};
  Objects objects{*device, descriptors, scheduler};
  BackgroundBuilds backgroundBuilds{*device, *pipelines};
  Builtins builtins;
  Loader loader;
  RayTracer rayTracer{*device};
  std::atomic<uint32_t> enabledPeers = 0;  // their bits in the group
};

// A stream, and the context that it belongs to.
struct StreamRef {
  Context* context;
  std::shared_ptr<Stream> stream;

  Stream& operator*() const { return *stream; }
  Status enqueue(Operation operation) const {
    return context->scheduler.enqueue(*stream, std::move(operation));
  }
  Status wait() const { return context->scheduler.wait(*stream); }
};

}  // namespace vulcu::runtime
