/* A method: how one thread multiplies a run of matrices of one shape. choose.c picks the path,
   layout.c cuts the shape into tiles, and each path has a file for the loops that call them. */
#ifndef WEFT_BACKENDS_HOST_GEMM_METHOD_H
#define WEFT_BACKENDS_HOST_GEMM_METHOD_H

#include "backends/host/gemm/kernels.h"
#include "backends/host/runtime/host.h"
#include "core/float_state.h"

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

/* How the registers path goes through a run of small products. */
typedef struct {
  weft_register_kernel kernel; /* NULL if it cannot */
  weft_register_kind kind;
  bool by_columns;               /* each column of a matrix is a product, not each matrix */
  int64_t columns;               /* of a product */
  weft_gemm_offsets bytes, step; /* of a product, and to the next: the same, or 0 if shared */
  int64_t register_bytes;        /* for each operand */
  int64_t together;              /* products in the registers at once */
  int64_t tail;                  /* further products that whole registers reach into */
  weft_register_job job;
} weft_register_fit;

typedef struct weft_gemm_method weft_gemm_method;

struct weft_gemm_method {
  weft_tile_job job; /* how the tiles find the unpacked operands */
  weft_tile loop; /* multiplies whole matrices, `step` apart: a tile, or one of the loops below */
  const weft_gemm_kernels *kernels;
  weft_gemm_axis m, n, k;
  weft_gemm_offsets step;
  weft_gemm_path path;
  bool staged;             /* C has no unit stride, and is copied through the workspace */
  bool turned;             /* or it is copied so that its transpose is computed, by `path` */
  bool streaming;          /* the operands come from memory, so the loop prefetches */
  bool weighs_tiles;       /* there is work enough to repay a search for the quickest */
  int64_t workspace_bytes; /* in whole cache lines */

  weft_tile whole;                   /* the kernel that covers C in one call, if one does */
  weft_cut slabs;                    /* of m: in vectors, or in rows if interleaved */
  weft_cut panels[2];                /* of n, for slabs of each of the two sizes */
  int64_t chunk;                     /* matrices that are taken through every tile together */
  int64_t slabs_together;            /* and, of a lone matrix, slabs */
  int64_t block_rows, block_columns; /* of the blocked and converted paths */

  const weft_host *host; /* these three for the converted path */
  weft_gemm_recipe recipe;
  bool uses_bf16_dot; /* in place of FMAs, wherever it has their bits */

  weft_register_fit registers;
};

enum {
  WEFT_STAGE_BYTES = 256 << 10, /* of C at a time, when it is staged */
  WEFT_STAGE_ROWS = 128
};

/* `along` is the batch's innermost axis; each thread will go through `share` matrices. */
void weft_gemm_choose(const weft_host *host, const weft_gemm_shape *shape,
                      const weft_gemm_axis *along, int64_t share, weft_gemm_method *method);

/* For operands that the converted path has staged: C is contiguous along m or the batch, and k is
   one chain. The method's kernels, axes and step are set. Only packing a slab takes workspace. */
void weft_gemm_choose_for_block(int64_t count, bool a_in_place, weft_gemm_method *method);

/* Whether a thread that goes through this many bytes should prefetch them. */
bool weft_gemm_streams(const weft_host *host, double bytes);

/* Cuts a copy of a method into tiles anew, for a part of the matrix that it was chosen for. The
   path stays, and needs no more workspace than before. On the registers path only the columns may
   be cut, and only if they are the products; there are then at most five rows. */
void weft_gemm_resize(weft_gemm_method *method, int64_t rows, int64_t columns);

/* Exchanges the method's axes and operands for those of C' = B' A'. */
void weft_gemm_turn(weft_gemm_method *method);

/* The bytes between packed columns of this length. */
static inline int64_t weft_gemm_padded_column(const weft_gemm_kernels *kernels, int64_t length) {
  /* An odd number of cache lines, so that neighbouring columns fall in different sets. */
  return round_up(length << kernels->size_shift, WEFT_CACHE_LINE) | WEFT_CACHE_LINE;
}

/* Each takes a method's own job, and finds the method from that. */
weft_tile_function weft_gemm_in_slabs, weft_gemm_end_to_end, weft_gemm_in_lanes,
    weft_gemm_in_blocks, weft_gemm_staged, weft_gemm_converted, weft_gemm_scale;

static inline const weft_gemm_method *weft_gemm_method_of(const weft_tile_job *job) {
  _Static_assert(offsetof(weft_gemm_method, job) == 0, "the job comes first");
  return (const weft_gemm_method *)job;
}

/* For WEFT_GEMM_ADD and WEFT_GEMM_ASSIGN with no conjugates. They have no workspace. */
extern const weft_gemm_epilogue weft_gemm_plain_epilogues[];

/* Reads the scalars. The epilogue has no workspace yet. */
void weft_gemm_start_epilogue(const weft_gemm_shape *shape, const weft_scalar *alpha,
                              const weft_scalar *beta, weft_gemm_epilogue *epilogue);

/* Makes the epilogue add to C, for the later blocks of a long k. */
void weft_gemm_continue_epilogue(weft_gemm_epilogue *epilogue);

WEFT_INLINE void weft_gemm_apply(const weft_gemm_method *method, const weft_gemm_epilogue *epilogue,
                                 weft_gemm_place at, int64_t count) {
  weft_tile loop = epilogue->alpha.kind == WEFT_FACTOR_ZERO ? weft_gemm_scale : method->loop;
  loop(&method->job, epilogue, at.a, at.b, at.c, count);
}

/* For the length of a product. A tensor-core model raises no exception, as a GPU raises none. */
static inline set_aside_state weft_gemm_set_aside(weft_gemm_recipe recipe) {
  if (!recipe.ieee_modes) return set_aside(0);
  return set_aside(CALLERS_MODES | (weft_unit_is_model(recipe.unit) ? CALLERS_EXCEPTIONS : 0));
}

/* A rough count of the cycles that one matrix takes, for sharing out work. The 2s stand for moving
   the operands. */
static inline double weft_gemm_cycles(const weft_gemm_shape *shape) {
  static const float by_type[WEFT_DTYPE_END] = {[WEFT_F32] = 1 / 16.0F,
                                                [WEFT_F64] = 1 / 8.0F,
                                                [WEFT_CF32] = 1 / 4.0F,
                                                [WEFT_CF64] = 1 / 2.0F,
                                                [WEFT_I32] = 1 / 24.0F};
  const bool modelled = weft_unit_is_model(shape->recipe.unit);
  return by_type[shape->recipe.sum] * (modelled ? 12.0 : 1.0) * (double)(shape->m.extent + 2) *
         (double)(shape->n.extent + 2) * (double)(shape->k.extent + 2);
}

void weft_gemm_describe_method(const weft_gemm_method *method, weft_gemm_info *info);

/* The grouped half of weft_host_gemm. */
weft_status weft_host_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, bool once, void **state);
weft_status weft_host_run_grouped(const char *operation, void *state, const weft_gemm_list *list);
void weft_host_describe_grouped(const void *state, int64_t member, weft_gemm_info *info);

#endif
