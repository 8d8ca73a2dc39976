// cuBLAS's strided batched GEMM, with the quickest settings that keep to Weft's default policy.
#include <cublas_v2.h>
#include <dlfcn.h>

#include <complex>
#include <memory>
#include <stdexcept>

#include "contestant.hpp"

namespace {

constexpr int64_t workspace_bytes = 32 << 20;  // what its manual asks for on Hopper

// C++ has an overload of this one.
using batched_gemm = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int,
                                        int, int, const void *, const void *, cudaDataType, int,
                                        long long, const void *, cudaDataType, int, long long,
                                        const void *, void *, cudaDataType, int, long long, int,
                                        cublasComputeType_t, cublasGemmAlgo_t);
static_assert(sizeof(static_cast<batched_gemm>(cublasGemmStridedBatchedEx)) ==
              sizeof(batched_gemm));

#define CALL(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
  }
}

cudaDataType type_of(weft_dtype dtype) {
  static const cudaDataType types[] = {CUDA_R_16F, CUDA_R_16BF, CUDA_R_32F,
                                       CUDA_R_64F, CUDA_C_32F,  CUDA_C_64F};
  return types[dtype - WEFT_F16];
}

cublasOperation_t operation_of(char trans) {
  return trans == 'N' ? CUBLAS_OP_N : trans == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

product prepare(void *library, const gemm_case &shape, const gemm_operands &data) {
  if (shape.dtype == WEFT_I8) return {};
  cublasHandle_t handle = nullptr;
  check(CALL(library, cublasCreate_v2)(&handle));
  const std::shared_ptr<cublasContext> owner(handle, CALL(library, cublasDestroy_v2));
  const std::shared_ptr<void> workspace = data.scratch(workspace_bytes);
  check(CALL(library, cublasSetStream_v2)(
      handle, static_cast<cudaStream_t>(weft_space_stream(data.space()))));
  check(CALL(library, cublasSetWorkspace_v2)(handle, workspace.get(), workspace_bytes));
  check(CALL(library, cublasSetMathMode)(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));

  const auto gemm = reinterpret_cast<batched_gemm>(dlsym(library, "cublasGemmStridedBatchedEx"));
  const bool is_double = shape.dtype == WEFT_F64 || shape.dtype == WEFT_CF64;
  const cublasComputeType_t compute_type =
      is_double ? CUBLAS_COMPUTE_64F
      : shape.dtype >= WEFT_F32 && shape.settings.find("tf32") != std::string::npos
          ? CUBLAS_COMPUTE_32F_FAST_TF32
          : CUBLAS_COMPUTE_32F;
  return [gemm, is_double, compute_type, owner, workspace, &shape, &data] {
    const std::complex<double> wide[] = {1, shape.beta};
    const std::complex<float> single[] = {1, static_cast<float>(shape.beta)};
    const auto scalar = [&](int i) {
      return is_double ? static_cast<const void *>(wide + i) : single + i;
    };
    check(gemm(owner.get(), operation_of(shape.transa), operation_of(shape.transb), shape.m,
               shape.n, shape.k, scalar(0), data.a.data, type_of(shape.dtype), shape.a().leading,
               data.a.strides[0], data.b.data, type_of(shape.dtype), shape.b().leading,
               data.b.strides[0], scalar(1), data.c.data, type_of(shape.c_dtype), shape.c().leading,
               data.c.strides[0], static_cast<int>(shape.count), compute_type,
               CUBLAS_GEMM_DEFAULT));
  };
}

}  // namespace

std::vector<contestant> load_gpu_peers() {
  const std::string file = "libcublas.so." + std::to_string(CUBLAS_VER_MAJOR);
  void *library = dlopen(file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) return {};
  return {{"cublas", [=](const gemm_case &shape, const gemm_operands &data) {
             return prepare(library, shape, data);
           }}};
}
