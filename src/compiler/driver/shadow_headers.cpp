#include "compiler/driver/shadow_headers.h"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <set>

#include "compiler/driver/files.h"

namespace vulcu::driver {
namespace {

namespace fs = std::filesystem;

constexpr const char* kMarker = "crt/host_config.h";

bool holdsToolkit(const fs::path& directory) {
  std::error_code ignored;
  return fs::exists(directory / kMarker, ignored);
}

bool hasToolkitName(const std::string& name) {
  return startsWithAny(name, {"builtin_types",
                              "channel_descriptor",
                              "common_functions",
                              "cooperative_groups",
                              "crt",
                              "cu",
                              "device_",
                              "driver_",
                              "fatbinary",
                              "host_",
                              "library_types",
                              "math_",
                              "mma.h",
                              "nccl",
                              "npp",
                              "nv",
                              "sm_",
                              "surface_",
                              "texture_",
                              "vector_"});
}

bool namesNvidiaAsOwner(const fs::path& file) {
  std::string start(1024, ' ');
  std::ifstream(file).read(start.data(), std::ssize(start));
  return start.find("NVIDIA C") != std::string::npos;  // Corporation, in either case
}

// A folder that cannot be listed has nothing to shadow.
std::vector<fs::directory_entry> entriesOf(const fs::path& directory) {
  std::error_code error;
  std::vector<fs::directory_entry> entries;
  for (fs::directory_iterator at(directory, error); !error && at != fs::directory_iterator();
       at.increment(error)) {
    entries.push_back(*at);
  }
  return entries;
}

void collect(const fs::directory_entry& entry, const fs::path& name, bool isCertain,
             std::set<fs::path>& names) {
  constexpr int kDeepest = 4;  // links may form a loop
  std::error_code ignored;
  if (!entry.is_directory(ignored)) {
    if (isCertain || namesNvidiaAsOwner(entry)) names.insert(name);
  } else if (std::distance(name.begin(), name.end()) < kDeepest) {
    for (const auto& inner : entriesOf(entry))
      collect(inner, name / inner.path().filename(), isCertain, names);
  }
}

// A link into the toolkit is NVIDIA's. A plain file, as Debian installs them, has to look it.
void collectNvidiaHeaders(const fs::path& directory, std::set<fs::path>& names) {
  std::error_code ignored;
  const fs::path toolkit = fs::canonical(directory / kMarker, ignored).parent_path().parent_path();
  const bool isLinkedIn = !fs::equivalent(toolkit, directory, ignored);
  for (const fs::directory_entry& entry : entriesOf(directory)) {
    const std::string name = entry.path().filename();
    // Thousands of files of open-source libraries, which stop at the first header of the toolkit proper.
    if (name == "cccl" || name == "cub" || name == "cuda" || name == "thrust") continue;
    const bool isCertain =
        isLinkedIn && entry.is_symlink(ignored) && fs::equivalent(entry, toolkit / name, ignored);
    if (isCertain || hasToolkitName(name)) collect(entry, name, isCertain, names);
  }
}

}  // namespace

Status shadowNvidiaHeaders(Options& options, const Words& hostDirectories,
                           const std::string& temporaryDirectory) {
  if (std::ranges::none_of(options.inputs, isSource)) return {};
  Words& searched = options.systemIncludeDirectories;
  std::set<std::string> directories = {"/usr/local/include", "/usr/include"};
  directories.insert(hostDirectories.begin(), hostDirectories.end());
  directories.insert(searched.begin(), searched.end());
  std::set<fs::path> names;
  for (const std::string& directory : directories) {
    if (holdsToolkit(directory)) collectNvidiaHeaders(directory, names);
  }
  if (names.empty()) return {};

  const fs::path shadow = fs::absolute(temporaryDirectory) / "not-in-vulcu";
  const std::string refusal = shadow.string() + ".h";
  VULCU_TRY(
      writeFile(refusal, "#error vulcu has no such header, and does not read the one in NVIDIA toolkits\n"));
  for (const fs::path& name : names) {
    std::error_code error;
    fs::create_directories((shadow / name).parent_path(), error);
    if (!error) fs::create_symlink(refusal, shadow / name, error);
    if (error) return Error{"cannot write '" + (shadow / name).string() + "': " + error.message()};
  }
  searched.insert(std::ranges::find_if(searched, holdsToolkit), shadow);
  return {};
}

}  // namespace vulcu::driver
