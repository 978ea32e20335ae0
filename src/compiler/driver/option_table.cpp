#include "compiler/driver/option_table.h"

#include <algorithm>
#include <utility>

#include "base/tuning_names.h"

namespace vulcu::driver {
namespace {

using Item = const std::string&;
using enum Takes;

template <auto Member>
void enable(Options& options, Item /*item*/) {
  options.*Member = true;
}

template <auto Member>
void assign(Options& options, Item item) {
  options.*Member = item;
}

template <auto Member>
void assignTruth(Options& options, Item item) {
  options.*Member = item == "true";
}

template <auto Member>
void add(Options& options, Item item) {
  (options.*Member).push_back(item);
}

// Of several phases, the one that stops first wins: -c -E preprocesses.
template <Phase Last>
void stopAfter(Options& options, Item /*item*/) {
  options.phase = std::max(options.phase, Last);
}

template <bool WithCompile, bool SystemHeaders>
void listDependencies(Options& options, Item item) {
  options.dependencies.systemHeaders = SystemHeaders;
  if (WithCompile) {
    options.dependencies.withCompile = true;
  } else {
    stopAfter<Phase::kDependencies>(options, item);
  }
}

template <bool Relocatable>
void compileDeviceObject(Options& options, Item item) {
  options.relocatable = Relocatable;
  stopAfter<Phase::kCompile>(options, item);
}

void setLanguage(Options& options, Item item) {
  options.language = item == "cu" ? Language::kCuda : item == "c" ? Language::kC : Language::kCxx;
}

void setRuntime(Options& options, Item item) {
  options.runtime = item == "static"   ? Runtime::kStatic
                    : item == "shared" ? Runtime::kShared
                                       : Runtime::kNone;
}

// The one option of ptxas that changes results.
void readAssemblerOption(Options& options, Item item) {
  if (item == "-fmad=false" || item == "--fmad=false") options.contract = false;
}

// NVIDIA's names, such as sm_90a, alone or in the lists of -gencode. Any number will do.
bool namesArchitectures(Item value) {
  constexpr const char* kSeparators = ",=[]\"'\\ ";
  bool namesOne = false;
  for (size_t end = 0, start = 0; (start = value.find_first_not_of(kSeparators, end)) != std::string::npos;) {
    end = value.find_first_of(kSeparators, start);
    std::string word = value.substr(start, end - start);
    if (word == "arch" || word == "code") continue;
    namesOne = true;
    if (word == "native" || word == "all" || word == "all-major") continue;
    if (!startsWithAny(word, {"sm_", "compute_", "lto_"})) return false;
    word.erase(0, word.find('_') + 1);
    if (word.ends_with('a') || word.ends_with('f')) word.pop_back();
    if (word.size() < 2 || word.find_first_not_of("0123456789") != std::string::npos) return false;
  }
  return namesOne;
}

constexpr std::string_view kTruth = "true|false";

constexpr Flag kPhases[] = {
    {"c", "compile", kNothing, "", "Compile each source to an object file", stopAfter<Phase::kCompile>},
    {"dc", "device-c", kNothing, "", "-c -rdc=true", compileDeviceObject<true>},
    {"dw", "device-w", kNothing, "", "-c -rdc=false", compileDeviceObject<false>},
    {"dlink", "device-link", kNothing, "", "Link the device code of -rdc objects into one object",
     stopAfter<Phase::kDeviceLink>},
    {"nodlink", "no-device-link", kNothing, "", "Link without that step",
     [](Options& o, Item) { o.deviceLink = false; }},
    {"fatbin", "fatbin", kNothing, "", "Write just the device module of each .cu file",
     stopAfter<Phase::kDeviceModule>},
    {"E", "preprocess", kNothing, "", "Preprocess; a .cu file as device code", stopAfter<Phase::kPreprocess>},
    {"lib", "lib", kNothing, "", "Make a static library", stopAfter<Phase::kArchive>},
    {"link", "link", kNothing, "", "Make a program (the default)", stopAfter<Phase::kLink>},
    {"shared", "shared", kNothing, "", "Make a shared library", enable<&Options::shared>},
    {"run", "run", kNothing, "", "Make a program and run it", stopAfter<Phase::kRun>},
    {"run-args", "run-args", kForwarded, "ARG", "Arguments for -run", add<&Options::runArguments>},
    {"o", "output-file", kValue, "FILE", "Name the output", assign<&Options::output>},
    {"odir", "output-directory", kValue, "DIR", "Folder for outputs that -o does not name",
     assign<&Options::outputDirectory>},
    {"x", "x", kChoice, "cu|c++|c", "The language of all sources", setLanguage},
};

constexpr Flag kPreprocessor[] = {
    {"I", "include-path", kList, "DIR", "Search for headers", add<&Options::includeDirectories>},
    {"isystem", "system-include", kList, "DIR", "Search for system headers",
     add<&Options::systemIncludeDirectories>},
    {"include", "pre-include", kList, "FILE", "Include first", add<&Options::preIncludes>},
    {"D", "define-macro", kMacros, "NAME=VALUE", "Define a macro",
     [](Options& o, Item i) { o.macros.push_back("-D" + i); }},
    {"U", "undefine-macro", kList, "NAME", "Undefine a macro",
     [](Options& o, Item i) { o.macros.push_back("-U" + i); }},
    {"M", "generate-dependencies", kNothing, "", "Only write a make rule", listDependencies<false, true>},
    {"MM", "generate-nonsystem-dependencies", kNothing, "", "The same without system headers",
     listDependencies<false, false>},
    {"MD", "generate-dependencies-with-compile", kNothing, "", "Write a make rule while compiling",
     listDependencies<true, true>},
    {"MMD", "generate-nonsystem-dependencies-with-compile", kNothing, "", "The same without system headers",
     listDependencies<true, false>},
    {"MF", "dependency-output", kValue, "FILE", "The rule's file",
     [](Options& o, Item i) { o.dependencies.file = i; }},
    {"MT", "dependency-target-name", kValue, "TARGET", "The rule's target",
     [](Options& o, Item i) { o.dependencies.targets.push_back(i); }},
    {"MP", "generate-dependency-targets", kNothing, "", "Add an empty rule for each header",
     [](Options& o, Item) { o.dependencies.phonyTargets = true; }},
};

constexpr Flag kLanguage[] = {
    {"std", "std", kChoice, "c++11|c++14|c++17|c++20|c++23", "The C++ dialect; C++17 by default",
     assign<&Options::standard>},
    {"extended-lambda", "expt-extended-lambda", kNothing, "",
     "Define __CUDACC_EXTENDED_LAMBDA__; such lambdas always work", enable<&Options::extendedLambda>},
    {"expt-relaxed-constexpr", "expt-relaxed-constexpr", kNothing, "",
     "Define __CUDACC_RELAXED_CONSTEXPR__; such calls always work", enable<&Options::relaxedConstexpr>},
    {"default-stream", "default-stream", kChoice, "legacy|null|per-thread", "What stream 0 means",
     [](Options& o, Item i) { o.perThreadDefaultStream = i == "per-thread"; }},
    {"rdc", "relocatable-device-code", kChoice, kTruth, "Let device code refer to other files",
     assignTruth<&Options::relocatable>},
    {"noeh", "no-exceptions", kNothing, "", "No exceptions in host code",
     [](Options& o, Item) { o.languageFlags.emplace_back("-fno-exceptions"); }},
    {"ftemplate-depth", "ftemplate-depth", kValue, "N", "Limit the nesting of templates",
     [](Options& o, Item i) { o.languageFlags.push_back("-ftemplate-depth=" + i); }},
    {"ftemplate-backtrace-limit", "ftemplate-backtrace-limit", kValue, "N",
     "Limit the notes of an error in a template",
     [](Options& o, Item i) { o.languageFlags.push_back("-ftemplate-backtrace-limit=" + i); }},
    {"w", "disable-warnings", kNothing, "", "Print no warnings", enable<&Options::noWarnings>},
    {"Werror", "Werror", kOptionalChoice,
     "all-warnings|reorder|deprecated-declarations|cross-execution-space-call|default-stream-launch|missing-"
     "launch-bounds|ext-lambda-captures-this",
     "Make warnings errors; the last four kinds are hints",
     [](Options& o, Item i) {
       if (i == "all-warnings") o.warningsAreErrors = true;
       if (i == "reorder" || i == "deprecated-declarations") o.languageFlags.push_back("-Werror=" + i);
     }},
    {"Wreorder", "Wreorder", kNothing, "", "Warn of member initializers out of order",
     [](Options& o, Item) { o.languageFlags.emplace_back("-Wreorder"); }},
    {"Wno-deprecated-declarations", "Wno-deprecated-declarations", kNothing, "",
     "Do not warn of deprecated names",
     [](Options& o, Item) { o.languageFlags.emplace_back("-Wno-deprecated-declarations"); }},
};

constexpr Flag kDevice[] = {
    {"use_fast_math", "use_fast_math", kNothing, "",
     "Fast math functions, -prec-div=false and -prec-sqrt=false", enable<&Options::fastMath>},
    {"fmad", "fmad", kChoice, kTruth, "Fuse multiplications and additions", assignTruth<&Options::contract>},
    {"prec-div", "prec-div", kChoice, kTruth, "Round float division correctly",
     assignTruth<&Options::preciseDivision>},
    {"prec-sqrt", "prec-sqrt", kChoice, kTruth, "Round sqrtf correctly", assignTruth<&Options::preciseSqrt>},
    {"demote-doubles", "demote-doubles", kNothing, "", "Compute doubles in float; they still take 8 bytes",
     enable<&Options::demoteDoubles>},
    {"sanitize", "sanitize", kNothing, "", "Stop kernels at bad memory accesses, and say where they are",
     enable<&Options::sanitize>},
    {"without", "without", kChoices, kTuningNames, "Leave out these optimizations", add<&Options::without>},
    {"Xptxas", "ptxas-options", kForwarded, "FLAG", "Hints, except for -fmad=false", readAssemblerOption},
    {"G", "device-debug", kNothing, "", "Define __CUDACC_DEBUG__ and imply -g; device code stays optimized",
     [](Options& o, Item) { o.deviceDebug = o.debug = true; }},
};

constexpr Flag kHost[] = {
    {"ccbin", "compiler-bindir", kValue, "PATH", "The host compiler, or its folder; c++ by default",
     assign<&Options::hostCompiler>},
    {"O", "optimize", kChoice, "0|1|2|3|4|5|6|7|8|9|s|g|fast", "Optimize host code; device code always is",
     assign<&Options::optimization>},
    {"g", "debug", kNothing, "", "Debug information for host code", enable<&Options::debug>},
    {"pg", "profile", kNothing, "", "Instrument host code for gprof",
     [](Options& o, Item) { o.hostFlags.emplace_back("-pg"); }},
    {"Xcompiler", "compiler-options", kForwarded, "FLAG", "Flags for host code and the link",
     add<&Options::hostFlags>},
    {"forward-unknown-to-host-compiler", "forward-unknown-opts", kNothing, "",
     "Treat unknown flags as -Xcompiler", enable<&Options::forwardUnknownToCompiler>},
    {"forward-unknown-to-host-linker", "forward-unknown-to-host-linker", kNothing, "",
     "Treat unknown flags as -Xlinker", enable<&Options::forwardUnknownToLinker>},
    {"L", "library-path", kList, "DIR", "Search for libraries", add<&Options::libraryDirectories>},
    {"l", "library", kList, "NAME", "Link a library", add<&Options::libraries>},
    {"Xlinker", "linker-options", kForwarded, "FLAG", "Flags for the linker", add<&Options::linkerFlags>},
    {"cudart", "cudart", kChoice, "static|shared|none", "How to link the runtime", setRuntime},
    {"arbin", "archiver-binary", kValue, "PATH", "The archiver for -lib", assign<&Options::archiver>},
    {"Xarchive", "archive-options", kForwarded, "FLAG", "Flags for the archiver",
     add<&Options::archiverFlags>},
};

constexpr Flag kDriver[] = {
    {"optf", "options-file", kList, "FILE", "Read more of the command line from a file"},  // the parser's job
    {"keep", "save-temps", kNothing, "", "Keep the LLVM IR, the SPIR-V and other intermediate files",
     enable<&Options::keep>},
    {"keep-dir", "keep-dir", kValue, "DIR", "The folder for -keep", assign<&Options::keepDirectory>},
    {"v", "verbose", kNothing, "", "Print each command", enable<&Options::verbose>},
    {"dryrun", "dryrun", kNothing, "", "Print each command and run none", enable<&Options::dryRun>},
    {"arch-ls", "list-gpu-arch", kNothing, "", "Print the architecture that vulcc presents",
     [](Options& o, Item) { o.listing += "compute_80\n"; }},
    {"code-ls", "list-gpu-code", kNothing, "", "The same, as a name for -code",
     [](Options& o, Item) { o.listing += "sm_80\n"; }},
    {"V", "version", kNothing, "", "Print the version", enable<&Options::version>},
    {"h", "help", kNothing, "", "Print this text", enable<&Options::help>},
};

constexpr Flag kHints[] = {
    {"arch", "gpu-architecture", kValue, "sm_NN|compute_NN|native|all|all-major", "", nullptr,
     namesArchitectures},
    {"code", "gpu-code", kValue, "sm_NN|compute_NN", "", nullptr, namesArchitectures},
    {"gencode", "generate-code", kValue, "arch=compute_NN,code=sm_NN", "", nullptr, namesArchitectures},
    {"m", "machine", kChoice, "64"},
    {"m64", "m64"},
    {"ftz", "ftz", kChoice, kTruth},
    {"lineinfo", "generate-line-info"},
    {"maxrregcount", "maxrregcount", kValue, "N"},
    {"restrict", "restrict"},
    {"dopt", "dopt", kChoice, "on"},
    {"dlto", "dlink-time-opt"},
    {"Ofc", "Ofast-compile", kValue, "LEVEL"},
    {"extra-device-vectorization", "extra-device-vectorization"},
    {"jtd", "jump-table-density", kValue, "N"},
    {"ewp", "extensible-whole-program"},
    {"cudadevrt", "cudadevrt", kChoice, "static|none"},
    {"Xnvlink", "nvlink-options", kValue, "FLAG"},
    {"Xfatbin", "fatbin-options", kValue, "FLAG"},
    {"Xcicc", "cicc-options", kValue, "FLAG"},
    {"Xopencc", "opencc-options", kValue, "FLAG"},
    {"Xcudafe", "cudafe-options", kValue, "FLAG"},
    {"no-compress", "no-compress"},
    {"compress-mode", "compress-mode", kValue, "MODE"},
    {"t", "threads", kValue, "N"},
    {"split-compile", "split-compile", kValue, "N"},
    {"objtemp", "objdir-as-tempdir"},
    {"frandom-seed", "frandom-seed", kValue, "SEED"},
    {"res-usage", "resource-usage"},
    {"src-in-ptx", "source-in-ptx"},
    {"keep-device-functions", "keep-device-functions"},
    {"allow-unsupported-compiler", "allow-unsupported-compiler"},
    {"static-global-template-stub", "static-global-template-stub", kChoice, kTruth},
    {"Wno-deprecated-gpu-targets", "Wno-deprecated-gpu-targets"},
    {"Wdefault-stream-launch", "Wdefault-stream-launch"},
    {"Wmissing-launch-bounds", "Wmissing-launch-bounds"},
    {"Wext-lambda-captures-this", "Wext-lambda-captures-this"},
    {"diag-suppress", "diag-suppress", kValue, "NUMBER"},
    {"diag-error", "diag-error", kValue, "NUMBER"},
    {"diag-warn", "diag-warn", kValue, "NUMBER"},
    {"err-no", "display-error-number"},
    {"no-err-no", "no-display-error-number"},
};

constexpr FlagGroup kGroups[] = {
    {"What to make", kPhases},
    {"Preprocessor", kPreprocessor},
    {"Language", kLanguage},
    {"Device code", kDevice},
    {"Host code and linking", kHost},
    {"vulcc itself", kDriver},
    {"Hints, which change nothing", kHints},
};

constexpr std::string_view kNoNvidiaCode =
    "device code becomes SPIR-V; -fatbin writes the device module, and --keep the LLVM IR and SPIR-V";

constexpr std::pair<std::string_view, std::string_view> kUnsupported[] = {
    {"ptx", kNoNvidiaCode},
    {"cubin", kNoNvidiaCode},
    {"optix-ir", kNoNvidiaCode},
    {"ltoir", kNoNvidiaCode},
    {"cuda", "a .cu file is compiled directly, never translated to C++"},
    {"m32", "only 64-bit programs can be made"},
};

}  // namespace

std::span<const FlagGroup> flagGroups() { return kGroups; }

const Flag* findFlag(std::string_view name) {
  for (const FlagGroup& group : kGroups) {
    for (const Flag& flag : group.flags) {
      if (name == flag.shortName || name == flag.longName) return &flag;
    }
  }
  return nullptr;
}

std::string_view whyUnsupported(std::string_view name) {
  for (const auto& [flag, reason] : kUnsupported) {
    if (name == flag) return reason;
  }
  return {};
}

}  // namespace vulcu::driver
