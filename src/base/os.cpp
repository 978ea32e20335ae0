#include "base/os.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <link.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>

#include "base/numbers.h"

namespace vulcu::os {
namespace {

// At exactly `address`, unless that is 0.
Mapping map(uint64_t address, size_t bytes, int protection, int flags, int file) {
  void* wanted = reinterpret_cast<void*>(address);
  void* start = mmap(wanted, bytes, protection, flags | (address != 0 ? MAP_FIXED_NOREPLACE : 0), file, 0);
  if (start == MAP_FAILED) return {};
  Mapping mapping(static_cast<std::byte*>(start), Unmap{bytes});
  // Old kernels take the address only as a hint.
  if (address != 0 && start != wanted) return {};
  return mapping;
}

int visitObject(dl_phdr_info* object, size_t /*bytes*/, void* visit) {
  for (const ElfW(Phdr) & segment : std::span(object->dlpi_phdr, object->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    const std::span notes(reinterpret_cast<const char*>(object->dlpi_addr + segment.p_vaddr),
                          segment.p_memsz);
    if ((*static_cast<const NoteVisitor*>(visit))(notes, segment.p_align == 8 ? 8 : 4)) return 1;
  }
  return 0;
}

}  // namespace

Result<void*> loadLibrary(const std::string& library) {
  if (void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL)) return handle;
  return Error{dlerror()};
}

Result<void*> loadSymbol(const std::string& library, const char* symbol) {
  VULCU_LET(handle, loadLibrary(library));
  void* address = dlsym(handle, symbol);
  if (address != nullptr) return address;
  const char* reason = dlerror();
  return Error{reason != nullptr ? reason : library + " has no " + symbol};
}

void keepLoaded(const void* address) {
  Dl_info info{};
  // This fails for the main program, which stays anyway.
  if (dladdr(address, &info) != 0 &&
      dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE) == nullptr) {
    dlerror();
  }
}

bool visitNoteSegments(const NoteVisitor& visit) {
  return dl_iterate_phdr(visitObject, const_cast<NoteVisitor*>(&visit)) != 0;
}

std::filesystem::path ownProgram() { return std::filesystem::canonical("/proc/self/exe"); }

Error becomeTemporaryProgram(const std::filesystem::path& program, std::vector<std::string> arguments) {
  // The open file outlives its folder, so nothing is left behind however the program ends.
  const File file(open(program.c_str(), O_RDONLY | O_CLOEXEC));
  std::error_code ignored;
  std::filesystem::remove_all(program.parent_path(), ignored);
  std::vector<char*> pointers(arguments.size() + 1);
  for (size_t i = 0; i < arguments.size(); ++i) pointers[i] = arguments[i].data();
  fexecve(file.get(), pointers.data(), environ);
  return Error{std::string("cannot run the program: ") + std::strerror(errno)};
}

bool isTerminal(FILE* file) { return isatty(fileno(file)) != 0; }

int processId() { return getpid(); }
int threadId() { return static_cast<int>(syscall(SYS_gettid)); }

int64_t steadyNanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

ThreadEnd::ThreadEnd(void (*function)(void*)) { pthread_key_create(&key_, function); }
void ThreadEnd::setValue(void* value) const { pthread_setspecific(key_, value); }

void onFork(void (*handler)()) { pthread_atfork(nullptr, nullptr, handler); }

void Unmap::operator()(std::byte* start) const { munmap(start, bytes); }

Mapping reserveAddresses(uint64_t address, size_t bytes) {
  const uint64_t page = pageBytes();
  const uint64_t first = address / page * page;
  return map(first, roundUp(address + bytes, page) - first, PROT_NONE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1);
}

uint64_t pageBytes() { return static_cast<uint64_t>(sysconf(_SC_PAGESIZE)); }

bool isMapped(std::byte* pages, size_t bytes) { return msync(pages, bytes, MS_ASYNC) == 0; }

File::~File() {
  if (number_ >= 0) close(number_);
}

File File::duplicate(int number) { return File(fcntl(number, F_DUPFD_CLOEXEC, 0)); }

SharedPages::SharedPages(size_t bytes) : bytes_(bytes), file_(memfd_create("vulcu", MFD_CLOEXEC)) {
  if (file_ >= 0 && ftruncate(file_, static_cast<off_t>(bytes)) != 0) close(std::exchange(file_, -1));
}

SharedPages::~SharedPages() {
  if (file_ >= 0) close(file_);
}

Mapping SharedPages::mapAnywhere() const { return mapAt(0); }

Mapping SharedPages::mapAt(uint64_t address) const {
  return map(address, bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, file_);
}

int usableProcessors() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace vulcu::os
