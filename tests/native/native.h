#pragma once

#include <string_view>
#include <vulcu/vulcu.hpp>

#include "../conformance/harness.h"

inline void need(const char* capability) {
  if (!vulcu::Device::current().granted(capability))
    harness::skip((std::string("the device lacks ") + capability).c_str());
}

// The statement must throw that code, with those words in its message, and leave no last error.
#define CHECK_THROWS(expected, words, ...)                                              \
  do {                                                                                  \
    cudaError_t thrown = cudaSuccess;                                                   \
    std::string message;                                                                \
    try {                                                                               \
      __VA_ARGS__;                                                                      \
    } catch (const vulcu::Failure& failure) {                                           \
      thrown = failure.code();                                                          \
      message = failure.what();                                                         \
    }                                                                                   \
    if (message.find(words) == std::string::npos) std::printf("%s\n", message.c_str()); \
    CHECK_EQ(thrown, expected);                                                         \
    CHECK(message.find(words) != std::string::npos);                                    \
    CHECK_OK(cudaGetLastError());                                                       \
  } while (false)
