// What the scheduler asks of a driver, seen through an invented one. A CPU device would hide a missing
// barrier, and cannot be lost.
#include "runtime/schedule/scheduler.h"

#include <gtest/gtest.h>

#include <bit>
#include <cstring>
#include <future>

#include "abi/launch.h"
#include "base/text.h"
#include "invented_device.h"

namespace vulcu::runtime {
namespace {

// A letter a command: K kernel, C copy, R replay, s and w to set and await an event, and for a barrier |
// before kernels, u with constants, t before copies. Submissions are left out, and so is the barrier that
// ends each. They finish only when the test says so.
struct Driver {
  std::string commands;
  std::vector<std::string> dispatches;
  std::string submissions;  // " 1.2>0.3" is batch 2 of queue 1, which waits for batch 3 of queue 0
  uintptr_t semaphores = 0;
  abi::LaunchHeader pushed{};
  bool shownToHost = false;  // by the last barrier
  std::atomic<uint64_t> submitted = 0;
  std::atomic<uint64_t> finished = 0;
  std::atomic<bool> lost = false;
};
Driver* driver = nullptr;

void installDriver(vk::Device& device) {
  const auto succeed = [](auto...) { return VK_SUCCESS; };
  device.vkCreateSemaphore = [](auto, auto, auto, VkSemaphore* semaphore) {
    return *semaphore = std::bit_cast<VkSemaphore>(++driver->semaphores), VK_SUCCESS;
  };
  device.vkDestroySemaphore = [](auto...) {};
  device.vkCreateCommandPool = succeed;
  device.vkAllocateCommandBuffers = succeed;
  device.vkBeginCommandBuffer = succeed;
  device.vkEndCommandBuffer = succeed;
  device.vkCreateEvent = [](auto, auto, auto, VkEvent* event) {
    return *event = std::bit_cast<VkEvent>(uintptr_t{1}), VK_SUCCESS;
  };
  device.vkDestroyEvent = [](auto...) {};
  device.vkCmdSetEvent = [](auto...) { driver->commands += 's'; };
  device.vkCmdWaitEvents = [](auto...) { driver->commands += 'w'; };
  device.vkCmdBindDescriptorSets = [](auto...) {};
  device.vkCmdCopyBuffer = [](auto...) { driver->commands += 'C'; };
  device.vkCmdExecuteCommands = [](auto...) { driver->commands += 'R'; };
  device.vkCmdPushConstants = [](auto, auto, auto, uint32_t offset, auto, const void* data) {
    if (offset == 0) std::memcpy(&driver->pushed, data, sizeof driver->pushed);
  };
  device.vkCmdDispatch = [](auto, uint32_t x, uint32_t y, uint32_t z) {
    const uint32_t* at = driver->pushed.blockOffset;
    driver->commands += 'K';
    driver->dispatches.push_back(concat(x, "x", y, "x", z, "@", at[0], ",", at[1], ",", at[2]));
  };
  device.vkCmdPipelineBarrier = [](auto, auto, auto, auto, auto, const VkMemoryBarrier* barrier, auto...) {
    const VkAccessFlags readers = barrier->dstAccessMask;
    driver->shownToHost = (readers & VK_ACCESS_HOST_READ_BIT) != 0;
    if (driver->shownToHost) return;
    driver->commands += (readers & VK_ACCESS_TRANSFER_READ_BIT) != 0  ? 't'
                        : (readers & VK_ACCESS_UNIFORM_READ_BIT) != 0 ? 'u'
                                                                      : '|';
    if ((barrier->srcAccessMask & VK_ACCESS_TRANSFER_WRITE_BIT) != 0)
      driver->commands += '*';  // covers copies
  };
  device.vkQueueSubmit = [](auto, auto, const VkSubmitInfo* info, auto) {
    const auto& values = *static_cast<const VkTimelineSemaphoreSubmitInfo*>(info->pNext);
    const auto name = [](VkSemaphore semaphore, uint64_t value) {
      return concat(reinterpret_cast<uintptr_t>(semaphore) - 1, ".", value);
    };
    driver->submissions += " " + name(*info->pSignalSemaphores, *values.pSignalSemaphoreValues);
    for (uint32_t i = 0; i < info->waitSemaphoreCount; ++i)
      driver->submissions += ">" + name(info->pWaitSemaphores[i], values.pWaitSemaphoreValues[i]);
    return ++driver->submitted, VK_SUCCESS;
  };
  device.vkGetSemaphoreCounterValue = [](auto, auto, uint64_t* value) {
    *value = driver->finished;
    return driver->lost ? VK_ERROR_DEVICE_LOST : VK_SUCCESS;
  };
  device.vkWaitSemaphores = [](auto...) { return std::this_thread::yield(), VK_TIMEOUT; };
}

struct SchedulerTest : testing::Test {
  Driver state;
  vk::Instance instance;
  vk::Adapter adapter{.snapshot = test::floorDevice(), .plan = vk::makePlan(test::floorDevice(), {})};
  std::shared_ptr<vk::Device> device;
  std::optional<Scheduler> scheduler;
  std::shared_ptr<Stream> a = std::make_shared<Stream>(Stream::Kind::kBlocking);
  std::shared_ptr<Stream> b = std::make_shared<Stream>(Stream::Kind::kBlocking);
  std::shared_ptr<Stream> apart = std::make_shared<Stream>(Stream::Kind::kNonBlocking);

  void SetUp() override {
    driver = &state;
    // The constructor calls only vkGetDeviceQueue.
    instance.vkGetDeviceProcAddr = [](VkDevice, const char*) {
      return reinterpret_cast<PFN_vkVoidFunction>(static_cast<PFN_vkGetDeviceQueue>([](auto...) {}));
    };
    const auto logical = std::make_shared<vk::LogicalDevice>();
    logical->queues = adapter.plan->queues;
    device = std::make_shared<vk::Device>(instance, adapter, logical);
    installDriver(*device);
    scheduler.emplace(*device, *Timeline::create(device), VK_NULL_HANDLE);
  }

  void launch(Stream& stream, Dispatch dispatch = {.grid = {1, 1, 1}}) {
    ASSERT_TRUE(scheduler->enqueue(stream, dispatch));
  }

  void touch(Stream& stream, std::initializer_list<abi::Touch> touches) {
    launch(stream, {.grid = {1, 1, 1}, .footprint = std::span(touches)});
  }

  // Puts what follows in one batch: the device is busy, and no timer cuts the batch short.
  void keepBatchOpen() {
    scheduler->stop();
    launch(*std::make_shared<Stream>(Stream::Kind::kNonBlocking));
    state.commands.clear();
    state.dispatches.clear();
  }
};

TEST_F(SchedulerTest, OnlyDependentLaunchesGetABarrier) {
  keepBatchOpen();
  for (Stream* stream : {a.get(), b.get(), a.get(), b.get()}) launch(*stream);
  EXPECT_EQ(state.commands, "KK|KK");
}

TEST_F(SchedulerTest, ARunOfUnorderedLaunchesGetsOneBarrier) {
  keepBatchOpen();
  using enum Order;
  for (const Order order :
       {kAfterAll, kOpensRun, kJoinsRun, kJoinsRun, kOpensRun, kJoinsRun, kAfterAll, kJoinsRun, kJoinsRun})
    launch(*a, {.grid = {1, 1, 1}, .order = order});
  EXPECT_EQ(state.commands, "K|KKK|KK|K|KK");
}

TEST_F(SchedulerTest, LaunchesThatShareNoWrittenByteGetNoBarrier) {
  keepBatchOpen();
  touch(*a, {{0, 8, false}, {8, 16, true}});
  touch(*a, {{0, 8, false}, {16, 24, true}});
  touch(*a, {{23, 30, false}});
  touch(*a, {{0, 23, true}});
  touch(*a, {{29, 31, true}});
  touch(*a, {{40, 41, true}});
  touch(*a, {{30, 31, true}});
  EXPECT_EQ(state.commands, "KK|KK|KK|K");
}

TEST_F(SchedulerTest, AnyOtherOperationEndsARunOfIndependentLaunches) {
  keepBatchOpen();
  touch(*a, {{0, 1, true}});
  launch(*a);
  touch(*a, {{1, 2, true}});
  launch(*a, {.grid = {1, 1, 1}, .order = Order::kJoinsRun});
  touch(*a, {{2, 3, true}});
  ASSERT_TRUE(scheduler->enqueue(*a, Copy{}));
  touch(*a, {{3, 4, true}});
  touch(scheduler->legacyStream(), {{4, 5, true}});
  touch(*a, {{5, 6, true}});
  EXPECT_EQ(state.commands, "K|K|K|K|KtC|*K|K|K");
}

TEST_F(SchedulerTest, ALongRunForgetsNothing) {
  keepBatchOpen();
  for (uint64_t i = 0; i < 40; ++i) touch(*a, {{2 * i, 2 * i + 1, true}});
  touch(*a, {{0, 1, false}});
  EXPECT_EQ(state.commands, std::string(40, 'K') + "|K");
}

TEST_F(SchedulerTest, ALongRunReachesTheDriverWholeAndInOrder) {
  std::vector<std::string> expected;
  for (uint32_t i = 1; i <= 5000; ++i) {
    launch(*a, {.grid = {i, 1, 1}, .order = i % 700 == 0 ? Order::kAfterAll : Order::kJoinsRun});
    expected.push_back(concat(i, "x1x1@0,0,0"));
    if (i % 100 == 0) state.finished = state.submitted.load();
  }
  scheduler->flush();
  EXPECT_EQ(state.dispatches, expected);
}

TEST_F(SchedulerTest, WorkThatTheHostCannotSeeNeedsNoBarrierOnceItIsFinished) {
  scheduler->stop();
  touch(*a, {{0, 1, true}});
  EXPECT_FALSE(state.shownToHost);
  touch(*a, {{0, 1, true}});
  scheduler->flush();
  EXPECT_EQ(state.commands, "K|K");
  state.finished = 2;
  launch(*a);
  EXPECT_EQ(state.commands, "K|KK");
  EXPECT_TRUE(state.shownToHost);
}

TEST_F(SchedulerTest, ACheckpointInARunIsAnEvent) {
  keepBatchOpen();
  const auto checkpoint = scheduler->newMarker();
  launch(*a, {.grid = {1, 1, 1}, .order = Order::kOpensRun});
  ASSERT_TRUE(scheduler->enqueue(*a, Mark{.marker = checkpoint, .inRun = true}));
  launch(*a, {.grid = {1, 1, 1}, .order = Order::kJoinsRun});
  ASSERT_TRUE(scheduler->enqueue(*a, Wait{checkpoint, true}));
  for (const Order order : {Order::kJoinsRun, Order::kJoinsRun, Order::kAfterAll})
    launch(*a, {.grid = {1, 1, 1}, .order = order});
  EXPECT_EQ(state.commands, "KsKwKK|K");
}

TEST_F(SchedulerTest, TheLegacyStreamOrdersWithBlockingStreamsOnly) {
  keepBatchOpen();
  Stream* legacy = &scheduler->legacyStream();
  for (Stream* stream : {apart.get(), legacy, a.get(), legacy, apart.get()}) launch(*stream);
  EXPECT_EQ(state.commands, "KK|K|KK");
}

TEST_F(SchedulerTest, EveryStreamFollowsAPublishedOne) {
  keepBatchOpen();
  launch(*a);
  scheduler->publish(*a);
  launch(*apart);
  EXPECT_EQ(state.commands, "K|K");
}

TEST_F(SchedulerTest, AnEventCarriesADependency) {
  keepBatchOpen();
  launch(*a);
  ASSERT_TRUE(scheduler->enqueue(*apart, Wait{*scheduler->mark(*a)}));
  launch(*apart);
  EXPECT_EQ(state.commands, "K|K");
}

TEST_F(SchedulerTest, ABarrierForKernelsDoesNotServeConstantsOrCopies) {
  keepBatchOpen();
  for (Stream* stream : {a.get(), b.get(), apart.get()}) ASSERT_TRUE(scheduler->enqueue(*stream, Copy{}));
  launch(*a);
  launch(*b, {.constants = reinterpret_cast<VkDescriptorSet>(8), .grid = {1, 1, 1}});
  ASSERT_TRUE(scheduler->enqueue(*apart, Copy{}));
  EXPECT_EQ(state.commands, "CCC|*Ku*Kt*C");
}

TEST_F(SchedulerTest, ABatchEndsWithABarrierForTheHost) {
  keepBatchOpen();
  launch(*a);
  launch(*a);
  EXPECT_FALSE(state.shownToHost);
  scheduler->flush();
  EXPECT_TRUE(state.shownToHost);
}

TEST_F(SchedulerTest, LargeGridsAreSplitWithNoBarrier) {
  keepBatchOpen();
  launch(*a, {.grid = {65535 + 7, 2, 3}});
  EXPECT_EQ(state.dispatches, (std::vector<std::string>{"65535x2x3@0,0,0", "7x2x3@65535,0,0"}));
  EXPECT_EQ(state.commands, "KK");
  EXPECT_EQ(state.pushed.gridDim[0], 65535U + 7);
}

TEST_F(SchedulerTest, DispatchesTakeTurnsWithScratchMemoryAcrossStreams) {
  keepBatchOpen();
  launch(*a, {.grid = {4, 3, 1}, .scratch = {.address = 256, .blocks = 9}});
  launch(*apart, {.grid = {1, 1, 1}, .scratch = {.address = 256, .blocks = 1}});
  EXPECT_EQ(state.dispatches, (std::vector<std::string>{"4x2x1@0,0,0", "4x1x1@0,2,0", "1x1x1@0,0,0"}));
  EXPECT_EQ(state.commands, "K|K|K");
}

TEST_F(SchedulerTest, AReplayIsOrderedAsItsCommandsWouldBe) {
  keepBatchOpen();
  const auto replay = [&]<typename Command>(Stream& stream, const Command& command) {
    Recorder recorder(*device, VK_NULL_HANDLE);
    const std::string before = state.commands;
    ASSERT_TRUE(recorder.beginReplay(VK_NULL_HANDLE));
    if constexpr (std::is_same_v<Command, Copy>) {
      recorder.record(command, 0);
    } else {
      recorder.record(command, 0, 0);
    }
    state.commands = before;
    ASSERT_TRUE(scheduler->enqueue(stream, *recorder.endReplay()));
  };
  const Dispatch withScratch{.grid = {1, 1, 1}, .scratch = {.address = 256}};
  launch(*a);
  replay(*b, Dispatch{.grid = {1, 1, 1}});
  replay(*a, Copy{});
  launch(*a, withScratch);
  EXPECT_EQ(std::exchange(state.commands, {}), "KRtR|*K");
  replay(*apart, withScratch);
  launch(*b, withScratch);
  replay(*apart, Dispatch{.grid = {1, 1, 1}, .runsAlone = true});
  launch(*a);
  EXPECT_EQ(state.commands, "|R|K|R|K");
}

TEST_F(SchedulerTest, AnIdleDeviceStartsAtOnceAndABusyOneGetsBatches) {
  keepBatchOpen();
  EXPECT_EQ(state.submitted, 1U);
  for (int i = 0; i < 1000; ++i) launch(*a);
  EXPECT_EQ(state.submitted, 8U);
  state.finished = 8;
  launch(*a);
  EXPECT_EQ(state.submitted, 9U);
}

TEST_F(SchedulerTest, ADeviceThatOutrunsTheHostStillGetsBatches) {
  scheduler->stop();
  for (int i = 0; i < 4 + 2 * 128; ++i) {
    launch(*a);
    state.finished = state.submitted.load();
  }
  EXPECT_EQ(state.submitted, 4U + 2);
}

TEST_F(SchedulerTest, ALaunchAfterAWaitStartsAtOnce) {
  scheduler->stop();
  for (uint64_t launches = 1; launches <= 20; ++launches) {
    launch(*a);
    ASSERT_EQ(state.submitted, launches);
    state.finished = launches;
    ASSERT_TRUE(scheduler->wait(*a));
  }
}

TEST_F(SchedulerTest, ALostDeviceWakesWaitersAndStaysLost) {
  launch(*a);
  std::promise<cudaError_t> told;
  ASSERT_TRUE(scheduler->enqueue(*a, HostCall{[&](cudaError_t status) { told.set_value(status); }}));
  launch(*a);
  std::future<Status> waiter = std::async(std::launch::async, [&] { return scheduler->wait(*a); });
  state.lost = true;
  EXPECT_EQ(waiter.get().error().code, cudaErrorLaunchFailure);
  EXPECT_EQ(told.get_future().get(), cudaErrorLaunchFailure);
  EXPECT_EQ(scheduler->enqueue(*b, Copy{}).error().code, cudaErrorLaunchFailure);
  EXPECT_EQ(state.commands, "K");
}

// Queues 0 to 3 are ordinary, 4 is urgent, 5 uploads and 6 downloads.
struct SeveralQueues : SchedulerTest {
  void SetUp() override {
    adapter.snapshot.queueFamilies[0].queueCount = 8;
    adapter.snapshot.queueFamilies.push_back({.queueFlags = VK_QUEUE_TRANSFER_BIT, .queueCount = 2});
    adapter.plan = vk::makePlan(adapter.snapshot, {});
    SchedulerTest::SetUp();
    scheduler->stop();
    a = scheduler->makeStream(Stream::Kind::kBlocking, QueueRole::kOrdinary);
    b = scheduler->makeStream(Stream::Kind::kBlocking, QueueRole::kOrdinary);
    apart = scheduler->makeStream(Stream::Kind::kNonBlocking, QueueRole::kUrgent);
  }

  void copy(Stream& stream, Copy::Direction direction, uint64_t bytes = kMiB) {
    ASSERT_TRUE(scheduler->enqueue(stream, Copy{.range = {.size = bytes}, .direction = direction}));
  }

  std::string submissions() {
    scheduler->flush();
    return std::exchange(state.submissions, {});
  }
};

TEST_F(SeveralQueues, IndependentStreamsDoNotWaitForEachOther) {
  for (Stream* stream : {a.get(), b.get(), apart.get()}) launch(*stream);
  EXPECT_EQ(submissions(), " 1.1 2.1 4.1");
}

TEST_F(SeveralQueues, LargeCopiesHaveAQueueForEachDirection) {
  for (Stream* stream : {a.get(), b.get()}) {
    copy(*stream, Copy::kToDevice);
    launch(*stream);
    copy(*stream, Copy::kToHost);
  }
  EXPECT_EQ(submissions(), " 5.1 1.1>5.1 6.1>1.1>5.1 5.2 2.1>5.2 6.2>2.1>5.2");
  copy(*apart, Copy::kToDevice, 100);
  copy(*apart, Copy::kWithin);
  EXPECT_EQ(submissions(), " 4.1");
}

TEST_F(SeveralQueues, AProducerIsSubmittedBeforeItsConsumer) {
  for (Stream* stream : {a.get(), a.get(), &scheduler->legacyStream(), &scheduler->legacyStream()})
    launch(*stream);
  EXPECT_EQ(submissions(), " 1.1 1.2 0.1>1.2 0.2");
}

TEST_F(SeveralQueues, FinishedWorkIsNotWaitedFor) {
  launch(*a);
  state.finished = 1;
  launch(scheduler->legacyStream());
  EXPECT_EQ(submissions(), " 1.1 0.1");
}

TEST_F(SeveralQueues, ScratchMemoryAndLoneKernelsOrderAllQueues) {
  const Dispatch withScratch{.grid = {1, 1, 1}, .scratch = {.address = 256}};
  launch(*a, withScratch);
  launch(*b, withScratch);
  launch(*apart, {.grid = {1, 1, 1}, .runsAlone = true});
  launch(*a);
  EXPECT_EQ(submissions(), " 1.1 2.1>1.1 4.1>1.1>2.1 1.2>2.1>4.1");
}

TEST(QueuePlan, OverlapComesBeforePriorities) {
  vk::Snapshot device = test::floorDevice();
  for (const auto [offered, ordinary, urgent] : {std::array{1U, 1U, 0U}, {2, 2, 0}, {3, 2, 1}, {16, 4, 1}}) {
    device.queueFamilies[0].queueCount = offered;
    const vk::QueuePlan plan = vk::makePlan(device, {})->queues;
    EXPECT_EQ(std::pair(plan.ordinary, plan.urgent), std::pair(ordinary, urgent));
  }
}

}  // namespace
}  // namespace vulcu::runtime
