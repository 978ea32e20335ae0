// Managed memory stays on the host, where the devices reach it. Prefetches, advice and attachments are hints:
// they are checked, and kept so that they can be read back.
#include <span>

#include "base/text.h"
#include "cudart/api.h"
#include "runtime/memory/advice.h"
#include "runtime/memory/allocation.h"
#include "runtime/process.h"
#include "runtime/streams.h"

namespace vulcu::cudart {
namespace {

using runtime::Hints;

Result<runtime::Region> findManaged(const void* pointer, size_t bytes) {
  VULCU_LET(context, runtime::currentContext());
  const std::optional<runtime::Located> found = runtime::locate(*context, pointer);
  if (!found || !runtime::isManaged(found->region.use))
    return invalid(concat(pointer, " is not managed memory"));
  if (bytes == 0 || bytes > found->region.rest.bytes)
    return invalid(concat(bytes, " bytes at ", pointer, " are no part of the allocation"));
  return found->region;
}

Status changeHints(const void* pointer, size_t bytes, const std::function<void(Hints&)>& change) {
  VULCU_LET(region, findManaged(pointer, bytes));
  region.advice->change(region.hostAddress(), bytes, change);
  return {};
}

cudaMemLocation locationOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

Result<Hints::Place> placeOf(cudaMemLocation location) {
  switch (location.type) {
    case cudaMemLocationTypeDevice:
      VULCU_TRY(runtime::deviceAt(location.id));
      return Hints::Place{location.type, location.id};
    case cudaMemLocationTypeHost:
    case cudaMemLocationTypeHostNumaCurrent:
      return Hints::Place{cudaMemLocationTypeHost, cudaCpuDeviceId};
    case cudaMemLocationTypeHostNuma:
      if (location.id >= 0) return Hints::Place{location.type, location.id};
      break;
    default:
      break;
  }
  return invalid("that is no place for memory");
}

Result<int> valueOf(const Hints& hints, cudaMemRangeAttribute attribute) {
  switch (attribute) {
    case cudaMemRangeAttributeReadMostly:
      return static_cast<int>(hints.readMostly);
    case cudaMemRangeAttributePreferredLocation:
      return hints.preferred.processor();
    case cudaMemRangeAttributePreferredLocationType:
      return static_cast<int>(hints.preferred.type);
    case cudaMemRangeAttributePreferredLocationId:
      return hints.preferred.id;
    case cudaMemRangeAttributeLastPrefetchLocation:
      return hints.prefetched.processor();
    case cudaMemRangeAttributeLastPrefetchLocationType:
      return static_cast<int>(hints.prefetched.type);
    case cudaMemRangeAttributeLastPrefetchLocationId:
      return hints.prefetched.id;
    default:
      return invalid(concat(static_cast<int>(attribute), " is not a cudaMemRangeAttribute"));
  }
}

Status describe(void* data, size_t bytes, cudaMemRangeAttribute attribute, const Hints& hints) {
  VULCU_TRY(checkOutput(data));
  const bool isList = attribute == cudaMemRangeAttributeAccessedBy;
  if (isList ? bytes == 0 || bytes % sizeof(int) != 0 : bytes != sizeof(int))
    return invalid(concat("the attribute does not take ", bytes, " bytes"));
  const std::span values(static_cast<int*>(data), bytes / sizeof(int));
  if (!isList) return deliver(values.data(), valueOf(hints, attribute));
  std::ranges::fill(values, cudaInvalidDeviceId);
  std::copy_n(hints.accessedBy.begin(), std::min(values.size(), hints.accessedBy.size()), values.begin());
  return {};
}

}  // namespace

Status api::cudaMemPrefetchAsync(const void* pointer, size_t bytes, int device, cudaStream_t stream) {
  return api::cudaMemPrefetchAsync_v2(pointer, bytes, locationOf(device), 0, stream);
}

Status api::cudaMemPrefetchAsync_v2(const void* pointer, size_t bytes, cudaMemLocation location,
                                    unsigned flags, cudaStream_t handle) {
  if (flags != 0) return invalid("the flags must be 0");
  VULCU_LET(stream, runtime::findStream(handle));
  VULCU_TRY(stream.context->scheduler.health());
  VULCU_LET(place, placeOf(location));
  return changeHints(pointer, bytes, [&](Hints& hints) { hints.prefetched = place; });
}

Status api::cudaMemAdvise(const void* pointer, size_t bytes, cudaMemoryAdvise advice, int device) {
  return api::cudaMemAdvise_v2(pointer, bytes, advice, locationOf(device));
}

Status api::cudaMemAdvise_v2(const void* pointer, size_t bytes, cudaMemoryAdvise advice,
                             cudaMemLocation location) {
  switch (advice) {
    case cudaMemAdviseSetReadMostly:
    case cudaMemAdviseUnsetReadMostly:
      return changeHints(pointer, bytes,
                         [&](Hints& hints) { hints.readMostly = advice == cudaMemAdviseSetReadMostly; });
    case cudaMemAdviseUnsetPreferredLocation:
      return changeHints(pointer, bytes, [](Hints& hints) { hints.preferred = {}; });
    case cudaMemAdviseSetPreferredLocation: {
      VULCU_LET(place, placeOf(location));
      return changeHints(pointer, bytes, [&](Hints& hints) { hints.preferred = place; });
    }
    case cudaMemAdviseSetAccessedBy:
    case cudaMemAdviseUnsetAccessedBy: {
      if (location.type != cudaMemLocationTypeDevice && location.type != cudaMemLocationTypeHost)
        return invalid("memory is accessed by a device or by the host");
      VULCU_LET(place, placeOf(location));
      return changeHints(pointer, bytes, [&](Hints& hints) {
        hints.accessedBy.erase(place.id);
        if (advice == cudaMemAdviseSetAccessedBy) hints.accessedBy.insert(place.id);
      });
    }
  }
  return invalid(concat(static_cast<int>(advice), " is not a cudaMemoryAdvise"));
}

Status api::cudaMemRangeGetAttribute(void* data, size_t dataBytes, cudaMemRangeAttribute attribute,
                                     const void* pointer, size_t bytes) {
  return api::cudaMemRangeGetAttributes(&data, &dataBytes, &attribute, 1, pointer, bytes);
}

Status api::cudaMemRangeGetAttributes(void** data, size_t* dataBytes, cudaMemRangeAttribute* attributes,
                                      size_t count, const void* pointer, size_t bytes) {
  if (data == nullptr || dataBytes == nullptr || attributes == nullptr || count == 0)
    return invalid("a list is null or empty");
  VULCU_LET(region, findManaged(pointer, bytes));
  const Hints hints = region.advice->common(region.hostAddress(), bytes);
  for (size_t i = 0; i < count; ++i) VULCU_TRY(describe(data[i], dataBytes[i], attributes[i], hints));
  return {};
}

Status api::cudaStreamAttachMemAsync(cudaStream_t handle, void* pointer, size_t bytes, unsigned flags) {
  if (flags != cudaMemAttachGlobal && flags != cudaMemAttachHost && flags != cudaMemAttachSingle)
    return invalid(concat(flags, " is not a way to attach memory"));
  VULCU_LET(stream, runtime::findStream(handle));
  if (flags == cudaMemAttachSingle && stream.stream->kind() == runtime::Stream::Kind::kLegacy)
    return invalid("memory cannot be attached to the legacy stream alone");
  VULCU_LET(region, findManaged(pointer, 1));
  if (!region.atStart || (bytes != 0 && bytes != region.rest.bytes))
    return invalid("only a whole allocation can be attached");
  return stream.context->scheduler.health();
}

}  // namespace vulcu::cudart
