#include "runtime/graph/user_objects.h"

#include "base/text.h"
#include "runtime/handle_table.h"
#include "runtime/process.h"

namespace vulcu::runtime {
namespace {

struct UserObject {
  int device = 0;
  cudaHostNodeParams destructor{};
  cudaUserObject_t handle = nullptr;
  Graph::References ofProgram;

  ~UserObject();
};

HandleTable<cudaUserObject_t, std::weak_ptr<UserObject>>& userObjects() {
  static auto* const table =
      new HandleTable<cudaUserObject_t, std::weak_ptr<UserObject>>(HandleKind::kUserObject);
  return *table;
}

// The caller may hold a lock that the destructor takes, so it runs here only if it cannot run elsewhere.
UserObject::~UserObject() {
  userObjects().remove(handle);
  const HostCall call{[destructor = destructor](cudaError_t) { destructor.fn(destructor.userData); }};
  Context* context = insideHostCall() ? nullptr : knownDevices()[device].contextIfOpen();
  if (context == nullptr ||
      !StreamRef{context, std::make_shared<Stream>(Stream::Kind::kNonBlocking)}.enqueue(call))
    call.function(cudaSuccess);
}

Result<std::shared_ptr<UserObject>> findUserObject(cudaUserObject_t handle) {
  if (auto object = userObjects().find(handle).value_or(std::weak_ptr<UserObject>()).lock()) return object;
  return Error{concat(handle, " is not a user object, or it was destroyed"), cudaErrorInvalidValue};
}

void add(Graph::References& references, std::shared_ptr<void> object, unsigned count) {
  references = {std::move(object), references.count + count};
}

Status take(Graph::References& references, unsigned count) {
  if (count > references.count)
    return Error{concat("there are only ", references.count, " references to give up"),
                 cudaErrorInvalidValue};
  references.count -= count;
  if (references.count == 0) references.object.reset();
  return {};
}

}  // namespace

cudaUserObject_t createUserObject(int device, void* object, cudaHostFn_t destroy, unsigned references) {
  const auto made = std::make_shared<UserObject>();
  made->device = device;
  made->destructor = {destroy, object};
  made->handle = userObjects().add(made);
  add(made->ofProgram, made, references);
  return made->handle;
}

Status retainUserObject(cudaUserObject_t handle, unsigned count) {
  VULCU_LET(object, findUserObject(handle));
  add(object->ofProgram, object, count);
  return {};
}

Status releaseUserObject(cudaUserObject_t handle, unsigned count) {
  VULCU_LET(object, findUserObject(handle));
  return take(object->ofProgram, count);
}

Status retainInGraph(Graph& graph, cudaUserObject_t handle, unsigned count, bool move) {
  VULCU_LET(object, findUserObject(handle));
  if (move) VULCU_TRY(take(object->ofProgram, count));
  add(graph.userObjects[handle], object, count);
  return {};
}

Status releaseFromGraph(Graph& graph, cudaUserObject_t handle, unsigned count) {
  const auto references = graph.userObjects.find(handle);
  if (references == graph.userObjects.end())
    return Error{"the graph has no reference to that object", cudaErrorInvalidValue};
  VULCU_TRY(take(references->second, count));
  if (references->second.count == 0) graph.userObjects.erase(references);
  return {};
}

}  // namespace vulcu::runtime
