/* The library's own declarations of cuBLAS against the real header and the real library. */
#include <cublas_v2.h>
#include <dlfcn.h>

#include "backends/cuda/gemm/cublas_api.h"
#include "support/testing.h"

#define assert_same(name) assert_int_equal(WEFT_##name, name)

TEST(the_constants_are_those_of_the_header) {
  assert_int_equal(WEFT_CUBLAS_SUCCESS, CUBLAS_STATUS_SUCCESS);
  assert_int_equal(WEFT_CUBLAS_ALLOC_FAILED, CUBLAS_STATUS_ALLOC_FAILED);
  assert_int_equal(WEFT_CUBLAS_NOT_SUPPORTED, CUBLAS_STATUS_NOT_SUPPORTED);
  assert_same(CUBLAS_OP_N), assert_same(CUBLAS_OP_T), assert_same(CUBLAS_OP_C);
  assert_same(CUBLAS_GEMM_DEFAULT), assert_same(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION);
  assert_same(CUBLAS_COMPUTE_32F), assert_same(CUBLAS_COMPUTE_32F_PEDANTIC);
  assert_same(CUBLAS_COMPUTE_64F), assert_same(CUBLAS_COMPUTE_64F_PEDANTIC);
  assert_same(CUDA_R_16F), assert_same(CUDA_R_16BF), assert_same(CUDA_R_32F);
  assert_same(CUDA_R_64F), assert_same(CUDA_C_32F), assert_same(CUDA_C_64F);
}

TEST(the_library_has_each_function) {
  static const char *const names[] = {WEFT_CUBLAS_SYMBOLS};
  void *library = dlopen(LIBRARY, RTLD_LAZY | RTLD_LOCAL);
  assert_non_null(library);
  for (int f = 0; f < COUNT_OF(names); f++) assert_non_null(dlsym(library, names[f]));
}

RUN_TESTS(cmocka_unit_test(the_constants_are_those_of_the_header),
          cmocka_unit_test(the_library_has_each_function))
