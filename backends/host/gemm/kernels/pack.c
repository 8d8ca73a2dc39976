/* Packing: copying a block of any strides into columns that a tile can load as vectors. */
#include <weft/kernel/base.h>

#include "backends/host/gemm/kernels/compiled.h"
#include "backends/host/runtime/copy.h"
#include "backends/host/simd/elements.h"

/* The source's columns are contiguous, and at least a vector long. */
static void pack_columns(const weft_pack_job job, char *dst, const char *src) {
  const int64_t last = job.rows * ELEMENT_BYTES - VEC_BYTES;
  for (int64_t i = 0; i < job.count; i++) {
    for (int64_t j = 0; j < job.columns; j++) {
      char *to = dst + i * job.dst_step + j * job.dst_column;
      const char *from = src + i * job.src_step + j * job.src_column;
      for (int64_t at = 0; at < last; at += VEC_BYTES) vec_store(to + at, vec_load(from + at));
      vec_store(to + last, vec_load(from + last));
    }
  }
}

WEFT_INLINE void pack_pieces(char *to, int64_t dst_column, const char *from, const int64_t *rows) {
  vec x[PIECE_ELEMENTS];
  UNROLLED
  for (int i = 0; i < PIECE_ELEMENTS; i++) x[i] = vec_load_pieces(from, rows + i, PIECE_ELEMENTS);
  transpose_pieces(x);
  UNROLLED
  for (int j = 0; j < PIECE_ELEMENTS; j++) vec_store(to + j * dst_column, x[j]);
}

/* The source's rows are contiguous, and at least 16 bytes long. Rows past the last repeat it, and
   the last piece of a row is moved back to end with it. */
static void pack_rows(const weft_pack_job job, char *dst, const char *src) {
  for (int64_t first = 0; first < job.rows; first += LANES) {
    int64_t rows[LANES];
    UNROLLED
    for (int r = 0; r < LANES; r++) rows[r] = min_i64(r, job.rows - first - 1) * job.src_row;
    for (int64_t i = 0; i < job.count; i++) {
      char *to = dst + first * ELEMENT_BYTES + i * job.dst_step;
      const char *from = src + first * job.src_row + i * job.src_step;
      for (int64_t j = 0; j < job.columns; j += PIECE_ELEMENTS) {
        const int64_t column = min_i64(j, job.columns - PIECE_ELEMENTS);
        pack_pieces(to + column * job.dst_column, job.dst_column, from + column * job.src_column,
                    rows);
      }
    }
  }
}

void WEFT_PASTE(KERNELS_NAME, _pack)(const weft_pack_job *job, char *dst, const char *src) {
  if (job->src_row == ELEMENT_BYTES && job->rows >= LANES) {
    pack_columns(*job, dst, src);
  } else if (PIECE_ELEMENTS == 1 ||
             (job->src_column == ELEMENT_BYTES && job->columns >= PIECE_ELEMENTS)) {
    pack_rows(*job, dst, src);
  } else {
    weft_copy_block(dst, src, ELEMENT_BYTES,
                    (weft_copy_axis[]){{job->rows, ELEMENT_BYTES, job->src_row},
                                       {job->columns, job->dst_column, job->src_column},
                                       {job->count, job->dst_step, job->src_step}});
  }
}
