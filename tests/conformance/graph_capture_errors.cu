// What a capture refuses, and what invalidates it.
#include <functional>
#include <future>

#include "graphs.h"

using namespace harness;

namespace {

// Ends its capture, if the test has not.
class Capturing {
 public:
  explicit Capturing(cudaStream_t stream, cudaStreamCaptureMode mode = cudaStreamCaptureModeGlobal)
      : stream_(stream) {
    CHECK_OK(cudaStreamBeginCapture(stream, mode));
  }
  Capturing(const Capturing&) = delete;
  ~Capturing() { end(); }

  cudaError_t end() const {
    cudaGraph_t graph = nullptr;
    const cudaError_t status = cudaStreamEndCapture(stream_, &graph);
    if (graph != nullptr) cudaGraphDestroy(graph);
    cudaGetLastError();
    return status;
  }

 private:
  cudaStream_t stream_;
};

// Whether cudaMalloc is allowed in another thread, which has that mode.
cudaError_t allocateElsewhere(cudaStreamCaptureMode mode) {
  return std::async(std::launch::async,
                    [&] {
                      cudaThreadExchangeStreamCaptureMode(&mode);
                      void* memory = nullptr;
                      const cudaError_t status = cudaMalloc(&memory, 16);
                      return status == cudaSuccess ? cudaFree(memory) : status;
                    })
      .get();
}

}  // namespace

TEST(graph_capture, a_wait_invalidates_it) {
  const Journal journal;
  const Stream stream;
  const std::function<cudaError_t()> waits[] = {[&] { return cudaStreamSynchronize(stream); },
                                                [&] { return cudaStreamQuery(stream); },
                                                [] { return cudaDeviceSynchronize(); }};
  for (const auto& wait : waits) {
    const Capturing capture(stream, cudaStreamCaptureModeRelaxed);
    journal.append(1, stream);
    CHECK_FAILS(wait(), cudaErrorStreamCaptureUnsupported);
    CHECK_EQ(statusOf(stream), cudaStreamCaptureStatusInvalidated);
    CHECK_FAILS(cudaMemsetAsync(journal.address(), 1, 4, stream), cudaErrorStreamCaptureInvalidated);
    cudaGraph_t graph = reinterpret_cast<cudaGraph_t>(8);
    CHECK_FAILS(cudaStreamEndCapture(stream, &graph), cudaErrorStreamCaptureInvalidated);
    CHECK(graph == nullptr);
  }
  journal.append(2, stream);
  CHECK_EQ(journal.read(), 2);
}

TEST(graph_capture, a_callback_is_refused) {
  const Stream stream;
  bool called = false;
  const Capturing capture(stream);
  const auto callback = [](cudaStream_t, cudaError_t, void* flag) { *static_cast<bool*>(flag) = true; };
  CHECK_FAILS(cudaStreamAddCallback(stream, callback, &called, 0), cudaErrorStreamCaptureUnsupported);
  capture.end();
  CHECK_OK(cudaDeviceSynchronize());
  CHECK(!called);
}

TEST(graph_capture, the_legacy_stream_stays_out) {
  const Journal journal;
  const Stream blocking, apart(cudaStreamNonBlocking);
  CHECK_FAILS(cudaStreamBeginCapture(cudaStreamLegacy, cudaStreamCaptureModeGlobal),
              cudaErrorStreamCaptureUnsupported);
  {
    const Capturing capture(blocking);
    cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
    CHECK_FAILS(cudaStreamIsCapturing(cudaStreamLegacy, &status), cudaErrorStreamCaptureImplicit);
    CHECK_EQ(statusOf(blocking), cudaStreamCaptureStatusActive);
    journal.append(1, cudaStreamLegacy);
    CHECK_EQ(cudaGetLastError(), cudaErrorStreamCaptureImplicit);
    CHECK_EQ(capture.end(), cudaErrorStreamCaptureInvalidated);
  }
  const Capturing capture(apart);
  journal.append(2, cudaStreamLegacy);
  CHECK_OK(cudaGetLastError());
  CHECK_OK(capture.end());
  CHECK_EQ(journal.read(), 2);
}

TEST(graph_capture, events_do_not_cross_its_border) {
  const Journal journal;
  const Stream stream, other;
  const Event outside, inside;
  journal.append(1, other);
  CHECK_OK(cudaEventRecord(outside, other));
  const auto refused = [&](cudaError_t code, const std::function<cudaError_t()>& call) {
    const Capturing capture(stream);
    journal.append(9, stream);
    CHECK_OK(cudaEventRecord(inside, stream));
    CHECK_EQ(call(), code);
    CHECK_EQ(capture.end(), cudaErrorStreamCaptureInvalidated);
  };
  refused(cudaErrorStreamCaptureIsolation, [&] { return cudaStreamWaitEvent(stream, outside); });
  refused(cudaErrorCapturedEvent, [&] { return cudaEventQuery(inside); });
  refused(cudaErrorCapturedEvent, [&] { return cudaEventSynchronize(inside); });
  refused(cudaErrorStreamCaptureMerge, [&] {
    const Capturing second(other);
    journal.append(9, other);
    return cudaStreamWaitEvent(other, inside);
  });
  CHECK_OK(cudaEventRecord(inside, other));
  CHECK_OK(cudaEventSynchronize(inside));
  CHECK_EQ(journal.read(), 1);
}

TEST(graph_capture, it_ends_where_it_began) {
  const Journal journal;
  const Stream stream, side;
  cudaGraph_t graph = nullptr;
  {
    const Capturing capture(stream);
    follow(side, stream);
    journal.append(1, side);
    CHECK_EQ(capture.end(), cudaErrorStreamCaptureUnjoined);
  }
  {
    const Capturing capture(stream);
    follow(side, stream);
    CHECK_FAILS(cudaStreamEndCapture(side, &graph), cudaErrorStreamCaptureUnmatched);
  }
  const auto endElsewhere = [&](cudaStreamCaptureMode mode) {
    const Stream own(cudaStreamNonBlocking);
    const Capturing capture(own, mode);
    return std::async(std::launch::async, [&] { return capture.end(); }).get();
  };
  CHECK_OK(endElsewhere(cudaStreamCaptureModeRelaxed));
  CHECK_EQ(endElsewhere(cudaStreamCaptureModeThreadLocal), cudaErrorStreamCaptureWrongThread);
  CHECK_EQ(journal.read(), 0);
}

TEST(graph_capture, modes_decide_who_may_allocate) {
  constexpr auto kGlobal = cudaStreamCaptureModeGlobal, kLocal = cudaStreamCaptureModeThreadLocal,
                 kRelaxed = cudaStreamCaptureModeRelaxed;
  const Stream stream(cudaStreamNonBlocking);
  const auto verdict = [](bool barred) { return barred ? cudaErrorStreamCaptureUnsupported : cudaSuccess; };
  for (const auto begun : {kGlobal, kLocal, kRelaxed}) {
    for (const auto ofThread : {kGlobal, kLocal, kRelaxed}) {
      {
        const Capturing capture(stream, begun);
        CHECK_EQ(allocateElsewhere(ofThread), verdict(begun == kGlobal && ofThread == kGlobal));
      }
      const Capturing capture(stream, begun);
      cudaStreamCaptureMode mode = ofThread;
      CHECK_OK(cudaThreadExchangeStreamCaptureMode(&mode));
      void* memory = nullptr;
      const cudaError_t status = cudaMalloc(&memory, 16);
      CHECK_OK(cudaThreadExchangeStreamCaptureMode(&mode));
      CHECK(mode == ofThread && status == verdict(begun != kRelaxed && ofThread != kRelaxed));
      CHECK_EQ(capture.end(), status == cudaSuccess ? cudaSuccess : cudaErrorStreamCaptureInvalidated);
      if (status == cudaSuccess) CHECK_OK(cudaFree(memory));
    }
  }
}
