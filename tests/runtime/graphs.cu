// What CUDA leaves open about graphs, the signatures that CUDA 13 dropped, and graphs on two devices.
#include <memory>

#include "../conformance/capture.h"
#include "../conformance/graphs.h"

using namespace harness;

namespace {

__global__ void countUp(u32* number) { ++*number; }

Node addCount(const Graph& graph, const Nodes& after, u32* number) {
  return graph.add(cudaGraphAddKernelNode, after, KernelCall(countUp, 1, 1, number));
}

uint64_t graphBytes() {
  uint64_t bytes = 0;
  CHECK_OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &bytes));
  return bytes;
}

}  // namespace

TEST(graphs, older_signatures) {
  const Buffer<u32> number(1, 0);
  const Stream stream;
  const Graph graph(stream, [&] {
    countUp<<<1, 1, 0, stream>>>(number);
    CHECK_OK(cudaStreamUpdateCaptureDependencies(stream, nullptr, 0, cudaStreamSetCaptureDependencies));
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    size_t count = 1;
    CHECK_OK(cudaStreamGetCaptureInfo(stream, &status, nullptr, nullptr, nullptr, &count));
    CHECK(status == cudaStreamCaptureStatusActive && count == 0);
    countUp<<<1, 1, 0, stream>>>(number);
  });
  const Nodes nodes = graph.nodes();
  CHECK_OK(cudaGraphAddDependencies(graph, &nodes[0], &nodes[1], 1));
  size_t count = 0;
  CHECK_OK(cudaGraphNodeGetDependencies(nodes[1], nullptr, &count));
  CHECK_EQ(count, 1);
  cudaGraphExec_t executable = nullptr;
  CHECK_OK(cudaGraphInstantiate(&executable, graph, NULL, NULL, 0));  // NOLINT(modernize-use-nullptr)
  cudaGraphExecUpdateResult result = cudaGraphExecUpdateError;
  CHECK_OK(cudaGraphExecUpdate(executable, graph, nullptr, &result));
  CHECK_OK(cudaGraphLaunch(executable, stream));
  CHECK_OK(cudaGraphExecDestroy(executable));
  CHECK_EACH(number, 2);
  CHECK_FAILS(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
}

TEST(graphs, a_cycle_is_refused_and_a_long_chain_is_not) {
  const Buffer<u32> number(1, 0);
  const Graph graph;
  Nodes chain = {addCount(graph, {}, number)};
  for (int i = 1; i < 1200; ++i) chain.push_back(addCount(graph, {chain.back()}, number));
  Executable(graph).run();
  CHECK_EACH(number, 1200);
  CHECK_OK(cudaGraphAddDependencies(graph, &chain[9], &chain[3], 1));
  cudaGraphExec_t executable = nullptr;
  CHECK_FAILS(cudaGraphInstantiate(&executable, graph), cudaErrorInvalidValue);
}

TEST(graphs, what_cannot_be_captured_does_not_run) {
  const Buffer<u32> number(1, 0);
  const Stream stream;
  const Graph counting;
  addCount(counting, {}, number);
  const Executable executable(counting);
  cudaGraph_t graph = nullptr;
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  CHECK_FAILS(cudaGraphLaunch(executable, stream), cudaErrorStreamCaptureUnsupported);
  CHECK_FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
  // A graph that lacked a refused launch would be wrong.
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeRelaxed));
  countUp<<<1, 4096, 0, stream>>>(number);
  CHECK_EQ(cudaGetLastError(), cudaErrorInvalidConfiguration);
  CHECK_FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
  // Destroying the stream frees the legacy one.
  CHECK_OK(cudaStreamBeginCapture(Stream(), cudaStreamCaptureModeGlobal));
  CHECK_EACH(number, 0);
}

TEST(graphs, changes_and_destruction_do_not_wait_for_launches) {
  const Buffer<u32> number(1, 0);
  const Stream stream;
  u32 copies[2] = {};
  const Graph graph;
  const Node copy = graph.add(cudaGraphAddMemcpyNode1D, {addCount(graph, {}, number)}, &copies[0], number, 4,
                              cudaMemcpyDefault);
  auto executable = std::make_unique<Executable>(graph);
  Gate gate(stream);
  executable->launch(stream);
  CHECK_OK(cudaGraphExecMemcpyNodeSetParams1D(*executable, copy, &copies[1], number, 4, cudaMemcpyDefault));
  executable->launch(stream);
  executable.reset();
  gate.open();
  CHECK_EACH(number, 2);
  CHECK(copies[0] == 1 && copies[1] == 2);
}

TEST(graphs, freed_memory_serves_later_nodes_and_goes_back_with_the_graph) {
  const Stream stream;
  void* kept = nullptr;
  Executable(Graph(stream, [&] {
    for (int i = 0; i < 50; ++i) {
      CHECK_OK(cudaMallocAsync(&kept, 4096 - i, stream));
      if (i != 49) CHECK_OK(cudaFreeAsync(kept, stream));
    }
  })).launch(stream);
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(graphBytes(), 4096);
  CHECK_OK(cudaFree(kept));
  CHECK_EQ(graphBytes(), 0);
  CHECK_FAILS(cudaFree(kept), cudaErrorInvalidValue);
}

TEST(graphs, one_with_allocations_can_be_instantiated_after_a_failed_update) {
  const Stream stream;
  const Graph empty, allocating(stream, [&] {
    void* memory = nullptr;
    CHECK_OK(cudaMallocAsync(&memory, 256, stream));
    CHECK_OK(cudaFreeAsync(memory, stream));
  });
  const Executable other(empty);
  cudaGraphExecUpdateResultInfo outcome = {};
  CHECK_FAILS(cudaGraphExecUpdate(other, allocating, &outcome), cudaErrorGraphExecUpdateFailure);
  const Executable own(allocating);
  own.run(stream);
}

TEST(graphs, dot_output) {
  const Buffer<u32> number(1);
  const Graph inner, graph;
  inner.add(cudaGraphAddEmptyNode, {});
  graph.add(cudaGraphAddChildGraphNode, {addCount(graph, {}, number)}, inner);
  Capture output(stderr);
  CHECK_OK(cudaGraphDebugDotPrint(graph, "/dev/stderr", cudaGraphDebugDotFlagsKernelNodeParams));
  CHECK_TEXT(output.take(), R"dot(digraph dot {
subgraph cluster_0 {
label="graph_0";
graph_0_node_0 [shape=box, label="KERNEL\n(anonymous namespace)::countUp(unsigned int*)\n<<<(1,1,1),(1,1,1),0>>>"];
graph_0_node_1 [shape=box, label="GRAPH\ngraph_1"];
graph_0_node_0 -> graph_0_node_1;
}
subgraph cluster_1 {
label="graph_1";
graph_1_node_0 [shape=box, label="EMPTY"];
}
}
)dot");
  CHECK_FAILS(cudaGraphDebugDotPrint(graph, "/dev/null/graph.dot", 0), cudaErrorOperatingSystem);
}

TEST(graphs, nodes_on_two_devices) {
  needTwoDevices();
  const Buffer<u32> here(1, 0);
  const Graph graph;
  Node last = addCount(graph, {}, here);
  CHECK_OK(cudaSetDevice(1));
  const Buffer<u32> there(1);
  last = addCount(graph, {graph.add(cudaGraphAddMemcpyNode1D, {last}, there, here, 4, cudaMemcpyDefault)},
                  there);
  graph.add(cudaGraphAddMemcpyNode1D, {last}, here, there, 4, cudaMemcpyDefault);
  CHECK_OK(cudaSetDevice(0));
  const Executable executable(graph);
  for (int i = 0; i < 3; ++i) executable.launch();
  CHECK_EACH(here, 6);
}

CHILD(reset_with_graphs) {
  const Stream stream, capturing;
  u32* number = nullptr;
  const Graph graph(stream, [&] {
    CHECK_OK(cudaMallocAsync(&number, 4, stream));
    countUp<<<1, 1, 0, stream>>>(number);
  });
  const Executable executable(graph);
  executable.launch(stream);
  CHECK_OK(cudaStreamBeginCapture(capturing, cudaStreamCaptureModeGlobal));
  CHECK_OK(cudaDeviceReset());
  CHECK_FAILS(cudaGraphLaunch(executable, nullptr), cudaErrorInvalidValue);
  CHECK_FAILS(cudaGraphLaunch(Executable(graph), nullptr), cudaErrorInvalidValue);
  CHECK_EACH(Buffer<u32>(1, 3), 3);
  return static_cast<int>(graphBytes());
}

TEST(graphs, a_reset_takes_executable_graphs_and_captures) { CHECK_EQ(runChild("reset_with_graphs"), 0); }
