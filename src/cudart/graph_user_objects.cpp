#include <climits>

#include "base/text.h"
#include "cudart/api.h"
#include "runtime/graph/graph.h"
#include "runtime/graph/user_objects.h"
#include "runtime/process.h"

namespace vulcu::cudart {
namespace {

Status checkReferences(unsigned count) {
  if (count == 0 || count > INT_MAX) return invalid(concat(count, " is not a number of references"));
  return {};
}

}  // namespace

Status api::cudaUserObjectCreate(cudaUserObject_t* made, void* object, cudaHostFn_t destroy,
                                 unsigned references, unsigned flags) {
  VULCU_TRY(checkOutput(made));
  VULCU_TRY(checkReferences(references));
  if (destroy == nullptr || flags != cudaUserObjectNoDestructorSync)
    return invalid("a user object needs a destructor, and the flag cudaUserObjectNoDestructorSync");
  VULCU_LET(context, runtime::currentContext());
  const auto lock = runtime::lockGraphs();
  return deliver(made, runtime::createUserObject(context->ordinal, object, destroy, references));
}

Status api::cudaUserObjectRetain(cudaUserObject_t object, unsigned count) {
  VULCU_TRY(checkReferences(count));
  const auto lock = runtime::lockGraphs();
  return runtime::retainUserObject(object, count);
}

Status api::cudaUserObjectRelease(cudaUserObject_t object, unsigned count) {
  VULCU_TRY(checkReferences(count));
  const auto lock = runtime::lockGraphs();
  return runtime::releaseUserObject(object, count);
}

Status api::cudaGraphRetainUserObject(cudaGraph_t handle, cudaUserObject_t object, unsigned count,
                                      unsigned flags) {
  VULCU_TRY(checkReferences(count));
  if (flags > cudaGraphUserObjectMove) return invalid("the flags must be 0 or cudaGraphUserObjectMove");
  const auto lock = runtime::lockGraphs();
  VULCU_LET(graph, runtime::findGraph(handle));
  return runtime::retainInGraph(*graph, object, count, flags != 0);
}

Status api::cudaGraphReleaseUserObject(cudaGraph_t handle, cudaUserObject_t object, unsigned count) {
  VULCU_TRY(checkReferences(count));
  const auto lock = runtime::lockGraphs();
  VULCU_LET(graph, runtime::findGraph(handle));
  return runtime::releaseFromGraph(*graph, object, count);
}

}  // namespace vulcu::cudart
