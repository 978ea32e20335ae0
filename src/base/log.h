#pragma once

#include <string_view>

#include "base/result.h"

namespace vulcu {

// VULCU_LOG names the last level that is printed.
enum class LogLevel {
  kOff,
  kWarnings,  // the default: faults that the program would not meet under CUDA, which no error code explains
  kErrors,    // every call that fails
  kInfo,      // devices opened, pipelines built
};

bool logs(LogLevel level);

// Prints one line on stderr, if the level is on. A warning is printed only the first time.
void log(LogLevel level, std::string_view message);

// Prints the error as a warning and returns it: for a call that CUDA would have accepted.
Error withWarning(Error error);

}  // namespace vulcu
