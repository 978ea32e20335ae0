// Runs an expression on the device for each input, and hands the results to the judge.
#pragma once

#include "judge.h"

// A device function of the arguments `a`.
#define ON_DEVICE(T, ...) [] __device__(mathtest::Arguments<T> a) { return __VA_ARGS__; }
#define ON_HOST(T, ...) [](const mathtest::Arguments<T>& a [[maybe_unused]]) { return __VA_ARGS__; }

// `device` and `model` are expressions of `a`, and must agree bit for bit as a `Result`.
#define CHECK_EXACT(name, Result, T, inputs, device, model) \
  mathtest::checkExact<Result, T>(judge, name, inputs, ON_DEVICE(T, device), ON_HOST(T, model))

// `reference` and `bound` are expressions of `a` in long double.
#define CHECK_NEAR(name, T, inputs, device, reference, bound)                                        \
  mathtest::checkNear<T>(judge, name, inputs, ON_DEVICE(T, device), ON_HOST(long double, reference), \
                         ON_HOST(long double, bound))

namespace mathtest {

inline void require(cudaError_t status) {
  if (status == cudaSuccess) return;
  printf("FAIL: %s\n", cudaGetErrorString(status));
  exit(EXIT_FAILURE);
}

template <class T>
class DeviceArray {
 public:
  explicit DeviceArray(const std::vector<T>& values) : count_(values.size()) {
    require(cudaMalloc(&data_, count_ * sizeof(T)));
    require(cudaMemcpy(data_, values.data(), count_ * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  DeviceArray& operator=(const DeviceArray&) = delete;
  ~DeviceArray() { cudaFree(data_); }

  T* data() const { return data_; }

  std::vector<T> read() const {
    require(cudaGetLastError());
    std::vector<T> values(count_);
    require(cudaMemcpy(values.data(), data_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  T* data_ = nullptr;
  size_t count_;
};

template <class Result, class T, class Function>
__global__ void apply(const Arguments<T>* inputs, Result* results, unsigned count, Function function) {
  unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) results[i] = static_cast<Result>(function(inputs[i]));
}

template <class Result, class T, class Function>
std::vector<Result> evaluate(const Inputs<T>& inputs, Function function) {
  DeviceArray<Arguments<T>> arguments(inputs);
  DeviceArray<Result> results{std::vector<Result>(inputs.size())};
  auto count = static_cast<unsigned>(inputs.size());
  apply<<<(count + 127) / 128, 128>>>(arguments.data(), results.data(), count, function);
  return results.read();
}

template <class Result, class T, class Function, class Model>
void checkExact(Judge& judge, const std::string& name, const Inputs<T>& inputs, Function function,
                Model model) {
  if (judge.wants(name)) judge.exact(name, inputs, evaluate<Result>(inputs, function), model);
}

template <class T, class Function>
void checkNear(Judge& judge, const std::string& name, const Inputs<T>& inputs, Function function,
               const Reference& reference, const BoundAt& bound) {
  if (judge.wants(name)) judge.approximate(name, inputs, evaluate<T>(inputs, function), reference, bound);
}

template <class T>
bool flushesDenormals() {
  Inputs<T> inputs = {{std::numeric_limits<T>::min(), T{0.25}, 0, 0, 0}};
  return evaluate<T>(inputs, ON_DEVICE(T, a.x * a.y))[0] == 0;
}

template <class T>
Inputs<T> joined(Inputs<T> first, const Inputs<T>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

}  // namespace mathtest
