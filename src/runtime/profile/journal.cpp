#include "runtime/profile/journal.h"

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <mutex>
#include <unordered_map>

#include "base/environment.h"
#include "base/log.h"
#include "base/os.h"
#include "base/text.h"

namespace vulcu::runtime::journal {
namespace {

struct Journal {
  const std::string directory = readEnvironment().profileDirectory;
  std::mutex mutex;  // guards all below
  FILE* file = nullptr;
  std::unordered_map<VkPipeline, Title> titles;
};

Journal& own() {
  static auto* const journal = new Journal;
  return *journal;
}

// Unbuffered, so that a crash loses nothing and a forked child repeats nothing.
FILE* open(const std::string& directory) {
  FILE* file = std::fopen(concat(directory, "/", os::processId(), abi::kJournalEnding).c_str(), "abe");
  if (file != nullptr) std::setvbuf(file, nullptr, _IONBF, 0);
  return file;
}

}  // namespace

bool isOn() { return !own().directory.empty(); }

int64_t now() { return os::steadyNanoseconds(); }

void write(abi::JournalEntry entry, std::string_view name) {
  if (!isOn()) return;
  entry.nameBytes = static_cast<uint32_t>(name.size());
  const std::string bytes =
      concat(std::string_view(reinterpret_cast<const char*>(&entry), sizeof entry), name);
  Journal& journal = own();
  const std::lock_guard lock(journal.mutex);
  if (journal.file == nullptr) journal.file = open(journal.directory);
  if (journal.file == nullptr || std::fwrite(bytes.data(), bytes.size(), 1, journal.file) != 1)
    log(LogLevel::kWarnings,
        concat("cannot write the profile in ", journal.directory, ": ", std::strerror(errno)));
}

void writeOfThread(abi::EntryKind kind, uint64_t subject, std::string_view name) {
  if (isOn())
    write(
        {.kind = kind, .track = static_cast<uint32_t>(os::threadId()), .subject = subject, .hostTime = now()},
        name);
}

void addPipeline(VkPipeline pipeline, const Title& title, int64_t begun) {
  if (!isOn()) return;
  write({.kind = abi::EntryKind::kBuild,
         .track = static_cast<uint32_t>(os::threadId()),
         .hostTime = begun,
         .duration = now() - begun},
        title.name);
  const std::lock_guard lock(own().mutex);
  own().titles[pipeline] = title;
}

Title titleOf(VkPipeline pipeline) {
  const std::lock_guard lock(own().mutex);
  return own().titles[pipeline];
}

}  // namespace vulcu::runtime::journal
