#pragma once

#include <driver_types.h>
#include <vulkan/vulkan_core.h>

#include <string_view>

#include "base/result.h"

namespace vulcu::vk {

// The error, with CUDA's nearest code, for a Vulkan call that failed while `doing` something.
Error failure(VkResult result, std::string_view doing);

inline Error invalid(std::string message) { return {std::move(message), cudaErrorInvalidValue}; }

inline Status check(VkResult result, std::string_view doing) {
  if (result < VK_SUCCESS) return failure(result, doing);
  return {};
}

}  // namespace vulcu::vk
