// OpenMP in the host code of a .cu file. openmp_peer.cpp is compiled by the host compiler.
#include <omp.h>

#include <algorithm>
#include <atomic>
#include <cstdio>
#include <deque>
#include <set>
#include <string>
#include <vector>

void addInPeer(long* counter);
void runInPeerRegion(void (*body)());

namespace {

constexpr int kThreads = 3;
std::atomic<int> failures;

#define EXPECT(condition)                                 \
  do {                                                    \
    if (!(condition)) {                                   \
      std::printf("line %d: %s\n", __LINE__, #condition); \
      ++failures;                                         \
    }                                                     \
  } while (false)

#define PRAGMA(text) _Pragma(#text)

// Every iteration runs once, and lastprivate comes from the last.
#define EXPECT_SHARED(Index, ...)                                      \
  for (const int count : {0, 1, 2, 3, 4, 7, 100}) {                    \
    std::vector<int> hits(count);                                      \
    int last = -1;                                                     \
    PRAGMA(omp parallel for lastprivate(last) __VA_ARGS__)             \
    for (Index i = 5; i < static_cast<Index>(5 + 2 * count); i += 2) { \
      last = static_cast<int>(i - 5) / 2;                              \
      PRAGMA(omp atomic)++ hits[last];                                 \
    }                                                                  \
    EXPECT(std::count(hits.begin(), hits.end(), 1) == count);          \
    EXPECT(count == 0 || last == count - 1);                           \
  }

template <typename Index>
void testSchedules() {
  EXPECT_SHARED(Index);
  EXPECT_SHARED(Index, schedule(static, 2));
  EXPECT_SHARED(Index, schedule(static, 2000000000));
  EXPECT_SHARED(Index, schedule(dynamic));
  EXPECT_SHARED(Index, schedule(monotonic : dynamic, 3));
  EXPECT_SHARED(Index, schedule(guided, 2));
  EXPECT_SHARED(Index, schedule(runtime));
  EXPECT_SHARED(Index, schedule(auto));
}

// A bound plus the stride would pass INT_MAX, with one chunk for each thread and with more.
void testLongLoops() {
  constexpr int kCount = 1500000000;
  for (const int chunk : {700000000, 400000000}) {
    long turns = 0;
#pragma omp parallel for schedule(static, chunk) reduction(+ : turns)
    for (int i = 0; i < kCount; ++i) ++turns;
    EXPECT(turns == kCount);
  }
  long turns = 0;
#pragma omp parallel for num_threads(5) schedule(static, 1L << 62) reduction(+ : turns)
  for (long i = 0; i < 10; ++i) ++turns;
  EXPECT(turns == 10);
}

#define EXPECT_ORDERED(...)                                                   \
  {                                                                           \
    std::deque<int> order;                                                    \
    PRAGMA(omp parallel for ordered __VA_ARGS__)                              \
    for (int i = 0; i < 50; ++i) {                                            \
      PRAGMA(omp ordered) order.push_back(i);                                 \
    }                                                                         \
    EXPECT(order.size() == 50 && std::is_sorted(order.begin(), order.end())); \
  }

void testOrdered() {
  EXPECT_ORDERED();
  EXPECT_ORDERED(schedule(static, 3));
  EXPECT_ORDERED(schedule(dynamic));
  EXPECT_ORDERED(schedule(guided));
  EXPECT_ORDERED(schedule(runtime));
}

void testTeams() {
  std::set<int> threads;
  int masters = 0;
  int singles = 0;
#pragma omp parallel num_threads(4)
  {
#pragma omp critical(names)
    threads.insert(omp_get_thread_num());
#pragma omp barrier
    EXPECT(threads.size() == 4);
#pragma omp master
    ++masters;
    std::string text;
#pragma omp single copyprivate(text)
    text = "single " + std::to_string(++singles);
    EXPECT(text == "single 1");
  }
  EXPECT(masters == 1);

#pragma omp parallel
#pragma omp parallel if (masters == 0) num_threads(2)
  EXPECT(omp_get_num_threads() == 1 && omp_get_thread_num() == 0 && omp_get_level() == 2);
#pragma omp parallel
  EXPECT(omp_get_num_threads() == kThreads);

  int parts[2] = {};
#pragma omp parallel sections
  {
#pragma omp section
    parts[0] += 1;
#pragma omp section
    parts[1] += 2;
  }
  EXPECT(parts[0] == 1 && parts[1] == 2);
}

void testReductions() {
  long sum = 0;
  double largest = 0;
#pragma omp parallel for collapse(2) reduction(+ : sum) reduction(max : largest)
  for (int i = 0; i < 100; ++i) {
    for (int j = 0; j < 10; ++j) {
      sum += 10 * i + j;
      largest = std::max<double>(largest, i * j);
    }
  }
  EXPECT(sum == 999 * 1000 / 2 && largest == 99 * 9);

  int nested = 0;
#pragma omp parallel
  {
#pragma omp for schedule(dynamic) reduction(+ : nested)
    for (int i = 0; i < 7; ++i) {
#pragma omp parallel for schedule(guided) reduction(+ : nested)
      for (int j = 0; j < 5; ++j) ++nested;
    }
    EXPECT(nested == 35);
  }
}

int perThread;
#pragma omp threadprivate(perThread)

void testThreadPrivate() {
  perThread = 5;
  int sum = 0;
#pragma omp parallel copyin(perThread) proc_bind(close)
  {
    perThread += omp_get_thread_num();
#pragma omp for simd schedule(simd : static, 1) reduction(+ : sum)
    for (int i = 0; i < 100; ++i) sum += i;
    EXPECT(perThread == 5 + omp_get_thread_num() && sum == 4950);
  }
}

void testManySharedVariables() {
  int a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8, i = 9, j = 10;
  int k = 11, l = 12, m = 13, n = 14, o = 15, p = 16, q = 17, r = 18, s = 19;
  double t = 20;
#pragma omp parallel firstprivate(t)
  EXPECT(a + b + c + d + e + f + g + h + i + j + k + l + m + n + o + p + q + r + s + t == 210);
}

void testLocks() {
  long counter = 0;
  long locked = 0;
  omp_nest_lock_t locks[2];
  for (omp_nest_lock_t& lock : locks) omp_init_nest_lock(&lock);
#pragma omp parallel for
  for (int i = 0; i < 30000; ++i) {
    addInPeer(&counter);
#pragma omp critical
    ++counter;
    for (omp_nest_lock_t& lock : locks) omp_set_nest_lock(&lock);
    ++locked;
    for (omp_nest_lock_t& lock : locks) omp_unset_nest_lock(&lock);
  }
  EXPECT(counter == 60000 && locked == 30000);
}

int fibonacci(int n) {
  if (n < 2) return n;
  int a = 0;
  int b = 0;
#pragma omp task shared(a) if (n > 5)
  a = fibonacci(n - 1);
#pragma omp task shared(b) untied
  {
#pragma omp taskyield
    b = fibonacci(n - 2);
  }
#pragma omp taskwait
  return a + b;
}

void testTasks() {
  std::string text;
#pragma omp parallel
#pragma omp single
  {
    EXPECT(fibonacci(15) == 610);
#pragma omp taskgroup
    for (std::string part : {"a", "b", "c"}) {
#pragma omp task depend(inout : text) firstprivate(part)
      text += part;
    }
    EXPECT(text == "abc");
  }
}

void testLoopInPeerRegion() {
  static std::atomic<int> iterations;
  runInPeerRegion([] {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 40; ++i) ++iterations;
  });
  EXPECT(iterations == 40);
}

template <typename Function>
__global__ void apply(Function function) {
  function();
}

// The two passes must agree on a lambda's name, though only one of them reads the pragma.
void testLaunches() {
  int* values = nullptr;
  EXPECT(cudaMalloc(&values, kThreads * sizeof(int)) == cudaSuccess);
#pragma omp parallel
  {
    const int thread = omp_get_thread_num();
    apply<<<1, 1>>>([=] __device__() { values[thread] = thread + 1; });
    EXPECT(cudaGetLastError() == cudaSuccess);
  }
  int result[kThreads] = {};
  EXPECT(cudaMemcpy(result, values, sizeof(result), cudaMemcpyDeviceToHost) == cudaSuccess);
  EXPECT(result[0] == 1 && result[1] == 2 && result[2] == 3);
  EXPECT(cudaFree(values) == cudaSuccess);
}

}  // namespace

int main() {
  omp_set_num_threads(kThreads);
  testSchedules<int>();
  testSchedules<unsigned>();
  testSchedules<long>();
  testSchedules<size_t>();
  testLongLoops();
  testOrdered();
  testTeams();
  testReductions();
  testManySharedVariables();
  testThreadPrivate();
  testLocks();
  testTasks();
  testLoopInPeerRegion();
  testLaunches();
  return failures == 0 ? 0 : 1;
}
