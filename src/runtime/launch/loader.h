#pragma once

#include <map>
#include <memory>
#include <shared_mutex>
#include <unordered_map>
#include <vector>

#include "runtime/launch/kernel.h"
#include "runtime/launch/registry.h"
#include "runtime/memory/arena.h"

namespace vulcu::runtime {

struct Context;

// Brings the program's units onto one device, each when it is first used. Thread-safe.
class Loader {
 public:
  struct Module;
  using Retired = std::vector<std::shared_ptr<Module>>;

  Loader(Context& context, const Registry& registry) : context_(context), registry_(registry) {}

  // `launch` is the one that the kernel is wanted for, if that is known.
  Result<Kernel*> kernel(const void* hostFunction, const LaunchShape* launch = nullptr);
  Result<Slice> variable(const void* hostVariable);
  // The one that runs on this device, in launches with these features.
  Result<const abi::Variant*> variantOf(const abi::Kernel& code, abi::Features ofLaunch);

  // Forgets a unit whose library is closing. Its kernels may still be running, so its module is only retired.
  void unload(const Unit& unit);
  // A retired module can be destroyed after a wait for all the work that came before this call.
  Retired takeRetired();

 private:
  Result<Module*> load(const Unit& unit);
  Status loadData(Module& module, const void* image);
  Result<Kernel*> kernelOf(Module& module, const abi::Kernel& code);
  bool canLoadAtOnce(const abi::Kernel& code) const;
  void buildAhead(Module& module, Kernel& newest, const LaunchShape* launch);

  Context& context_;
  const Registry& registry_;
  std::atomic<abi::Features> probed_ = 0;
  std::shared_mutex mutex_;  // guards all below
  std::map<const Unit*, std::shared_ptr<Module>> modules_;
  std::unordered_map<const void*, Kernel*> kernels_;
  Retired retired_;
  std::atomic<bool> anyRetired_ = false;
};

}  // namespace vulcu::runtime
