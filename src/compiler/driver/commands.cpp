#include "compiler/driver/commands.h"

#include <algorithm>
#include <filesystem>

#include "base/tuning_names.h"
#include "compiler/driver/host_flags.h"

namespace vulcu::driver {
namespace {

void appendEach(Words& command, const std::string& flag, const Words& values) {
  for (const std::string& value : values) command.push_back(flag + value);
}

// What nvcc gives every source, whatever its language.
Words preprocessorFlags(const Options& options, const Toolchain& toolchain) {
  const std::string major = std::to_string(kCudaMajor);
  const std::string minor = std::to_string(kCudaMinor);
  Words flags = {"-D__VULCU__",
                 "-D__NVCC__",
                 "-D__CUDACC_VER_MAJOR__=" + major,
                 "-D__CUDACC_VER_MINOR__=" + minor,
                 "-D__CUDACC_VER_BUILD__=0",
                 "-D__CUDA_API_VER_MAJOR__=" + major,
                 "-D__CUDA_API_VER_MINOR__=" + minor,
                 "-D__CUDA_ARCH_LIST__=800"};
  if (options.perThreadDefaultStream) flags.emplace_back("-DCUDA_API_PER_THREAD_DEFAULT_STREAM=1");
  append(flags, options.macros);
  appendEach(flags, "-I", options.includeDirectories);
  flags.push_back("-isystem" + toolchain.includeDirectory());
  appendEach(flags, "-isystem", options.systemIncludeDirectories);
  appendEach(flags, "--include=", options.preIncludes);
  return flags;
}

Words cxxFlags(const Options& options) {
  Words flags = options.languageFlags;
  if (!options.standard.empty()) flags.push_back("-std=" + options.standard);
  return flags;
}

Words hostCodeFlags(const Options& options) {
  Words flags;
  if (const std::string& level = options.optimization; !level.empty()) {
    flags.push_back("-O" + (level > "3" && level <= "9" ? "3" : level));
  }
  if (options.debug) flags.emplace_back("-g");
  if (options.shared) flags.emplace_back("-fPIC");
  return flags;
}

// Makes clang see the host compiler's headers and no CUDA toolkit.
Words clangTargetFlags(const Toolchain& toolchain) {
  Words flags = {"--no-default-config", "--target=" + toolchain.host.triple, "-nostdlibinc", "-nocudainc",
                 "-nocudalib",
                 // clang looks for a toolkit despite the two flags above, and takes its version from it.
                 "--cuda-path=" + toolchain.privateFile("no-toolkit"), "--cuda-feature=+ptx80", "-Xclang",
                 "-target-sdk-version=12.0", "--cuda-gpu-arch=sm_80", "-fuse-cuid=none"};
  appendEach(flags, "-stdlib++-isystem", toolchain.host.cxxIncludeDirectories);
  appendEach(flags, "-idirafter", toolchain.host.systemIncludeDirectories);
  if (toolchain.host.isGcc) {
    // Later versions mangle some templates differently from GCC.
    flags.emplace_back("-fclang-abi-compat=17");
  }
  if (!toolchain.host.openMpHeader.empty()) {
    // clang's own <omp.h> has lock types of other sizes than the library that gets linked.
    flags.push_back("-isystem" + toolchain.privateFile("include"));
    flags.push_back("-D__VULCU_HOST_OMP_H__=\"" + toolchain.host.openMpHeader + "\"");
  }
  return flags;
}

// What nvcc with GCC accepts in silence, and clang would refuse or warn of.
Words toleranceFlags() {
  return {"-Qunused-arguments",
          "-Wno-unknown-warning-option",
          "-Wno-ignored-optimization-argument",
          "-Wno-deprecated-ofast",
          "-Wno-c++11-narrowing",
          "-Wno-register",
          "-Wno-vla-cxx-extension",
          "-Wno-c99-designator",
          "-Wno-reserved-user-defined-literal",
          "-Wno-missing-template-arg-list-after-template-kw",
          "-Wno-invalid-constexpr",
          "-Wno-invalid-specialization",
          "-Wno-invalid-source-encoding",
          "-Wno-implicit-const-int-float-conversion",
          "-Wno-unknown-pragmas",
          "-Wno-pass-failed",
          "-Wno-undefined-inline",
          "-Wno-cuda-compat"};
}

Words cudaMacros(const Options& options) {
  Words flags = {"-D__CUDACC__"};
  if (options.extendedLambda) flags.emplace_back("-D__CUDACC_EXTENDED_LAMBDA__");
  if (options.relaxedConstexpr) flags.emplace_back("-D__CUDACC_RELAXED_CONSTEXPR__");
  if (options.relocatable) flags.emplace_back("-D__CUDACC_RDC__");
  if (options.deviceDebug) flags.emplace_back("-D__CUDACC_DEBUG__");
  if (options.fastMath) flags.emplace_back("-D__VULCU_FAST_MATH__");
  if (!options.contract.value_or(true)) flags.emplace_back("-D__VULCU_NO_FMAD__");
  if (options.sanitize) flags.emplace_back("-D__VULCU_SANITIZE__");
  if (options.demoteDoubles) flags.emplace_back("-D__VULCU_DEMOTE_DOUBLES__");
  return flags;
}

Words clangCommand(const Options& options, const Toolchain& toolchain, const ClangFlags& forwarded,
                   const Words& passFlags) {
  Words command = {toolchain.privateFile("clang++"), "-x", "cuda"};
  append(command, clangTargetFlags(toolchain));
  command.push_back("-fplugin=" + toolchain.privateFile("frontend.so"));
  // Static names get a suffix of our own (abi/relocatable.h), so clang's need not differ between files.
  if (options.relocatable) append(command, {"-fgpu-rdc", "--no-offload-new-driver", "-cuid=0"});
  append(command, cudaMacros(options));
  command.emplace_back("--include=vulcu_prelude.h");
  command.push_back("-I" + toolchain.includeDirectory() + "/vulcu_cccl");
  append(command, preprocessorFlags(options, toolchain));
  // A function that forgets to return a value still returns, and GCC's limit on constant evaluation.
  append(command, {"-fno-strict-return", "-fconstexpr-steps=33554432"});
  append(command, cxxFlags(options));
  append(command, forwarded.bothPasses);
  append(command, passFlags);
  append(command, toleranceFlags());
  return command;
}

Words warningFlags(const Options& options) {
  if (options.noWarnings) return {"-w"};
  return options.warningsAreErrors ? Words{"-Werror"} : Words{};
}

}  // namespace

Words forwardedLinkInputs(const Options& options) {
  Words words = options.linkerFlags;
  for (const std::string& flag : options.hostFlags)
    append(words, flag.starts_with("-Wl,") ? splitList(flag) : Words{flag});
  std::erase_if(words, [](const std::string& word) {
    return word.starts_with('-') ? !startsWithAny(word, {"-l", "-L"})
                                 : !word.ends_with(".a") && !word.ends_with(".o");
  });
  return words;
}

Words devicePassCommand(const Options& options, const Toolchain& toolchain) {
  const ClangFlags forwarded = translateHostFlags(options.hostFlags);
  Words flags = {"--cuda-device-only", "-O3", "-Xclang", "-disable-llvm-passes", "-gline-tables-only",
                 options.contract.value_or(true) ? "-ffp-contract=fast-honor-pragmas" : "-ffp-contract=off",
                 // nvcc draws no conclusions from a pointer's type, nor from an argument never initialized.
                 "-fno-strict-aliasing", "-Xclang", "-no-enable-noundef-analysis",
                 // With the heap exhausted, new gives null.
                 "-fcheck-new"};
  // Structures must have the host's layout. The back end computes with it as with double.
  append(flags,
         {"-Xclang", toolchain.host.triple.starts_with("x86_64") ? "-mlong-double-80" : "-mlong-double-128"});
  if (options.keep || options.sanitize) flags.emplace_back("-fno-discard-value-names");
  // In the bitcode, so that a device link checks the files that asked for it.
  if (options.sanitize) append(flags, {"-Xclang", "-default-function-attr", "-Xclang", "vulcu-sanitize"});
  for (const std::string& name : options.without)
    append(flags, {"-Xclang", "-default-function-attr", "-Xclang", std::string(kWithoutPrefix) + name});
  // clang ignores -fopenmp for a device, but both passes must see the same declarations.
  if (forwarded.openMp) flags.emplace_back("-D_OPENMP=202011");
  // The host pass reads the same text and gives the warnings.
  append(flags, options.phase == Phase::kDeviceModule ? warningFlags(options) : Words{"-w"});
  return clangCommand(options, toolchain, forwarded, flags);
}

Words backendCommand(const Options& options, const Toolchain& toolchain) {
  Words command = {toolchain.privateFile("vulcc-backend"),
                   "--devicelib=" + toolchain.privateFile("devicelib.bc")};
  if (!options.preciseDivision.value_or(!options.fastMath)) command.emplace_back("--approximate-division");
  if (!options.preciseSqrt.value_or(!options.fastMath)) command.emplace_back("--approximate-sqrt");
  if (options.demoteDoubles) command.emplace_back("--demote-doubles");
  return command;
}

Words deviceLinkCommand(const Options& options, const Toolchain& toolchain, const Words& objects) {
  Words command = backendCommand(options, toolchain);
  command.emplace_back("--link");
  append(command, objects);
  appendEach(command, "-L", options.libraryDirectories);
  appendEach(command, "-l", options.libraries);
  append(command, forwardedLinkInputs(options));
  return command;
}

Words hostPassCommand(const Options& options, const Toolchain& toolchain) {
  const ClangFlags forwarded = translateHostFlags(options.hostFlags);
  Words flags = {"--cuda-host-only"};
  append(flags, hostCodeFlags(options));
  append(flags, forwarded.hostPass);
  if (forwarded.openMp) append(flags, {"-fopenmp=libomp", "-fopenmp-version=51"});
  if (forwarded.openMp && toolchain.host.isGcc) {
    // Puts our bridge to libgomp into the object itself, so that `g++ -fopenmp` can link it.
    append(flags, {"-Xclang", "-mlink-builtin-bitcode", "-Xclang", toolchain.privateFile("openmp.bc"),
                   "-Wno-linker-warnings"});
  }
  append(flags, warningFlags(options));
  return clangCommand(options, toolchain, forwarded, flags);
}

Words hostCompilerCommand(const Options& options, const Toolchain& toolchain, Language language) {
  Words command = {toolchain.hostCompiler, "-x", language == Language::kC ? "c" : "c++"};
  append(command, preprocessorFlags(options, toolchain));
  if (language != Language::kC) append(command, cxxFlags(options));
  append(command, hostCodeFlags(options));
  append(command, options.hostFlags);
  append(command, warningFlags(options));
  return command;
}

Words linkCommand(const Options& options, const Toolchain& toolchain, const Words& objects) {
  Words command = {toolchain.hostCompiler};
  // First, since the program's folders may hold NVIDIA's libraries of the same names.
  command.push_back("-L" + toolchain.libraryDirectory());
  append(command, hostCodeFlags(options));
  append(command, options.hostFlags);
  if (options.shared) command.emplace_back("-shared");
  // As under nvcc, the order of the libraries does not matter.
  command.emplace_back("-Wl,--start-group");
  append(command, objects);
  for (const std::string& flag : options.linkerFlags) append(command, {"-Xlinker", flag});
  appendEach(command, "-L", options.libraryDirectories);
  // By name, which is how CMake knows the runtime when it reads this line.
  Words libraries = options.libraries;
  if (options.runtime != Runtime::kNone)
    libraries.emplace_back(options.runtime == Runtime::kStatic ? "cudart_static" : "cudart");
  appendEach(command, "-l", libraries);
  const bool needsRunPath = std::ranges::any_of(libraries, [&](const std::string& name) {
    std::error_code ignored;
    return std::filesystem::exists(toolchain.libraryDirectory() + "/lib" + name + ".so", ignored);
  });
  if (needsRunPath) append(command, {"-Xlinker", "-rpath=" + toolchain.libraryDirectory()});
  append(command, {"-Wl,--push-state,--as-needed", "-lm", "-lrt", "-lpthread", "-ldl"});
  // The host compiler may be gcc, which does not link the C++ library by itself.
  if (std::ranges::count(options.hostFlags, "-static-libstdc++") == 0) command.emplace_back("-lstdc++");
  command.emplace_back("-Wl,--pop-state,--end-group");
  return command;
}

}  // namespace vulcu::driver
