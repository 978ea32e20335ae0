// Events, as marks to wait for and as timestamps.
#include <cmath>

#include "gate.h"

using namespace harness;

TEST(events, make_one_stream_wait_for_another) {
  const Journal journal;
  const Stream first(cudaStreamNonBlocking), second(cudaStreamNonBlocking);
  const Event event(cudaEventDisableTiming);
  Gate gate(first);
  journal.append(1, first);
  CHECK_OK(cudaEventRecord(event, first));
  CHECK_OK(cudaStreamWaitEvent(second, event));
  journal.append(2, second);
  linger();
  CHECK_EQ(cudaEventQuery(event), cudaErrorNotReady);
  CHECK_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  CHECK_OK(cudaStreamSynchronize(second));
  CHECK_OK(cudaEventQuery(event));
  CHECK_EQ(journal.read(), 12);
}

__global__ void step(u32* value, u32 term) { *value = *value * 3 + term; }

TEST(events, one_event_passes_a_baton_among_streams) {
  const Buffer<u32> value(1, 0);
  const Stream streams[3] = {Stream(cudaStreamNonBlocking), Stream(cudaStreamNonBlocking), Stream()};
  const Event baton;
  u32 expected = 0;
  for (u32 i = 0; i < 300; ++i) {
    const cudaStream_t stream = streams[noise(i) % 3];
    CHECK_OK(cudaStreamWaitEvent(stream, baton));
    step<<<1, 1, 0, stream>>>(value, i);
    CHECK_OK(cudaEventRecord(baton, stream));
    expected = expected * 3 + i;
  }
  CHECK_EACH(value, expected);
}

TEST(events, a_wait_binds_to_the_record_before_it) {
  const Journal journal;
  const Stream held, waiting, idle;
  const Event event;
  Gate gate(held);
  journal.append(1, held);
  CHECK_OK(cudaEventRecord(event, held));
  CHECK_OK(cudaStreamWaitEvent(waiting, event));
  journal.append(2, waiting);
  CHECK_OK(cudaEventRecord(event, idle));
  CHECK_OK(cudaEventSynchronize(event));
  linger();
  gate.open();
  CHECK_EQ(journal.read(), 12);
}

TEST(events, cover_only_the_work_before_them) {
  const Journal journal;
  const Stream stream;
  const Event event(cudaEventBlockingSync);
  journal.append(1, stream);
  CHECK_OK(cudaEventRecord(event, stream));
  Gate gate(stream);
  journal.append(2, stream);
  CHECK_OK(cudaEventSynchronize(event));
  gate.open();
  CHECK_EQ(journal.read(), 12);
}

TEST(events, a_wait_passes_through_an_empty_stream) {
  const Journal journal;
  const Stream first, middle, last;
  const Event one, two;
  Gate gate(first);
  journal.append(1, first);
  CHECK_OK(cudaEventRecord(one, first));
  CHECK_OK(cudaStreamWaitEvent(middle, one));
  CHECK_OK(cudaEventRecord(two, middle));
  CHECK_OK(cudaStreamWaitEvent(last, two));
  journal.append(2, last);
  linger();
  CHECK_EQ(cudaEventQuery(two), cudaErrorNotReady);
  gate.open();
  CHECK_EQ(journal.read(), 12);
}

TEST(events, on_the_legacy_stream_cover_blocking_streams) {
  const Stream stream;
  const Event event;
  Gate gate(stream);
  CHECK_OK(cudaEventRecord(event));
  linger();
  CHECK_EQ(cudaEventQuery(event), cudaErrorNotReady);
  gate.open();
  CHECK(eventually([&] { return cudaEventQuery(event) == cudaSuccess; }));
}

TEST(events, never_recorded_count_as_done) {
  const Journal journal;
  const Event event;
  CHECK_OK(cudaEventQuery(event));
  CHECK_OK(cudaEventSynchronize(event));
  CHECK_OK(cudaStreamWaitEvent(nullptr, event));
  journal.append(1, nullptr);
  CHECK_EQ(journal.read(), 1);
}

TEST(events, may_be_destroyed_while_waited_for) {
  const Journal journal;
  const Stream first, second;
  cudaEvent_t event = nullptr;
  CHECK_OK(cudaEventCreate(&event));
  Gate gate(first);
  journal.append(1, first);
  CHECK_OK(cudaEventRecord(event, first));
  CHECK_OK(cudaStreamWaitEvent(second, event));
  CHECK_OK(cudaEventDestroy(event));
  journal.append(2, second);
  linger();
  gate.open();
  CHECK_EQ(journal.read(), 12);
}

static float elapsed(cudaEvent_t from, cudaEvent_t to) {
  float milliseconds = -1;
  CHECK_OK(cudaEventElapsedTime(&milliseconds, from, to));
  return milliseconds;
}

// The bounds hold however busy the machine is: the stream is held for 20 ms, within what the host times.
TEST(events, measure_milliseconds) {
  const Stream stream;
  const Event start, stop;
  const auto before = std::chrono::steady_clock::now();
  CHECK_OK(cudaEventRecord(start, stream));
  CHECK_OK(cudaEventSynchronize(start));
  Gate gate(stream);
  CHECK_OK(cudaEventRecord(stop, stream));
  linger();
  gate.open();
  CHECK_OK(cudaEventSynchronize(stop));
  const std::chrono::duration<float, std::milli> whole = std::chrono::steady_clock::now() - before;
  CHECK(elapsed(start, stop) >= 19);
  CHECK(elapsed(start, stop) <= whole.count() + 1);
}

TEST(events, time_the_kernels_between_them) {
  const Buffer<u32> out(1);
  const Event marks[3];
  CHECK_OK(cudaEventRecord(marks[0]));
  launchSlowKernel(out, 8000000, nullptr);
  CHECK_OK(cudaEventRecord(marks[1]));
  launchSlowKernel(out, 8000000, nullptr);
  CHECK_OK(cudaEventRecord(marks[2]));
  CHECK_OK(cudaEventSynchronize(marks[2]));
  const float first = elapsed(marks[0], marks[1]), second = elapsed(marks[1], marks[2]);
  // No processor does millions of dependent multiplications in a tenth of a millisecond.
  CHECK(first > 0.1F && second > 0.1F);
  CHECK(std::abs(elapsed(marks[0], marks[2]) - first - second) < 0.01F);
  CHECK_EQ(elapsed(marks[1], marks[0]), -first);
  CHECK_EQ(elapsed(marks[1], marks[1]), 0);
}

TEST(events, thousands_keep_their_times) {
  const std::vector<Event> marks(3000);
  for (const Event& mark : marks) CHECK_OK(cudaEventRecord(mark));
  CHECK_OK(cudaDeviceSynchronize());
  for (size_t i = 1; i < marks.size(); ++i) CHECK(elapsed(marks[i - 1], marks[i]) >= 0);
}

TEST(events, recording_again_replaces_the_time) {
  const Event first, second;
  CHECK_OK(cudaEventRecord(first));
  CHECK_OK(cudaEventRecord(second));
  CHECK_OK(cudaEventSynchronize(second));
  linger();
  CHECK_OK(cudaEventRecord(first));
  CHECK_OK(cudaEventSynchronize(first));
  CHECK(elapsed(second, first) >= 19);
}

TEST(events, elapsed_time_needs_two_finished_timed_events) {
  const Event done, never, untimed(cudaEventDisableTiming), pending;
  float milliseconds = 0;
  CHECK_OK(cudaEventRecord(done));
  CHECK_OK(cudaEventRecord(untimed));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_FAILS(cudaEventElapsedTime(&milliseconds, done, never), cudaErrorInvalidResourceHandle);
  CHECK_FAILS(cudaEventElapsedTime(&milliseconds, untimed, done), cudaErrorInvalidResourceHandle);
  Gate gate(nullptr);
  CHECK_OK(cudaEventRecord(pending));
  CHECK_EQ(cudaEventElapsedTime(&milliseconds, done, pending), cudaErrorNotReady);
  cudaGetLastError();
  gate.open();
}

TEST(events, bad_flags_and_handles_fail) {
  cudaEvent_t event = nullptr;
  CHECK_FAILS(cudaEventCreateWithFlags(&event, 0x80), cudaErrorInvalidValue);
  CHECK_FAILS(cudaEventRecord(nullptr), cudaErrorInvalidResourceHandle);
  CHECK_FAILS(cudaEventSynchronize(nullptr), cudaErrorInvalidResourceHandle);
}
