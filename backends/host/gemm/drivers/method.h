/* A method: how one thread multiplies a run of matrices of one shape. Its driver cuts the products
   into pieces that a kernel can take. */
#ifndef WEFT_BACKENDS_HOST_GEMM_DRIVERS_METHOD_H
#define WEFT_BACKENDS_HOST_GEMM_DRIVERS_METHOD_H

#include "backends/host/gemm/kernels/cache.h"
#include "core/float_state.h"

typedef struct weft_gemm_method weft_gemm_method;

/* Multiplies `count` whole matrices, the method's `step` apart. */
typedef void weft_gemm_driver(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                              weft_gemm_place at, int64_t count);
weft_gemm_driver weft_gemm_in_strips, weft_gemm_in_blocks, weft_gemm_in_lanes, weft_gemm_converted,
    weft_gemm_scale;

struct weft_gemm_method {
  const weft_host *host;
  weft_gemm_driver *driver;
  weft_gemm_recipe recipe;
  weft_gemm_axis m, n, k; /* in a copy, m and n may be made shorter */
  weft_gemm_offsets step;
  /* The descriptor that does most of the work; the driver makes it smaller at the edges. Its k is 0
     if the sums are not made by FMAs. */
  weft_descriptor piece;
  int64_t workspace_bytes;           /* in whole cache lines */
  int64_t block_rows, block_columns; /* of the blocked and converted paths */
  int64_t chunk;                     /* matrices that are packed or converted together */
  bool packs_b;                      /* on the blocked path */
  bool uses_bf16_dot;                /* in place of FMAs, wherever it has their bits */
  bool is_planned;                   /* its kernels are generated without waiting for work */
};

static inline const weft_gemm_kernels *weft_kernels_of(const weft_gemm_method *method) {
  return method->host->isa.gemm[method->recipe.sum];
}

/* The piece, cut down to a method whose m or n has been made shorter. */
static inline weft_descriptor weft_piece_of(const weft_gemm_method *method) {
  weft_descriptor d = method->piece;
  d.m.extent = min_i64(d.m.extent, method->m.extent);
  d.n.extent = min_i64(d.n.extent, method->n.extent);
  return d;
}

/* Whether the piece is all of each product. */
static inline bool weft_is_one_piece(const weft_gemm_method *method) {
  const weft_descriptor *d = &method->piece;
  return method->driver == weft_gemm_in_strips && d->m.extent == method->m.extent &&
         d->n.extent == method->n.extent && d->k.extent == method->k.extent;
}

/* Sets the descriptor's kinds of scalar, and returns its generated kernel or NULL. A count of 0
   only looks. */
WEFT_INLINE weft_gemm_kernel *weft_gemm_kernel_for(const weft_gemm_method *method,
                                                   weft_descriptor *d,
                                                   const weft_gemm_epilogue *epilogue,
                                                   int64_t count) {
  d->alpha = epilogue->alpha.kind, d->beta = epilogue->beta.kind;
  return weft_find_kernel(method->host, d, (double)count * weft_cycles_of(d),
                          method->is_planned && count > 0);
}

/* Runs the descriptor on either kind of kernel. Returns the code if later calls like this one need
   only call that, with no epilogue; and otherwise NULL. */
WEFT_INLINE weft_gemm_code weft_gemm_multiply(const weft_gemm_method *method, weft_descriptor *d,
                                              const weft_gemm_epilogue *epilogue,
                                              weft_gemm_place at, int64_t count) {
  weft_gemm_kernel *kernel = weft_gemm_kernel_for(method, d, epilogue, count);
  if (!kernel) {
    weft_kernels_of(method)->multiply(d, epilogue, &at, count);
    return NULL;
  }
  const weft_runner *runner = weft_run_kernel(method->host, kernel, epilogue, &at, count);
  const bool reads_epilogue = d->alpha != WEFT_FACTOR_ONE || d->beta > WEFT_FACTOR_ONE;
  return runner && !runner->variant.packs && !reads_epilogue ? runner->code : NULL;
}

/* Reads the scalars. The epilogue has no workspace yet. */
void weft_gemm_start_epilogue(const weft_gemm_shape *shape, const weft_scalar *alpha,
                              const weft_scalar *beta, weft_gemm_epilogue *epilogue);

/* Makes the epilogue add to C, for the later blocks of a long k. */
void weft_gemm_continue_epilogue(const weft_gemm_method *method, weft_gemm_epilogue *epilogue);

WEFT_INLINE void weft_gemm_apply(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                                 weft_gemm_place at, int64_t count) {
  const bool only_scales = epilogue->alpha.kind == WEFT_FACTOR_ZERO || method->k.extent == 0;
  if (only_scales && epilogue->beta.kind == WEFT_FACTOR_ONE) return;
  (only_scales && method->recipe.native ? weft_gemm_scale : method->driver)(method, epilogue, at,
                                                                            count);
}

#endif
