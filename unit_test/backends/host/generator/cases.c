#include "backends/host/generator/cases.h"

#include <stdio.h>

static int64_t random_side(int64_t most) {
  return random_between(0, 7) == 0 ? 1 << random_between(0, most < 16 ? 1 : 4)
                                   : random_between(1, most);
}

static layout layout_of_kind(int64_t kind, bool is_output) {
  layout how = {.speed = {0, !is_output && kind == 1 && random_between(0, 1) ? 0 : 2, 1}};
  if (kind == 2)
    how = (layout){.speed = {0, random_between(0, 1) ? 0 : 2, 1},
                   .pad = {(int)random_between(0, 1), 0, (int)random_between(0, 3)}};
  if (kind == 3) how = (layout){.speed = {2, 1, 0}};
  if (kind == 4) how = random_layout(3);
  if (is_output) memset(how.reversed, 0, sizeof how.reversed);
  if (!is_output && kind > 1 && random_between(0, 7) == 0)
    how.repeated[random_between(0, 2)] = true;
  how.conjugated = !is_output && random_between(0, 2) == 0;
  how.guard_before = random_between(0, 1);
  return how;
}

static int64_t step_of(const weft_view *v, int dimension) {
  return v->strides[dimension] * (int64_t)weft_dtype_size(v->dtype);
}

static void describe_steps(random_case *x) {
  x->of.m = (weft_gemm_axis){x->c.extents[1], {step_of(&x->a, 1), 0, step_of(&x->c, 1)}};
  x->of.n = (weft_gemm_axis){x->c.extents[2], {0, step_of(&x->b, 2), step_of(&x->c, 2)}};
  x->of.k = (weft_gemm_axis){x->a.extents[2], {step_of(&x->a, 2), step_of(&x->b, 1), 0}};
  x->of.step = (weft_gemm_offsets){step_of(&x->a, 0), step_of(&x->b, 0), step_of(&x->c, 0)};
}

random_case make_random_case(void) {
  static const weft_dtype types[][2] = {
      {WEFT_F32, WEFT_F32}, {WEFT_F64, WEFT_F64}, {WEFT_CF32, WEFT_CF32}, {WEFT_CF64, WEFT_CF64},
      {WEFT_F16, WEFT_F16}, {WEFT_F16, WEFT_F32}, {WEFT_BF16, WEFT_BF16}, {WEFT_BF16, WEFT_F32}};
  const weft_dtype *type = types[random_between(0, random_between(0, 1) ? 3 : 7)];
  const int64_t side = (int64_t[]){2, 4, 4, 6, 9, 17, 17, 40}[random_between(0, 7)],
                kind = random_between(0, 4);
  const int64_t m = random_between(0, 19) ? random_side(side) : random_between(1, 140),
                n = random_side(side);
  const int64_t k = random_between(0, 39) ? random_side(side) : random_between(1, WEFT_GEMM_DEPTH);
  const int addressing =
      random_between(0, 1) ? WEFT_BY_STRIDES : (int)random_between(WEFT_ALONE, WEFT_BY_INDICES);
  const int64_t count = addressing == WEFT_ALONE        ? 1
                        : addressing == WEFT_BY_INDICES ? random_between(1, 5)
                                                        : random_between(1, m * n * k < 200 ? 70
                                                                            : kind == 3     ? 20
                                                                                            : 4);
  const layout how[] = {layout_of_kind(kind, false), layout_of_kind(kind, false),
                        layout_of_kind(kind, true)};
  random_case x = {.a = make_operand(SLOT_A, type[0], 3, LIST(count, m, k), &how[0]),
                   .b = make_operand(SLOT_B, type[0], 3, LIST(count, k, n), &how[1]),
                   .c = make_operand(SLOT_C, type[1], 3, LIST(count, m, n), &how[2])};
  const bool is_complex_type = dtype_is_complex(type[0]);
  const int last_kind = is_complex_type ? WEFT_FACTOR_COMPLEX : WEFT_FACTOR_REAL;
  x.of = (weft_descriptor){.input = (uint8_t)type[0],
                           .output = (uint8_t)type[1],
                           .addressing = (uint8_t)addressing,
                           .conjugate_a = is_complex_type && x.a.conjugated,
                           .conjugate_b = is_complex_type && x.b.conjugated};
  describe_steps(&x);
  x.of.alpha = random_between(WEFT_FACTOR_ONE, last_kind);
  x.of.beta = random_between(WEFT_FACTOR_ZERO, last_kind);
  x.of.path =
      (uint8_t)(random_between(0, 1) ? WEFT_PATH_AUTO
                                     : random_between(WEFT_PATH_REGISTERS, WEFT_PATH_INTERLEAVED));
  x.of.may_pack = x.of.path == WEFT_PATH_PACKED || random_between(0, 1);
  x.of.streams = random_between(0, 1);
  if (addressing != WEFT_BY_INDICES) return x;
  x.of.path = WEFT_PATH_AUTO, x.of.may_pack = false;
  x.of.terms.looked_up = (uint8_t)random_between(0, 3);
  x.of.terms.usual = (uint8_t)random_between(1, 30);
  x.of.terms.are_deep = !dtype_is_half(type[1]) && m * n < 400 && random_between(0, 1);
  /* An operand with no indices has a matrix for each term. */
  x.terms = count * (x.of.terms.are_deep ? 1 + WEFT_GEMM_DEPTH * INT64_C(2) / k
                                         : min_i64(WEFT_GEMM_DEPTH / k, 4));
  for (int o = 0; o < 2; o++) {
    weft_view *v = o ? &x.b : &x.a;
    if (x.of.terms.looked_up >> o & 1) continue;
    *v = make_operand(SLOT_A + o, type[0], 3, LIST(x.terms, v->extents[1], v->extents[2]), &how[o]);
  }
  describe_steps(&x);
  return x;
}

int list_variants(const weft_encoder *encoder, const weft_descriptor *d,
                  weft_variant list[2 * WEFT_MOST_VARIANTS]) {
  const int tilings = weft_list_tilings(encoder, d, NULL, list);
  if (tilings == 0) FAIL("no variant for %s", case_text(d, &(weft_variant){0}));
  return tilings +
         weft_list_prefetches(encoder, d, &list[random_between(0, tilings - 1)], list + tilings);
}

const char *case_text(const weft_descriptor *d, const weft_variant *v) {
  static char text[512];
  snprintf(text, sizeof text,
           "%s into %s, %dx%dx%d, steps a=%d,%d,%d b=%d,%d,%d c=%d,%d,%d, addressing %d, alpha %d, "
           "beta %d; "
           "%s%s%d bytes of %dx%dx%d, tile %dx%d(%d)x%d, prefetch %d,%d,%d,%d",
           weft_dtype_name(d->input), weft_dtype_name(d->output), (int)d->m.extent,
           (int)d->n.extent, (int)d->k.extent, (int)d->step.a, (int)d->m.step.a, (int)d->k.step.a,
           (int)d->step.b, (int)d->k.step.b, (int)d->n.step.b, (int)d->step.c, (int)d->m.step.c,
           (int)d->n.step.c, d->addressing, (int)d->alpha, (int)d->beta,
           v->turned ? "turned, " : "", v->packs ? "packed, " : "", v->width, v->rows, v->columns,
           v->matrices, v->down, v->across[0], v->across[1], v->along, v->memory.distance,
           v->memory.level, v->memory.prefetches_c, v->memory.streams_c);
  return text;
}
