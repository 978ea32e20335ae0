#include "base/log.h"

#include <array>
#include <cstdio>
#include <mutex>
#include <set>
#include <string>

#include "base/environment.h"
#include "base/text.h"

namespace vulcu {
namespace {

struct LevelName {
  std::string_view setting;
  std::string_view prefix;
};
constexpr std::array<LevelName, 4> kLevels = {
    {{"off", ""}, {"warnings", "warning"}, {"errors", "error"}, {"info", "info"}}};

void print(LogLevel level, std::string_view message) {
  std::fputs(concat("vulcu: ", kLevels[static_cast<size_t>(level)].prefix, ": ", message, "\n").c_str(),
             stderr);
}

LogLevel chosenLevel() {
  const std::string setting = readEnvironment().log;
  for (size_t level = 0; level < kLevels.size(); ++level) {
    if (setting == kLevels[level].setting) return static_cast<LogLevel>(level);
  }
  if (!setting.empty()) {
    print(LogLevel::kWarnings,
          concat("VULCU_LOG is '", setting, "'; it takes off, warnings, errors or info"));
  }
  return LogLevel::kWarnings;
}

bool isNew(std::string_view message) {
  struct Seen {
    std::mutex mutex;
    std::set<std::string> messages;
  };
  static Seen& seen = *new Seen;  // never destroyed: static destructors may still log
  const std::lock_guard lock(seen.mutex);
  return seen.messages.emplace(message).second;
}

}  // namespace

bool logs(LogLevel level) {
  static const LogLevel chosen = chosenLevel();
  return level <= chosen;
}

void log(LogLevel level, std::string_view message) {
  if (logs(level) && (level != LogLevel::kWarnings || isNew(message))) print(level, message);
}

Error withWarning(Error error) {
  log(LogLevel::kWarnings, error.message);
  return error;
}

}  // namespace vulcu
