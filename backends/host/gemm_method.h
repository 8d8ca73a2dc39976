/* A method: how one thread multiplies a run of matrices of one shape. gemm_choose.c picks the path
   and cuts the shape into tiles; gemm_paths.c has the loops that call the kernels. */
#ifndef WEFT_BACKENDS_HOST_GEMM_METHOD_H
#define WEFT_BACKENDS_HOST_GEMM_METHOD_H

#include "backends/host/gemm_kernels.h"
#include "backends/host/host.h"
#include "core/scalar.h"

/* `count` pieces of `size`, then `rest` more of size - 1. Even pieces avoid a last one so thin that
   it waits on the latency of its FMAs. */
typedef struct {
  int64_t size, count, rest;
} weft_cut;

static inline weft_cut weft_cut_evenly(int64_t total, int64_t most) {
  if (total <= most) return (weft_cut){total, 1, 0};
  const int64_t pieces = divide_up(total, most), size = divide_up(total, pieces);
  const int64_t rest = size * pieces - total;
  return (weft_cut){size, pieces - rest, rest};
}

typedef struct weft_gemm_method weft_gemm_method;

/* Multiplies `count` matrices, at least one, `step` apart. */
typedef void (*weft_gemm_loop)(const weft_gemm_method *method, const weft_gemm_pass *pass,
                               const char *a, const char *b, char *c, int64_t count);

struct weft_gemm_method {
  weft_tile_job job; /* how the tiles find the unpacked operands */
  weft_gemm_loop loop;
  const weft_gemm_kernels *kernels;
  weft_gemm_axis m, n, k;
  weft_gemm_offsets step;
  weft_gemm_path path;
  bool staged;    /* C has no unit stride, and is copied through the workspace */
  bool streaming; /* the operands come from memory, so the loop prefetches */
  int64_t workspace_bytes;

  weft_tile whole;     /* the tile that covers C, if one does */
  weft_cut strips;     /* of m: in vectors, or in rows if interleaved */
  weft_cut panels[2];  /* of n, for strips of each of the two sizes */
  int64_t chunk;       /* matrices that are taken through every tile together */
  int64_t block_rows, block_columns; /* of the blocked path */

  weft_register_kernel in_registers;
  int64_t registerful, register_tail; /* matrices in the registers, and left to the tiles at the end */
  weft_register_job register_job;
};

enum {
  WEFT_STAGE_BYTES = 256 << 10, /* of C at a time, when it is staged */
  WEFT_STAGE_ROWS = 128
};

/* `along` is the batch's innermost axis; `footprint` is the bytes that one thread will go through. */
void weft_gemm_choose(const weft_host *host, const weft_gemm_shape *shape,
                      const weft_gemm_axis *along, double footprint, weft_gemm_method *method);

/* Cuts a copy of a method into tiles anew, for a part of the matrix that it was chosen for. The path
   stays, and needs no more workspace than before. */
void weft_gemm_resize(weft_gemm_method *method, int64_t rows, int64_t columns);

/* The bytes between the columns of a packed block of B, or of a staged C. */
static inline int64_t weft_gemm_padded_column(const weft_gemm_kernels *kernels, int64_t length) {
  /* An odd number of cache lines, so that neighbouring columns fall in different sets. */
  return round_up(length << kernels->size_shift, WEFT_CACHE_LINE) | WEFT_CACHE_LINE;
}

void weft_gemm_one_tile(const weft_gemm_method *method, const weft_gemm_pass *pass, const char *a,
                        const char *b, char *c, int64_t count);
void weft_gemm_in_registers(const weft_gemm_method *method, const weft_gemm_pass *pass,
                            const char *a, const char *b, char *c, int64_t count);
void weft_gemm_in_strips(const weft_gemm_method *method, const weft_gemm_pass *pass, const char *a,
                         const char *b, char *c, int64_t count);
void weft_gemm_in_lanes(const weft_gemm_method *method, const weft_gemm_pass *pass, const char *a,
                        const char *b, char *c, int64_t count);
void weft_gemm_in_blocks(const weft_gemm_method *method, const weft_gemm_pass *pass, const char *a,
                         const char *b, char *c, int64_t count);
void weft_gemm_staged(const weft_gemm_method *method, const weft_gemm_pass *pass, const char *a,
                      const char *b, char *c, int64_t count);
void weft_gemm_scale(const weft_gemm_method *method, const weft_gemm_pass *pass, const char *a,
                     const char *b, char *c, int64_t count);

WEFT_INLINE void weft_set_factor(const weft_gemm_shape *shape, const weft_scalar *scalar,
                                 weft_factor *factor) {
  weft_number x = weft_scalar_value(scalar);
  if (x.im == 0 && (x.re == 1 || x.re == 0)) {
    factor->kind = x.re == 1 ? WEFT_FACTOR_ONE : WEFT_FACTOR_ZERO;
    return;
  }
  if (shape->conjugate_scalars) x.im = -x.im;
  if (dtype_part(shape->dtype) == WEFT_F32) {
    x.re = factor->value.f32[0] = (float)x.re;
    x.im = factor->value.f32[1] = (float)x.im;
  } else {
    factor->value.f64[0] = x.re;
    factor->value.f64[1] = x.im;
  }
  factor->kind = x.re == 0 ? WEFT_FACTOR_ZERO : WEFT_FACTOR_REAL;
  if (x.im != 0) factor->kind = WEFT_FACTOR_COMPLEX;
}

WEFT_INLINE void weft_set_ending(weft_gemm_pass *pass) {
  const bool plain = pass->alpha.kind == WEFT_FACTOR_ONE && !pass->conjugate_a && !pass->conjugate_b;
  pass->ending = WEFT_ENDING_GENERAL;
  if (plain && pass->beta.kind == WEFT_FACTOR_ONE) pass->ending = WEFT_ENDING_ADD;
  if (plain && pass->beta.kind == WEFT_FACTOR_ZERO) pass->ending = WEFT_ENDING_ASSIGN;
}

WEFT_INLINE void weft_start_pass(const weft_gemm_shape *shape, const weft_scalar *alpha,
                                 const weft_scalar *beta, weft_gemm_pass *pass) {
  weft_set_factor(shape, alpha, &pass->alpha);
  weft_set_factor(shape, beta, &pass->beta);
  pass->conjugate_a = shape->conjugate_a;
  pass->conjugate_b = shape->conjugate_b;
  pass->workspace = NULL;
  weft_set_ending(pass);
}

WEFT_INLINE void weft_gemm_apply(const weft_gemm_method *method, const weft_gemm_pass *pass,
                                 weft_gemm_place at, int64_t count) {
  const weft_gemm_loop loop = pass->alpha.kind == WEFT_FACTOR_ZERO ? weft_gemm_scale : method->loop;
  loop(method, pass, at.a, at.b, at.c, count);
}

/* A rough count of the cycles that one matrix takes, for sharing out work. */
static inline double weft_gemm_cycles(const weft_gemm_shape *shape) {
  const double m = (double)shape->m.extent, n = (double)shape->n.extent;
  const double k = (double)shape->k.extent, size = (double)dtype_size(shape->dtype);
  const double fma_bytes_per_cycle = dtype_is_complex(shape->dtype) ? 32 : 64;
  const double moved_bytes_per_cycle = 32;
  return size * (m * n * k / fma_bytes_per_cycle + (m * n + (m + n) * k) / moved_bytes_per_cycle);
}

static inline double weft_gemm_bytes(const weft_gemm_shape *shape) {
  const double m = (double)shape->m.extent, n = (double)shape->n.extent;
  return (double)dtype_size(shape->dtype) * (m * n + (m + n) * (double)shape->k.extent);
}

void weft_gemm_describe_method(const weft_gemm_method *method, weft_gemm_info *info);

/* The grouped half of weft_host_gemm. */
weft_status weft_host_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, void **state);
weft_status weft_host_run_grouped(const char *operation, const void *state,
                                  const weft_gemm_list *list);
void weft_host_describe_grouped(const void *state, int64_t member, weft_gemm_info *info);

#endif
