#pragma once

#include <string>

#include "abi/module.h"
#include "base/result.h"
#include "vk/plan.h"

namespace vulcu::runtime {

// What kernels may use on a device, taking fused multiply-add on trust.
abi::Features featuresOf(const vk::Plan& plan);

// The first variant that needs no more than `features`. An error names the kernel and what is missing.
Result<const abi::Variant*> chooseVariant(const abi::Kernel& kernel, abi::Features features);

// The kernel's name as its source spells it.
std::string readableName(const abi::Kernel& kernel);

bool hasLoop(const abi::Variant& variant);

}  // namespace vulcu::runtime
