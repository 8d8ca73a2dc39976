/* Random settings strings, views and products. Each is accepted and right, or refused with a
   message and nothing written. FUZZ_SEED and FUZZ_TURNS choose other runs; the sanitize preset sees
   most. */
#include <stdio.h>

#include "support/testing.h"

static long turns(void) {
  const char *given = getenv("FUZZ_TURNS");
  return given ? strtol(given, NULL, 10) : 20000;
}

#define ONE_OF(array) (array)[random_between(0, COUNT_OF(array) - 1)]

TEST(a_settings_string_is_refused_by_name_or_reads_back_the_same) {
  static const char *const keys[] = {"space",        "NUM_THREADS",
                                     "isa",          "precision",
                                     "math",         "reproducible",
                                     "gemm_path",    "gemm_block",
                                     "gemm_cublas",  "team_stack",
                                     "team_size",    "device_id",
                                     "thread_grain", "",
                                     "%s%n"};
  static const char *const values[] = {"serial",  "auto",    "0",
                                       "1",       "+7",      "-1",
                                       "1024",    "1025",    "99999999999999999999",
                                       "Off",     "fp16",    "tensor",
                                       "generic", "packed",  "",
                                       "1e3",     "\xC2\xA0"};
  static const char *const joints[] = {",", ",", ",", " , ", ",,", ";", "=", "\r\n"};
  long accepted = 0;
  for (long turn = 0; turn < turns(); turn++) {
    char text[512] = "env=0,space=serial,";
    for (int64_t items = random_between(1, 4); items > 0; items--) {
      const size_t used = strlen(text);
      snprintf(text + used, sizeof text - used, "%s%s%s%s", ONE_OF(keys),
               random_between(0, 9) ? "=" : " = ", ONE_OF(values), ONE_OF(joints));
    }
    if (random_between(0, 4) == 0)
      text[random_between(6, (int64_t)strlen(text) - 1)] = (char)random_between(1, 255);
    weft_space *space = NULL, *again = NULL;
    const weft_status status = weft_space_create(text, &space);
    if (status != WEFT_OK) {
      assert_true(!space && (status == WEFT_ERROR_CONFIG || status == WEFT_ERROR_UNSUPPORTED));
      assert_non_null(strstr(weft_last_error(), "weft_space_create: "));
      continue;
    }
    assert_ok(weft_space_create(weft_space_settings(space), &again));
    assert_string_equal(weft_space_settings(space), weft_space_settings(again));
    weft_space_destroy(space), weft_space_destroy(again);
    accepted++;
  }
  assert_true(accepted > turns() / 100);
}

enum { ARENA = 4096 };
static double arena[ARENA], before[ARENA];

static int64_t odd_number(void) {
  static const int64_t odd[] = {
      -1, 0, 9, INT32_MAX, INT64_C(1) << 31, INT64_C(1) << 60, INT64_MAX, INT64_MIN};
  return random_between(0, 29) ? random_between(0, 3) : ONE_OF(odd);
}

static weft_view transformed(weft_view v) {
  const int dimension = (int)random_between(-1, 3);
  const int64_t list[WEFT_MAX_RANK + 1] = {
      odd_number(), odd_number(), odd_number(), 1, 1, 1, 1, 1, 1};
  switch (random_between(0, 39)) {
    case 0:
      return weft_slice(v, dimension, odd_number(), odd_number(), odd_number());
    case 1:
      return weft_select(v, dimension, odd_number());
    case 2:
      return weft_permute(v, (int[]){dimension, (int)random_between(0, 2), 0, 3, 4, 5, 6, 7});
    case 3:
      return weft_reshape(v, (int)random_between(-1, 9), list);
    case 4:
      return weft_broadcast(v, (int)random_between(-1, 9), list);
    case 5:
      return weft_imag_part(weft_transpose(v));
    case 6:
      return weft_view_wrap(random_between(0, 1) ? v.data : NULL, (weft_dtype)random_between(0, 15),
                            (weft_memory)random_between(0, 4), 3, list, list + 1);
    default:
      return v;
  }
}

static weft_view random_batch(int64_t count, int64_t rows, int64_t columns) {
  const int64_t strides[] = {random_between(0, 9) ? 20 : odd_number(), random_between(-5, 5),
                             random_between(0, 9) ? 1 : odd_number()};
  return transformed(
      transformed(weft_view_wrap(&arena[random_between(200, 700)], WEFT_F64, WEFT_HOST, 3,
                                 LIST(count, rows, columns), strides)));
}

/* A valid view of memory that is not ours is the one fault that the library cannot find. */
static bool is_safe(weft_view v) {
  if (weft_view_check(v) != WEFT_OK) return true;
  for (int d = 0; d < v.rank; d++) {
    if (v.extents[d] > 9 || (v.extents[d] > 1 && (v.strides[d] > 20 || v.strides[d] < -9)))
      return false;
  }
  return true;
}

static int64_t place(weft_view v, int64_t batch, int64_t row, int64_t column) {
  return (double *)v.data - arena + batch * v.strides[0] + row * v.strides[1] +
         column * v.strides[2];
}

/* Elements that are not C's must be as they were. */
static void assert_product(weft_view a, weft_view b, weft_view c) {
  static double expected[ARENA];
  const int64_t m = c.extents[1], n = c.extents[2], k = a.extents[a.rank - 1];
  a = weft_broadcast(a, 3, LIST(c.extents[0], m, k)),
  b = weft_broadcast(b, 3, LIST(c.extents[0], k, n));
  memcpy(expected, before, sizeof before);
  for (int64_t e = 0; e < c.extents[0] * m * n * k; e++) {
    const int64_t i = e / (n * k) % m, j = e / k % n, batch = e / (m * n * k);
    expected[place(c, batch, i, j)] +=
        before[place(a, batch, i, e % k)] * before[place(b, batch, e % k, j)];
  }
  for (int e = 0; e < ARENA; e++) {
    if (arena[e] != expected[e]) FAIL("element %d is %g, not %g", e, arena[e], expected[e]);
  }
}

TEST(a_product_of_random_views_is_right_or_refused_with_nothing_written) {
  weft_space *space = open_space("serial");
  for (int e = 0; e < ARENA; e++) before[e] = (double)random_between(1, 9);
  long accepted = 0;
  for (long turn = 0; turn < turns(); turn++) {
    const int64_t count = odd_number(), m = odd_number(), n = odd_number(), k = odd_number();
    const weft_view a = random_batch(count, m, k), b = random_batch(count, k, n),
                    c = random_batch(count, m, n);
    weft_gemm_plan *plan = NULL;
    if (weft_gemm_plan_create(space, a, b, c, &plan) != WEFT_OK)
      assert_non_null(strstr(weft_last_error(), "weft_gemm_plan_create: "));
    weft_gemm_plan_destroy(plan);
    if (!is_safe(a) || !is_safe(b) || !is_safe(c)) continue;
    memcpy(arena, before, sizeof arena);
    if (weft_gemm(space, weft_real(1), a, b, weft_real(1), c) != WEFT_OK) {
      assert_non_null(strstr(weft_last_error(), "weft_gemm: "));
      assert_true(memcmp((void *)arena, (void *)before, sizeof arena) == 0);
    } else if (c.rank == 3 && c.dtype == WEFT_F64) {
      assert_product(a, b, c), accepted++;
    }
  }
  assert_true(accepted > turns() / 10);
  weft_space_destroy(space);
}

int main(void) {
  const char *seed = getenv("FUZZ_SEED");
  if (seed) seed_random(strtoull(seed, NULL, 10));
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_settings_string_is_refused_by_name_or_reads_back_the_same),
      cmocka_unit_test(a_product_of_random_views_is_right_or_refused_with_nothing_written)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
