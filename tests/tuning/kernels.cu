// A kernel for each optimization that `vulcc --without` turns off. Each has its optimization's name.
#include "../conformance/harness.h"

using namespace harness;

constexpr u32 kThreads = 64;

extern "C" __global__ void unrolling(u32* out, const u32* __restrict__ in, u32 count) {
  u32 digest = 0;
  for (u32 i = threadIdx.x; i < count; i += blockDim.x) digest = digest * 31 + in[i];
  out[threadIdx.x] = digest;
}

TEST(tuning, a_grid_stride_loop) {
  constexpr u32 kCount = 700;
  const Buffer<u32> in(noiseVector<u32>(kCount)), out(kThreads);
  unrolling<<<1, kThreads>>>(out, in, kCount);
  const auto expected = [](u32 id) {
    u32 digest = 0;
    for (u32 i = id; i < kCount; i += kThreads) digest = digest * 31 + noise(i);
    return digest;
  };
  CHECK_EACH(out, expected(i));
}

extern "C" __global__ void merged_accesses(u32* out, const uint4* in) {
  const uint4& four = in[threadIdx.x];
  out[threadIdx.x] = (four.x ^ four.y) - (four.z ^ four.w);
}

TEST(tuning, neighbouring_loads) {
  const Buffer<u32> in(noiseVector<u32>(4 * kThreads)), out(kThreads);
  merged_accesses<<<1, kThreads>>>(out, reinterpret_cast<const uint4*>(in.get()));
  CHECK_EACH(out, (noise(4 * i) ^ noise(4 * i + 1)) - (noise(4 * i + 2) ^ noise(4 * i + 3)));
}

extern "C" __global__ void shared_arithmetic(u32* out, const u32* in, int width) {
  const int x = threadIdx.x, y = threadIdx.y;
  u32 sum = 0;
  if (x > 0) sum += in[y * width + x - 1];
  if (x + 1 < width) sum += in[y * width + x + 1];
  out[y * blockDim.x + x] = sum;
}

TEST(tuning, a_stencil_with_tests_of_its_bounds) {
  const Buffer<u32> in(noiseVector<u32>(kThreads)), out(kThreads);
  shared_arithmetic<<<1, dim3(8, 8)>>>(out, in, 8);
  CHECK_EACH(out, (i % 8 > 0 ? noise(i - 1) : 0) + (i % 8 < 7 ? noise(i + 1) : 0));
}

extern "C" __global__ void predicated_loads(u32* out, const u32* in, u32 count) {
  out[threadIdx.x] = threadIdx.x < count ? in[threadIdx.x] : 7;
}

TEST(tuning, a_conditional_load) {
  const Buffer<u32> in(noiseVector<u32>(20)), out(kThreads);
  predicated_loads<<<1, kThreads>>>(out, in, 20);
  CHECK_EACH(out, i < 20 ? noise(i) : 7);
}

extern "C" __global__ void read_only_loads(u32* __restrict__ out, const u32* __restrict__ in) {
  u32 sum = 0;
#pragma unroll
  for (u32 row = 0; row < 8; ++row) sum += in[row * kThreads + threadIdx.x];
  out[threadIdx.x] = sum;
}

TEST(tuning, loads_through_restrict) {
  const Buffer<u32> in(noiseVector<u32>(8 * kThreads)), out(kThreads);
  read_only_loads<<<1, kThreads>>>(out, in);
  std::vector<u32> sums(kThreads);
  for (u32 i = 0; i < 8 * kThreads; ++i) sums[i % kThreads] += noise(i);
  CHECK_EACH(out, sums[i]);
}

__constant__ u32 factors[4] = {3, 5, 7, 11};

extern "C" __global__ void uniform_constants(u32* out) {
  out[globalThread()] = factors[blockIdx.x] * threadIdx.x;
}

TEST(tuning, a_constant_for_each_block) {
  const Buffer<u32> out(4 * kThreads);
  uniform_constants<<<4, kThreads>>>(out);
  const u32 expected[] = {3, 5, 7, 11};
  CHECK_EACH(out, expected[i / kThreads] * (i % kThreads));
}

extern "C" __global__ void narrow_barriers(u32* out) {
  __shared__ u32 words[kThreads];
  words[threadIdx.x] = noise(threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = words[kThreads - 1 - threadIdx.x];
}

TEST(tuning, a_barrier_for_shared_memory_alone) {
  const Buffer<u32> out(kThreads);
  narrow_barriers<<<1, kThreads>>>(out);
  CHECK_EACH(out, noise(kThreads - 1 - i));
}

extern "C" __global__ void barrier_rows(u32* out, u32 count) {
  __shared__ u32 words[kThreads];
  if (threadIdx.x >= count) return;
  words[threadIdx.x] = noise(threadIdx.x);
  __syncthreads();
  out[threadIdx.x] = words[count - 1 - threadIdx.x];
}

TEST(tuning, a_return_before_a_barrier) {
  const Buffer<u32> out(kThreads, 0);
  barrier_rows<<<1, kThreads>>>(out, 40);
  CHECK_EACH(out, i < 40 ? noise(39 - i) : 0);
}

// It gives up in the end, so that a fault is a wrong sum and not a hang.
extern "C" __global__ void patient_spins(volatile u32* sums) {
  const u32 id = threadIdx.x;
  u32 before = id == 0 ? 1 : 0;
  for (u32 tries = 0; before == 0 && tries < 1 << 20; ++tries) before = sums[id - 1];
  sums[id] = before + id;
}

TEST(tuning, each_thread_waits_for_the_one_before) {
  const Buffer<u32> sums(kThreads, 0);
  patient_spins<<<1, kThreads>>>(sums);
  CHECK_EACH(sums, 1 + i * (i + 1) / 2);
}

static __host__ __device__ u32 digestOfTree(u32 depth, u32 node) {
  u32 digest = node;
#pragma unroll 1
  for (u32 child = 0; child < depth; ++child)
    digest = noise(digest + digestOfTree(depth - 1, node * 3 + child));
  return digest;
}

extern "C" __global__ void inlined_recursion(u32* out) {
  out[threadIdx.x] = digestOfTree(threadIdx.x % 4, threadIdx.x);
}

TEST(tuning, a_recursion_in_a_loop) {
  const Buffer<u32> out(kThreads);
  inlined_recursion<<<1, kThreads>>>(out);
  CHECK_EACH(out, digestOfTree(i % 4, i));
}

// The chain is in a loop that threads leave at different turns.
static __host__ __device__ u32 digestOfChain(const u32* table, u32 id) {
  u32 digest = id;
#pragma unroll 1
  for (u32 turn = 0; turn < id % 4; ++turn) {
#pragma unroll
    for (u32 step = 0; step < 70; ++step) {
      digest = digest * 31 + step;
      if (digest % 3 == 0) digest ^= table[digest >> 26];
    }
  }
  return digest;
}

extern "C" __global__ void chain_breaks(u32* out, const u32* table) {
  out[threadIdx.x] = digestOfChain(table, threadIdx.x);
}

TEST(tuning, a_long_chain_of_conditional_loads) {
  const std::vector<u32> table = noiseVector<u32>(64);
  const Buffer<u32> in(table), out(kThreads);
  chain_breaks<<<1, kThreads>>>(out, in);
  CHECK_EACH(out, digestOfChain(table.data(), i));
}
