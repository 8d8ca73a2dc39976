/* What the contestants of weft-kernel-bench work on, and the contestants. Those by_weft_ are
   compiled with no -march flag, and those by_hand_ with -O3 -march=native. */
#ifndef WEFT_PERF_TEST_SUITES_KERNEL_OPERANDS_H
#define WEFT_PERF_TEST_SUITES_KERNEL_OPERANDS_H

#include <weft/weft.h>

typedef struct {
  double alpha;
  const double *x;
  double *y, *out;
  int64_t count, width; /* a grid has count / width rows */
} kernel_operands;

/* The spectral-element cases have `width` points along an edge. x holds D, and then from
   ELEMENTS_START six factors and a value for each point. */
enum { ELEMENTS_START = 64 };
static inline int64_t element_count(const kernel_operands *a) {
  return (a->count - ELEMENTS_START) / (7 * a->width * a->width * a->width);
}

static const double interleaved_alphas[] = {2, -3, 5, -7, 11, -13, 17, -19};

typedef weft_status kernel_contestant(weft_space *space, const kernel_operands *a);

#ifdef __cplusplus
extern "C" {
#endif
kernel_contestant by_weft_axpy, by_weft_stencil, by_weft_view_stencil, by_weft_dot,
    by_weft_row_dots, by_weft_largest, by_weft_running_sum, by_weft_nothing, by_weft_warp_sum,
    by_weft_sum_f64, by_weft_sum_f32;
kernel_contestant by_hand_axpy, by_hand_stencil, by_hand_dot, by_hand_row_dots, by_hand_largest,
    by_hand_running_sum, by_hand_nothing, by_hand_warp_sum;
kernel_contestant by_weft_stiffness, by_weft_stiffness_by_gemm, by_weft_products,
    by_weft_constant_products, by_weft_links_by_gemm, by_weft_links_by_mul,
    by_weft_links_by_mul_plain, by_weft_links_by_mul_add, by_weft_link_vectors,
    by_weft_interleaved_dots, by_weft_interleaved_axpys;
kernel_contestant by_hand_stiffness, by_hand_products, by_hand_links, by_hand_link_vectors,
    by_hand_interleaved_dots, by_hand_interleaved_axpys;
kernel_contestant by_cub_sum_f64, by_cub_sum_f32;
#ifdef __cplusplus
}
#endif

#endif
