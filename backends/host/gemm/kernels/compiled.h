/* The compiled kernels. The files that define them are compiled once for each instruction set and
   type, with SIMD_HEADER, REAL_BYTES and PARTS as simd/elements.h needs, and with KERNELS_NAME. */
#ifndef WEFT_BACKENDS_HOST_GEMM_KERNELS_COMPILED_H
#define WEFT_BACKENDS_HOST_GEMM_KERNELS_COMPILED_H

#include "backends/host/gemm/descriptor.h"

/* Copies `count` blocks of any strides to column-major ones. It may write anything to the rest of
   each destination column's last vector. */
typedef struct {
  int64_t rows, columns, count;
  int64_t src_row, src_column, src_step;
  int64_t dst_column, dst_step;
} weft_pack_job;

typedef void weft_packer(const weft_pack_job *job, char *dst, const char *src);

typedef struct {
  int element_bytes, vector_bytes;
  int block_rows, block_columns; /* of a slab and a panel on the blocked path */
  bool has_wide_tiles;           /* whose columns of B can be too many for one set of level 1 */
  /* Runs any descriptor whose operands have the type of the sums. */
  void (*multiply)(const weft_descriptor *d, const weft_gemm_epilogue *epilogue,
                   const weft_gemm_place *first, int64_t count);
  /* C = beta C along one line of `count` elements. */
  void (*scale)(const weft_factor *beta, char *c, int64_t step, int64_t count);
  weft_packer *pack;
} weft_gemm_kernels;

/* The path that `multiply` takes. */
static inline weft_gemm_path weft_compiled_path(const weft_descriptor *d) {
  if (weft_is_interleaved(d) && d->path != WEFT_PATH_PACKED) return WEFT_PATH_INTERLEAVED;
  const bool packs = d->m.step.a != dtype_size(d->input) || d->path == WEFT_PATH_PACKED;
  return packs && d->may_pack ? WEFT_PATH_PACKED : WEFT_PATH_DIRECT;
}

#endif
