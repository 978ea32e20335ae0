// The functions of vulcu/c/registry.h.
#include <algorithm>

#include "base/text.h"
#include "registry/bind.h"
#include "registry/calls.h"
#include "registry/table.h"

using namespace vulcu;
using namespace vulcu::registry;

namespace {

thread_local std::string message;

// `needed` are the pointers that must not be null.
template <typename Work>
cudaError_t answer(std::initializer_list<const void*> needed, const vulcuKernelEntry* entry, Work work) try {
  const bool isComplete = std::find(needed.begin(), needed.end(), nullptr) == needed.end();
  const Status status = isComplete ? work() : invalid("an argument is null");
  if (status) return cudaSuccess;
  message = entry != nullptr ? concat(entry->name, ": ", status.error().message) : status.error().message;
  return static_cast<cudaError_t>(status.error().code);
} catch (const std::bad_alloc&) {
  message.clear();
  return cudaErrorMemoryAllocation;
}

}  // namespace

const char* vulcuGetKernelMessage() { return message.c_str(); }

cudaError_t vulcuGetRegistryVersion(unsigned* major, unsigned* minor) {
  return answer({major, minor}, nullptr, [&]() -> Status {
    *major = kVersion.major;
    *minor = kVersion.minor;
    return {};
  });
}

cudaError_t vulcuGetKernelEntry(const vulcuKernelEntry** entry, size_t index) {
  return answer({entry}, nullptr, [&]() -> Status {
    *entry = Table::instance().at(index);
    return {};
  });
}

cudaError_t vulcuFindKernelEntry(const vulcuKernelEntry** entry, const char* name) {
  return answer({entry, name}, nullptr, [&]() -> Status {
    VULCU_LET(found, Table::instance().find(name));
    *entry = found;
    return {};
  });
}

cudaError_t vulcuBindKernel(vulcuKernelValue* values, const vulcuKernelEntry* entry,
                            const vulcuArgument* arguments, size_t count, unsigned* omitted) {
  return answer({values, entry, count != 0 ? arguments : static_cast<const void*>(entry)}, entry,
                [&] { return registry::bind(values, *entry, {arguments, count}, omitted); });
}

cudaError_t vulcuPlanKernel(const char** implementation, size_t* workspaceBytes,
                            const vulcuKernelEntry* entry, const vulcuKernelValue* values, unsigned omitted) {
  return answer({implementation, workspaceBytes, entry, values}, entry, [&]() -> Status {
    VULCU_LET(chosen, plan(*entry, values, omitted == 0));
    *implementation = chosen.implementation->name;
    *workspaceBytes = chosen.workspaceBytes;
    return {};
  });
}

cudaError_t vulcuRunKernel(const vulcuKernelEntry* entry, const vulcuKernelValue* values, void* workspace,
                           size_t workspaceBytes, cudaStream_t stream) {
  return answer({entry, values}, entry,
                [&] { return run(*entry, values, {workspace, workspaceBytes}, stream); });
}

cudaError_t vulcuAddKernelEntry(const vulcuKernelEntry* entry) {
  return answer({entry}, nullptr, [&] { return Table::instance().add(*entry); });
}

cudaError_t vulcuAddImplementation(const vulcuKernelEntry* entry, const vulcuImplementation* implementation) {
  return answer({entry, implementation}, nullptr,
                [&] { return Table::instance().add(entry, *implementation); });
}
