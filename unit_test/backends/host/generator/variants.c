/* Every variant of random descriptors, against the compiled tile: the same bits and exceptions, and
   no byte touched beyond the operands. */
#include <math.h>
#include <sys/mman.h>

#include "backends/host/gemm/drivers/method.h"
#include "backends/host/generator/cases.h"
#include "blas/sparse/indices.h"
#include "support/hazards.h"
#include "support/patterns.h"

/* A case's arguments, as a kernel takes them. */
typedef struct {
  weft_scalar alpha, beta;
  weft_gemm_epilogue epilogue;
  weft_gemm_place at;
  pattern rows;
  weft_term_lists lists;
} call;

static weft_scalar scalar_of_kind(int64_t kind, double re) {
  return weft_complex(kind <= WEFT_FACTOR_ONE ? (double)kind : re,
                      kind == WEFT_FACTOR_COMPLEX ? -0.3 : 0);
}

/* The lists are copied to where a page faults just after their slack. */
static void prepare_rows(const random_case *x, call *to) {
  const int64_t count = x->c.extents[0], longest = x->terms / count;
  pattern *p = &to->rows;
  p->rows = count;
  for (int64_t i = 0; i < count; i++)
    p->starts[i + 1] =
        p->starts[i] + (int32_t)random_between(random_between(0, 2) ? 1 : longest, longest);
  to->lists = (weft_term_lists){.matrices = {x->a.data, x->b.data}};
  for (int o = 0; o < 2; o++) {
    int32_t *indices = o ? p->b : p->a;
    const bool is_looked_up = x->of.terms.looked_up >> o & 1;
    for (int32_t e = 0; e < p->starts[count]; e++)
      indices[e] = is_looked_up ? (int32_t)random_between(0, count - 1) : e;
    if (!is_looked_up) continue;
    const weft_view room = make_operand(SLOT_D + o, WEFT_I32, 1,
                                        LIST(p->starts[count] + WEFT_INDEX_SLACK), &(layout){0});
    to->lists.indices[o] = memcpy(room.data, indices, (size_t)p->starts[count] * sizeof *indices);
  }
  to->at.a = (const char *)p->starts, to->at.b = (const char *)&to->lists;
}

static void prepare(const random_case *x, call *to) {
  const int64_t count = x->c.extents[0];
  const weft_gemm_shape shape = {
      .recipe = {.c = (uint8_t)x->of.output, .sum = (uint8_t)dtype_held(x->of.output)}};
  to->alpha = scalar_of_kind(x->of.alpha, 0.7), to->beta = scalar_of_kind(x->of.beta, 1.3);
  weft_gemm_start_epilogue(&shape, &to->alpha, &to->beta, &to->epilogue);
  if (x->of.may_pack)
    to->epilogue.workspace =
        make_operand(SLOT_D, WEFT_F64, 1, LIST(WEFT_PACKED_COLUMN / 8 * x->of.k.extent),
                     &(layout){0})
            .data;
  to->at = (weft_gemm_place){x->a.data, x->b.data, x->c.data};
  if (x->of.addressing == WEFT_BY_INDICES) prepare_rows(x, to);
  if (x->of.addressing != WEFT_BY_POINTERS) return;
  void **arrays = make_operand(SLOT_E, WEFT_F64, 1, LIST(3 * count), &(layout){0}).data;
  for (int64_t i = 0; i < count; i++) {
    const weft_gemm_place own = weft_gemm_move(to->at, x->of.step, count - 1 - i);
    arrays[i] = (void *)own.a, arrays[count + i] = (void *)own.b, arrays[2 * count + i] = own.c;
  }
  to->at =
      (weft_gemm_place){(char *)arrays, (char *)(arrays + count), (char *)(arrays + 2 * count)};
}

/* A 16-bit type reaches the compiled tile only through the converted path. */
static void run_compiled(weft_space *space, const random_case *x, const call *with) {
  if (dtype_is_half(x->of.input) && x->of.addressing == WEFT_BY_INDICES) {
    pattern rows = with->rows;
    rows.has_a_index = true;
    weft_sparsity *sparsity = sparsity_of(space, &rows);
    assert_ok(weft_gemm_indexed(space, sparsity, with->alpha, x->a, x->b, with->beta, x->c));
    weft_sparsity_destroy(sparsity);
  } else if (dtype_is_half(x->of.input)) {
    assert_ok(weft_gemm(space, with->alpha, x->a, x->b, with->beta, x->c));
  } else {
    ((weft_host *)space->state)
        ->isa.gemm[x->of.input]
        ->multiply(&x->of, &with->epilogue, &with->at, x->c.extents[0]);
  }
}

static weft_gemm_code load(const weft_generated *kernel) {
  static char *pages;
  if (!pages) pages = mmap(NULL, sizeof *kernel, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  const size_t bytes = WEFT_CONSTANT_BYTES + (size_t)kernel->code_bytes;
  assert_int_equal(mprotect(pages, bytes, PROT_READ | PROT_WRITE), 0);
  memcpy(pages, kernel->constants, WEFT_CONSTANT_BYTES);
  memcpy(pages + WEFT_CONSTANT_BYTES, kernel->code, (size_t)kernel->code_bytes);
  __builtin___clear_cache(pages, pages + bytes);
  assert_int_equal(mprotect(pages, bytes, PROT_READ | PROT_EXEC), 0);
  return (weft_gemm_code)(void *)(pages + WEFT_CONSTANT_BYTES);
}

static int tried[WEFT_PATH_BLOCKED], turned, streamed, refused, deep_pairs;

static void check_case(weft_space *space, const weft_encoder *encoder) {
  static weft_generated kernel;
  static call with;
  const random_case x = make_random_case();
  const hazard danger = (hazard)random_between(0, 4 * HAZARD_COUNT - 1);
  const weft_view views[] = {x.a, x.b, x.c};
  for (int o = 0; o < 3; o++)
    danger < HAZARD_COUNT ? fill_with_hazard(views[o], danger) : fill_fractions(views[o]);
  prepare(&x, &with);
  number *before = read_values(x.c);
  feclearexcept(FE_ALL_EXCEPT);
  run_compiled(space, &x, &with);
  const int flags = fetestexcept(PROMISED_FLAGS);
  number *expected = read_values(x.c);

  weft_variant variants[2 * WEFT_MOST_VARIANTS];
  const int count = list_variants(encoder, &x.of, variants);
  for (const weft_variant *v = variants; v < variants + count; v++) {
    if (!weft_generate(encoder, &x.of, v, &kernel)) {
      refused += !v->memory.streams_c;
      continue;
    }
    if (v->memory.streams_c && (uintptr_t)x.c.data % v->width != 0) continue;
    const weft_gemm_code code = load(&kernel);
    write_values(x.c, before);
    feclearexcept(FE_ALL_EXCEPT);
    code(&with.epilogue, with.at.a, with.at.b, with.at.c, x.c.extents[0]);
    if (fetestexcept(PROMISED_FLAGS) != flags) FAIL("other flags from %s", case_text(&x.of, v));
    number *found = read_values(x.c);
    for (int64_t e = 0; e < element_count(x.c); e++) {
      if (!is_identical(expected[e].re, found[e].re) || !is_identical(expected[e].im, found[e].im))
        FAIL("element %d is %a, not %a, from %s", (int)e, found[e].re, expected[e].re,
             case_text(&x.of, v));
    }
    free(found);
    tried[WEFT_PATH_AUTO]++, tried[weft_path_of(&x.of, v)]++, turned += v->turned,
        streamed += v->memory.streams_c;
    deep_pairs += x.of.terms.are_deep && v->along > 1;
  }
  if (!gaps_are_untouched(SLOT_C, x.c)) FAIL("a gap was written by %s", case_text(&x.of, variants));
  free(before), free(expected);
}

/* TEST_CASES and TEST_SEED ask for a longer search, or another. */
static void check_cases(weft_space *space) {
  const weft_encoder *encoder = ((weft_host *)space->state)->isa.encoder;
  const char *cases = getenv("TEST_CASES"), *seed = getenv("TEST_SEED");
  if (!encoder || strcmp(weft_space_name(space), "serial") != 0) return;
  if (seed) seed_random(strtoull(seed, NULL, 10));
  for (long left = cases ? strtol(cases, NULL, 10) : 4000; left > 0; left--)
    check_case(space, encoder);
}

TEST(every_variant_is_the_same_as_the_compiled_tile) {
  for_each_blas_space("gemm_generate=0,math=float", check_cases);
  if (tried[WEFT_PATH_AUTO] == 0) skip(); /* on a CPU that has no encoder */
  for (int path = 0; path < COUNT_OF(tried); path++) assert_true(tried[path] > tried[0] / 50);
  assert_true(turned > tried[0] / 50);
  assert_true(deep_pairs > tried[0] / 200);
  assert_in_range(refused, 0, tried[0] / 50);
#ifdef __x86_64__
  assert_true(streamed > 0);
#endif
}

RUN_TESTS(cmocka_unit_test(every_variant_is_the_same_as_the_compiled_tile))
