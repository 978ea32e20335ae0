#include "compiler/driver/nvidia_toolkit.h"

#include <algorithm>
#include <filesystem>
#include <sstream>

namespace vulcu::driver {
namespace {

namespace fs = std::filesystem;

class HeaderFilter {
 public:
  bool drops(const std::string& directory) {
    std::error_code ignored;
    fs::path path = fs::canonical(directory, ignored);
    if (path.filename() == "cccl") path = path.parent_path();
    if (path.empty() || !fs::exists(path / "crt/host_config.h", ignored)) return false;
    const fs::path parent = path.parent_path();
    const bool isToolkitAlone = parent.parent_path().filename() == "targets" ||
                                parent.filename().string().starts_with("cuda") ||
                                fs::exists(parent / "version.json", ignored);
    if (!isToolkitAlone) sharedDirectories_.push_back(directory);
    return true;
  }

  // Compilers search their own system folders last anyway, and GCC breaks if one of them is moved.
  Words demoted() const {
    Words directories = sharedDirectories_;
    std::erase_if(directories, [](const std::string& directory) {
      std::error_code ignored;
      return fs::equivalent(directory, "/usr/include", ignored);
    });
    return directories;
  }

  void filterFlags(Words& flags) {
    Words kept;
    for (size_t i = 0; i < flags.size(); ++i) {
      const std::string& flag = flags[i];
      const size_t length = flag.starts_with("-I") ? 2 : flag.starts_with("-isystem") ? 8 : 0;
      if (length != 0 && flag.size() == length && i + 1 < flags.size() && drops(flags[i + 1])) {
        ++i;
      } else if (length == 0 || flag.size() == length || !drops(flag.substr(length))) {
        kept.push_back(flag);
      }
    }
    flags = std::move(kept);
  }

  // Returns false if no folder is left.
  bool filterVariable(std::string& variable) {
    const size_t start = variable.find('=') + 1;
    std::istringstream directories(variable.substr(start) + ':');
    variable.resize(start);
    for (std::string directory; std::getline(directories, directory, ':');) {
      if (!drops(directory)) variable += directory + ':';
    }
    variable.pop_back();
    return variable.size() >= start;
  }

 private:
  Words sharedDirectories_;
};

// `cudart` for /lib/libcudart.so.12; empty if the name is not a library's.
std::string libraryOfFile(const std::string& path) {
  const std::string name = fs::path(path).filename();
  if (name == "libcuda.a") return "";  // the user's own: NVIDIA's driver is only ever shared
  const size_t end = name.ends_with(".a") ? name.size() - 2 : name.rfind(".so");
  return name.starts_with("lib") && end != std::string::npos ? name.substr(3, end - 3) : "";
}

std::string libraryOfName(const std::string& name) {
  return name.starts_with(':') ? libraryOfFile(name.substr(1)) : name;
}

class LibraryFilter {
 public:
  explicit LibraryFilter(Options& options) : options_(options) {}

  bool drops(std::string library) {
    const bool isStatic = library.ends_with("_static");
    if (isStatic) library.resize(library.rfind('_'));
    if (library == "cudart" && options_.runtime == Runtime::kNone) {
      options_.runtime = isStatic ? Runtime::kStatic : Runtime::kShared;
    }
    if (isAmong(library, {"cudart", "cudadevrt", "cuda", "culibos", "nvToolsExt"})) return true;
    if (isAmong(library, {"cublas", "cublasLt", "cufft", "curand", "nvidia-ml"})) {
      ours.push_back(library + (isStatic ? "_static" : ""));
      return true;
    }
    const bool isNvidias = isAmong(library, {"cudnn", "cufftw", "cufile", "cupti", "cusolver", "cusolverMg",
                                             "cusparse", "cusparseLt", "cutensor", "nccl", "nppc", "npps",
                                             "nvblas", "nvjpeg", "nvJitLink", "nvrtc"}) ||
                           library.starts_with("nppi");
    if (isNvidias)
      warnings.push_back("NVIDIA's library '" + library + "' is not linked: it cannot work with vulcu");
    return isNvidias;
  }

  // A flag for the compiler or the linker, or a file's name.
  bool dropsWord(const std::string& word) {
    if (word.starts_with("-l")) return drops(libraryOfName(word.substr(2)));
    return !word.starts_with('-') && drops(libraryOfFile(word));
  }

  // Returns false if nothing is left of it.
  bool filterLinkerList(std::string& flag) {
    std::istringstream items(flag.substr(4));
    flag = "-Wl";
    for (std::string item; std::getline(items, item, ',');) {
      if (!dropsWord(item)) flag += ',' + item;
    }
    return flag != "-Wl";
  }

  Words warnings;
  Words ours;  // that stand in for some, however those were named

 private:
  Options& options_;
};

}  // namespace

void dropNvidiaHeaders(Options& options, Words& environment) {
  HeaderFilter filter;
  const auto drops = [&](const std::string& directory) { return filter.drops(directory); };
  std::erase_if(options.includeDirectories, drops);
  std::erase_if(options.systemIncludeDirectories, drops);
  filter.filterFlags(options.hostFlags);
  Words kept;
  for (std::string& variable : environment) {
    const bool isSearchPath = startsWithAny(variable, {"CPATH=", "C_INCLUDE_PATH=", "CPLUS_INCLUDE_PATH="});
    if (!isSearchPath || filter.filterVariable(variable)) kept.push_back(std::move(variable));
  }
  environment = std::move(kept);
  append(options.systemIncludeDirectories, filter.demoted());
}

Words dropNvidiaLibraries(Options& options) {
  LibraryFilter filter(options);
  std::erase_if(options.libraries,
                [&](const std::string& name) { return filter.drops(libraryOfName(name)); });
  std::erase_if(options.inputs, [&](const Input& input) {
    return input.language == Language::kLinkerInput && filter.dropsWord(input.path);
  });
  std::erase_if(options.linkerFlags, [&](const std::string& flag) { return filter.dropsWord(flag); });
  Words kept;
  for (std::string& flag : options.hostFlags) {
    if (flag.starts_with("-Wl,") ? filter.filterLinkerList(flag) : !filter.dropsWord(flag)) {
      kept.push_back(std::move(flag));
    }
  }
  options.hostFlags = std::move(kept);
  append(options.libraries, filter.ours);
  return std::move(filter.warnings);
}

}  // namespace vulcu::driver
