// The memory that graphs allocate.
#include "graphs.h"

using namespace harness;

static __global__ void addWords(u32* to, const u32* a, const u32* b) {
  to[threadIdx.x] = a[threadIdx.x] + b[threadIdx.x];
}

TEST(graph_memory, allocations_inside_a_graph) {
  const Buffer<u32> total(32, 1);
  const Stream stream;
  const Graph graph(stream, [&] {
    u32 *first = nullptr, *second = nullptr;
    for (int i = 0; i < 3; ++i) {
      CHECK_OK(cudaMallocAsync(&first, total.bytes(), stream));
      CHECK_OK(cudaMallocAsync(&second, total.bytes(), stream));
      CHECK_OK(cudaMemcpyAsync(first, total, total.bytes(), cudaMemcpyDeviceToDevice, stream));
      addWords<<<1, 32, 0, stream>>>(second, first, first);
      addWords<<<1, 32, 0, stream>>>(total, first, second);
      CHECK_OK(cudaFreeAsync(first, stream));
      CHECK_OK(cudaFreeAsync(second, stream));
    }
  });
  const Executable executable(graph);
  cudaGraphExec_t second = nullptr;
  cudaGraph_t clone = nullptr;
  CHECK(cudaGraphInstantiate(&second, graph, 0) != cudaSuccess &&
        cudaGraphClone(&clone, graph) != cudaSuccess);
  cudaGetLastError();
  executable.launch(stream);
  executable.launch(stream);
  CHECK_EACH(total, 27 * 27);
}

TEST(graph_memory, an_allocation_outlives_its_launch) {
  const Buffer<u32> out(32);
  const Stream stream;
  cudaMemAllocNodeParams memory = {};
  memory.poolProps.allocType = cudaMemAllocationTypePinned;
  memory.poolProps.location.type = cudaMemLocationTypeDevice;
  memory.bytesize = out.bytes();
  const Graph allocating, freeing;
  const Node node = allocating.add(cudaGraphAddMemAllocNode, {}, &memory);
  const cudaMemsetParams set = {memory.dptr, 0, 21, 4, 32, 1};
  allocating.add(cudaGraphAddMemsetNode, {node}, &set);
  void* freed = nullptr;
  CHECK_OK(cudaGraphMemFreeNodeGetParams(freeing.add(cudaGraphAddMemFreeNode, {}, memory.dptr), &freed));
  cudaMemAllocNodeParams read = {};
  CHECK_OK(cudaGraphMemAllocNodeGetParams(node, &read));
  CHECK(freed == memory.dptr && read.dptr == memory.dptr && read.bytesize == out.bytes());
  {
    const Executable executable(allocating);
    executable.launch(stream);
    CHECK_FAILS(cudaGraphLaunch(executable, stream), cudaErrorInvalidValue);
    CHECK_OK(cudaFreeAsync(memory.dptr, stream));
    executable.launch(stream);
    Executable(freeing).run(stream);
  }
  {
    const Executable executable(allocating, cudaGraphInstantiateFlagAutoFreeOnLaunch);
    executable.launch(stream);
    executable.launch(stream);
  }
  const auto* numbers = static_cast<u32*>(memory.dptr);
  addWords<<<1, 32, 0, stream>>>(out, numbers, numbers);
  CHECK_EACH(out, 42);
  uint64_t used = 0;
  CHECK_OK(cudaDeviceGetGraphMemAttribute(0, cudaGraphMemAttrUsedMemCurrent, &used));
  CHECK(used >= out.bytes());
  CHECK_OK(cudaFree(memory.dptr));
}
