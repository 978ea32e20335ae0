// clock, clock64 and %globaltimer.
#include <chrono>
#include <thread>

#include "harness.h"

using namespace harness;

// The count of turns ends the wait even if the clock stands still.
__global__ void waitFor(long long cycles, long long* waited, u32* backwards) {
  const clock_t shortStart = clock();
  const long long start = clock64();
  long long now = start;
  for (u32 turn = 0; now - start < cycles && turn < 100'000'000; ++turn) {
    const long long before = now;
    now = clock64();
    if (now < before) *backwards = 1;
  }
  __syncthreads();
  waited[2 * threadIdx.x] = now - start;
  waited[2 * threadIdx.x + 1] = static_cast<u32>(clock() - shortStart);
}

TEST(clock, counts_at_the_devices_rate) {
  constexpr int kMilliseconds = 20;
  int kilohertz = 0;
  CHECK_OK(cudaDeviceGetAttribute(&kilohertz, cudaDevAttrClockRate, 0));
  const long long cycles = static_cast<long long>(kilohertz) * kMilliseconds;
  const Buffer<long long> waited(2 * 4);
  const Buffer<u32> backwards(1, 0);
  waitFor<<<1, 4>>>(0, waited, backwards);
  if (cudaGetLastError() == cudaErrorNoKernelImageForDevice) skip("the device has no clock");
  CHECK_OK(cudaDeviceSynchronize());

  const auto start = std::chrono::steady_clock::now();
  waitFor<<<1, 4>>>(cycles, waited, backwards);
  CHECK_OK(cudaDeviceSynchronize());
  const std::chrono::duration<double, std::milli> took = std::chrono::steady_clock::now() - start;
  CHECK_EACH(backwards, 0);
  for (const long long counted : waited.read()) {
    if (counted < cycles) fail("the clock went on by %lld in a wait for %lld", counted, cycles);
  }
  // A busy machine only makes it longer.
  if (took.count() < 0.8 * kMilliseconds)
    fail("%d ms of cycles passed in %.2f ms", kMilliseconds, took.count());
}

__global__ void readTimer(u64* nanoseconds) {
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(*nanoseconds));
}

// 32 bits of nanoseconds last 4.3 s.
TEST(clock, keeps_time_for_longer_than_32_bits_last) {
  using Clock = std::chrono::steady_clock;
  constexpr int kReadings = 10;
  constexpr std::chrono::milliseconds kPause{500}, kSlack{50};
  const Buffer<u64> readings(kReadings);
  std::vector<Clock::time_point> before, after;
  for (int i = 0; i < kReadings; ++i) {
    if (i != 0) std::this_thread::sleep_for(kPause);
    before.push_back(Clock::now());
    readTimer<<<1, 1>>>(readings.get() + i);
    if (cudaGetLastError() == cudaErrorNoKernelImageForDevice) skip("the device has no clock");
    CHECK_OK(cudaDeviceSynchronize());
    after.push_back(Clock::now());
  }
  const std::vector<u64> times = readings.read();
  for (int i = 1; i < kReadings; ++i) {
    const std::chrono::nanoseconds passed(static_cast<i64>(times[i] - times[i - 1]));
    CHECK(passed >= before[i] - after[i - 1] - kSlack);
    CHECK(passed <= after[i] - before[i - 1] + kSlack);
  }
}
