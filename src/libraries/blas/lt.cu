// cuBLASLt, which is part of the same library.
#include <cublasLt.h>

#include <cstring>
#include <initializer_list>
#include <new>
#include <span>

#include "products.cuh"

using namespace vulcu::libraries;

namespace {

using Bytes = std::span<std::byte>;

struct Member {
  int attribute;
  Bytes bytes;

  template <typename T>
  Member(int name, T& member) : attribute(name), bytes(std::as_writable_bytes(std::span(&member, 1))) {}
};

// Empty if the attribute is none of these.
Bytes bytesAmong(std::initializer_list<Member> members, int attribute) {
  for (const Member& member : members) {
    if (member.attribute == attribute) return member.bytes;
  }
  return {};
}

}  // namespace

struct cublasLtContext {};

struct cublasLtMatmulDesc {
  cublasComputeType_t compute;
  cudaDataType scale;
  int32_t pointerMode = CUBLASLT_POINTER_MODE_HOST, fillMode = CUBLAS_FILL_MODE_FULL, biasType = -1;
  cublasOperation_t transa = CUBLAS_OP_N, transb = CUBLAS_OP_N, transc = CUBLAS_OP_N;
  uint32_t epilogue = CUBLASLT_EPILOGUE_DEFAULT;
  const void *bias = nullptr, *aux = nullptr;
  int64_t biasStride = 0, auxLeading = 0, auxStride = 0;

  Bytes bytesOf(int attribute) {
    return bytesAmong({{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, compute},
                       {CUBLASLT_MATMUL_DESC_SCALE_TYPE, scale},
                       {CUBLASLT_MATMUL_DESC_POINTER_MODE, pointerMode},
                       {CUBLASLT_MATMUL_DESC_TRANSA, transa},
                       {CUBLASLT_MATMUL_DESC_TRANSB, transb},
                       {CUBLASLT_MATMUL_DESC_TRANSC, transc},
                       {CUBLASLT_MATMUL_DESC_FILL_MODE, fillMode},
                       {CUBLASLT_MATMUL_DESC_EPILOGUE, epilogue},
                       {CUBLASLT_MATMUL_DESC_BIAS_POINTER, bias},
                       {CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE, biasStride},
                       {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER, aux},
                       {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD, auxLeading},
                       {CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE, auxStride},
                       {CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE, biasType}},
                      attribute);
  }
};

struct cublasLtMatrixLayout {
  cudaDataType type;
  int64_t rows, columns, leading;
  int32_t order = CUBLASLT_ORDER_COL, batch = 1;
  int64_t stride = 0;

  Bytes bytesOf(int attribute) {
    return bytesAmong({{CUBLASLT_MATRIX_LAYOUT_TYPE, type},
                       {CUBLASLT_MATRIX_LAYOUT_ORDER, order},
                       {CUBLASLT_MATRIX_LAYOUT_ROWS, rows},
                       {CUBLASLT_MATRIX_LAYOUT_COLS, columns},
                       {CUBLASLT_MATRIX_LAYOUT_LD, leading},
                       {CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, batch},
                       {CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET, stride}},
                      attribute);
  }
  bool isValid() const {
    return rows >= 0 && columns >= 0 && batch >= 0 &&
           leading >= (order == CUBLASLT_ORDER_ROW ? columns : rows);
  }
  bool isSupported() const {
    return static_cast<unsigned>(order) <= CUBLASLT_ORDER_ROW && greater(rows, columns) <= INT32_MAX;
  }
  Matrix of(const void* data) const {
    const Matrix matrix = byColumns(data, leading, stride);
    return order == CUBLASLT_ORDER_ROW ? matrix.transposed() : matrix;
  }
};

// These only choose among algorithms, and there is one.
struct cublasLtMatmulPreference {
  uint32_t searchMode = 0, schemes = 7, alignments[4] = {256, 256, 256, 256};
  uint64_t workspaceBytes = 0;
  float waves = 0;

  Bytes bytesOf(int attribute) {
    return bytesAmong({{CUBLASLT_MATMUL_PREF_SEARCH_MODE, searchMode},
                       {CUBLASLT_MATMUL_PREF_MAX_WORKSPACE_BYTES, workspaceBytes},
                       {CUBLASLT_MATMUL_PREF_REDUCTION_SCHEME_MASK, schemes},
                       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_A_BYTES, alignments[0]},
                       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_B_BYTES, alignments[1]},
                       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_C_BYTES, alignments[2]},
                       {CUBLASLT_MATMUL_PREF_MIN_ALIGNMENT_D_BYTES, alignments[3]},
                       {CUBLASLT_MATMUL_PREF_MAX_WAVES_COUNT, waves}},
                      attribute);
  }
};

namespace {

template <typename T>
cublasStatus_t create(T** object, const T& value) {
  if (object == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  *object = new (std::nothrow) T(value);
  return *object != nullptr ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

template <typename T>
cublasStatus_t setAttribute(T* object, int attribute, const void* value, size_t bytes) {
  const Bytes place = object != nullptr ? object->bytesOf(attribute) : Bytes();
  if (place.empty() || value == nullptr || bytes != place.size()) return CUBLAS_STATUS_INVALID_VALUE;
  std::memcpy(place.data(), value, bytes);
  return CUBLAS_STATUS_SUCCESS;
}

// With no bytes, it asks for their number.
template <typename T>
cublasStatus_t getAttribute(T* object, int attribute, void* value, size_t bytes, size_t* written) {
  const Bytes place = object != nullptr ? object->bytesOf(attribute) : Bytes();
  if (place.empty() || (bytes == 0 ? written == nullptr : value == nullptr || bytes != place.size()))
    return CUBLAS_STATUS_INVALID_VALUE;
  if (bytes != 0) std::memcpy(value, place.data(), bytes);
  if (written != nullptr) *written = place.size();
  return CUBLAS_STATUS_SUCCESS;
}

struct Matmul {
  cublasLtMatmulDesc_t operation;
  cublasLtMatrixLayout_t a, b, c, d;

  Index depth() const { return operation->transa == CUBLAS_OP_N ? a->columns : a->rows; }
  bool has(uint32_t epilogue) const { return (operation->epilogue & epilogue) == epilogue; }

  cublasStatus_t check() const {
    if (operation == nullptr || a == nullptr || b == nullptr || c == nullptr || d == nullptr)
      return CUBLAS_STATUS_INVALID_VALUE;
    const auto is = [&](cublasLtMatrixLayout_t layout, cublasOperation_t applied, Index rows, Index columns) {
      if (applied != CUBLAS_OP_N) rows = std::exchange(columns, rows);
      return isOperation(applied) && layout->isValid() && layout->rows == rows &&
             layout->columns == columns && layout->batch == d->batch;
    };
    if (!is(a, operation->transa, d->rows, depth()) || !is(b, operation->transb, depth(), d->columns) ||
        !is(c, operation->transc, d->rows, d->columns) || !d->isValid()) {
      return CUBLAS_STATUS_INVALID_VALUE;
    }
    const uint32_t rest = operation->epilogue & ~CUBLASLT_EPILOGUE_BIAS;
    const bool knowsEpilogue = rest <= CUBLASLT_EPILOGUE_RELU || rest == CUBLASLT_EPILOGUE_GELU ||
                               rest == CUBLASLT_EPILOGUE_GELU_AUX;
    const bool isSupported =
        a->isSupported() && b->isSupported() && c->isSupported() && d->isSupported() && knowsEpilogue &&
        a->type == b->type && c->type == d->type && operation->fillMode == CUBLAS_FILL_MODE_FULL &&
        static_cast<unsigned>(operation->pointerMode) <= CUBLASLT_POINTER_MODE_DEVICE &&
        operation->scale == scaleTypeOf(operation->compute, a->type) &&
        (!has(CUBLASLT_EPILOGUE_BIAS) || operation->biasType == -1 || operation->biasType == d->type);
    return isSupported ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_SUPPORTED;
  }

  Product productOf(const void* alpha, const void* first, const void* second, const void* beta,
                    const void* old, void* to) const {
    return {applied(operation->transa, a->of(first)),
            applied(operation->transb, b->of(second)),
            applied(operation->transc, c->of(old)),
            d->of(to),
            {has(CUBLASLT_EPILOGUE_BIAS) ? operation->bias : nullptr, 1, 0, operation->biasStride},
            d->rows,
            d->columns,
            depth(),
            d->batch,
            alpha,
            beta,
            a->type,
            d->type,
            operation->scale,
            has(CUBLASLT_EPILOGUE_GELU)   ? Activation::kGelu
            : has(CUBLASLT_EPILOGUE_RELU) ? Activation::kRelu
                                          : Activation::kNone};
  }
};

}  // namespace

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  if (int device = 0; taken(cudaGetDevice(&device)) != cudaSuccess) return CUBLAS_STATUS_NOT_INITIALIZED;
  return create(handle, {});
}
cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  VULCU_BLAS_NEEDS(true);
  delete handle;
  return CUBLAS_STATUS_SUCCESS;
}
size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
const char* cublasLtGetStatusName(cublasStatus_t status) { return cublasGetStatusName(status); }
const char* cublasLtGetStatusString(cublasStatus_t status) { return cublasGetStatusString(status); }

cublasStatus_t cublasLtMatmulDescCreate(cublasLtMatmulDesc_t* operation, cublasComputeType_t computeType,
                                        cudaDataType scaleType) {
  return create(operation, {computeType, scaleType});
}
cublasStatus_t cublasLtMatrixLayoutCreate(cublasLtMatrixLayout_t* layout, cudaDataType type, uint64_t rows,
                                          uint64_t columns, int64_t ld) {
  return create(layout, {type, static_cast<int64_t>(rows), static_cast<int64_t>(columns), ld});
}
cublasStatus_t cublasLtMatmulPreferenceCreate(cublasLtMatmulPreference_t* preference) {
  return create(preference, {});
}

#define OBJECT(name, Attribute)                                                                              \
  cublasStatus_t name##Destroy(name##_t object) {                                                            \
    delete object;                                                                                           \
    return CUBLAS_STATUS_SUCCESS;                                                                            \
  }                                                                                                          \
  cublasStatus_t name##SetAttribute(name##_t object, Attribute attribute, const void* value, size_t bytes) { \
    return setAttribute(object, attribute, value, bytes);                                                    \
  }                                                                                                          \
  cublasStatus_t name##GetAttribute(name##_t object, Attribute attribute, void* value, size_t bytes,         \
                                    size_t* written) {                                                       \
    return getAttribute(object, attribute, value, bytes, written);                                           \
  }
OBJECT(cublasLtMatmulDesc, cublasLtMatmulDescAttributes_t)
OBJECT(cublasLtMatrixLayout, cublasLtMatrixLayoutAttribute_t)
OBJECT(cublasLtMatmulPreference, cublasLtMatmulPreferenceAttributes_t)

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int* found) {
  VULCU_BLAS_NEEDS(preference != nullptr && wanted > 0 && results != nullptr && found != nullptr);
  *found = 0;
  const Matmul matmul{operation, a, b, c, d};
  if (const cublasStatus_t status = matmul.check()) return status;
  // An empty product has its types checked, and launches nothing.
  const cuDoubleComplex zero{};
  Product none = matmul.productOf(&zero, nullptr, nullptr, &zero, nullptr, nullptr);
  none.batch = 0;
  cublasContext context;
  if (const cublasStatus_t status = multiply(&context, none)) return status;
  results[(*found)++] = {.state = CUBLAS_STATUS_SUCCESS, .wavesCount = 1};
  return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmul(cublasLtHandle_t handle, cublasLtMatmulDesc_t operation, const void* alpha,
                              const void* a, cublasLtMatrixLayout_t aLayout, const void* b,
                              cublasLtMatrixLayout_t bLayout, const void* beta, const void* c,
                              cublasLtMatrixLayout_t cLayout, void* d, cublasLtMatrixLayout_t dLayout,
                              const cublasLtMatmulAlgo_t* /*algorithm*/, void* workspace,
                              size_t workspaceBytes, cudaStream_t stream) {
  VULCU_BLAS_NEEDS(alpha != nullptr && beta != nullptr && d != nullptr);
  const Matmul matmul{operation, aLayout, bLayout, cLayout, dLayout};
  if (const cublasStatus_t status = matmul.check()) return status;
  const bool isUsable = workspace != nullptr && reinterpret_cast<size_t>(workspace) % kPackBytes == 0;
  cublasContext context{stream,
                        {workspace, isUsable ? workspaceBytes : 0},
                        static_cast<cublasPointerMode_t>(operation->pointerMode)};
  const Product product = matmul.productOf(alpha, a, b, beta, c, d);
  if (matmul.has(CUBLASLT_EPILOGUE_BIAS) && operation->bias == nullptr) return CUBLAS_STATUS_INVALID_VALUE;
  if (matmul.has(CUBLASLT_EPILOGUE_GELU_AUX)) {
    if (operation->aux == nullptr || operation->auxLeading < product.m) return CUBLAS_STATUS_INVALID_VALUE;
    Product before = product;
    before.d = byColumns(operation->aux, operation->auxLeading, operation->auxStride);
    before.activation = Activation::kNone;
    if (const cublasStatus_t status = multiply(&context, before)) return status;
  }
  return multiply(&context, product);
}
