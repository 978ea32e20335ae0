// What takes a program of its own or several files, and what vulcc must refuse with a file and line.

#include "workspace.h"

namespace vulcu::driver {
namespace {

using Language = Workspace;

TEST_F(Language, GlobalConstructorsAndDestructorsLaunchKernels) {
  write("first.cpp", R"(
    #include <cstdio>
    int roundTrip(int);
    struct Early {
      Early() { std::printf("%d ", roundTrip(1)); }
      ~Early() { std::printf("%d", roundTrip(3)); }
    } early;
    int main() {})");
  write("second.cu", R"(
    __device__ int stored;
    __global__ void store(int value) { stored = value; }
    int roundTrip(int value) {
      store<<<1, 1>>>(value);
      int result = 0;
      return cudaMemcpyFromSymbol(&result, stored, sizeof result) == cudaSuccess ? result : -1;
    }
    const int shown = printf("%d ", roundTrip(2));)");
  EXPECT_TRUE(succeeds("vulcc first.cpp second.cu && ./a.out"));
  EXPECT_EQ(output, "1 2 3");
}

TEST_F(Language, HostRandomNumbersAreTheHostCompilersAndTakeNoLogarithm) {
  write("draw.cu", R"(
    #include <cstdio>
    #include <random>
    int main() {
      std::default_random_engine narrow;
      std::mt19937_64 wide;
      std::uniform_real_distribution<double> uniform;
      double sum = 0;
      for (int i = 0; i < 100; ++i) sum = (sum + uniform(narrow)) * uniform(wide);
      std::printf("%a %La", sum, std::log(10.0L));
    })");
  ASSERT_TRUE(succeeds("c++ -O2 -x c++ draw.cu -o reference && ./reference"));
  const std::string expected = output;
  EXPECT_TRUE(succeeds("vulcc -O2 -c draw.cu && vulcc draw.o && ./a.out"));
  EXPECT_EQ(output, expected);
  EXPECT_EQ(read("draw.o").find("logl"), std::string::npos);
}

TEST_F(Language, FilesShareTemplatesAndNameEachOthersKernels) {
  write("shared.cuh", R"(
    template <class T> __constant__ T factor;
    template <class T> __global__ void add(T* p) { *p += 1; }
    static __global__ void multiply(int* p) { *p *= factor<int>; }
    static void scale(int* p, int by) {
      cudaMemcpyToSymbol(factor<int>, &by, sizeof by);
      multiply<<<1, 1>>>(p);
      add<<<1, 1>>>(p);
    })");
  write("a.cu", R"(#include "shared.cuh"
    void scaleInA(int* p) { scale(p, 2); }
    namespace space { __global__ void set(int* p) { *p = 1; } })");
  write("b.cu", R"(#include "shared.cuh"
    void scaleInB(int* p) { scale(p, 10); }
    extern "C" __global__ void negate(int* p) { *p = -*p; })");
  write("main.cpp", R"(
    #include <cstdio>
    #include <cuda_runtime.h>
    void scaleInA(int*), scaleInB(int*);
    namespace space { __global__ void set(int*); }
    template <class T> __global__ void add(T*);
    extern "C" __global__ void negate(int*);
    int main() {
      int *p, result = 0;
      void* arguments[] = {&p};
      cudaMalloc(&p, sizeof result);
      cudaLaunchKernel((void*)space::set, 1, 1, arguments, 0, 0);
      scaleInA(p);
      scaleInB(p);
      cudaLaunchKernel((void*)add<int>, 1, 1, arguments, 0, 0);
      cudaLaunchKernel((void*)negate, 1, 1, arguments, 0, 0);
      cudaMemcpy(&result, p, sizeof result, cudaMemcpyDeviceToHost);
      std::printf("%d %s", result, cudaGetErrorName(cudaGetLastError()));
    })");
  EXPECT_TRUE(succeeds("vulcc -c a.cu && vulcc -O2 main.cpp a.o b.cu && ./a.out"));
  EXPECT_EQ(output, "-32 cudaSuccess");
}

TEST_F(Language, AKernelWithoutDeviceCodeIsReported) {
  write("a.cu", R"(
    template <class F> __global__ void call(F f) { f(); }
    int main() {
    #ifndef __CUDA_ARCH__
      call<<<1, 1>>>([] __device__() {});
    #endif
      printf("%s\n", cudaGetErrorName(cudaGetLastError()));
      call<<<1, 1>>>([] __device__() {});
      return cudaDeviceSynchronize() + cudaGetLastError();
    })");
  EXPECT_TRUE(succeeds("vulcc a.cu && ./a.out"));
  EXPECT_TRUE(printed("has no device code"));
  EXPECT_TRUE(printed("cudaErrorInvalidDeviceFunction"));
}

TEST_F(Language, TheHostMayPassAThreadIndexButNotReadIt) {
  write("a.cu", R"(
    __host__ __device__ int index(bool reads) { return reads ? threadIdx.x : 0; }
    int main(int count, char**) { return index(count > 1); })");
  EXPECT_TRUE(succeeds("vulcc a.cu && ./a.out"));
  EXPECT_NE(run("ulimit -c 0; ./a.out reads"), 0);
  EXPECT_TRUE(printed("threadIdx is read only on the device"));
}

TEST_F(Language, TheDeviceComparesMemory) {
  write("a.cu", R"(
    #include <cstring>
    __device__ char text[] = "ab\x80";
    __device__ bool right;
    __global__ void compare(size_t n) {
      right = memcmp(text, "abc", n - 1) == 0 && std::memcmp(text, "abc", n) > 0 && memcmp(text, "b  ", n) < 0;
    }
    int main() {
      bool result = false;
      compare<<<1, 1>>>(3);
      cudaMemcpyFromSymbol(&result, right, 1);
      return result && memcmp("a", "b", 1) < 0 ? 0 : 1;
    })");
  EXPECT_TRUE(succeeds("vulcc a.cu && ./a.out"));
}

TEST_F(Language, RefusalsNameTheLine) {
  const std::pair<const char*, const char*> kMistakes[] = {
      {"__global__ void k(long double x, double* p) { *p = x; }", "long double"},
      {"int h(); __host__ __device__ int f() { return h(); } __global__ void k() { f(); }",
       "__host__ function"},
      {"__device__ int d(); int d() { return 1; } int h() { return d(); }", "call to 'd'"},
      {"struct S { int v = 1; }; __shared__ S s;", "initialization is not supported"},
      {"struct S { int v; }; __global__ void k() { __shared__ S s = {1}; }",
       "initialization is not supported"},
      {"void h() { __shared__ int s; }", "not allowed in __host__"},
      {"template <class T> __global__ void k(T* p) { if (p > 0) *p = 1; } template __global__ void k(int*);",
       "ordered comparison"},
  };
  for (const auto& [source, message] : kMistakes) {
    write("a.cu", std::string("\n") + source);
    EXPECT_EQ(run("vulcc -c a.cu"), 1) << source;
    EXPECT_TRUE(printed("a.cu:2:"));
    EXPECT_TRUE(printed(message));
  }
}

}  // namespace
}  // namespace vulcu::driver
