// Pointers are 64-bit values that may be stored, cast and aimed into any memory space.
#include "harness.h"

using namespace harness;

struct Span {
  u32* data;
  u32 count;
};

__global__ void sumSpans(u32* out, const Span* spans) {
  u32 sum = 0;
  const Span span = spans[threadIdx.x];
  for (const u32* p = span.data + span.count; p != span.data;) sum += *--p;
  out[threadIdx.x] = sum;
}

TEST(pointers, in_structs_in_memory) {
  const Buffer<u32> ones(50, 1), sevens(50, 7), out(4);
  const Buffer<Span> spans(std::vector<Span>{{ones, 50}, {sevens + 47, 3}, {nullptr, 0}, {sevens, 10}});
  sumSpans<<<1, 4>>>(out, spans);
  const u32 expected[] = {50, 21, 0, 70};
  CHECK_EACH(out, expected[i]);
}

// C's old way to end a struct with an array of any length.
struct Packet {
  u32 count;
  u32 words[1];
};

__global__ void reversePacket(Packet* to, const Packet* from) {
  to->words[threadIdx.x] = from->words[from->count - 1 - threadIdx.x];
}

TEST(pointers, go_past_the_declared_length_of_a_trailing_array) {
  std::vector<u32> words = noiseVector<u32>(33);
  words[0] = 32;
  const Buffer<u32> from(words), to(33, 0);
  reversePacket<<<1, 32>>>(static_cast<Packet*>(to.data()), static_cast<const Packet*>(from.data()));
  CHECK_EACH(to, i == 0 ? 0 : noise(33 - i));
}

__global__ void storeThroughThreeLevels(u32*** root) {
  root[0][threadIdx.x % 2][threadIdx.x / 2] = threadIdx.x;
}

TEST(pointers, to_pointers) {
  const Buffer<u32> even(16), odd(16);
  const Buffer<u32*> rows(std::vector<u32*>{even, odd});
  const Buffer<u32**> root(1, rows.get());
  storeThroughThreeLevels<<<1, 32>>>(root);
  CHECK_EACH(even, 2 * i);
  CHECK_EACH(odd, 2 * i + 1);
}

struct Node {
  Node* next;
  u32 value;
};

__global__ void linkNodes(Node* nodes) {
  const u32 i = threadIdx.x;
  nodes[i] = {i >= 3 ? nodes + i - 3 : nullptr, i};
}

__global__ void walkNodes(u32* out, const Node* nodes) {
  u32 sum = 0;
  for (const Node* node = nodes + threadIdx.x; node != nullptr; node = node->next) sum += node->value;
  out[threadIdx.x] = sum;
}

TEST(pointers, stored_by_one_kernel_serve_the_next_and_the_host) {
  const Buffer<Node> nodes(50);
  const Buffer<u32> out(50);
  linkNodes<<<1, 50>>>(nodes);
  walkNodes<<<1, 50>>>(out, nodes);
  CHECK_EACH(out, (i + i % 3) * (i / 3 + 1) / 2);
  const Node* fromDevice = nodes.read()[10].next;
  CHECK(fromDevice == nodes + 7);
  u32 value = 0;
  CHECK_OK(cudaMemcpy(&value, &fromDevice->value, sizeof value, cudaMemcpyDeviceToHost));
  CHECK_EQ(value, 7);
}

// Every thread follows the same links, so a device may load them once for all, but never past the end.
__global__ void walkTogether(u32* out, const Node* head) {
  u32 h = threadIdx.x;
  for (const Node* node = head; node != nullptr; node = node->next) h += node->value;
  out[threadIdx.x] = h;
}

TEST(pointers, a_list_that_all_threads_walk_together) {
  const Buffer<Node> nodes(50);
  const Buffer<u32> out(40);
  linkNodes<<<1, 50>>>(nodes);
  for (u32 length = 1; length <= 6; ++length) {
    walkTogether<<<1, 40>>>(out, nodes + 3 * (length - 1));
    CHECK_EACH(out, i + 3 * length * (length - 1) / 2);
  }
}

__global__ void throughIntegers(uintptr_t tagged, u32 low, u32 high) {
  u32* aligned = reinterpret_cast<u32*>((tagged + 15) & ~uintptr_t{15});
  aligned[threadIdx.x] = tagged & 3;
  *reinterpret_cast<u32*>((u64{high} << 32 | low) + 4 * threadIdx.x) = 9;
}

TEST(pointers, made_from_integers) {
  const Buffer<u32> first(12), second(8);
  const auto address = reinterpret_cast<uintptr_t>(second.get());
  throughIntegers<<<1, 8>>>(reinterpret_cast<uintptr_t>(first.get()) | 2, address, address >> 32);
  CHECK_EACH(first, i < 4 ? kPoisonWord : 2);
  CHECK_EACH(second, 9);
}

// Offsets of more than 32 bits, which cancel.
__global__ void farOffsets(u32* base, i64 far, u32 large, i32 negative) {
  base[far + threadIdx.x] = 1;
  (base + far - large)[large + threadIdx.x + 4] = 2;
  (base + far + 20)[negative + static_cast<i32>(threadIdx.x)] = 3;
  (base + far + 12)[large + 0x10000000U + threadIdx.x] = 4;
}

TEST(pointers, offsets_keep_their_width_and_sign) {
  const Buffer<u32> out(16);
  const i64 far = i64{5} << 32;
  farOffsets<<<1, 4>>>(reinterpret_cast<u32*>(reinterpret_cast<uintptr_t>(out.get()) - 4 * far), far,
                       0xF0000000, -12);
  CHECK_EACH(out, i / 4 + 1);
}

__global__ void aliasedArguments(u32* x, u32* y, const u8* bytes) {
  const u32 i = threadIdx.x;
  x[i] = 1;
  y[i] = 0x200;
  x[i] += bytes[4 * i + 1];
  y[i] += x[i];
}

TEST(pointers, arguments_may_alias) {
  const Buffer<u32> data(32);
  aliasedArguments<<<1, 32>>>(data, data, static_cast<u8*>(data.data()));
  CHECK_EACH(data, 0x404);
}

// The store and the load meet only when `shift` is 0, which the compiler cannot know.
__global__ void loadAfterStore(u32* data, const u32* view, u32 shift, u32 turns) {
  u32 sum = 0;
  for (u32 turn = 0; turn < turns; ++turn) {
    data[threadIdx.x + shift] = turn;
    sum += view[threadIdx.x];
  }
  data[threadIdx.x] = sum;
}

TEST(pointers, const_does_not_mean_unchanging) {
  const Buffer<u32> data(32);
  loadAfterStore<<<1, 32>>>(data, data, 0, 10);
  CHECK_EACH(data, 45);
}
