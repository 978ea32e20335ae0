#include "runtime/services/clock_keeper.h"

#include <gtest/gtest.h>

#include <random>

namespace vulcu::runtime {
namespace {

TEST(ClockWords, HoldFromASecondBeforeUntilTwoAfter) {
  constexpr uint64_t kSecond = 1'000'000'000;
  std::mt19937_64 random(1);
  abi::ClockWords words{};
  for (int i = 0; i < 10'000; ++i) {
    const uint64_t set = kSecond + (random() >> (1 + random() % 40));
    setClockWords(words, set);
    for (const uint64_t read : {set - kSecond, set, set + random() % (2 * kSecond), set + 2 * kSecond})
      ASSERT_EQ(words.upper[static_cast<uint32_t>(read) >> abi::kClockQuarterBits], read >> 32) << set;
  }
}

}  // namespace
}  // namespace vulcu::runtime
