// Pointers into shared and local memory, and those whose space is known only at run time.
#include "harness.h"

using namespace harness;

__constant__ u32 constantWords[4] = {400, 401, 402, 403};
__device__ u32 deviceWords[4] = {500, 501, 502, 503};

static __device__ __noinline__ u32 readAnywhere(const u32* pointer, u32 index) { return pointer[index]; }

__global__ void readFromAnySpace(u32* out, const u32* global, const u32* choices) {
  __shared__ u32 shared[4];
  u32 local[4];
  for (u32 i = 0; i < 4; ++i) local[i] = 300 + i;
  if (threadIdx.x < 4) shared[threadIdx.x] = 200 + threadIdx.x;
  __syncthreads();
  const u32 choice = choices[threadIdx.x], index = choice / 5 % 4;
  const u32* const table[] = {global, shared, local, constantWords, deviceWords};
  const u32* chosen = global;
  if (choice % 5 == 1) chosen = shared;
  if (choice % 5 == 2) chosen = local;
  if (choice % 5 >= 3) chosen = choice % 5 == 3 ? constantWords : deviceWords;
  out[3 * threadIdx.x] = chosen[index];
  out[3 * threadIdx.x + 1] = table[choice % 5][index];
  out[3 * threadIdx.x + 2] = readAnywhere(chosen + 3, 0) - 3 + index;
}

TEST(pointers, reads_from_a_space_chosen_at_run_time) {
  const Buffer<u32> global(std::vector<u32>{100, 101, 102, 103}), choices(noiseVector<u32>(100)), out(300);
  readFromAnySpace<<<1, 100>>>(out, global, choices);
  CHECK_EACH(out, 100 * (noise(i / 3) % 5 + 1) + noise(i / 3) / 5 % 4);
}

template <typename T>
__global__ void writeToAnySpace(T* global, T* out, u32 salt) {
  __shared__ T shared[2 * 48];
  T local[2] = {};
  const u32 t = threadIdx.x;
  global[2 * t] = global[2 * t + 1] = shared[2 * t] = shared[2 * t + 1] = 0;
  T* const places[] = {global + 2 * t, shared + 2 * t, local};
  for (u32 turn = 0; turn < salt; ++turn) places[noise(t + turn) % 3][turn % 2] += static_cast<T>(turn + 1);
  for (u32 i = 0; i < 2; ++i) {
    out[6 * t + i] = global[2 * t + i];
    out[6 * t + 2 + i] = shared[2 * t + i];
    out[6 * t + 4 + i] = local[i];
  }
}

template <typename T>
static void checkWritesToAnySpace() {
  const Buffer<T> global(2 * 48), out(6 * 48);
  writeToAnySpace<<<1, 48>>>(global.get(), out.get(), 9);
  std::vector<T> expected(6 * 48);
  for (u32 t = 0; t < 48; ++t) {
    for (u32 turn = 0; turn < 9; ++turn) expected[6 * t + noise(t + turn) % 3 * 2 + turn % 2] += turn + 1;
  }
  CHECK_EACH(out, expected[i]);
}

TEST(pointers, writes_to_a_space_chosen_at_run_time) {
  checkWritesToAnySpace<u8>();
  checkWritesToAnySpace<i16>();
  checkWritesToAnySpace<float>();
  checkWritesToAnySpace<u64>();
}

// The pointers pass through global memory, where nothing is known of them.
__global__ void parkPointers(u32* out, u32* volatile* parked) {
  __shared__ u32 shared[32];
  u32 local[3] = {1, 2, 3};
  const u32 t = threadIdx.x;
  shared[t] = 0;
  parked[2 * t] = &shared[t];
  parked[2 * t + 1] = &local[t % 3];
  __syncthreads();
  *parked[2 * (31 - t)] = t * 100;
  *parked[2 * t + 1] += 10;
  __syncthreads();
  out[t] = shared[t] + local[t % 3];
}

TEST(pointers, to_shared_and_local_memory_survive_being_stored) {
  const Buffer<u32> out(32);
  const Buffer<u32*> parked(64);
  parkPointers<<<1, 32>>>(out, parked);
  CHECK_EACH(out, (31 - i) * 100 + i % 3 + 11);
}

__global__ void sharedThroughIntegers(u32* out, uintptr_t mask) {
  __shared__ u32 shared[40];
  u32 local[8] = {};
  u32* aligned = reinterpret_cast<u32*>((reinterpret_cast<uintptr_t>(shared + 1) + 15) & ~uintptr_t{15});
  *reinterpret_cast<u32*>((reinterpret_cast<uintptr_t>(aligned) ^ mask) + 4 * threadIdx.x) = threadIdx.x;
  *reinterpret_cast<u32*>((reinterpret_cast<uintptr_t>(local) ^ mask) + threadIdx.x % 8 * 4) = 100;
  __syncthreads();
  out[threadIdx.x] = shared[aligned - shared + 31 - threadIdx.x] + local[threadIdx.x % 8];
}

TEST(pointers, to_shared_and_local_memory_survive_integer_arithmetic) {
  const Buffer<u32> out(32);
  sharedThroughIntegers<<<1, 32>>>(out, 0);
  CHECK_EACH(out, 131 - i);
}

__global__ void comparePointers(u32* out, u32 zero) {
  __shared__ u32 shared[8];
  u32 local[8], other[8];
  const u32* const all[] = {nullptr, out, shared, local, other, constantWords, deviceWords};
  const u32 x = threadIdx.x % 7, y = threadIdx.x / 7;
  out[threadIdx.x] = all[x + zero] == all[y];
  if (threadIdx.x != 0) return;
  const u32* maybe = zero == 0 ? shared : nullptr;
  out[49] = maybe != nullptr;
  out[50] = shared + zero < shared + 8 && local + 5 + zero > local + 4;
  out[51] = (shared + zero) - (shared + 7) == -7 && (local + zero) - (local + 3) == -3;
}

TEST(pointers, compare_as_in_one_address_space) {
  const Buffer<u32> out(52);
  comparePointers<<<1, 49>>>(out, 0);
  CHECK_EACH(out, i >= 49 || i % 7 == i / 7);
}

// Code ported from Fortran moves a pointer before its array, to index it from 1.
__global__ void walkBackwards(u32* out, i32 first, i32 index) {
  __shared__ u32 shared[32];
  shared[threadIdx.x] = threadIdx.x + 1;
  __syncthreads();
  u32 sum = 0;
  for (const u32* p = shared + threadIdx.x + 1; p > shared;) sum += *--p;
  const u32* rebased = shared - first;
  out[threadIdx.x] = sum + rebased[index];
}

TEST(pointers, just_before_a_shared_array) {
  const Buffer<u32> out(32);
  walkBackwards<<<1, 32>>>(out, 1, 5);
  CHECK_EACH(out, (i + 1) * (i + 2) / 2 + 5);
}

__global__ void classifyPointers(u32* out, u32 zero) {
  __shared__ u32 shared[2];
  u32 local[2];
  const u32* const all[] = {out, shared, local, deviceWords};
  const u32* p = all[threadIdx.x + zero];
  out[threadIdx.x] = (__isGlobal(p) != 0) | (__isShared(p) != 0) << 1 | (__isLocal(p) != 0) << 2;
}

TEST(pointers, space_predicates) {
  const Buffer<u32> out(4);
  classifyPointers<<<1, 4>>>(out, 0);
  CHECK_EACH(out, 1U << i % 3);
}

struct alignas(16) CountedNumbers {
  const int* numbers;
  long long count;
};
__device__ int numbersOfModule[3] = {4, 5, 6};

// The two stores merge into one, of a vector of constants.
__global__ void describeNumbers(CountedNumbers* description) {
  description->numbers = numbersOfModule + 1;
  description->count = 2;
}
__global__ void readLastNumber(int* last, const CountedNumbers* description) {
  *last = description->numbers != nullptr ? description->numbers[description->count - 1] : 0;
}

TEST(pointers, of_variables_stored_beside_constants) {
  const Buffer<CountedNumbers> description(1);
  const Buffer<int> last(1);
  describeNumbers<<<1, 1>>>(description);
  readLastNumber<<<1, 1>>>(last, description);
  CHECK_EACH(last, 6);
}

// The source and the target change places between global and shared memory.
__global__ void pingPong(u32* data, u32 turns) {
  __shared__ u32 shared[64];
  u32 *from = data, *to = shared;
  for (u32 turn = 0; turn < turns; ++turn) {
    to[threadIdx.x] = from[(threadIdx.x + 1) % 64] + 1;
    __syncthreads();
    u32* kept = from;
    from = to;
    to = kept;
  }
  data[threadIdx.x] = from[threadIdx.x];
}

TEST(pointers, that_change_space_in_a_loop) {
  for (const u32 turns : {0, 5, 6}) {
    const Buffer<u32> data(noiseVector<u32>(64));
    pingPong<<<1, 64>>>(data, turns);
    CHECK_EACH(data, noise((i + turns) % 64) + turns);
  }
}

struct alignas(16) Record {
  uint4 vector;
  u8 bytes[23];
};

__global__ void copyBetweenAnySpaces(Record* records, u32 zero) {
  __shared__ Record shared[9];
  Record local[2];
  const u32 t = threadIdx.x;
  Record* const places[] = {&records[9 + t], &shared[t], &local[zero]};
  *places[t % 3] = records[t];
  places[t % 3]->vector.z += 1;
  if (t % 3 != t / 3) *places[t / 3] = *places[t % 3];
  records[t].vector = places[t / 3]->vector;
  records[t].bytes[0] = places[t / 3]->bytes[22];
}

TEST(pointers, struct_copies_between_spaces_chosen_at_run_time) {
  std::vector<Record> host(18);
  for (u32 i = 0; i < 9; ++i) {
    host[i].vector = make_uint4(i, 10 + i, 20 + i, 30 + i);
    host[i].bytes[22] = 40 + i;
  }
  const Buffer<Record> records(host);
  copyBetweenAnySpaces<<<1, 9>>>(records, 0);
  host = records.read();
  for (u32 i = 0; i < 9; ++i) {
    CHECK(host[i].vector.x == i && host[i].vector.z == 21 + i && host[i].vector.w == 30 + i);
    CHECK_EQ(host[i].bytes[0], 40 + i);
  }
}
