// CUDA arrays. Each is a Vulkan image that stays in the general layout, so that no operation has to know what
// came before it.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "runtime/image/array_shape.h"
#include "runtime/image/commands.h"
#include "runtime/memory/arena.h"

namespace vulcu::runtime {

struct ChosenMemory;
struct Context;
class Scheduler;

// An array, a mipmapped one, or one level of that.
struct Array {
  enum Role { kPlain, kMipmapped, kLevel };
  Context* context = nullptr;
  VkImage image = VK_NULL_HANDLE;
  ArrayShape shape;
  Role role = kPlain;
  uint32_t firstLevel = 0;  // in the image
  void* handle = nullptr;
  std::shared_ptr<const ChosenMemory> chosen;  // null if it has no name and any usage
};

// Those of one device. A handle is a number that is never given out again. Thread-safe.
class Arrays {
 public:
  explicit Arrays(Context& context) : context_(context) {}

  Result<void*> allocate(const ArrayShape& shape, Array::Role role);
  // The image stays the application's.
  void* borrow(Array array);
  void setUsage(const void* handle, std::shared_ptr<const ChosenMemory> chosen);
  // The device must have finished with it.
  void free(const void* handle);
  std::optional<Array> find(const void* handle) const;

  // Corrects the heap's count, which knows nothing of arrays.
  uint64_t freeBytes(uint64_t ofHeap) const;
  // Gives the driver back the memory that is kept from freed arrays.
  void releaseKept();

 private:
  struct Storage {
    Array array;
    vk::Owned<VkImage> image;
    Arena* arena = nullptr;
    Slice memory;
  };

  Status bindMemory(Storage& storage);

  Context& context_;
  mutable std::mutex mutex_;  // guards all below
  // By memory type. Images alone, since they may not share pages with buffers.
  std::map<uint32_t, Arena> arenas_;
  std::map<uintptr_t, Storage> stored_;
};

// Enqueues the command ahead of all that any stream is given later.
Status openImage(Scheduler& scheduler, const ImageCommand& opening);

// These look on every open device.
Result<Array> findArray(cudaArray_const_t handle);
Result<Array> findArray(cudaMipmappedArray_const_t handle);
Result<cudaArray_t> levelOf(cudaMipmappedArray_const_t handle, unsigned level);
// Like cudaFree, it first waits for the device.
Status freeArray(const Array& array);

}  // namespace vulcu::runtime
