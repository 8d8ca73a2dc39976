/* The library's own kernels, which are written in the kernel language in blas/kernels/. Their host
   loops are compiled once for any build, and a device's back end adds its entries in this order. */
#ifndef WEFT_BLAS_OWN_KERNELS_H
#define WEFT_BLAS_OWN_KERNELS_H

#include "core/space/space.h"

/* A family's kernels are in the order of their types: f32, f64, cf32, cf64, or by size. */
#define WEFT_OF_FOUR_TYPES(each, name) \
  each(name##_f32) each(name##_f64) each(name##_cf32) each(name##_cf64)
#define WEFT_ARITHMETIC_KERNELS(each)       \
  WEFT_OF_FOUR_TYPES(each, weft_arithmetic) \
  each(weft_integers_8) each(weft_integers_16) each(weft_integers_32) each(weft_integers_64)
#define WEFT_FUNCTION_KERNELS(each) WEFT_OF_FOUR_TYPES(each, weft_functions)
#define WEFT_UPDATE_KERNELS(each) WEFT_OF_FOUR_TYPES(each, weft_updates)
#define WEFT_FOLD_KERNELS(each)                                               \
  WEFT_OF_FOUR_TYPES(each, weft_fold_alone)                                   \
  each(weft_fold_alone_integers) WEFT_OF_FOUR_TYPES(each, weft_fold_by_warps) \
      each(weft_fold_by_warps_integers)
#define WEFT_SOLVE_KERNELS(each) \
  WEFT_OF_FOUR_TYPES(each, weft_solve_by_rows) WEFT_OF_FOUR_TYPES(each, weft_solve_by_columns)
#define WEFT_OWN_KERNELS(each)  \
  WEFT_ARITHMETIC_KERNELS(each) \
  WEFT_FUNCTION_KERNELS(each)   \
  WEFT_UPDATE_KERNELS(each) WEFT_FOLD_KERNELS(each) WEFT_SOLVE_KERNELS(each) each(weft_sum_exactly)

#define WEFT_OWN_NUMBER(name) name##_number,
typedef enum { WEFT_OWN_KERNELS(WEFT_OWN_NUMBER) WEFT_OWN_KERNEL_COUNT } weft_own;

/* For the file that includes a kernel's header. */
#define WEFT_EXPORT_KERNEL(name) \
  const weft_kernel *name##_for_host(void) { return name##_weft_kernel(); }
#define WEFT_DECLARE_KERNEL(name) const weft_kernel *name##_for_host(void);
WEFT_OWN_KERNELS(WEFT_DECLARE_KERNEL)

/* The kernel for this space, under the operation's name. An index costs about `cycles` on a CPU. */
weft_kernel weft_own_kernel(const char *operation, const weft_space *space, weft_own which,
                            double cycles);

/* Puts the host's vector version of a loop in its place, if there is one for these arguments. That
   takes the same indices, and gives the same bits. */
bool weft_use_vector_version(const weft_space *space, weft_own which, const void *arguments,
                             weft_kernel *kernel);

#endif
