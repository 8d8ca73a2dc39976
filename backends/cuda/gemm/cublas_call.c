/* Which products go to cuBLAS, and how they are described to it. */
#include <limits.h>

#include "backends/cuda/gemm/cublas.h"
#include "backends/cuda/gemm/cublas_api.h"

enum {
  /* Up to a side of 64, a matrix is one tile of Weft's own kernels, and crosses memory once. */
  USUAL_CROSSOVER = 65,
  /* To fill the device alone, a call needs the work of this many products at the crossover. */
  PRODUCTS_TO_FILL = 512
};

/* `least_products` is how many products at the crossover each of these must be worth. */
static bool is_wanted(const weft_space *space, const weft_gemm_shape *shape,
                      double least_products) {
  const int setting = weft_setting(space, WEFT_KEY_GEMM_CUBLAS);
  const double least = setting ? setting - 1 : USUAL_CROSSOVER;
  const double k = (double)shape->k.extent;
  return weft_setting(space, WEFT_KEY_MATH) == WEFT_MATH_AUTO &&
         weft_setting(space, WEFT_KEY_PRECISION) == WEFT_PRECISION_FULL &&
         !weft_setting(space, WEFT_KEY_REPRODUCIBLE) && shape->recipe.format != WEFT_FORMAT_INT8 &&
         least > 0 && (k >= least || (double)min_i64(shape->m.extent, shape->n.extent) >= least) &&
         (double)shape->m.extent * (double)shape->n.extent * k >=
             least * least * least * least_products;
}

/* The leading dimension of a column-major matrix with these extents and steps, or 0 if cuBLAS
   cannot take the matrix. */
static int leading_dimension(int64_t rows, int64_t row_step, int64_t columns, int64_t column_step,
                             int64_t size) {
  const int64_t leading = columns > 1 ? column_step / size : rows;
  return row_step == size && leading >= rows && leading <= INT_MAX && columns <= INT_MAX
             ? (int)leading
             : 0;
}

/* cuBLAS conjugates only what it also transposes. */
static void describe_input(int64_t rows, int64_t row_step, int64_t columns, int64_t column_step,
                           int64_t size, bool conjugated, int *operation, int *leading) {
  *operation = WEFT_CUBLAS_OP_N;
  *leading = conjugated ? 0 : leading_dimension(rows, row_step, columns, column_step, size);
  if (*leading) return;
  *operation = conjugated ? WEFT_CUBLAS_OP_C : WEFT_CUBLAS_OP_T;
  /* NOLINTNEXTLINE(readability-suspicious-call-argument): it is the transpose */
  *leading = leading_dimension(columns, column_step, rows, row_step, size);
}

weft_cublas_call weft_cublas_call_for(const weft_space *space, const weft_gemm_shape *shape,
                                      weft_gemm_axis along, bool is_one_of_many) {
  weft_cublas_call call = {.recipe = shape->recipe, .conjugate_scalars = shape->conjugate_scalars};
  const bool may_not_fill = is_one_of_many && along.extent < PRODUCTS_TO_FILL;
  if (!is_wanted(space, shape, may_not_fill ? PRODUCTS_TO_FILL / (double)along.extent : 1))
    return call;
  const weft_gemm_axis m = shape->m, n = shape->n, k = shape->k;
  const int64_t size = dtype_size(shape->recipe.a), c_size = dtype_size(shape->recipe.c);
  if (size == 0 || c_size == 0) __builtin_unreachable(); /* the types are checked */
  describe_input(m.extent, m.step.a, k.extent, k.step.a, size, shape->conjugate_a,
                 &call.operations[0], &call.leading[0]);
  describe_input(k.extent, k.step.b, n.extent, n.step.b, size, shape->conjugate_b,
                 &call.operations[1], &call.leading[1]);
  call.leading[2] = leading_dimension(m.extent, m.step.c, n.extent, n.step.c, c_size);
  if (!call.leading[0] || !call.leading[1] || !call.leading[2] || along.extent > INT_MAX ||
      along.step.a < 0 || along.step.b < 0) {
    return call;
  }
  call.m = (int)m.extent, call.n = (int)n.extent, call.k = (int)k.extent;
  call.strides[0] = along.step.a / size;
  call.strides[1] = along.step.b / size;
  call.strides[2] = along.step.c / c_size;
  call.count = (int)along.extent;
  return call;
}

/* cuBLAS cannot look at the pointers in an array before it picks a kernel. So its manual asks that
   they be aligned to 16 bytes if k is a multiple of 8, and to 4 if k is even. */
uintptr_t weft_cublas_alignment_mask(const weft_cublas_call *call, int operand, bool in_array) {
  const int64_t size = dtype_size(operand == WEFT_OPERAND_C ? call->recipe.c : call->recipe.a);
  const int64_t by_depth = call->k % 8 == 0 ? 16 : call->k % 2 == 0 ? 4 : 1;
  return (uintptr_t)max_i64(size, in_array ? by_depth : 1) - 1;
}
