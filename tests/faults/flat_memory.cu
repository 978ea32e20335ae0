// Host memory does not grow with the number of calls. The resident size includes the driver's, and varies by
// megabytes. What has come from `new` is exact, and is the runtime's unless a layer is loaded.
#include <malloc.h>

#include <cstdio>
#include <new>
#include <string>
#include <utility>

#include "endurance.h"

using namespace harness;

static std::atomic<long> newBytes;

void* operator new(size_t bytes) {
  void* block = std::malloc(std::max<size_t>(bytes, 1));
  if (block == nullptr) throw std::bad_alloc();
  newBytes += static_cast<long>(malloc_usable_size(block));
  return block;
}

void operator delete(void* block) noexcept {
  newBytes -= static_cast<long>(malloc_usable_size(block));
  std::free(block);
}

void operator delete(void* block, size_t /*bytes*/) noexcept { operator delete(block); }

namespace {

long residentKibibytes() {
  long pages = 0;
  FILE* file = std::fopen("/proc/self/statm", "r");
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
  CHECK(file != nullptr && std::fscanf(file, "%*d %ld", &pages) == 1);
  std::fclose(file);
  return pages * sysconf(_SC_PAGESIZE) / 1024;
}

template <typename Turn>
void checkFlat(u32 turns, Turn turn) {
  for (u32 i = 0; i < turns / 5; ++i) turn(i);
  // A CPU driver may still be compiling.
  CHECK_OK(cudaDeviceSynchronize());
  const long resident = residentKibibytes(), fromNew = newBytes;
  std::string growth;
  growth.reserve(256);
  long grown = 0, largestStep = 0;
  for (u32 i = turns / 5; i < turns; ++i) {
    turn(i);
    if ((i + 1) % (turns / 10) != 0) continue;
    const long before = std::exchange(grown, residentKibibytes() - resident);
    largestStep = std::max(largestStep, grown - before);
    growth += std::to_string(grown) + " KiB, ";
  }
  const long moreResident = residentKibibytes() - resident, moreFromNew = newBytes - fromNew;
  std::printf(
      "%u turns: %ld KiB after the first fifth, and %ld more at the end, with %ld more bytes from new\n",
      turns, resident, moreResident, moreFromNew);
  // A leak shows in every tenth, and 3 MiB is under half a byte a launch. A driver's pool may grow in one.
  // Lavapipe's command buffers hold more or less as batches vary.
  const bool grew =
      isCpu() ? moreResident >= 32768 : moreResident - largestStep >= 3072 || largestStep >= 8192;
  if (grew || moreFromNew >= 32768) fail("grew by %s%ld bytes from new", growth.c_str(), moreFromNew);
}

__global__ void count(u32* counter) { ++*counter; }

__global__ void stall(u32* sink, u32 turns) {
  for (u32 turn = 0; turn < turns; ++turn) *sink = noise(*sink);
}

}  // namespace

// The host never waits, so it is the runtime that must keep it from running ahead without end.
TEST(flat_memory, over_many_launches) {
  constexpr u32 kStreams = 4;
  const u32 launches = length(20000, 1000000, 10000000);
  const Buffer<u32> counters(kStreams, 0);
  const Stream streams[kStreams];
  const Event event;
  const Buffer<u32> sink(1, 0);
  const u32 stallTurns = isCpu() ? 1 : 20000000;
  checkFlat(launches, [&](u32 i) {
    // A device that falls behind makes the runtime take all the command buffers that it may. So it does that
    // from the start, and not by chance.
    if (i % (launches / 20) == 0) stall<<<1, 1>>>(sink, stallTurns);
    count<<<1, 1, 0, streams[i % kStreams]>>>(counters + i % kStreams);
    if (i % 1000 == 0) CHECK_OK(cudaEventRecord(event, streams[0]));
  });
  CHECK_EACH(counters, launches / kStreams);
}

TEST(flat_memory, while_streams_events_graphs_and_allocations_come_and_go) {
  const u32 turns = length(2000, 50000, 50000);
  const Buffer<u32> counter(1, 0);
  checkFlat(turns, [&](u32 i) {
    const Stream stream;
    const Event event;
    const Graph graph(stream, [&] { count<<<1, 1, 0, stream>>>(counter); });
    Executable(graph).launch(stream);
    void* pooled = nullptr;
    CHECK_OK(cudaMallocAsync(&pooled, 100 + i % 1000, stream));
    CHECK_OK(cudaMemcpyAsync(pooled, &i, sizeof i, cudaMemcpyHostToDevice, stream));
    CHECK_OK(cudaLaunchHostFunc(stream, [](void*) {}, nullptr));
    CHECK_OK(cudaFreeAsync(pooled, stream));
    CHECK_OK(cudaEventRecord(event, stream));
    const Pinned<u32> pinned(1);
  });
  CHECK_EACH(counter, turns);
}
