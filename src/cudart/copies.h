#pragma once

#include "cudart/api.h"
#include "runtime/context.h"

namespace vulcu::cudart {

// The address of a variable's bytes from `offset` on. `hostKind` is the one direction that involves the host
// and suits the call.
Result<void*> symbolRange(runtime::Context& context, const void* symbol, size_t bytes, size_t offset,
                          cudaMemcpyKind kind, cudaMemcpyKind hostKind);

}  // namespace vulcu::cudart
