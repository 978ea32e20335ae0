#include "runtime/launch/steady_words.h"

#include <gtest/gtest.h>

#include <vector>

namespace vulcu::runtime {
namespace {

using Words = std::array<uint32_t, 4>;
using Builds = std::vector<std::pair<uint32_t, uint32_t>>;  // the launch, and the mask
constexpr Words kOffsets = {0, 4, 8, 12};

template <typename WordsOfLaunch>
Builds buildsOver(uint32_t launches, WordsOfLaunch wordsOf, bool isSmall = false) {
  SteadyWords steady(kOffsets);
  Builds builds;
  for (uint32_t launch = 0; launch < launches; ++launch) {
    const Words words = wordsOf(launch);
    steady.see(std::as_bytes(std::span(words)));
    if (steady.wantsBuild(isSmall)) {
      builds.emplace_back(launch, steady.mask());
      steady.noteBuild();
    }
    for (size_t i = 0; steady.isBuilt() && i < words.size(); ++i)
      EXPECT_TRUE((builds.back().second >> i & 1) == 0 || steady.values()[i] == words[i]) << launch;
  }
  return builds;
}

TEST(SteadyWords, AWordThatKeepsChangingCausesNoBuild) {
  EXPECT_EQ(buildsOver(1000, [](uint32_t i) { return Words{i, i % 2, i / 3, ~i}; }), Builds{});
  EXPECT_EQ(buildsOver(1000, [](uint32_t i) { return Words{7, i % 2, 9, i}; }), (Builds{{4, 0b0101}}));
}

TEST(SteadyWords, SmallLaunchesWaitLonger) {
  EXPECT_EQ(buildsOver(1000, [](uint32_t) { return Words{1, 2, 3, 4}; }, true), (Builds{{63, 0b1111}}));
}

TEST(SteadyWords, BuildsAreBoundedAndEverRarer) {
  EXPECT_EQ(buildsOver(20000, [](uint32_t i) { return Words{i / 100, i / 1000, i / 10000, 1}; }),
            (Builds{{3, 0b1111}, {163, 0b1110}, {2023, 0b1100}}));
}

}  // namespace
}  // namespace vulcu::runtime
