// A test harness with no dependency, so that the same tests build with nvcc on a bare GPU machine.
#pragma once

#include <cuda_runtime.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>

namespace harness {

using u8 = uint8_t;
using u16 = uint16_t;
using u32 = uint32_t;
using u64 = uint64_t;
using i8 = int8_t;
using i16 = int16_t;
using i32 = int32_t;
using i64 = int64_t;

// Both end the running test. Call them on its own thread only.
[[noreturn]] void fail(const char* format, ...) __attribute__((format(printf, 1, 2)));
[[noreturn]] void skip(const char* reason);

// Skips the test on a device that refuses kernels with doubles.
void needDoubles();
// Skips the test where there is only one device.
void needTwoDevices();

void checkStatus(cudaError_t got, cudaError_t want, const char* call, int line);
void checkReal(double got, double want, const char* what, long index, int line);
void checkInteger(u64 got, u64 want, const char* what, long index, int line);

template <typename A, typename B>
void checkEqual(A got, B want, const char* what, long index, int line) {
  if constexpr (std::is_floating_point_v<A>) {
    checkReal(got, want, what, index, line);
  } else {
    checkInteger((u64)got, (u64)want, what, index, line);
  }
}

// Device memory between two guard zones. It starts as kPoison bytes, and reading it checks the guards.
class RawBuffer {
 public:
  static constexpr u8 kPoison = 0xA5;

  RawBuffer(size_t bytes, const void* contents);
  RawBuffer(const RawBuffer&) = delete;
  RawBuffer& operator=(const RawBuffer&) = delete;
  ~RawBuffer();

  void* data() const;
  size_t bytes() const { return bytes_; }
  // Waits for the whole device, and fails the test if a launch has failed.
  void readInto(void* host) const;

 private:
  u8* allocation_ = nullptr;
  size_t bytes_;
};

constexpr u32 kPoisonWord = 0xA5A5A5A5;

template <typename T>
class Buffer : public RawBuffer {
 public:
  explicit Buffer(size_t count) : RawBuffer(count * sizeof(T), nullptr) {}
  Buffer(size_t count, T value) : Buffer(std::vector<T>(count, value)) {}
  explicit Buffer(const std::vector<T>& values) : RawBuffer(values.size() * sizeof(T), values.data()) {}

  T* get() const { return static_cast<T*>(data()); }
  operator T*() const { return get(); }
  std::vector<T> read() const {
    std::vector<T> values(bytes() / sizeof(T));
    readInto(values.data());
    return values;
  }
};

// Scrambles `value` into `digest`, so that one number depends on a whole computation.
__host__ __device__ inline u64 fold(u64 digest, u64 value) {
  digest = (digest ^ value) * 0x9E3779B97F4A7C15ULL + 0x632BE59BD9B4E019ULL;
  return digest ^ (digest >> 29);
}

__host__ __device__ inline u32 noise(u32 x) {
  x = (x ^ (x >> 15) ^ 0x5BD1E995U) * 0x2C1B3C6DU;
  x = (x ^ (x >> 12)) * 0x297A2D39U;
  return x ^ (x >> 15);
}

// noise(0), noise(1) and so on, cut to T.
template <typename T>
std::vector<T> noiseVector(size_t count) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = static_cast<T>(noise(i));
  return values;
}

__device__ inline u32 globalThread() { return blockIdx.x * blockDim.x + threadIdx.x; }

// Runs both on every pair of awkward numbers and on random pairs.
void compareWithHost(void (*kernel)(const u64*, u64*), u64 (*function)(u64, u64), bool doubles);

// Runs a CHILD in a new process. Returns its exit status, or 128 plus the signal that ended it.
int runChild(const char* name);

bool addTest(const char* name, void (*test)());
bool addChild(const char* name, int (*child)());

}  // namespace harness

#define TEST(topic, name)                                                             \
  static void test_##name();                                                          \
  static const bool added_##name = ::harness::addTest(#topic "." #name, test_##name); \
  static void test_##name()

#define CHILD(name)                                                          \
  static int child_##name();                                                 \
  static const bool added_##name = ::harness::addChild(#name, child_##name); \
  static int child_##name()

#define HARNESS_ON_BOTH(topic, name, doubles)                                             \
  static __host__ __device__ uint64_t both_##name(uint64_t a, uint64_t b);                \
  __global__ void topic##_##name(const uint64_t* in, uint64_t* out) {                     \
    const size_t i = ::harness::globalThread();                                           \
    out[i] = both_##name(in[2 * i], in[2 * i + 1]);                                       \
  }                                                                                       \
  TEST(topic, name) { ::harness::compareWithHost(topic##_##name, both_##name, doubles); } \
  static __host__ __device__ uint64_t both_##name(uint64_t a, uint64_t b)

// The body is a function of the 64-bit numbers a and b, whose result on the device must be the host's.
#define TEST_ON_BOTH(topic, name) HARNESS_ON_BOTH(topic, name, false)
#define TEST_ON_BOTH_WITH_DOUBLES(topic, name) HARNESS_ON_BOTH(topic, name, true)

#define CHECK(condition) \
  ((condition) ? void() : ::harness::fail("line %d: not true: %s", __LINE__, #condition))
#define CHECK_EQ(got, want) ::harness::checkEqual((got), (want), #got, -1, __LINE__)
#define CHECK_OK(call) ::harness::checkStatus((call), cudaSuccess, #call, __LINE__)

// The call returns this error and leaves it as the last error, which is then cleared.
#define CHECK_FAILS(call, error)                             \
  (::harness::checkStatus((call), (error), #call, __LINE__), \
   ::harness::checkStatus(cudaGetLastError(), (error), "cudaGetLastError()", __LINE__))

// Element i of a Buffer equals the expression, which may use i.
#define CHECK_EACH(buffer, ...)                                               \
  do {                                                                        \
    const auto values_ = (buffer).read();                                     \
    for (uint32_t i = 0; i < values_.size(); ++i) {                           \
      ::harness::checkEqual(values_[i], (__VA_ARGS__), #buffer, i, __LINE__); \
    }                                                                         \
  } while (false)
