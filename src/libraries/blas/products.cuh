#pragma once

#include "handle.cuh"

namespace vulcu::libraries {

// d = activation(alpha a b + beta c + bias), whose operations have been applied and whose sizes have been
// checked.
struct Product {
  Matrix a, b, c, d, bias;
  Index m, n, k, batch;
  const void *alpha, *beta;
  cudaDataType input, output, scale;
  Activation activation = Activation::kNone;
  Triangle triangle = Triangle::kBoth;
};

inline bool isTriangle(cublasFillMode_t uplo) {
  return uplo == CUBLAS_FILL_MODE_LOWER || uplo == CUBLAS_FILL_MODE_UPPER;
}

cublasStatus_t multiply(cublasHandle_t handle, Product product);

// The type of alpha and beta. If the input cannot be computed in that way, it is one that `multiply` refuses.
cudaDataType scaleTypeOf(cublasComputeType_t compute, cudaDataType input);

}  // namespace vulcu::libraries
