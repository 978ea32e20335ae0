// Work that a stream captures.
#include <cooperative_groups.h>

#include "capture.h"
#include "graphs.h"

using namespace harness;

namespace {

__global__ void addCaptured(u32* to, const u32* a, const u32* b) {
  to[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}
__global__ void printCaptured(const u32* number) { printf("the number is %u\n", *number); }

struct Table {
  u32 words[600];
};
__global__ void storeTable(u32* out, Table table) { out[globalThread()] = table.words[globalThread()]; }

// Its array is too large for a device's own private memory.
__global__ void readLargeArray(u32* out, u32 seed) {
  u32 words[3000];
  for (u32 i = 0; i < 3000; ++i) words[i] = seed + threadIdx.x + i;
  out[threadIdx.x] = words[(out[threadIdx.x] + 2999) % 3000];
}

__global__ void swapBlocks(u32* numbers) {
  const u32 theirs = numbers[gridDim.x - 1 - blockIdx.x];
  cooperative_groups::this_grid().sync();
  numbers[blockIdx.x] = theirs + 1;
}

}  // namespace

TEST(graph_capture, work_runs_only_when_launched) {
  const Journal journal;
  const Stream stream;
  u32 copied = 0, seen = 0;
  std::pair<u32*, u32*> both(&copied, &seen);
  const Graph graph(stream, [&] {
    CHECK_EQ(statusOf(stream), cudaStreamCaptureStatusActive);
    journal.append(1, stream);
    journal.append(2, stream);
    CHECK_OK(cudaMemcpyAsync(&copied, journal.address(), 4, cudaMemcpyDeviceToHost, stream));
    const auto look = [](void* data) {
      const auto [from, to] = *static_cast<std::pair<u32*, u32*>*>(data);
      *to += *from;
    };
    CHECK_OK(cudaLaunchHostFunc(stream, look, &both));
    CHECK_OK(cudaMemsetAsync(journal.address(), 0, 4, stream));
    journal.append(3, stream);
  });
  CHECK(statusOf(stream) == cudaStreamCaptureStatusNone && journal.read() == 0 && seen == 0);
  std::vector<cudaGraphNodeType> types;
  for (const Node node : graph.nodes()) types.push_back(typeOf(node));
  CHECK(types.size() == 6 && graph.edges() == 5);
  for (const auto type : {cudaGraphNodeTypeMemcpy, cudaGraphNodeTypeHost, cudaGraphNodeTypeMemset})
    CHECK_EQ(std::count(types.begin(), types.end(), type), 1);
  const Executable executable(graph);
  executable.launch(stream);
  executable.launch(stream);
  CHECK_EQ(journal.read(), 3);
  CHECK_EQ(seen, 12 + 312);
}

TEST(graph_capture, forks_and_joins) {
  const Buffer<u32> a(32, 1), b(32), c(32);
  const Stream origin, side(cudaStreamNonBlocking);
  const Graph graph(origin, [&] {
    addCaptured<<<1, 32, 0, origin>>>(a, a, a);
    follow(side, origin);
    CHECK_EQ(statusOf(side), cudaStreamCaptureStatusActive);
    addCaptured<<<1, 32, 0, origin>>>(b, a, a);
    CHECK_OK(cudaMemcpyAsync(c, a, a.bytes(), cudaMemcpyDeviceToDevice, side));
    follow(origin, side);
    addCaptured<<<1, 32, 0, origin>>>(a, b, c);
  });
  CHECK(statusOf(side) == cudaStreamCaptureStatusNone && graph.nodes().size() == 4 && graph.edges() == 4);
  const Executable executable(graph);
  for (int i = 0; i < 3; ++i) executable.launch(side);
  CHECK_EACH(a, 6 * 6 * 6);
}

TEST(graph_capture, pitched_copies_and_sets) {
  const Buffer<u8> device(16 * 4 * 2, 0);
  std::vector<u8> host(5 * 8);
  const Stream stream;
  Executable(Graph(stream, [&] {
    CHECK_OK(
        cudaMemset3DAsync(make_cudaPitchedPtr(device.get(), 16, 16, 4), 7, make_cudaExtent(3, 2, 2), stream));
    CHECK_OK(cudaMemcpy2DAsync(host.data(), 5, device, 16, 4, 8, cudaMemcpyDeviceToHost, stream));
  })).run(stream);
  CHECK_EACH(device, i % 16 < 3 && i / 16 % 4 < 2 ? 7 : 0);
  for (u32 i = 0; i < host.size(); ++i) CHECK_EQ(host[i], i % 5 < 3 && i / 5 % 4 < 2 ? 7 : 0);
}

TEST(graph_capture, the_program_can_add_nodes_of_its_own) {
  const Journal journal;
  const Stream stream;
  const Graph graph;
  const cudaMemsetParams set = {journal.address(), 0, 5, 4, 1, 1};
  const Node first = graph.add(cudaGraphAddMemsetNode, {}, &set);
  CHECK_OK(
      cudaStreamBeginCaptureToGraph(stream, graph, &first, nullptr, 1, cudaStreamCaptureModeThreadLocal));
  journal.append(1, stream);
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  unsigned long long id = 0;
  cudaGraph_t open = nullptr;
  const Node* last = nullptr;
  size_t count = 0;
  CHECK_OK(cudaStreamGetCaptureInfo(stream, &status, &id, &open, &last, nullptr, &count));
  u32 copied = 0;
  Node own = graph.add(cudaGraphAddMemcpyNode1D, {last, last + count}, &copied, journal.address(), 4,
                       cudaMemcpyDeviceToHost);
  CHECK_OK(cudaStreamUpdateCaptureDependencies(stream, &own, nullptr, 1, cudaStreamSetCaptureDependencies));
  journal.append(2, stream);
  cudaGraph_t ended = nullptr;
  CHECK_OK(cudaStreamEndCapture(stream, &ended));
  CHECK(status == cudaStreamCaptureStatusActive && open == graph && ended == graph && graph.edges() == 3);
  CHECK_FAILS(cudaStreamUpdateCaptureDependencies(stream, &own, nullptr, 1, 0), cudaErrorIllegalState);
  Executable(graph).run(stream);
  CHECK(copied == 51 && journal.read() == 512);
}

TEST(graph_capture, external_events_become_nodes) {
  const Journal journal;
  const Stream stream;
  const Event awaited, recorded;
  CHECK_OK(cudaEventRecord(awaited));
  const Graph graph(stream, [&] {
    CHECK_OK(cudaStreamWaitEvent(stream, awaited, cudaEventWaitExternal));
    journal.append(1, stream);
    CHECK_OK(cudaEventRecordWithFlags(recorded, stream, cudaEventRecordExternal));
  });
  CHECK_EQ(graph.nodes().size(), 3);
  const Executable executable(graph);
  executable.launch(stream);
  float milliseconds = -1;
  CHECK_OK(cudaEventSynchronize(recorded));
  CHECK_OK(cudaEventElapsedTime(&milliseconds, awaited, recorded));
  CHECK(milliseconds >= 0 && journal.read() == 1);
}

TEST(graph_capture, printf_large_arguments_and_large_arrays) {
  const Buffer<u32> tables(1200), first(32, 0), second(32, 0);
  const Stream stream, side;
  const Executable executable{Graph(stream, [&] {
    follow(side, stream);
    for (u32 half = 0; half < 2; ++half) {
      Table table;
      for (u32 i = 0; i < 600; ++i) table.words[i] = half * 600 + i;
      storeTable<<<6, 100, 0, stream>>>(tables + half * 600, table);
    }
    readLargeArray<<<1, 32, 0, side>>>(second, 2);
    readLargeArray<<<1, 32, 0, stream>>>(first, 1);
    follow(stream, side);
    printCaptured<<<1, 1, 0, stream>>>(first);
  })};
  Capture output(stdout);
  executable.run(stream);
  CHECK_EACH(tables, i);
  CHECK_EACH(first, 3000 + i);
  CHECK_EACH(second, 3001 + i);
  executable.run(stream);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_TEXT(output.take(), "the number is 3000\nthe number is 3000\n");
}

TEST(graph_capture, a_cooperative_launch) {
  cudaDeviceProp device;
  CHECK_OK(cudaGetDeviceProperties(&device, 0));
  if (device.cooperativeLaunch == 0) skip("the device has no cooperative launches");
  const u32 blocks = std::min(device.multiProcessorCount, 2);
  const Buffer<u32> numbers(noiseVector<u32>(blocks));
  u32* pointer = numbers;
  void* arguments[] = {&pointer};
  const Stream stream;
  const Graph graph(
      stream, [&] { CHECK_OK(cudaLaunchCooperativeKernel(swapBlocks, blocks, 1, arguments, 0, stream)); });
  cudaKernelNodeAttrValue value = {};
  CHECK_OK(cudaGraphKernelNodeGetAttribute(graph.nodes()[0], cudaKernelNodeAttributeCooperative, &value));
  CHECK(value.cooperative != 0);
  const Executable executable(graph);
  for (int i = 0; i < 3; ++i) executable.launch(stream);
  CHECK_EACH(numbers, noise(blocks - 1 - i) + 3);
}
