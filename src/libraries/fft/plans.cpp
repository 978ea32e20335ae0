// cuFFT's calls. A plan only describes its transform; memory comes from the stream's pool while it runs.
#include <cufftXt.h>

#include <algorithm>
#include <array>
#include <map>
#include <mutex>
#include <vector>

#include "plan.h"

using namespace vulcu::libraries;

namespace {

struct Handle {
  std::optional<FftPlan> plan;
  cudaStream_t stream = nullptr;
};

struct Handles {
  std::mutex mutex;
  std::map<cufftHandle, Handle> all;
  cufftHandle latest = 0;
};

// Never destroyed, since the destructors of users' objects may still make calls.
Handles& handles() {
  static Handles& instance = *new Handles;
  return instance;
}

template <typename Work>
cufftResult with(cufftHandle handle, Work work) {
  const std::lock_guard lock(handles().mutex);
  const auto found = handles().all.find(handle);
  return found != handles().all.end() ? work(found->second) : CUFFT_INVALID_PLAN;
}

template <typename T>
cufftResult give(T* to, T value) {
  if (to == nullptr) return CUFFT_INVALID_VALUE;
  *to = value;
  return CUFFT_SUCCESS;
}

struct Described {
  cufftResult result;
  FftPlan plan = {};
};

template <typename Int>
Described describe(__VULCU_FFT_MANY(Int)) {
  constexpr long long kLongestAxis = 1 << 28, kMostPoints = 1LL << 38;
  if (rank < 1 || rank > 3 || n == nullptr) return {CUFFT_INVALID_VALUE};
  const int single = type & ~(CUFFT_Z2Z ^ CUFFT_C2C);
  if (single != CUFFT_C2C && single != CUFFT_R2C && single != CUFFT_C2R) return {CUFFT_INVALID_TYPE};
  double points = batch;
  for (int axis = 0; axis < rank; ++axis) points *= n[axis] >= 1 && n[axis] <= kLongestAxis ? n[axis] : 0;
  if (points < 1 || points > kMostPoints) return {CUFFT_INVALID_SIZE};
  const auto sizeOf = [&](const Int* sizes, int fromLast) -> long long {
    return fromLast < rank ? sizes[rank - 1 - fromLast] : 1;
  };
  FftPlan plan{type, batch, sizeOf(n, 2), sizeOf(n, 1), sizeOf(n, 0)};
  if (inembed == nullptr || onembed == nullptr) return {CUFFT_SUCCESS, plan};
  if (istride < 1 || ostride < 1 || idist < 0 || odist < 0) return {CUFFT_INVALID_VALUE};
  const auto stridesOf = [&](const Int* embed, long long stride, long long distance) {
    return Strides{distance, stride * sizeOf(embed, 0) * sizeOf(embed, 1), stride * sizeOf(embed, 0), stride};
  };
  plan.input = stridesOf(inembed, istride, idist);
  plan.output = stridesOf(onembed, ostride, odist);
  return {CUFFT_SUCCESS, plan};
}

Described describe(std::initializer_list<int> n, cufftType type, int batch = 1) {
  std::array<int, 3> sides{};
  std::ranges::copy(n, sides.begin());
  return describe<int>(static_cast<int>(n.size()), sides.data(), nullptr, 1, 0, nullptr, 1, 0, type, batch);
}

cufftResult estimate(const Described& described, size_t* workBytes) {
  return described.result != CUFFT_SUCCESS ? described.result : give<size_t>(workBytes, 0);
}

cufftResult make(cufftHandle handle, const Described& described, size_t* workBytes) {
  return with(handle, [&](Handle& found) {
    if (found.plan) return CUFFT_INVALID_PLAN;
    if (described.result == CUFFT_SUCCESS) found.plan = described.plan;
    if (workBytes != nullptr) *workBytes = 0;
    return described.result;
  });
}

cufftResult createAndMake(cufftHandle* handle, const Described& described) {
  const cufftResult result = described.result != CUFFT_SUCCESS ? described.result : cufftCreate(handle);
  return result != CUFFT_SUCCESS ? result : make(*handle, described, nullptr);
}

// Without a type, it is the plan's.
cufftResult run(cufftHandle handle, std::optional<cufftType> type, const void* input, void* output,
                int direction) {
  Handle own;
  const cufftResult found = with(handle, [&](const Handle& each) { return give(&own, each); });
  if (found != CUFFT_SUCCESS || !own.plan) return CUFFT_INVALID_PLAN;
  const FftPlan& plan = *own.plan;
  if (plan.readsReals() || plan.writesReals()) direction = plan.readsReals() ? CUFFT_FORWARD : CUFFT_INVERSE;
  const auto isUsable = [&](const void* data, bool isReal) {
    return data != nullptr &&
           reinterpret_cast<size_t>(data) % ((plan.isDouble() ? 8 : 4) * (isReal ? 1 : 2)) == 0;
  };
  if (type.value_or(plan.type) != plan.type || !isUsable(input, plan.readsReals()) ||
      !isUsable(output, plan.writesReals()) || (direction != CUFFT_FORWARD && direction != CUFFT_INVERSE)) {
    return CUFFT_INVALID_VALUE;
  }
  const cudaError_t code = execute(plan, input, output, direction, own.stream);
  if (code == cudaErrorNotSupported || code == cudaErrorNoKernelImageForDevice) return CUFFT_NOT_SUPPORTED;
  return code == cudaSuccess                 ? CUFFT_SUCCESS
         : code == cudaErrorMemoryAllocation ? CUFFT_ALLOC_FAILED
                                             : CUFFT_EXEC_FAILED;
}

}  // namespace

#define MANY describe(rank, n, inembed, istride, idist, onembed, ostride, odist, type, batch)
#define ON_HANDLE(shape, described, ...)                                               \
  cufftResult cufftMakePlan##shape(cufftHandle plan, __VA_ARGS__, size_t* workBytes) { \
    return make(plan, described, workBytes);                                           \
  }                                                                                    \
  cufftResult cufftGetSize##shape(cufftHandle plan, __VA_ARGS__, size_t* workBytes) {  \
    return with(plan, [&](Handle&) { return estimate(described, workBytes); });        \
  }
#define SHAPE(shape, described, ...)                                                                      \
  ON_HANDLE(shape, described, __VA_ARGS__)                                                                \
  cufftResult cufftPlan##shape(cufftHandle* plan, __VA_ARGS__) { return createAndMake(plan, described); } \
  cufftResult cufftEstimate##shape(__VA_ARGS__, size_t* workBytes) { return estimate(described, workBytes); }
SHAPE(1d, describe({nx}, type, batch), int nx, cufftType type, int batch)
SHAPE(2d, describe({nx, ny}, type), int nx, int ny, cufftType type)
SHAPE(3d, describe({nx, ny, nz}, type), int nx, int ny, int nz, cufftType type)
SHAPE(Many, MANY, __VULCU_FFT_MANY(int))
ON_HANDLE(Many64, MANY, __VULCU_FFT_MANY(long long))

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType inputType,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType outputType, long long batch, size_t* workBytes,
                                cudaDataType executionType) {
  const bool isDouble = executionType == CUDA_C_64F || executionType == CUDA_R_64F;
  const cudaDataType real = isDouble ? CUDA_R_64F : CUDA_R_32F, complex = isDouble ? CUDA_C_64F : CUDA_C_32F;
  for (const cudaDataType each : {inputType, outputType, executionType}) {
    if (each != real && each != complex) return CUFFT_NOT_SUPPORTED;
  }
  if (inputType == real && outputType == real) return CUFFT_INVALID_TYPE;
  const int single = inputType == real ? CUFFT_R2C : outputType == real ? CUFFT_C2R : CUFFT_C2C;
  const auto type = static_cast<cufftType>(single | (isDouble ? CUFFT_Z2Z ^ CUFFT_C2C : 0));
  return make(plan, MANY, workBytes);
}

cufftResult cufftCreate(cufftHandle* plan) try {
  if (plan == nullptr) return CUFFT_INVALID_VALUE;
  const std::lock_guard lock(handles().mutex);
  handles().all[*plan = ++handles().latest] = {};
  return CUFFT_SUCCESS;
} catch (const std::bad_alloc&) {
  return CUFFT_ALLOC_FAILED;
}

cufftResult cufftDestroy(cufftHandle plan) {
  const std::lock_guard lock(handles().mutex);
  return handles().all.erase(plan) != 0 ? CUFFT_SUCCESS : CUFFT_INVALID_PLAN;
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return with(plan, [&](Handle& found) { return give(&found.stream, stream); });
}
cufftResult cufftGetSize(cufftHandle plan, size_t* workBytes) {
  return with(plan, [&](Handle&) { return give<size_t>(workBytes, 0); });
}
// The work area has no bytes, so any serves.
cufftResult cufftSetWorkArea(cufftHandle plan, void* /*workArea*/) {
  return with(plan, [](Handle&) { return CUFFT_SUCCESS; });
}
cufftResult cufftSetAutoAllocation(cufftHandle plan, int /*allocates*/) {
  return cufftSetWorkArea(plan, nullptr);
}

cufftResult cufftGetVersion(int* version) { return give(version, CUFFT_VERSION); }
cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  const int parts[] = {CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH};
  return static_cast<unsigned>(type) <= PATCH_LEVEL ? give(value, parts[type]) : CUFFT_INVALID_TYPE;
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* input, cufftComplex* output, int direction) {
  return run(plan, CUFFT_C2C, input, output, direction);
}
cufftResult cufftExecR2C(cufftHandle plan, cufftReal* input, cufftComplex* output) {
  return run(plan, CUFFT_R2C, input, output, 0);
}
cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* input, cufftReal* output) {
  return run(plan, CUFFT_C2R, input, output, 0);
}
cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleComplex* output,
                         int direction) {
  return run(plan, CUFFT_Z2Z, input, output, direction);
}
cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* input, cufftDoubleComplex* output) {
  return run(plan, CUFFT_D2Z, input, output, 0);
}
cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* input, cufftDoubleReal* output) {
  return run(plan, CUFFT_Z2D, input, output, 0);
}
cufftResult cufftXtExec(cufftHandle plan, void* input, void* output, int direction) {
  return run(plan, std::nullopt, input, output, direction);
}
