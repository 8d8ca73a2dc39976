/* How a SIMD kernel walks its thread's share of a loop: in blocks, each of which is some whole rows
   of one plane, or a part of one row. */
#ifndef WEFT_BACKENDS_HOST_SIMD_BLOCKS_H
#define WEFT_BACKENDS_HOST_SIMD_BLOCKS_H

#include "backends/host/simd/rows.h"
#include "blas/operands/loops.h"

typedef struct {
  int64_t i, j, k, rows, length;
  int64_t left; /* the indices that remain after this block */
} block;

WEFT_INLINE block before_first_block(const weft_pass *pass) {
  const int64_t *start = pass->as.loop.start;
  return (block){start[0], start[1], start[2], 1, 0, pass->as.loop.count};
}

WEFT_INLINE bool next_block(const weft_pass *pass, block *b) {
  if (b->left == 0) return false;
  const int64_t rows = pass->ranges[1].end, length = pass->ranges[2].end;
  b->k += b->length;
  if (b->k == length) b->k = 0, b->j += b->rows;
  if (b->j == rows) b->j = 0, b->i++;
  b->length = min_i64(length - b->k, b->left);
  b->rows = b->length < length ? 1 : rows - b->j;
  if (b->rows * length > b->left && b->rows > 1) b->rows = b->left / length;
  b->left -= b->rows * b->length;
  return true;
}

#define EACH_BLOCK(b, pass) for (block b = before_first_block(pass); next_block(pass, &(b));)

WEFT_INLINE void step_to_next_row(const weft_loops *loops, char **at) {
  UNROLLED
  for (int o = 0; o <= WEFT_OUT; o++) at[o] += loops->slots[o].steps[1];
}

/* The name of a file's finder, as isa/simd_kernels.h declares it. */
#define FINDER(family) WEFT_PASTE(family##_, ISA_AND_TYPE)

/* The head of a SIMD kernel, which is a weft_host_entry. */
#define ENTRY(name)                                              \
  static void name(const void *arguments, const weft_pass *pass, \
                   WEFT_UNUSED const weft_team *member)

WEFT_INLINE bool has_dense_rows(const weft_slot *slot) {
  return slot->access == WEFT_ABSENT ||
         (slot->access <= WEFT_STRIDED && slot->steps[0] == ELEMENT_BYTES);
}

#endif
