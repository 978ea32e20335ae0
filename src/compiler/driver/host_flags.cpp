#include "compiler/driver/host_flags.h"

#include <algorithm>

namespace vulcu::driver {
namespace {

bool takesNextWord(std::string_view flag) {
  return isAmong(flag, {"-D", "-U", "-I", "-isystem", "-include", "-iquote", "-idirafter", "--sysroot",
                        "--param", "-Xlinker"});
}

// `-fno-x` as `-fx`, so that the lists below name each flag once.
std::string positiveForm(const std::string& flag) {
  return startsWithAny(flag, {"-fno-", "-mno-"}) ? flag.substr(0, 2) + flag.substr(5) : flag;
}

// These tune GCC's optimizer or its messages, and do not change what a program does.
bool isGccTuning(std::string_view flag) {
  return startsWithAny(flag, {"--param",
                              "-ftree-",
                              "-fipa-",
                              "-fgraphite",
                              "-floop-",
                              "-fgcse",
                              "-fsched",
                              "-fopt-info",
                              "-fdump-",
                              "-fpeel-loops",
                              "-fprefetch-loop-arrays",
                              "-fpredictive-commoning",
                              "-fvect-cost-model",
                              "-fsimd-cost-model",
                              "-fsplit-loops",
                              "-fsplit-paths",
                              "-funswitch-loops",
                              "-fivopts",
                              "-fvar-tracking",
                              "-flifetime-dse",
                              "-faggressive-loop-optimizations",
                              "-fgnu-unique",
                              "-fconcepts",
                              "-fanalyzer",
                              "-fext-numeric-literals",
                              "-fcanonical-system-headers",
                              "-fdiagnostics-urls",
                              "-fdiagnostics-show-caret",
                              "-fconstexpr-ops-limit",
                              "-fconstexpr-loop-limit",
                              "-fabi-version",
                              "-foffload",
                              "-flto",
                              "-fuse-linker-plugin",
                              "-ffat-lto-objects",
                              "-mfloat128",
                              "-mavx256-split",
                              "-maccumulate-outgoing-args"});
}

// The code was kept clean of GCC's warnings, and clang has others.
bool makesWarningsErrors(std::string_view flag) {
  return startsWithAny(flag, {"-Werror", "-pedantic-errors"});
}

// What clang would emit for these needs clang's own libraries.
bool needsGccLibrary(std::string_view flag) {
  return startsWithAny(flag, {"--coverage", "-coverage", "-fprofile-", "-ftest-coverage"});
}

bool changesMeaning(std::string_view flag) {
  return startsWithAny(flag, {"-D",
                              "-U",
                              "-I",
                              "-i",
                              "-Wp,",
                              "--sysroot",
                              "-std=",
                              "-pthread",
                              "-march=",
                              "-msse",
                              "-mssse",
                              "-mavx",
                              "-mfma",
                              "-mf16c",
                              "-mbmi",
                              "-mpopcnt",
                              "-maes",
                              "-fsigned-char",
                              "-funsigned-char",
                              "-fshort-",
                              "-fpack-struct",
                              "-frtti",
                              "-fexceptions",
                              "-fms-extensions",
                              "-fchar8_t",
                              "-faligned-new",
                              "-ftemplate-",
                              "-fconstexpr-",
                              "-fdiagnostics-",
                              "-fmacro-prefix-map",
                              "-ffile-prefix-map"});
}

}  // namespace

ClangFlags translateHostFlags(const Words& flags) {
  ClangFlags result;
  for (size_t i = 0; i < flags.size(); ++i) {
    const std::string& flag = flags[i];
    Words words = {flag};
    if (takesNextWord(flag) && i + 1 < flags.size()) words.push_back(flags[++i]);
    const std::string positive = positiveForm(flag);
    if (positive == "-fopenmp" || positive.starts_with("-fopenmp=")) {
      result.openMp = flag == positive;
    } else if (needsGccLibrary(flag)) {
      result.warnings.push_back("'" + flag + "' has no effect on the host code of .cu files");
    } else if (!isGccTuning(positive) && !makesWarningsErrors(flag)) {
      append(changesMeaning(positive) ? result.bothPasses : result.hostPass, words);
    }
  }
  return result;
}

}  // namespace vulcu::driver
