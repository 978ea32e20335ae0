#include "compiler/tuning.h"

#include "base/tuning_names.h"

namespace vulcu::compiler {

bool isOn(Tuning tuning, const llvm::Function& function) {
  const auto isNamed = [&](llvm::StringRef name) {
    return function.hasFnAttribute((llvm::Twine(kWithoutPrefix) + name).str());
  };
  llvm::SmallVector<llvm::StringRef, 16> names;
  llvm::StringRef(kTuningNames).split(names, '|');
  return !isNamed(names[static_cast<size_t>(tuning)]) && !isNamed("all");
}

}  // namespace vulcu::compiler
