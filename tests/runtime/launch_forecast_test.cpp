#include "runtime/launch/launch_forecast.h"

#include <gtest/gtest.h>

namespace vulcu::runtime {
namespace {

// A kernel is c if cold, f if foreseen, w if in the cache, and o if cold with another shape. A guess is a +.
std::string guessesAfter(std::string_view kernels) {
  LaunchForecast forecast;
  std::string guesses;
  for (const char kind : kernels) {
    const BlockShape shape{kind == 'o' ? 64 : 256};
    const std::optional<BlockShape> guess = forecast.after({shape, kind != 'w', kind == 'f'});
    EXPECT_TRUE(!guess || *guess == shape);
    guesses += guess ? '+' : '.';
  }
  return guesses;
}

TEST(LaunchForecast, NeedsTwoColdKernelsOfOneShape) {
  EXPECT_EQ(guessesAfter("cccffff"), ".++++++");
  EXPECT_EQ(guessesAfter("wwwwcwc"), ".......");
  EXPECT_EQ(guessesAfter("cococo"), "......");
}

TEST(LaunchForecast, StopsWhileItsGuessesGoUnused) { EXPECT_EQ(guessesAfter("cccccccfc"), ".++++..++"); }

TEST(Lookahead, TakesMoreCoresBesideALongBuild) {
  EXPECT_EQ(lookaheadBeside(kLongBuildWords - 1, 8).kernels, 4U);
  EXPECT_EQ(lookaheadBeside(kLongBuildWords, 8).kernels, 6U);
  EXPECT_EQ(lookaheadBeside(kLongBuildWords - 1, 256).kernels, 8U);
  EXPECT_EQ(lookaheadBeside(kLongBuildWords, 256).kernels, 12U);
  EXPECT_EQ(lookaheadBeside(kLongBuildWords, 1).kernels, 1U);
}

TEST(Lookahead, TakesFewHugeKernelsAndOnlyBesideTheirLike) {
  EXPECT_EQ(lookaheadBeside(100, 64).mostWords, kMostBackgroundWords);
  EXPECT_EQ(lookaheadBeside(kLongBuildWords, 64).mostWords, kMostBackgroundWords);
  EXPECT_EQ(lookaheadBeside(400'000, 64).mostWords, 500'000U);
  EXPECT_EQ(lookaheadBeside(400'000, 64).kernels, 2U);
}

}  // namespace
}  // namespace vulcu::runtime
