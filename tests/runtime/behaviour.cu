// What vulcu promises beyond CUDA, and the places where its runtime changes path. The rest is in
// tests/conformance.
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>

#include "../conformance/gate.h"

using namespace harness;

__global__ void addOne(u32* values) { ++values[globalThread()]; }

TEST(handles, stale_and_invented_ones_are_refused) {
  cudaStream_t stream = nullptr;
  cudaEvent_t event = nullptr;
  CHECK_OK(cudaStreamCreate(&stream));
  CHECK_OK(cudaEventCreate(&event));
  CHECK_FAILS(cudaStreamQuery(reinterpret_cast<cudaStream_t>(event)), cudaErrorInvalidResourceHandle);
  CHECK_OK(cudaStreamDestroy(stream));
  CHECK_OK(cudaEventDestroy(event));
  const Stream newer;
  CHECK_FAILS(cudaStreamSynchronize(stream), cudaErrorInvalidResourceHandle);
  CHECK_FAILS(cudaStreamDestroy(stream), cudaErrorInvalidResourceHandle);
  CHECK_FAILS(cudaEventRecord(event), cudaErrorInvalidResourceHandle);
}

TEST(host_functions, may_not_call_the_runtime) {
  cudaError_t seen = cudaSuccess;
  const auto call = [](void* result) { *static_cast<cudaError_t*>(result) = cudaDeviceSynchronize(); };
  CHECK_OK(cudaLaunchHostFunc(nullptr, call, &seen));
  CHECK_OK(cudaDeviceSynchronize());
  CHECK_EQ(seen, cudaErrorNotPermitted);
}

TEST(process, a_forked_child_gets_an_error) {
  CHECK_OK(cudaFree(nullptr));
  const pid_t child = fork();
  if (child == 0) _exit(cudaDeviceSynchronize());
  int status = 0;
  waitpid(child, &status, 0);
  CHECK_EQ(WEXITSTATUS(status), cudaErrorInitializationError);
}

CHILD(exit_behind_a_stuck_host_function) {
  const Stream stream;
  static std::atomic<bool> started;
  const auto stick = [](void*) {
    for (started = true;;) pause();
  };
  cudaLaunchHostFunc(stream, stick, nullptr);
  return eventually([] { return started.load(); }) ? 5 : 1;
}

TEST(process, exits_while_a_host_function_runs) {
  CHECK_EQ(runChild("exit_behind_a_stuck_host_function"), 5);
}

TEST(pinned, has_one_address_on_host_and_device) {
  const Pinned<u32> values(64);
  addOne<<<1, 64>>>(values);
  CHECK_OK(cudaDeviceSynchronize());
  for (int i = 0; i < 64; ++i) CHECK_EQ(values[i], 1);
}

TEST(staging, copies_of_every_length_around_its_pieces_and_lanes) {
  constexpr size_t kMiB = 1 << 20;
  const std::vector<u8> source = noiseVector<u8>(21 * kMiB);
  const Buffer<u8> device(source.size());
  for (const size_t edge : {kMiB / 16, kMiB / 4, kMiB, 4 * kMiB, 6 * kMiB, 20 * kMiB}) {
    for (const size_t bytes : {edge - 1, edge, edge + 1}) {
      std::vector<u8> back(bytes + 1, 7);
      const u8* from = source.data() + bytes % 1000;
      CHECK_OK(cudaMemcpyAsync(device.get() + 3, from, bytes, cudaMemcpyHostToDevice));
      CHECK_OK(cudaMemcpy(back.data(), device.get() + 3, bytes, cudaMemcpyDeviceToHost));
      CHECK(std::memcmp(back.data(), from, bytes) == 0 && back[bytes] == 7);
    }
  }
}

struct Large {
  u32 words[1000];
};

__global__ void accumulate(u64* digest, Large large, u32 index) {
  *digest = fold(*digest, large.words[index]);
}

// More than all batches in flight have room for, first held on the host and then straight to the queue.
TEST(launches, arguments_in_memory_outlast_the_reuse_of_batches) {
  const Buffer<u64> digest(1, 0);
  u64 want = 0;
  Large large{};
  Gate gate(nullptr);
  for (u32 i = 0; i < 6000; ++i) {
    if (i == 3000) gate.open();
    large.words[i % 1000] = noise(i);
    accumulate<<<1, 1>>>(digest, large, i % 1000);
    want = fold(want, noise(i));
  }
  CHECK_EACH(digest, want);
}

constexpr u32 kLocalWords = 16384;

// Touches few words, so that the test is quick however much memory the threads have.
__global__ void useLocalArray(u32* out, u32 stride) {
  volatile u32 local[kLocalWords];
  const u32 id = blockIdx.y * gridDim.x * blockDim.x + globalThread();
  for (u32 i = 0; i < kLocalWords; i += stride) local[i] = id + i;
  __syncthreads();
  u32 sum = 0;
  for (u32 i = 0; i < kLocalWords; i += stride) sum += local[i];
  out[id] = sum;
}

// 64 KiB a thread: 375 MiB in all, which is more than one dispatch may have.
TEST(launches, a_grid_larger_than_the_scratch_memory_runs_in_turns) {
  const Buffer<u32> small(32), large(47 * 2 * 64);
  const Stream other(cudaStreamNonBlocking);
  CHECK_OK(cudaDeviceSynchronize());
  useLocalArray<<<1, 32, 0, other>>>(small, kLocalWords / 2);
  useLocalArray<<<dim3(47, 2), 64>>>(large, kLocalWords / 2);
  CHECK_EACH(small, 2 * i + kLocalWords / 2);
  CHECK_EACH(large, 2 * i + kLocalWords / 2);
}

TEST(launches, shared_memory_is_limited_to_what_the_device_reports) {
  int limit = 0;
  CHECK_OK(cudaDeviceGetAttribute(&limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0));
  const Buffer<u32> value(1, 0);
  addOne<<<1, 1, limit + 1>>>(value);
  CHECK_EQ(cudaGetLastError(), cudaErrorInvalidValue);
  CHECK_FAILS(cudaFuncSetAttribute(addOne, cudaFuncAttributeMaxDynamicSharedMemorySize, limit + 1),
              cudaErrorInvalidValue);
  addOne<<<1, 1, limit>>>(value);
  CHECK_EACH(value, 1);
}

TEST(settings, are_read_back) {
  size_t bytes = 0;
  CHECK_OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  CHECK_OK(cudaDeviceGetLimit(&bytes, cudaLimitStackSize));
  CHECK_EQ(bytes, 4096);
  CHECK_OK(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, 4));
  CHECK_OK(cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize));
  CHECK_EQ(bytes, 0);
}

__device__ u32 perDevice = 10;

TEST(two_devices, have_their_own_variables_and_copy_to_each_other) {
  needTwoDevices();
  const u32 changed = 20;
  const Buffer<u32> first(noiseVector<u32>(1000));
  CHECK_OK(cudaMemcpyToSymbol(perDevice, &changed, sizeof changed));
  CHECK_OK(cudaSetDevice(1));
  u32 value = 0;
  CHECK_OK(cudaMemcpyFromSymbol(&value, perDevice, sizeof value));
  CHECK_EQ(value, 10);
  const Buffer<u32> second(1000);
  CHECK_OK(cudaMemcpy(second, first, first.bytes(), cudaMemcpyDeviceToDevice));
  addOne<<<10, 100>>>(second);
  CHECK_EACH(second, noise(i) + 1);
  CHECK_OK(cudaSetDevice(0));
}

TEST(two_devices, a_stream_waits_for_the_others_event) {
  needTwoDevices();
  const Stream first;
  const Event event;
  Gate gate(first);
  CHECK_OK(cudaEventRecord(event, first));
  CHECK_OK(cudaSetDevice(1));
  const Stream second;
  CHECK_FAILS(cudaEventRecord(event, second), cudaErrorInvalidResourceHandle);
  CHECK_OK(cudaStreamWaitEvent(second, event));
  linger();
  CHECK_EQ(cudaStreamQuery(second), cudaErrorNotReady);
  gate.open();
  CHECK_OK(cudaStreamSynchronize(second));
  CHECK_OK(cudaSetDevice(0));
}
