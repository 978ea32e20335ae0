// Events by their handles. An event names the marker of its latest record; one never recorded counts as done.
#pragma once

#include "runtime/context.h"

namespace vulcu::runtime {

// On the current device.
Result<cudaEvent_t> createEvent(unsigned flags);
Status destroyEvent(cudaEvent_t handle);
void destroyEventsOf(const Context& context);

Status recordEvent(cudaEvent_t handle, const StreamRef& stream);
// This one, and the next with `inRun`, leave a run of unordered launches open.
Status setEventInRun(cudaEvent_t handle, const StreamRef& stream);
// Later work in the stream follows the record that is the event's latest now.
Status waitInStream(const StreamRef& stream, cudaEvent_t handle, bool inRun = false);
// The same for a graph's node: records that were captured do not count.
Status waitForLastRun(const StreamRef& stream, cudaEvent_t handle);
Result<Context*> contextOfEvent(cudaEvent_t handle);

Status waitForEvent(cudaEvent_t handle);
Result<bool> isEventFinished(cudaEvent_t handle);
Result<double> millisecondsBetween(cudaEvent_t start, cudaEvent_t end);

}  // namespace vulcu::runtime
