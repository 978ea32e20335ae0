// Function pointers, virtual functions and recursion.
#include <new>

#include "harness.h"

using namespace harness;

using Operation = u64 (*)(u64, u64);

static __host__ __device__ u64 add(u64 a, u64 b) { return a + b; }
static __host__ __device__ u64 multiply(u64 a, u64 b) { return a * b; }
static __host__ __device__ u64 larger(u64 a, u64 b) { return a > b ? a : b; }

TEST_ON_BOTH(calls, through_a_table_of_pointers) {
  const Operation table[] = {add, multiply, larger, [](u64 x, u64 y) { return x - y; }};
  u64 result = 0;
  for (u32 turn = 0; turn <= b % 3; ++turn) result = table[(a + turn) % 4](result + a, b);
  return result + (table[a % 4] == multiply);
}

__device__ Operation deviceOperations[] = {add, multiply, larger};

__global__ void applyOperation(u64* out, Operation operation) {
  out[threadIdx.x] = operation(threadIdx.x, 5);
}

TEST(calls, through_a_pointer_that_the_host_has_read) {
  Operation operations[3];
  CHECK_OK(cudaMemcpyFromSymbol(operations, deviceOperations, sizeof operations));
  const Operation onHost[] = {add, multiply, larger};
  const Buffer<u64> out(10);
  for (int which = 0; which < 3; ++which) {
    applyOperation<<<1, 10>>>(out, operations[which]);
    CHECK_EACH(out, onHost[which](i, 5));
  }
}

struct Box {
  u32 width, height, depth;
};

struct Shape {
  __host__ __device__ virtual ~Shape() {}
  __host__ __device__ virtual u32 area() const = 0;
  __host__ __device__ virtual Box bounds(Box least) const { return least; }
  __host__ __device__ u32 twice() const { return 2 * area(); }
};

struct Square : Shape {
  u32 side;
  __host__ __device__ explicit Square(u32 side) : side(side) {}
  __host__ __device__ u32 area() const override { return side * side; }
  __host__ __device__ Box bounds(Box least) const override { return {side, side, least.depth++}; }
};

struct Named {
  u32 name = 77;
  __host__ __device__ virtual u32 label() const { return name; }
};

// Its Shape is not its first base, so calls go through thunks. Its area is recursive.
struct Pair : Named, Shape {
  const Shape *first, *second;
  __host__ __device__ Pair(const Shape* first, const Shape* second) : first(first), second(second) {}
  __host__ __device__ u32 area() const override { return first->area() + 3 * second->area() + label(); }
};

TEST_ON_BOTH(calls, virtual_functions_of_local_objects) {
  const Square small(a % 10), large(b % 100);
  const Pair inner(&small, &large), outer(&inner, a % 2 == 0 ? static_cast<const Shape*>(&inner) : &small);
  const Shape* shapes[] = {&small, &large, &inner, &outer};
  const Shape& shape = *shapes[(a ^ b) % 4];
  const Box least{1, 2, u32(b)}, box = shape.bounds(least);
  const auto member = a % 3 == 0 ? &Shape::area : &Shape::twice;
  return fold(fold((shape.*member)(), box.width + box.depth), least.depth);
}

__global__ void makeShapes(Shape** shapes) {
  const u32 id = threadIdx.x;
  shapes[id] = new Square(id);
  __syncthreads();
  shapes[32 + id] = new Pair(shapes[id], shapes[31 - id]);
}
__global__ void measureShapes(u32* out, Shape** shapes) { out[threadIdx.x] = shapes[threadIdx.x]->area(); }
__global__ void deleteShapes(Shape** shapes) { delete shapes[threadIdx.x]; }

TEST(calls, virtual_functions_of_objects_from_another_kernel) {
  const Buffer<Shape*> shapes(64);
  const Buffer<u32> out(64);
  makeShapes<<<1, 32>>>(shapes);
  measureShapes<<<1, 64>>>(out, shapes);
  deleteShapes<<<1, 64>>>(shapes);
  CHECK_EACH(out, i < 32 ? i * i : (i - 32) * (i - 32) + 3 * (63 - i) * (63 - i) + 77);
}

static __host__ __device__ u64 ackermann(u64 m, u64 n) {
  return m == 0 ? n + 1 : ackermann(m - 1, n == 0 ? 1 : ackermann(m, n - 1));
}

static __host__ __device__ Box odd(Box box, u32 depth, const u32* outer);

// Each frame has an array that deeper ones read through a pointer.
static __host__ __device__ Box even(Box box, u32 depth, const u32* outer) {
  if (depth == 0) return box;
  u32 own[5];
  for (u32 i = 0; i < 5; ++i) own[i] = outer[(i + depth) % 5] + box.width * i;
  box.width += own[box.height % 5];
  for (u32 turn = 0; turn < 2; ++turn) box.depth ^= odd(box, depth - 1, own).height + own[box.depth % 5];
  return box;
}

static __host__ __device__ Box odd(Box box, u32 depth, const u32* outer) {
  box.height = box.height * 3 + outer[1];
  return depth == 0
             ? box
             : Box{1, even(box, depth - 1, outer).depth + box.height, odd(box, depth / 3, outer).width};
}

TEST_ON_BOTH(calls, recursion) {
  const u32 start[5] = {u32(a), 1, 2, u32(b), 4};
  const Box box = even({u32(a), u32(b), 3}, (a + b) % 6, start);
  return fold(fold(ackermann(a % 3, b % 3), box.width), box.depth);
}

struct Tree {
  const Tree *left, *right;
  u32 weight;
};

static __device__ void weigh(const Tree* tree, u32* sums) {
  if (tree == nullptr) return;
  u32 below[2] = {0, 0};
  weigh(tree->left, below);
  weigh(tree->right, sums);
  sums[tree->weight % 2] += tree->weight + below[0] + below[1];
}

// Thread i weighs the tree under node i. Grafted, it is reached through a local node whose address lies in
// memory.
template <bool kGrafts>
__global__ void weighTrees(u32* out, Tree* nodes) {
  const u32 id = threadIdx.x;
  nodes[id] = {id < 15 ? &nodes[2 * id + 1] : nullptr, id < 15 ? &nodes[2 * id + 2] : nullptr, id};
  const Tree local{&nodes[id], nullptr, 0};
  nodes[31 + id] = {nullptr, kGrafts ? &local : &nodes[id], 0};
  __syncthreads();
  u32 sums[2] = {0, 0};
  weigh(nodes[31 + id].right, sums);
  out[id] = sums[0] + sums[1];
}

static u32 weightUnder(u32 node) {
  return node < 31 ? node + weightUnder(2 * node + 1) + weightUnder(2 * node + 2) : 0;
}

TEST(calls, recursion_over_a_tree_in_memory) {
  const Buffer<Tree> nodes(2 * 31);
  const Buffer<u32> plain(31), grafted(31);
  weighTrees<false><<<1, 31>>>(plain, nodes);
  weighTrees<true><<<1, 31>>>(grafted, nodes);
  CHECK_EACH(plain, weightUnder(i));
  CHECK_EACH(grafted, weightUnder(i));
}

static __device__ void sumByHalves(u32* words, u32 count) {
  if (count == 1) return;
  if (threadIdx.x < count / 2) words[threadIdx.x] += words[threadIdx.x + count / 2];
  __syncthreads();
  sumByHalves(words, count / 2);
  if (threadIdx.x >= count / 2 && threadIdx.x < count) words[threadIdx.x] = words[0] + count;
  __syncthreads();
}

__global__ void recurseWithBarriers(u32* out) {
  __shared__ u32 words[64];
  words[threadIdx.x] = threadIdx.x;
  __syncthreads();
  sumByHalves(words, blockDim.x);
  out[threadIdx.x] = words[threadIdx.x];
}

TEST(calls, recursion_with_barriers) {
  const Buffer<u32> out(64);
  recurseWithBarriers<<<1, 64>>>(out);
  CHECK_EACH(out, 2016 + (i == 0 ? 0 : 2U << (31 - __builtin_clz(i))));
}

static __host__ __device__ u64 descend(u32 depth) { return depth == 0 ? 1 : fold(descend(depth - 1), depth); }

__global__ void recurseTo(u64* out, u32 depth) { out[globalThread()] = descend(depth + threadIdx.x); }

CHILD(deep_recursion) {
  CHECK_OK(cudaDeviceSetLimit(cudaLimitStackSize, 32 * 1024));
  const Buffer<u64> out(3 * 40);
  recurseTo<<<3, 40>>>(out, 500);
  CHECK_EACH(out, descend(500 + i % 40));
  return 0;
}

TEST(calls, deep_recursion_with_a_larger_stack) { CHECK_EQ(runChild("deep_recursion"), 0); }

// Under CUDA both are illegal addresses, or pass unnoticed.
#ifdef __VULCU__
CHILD(stack_overflow) {
  const Buffer<u64> out(4);
  recurseTo<<<1, 4>>>(out, 100000);
  return cudaDeviceSynchronize() == cudaErrorHardwareStackError ? 0 : 1;
}

CHILD(host_function_pointer) {
  const Buffer<u64> out(4);
  applyOperation<<<1, 4>>>(out, add);
  return cudaDeviceSynchronize() == cudaErrorInvalidPc ? 0 : 1;
}

TEST(calls, stack_overflow_is_an_error) { CHECK_EQ(runChild("stack_overflow"), 0); }
TEST(calls, a_pointer_to_no_device_function_is_an_error) { CHECK_EQ(runChild("host_function_pointer"), 0); }
#endif
