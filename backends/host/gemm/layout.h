/* What choosing a path (choose.c) and cutting it into tiles (layout.c) share. */
#ifndef WEFT_BACKENDS_HOST_GEMM_LAYOUT_H
#define WEFT_BACKENDS_HOST_GEMM_LAYOUT_H

#include "backends/host/gemm/method.h"

/* Fills in the rest of a method whose shape, kernels and path are set. */
void weft_gemm_lay_out(weft_gemm_method *method);

/* The workspace of the packed path, for this shape or any part of it. */
int64_t weft_gemm_packed_bytes(const weft_gemm_method *method);

/* Eighths of a cycle for one matrix in tiles, roughly, with any packing of A. */
int64_t weft_gemm_cost_in_tiles(const weft_gemm_method *method);

bool weft_gemm_has_dense_kernel(const weft_gemm_method *method);

/* Whether the registers path can run the method's shape, whether it should, and laying it out. */
bool weft_gemm_fits_registers(const weft_gemm_method *method);
bool weft_gemm_prefers_registers(const weft_gemm_method *method, int64_t count);
void weft_gemm_lay_out_registers(weft_gemm_method *method);

static inline int64_t element_bytes(const weft_gemm_method *method) {
  return (int64_t)1 << method->kernels->size_shift;
}

static inline int64_t lanes(const weft_gemm_method *method) {
  return (int64_t)1 << method->kernels->lanes_shift;
}

static inline int64_t vector_bytes(const weft_gemm_method *method) {
  return element_bytes(method) * lanes(method);
}

static inline int64_t matrix_bytes(const weft_gemm_method *method) {
  const int64_t m = method->m.extent, n = method->n.extent, k = method->k.extent;
  if ((m | n | k) >> 24) return WEFT_SIZE_LIMIT;
  return (m * n + (m + n) * k) * element_bytes(method);
}

static inline weft_tile small_kernel(const weft_gemm_kernels *kernels,
                                     const weft_gemm_method *method) {
  const uint64_t m = (uint64_t)method->m.extent - 1, k = (uint64_t)method->k.extent - 1;
  return m < WEFT_SMALL_SIDE && k < WEFT_SMALL_SIDE ? kernels->small[m][k] : NULL;
}

/* A kernel that holds all of A, once its columns are contiguous; or NULL. */
static inline weft_tile holding_kernel(const weft_gemm_kernels *kernels,
                                       const weft_gemm_method *method) {
  weft_tile small = small_kernel(kernels, method);
  const uint64_t v = (uint64_t)(method->m.extent - 1) >> kernels->lanes_shift;
  const uint64_t k = (uint64_t)method->k.extent - 1;
  if (small || v > 1 || k >= WEFT_SHALLOW_DEPTH) return small;
  /* Long sums wait on their latency, unless B is dense and so several columns go at once. A tile
     catches up sooner if it needs no masks. */
  const int64_t size = element_bytes(method);
  const bool is_unmasked = method->m.extent == 1 << kernels->lanes_shift;
  const bool is_long = k >= WEFT_SMALL_SIDE - (is_unmasked ? 2 : 0);
  if (is_long && method->n.step.b != method->k.extent * size) return NULL;
  return k == 0 || method->k.step.b == size ? kernels->shallow[v][k] : NULL;
}

WEFT_INLINE void describe_operands(weft_gemm_method *method) {
  weft_tile_job *job = &method->job;
  job->depth = method->k.extent;
  job->rows = method->m.extent;
  job->a_depth = method->k.step.a;
  job->b_depth = method->k.step.b;
  job->b_column = method->n.step.b;
  job->c_column = method->n.step.c;
  job->a_row = method->m.step.a;
  job->c_row = method->m.step.c;
  job->step = method->step;
  job->prefetch = NULL;
  job->span = 0;
}

#endif
