#include "runtime/events.h"

#include "base/text.h"
#include "runtime/graph/capture.h"
#include "runtime/handle_table.h"
#include "runtime/process.h"

namespace vulcu::runtime {
namespace {

struct Event {
  Context* context;
  unsigned flags;
  std::shared_ptr<Marker> marker;                 // null until it is recorded
  std::shared_ptr<const CapturedPoint> captured;  // if a capture has recorded it since

  bool timed() const { return (flags & cudaEventDisableTiming) == 0; }
};

HandleTable<cudaEvent_t, Event>& events() {
  static auto* const table = new HandleTable<cudaEvent_t, Event>(HandleKind::kEvent);
  return *table;
}

Error unknownEvent(cudaEvent_t handle) {
  return {concat(handle, " is not an event, or it was destroyed"), cudaErrorInvalidResourceHandle};
}

Result<Event> findEvent(cudaEvent_t handle) {
  if (auto known = events().find(handle)) return std::move(*known);
  return unknownEvent(handle);
}

Result<Event> findEventToQuery(cudaEvent_t handle) {
  VULCU_LET(event, findEvent(handle));
  if (event.captured) return refuseQueryOf(*event.captured);
  return std::move(event);
}

}  // namespace

Result<cudaEvent_t> createEvent(unsigned flags) {
  if ((flags & ~(cudaEventBlockingSync | cudaEventDisableTiming | cudaEventInterprocess)) != 0) {
    return Error{concat(flags, " are not flags of an event"), cudaErrorInvalidValue};
  }
  if ((flags & cudaEventInterprocess) != 0)
    return Error{"events cannot be shared between processes", cudaErrorNotSupported};
  VULCU_LET(context, currentContext());
  VULCU_TRY(context->scheduler.health());
  return events().add({context, flags});
}

Status destroyEvent(cudaEvent_t handle) {
  if (!events().remove(handle)) return unknownEvent(handle);
  return {};
}

void destroyEventsOf(const Context& context) {
  events().removeIf([&](const Event& event) { return event.context == &context; });
}

Status recordEvent(cudaEvent_t handle, const StreamRef& stream) {
  VULCU_LET(event, findEvent(handle));
  if (event.context != stream.context) {
    return Error{"the event and the stream belong to different devices", cudaErrorInvalidResourceHandle};
  }
  if (isCapturing(stream)) {
    VULCU_LET(point, capturePoint(stream));
    event.captured = std::move(point);
  } else {
    VULCU_LET(marker, event.context->scheduler.mark(*stream, event.timed()));
    event.marker = std::move(marker);
    event.captured.reset();
  }
  events().replace(handle, std::move(event));
  return {};
}

Status setEventInRun(cudaEvent_t handle, const StreamRef& stream) {
  VULCU_LET(event, findEvent(handle));
  if (event.timed()) return Error{"an event among unordered launches cannot be timed", cudaErrorInvalidValue};
  if (event.context != stream.context || isCapturing(stream)) return recordEvent(handle, stream);
  event.marker = event.context->scheduler.newMarker();
  event.captured.reset();
  VULCU_TRY(stream.enqueue(Mark{.marker = event.marker, .inRun = true}));
  events().replace(handle, std::move(event));
  return {};
}

Result<Context*> contextOfEvent(cudaEvent_t handle) {
  VULCU_LET(event, findEvent(handle));
  return event.context;
}

Status waitInStream(const StreamRef& stream, cudaEvent_t handle, bool inRun) {
  VULCU_LET(event, findEvent(handle));
  if (event.captured) return followPoint(stream, *event.captured, inRun);
  if (!event.marker) return {};
  if (!isCapturing(stream)) return stream.enqueue(Wait{event.marker, inRun});
  return captureWork(stream,
                     Error{"the event was recorded outside the capture", cudaErrorStreamCaptureIsolation});
}

Status waitForLastRun(const StreamRef& stream, cudaEvent_t handle) {
  VULCU_LET(event, findEvent(handle));
  return event.marker ? stream.enqueue(Wait{event.marker}) : Status();
}

Status waitForEvent(cudaEvent_t handle) {
  VULCU_LET(event, findEventToQuery(handle));
  if (!event.marker) return {};
  return event.context->scheduler.wait(*event.marker, (event.flags & cudaEventBlockingSync) == 0);
}

Result<bool> isEventFinished(cudaEvent_t handle) {
  VULCU_LET(event, findEventToQuery(handle));
  if (!event.marker) return true;
  return event.context->scheduler.isFinished(*event.marker);
}

Result<double> millisecondsBetween(cudaEvent_t start, cudaEvent_t end) {
  VULCU_LET(first, findEventToQuery(start));
  VULCU_LET(second, findEventToQuery(end));
  if (!first.marker || !second.marker || !first.timed() || !second.timed() ||
      first.context != second.context) {
    return Error{"both events must be timed, and recorded on one device", cudaErrorInvalidResourceHandle};
  }
  Scheduler& scheduler = first.context->scheduler;
  for (const Event* event : {&first, &second}) {
    VULCU_LET(finished, scheduler.isFinished(*event->marker));
    if (!finished) return Error{"", cudaErrorNotReady};
  }
  return scheduler.millisecondsBetween(*first.marker, *second.marker);
}

}  // namespace vulcu::runtime
