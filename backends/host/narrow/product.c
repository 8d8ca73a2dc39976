/* Products of 16-bit matrices with short columns, in one sweep. A and C are converted in
   registers. B's elements are broadcast from memory, so a few of its columns are widened onto the
   stack. The arithmetic is that of ../gemm/kernels.h. The build defines NAME, that of the table. */
#include "backends/host/narrow/edges.h"
#include "backends/host/narrow/kinds.h"

enum {
  MOST_SUMS = WORD_LANES, /* enough to hide an FMA's latency, in half of the registers */
  WIDE_COLUMN = WEFT_PRODUCT_DEPTH * WEFT_WORD,
  PREFETCH_DISTANCE = 2048
};

/* Constant in each instance. */
typedef struct {
  kind input, output;
  int vectors;
} product_form;

typedef struct {
  floats alpha, beta;
  floats start; /* of the last vector's sums: NaN in the idle lanes, so that they raise nothing */
  word_edge rows, depth; /* of the last vector in a column of A or C, and in one of B */
  int64_t k, a_depth, b_column, c_column;
  bool reads;
} product_frame;

WEFT_INLINE floats repeat_float(const char *p) {
  float x;
  memcpy(&x, p, sizeof x);
  return x - (floats){0}; /* an addition would have to make -0 into 0 */
}

WEFT_INLINE words load_part_as_f32(const kind from, const char *p, word_edge edge) {
  if (from == F32) return load_words_part(p, edge);
  const halves x = load_halves_part(p, edge);
  return load_as(from, F32, (const char *)&x);
}

WEFT_INLINE words load_rows(const product_form form, const kind from, const product_frame *frame,
                            const char *column, const int v) {
  const char *at = column + (int64_t)v * WORD_LANES * bytes_of(from);
  return v < form.vectors - 1 ? load_as(from, F32, at) : load_part_as_f32(from, at, frame->rows);
}

WEFT_INLINE void store_rows(const product_form form, const product_frame *frame, char *column,
                            const int v, words x) {
  char *at = column + (int64_t)v * WORD_LANES * bytes_of(form.output);
  if (v < form.vectors - 1) {
    store_as(form.output, at, x);
  } else if (form.output == F32) {
    store_words_part(at, x, frame->rows);
  } else {
    halves narrow;
    store_as(form.output, (char *)&narrow, x);
    store_halves_part(at, narrow, frame->rows);
  }
}

WEFT_INLINE void widen_columns(const kind from, const int columns, const product_frame *frame,
                               const char *b, char *wide) {
  if (frame->k < 1) __builtin_unreachable();
  for (int64_t left = frame->k; left > 0;
       left -= WORD_LANES, b += sizeof(halves), wide += VECTOR_BYTES) {
    const word_edge edge = left > WORD_LANES ? first_lanes(WORD_LANES) : frame->depth;
    const char *column = b;
    UNROLLED
    for (int64_t j = 0; j < columns; j++, column += frame->b_column) {
      OPAQUE(column);
      store_words(wide + j * WIDE_COLUMN, load_part_as_f32(from, column, edge));
    }
  }
}

WEFT_INLINE void multiply_panel(const product_form form, const int columns,
                                const product_frame *frame, const char *a, const char *b, char *c,
                                char *wide) {
  const int vectors = form.vectors;
  floats sums[MOST_SUMS], column[2];
  widen_columns(form.input, columns, frame, b, wide);
  UNROLLED
  for (int i = 0; i < columns * vectors; i++)
    sums[i] = i % vectors == vectors - 1 ? frame->start : (floats){0};
  const char *const end = wide + frame->k * WEFT_WORD;
  do {
    OPAQUE(wide);
    UNROLLED
    for (int v = 0; v < vectors; v++) column[v] = (floats)load_rows(form, form.input, frame, a, v);
    UNROLLED
    for (int64_t i = 0; i < (int64_t)columns * vectors; i++)
      sums[i] = fused(column[i % vectors], repeat_float(wide + i / vectors * WIDE_COLUMN), sums[i]);
    a += frame->a_depth, wide += WEFT_WORD;
  } while (wide != end);

  UNROLLED
  for (int i = 0; i < columns * vectors; i++) sums[i] *= frame->alpha;
  if (frame->reads) {
    const char *old = c;
    UNROLLED
    for (int i = 0; i < columns * vectors; i++) {
      OPAQUE(old);
      sums[i] = fused(frame->beta, (floats)load_rows(form, form.output, frame, old, i % vectors),
                      sums[i]);
      if (i % vectors == vectors - 1) old += frame->c_column;
    }
  }
  UNROLLED
  for (int i = 0; i < columns * vectors; i++) {
    OPAQUE(c);
    store_rows(form, frame, c, i % vectors, (words)sums[i]);
    if (i % vectors == vectors - 1) c += frame->c_column;
  }
}

typedef struct {
  const char *a, *b;
  char *c;
  int64_t left; /* columns */
} product_walk;

WEFT_INLINE void take_panel(const product_form form, const int columns, const product_frame *frame,
                            product_walk *at, char *wide) {
  multiply_panel(form, columns, frame, at->a, at->b, at->c, wide);
  at->b += columns * frame->b_column, at->c += columns * frame->c_column, at->left -= columns;
  OPAQUE(at->left);
}

WEFT_INLINE floats repeat_factor(const weft_factor *factor) {
  return (factor->kind == WEFT_FACTOR_REAL ? factor->value.f32[0] : 1) - (floats){0};
}

WEFT_INLINE void prefetch_next(const product_form form, const char *a, const char *b, const char *c,
                               int64_t span) {
  const int64_t ratio = bytes_of(form.output) / bytes_of(form.input);
  for (int64_t at = 0; at < span; at += WEFT_CACHE_LINE) {
    __builtin_prefetch(a + PREFETCH_DISTANCE + at);
    __builtin_prefetch(b + PREFETCH_DISTANCE + at);
    UNROLLED
    for (int64_t line = 0; line < ratio; line++)
      __builtin_prefetch(c + (PREFETCH_DISTANCE + at) * ratio + line * WEFT_CACHE_LINE);
  }
}

WEFT_INLINE void multiply_matrices(const product_form form, const weft_tile_job *job,
                                   const weft_gemm_epilogue *epilogue, const char *a, const char *b,
                                   char *c, int64_t count) {
  _Alignas(VECTOR_BYTES) char wide[MOST_SUMS * WIDE_COLUMN];
  const product_frame frame = {.rows = first_lanes((job->rows - 1) % WORD_LANES + 1),
                               .depth = first_lanes((job->depth - 1) % WORD_LANES + 1),
                               .start = nan_past((job->rows - 1) % WORD_LANES + 1),
                               .alpha = repeat_factor(&epilogue->alpha),
                               .beta = repeat_factor(&epilogue->beta),
                               .reads = epilogue->beta.kind != WEFT_FACTOR_ZERO,
                               .k = job->depth,
                               .a_depth = job->a_depth,
                               .b_column = job->b_column,
                               .c_column = job->c_column};
  const int widest = MOST_SUMS / form.vectors;
  do {
    prefetch_next(form, a, b, c, job->span);
    product_walk at = {a, b, c, job->panels};
    while (at.left >= widest) take_panel(form, widest, &frame, &at, wide);
    if (widest > 8 && at.left >= 8) take_panel(form, 8, &frame, &at, wide);
    if (widest > 4 && at.left >= 4) take_panel(form, 4, &frame, &at, wide);
    if (at.left >= 2) take_panel(form, 2, &frame, &at, wide);
    if (at.left >= 1) take_panel(form, 1, &frame, &at, wide);
    a += job->step.a, b += job->step.b, c += job->step.c;
  } while (--count != 0);
}

#define PRODUCT(input, output)                                                              \
  static void product_##input##_##output(const weft_tile_job *job,                          \
                                         const weft_gemm_epilogue *epilogue, const char *a, \
                                         const char *b, char *c, int64_t count) {           \
    if (job->rows > WORD_LANES) {                                                           \
      multiply_matrices((product_form){input, output, 2}, job, epilogue, a, b, c, count);   \
    } else {                                                                                \
      multiply_matrices((product_form){input, output, 1}, job, epilogue, a, b, c, count);   \
    }                                                                                       \
  }
PRODUCT(F16, F16)
PRODUCT(F16, F32)
PRODUCT(BF16, BF16)
PRODUCT(BF16, F32)

const weft_product_kernels NAME = {
    .lanes = WORD_LANES,
    .has_edges = HAS_EDGES,
    .run = {{product_F16_F16, product_F16_F32}, {product_BF16_BF16, product_BF16_F32}}};
