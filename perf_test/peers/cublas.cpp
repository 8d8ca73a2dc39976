// cuBLAS's batched GEMM, by strides or by pointers, with the quickest settings that keep to Weft's
// policy.
#include <cublas_v2.h>
#include <dlfcn.h>

#include <memory>
#include <stdexcept>

#include <map>
#include "perf_test/peers/contestant.hpp"

namespace {

constexpr int64_t workspace_bytes = 32 << 20;  // what its manual asks for on Hopper

// C++ has overloads of these two, so the assertions pick them out.
using by_strides = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int,
                                      int, int, const void *, const void *, cudaDataType, int,
                                      long long, const void *, cudaDataType, int, long long,
                                      const void *, void *, cudaDataType, int, long long, int,
                                      cublasComputeType_t, cublasGemmAlgo_t);
using by_pointers = cublasStatus_t (*)(cublasHandle_t, cublasOperation_t, cublasOperation_t, int,
                                       int, int, const void *, const void *const *, cudaDataType,
                                       int, const void *const *, cudaDataType, int, const void *,
                                       void *const *, cudaDataType, int, int, cublasComputeType_t,
                                       cublasGemmAlgo_t);
static_assert(sizeof(static_cast<by_strides>(cublasGemmStridedBatchedEx)) == sizeof(by_strides));
static_assert(sizeof(static_cast<by_pointers>(cublasGemmBatchedEx)) == sizeof(by_pointers));

#define CALL(library, name) reinterpret_cast<decltype(&(name))>(dlsym(library, #name))

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) {
    throw std::runtime_error("cuBLAS failed with status " + std::to_string(status));
  }
}

cudaDataType type_of(weft_dtype dtype) {
  static const std::map<weft_dtype, cudaDataType> types = {
      {WEFT_F16, CUDA_R_16F}, {WEFT_BF16, CUDA_R_16BF}, {WEFT_F32, CUDA_R_32F},
      {WEFT_F64, CUDA_R_64F}, {WEFT_CF32, CUDA_C_32F},  {WEFT_CF64, CUDA_C_64F},
      {WEFT_I8, CUDA_R_8I},   {WEFT_I32, CUDA_R_32I}};
  return types.at(dtype);
}

cublasOperation_t operation_of(char trans) {
  return trans == 'N' ? CUBLAS_OP_N : trans == 'T' ? CUBLAS_OP_T : CUBLAS_OP_C;
}

cublasComputeType_t compute_type_of(const gemm_case &shape) {
  if (shape.dtype == WEFT_I8) return CUBLAS_COMPUTE_32I;
  if (shape.dtype == WEFT_F64 || shape.dtype == WEFT_CF64) return CUBLAS_COMPUTE_64F;
  const bool rounds =
      dtype_is_single(shape.dtype) && shape.settings.find("tf32") != std::string::npos;
  return rounds ? CUBLAS_COMPUTE_32F_FAST_TF32 : CUBLAS_COMPUTE_32F;
}

// A real number in any of the types that cuBLAS takes scalars in.
union scalar {
  double wide[2];
  float single[2];
  int32_t whole;
};

scalar scalar_of(cublasComputeType_t compute_type, double value) {
  scalar x = {{value, 0}};
  if (compute_type == CUBLAS_COMPUTE_32I) {
    x.whole = static_cast<int32_t>(value);
  } else if (compute_type != CUBLAS_COMPUTE_64F) {
    x.single[0] = static_cast<float>(value), x.single[1] = 0;
  }
  return x;
}

std::function<cublasStatus_t()> product_call(void *library, cublasHandle_t handle,
                                             const gemm_case &shape, const gemm_operands &data) {
  const cublasComputeType_t compute_type = compute_type_of(shape);
  const scalar alpha = scalar_of(compute_type, 1), beta = scalar_of(compute_type, shape.beta);
  const cublasOperation_t transa = operation_of(shape.transa), transb = operation_of(shape.transb);
  const cudaDataType type = type_of(shape.dtype), c_type = type_of(shape.c_dtype);
  const int count = static_cast<int>(shape.count);
  if (shape.pointers) {
    const auto gemm = reinterpret_cast<by_pointers>(dlsym(library, "cublasGemmBatchedEx"));
    return [=, &shape, a = data.pointers_on_device(data.a), b = data.pointers_on_device(data.b),
            c = data.pointers_on_device(data.c)] {
      return gemm(handle, transa, transb, shape.m, shape.n, shape.k, &alpha,
                  static_cast<void **>(a.get()), type, shape.a().leading,
                  static_cast<void **>(b.get()), type, shape.b().leading, &beta,
                  static_cast<void **>(c.get()), c_type, shape.c().leading, count, compute_type,
                  CUBLAS_GEMM_DEFAULT);
    };
  }
  const auto gemm = reinterpret_cast<by_strides>(dlsym(library, "cublasGemmStridedBatchedEx"));
  return [=, &shape, &data] {
    return gemm(handle, transa, transb, shape.m, shape.n, shape.k, &alpha, data.a.data, type,
                shape.a().leading, data.a.strides[0], data.b.data, type, shape.b().leading,
                data.b.strides[0], &beta, data.c.data, c_type, shape.c().leading, data.c.strides[0],
                count, compute_type, CUBLAS_GEMM_DEFAULT);
  };
}

product prepare(void *library, const gemm_case &shape, const gemm_operands &data) {
  cublasHandle_t handle = nullptr;
  check(CALL(library, cublasCreate_v2)(&handle));
  const std::shared_ptr<cublasContext> owner(handle, CALL(library, cublasDestroy_v2));
  const std::shared_ptr<void> workspace = data.scratch(workspace_bytes);
  check(CALL(library, cublasSetStream_v2)(
      handle, static_cast<cudaStream_t>(weft_space_stream(data.space()))));
  check(CALL(library, cublasSetWorkspace_v2)(handle, workspace.get(), workspace_bytes));
  check(CALL(library, cublasSetMathMode)(handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));

  // It takes int8 only in some shapes and alignments, and says so when it is tried.
  const std::function<cublasStatus_t()> multiply = product_call(library, handle, shape, data);
  if (shape.dtype == WEFT_I8 && multiply() != CUBLAS_STATUS_SUCCESS) return {};
  return [multiply, owner, workspace] { check(multiply()); };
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
