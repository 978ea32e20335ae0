#include "runtime/schedule/early_starts.h"

#include <gtest/gtest.h>

namespace vulcu::runtime {
namespace {

// Ends with one refusal.
int takeAll(EarlyStarts& starts) {
  int taken = 0;
  while (starts.take()) ++taken;
  return taken;
}

void call(EarlyStarts& starts, int calls) {
  for (int i = 0; i < calls; ++i) starts.take();
}

void timeOut(EarlyStarts& starts, int lateCalls) {
  starts.noteLastTick();
  call(starts, lateCalls);
  starts.noteTimedOut();
}

TEST(EarlyStarts, AProgramThatPollsMemoryIsHeldBackEverMoreRarely) {
  for (const int callsBeforePolling : {0, 50}) {
    EarlyStarts starts;
    for (const int expected : {4, 16, 64, 256, 1024, 1024}) {
      EXPECT_EQ(takeAll(starts), expected);
      call(starts, callsBeforePolling);
      timeOut(starts, 0);
    }
  }
}

TEST(EarlyStarts, ABurstStaysGatheredUntilAWait) {
  EarlyStarts starts;
  takeAll(starts);
  timeOut(starts, 0);
  takeAll(starts);
  timeOut(starts, 50);
  EXPECT_EQ(takeAll(starts), 0);
  starts.noteWait();
  EXPECT_EQ(takeAll(starts), 4);
}

TEST(EarlyStarts, AFewLaunchesBetweenWaitsAreHeldBackOnlyOnce) {
  EarlyStarts starts;
  call(starts, 5);
  for (int turn = 0; turn < 3; ++turn) {
    starts.noteWait();
    for (int launch = 0; launch < 5; ++launch) EXPECT_TRUE(starts.take());
  }
  EXPECT_EQ(takeAll(starts), 16 - 5);
}

TEST(EarlyStarts, ABatchThatWaitedBehindABusyDeviceChangesNothing) {
  EarlyStarts starts;
  ASSERT_TRUE(starts.take());
  timeOut(starts, 0);
  EXPECT_EQ(takeAll(starts), 3);
}

}  // namespace
}  // namespace vulcu::runtime
