// The calls that the compiler writes into host code.
#include <cstdio>
#include <cstdlib>
#include <new>

#include "cudart/api.h"
#include "runtime/launch/managed_variables.h"
#include "runtime/process.h"
#include "runtime/thread_state.h"

namespace vulcu::cudart {
namespace {

runtime::Unit* unitOf(void** handle) { return reinterpret_cast<runtime::Unit*>(handle); }

}  // namespace

unsigned api::__cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedBytes, cudaStream_t stream) {
  try {
    runtime::threadState().configurations.push_back({{grid, block, sharedBytes}, stream});
  } catch (const std::bad_alloc&) {
    return reportException("a launch");  // anything but 0 skips it
  }
  return 0;
}

cudaError_t api::__cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* sharedBytes, void* stream) {
  std::vector<runtime::CallConfiguration>& stack = runtime::threadState().configurations;
  // clang's code ignores the result, so a missing configuration must be one that the launch refuses.
  const bool missing = stack.empty();
  const runtime::CallConfiguration top =
      missing ? runtime::CallConfiguration{.shape = {.grid = 0}} : stack.back();
  if (!missing) stack.pop_back();
  *grid = top.shape.grid;
  *block = top.shape.block;
  *sharedBytes = top.shape.dynamicSharedBytes;
  *static_cast<cudaStream_t*>(stream) = top.stream;
  return missing ? cudaErrorMissingConfiguration : cudaSuccess;
}

void** api::__cudaRegisterFatBinary(void* wrapper) {
  return reinterpret_cast<void**>(runtime::registry().addUnit(wrapper));
}

void api::__cudaRegisterFatBinaryEnd(void** /*unit*/) {}

void api::__cudaUnregisterFatBinary(void** unit) { runtime::unregisterUnit(unitOf(unit)); }

int api::__cudaRegisterFunction(void** unit, const char* hostFunction, char*, const char* name, int, uint3*,
                                uint3*, dim3*, dim3*, int*) {
  runtime::registry().addSymbol(unitOf(unit), hostFunction, name);
  return 0;
}

void api::__cudaRegisterVar(void** unit, char* hostVariable, char*, const char* name, int, size_t, int, int) {
  runtime::registry().addSymbol(unitOf(unit), hostVariable, name);
}

// The program is about to read or write the variable, so there is nobody to return an error to.
void* api::__vulcuManagedAddress(const void* standIn, void** cache) {
  const Result<void*> address = runtime::addressOfManagedVariable(standIn, cache);
  if (address) return *address;
  std::fprintf(stderr, "vulcu: a __managed__ variable cannot be used: %s\n", address.error().message.c_str());
  std::abort();
}

}  // namespace vulcu::cudart
