/* The few names of cuBLAS that Weft uses, so that building needs none of cuBLAS's files. Its
   enumerations are all ints. unit_test/cuda/cublas_names.c checks these against cuBLAS's header. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_CUBLAS_API_H
#define WEFT_BACKENDS_CUDA_GEMM_CUBLAS_API_H

#include <cuda_runtime_api.h>

enum { WEFT_CUBLAS_SUCCESS = 0, WEFT_CUBLAS_ALLOC_FAILED = 3, WEFT_CUBLAS_NOT_SUPPORTED = 15 };
enum { WEFT_CUBLAS_OP_N = 0, WEFT_CUBLAS_OP_T = 1, WEFT_CUBLAS_OP_C = 2 };
enum { WEFT_CUBLAS_GEMM_DEFAULT = -1 };
enum { WEFT_CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION = 16 };

enum {
  WEFT_CUBLAS_COMPUTE_32F = 68,
  WEFT_CUBLAS_COMPUTE_32F_PEDANTIC = 69,
  WEFT_CUBLAS_COMPUTE_64F = 70,
  WEFT_CUBLAS_COMPUTE_64F_PEDANTIC = 71
};

enum {
  WEFT_CUDA_R_32F = 0,
  WEFT_CUDA_R_64F = 1,
  WEFT_CUDA_R_16F = 2,
  WEFT_CUDA_C_32F = 4,
  WEFT_CUDA_C_64F = 5,
  WEFT_CUDA_R_16BF = 14
};

struct cublasContext;

typedef struct {
  int (*create)(struct cublasContext **handle);
  int (*destroy)(struct cublasContext *handle);
  int (*set_stream)(struct cublasContext *handle, cudaStream_t stream);
  int (*set_workspace)(struct cublasContext *handle, void *workspace, size_t bytes);
  int (*set_math_mode)(struct cublasContext *handle, int mode);
  const char *(*status_string)(int status);
  int (*gemm)(struct cublasContext *handle, int a_operation, int b_operation, int m, int n, int k,
              const void *alpha, const void *a, int a_type, int a_leading, long long a_stride,
              const void *b, int b_type, int b_leading, long long b_stride, const void *beta,
              void *c, int c_type, int c_leading, long long c_stride, int count, int compute_type,
              int algorithm);
  int (*gemm_by_pointers)(struct cublasContext *handle, int a_operation, int b_operation, int m,
                          int n, int k, const void *alpha, const void *const *a, int a_type,
                          int a_leading, const void *const *b, int b_type, int b_leading,
                          const void *beta, void *const *c, int c_type, int c_leading, int count,
                          int compute_type, int algorithm);
} weft_cublas_api;

/* The symbols of weft_cublas_api's functions, in the order of its fields. */
#define WEFT_CUBLAS_SYMBOLS                                                             \
  "cublasCreate_v2", "cublasDestroy_v2", "cublasSetStream_v2", "cublasSetWorkspace_v2", \
      "cublasSetMathMode", "cublasGetStatusString", "cublasGemmStridedBatchedEx",       \
      "cublasGemmBatchedEx"

#endif
