#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cinttypes>
#include <cstdarg>
#include <cstdio>
#include <cstring>
#include <map>
#include <string>

#include "harness.h"

namespace harness {
namespace {

constexpr size_t kGuardBytes = 256;
// A test that hangs ends its process with SIGALRM.
#ifndef HARNESS_TEST_SECONDS
#define HARNESS_TEST_SECONDS 120
#endif
constexpr unsigned kTestSeconds = HARNESS_TEST_SECONDS;
constexpr unsigned kChildSeconds = 30;

struct Verdict {
  bool skipped;
  std::string reason;
};

std::map<std::string, void (*)()>& tests() {
  static std::map<std::string, void (*)()> all;
  return all;
}

std::map<std::string, int (*)()>& children() {
  static std::map<std::string, int (*)()> all;
  return all;
}

std::string describe(const char* what, long index) {
  return index < 0 ? what : std::string(what) + "[" + std::to_string(index) + "]";
}

__global__ void halveDouble(double* value) { *value *= 0.5; }

std::vector<u64> inputPairs() {
  std::vector<u64> awkward = {0, 1, 2, 3, 7, 31, 32, 63, 64, 100, -u64{1}, -u64{2}, -u64{7}, -u64{100}};
  for (const int bit : {7, 15, 31, 63}) {
    const u64 top = u64{1} << bit;
    awkward.insert(awkward.end(), {top - 1, top, 2 * top - 1, 1 - top});
  }
  awkward.insert(awkward.end(), {u64{1} << 32, 0x0123456789ABCDEF});
  std::vector<u64> pairs;
  for (const u64 a : awkward) {
    for (const u64 b : awkward) pairs.insert(pairs.end(), {a, b});
  }
  // Every fourth is shortened, so that quotients and comparisons are not all alike.
  for (u64 i = 0; i < 2048; ++i)
    pairs.push_back(fold(fold(1, i), i) >> (noise(i) % 4 == 0 ? noise(~i) % 64 : 0));
  return pairs;
}

int runAsChild(const char* name) {
  try {
    return children()[name]();
  } catch (const Verdict& verdict) {
    std::fprintf(stderr, "in the child %s: %s\n", name, verdict.reason.c_str());
    return 1;
  }
}

// Prints the lines that bundle/run.py reads. Returns whether the test is not to count as failed.
bool runOne(const std::string& name, void (*test)(), bool maySkip) {
  std::printf("RUN  %s\n", name.c_str());
  alarm(kTestSeconds);
  try {
    test();
    CHECK_OK(cudaGetLastError());
    CHECK_OK(cudaDeviceSynchronize());
    std::printf("PASS %s\n", name.c_str());
    return true;
  } catch (const Verdict& verdict) {
    const bool skipped = verdict.skipped && maySkip;
    std::printf("%s %s %s\n", skipped ? "SKIP" : "FAIL", name.c_str(), verdict.reason.c_str());
    cudaGetLastError();
    return skipped;
  }
}

}  // namespace

void fail(const char* format, ...) {
  char message[512];
  va_list arguments;
  va_start(arguments, format);
  std::vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  throw Verdict{false, message};
}

void skip(const char* reason) { throw Verdict{true, reason}; }

void needDoubles() {
  const Buffer<double> value(1, 3.0);
  halveDouble<<<1, 1>>>(value);
  if (cudaGetLastError() != cudaSuccess) {
    CHECK_EACH(value, 3.0);
    skip("the device has no doubles");
  }
  CHECK_EACH(value, 1.5);
}

void needTwoDevices() {
  int count = 0;
  CHECK_OK(cudaGetDeviceCount(&count));
  if (count < 2) skip("there is only one device");
}

void checkStatus(cudaError_t got, cudaError_t want, const char* call, int line) {
  if (got != want)
    fail("line %d: %s is %s, not %s", line, call, cudaGetErrorName(got), cudaGetErrorName(want));
}

void checkReal(double got, double want, const char* what, long index, int line) {
  if (got != want) fail("line %d: %s is %.17g, not %.17g", line, describe(what, index).c_str(), got, want);
}

void checkInteger(u64 got, u64 want, const char* what, long index, int line) {
  if (got == want) return;
  fail("line %d: %s is %" PRId64 " (%#" PRIx64 "), not %" PRId64 " (%#" PRIx64 ")", line,
       describe(what, index).c_str(), static_cast<i64>(got), got, static_cast<i64>(want), want);
}

RawBuffer::RawBuffer(size_t bytes, const void* contents) : bytes_(bytes) {
  std::vector<u8> image(bytes + 2 * kGuardBytes, kPoison);
  if (contents != nullptr) std::memcpy(image.data() + kGuardBytes, contents, bytes);
  CHECK_OK(cudaMalloc(&allocation_, image.size()));
  CHECK_OK(cudaMemcpy(allocation_, image.data(), image.size(), cudaMemcpyHostToDevice));
  // The copy may still be under way, and non-blocking streams would not wait for it.
  CHECK_OK(cudaStreamSynchronize(nullptr));
}

RawBuffer::~RawBuffer() { cudaFree(allocation_); }

void* RawBuffer::data() const { return allocation_ + kGuardBytes; }

void RawBuffer::readInto(void* host) const {
  CHECK_OK(cudaGetLastError());
  CHECK_OK(cudaDeviceSynchronize());
  std::vector<u8> image(bytes_ + 2 * kGuardBytes);
  CHECK_OK(cudaMemcpy(image.data(), allocation_, image.size(), cudaMemcpyDeviceToHost));
  for (size_t i = 0; i < kGuardBytes; ++i) {
    if (image[kGuardBytes - 1 - i] != kPoison) fail("byte %zu before a buffer was written", i + 1);
    if (image[kGuardBytes + bytes_ + i] != kPoison) fail("byte %zu past a buffer's end was written", i);
  }
  std::memcpy(host, image.data() + kGuardBytes, bytes_);
}

void compareWithHost(void (*kernel)(const u64*, u64*), u64 (*function)(u64, u64), bool doubles) {
  if (doubles) needDoubles();
  const std::vector<u64> pairs = inputPairs();
  const size_t count = pairs.size() / 2;
  // The host goes first, so that a function that never ends does not reach the device.
  std::vector<u64> expected(count);
  for (size_t i = 0; i < count; ++i) expected[i] = function(pairs[2 * i], pairs[2 * i + 1]);
  const Buffer<u64> in(pairs), out(count);
  kernel<<<count / 64, 64>>>(in, out);
  const std::vector<u64> results = out.read();
  for (size_t i = 0; i < count; ++i) {
    const u64 a = pairs[2 * i], b = pairs[2 * i + 1], want = expected[i];
    if (results[i] == want) continue;
    fail("a = %#" PRIx64 ", b = %#" PRIx64 ": the device gives %#" PRIx64 ", the host %#" PRIx64, a, b,
         results[i], want);
  }
}

int runChild(const char* name) {
  std::string program = "/proc/self/exe", option = "--child", argument = name;
  char* arguments[] = {program.data(), option.data(), argument.data(), nullptr};
  pid_t child = 0;
  CHECK(posix_spawn(&child, program.c_str(), nullptr, nullptr, arguments, environ) == 0);
  int status = 0;
  CHECK(waitpid(child, &status, 0) == child);
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// A second one of the same name would never run.
static bool requireNew(bool isNew, const char* name) {
  if (isNew) return true;
  std::fprintf(stderr, "two tests are named %s\n", name);
  std::abort();
}

bool addTest(const char* name, void (*test)()) {
  return requireNew(tests().emplace(name, test).second, name);
}
bool addChild(const char* name, int (*child)()) {
  return requireNew(children().emplace(name, child).second, name);
}

}  // namespace harness

int main(int argc, char** argv) {
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);
  std::vector<std::string> filters;
  std::string after;
  bool maySkip = true;
  for (int i = 1; i < argc; ++i) {
    const std::string argument = argv[i];
    if (argument == "--child" && i + 1 < argc && harness::children().count(argv[i + 1]) != 0) {
      alarm(harness::kChildSeconds);
      return harness::runAsChild(argv[i + 1]);
    }
    if (argument == "--no-skips") {
      maySkip = false;
    } else if (argument == "--after" && i + 1 < argc) {
      after = argv[++i];
    } else if (argument[0] == '-') {
      std::fprintf(stderr, "usage: %s [--no-skips] [--after NAME] [PART_OF_NAME...]\n", argv[0]);
      return 2;
    } else {
      filters.push_back(argument);
    }
  }

  int matched = 0;
  int failed = 0;
  for (const auto& test : harness::tests()) {
    const auto matches = [&](const std::string& part) { return test.first.find(part) != std::string::npos; };
    if (!filters.empty() && std::none_of(filters.begin(), filters.end(), matches)) continue;
    ++matched;
    if (test.first > after && !harness::runOne(test.first, test.second, maySkip)) ++failed;
  }
  if (matched == 0) {
    std::fprintf(stderr, "no test matches the filter\n");
    return 3;
  }
  std::printf("%d of %d tests failed\n", failed, matched);
  return failed == 0 ? 0 : 1;
}
