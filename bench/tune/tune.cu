// Times tilings of matrix products on this device, and prints its rows of the table. scripts/tune.py runs it.
#include <algorithm>
#include <cstdio>
#include <string>
#include <vulcu_kernels/product_tilings.cuh>

#include "../harness.h"

using namespace vulcu::builtin;

namespace {

struct Trial {
  const char* extent;
  int m, n, k;
};
constexpr Trial kTrials[] = {{"kLarge", 5120, 4096, 2048},
                             {"kMiddle", 2432, 2432, 2048},
                             {"kFlat", 64, 12288, 4096},
                             {"kTall", 12288, 64, 4096}};

struct Timed {
  Tiling tiling;
  double seconds;
};

// Quarters, so that every sum is exact.
struct Quarters {
  uint32_t seed;
  __host__ __device__ float operator()(size_t index) const {
    return static_cast<float>(bench::mix(seed, index) % 8) / 4 - 1;
  }
};

template <typename T, Tiling kTiling>
void timeTiling(const Trial& trial, std::vector<Timed>& times) {
  if (!hasRoomFor<T>(Launcher(Launcher::Mode::kPlan), kTiling)) return;
  const Index m = bench::sized(trial.m, 264), n = bench::sized(trial.n, 264), k = bench::sized(trial.k, 72);
  const Quarters left{1}, right{2};
  const bench::Array<T> a(m * k, left), b(k * n, right);
  bench::Array<Accumulator<T>> c(m * n);
  const Multiplication<T> p{{a, k, 1}, {b, 1, n}, {{c, n, 1}}, 1, m, n, k};
  const auto run = [&](Launcher go) {
    multiplyInTiles<kTiling, detail::kIsNarrowFloat<T>>(go, p);
    REQUIRE_OK(go.error());
    return go;
  };
  const Launcher plan = run(Launcher(Launcher::Mode::kPlan));
  if (plan.refusal() != nullptr) return;
  const bench::Array<char> workspace(plan.workspaceBytes() + 1);
  const double seconds = bench::timeOnDevice([&] { run({nullptr, workspace}); }, c);
  bench::expectValues(c,
                      [&](size_t at) {
                        double sum = 0;
                        for (Index l = 0; l < k; ++l) sum += left(at / n * k + l) * right(l * n + at % n);
                        return sum;
                      },
                      {0, 64});
  times.push_back({kTiling, seconds});
  std::printf("%-8s %3d x %3d x %2d, %d x %d warps: %6.1f TFLOP/s\n", trial.extent, kTiling.rows,
              kTiling.columns, kTiling.depth, kTiling.warpsDown, kTiling.warpsAcross,
              2.0 * m * n * k / seconds / 1e12);
}

// The maker and the model, as in "NVIDIA H100".
std::string deviceName() {
  cudaDeviceProp device{};
  REQUIRE_OK(cudaGetDeviceProperties(&device, 0));
  const std::string name = device.name;
  const size_t digit = name.find_first_of("0123456789");
  return name.substr(0, std::min(name.find(" ("), name.find(' ', digit)));
}

// Each tiling in the table is another kernel in the libraries, so one that is there wins if it is close.
template <typename T, Tiling... kTilings>
bench::Measurement tune(const char* numbers) {
  constexpr double kClose = 1.1;
  std::vector<Tiling> chosen;
  double total = 0;
  for (const Trial& trial : kTrials) {
    std::vector<Timed> times;
    (timeTiling<T, kTilings>(trial, times), ...);
    if (times.empty()) bench::fail("the device can run none of the tilings");
    const auto cost = [&](const Timed& timed) {
      return timed.seconds * (std::ranges::count(chosen, timed.tiling) > 0 ? 1 : kClose);
    };
    const auto [best, seconds] = std::ranges::min(times, {}, cost);
    chosen.push_back(best);
    total += seconds;
    std::printf("{\"%s\", Numbers::%s, Extent::%s, {%d, %d, %d, %d, %d, %d}},\n", deviceName().c_str(),
                numbers, trial.extent, best.rows, best.columns, best.depth, best.warpsDown, best.warpsAcross,
                best.buffers);
  }
  return bench::calls(total);
}

}  // namespace

BENCHMARK(tune, floats) {
  return tune<float, kPlainTiling<float>, Tiling{128, 128, 8, 4, 2, 2}, Tiling{128, 128, 16, 2, 2, 2},
              Tiling{64, 128, 8, 2, 2, 2}, Tiling{64, 256, 8, 1, 4, 2}, Tiling{256, 64, 8, 4, 1, 2}>(
      "kFloat");
}
BENCHMARK(tune, doubles) {
  return tune<double, kPlainTiling<double>, Tiling{128, 128, 8, 4, 2, 2}, Tiling{64, 128, 8, 2, 2, 2},
              Tiling{64, 64, 8, 2, 2, 2}>("kDouble");
}
BENCHMARK(tune, halves) {
  if (!hasTensorsFor<__half>(Launcher(Launcher::Mode::kPlan)))
    bench::fail("the device has no matrix hardware");
  return tune<__half, kPlainTensorTiling, Tiling{128, 128, 64, 2, 2, 1}, Tiling{64, 128, 64, 1, 4, 1},
              Tiling{128, 256, 32, 2, 4, 1}>("kHalf");
}
