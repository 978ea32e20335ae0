// Queries, and calls from the host.
#include <functional>
#include <numeric>
#include <set>
#include <thread>
#include <vulcu/builtin.hpp>

#include "../native/native.h"

using namespace harness;
using namespace vulcu::builtin;

TEST(queries, the_registry_describes_itself) {
  std::set<std::string> operations;
  int own = 0;
  for (const Entry& entry : entries()) {
    if (!entry.name().starts_with("vulcu.")) continue;
    ++own;
    operations.insert(entry.name().substr(0, entry.name().rfind('.')));
    CHECK(!entry.summary().empty() && entry.definition().find("accuracy") != std::string::npos);
  }
  CHECK(own >= 391 && operations.size() >= 131);
  CHECK(registryVersion() >= Version(1, 0));
  const Entry gemm = entryOf<blas::Gemm<__half, float>>();
  CHECK(gemm.name() == "vulcu.blas.gemm.f16_f32" && gemm.version() >= Version(1, 0));
  CHECK(std::string(gemm.parameters()[2].type) == "f32");
  CHECK(entryOf<move::Fill<short>>().name() == "vulcu.move.fill.b16");
  CHECK(entryOf<blas::Dot<float2>>().name() == "vulcu.blas.dot.c64");
  CHECK_THROWS(cudaErrorSymbolNotFound, "vulcu.unary.exp has f16, f32, f64", Entry("vulcu.unary.exp.i32"));
}

TEST(queries, support_says_why_not) {
  const Support doubles = Entry("vulcu.blas.gemm.f64").support({{"aForm", Form::kTransposed}});
  CHECK_EQ(static_cast<bool>(doubles), vulcu::Device::current().granted("float64"));
  CHECK(doubles ? doubles.implementation == "portable" : doubles.whyNot.ends_with("lacks float64"));
  CHECK_EQ(support(unary::Exp<float>{.n = 1000}).workspaceBytes, 0);
  CHECK(support(sort::Sort<float>{.n = 1000}).workspaceBytes >= 4000);
  CHECK_THROWS(cudaErrorInvalidValue, "k <= n", support(sort::TopK<float>{.n = 3, .k = 4}));
  CHECK_THROWS(cudaErrorInvalidValue, "aForm is 3", Entry("vulcu.blas.gemm.f32").support({{"aForm", 3}}));
}

TEST(calls, by_name_numbers_take_their_parameters_types) {
  const Buffer<float> x(5, 2.0F), y(5, 1.0F);
  Entry("vulcu.blas.axpy.f32").run({{"alpha", 3}, {"x", x.get()}, {"y", y.get()}, {"n", 5.0}});
  CHECK_EACH(y, 7.0F);
  Entry("vulcu.blas.scal.c64").run({{"alpha", float2{0, 1}}, {"x", x.get()}, {"n", u8{2}}});
  CHECK_EACH(x, i == 0 || i == 2 ? -2.0F : 2.0F);
  Entry("vulcu.move.fill.b32").run({{"value", 1.5F}, {"y", y.get()}, {"n", 5}});
  CHECK_EACH(y, 1.5F);
}

TEST(calls, a_wrong_one_is_named_and_runs_nothing) {
  const vulcu::Buffer<float> x(8);
  const Buffer<float> y(8, 1.0F);
  const Entry exp("vulcu.unary.exp.f32");
  const auto with = [&](const Entry::Arguments& more) {
    Entry::Arguments all = {{"x", x}, {"y", y.get()}};
    all.insert(all.end(), more.begin(), more.end());
    exp.run(all);
  };
  CHECK_THROWS(cudaErrorInvalidValue, "vulcu.unary.exp.f32: n is missing", with({}));
  CHECK_THROWS(cudaErrorInvalidValue, "no parameter \"m\"; there are x, y, n", with({{"m", 1}}));
  CHECK_THROWS(cudaErrorInvalidValue, "n is given twice", with({{"n", 1}, {"n", 1}}));
  CHECK_THROWS(cudaErrorInvalidValue, "n must be a whole number", with({{"n", 1.5}}));
  CHECK_THROWS(cudaErrorInvalidValue, "n is -1", with({{"n", -1}}));
  CHECK_THROWS(cudaErrorInvalidValue, "x is too small; it needs 9", with({{"n", 9}}));
  CHECK_THROWS(cudaErrorInvalidValue, "type b32",
               Entry("vulcu.move.fill.b32").run({{"value", 1.0}, {"y", y.get()}, {"n", 8}}));
  CHECK_THROWS(cudaErrorInvalidValue, "x is missing", run(unary::Exp<float>{.y = y.get(), .n = 8}));
  CHECK_THROWS(cudaErrorInvalidValue, "y overlaps x", run(unary::Exp<float>{y + 1, y.get(), 7}));
  CHECK_THROWS(cudaErrorInvalidValue, "y overlaps x", run(blas::Axpy<float>{y.get(), y + 1, 7}));
  CHECK_THROWS(cudaErrorInvalidValue, "c overlaps a", run(blas::Gemm<float>{y.get(), x, y + 2, 1, 2, 2, 2}));
  const std::vector<float> onHost(8);
  CHECK_THROWS(cudaErrorInvalidValue, "x is not in memory", run(unary::Exp<float>{onHost, y.get(), 8}));
  CHECK_THROWS(cudaErrorInvalidValue, "2^38",
               run(move::Transpose<float>{x, y.get(), INT32_MAX, INT32_MAX, INT32_MAX}));
  CHECK_THROWS(cudaErrorInvalidValue, "the workspace has 4 bytes",
               run(sort::Sort<float>{y.get(), y.get(), 8}, {}, {x.data(), 4}));
  CHECK_EACH(y, 1.0F);
}

TEST(calls, buffers_with_strides_may_interleave) {
  const Buffer<float> both(8, 1.0F);
  run(blas::Axpy<float>{.x = both.get(), .y = both + 1, .n = 4, .xStep = 2, .yStep = 2});
  CHECK_EACH(both, 1.0F + i % 2);
}

TEST(calls, causal_attention_reads_no_later_value) {
  const Buffer<float> ones(2, 1.0F), values(std::vector<float>{5, INFINITY}), y(2);
  run(transformer::Attention<float>{ones.get(), ones.get(), values.get(), y.get(), 1, 2, 2, 1, 1, true});
  CHECK_EACH(y, i == 0 ? 5 : INFINITY);
}

constexpr int kCount = 9001;

// Adds to each element the sum of 1 to its place, by way of several launches and a workspace.
static void addTriangles(u32* sums, u32* spare, vulcu::StreamView stream,
                         const std::function<void()>& between) {
  run(select::Iota<u32>{.y = spare, .n = kCount, .start = kCount - 1, .step = ~0U}, stream);
  between();
  run(sort::Sort<u32>{spare, spare, kCount}, stream);
  between();
  run(scan::InclusiveSum<u32>{spare, spare, kCount}, stream);
  between();
  run(binary::Add<u32>{sums, spare, sums, kCount}, stream);
}

TEST(calls, in_command_buffers) {
  const Buffer<u32> sums(kCount, 0);
  const vulcu::CommandBuffer commands([&](vulcu::StreamView recorder) {
    u32* spare = nullptr;
    CHECK_OK(cudaMallocAsync(&spare, kCount * sizeof *spare, recorder));
    addTriangles(sums, spare, recorder, [] {});
    CHECK_OK(cudaFreeAsync(spare, recorder));
  });
  CHECK_EACH(sums, 0);
  const vulcu::Stream stream;
  for (int turn = 0; turn < 3; ++turn) stream.submit(commands);
  CHECK_EACH(sums, 3 * (i * (i + 1) / 2));
}

TEST(calls, in_a_global_capture) {
  const Buffer<u32> sums(kCount, 0), spare(kCount);
  const vulcu::Stream stream;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t commands = nullptr;
  CHECK_OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  addTriangles(sums, spare, stream, [] {});
  CHECK_OK(cudaStreamEndCapture(stream, &graph));
  CHECK_OK(cudaGraphInstantiate(&commands, graph));
  stream.submit(vulcu::CommandBuffer::adopt(commands));
  CHECK_OK(cudaGraphDestroy(graph));
  CHECK_EACH(sums, i * (i + 1) / 2);
}

TEST(calls, from_threads_and_among_unordered_launches) {
  const Buffer<u32> sums(3 * kCount, 0), spare(3 * kCount);
  {
    std::vector<std::jthread> threads;
    for (int first = 0; first < 3 * kCount; first += kCount) {
      threads.emplace_back([&, first] {
        const vulcu::Stream stream;
        const vulcu::Unordered region(stream);
        addTriangles(sums + first, spare + first, stream, [&] { region.barrier(); });
      });
    }
  }
  CHECK_EACH(sums, i % kCount * (i % kCount + 1) / 2);
}

TEST(calls, on_a_stream_of_another_device) {
  needTwoDevices();
  const vulcu::Device other(1);
  const vulcu::Stream stream({.device = other});
  const vulcu::Buffer<u32> sums(kCount, {.device = other}), spare(kCount, {.device = other});
  stream.clear(sums);
  addTriangles(sums, spare, stream, [] {});
  std::vector<u32> got(kCount);
  stream.copy(got, sums);
  stream.wait();
  CHECK_EQ(got.back(), kCount * (kCount - 1) / 2);
  CHECK_EQ(vulcu::Device::current().ordinal(), 0);
}

__device__ float tableOfModule[4] = {1, 4, 9, 16};

TEST(calls, on_every_kind_of_memory) {
  int hasManaged = 0;
  CHECK_OK(cudaDeviceGetAttribute(&hasManaged, cudaDevAttrManagedMemory, 0));
  if (hasManaged == 0) skip("the device has no managed memory");
  float *table = nullptr, *managed = nullptr, *pinned = nullptr;
  CHECK_OK(cudaGetSymbolAddress(reinterpret_cast<void**>(&table), tableOfModule));
  CHECK_OK(cudaMallocManaged(&managed, sizeof tableOfModule));
  CHECK_OK(cudaMallocHost(&pinned, sizeof tableOfModule));
  run(unary::Sqrt<float>{table, managed, 4});
  run(unary::Neg<float>{managed, pinned, 4});
  CHECK_OK(cudaDeviceSynchronize());
  for (int i = 0; i < 4; ++i) CHECK_EQ(pinned[i], -1.0F - i);
  CHECK_OK(cudaFree(managed));
  CHECK_OK(cudaFreeHost(pinned));
}
