// The text of --help.
#include "compiler/driver/option_table.h"

namespace vulcu::driver {
namespace {

using enum Takes;

constexpr std::string_view kUsage = R"usage(Usage: vulcc [flags] files...

Compiles CUDA C++ for any Vulkan device, with nvcc's command line.

  vulcc app.cu -o app                      compile and link
  vulcc -O3 -c kernels.cu                  compile to kernels.o
  vulcc main.cpp kernels.o -lm -o app      link several inputs
  vulcc --sanitize app.cu -o app           find bad memory accesses in kernels
  vulcc --keep -c kernels.cu               leave the LLVM IR and the SPIR-V
  eval "$(vulcu env)"; make                build a project written for nvcc

A value follows its flag after a space or `=`. Values shown with `,...` are lists, where `\,` is a plain comma.
)usage";

std::string synopsis(const Flag& flag) {
  std::string text = "  -" + std::string(flag.shortName);
  if (flag.longName != flag.shortName) text += ", --" + std::string(flag.longName);
  if (flag.takes != kNothing) text += " " + std::string(flag.values);
  if (flag.takes == kList || flag.takes == kChoices || flag.takes == kMacros || flag.takes == kForwarded)
    text += ",...";
  return text;
}

}  // namespace

std::string helpText() {
  constexpr size_t kHelpColumn = 42;
  std::string text(kUsage);
  for (const FlagGroup& group : flagGroups()) {
    text += "\n" + std::string(group.title) + ":\n";
    for (const Flag& flag : group.flags) {
      const std::string start = synopsis(flag);
      text += start;
      if (!flag.help.empty()) {
        text += start.size() < kHelpColumn ? std::string(kHelpColumn - start.size(), ' ')
                                           : "\n" + std::string(kHelpColumn, ' ');
        text += flag.help;
      }
      text += '\n';
    }
  }
  return text;
}

}  // namespace vulcu::driver
