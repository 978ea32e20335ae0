// How kernels reach the runtime's ServiceBlock (abi/services.h).
#pragma once

#include "abi/module.h"
#include "abi/services.h"
#include "compiler/llvm_common.h"

namespace vulcu::compiler {

// Values of cudaError_t.
inline constexpr int kAssertError = 710;
inline constexpr int kLaunchFailure = 719;

// Turns the intrinsics for traps and clocks into calls of devicelib, which must not be linked yet.
void lowerTrapsAndClocks(llvm::Module& module);

// libcu++ reads the clock to choose how long to sleep. Sleeping is a hint, so such a kernel needs no clock.
void dropUnusedClockReads(llvm::Function& kernel);

// Gives an optimized kernel the local variable that cudaGetLastError reads, if it needs one.
void defineThreadError(llvm::Function& kernel);

// Notes the services that an optimized kernel uses, and gives it the block's address as a last, hidden
// argument. A kernel that uses none is left as it is.
void connectServices(llvm::Function& kernel, abi::Kernel& description);

// Whether the value is the address of a member of the block, or of that variable, until the kernel is
// connected.
bool isServiceAddress(const llvm::Value& value);
llvm::Value* createServiceAddress(llvm::IRBuilderBase& builder, abi::Service service);

// The rest is for passes that run before devicelib is linked.

// Makes `code` the device's lasting error, and ends the thread.
void createFailure(llvm::IRBuilderBase& builder, int code);
llvm::Value* callLibrary(llvm::IRBuilderBase& builder, llvm::StringRef name, llvm::Type* result,
                         llvm::ArrayRef<llvm::Value*> arguments);

}  // namespace vulcu::compiler
