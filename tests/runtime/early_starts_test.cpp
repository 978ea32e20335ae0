#include "runtime/schedule/early_starts.h"

#include <gtest/gtest.h>

namespace vulcu::runtime {
namespace {

int takeAll(EarlyStarts& starts) {
  int taken = 0;
  while (starts.take()) ++taken;
  return taken;
}

TEST(EarlyStarts, AProgramThatPollsMemoryIsHeldBackEverMoreRarely) {
  EarlyStarts starts;
  for (const int expected : {4, 16, 64, 256, 1024, 1024}) {
    EXPECT_EQ(takeAll(starts), expected);
    starts.noteTimedOut(1);
  }
}

TEST(EarlyStarts, ABurstStaysGatheredUntilAWait) {
  EarlyStarts starts;
  takeAll(starts);
  starts.noteTimedOut(1);
  takeAll(starts);
  starts.noteTimedOut(50);
  EXPECT_EQ(takeAll(starts), 0);
  starts.noteWait();
  EXPECT_EQ(takeAll(starts), 4);
}

TEST(EarlyStarts, ABatchThatWaitedBehindABusyDeviceChangesNothing) {
  EarlyStarts starts;
  ASSERT_TRUE(starts.take());
  starts.noteTimedOut(1);
  starts.noteTimedOut(50);
  EXPECT_EQ(takeAll(starts), 3);
}

}  // namespace
}  // namespace vulcu::runtime
