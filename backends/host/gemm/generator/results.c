/* From a tile's sums to C, as kernels/tile.c does it. */
#include "backends/host/gemm/generator/tile.h"

/* One vector of C while it is worked on. */
typedef struct {
  weft_tiler *tiler;
  weft_builder *builder;
  int width, r;
} result;

/* r = r op y, or for an FMA r += x * y. y is released. */
static void update(result sum, weft_operation op, int x, int y) {
  EMIT(sum.builder, op, sum.width, sum.r, op == OP_FMA ? x : sum.r, y,
       .bytes = sum.tiler->real_bytes);
  weft_release(sum.builder, y);
}

static int repeated(result sum, weft_words w) {
  for (int i = w.count; i < sum.width / 4; i++) w.offsets[i] = w.offsets[i - w.count];
  w.count = sum.width / 4;
  return weft_fetch_kept(sum.builder, &w);
}

static int constant(result sum, uint32_t word) {
  return repeated(sum, weft_constant(sum.builder, &word, 1));
}

/* A constant pair of reals. */
static int pair(result sum, float re, float im) {
  const float floats[] = {re, im};
  const double doubles[] = {re, im};
  const int count = sum.tiler->real_bytes / 2;
  uint32_t words[4];
  memcpy(words, count == 2 ? (const void *)floats : doubles, (size_t)count * sizeof *words);
  return repeated(sum, weft_constant(sum.builder, words, count));
}

static void negate(result x, bool re, bool im) {
  if (re || im) update(x, OP_XOR, 0, pair(x, re ? -0.0F : 0, im ? -0.0F : 0));
}

/* The real part of the epilogue's factor at `offset`, or else (-im, im). */
static int factor(result sum, size_t offset, bool imaginary) {
  const int bytes = sum.tiler->real_bytes;
  return repeated(sum, weft_run_of(R_EPILOGUE, (int64_t)offset + (imaginary ? bytes : 0),
                                   imaginary ? 2 * bytes : bytes));
}

static void swap_parts(result sum, int to, int x) {
  EMIT(sum.builder, OP_SHUFFLE, sum.width, to, x, x,
       .number = sum.tiler->real_bytes == 4 ? 0xB1 : 0x4E);
}

static void join_parts(result sum, int by_imaginary) {
  const bool a = sum.tiler->operands[A].conjugated, b = sum.tiler->operands[B].conjugated;
  negate(sum, false, a);
  swap_parts(sum, by_imaginary, by_imaginary);
  if (sum.builder->encoder->subtracts_and_adds) { /* which leaves the FMA units to the next tile */
    negate((result){sum.tiler, sum.builder, sum.width, by_imaginary}, a != b, b);
    update(sum, OP_SUBTRACT_ADD, 0, by_imaginary);
    return;
  }
  update(sum, OP_FMA, by_imaginary, pair(sum, a == b ? -1 : 1, b ? -1 : 1));
  weft_release(sum.builder, by_imaginary);
}

static void apply_alpha(result sum, weft_factor_kind kind) {
  const size_t alpha = offsetof(weft_gemm_epilogue, alpha);
  if (kind == WEFT_FACTOR_ONE) return;
  const int swapped = kind == WEFT_FACTOR_COMPLEX ? weft_take(sum.builder) : 0;
  if (kind == WEFT_FACTOR_COMPLEX) swap_parts(sum, swapped, sum.r);
  update(sum, OP_MULTIPLY, 0, factor(sum, alpha, false));
  if (kind != WEFT_FACTOR_COMPLEX) return;
  update(sum, OP_FMA, swapped, factor(sum, alpha, true));
  weft_release(sum.builder, swapped);
}

static void add_old_c(result sum, weft_factor_kind kind, const weft_words *c) {
  const size_t beta = offsetof(weft_gemm_epilogue, beta);
  if (kind == WEFT_FACTOR_ONE) {
    weft_emit_with(
        sum.builder,
        (weft_instruction){OP_ADD, sum.width, sum.r, sum.r, .bytes = sum.tiler->real_bytes}, c);
    return;
  }
  const int old = weft_fetch(sum.builder, c);
  update(sum, OP_FMA, old, factor(sum, beta, false));
  if (kind == WEFT_FACTOR_COMPLEX) {
    swap_parts(sum, old, old);
    update(sum, OP_FMA, old, factor(sum, beta, true));
  }
  weft_release(sum.builder, old);
}

static void shift(result x, int from, int left, int right) {
  if (left) EMIT(x.builder, OP_SHIFT_LEFT, x.width, x.r, from, .number = left);
  EMIT(x.builder, OP_SHIFT_RIGHT, x.width, x.r, left ? x.r : from, .number = right);
}

/* As narrow/kinds.h does it. A NaN needs no care, since its low 16 bits are zeros: it came from a
   bf16, from the hardware, or from a scalar that has been made so. */
static void round_to_bf16(result sum) {
  enum { HALF_OF_LAST_UNIT = (127 + 119) << 23 };
  result spare = sum;
  spare.r = weft_take(sum.builder);
  shift(spare, sum.r, 1, 1);
  update(spare, OP_ADD, 0, constant(sum, HALF_OF_LAST_UNIT)); /* only to raise overflow */
  shift(spare, sum.r, 15, 31);
  update(sum, OP_ADD_WORDS, 0, spare.r);
  update(sum, OP_ADD_WORDS, 0, constant(sum, 0x7FFF));
  shift(sum, sum.r, 0, 16);
  EMIT(sum.builder, OP_PACK, sum.width, sum.r, .x = sum.r);
}

static result result_of(weft_tiler *t, const weft_sum *sum) {
  return (result){t, &t->builder, weft_width_at(t, &sum->spot), sum->parts[0]};
}

static void store(weft_tiler *t, const weft_sum *at) {
  const result sum = result_of(t, at);
  const weft_words c = weft_words_at(t, C, &at->spot, WHOLE);
  if (c.type == WEFT_F16) EMIT(sum.builder, OP_ROUND_F16, sum.width, sum.r, .x = sum.r);
  if (c.type == WEFT_BF16) round_to_bf16(sum);
  weft_store(sum.builder, &c, sum.r);
  weft_release(sum.builder, sum.r);
}

/* A vector is stored once any that shares its elements has read
   them. That is the next one down, or one in the next group of columns. */
void weft_write_results(weft_tile *x, weft_factor_kind beta) {
  weft_tiler *t = x->tiler;
  const weft_sum *sums = x->sums;
  const int count = x->count;
  const int *extents = sums->spot.extents;
  const int lag = extents[COLUMNS] % t->variant.columns ? count : t->variant.along;
  for (int i = 0; i < count + lag; i++) {
    if (i < count) {
      const result sum = result_of(t, &sums[i]);
      const weft_words c = weft_words_at(t, C, &sums[i].spot, WHOLE);
      if (t->parts == 2) join_parts(sum, sums[i].parts[1]);
      apply_alpha(sum, t->of->alpha);
      if (beta != WEFT_FACTOR_ZERO) add_old_c(sum, beta, &c);
    }
    if (i >= lag) store(t, &sums[i - lag]);
  }
}
