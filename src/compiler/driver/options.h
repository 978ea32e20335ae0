// What a command line asks for, whichever way it was spelled.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/driver/words.h"

namespace vulcu::driver {

// The release of CUDA that vulcc presents.
inline constexpr int kCudaMajor = 12;
inline constexpr int kCudaMinor = 4;

enum class Phase { kLink, kRun, kArchive, kDeviceLink, kCompile, kDeviceModule, kPreprocess, kDependencies };

enum class Language { kCuda, kCxx, kC, kLinkerInput };

enum class Runtime { kStatic, kShared, kNone };

struct Input {
  std::string path;
  Language language = Language::kLinkerInput;
};

inline bool isSource(const Input& input) { return input.language != Language::kLinkerInput; }

struct DependencyOptions {
  bool withCompile = false;  // -MD, -MMD
  bool systemHeaders = true;
  bool phonyTargets = false;
  std::string file;
  Words targets;
};

struct Options {
  Phase phase = Phase::kLink;
  std::vector<Input> inputs;
  std::optional<Language> language;
  std::string output;
  std::string outputDirectory;
  DependencyOptions dependencies;

  Words macros;  // -DNAME and -UNAME, in their order
  Words includeDirectories;
  Words systemIncludeDirectories;
  Words preIncludes;
  std::string standard;
  Words languageFlags;  // for every compiler, in GCC's spelling
  bool extendedLambda = false;
  bool relaxedConstexpr = false;
  bool perThreadDefaultStream = false;
  bool noWarnings = false;
  bool warningsAreErrors = false;

  // Unless they are set, all three are on, but fastMath turns the last two off.
  std::optional<bool> contract;
  std::optional<bool> preciseDivision;
  std::optional<bool> preciseSqrt;
  bool fastMath = false;
  bool demoteDoubles = false;
  bool sanitize = false;
  Words without;
  bool relocatable = false;
  bool deviceDebug = false;

  std::string hostCompiler = "c++";
  std::string optimization;
  bool debug = false;
  Words hostFlags;
  bool forwardUnknownToCompiler = false;
  bool forwardUnknownToLinker = false;

  Words libraryDirectories;
  Words libraries;
  Words linkerFlags;
  Runtime runtime = Runtime::kStatic;
  bool deviceLink = true;
  bool shared = false;
  std::string archiver = "ar";
  Words archiverFlags;
  Words runArguments;

  bool keep = false;
  std::string keepDirectory = ".";
  bool verbose = false;
  bool dryRun = false;
  bool help = false;
  bool version = false;
  std::string listing;  // to print instead of compiling
};

}  // namespace vulcu::driver
