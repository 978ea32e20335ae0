// Every flag that vulcc knows. The parser and --help both read this table.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "compiler/driver/options.h"

namespace vulcu::driver {

enum class Takes {
  kNothing,
  kValue,
  kChoice,          // one of Flag::values
  kChoices,         // a list of them
  kOptionalChoice,  // the next word is the value only if it is one of Flag::values
  kList,            // see splitList
  kMacros,          // see splitMacros
  kForwarded,       // see splitForwarded
};

struct Flag {
  // Either name may follow one dash or two.
  std::string_view shortName;
  std::string_view longName;
  Takes takes = Takes::kNothing;
  std::string_view values;  // the choices, as `a|b`, or a name for the value
  std::string_view help;
  // Called for each item of the value. A hint has no action.
  void (*apply)(Options&, const std::string& item) = nullptr;
  bool (*accepts)(const std::string& value) = nullptr;  // null if any value will do
};

struct FlagGroup {
  std::string_view title;
  std::span<const Flag> flags;
};

std::span<const FlagGroup> flagGroups();

// `name` has no dashes. Null if there is no such flag.
const Flag* findFlag(std::string_view name);

// For a flag of nvcc's that vulcc cannot honour, the reason; otherwise empty.
std::string_view whyUnsupported(std::string_view name);

std::string helpText();

}  // namespace vulcu::driver
