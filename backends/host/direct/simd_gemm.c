/* The direct kernel for GEMM: the compiled tile, on a descriptor that is filled in on the spot. */
#include "backends/host/direct/lines.h"
#include "backends/host/gemm/kernels/compiled.h"

extern const weft_gemm_kernels WEFT_PASTE(weft_kernels_, ISA_AND_TYPE);

WEFT_INLINE weft_factor_kind set_factor(const char *value, weft_factor *factor) {
  const real re = load_real(value), im = PARTS == 2 ? load_real(value + REAL_BYTES) : 0;
  real *parts = (real *)&factor->value;
  parts[0] = re, parts[1] = -im, parts[2] = im;
  return factor->kind = WEFT_FACTOR_KIND(re, im);
}

bool DIRECT(gemm)(const weft_plain_matrix *a, const weft_plain_matrix *b,
                  const weft_plain_matrix *c, const void *alpha, const void *beta) {
  const int64_t size = ELEMENT_BYTES;
  vec room[WEFT_DEEPEST_DIRECT * WEFT_PACKED_COLUMN / VEC_BYTES];
  weft_gemm_epilogue epilogue;
  epilogue.workspace = (char *)room;
  weft_descriptor d; /* the compiled tile reads only what is set below */
  d.alpha = set_factor(alpha, &epilogue.alpha), d.beta = set_factor(beta, &epilogue.beta);
  if (d.alpha == WEFT_FACTOR_ZERO) return false;
  d.m = (weft_gemm_axis){c->rows, {a->row_stride * size, 0, c->row_stride * size}};
  d.n = (weft_gemm_axis){c->columns, {0, b->column_stride * size, c->column_stride * size}};
  d.k = (weft_gemm_axis){a->columns, {a->column_stride * size, b->row_stride * size, 0}};
  d.step = (weft_gemm_offsets){0, 0, 0};
  d.input = d.output = DTYPE, d.addressing = WEFT_ALONE, d.path = WEFT_PATH_AUTO, d.may_pack = true;
  d.conjugate_a = a->conjugated, d.conjugate_b = b->conjugated;
  WEFT_PASTE(weft_kernels_, ISA_AND_TYPE)
      .multiply(&d, &epilogue, &(weft_gemm_place){a->data, b->data, c->data}, 1);
  return true;
}
