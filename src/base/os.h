// What vulcu needs of the operating system beyond standard C++, but for running other programs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <filesystem>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "base/result.h"

namespace vulcu::os {

// Loads a shared library for good.
Result<void*> loadLibrary(const std::string& library);
// The same, and returns one of its symbols.
Result<void*> loadSymbol(const std::string& library, const char* symbol);

// Keeps the shared library that holds `address` loaded until the process ends.
void keepLoaded(const void* address);

// Calls `visit` with each run of ELF notes in the process and their alignment, in the order of loading, until
// it returns true. No library is unloaded meanwhile. Says whether it did.
using NoteVisitor = std::function<bool(std::span<const char> notes, uint64_t alignment)>;
bool visitNoteSegments(const NoteVisitor& visit);

// The file of the running program, through any links.
std::filesystem::path ownProgram();
// Replaces this process with a program, whose folder is removed first. Returns only on failure.
Error becomeTemporaryProgram(const std::filesystem::path& program, std::vector<std::string> arguments);

bool isTerminal(FILE* file);

int processId();
int threadId();

// On a clock that never goes back, and that every process of the machine shares.
int64_t steadyNanoseconds();

// Gives each thread's value to a function when the thread ends: after its thread_local objects are destroyed,
// and never at exit.
class ThreadEnd {
 public:
  explicit ThreadEnd(void (*function)(void*));
  void setValue(void* value) const;

 private:
  unsigned key_ = 0;
};

// Has `handler` called in the child of each later fork.
void onFork(void (*handler)());

// Tells the processor that this is a polling loop.
inline void relax() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("yield");
#endif
}

struct Unmap {
  size_t bytes;
  void operator()(std::byte* start) const;
};

// A range of the address space; null where it could not be had.
using Mapping = std::unique_ptr<std::byte, Unmap>;

// Keeps the pages that cover this range from being used for anything else. Touching them is a fault.
Mapping reserveAddresses(uint64_t address, size_t bytes);

uint64_t pageBytes();

// Whether all of these whole pages belong to some mapping.
bool isMapped(std::byte* pages, size_t bytes);

// Owns a file descriptor.
class File {
 public:
  explicit File(int number) : number_(number) {}
  File(File&& other) noexcept : number_(other.release()) {}
  ~File();

  // Holds -1 if `number` is not open.
  static File duplicate(int number);

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// Zeroed memory that can be mapped more than once. Mappings outlive this object.
class SharedPages {
 public:
  explicit SharedPages(size_t bytes);
  SharedPages(const SharedPages&) = delete;
  ~SharedPages();

  Mapping mapAnywhere() const;
  Mapping mapAt(uint64_t address) const;

 private:
  size_t bytes_;
  int file_;
};

// Those that this thread may run on.
int usableProcessors();

}  // namespace vulcu::os
