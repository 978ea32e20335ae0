// A kernel that is launched again and again gives the same bits each time, and sees every change of an
// argument.
#include <chrono>
#include <thread>

#include "harness.h"

using namespace harness;

namespace {

constexpr int kThreads = 1 << 14, kBlock = 128, kRounds = 12;

__host__ __device__ u32 digestOf(u32 i, int turns, u32 divisor, i64 wide, i8 narrow, bool flag) {
  u32 digest = i / divisor + i % divisor + (wide >> 20) + narrow;
  for (int turn = 0; turn < turns; ++turn) digest = noise(digest + (flag ? turn : 3));
  return digest;
}

__global__ void digests(u32* out, int turns, u32 divisor, i64 wide, i8 narrow, bool flag) {
  out[globalThread()] = digestOf(globalThread(), turns, divisor, wide, narrow, flag);
}

__global__ void rowSums(float* out, const float* in, int width, float scale) {
  float sum = 0;
  for (int k = 0; k < width; ++k) sum += in[globalThread() + k] * in[k];
  out[globalThread()] = sum * scale;
}

// With its integers built in, a driver could work these out itself.
__global__ void foldable(float* out, const float* in, int width, float scale) {
  float sum = __fdividef(in[globalThread()], width), product = 1;
  for (int k = 0; k < width; ++k) {
    sum += __sinf(k) + rsqrtf(k + 2.0F) + __expf(k * 0.3F);
    product *= in[globalThread() + k];
  }
  out[globalThread()] = globalThread() % 2 == 0 ? sum * scale : product;
}

// Time for a build in the background.
void rest() { std::this_thread::sleep_for(std::chrono::milliseconds(20)); }

}  // namespace

TEST(repeated_launches, give_the_same_bits) {
  // Some are denormal, infinite or no number.
  std::vector<u32> bits = noiseVector<u32>(kThreads + 8);
  for (size_t i = 0; i < bits.size(); ++i)
    bits[i] = i % 5 == 4 && i > 8 ? bits[i] : (bits[i] & 0x81FFFFFF) | 0x3E000000;
  const Buffer<u32> in(bits), out(kThreads);
  for (const auto kernel : {rowSums, foldable}) {
    std::vector<u32> first;
    for (int round = 0; round < kRounds; ++round, rest()) {
      kernel<<<kThreads / kBlock, kBlock>>>(static_cast<float*>(out.data()), static_cast<float*>(in.data()),
                                            7, 0.3F);
      if (round == 0) first = out.read();
      CHECK_EACH(out, first[i]);
    }
  }
}

TEST(repeated_launches, see_an_argument_change_late) {
  const Buffer<u32> out(kThreads);
  for (int launch = 0; launch < 100; ++launch) {
    const int turns = launch == kRounds ? 2 : 5;
    const i64 wide = i64{launch < 95 ? -77 : 78} * (i64{1} << 33);
    digests<<<kThreads / kBlock, kBlock>>>(out, turns, 37, wide, -5, true);
    CHECK_EACH(out, digestOf(i, turns, 37, wide, -5, true));
    if (launch < kRounds || launch > 80) rest();
  }
}
