// Owners of graphs, for tests.
#pragma once

#include <algorithm>
#include <functional>

#include "gate.h"

namespace harness {

using Node = cudaGraphNode_t;
using Nodes = std::vector<Node>;

// The result points to the arguments, which must have the types of the kernel's parameters.
class KernelCall {
 public:
  template <typename... Arguments>
  KernelCall(void (*kernel)(Arguments...), dim3 grid, dim3 block, Arguments&... arguments)
      : pointers_{&arguments...} {
    parameters_.func = reinterpret_cast<void*>(kernel);
    parameters_.gridDim = grid;
    parameters_.blockDim = block;
    parameters_.kernelParams = pointers_.data();
  }
  KernelCall(const KernelCall&) = delete;
  operator const cudaKernelNodeParams*() const { return &parameters_; }

 private:
  std::vector<void*> pointers_;
  cudaKernelNodeParams parameters_ = {};
};

class Graph {
 public:
  Graph() { CHECK_OK(cudaGraphCreate(&graph_, 0)); }
  // Of what `work` gives the stream.
  Graph(cudaStream_t stream, const std::function<void()>& work) {
    CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    try {
      work();
      CHECK_OK(cudaGetLastError());
    } catch (...) {
      cudaStreamEndCapture(stream, &graph_);
      throw;
    }
    CHECK_OK(cudaStreamEndCapture(stream, &graph_));
  }
  explicit Graph(cudaGraph_t owned) : graph_(owned) {}
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;
  ~Graph() { cudaGraphDestroy(graph_); }
  operator cudaGraph_t() const { return graph_; }

  // `call` is one of the cudaGraphAdd functions.
  template <typename Call, typename... Rest>
  Node add(Call call, const Nodes& after, Rest&&... rest) const {
    Node node = nullptr;
    CHECK_OK(call(&node, graph_, after.data(), after.size(), rest...));
    return node;
  }

  Nodes nodes() const {
    size_t count = 0;
    CHECK_OK(cudaGraphGetNodes(graph_, nullptr, &count));
    Nodes all(count);
    if (count != 0) CHECK_OK(cudaGraphGetNodes(graph_, all.data(), &count));
    return all;
  }

  size_t edges() const {
    size_t count = 0;
    CHECK_OK(cudaGraphGetEdges(graph_, nullptr, nullptr, nullptr, &count));
    return count;
  }

 private:
  cudaGraph_t graph_ = nullptr;
};

class Executable {
 public:
  explicit Executable(cudaGraph_t graph, unsigned long long flags = 0) {
    CHECK_OK(cudaGraphInstantiate(&executable_, graph, flags));
  }
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  ~Executable() { cudaGraphExecDestroy(executable_); }
  operator cudaGraphExec_t() const { return executable_; }

  void launch(cudaStream_t stream = nullptr) const { CHECK_OK(cudaGraphLaunch(executable_, stream)); }
  void run(cudaStream_t stream = nullptr) const {
    launch(stream);
    CHECK_OK(cudaStreamSynchronize(stream));
  }

 private:
  cudaGraphExec_t executable_ = nullptr;
};

inline cudaGraphNodeType typeOf(Node node) {
  cudaGraphNodeType type = cudaGraphNodeTypeCount;
  CHECK_OK(cudaGraphNodeGetType(node, &type));
  return type;
}

inline bool sameNodes(const Nodes& a, const Nodes& b) {
  return std::is_permutation(a.begin(), a.end(), b.begin(), b.end());
}

inline cudaStreamCaptureStatus statusOf(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  CHECK_OK(cudaStreamIsCapturing(stream, &status));
  return status;
}

inline void follow(cudaStream_t follower, cudaStream_t leader) {
  const Event event(cudaEventDisableTiming);
  CHECK_OK(cudaEventRecord(event, leader));
  CHECK_OK(cudaStreamWaitEvent(follower, event));
}

}  // namespace harness
