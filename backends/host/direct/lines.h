/* What the direct kernels share. */
#ifndef WEFT_BACKENDS_HOST_DIRECT_LINES_H
#define WEFT_BACKENDS_HOST_DIRECT_LINES_H

#include "backends/host/simd/rows.h"
#include "blas/direct/kernels.h"

/* The name of a kernel that another file's table lists. */
#define DIRECT(name) WEFT_PASTE(weft_direct_##name##_, ISA_AND_TYPE)
bool DIRECT(gemv)(const weft_plain_matrix *a, weft_plain_vector x, weft_plain_vector y,
                  const void *alpha, const void *beta);
bool DIRECT(ger)(const weft_plain_matrix *a, weft_plain_vector x, weft_plain_vector y,
                 const void *alpha);
void DIRECT(solve)(const weft_plain_matrix *a, const weft_plain_matrix *b, bool is_lower,
                   bool is_unit, const void *alpha);
bool DIRECT(gemm)(const weft_plain_matrix *a, const weft_plain_matrix *b,
                  const weft_plain_matrix *c, const void *alpha, const void *beta);
void DIRECT(chains)(const weft_host_product *p);

/* Room on the stack for a dense copy of a strided vector. A longer vector repays a launch. */
enum { LONGEST_COPY = 8192 / ELEMENT_BYTES };
typedef vec dense_room[LONGEST_COPY / LANES];

WEFT_INLINE void copy_line(weft_plain_vector to, weft_plain_vector from, int64_t n) {
  for (int64_t i = 0; i < n; i++) {
    memcpy(to.data + i * to.stride * ELEMENT_BYTES, from.data + i * from.stride * ELEMENT_BYTES,
           ELEMENT_BYTES);
  }
}

WEFT_INLINE weft_plain_vector dense_copy(weft_plain_vector x, int64_t n, vec *room) {
  const weft_plain_vector copy = {(char *)room, 1};
  copy_line(copy, x, n);
  return copy;
}

#endif
