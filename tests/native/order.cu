// Semaphores, fences, unordered regions and command buffers.
#include <future>

#include "../conformance/gate.h"
#include "native.h"

using namespace std::chrono_literals;
using harness::Gate;
using harness::Journal;
using harness::u32;

namespace {

constexpr u32 kCells = 12, kRounds = 5;

__host__ __device__ u32 nextOf(const u32* row, u32 cell) {
  return row[cell] * 5 + row[(cell + 1) % kCells] + cell;
}

__global__ void step(u32* to, const u32* from, u32 cell) { to[cell] = nextOf(from, cell); }

// Each row needs all of the one before it, and ends in the first again.
void stepAll(vulcu::StreamView stream, const vulcu::Buffer<u32>& rows) {
  const vulcu::Unordered region(stream);
  for (u32 round = 0; round < kRounds; ++round) {
    if (round != 0) region.barrier();
    for (u32 cell = 0; cell < kCells; ++cell)
      step<<<1, 1, 0, stream>>>(rows + (round + 1) * kCells, rows + round * kCells, cell);
  }
  stream.copy(rows.span(0, kCells), rows.span(kRounds * kCells, kCells));
}

void checkSteps(vulcu::StreamView stream, const vulcu::Buffer<u32>& rows, u32 rounds) {
  std::vector<u32> got(kCells), wanted(kCells);
  stream.copy(got, rows.span(0, kCells));
  for (u32 round = 0; round < rounds; ++round) {
    const std::vector<u32> before = wanted;
    for (u32 cell = 0; cell < kCells; ++cell) wanted[cell] = nextOf(before.data(), cell);
  }
  CHECK(got == wanted);
}

__global__ void trap() { __trap(); }

}  // namespace

TEST(semaphores, are_awaited_before_they_are_signalled) {
  const Journal journal;
  const vulcu::Semaphore semaphore;
  const vulcu::Stream first, second, free;
  first.follow(semaphore, 2);
  journal.append(3, first);
  first.signal(semaphore, 3);
  second.follow(semaphore, 1);
  journal.append(2, second);
  second.signal(semaphore, 2);
  journal.append(1, free);
  free.wait();
  CHECK(!semaphore.wait(1, 20ms) && semaphore.value() == 0 && !first.finished());
  semaphore.signal(1);
  semaphore.wait(3);
  CHECK_EQ(journal.read(), 123);
}

TEST(semaphores, pass_a_turn_among_streams_and_threads) {
  constexpr u32 kTurns = 90;
  const vulcu::Semaphore turn(10);
  const vulcu::Buffer<u32> rows(2 * kCells);
  const vulcu::Stream streams[2];
  streams[0].clear(rows);
  auto host = std::async(std::launch::async, [&] {
    for (u32 i = 2; i < kTurns; i += 3) turn.wait(10 + i), turn.signal(11 + i);
  });
  for (u32 i = 0; i < kTurns; ++i) {
    if (i % 3 == 2) continue;
    const vulcu::Stream& stream = streams[i % 3];
    stream.follow(turn, 10 + i);
    for (u32 cell = 0; cell < kCells; ++cell)
      stream.launch(step, {1, 1}, rows + (1 - i % 3) * kCells, rows + i % 3 * kCells, cell);
    stream.signal(turn, 11 + i);
  }
  host.get();
  checkSteps({}, rows, kTurns / 3 * 2);
}

TEST(semaphores, hold_back_no_other_streams_uploads) {
  const std::vector<u32> one(1), many(6 << 20, 7);
  const vulcu::Buffer<u32> small(one.size()), large(many.size());
  const vulcu::Semaphore uploaded;
  const vulcu::Stream held, free;
  held.follow(uploaded, 1);
  held.copy(small, one);
  free.copy(large, many);
  free.signal(uploaded, 1);
  u32 last[1] = {};
  held.copy(last, large.span(many.size() - 1, 1));
  CHECK_EQ(last[0], 7);
}

TEST(semaphores, only_rise) {
  const vulcu::Semaphore semaphore(5);
  CHECK_THROWS(cudaErrorInvalidValue, "is at 5", semaphore.signal(5));
  CHECK_THROWS(cudaErrorInvalidValue, "is at 5", vulcu::StreamView().signal(semaphore, 4));
  semaphore.signal(UINT64_MAX);
  CHECK(semaphore.wait(UINT64_MAX, std::chrono::nanoseconds::max()) && semaphore.wait(6, -1s));
}

TEST(semaphores, join_two_devices) {
  harness::needTwoDevices();
  const vulcu::Semaphore semaphore;
  const vulcu::Stream here, there({.device = vulcu::Device(1)});
  Gate gate(here);
  there.follow(semaphore, 1);
  here.signal(semaphore, 1);
  there.signal(semaphore, 2);
  here.follow(semaphore, 2);
  harness::linger();
  CHECK(!there.finished());
  gate.open();
  here.wait();
  CHECK(semaphore.wait(2, 10s));
}

CHILD(break_semaphores) {
  setenv("VULCU_LOG", "off", 1);
  const vulcu::StreamView stream;
  {
    const vulcu::Semaphore brief;
    stream.follow(brief, 1);
    stream.signal(brief, 2);
  }
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorIllegalState);
  CHECK_OK(cudaDeviceReset());
  const vulcu::Semaphore semaphore, spoiled, late;
  stream.follow(semaphore, 1);
  CHECK_OK(cudaDeviceReset());
  stream.follow(semaphore, 1);
  trap<<<1, 1>>>();
  stream.signal(spoiled, 1);
  semaphore.signal(1);
  CHECK_EQ(cudaDeviceSynchronize(), cudaErrorLaunchFailure);
  CHECK_EQ(vulcuStreamSignal(stream, late, 1), cudaErrorLaunchFailure);
  CHECK_OK(cudaDeviceReset());
  CHECK_THROWS(cudaErrorLaunchFailure, "", late.wait(1));
  CHECK_THROWS(cudaErrorLaunchFailure, "", spoiled.wait(2));
  return 0;
}

TEST(semaphores, that_can_never_rise_hang_nothing) { CHECK_EQ(harness::runChild("break_semaphores"), 0); }

TEST(fences, follow_earlier_work_only) {
  const vulcu::Stream stream;
  const vulcu::Fence before(stream);
  before.wait();
  Gate gate(stream);
  const vulcu::Fence after(stream);
  CHECK(before.finished() && !after.wait(10ms) && !after.finished());
  gate.open();
  CHECK(after.wait(10s) && after.finished());
}

TEST(fences, do_not_wait_for_other_streams_host_functions) {
  const vulcu::Stream stream, gated;
  Gate gate(gated);
  harness::linger();
  const vulcu::Fence first(stream), second(stream);
  CHECK(first.wait(5s));
  stream.wait();
  CHECK(second.finished());
  gate.open();
}

TEST(unordered, a_region_ends_on_its_own_device) {
  harness::needTwoDevices();
  const vulcu::Buffer<u32> row(kCells);
  {
    const vulcu::Unordered region(cudaStreamPerThread);
    vulcu::Device(1).makeCurrent();
  }
  vulcu::Device(0).makeCurrent();
  cudaGraph_t graph = nullptr;
  size_t edges = 0;
  CHECK_OK(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  for (u32 cell = 0; cell < 2; ++cell) step<<<1, 1, 0, cudaStreamPerThread>>>(row, row, cell);
  CHECK_OK(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  CHECK_OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_EQ(edges, 1);
}

TEST(unordered, launches_keep_to_their_barriers) {
  const vulcu::Buffer<u32> rows((kRounds + 1) * kCells);
  const vulcu::Stream own;
  for (const vulcu::StreamView stream : {vulcu::StreamView(own), vulcu::StreamView()}) {
    stream.clear(rows);
    stepAll(stream, rows);
    const vulcu::Semaphore held;
    stream.follow(held, 1);
    stepAll(stream, rows);
    held.signal(1);
    checkSteps(stream, rows, 2 * kRounds);
  }
}

TEST(unordered, launches_are_captured_side_by_side) {
  const vulcu::Buffer<u32> rows((kRounds + 1) * kCells);
  const vulcu::Stream stream;
  cudaGraph_t graph = nullptr;
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  stepAll(stream, rows);
  step<<<1, 1, 0, stream>>>(rows, rows, 0);
  step<<<1, 1, 0, stream>>>(rows, rows, 1);
  CHECK_OK(cudaStreamEndCapture(stream, &graph));
  size_t roots = 0, edges = 0;
  CHECK_OK(cudaGraphGetRootNodes(graph, nullptr, &roots));
  CHECK_OK(cudaGraphGetEdges(graph, nullptr, nullptr, nullptr, &edges));
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_EQ(roots, kCells);
  CHECK_EQ(edges, (2 * kRounds - 1) * kCells + 2);
}

TEST(command_buffers, are_recorded_once) {
  const vulcu::Buffer<u32> rows((kRounds + 1) * kCells);
  const vulcu::Stream stream;
  stream.clear(rows);
  const vulcu::CommandBuffer commands([&](vulcu::StreamView recorder) { stepAll(recorder, rows); });
  checkSteps(stream, rows, 0);
  for (int i = 0; i < 3; ++i) stream.submit(commands);
  checkSteps(stream, rows, 3 * kRounds);
}

TEST(command_buffers, refuse_what_cannot_be_repeated) {
  const vulcu::Semaphore semaphore;
  const auto signal = [&](vulcu::StreamView recorder) { recorder.signal(semaphore, 1); };
  const auto wait = [](vulcu::StreamView recorder) { recorder.wait(); };
  CHECK_THROWS(cudaErrorStreamCaptureUnsupported, "cannot be captured", vulcu::CommandBuffer{signal});
  CHECK_THROWS(cudaErrorStreamCaptureUnsupported, "cannot be captured", vulcu::CommandBuffer{wait});
  vulcu::Device::current().wait();
  CHECK_EQ(semaphore.value(), 0);
}
