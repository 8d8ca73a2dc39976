/* math=h100 and math=a100: the block step against GPUs' own results and against its definition, and
   weft_gemm against that step chained from zero. Also the policy for devices with such cores. */
#include <math.h>
#include <stdio.h>

#include "backends/host/runtime/host.h"
#include "support/formats.h"
#include "support/oracle.h"

typedef struct {
  const char *math, *precision;
  weft_unit unit;
  weft_format format;
  int block, fraction, least; /* from the paper's table */
} gpu_case;

static const gpu_case cases[] = {
    {"h100", "f16", WEFT_UNIT_H100_MODEL, WEFT_FORMAT_F16, 16, 25, -133},
    {"h100", "bf16", WEFT_UNIT_H100_MODEL, WEFT_FORMAT_BF16, 16, 25, -133},
    {"h100", "tf32", WEFT_UNIT_H100_MODEL, WEFT_FORMAT_TF32, 8, 25, -133},
    {"a100", "f16", WEFT_UNIT_A100_MODEL, WEFT_FORMAT_F16, 8, 24, -132},
    {"a100", "bf16", WEFT_UNIT_A100_MODEL, WEFT_FORMAT_BF16, 8, 24, -132},
    {"a100", "tf32", WEFT_UNIT_A100_MODEL, WEFT_FORMAT_TF32, 4, 24, -132}};
static const gpu_case *gpu;

static float_format operand_format(void) {
  return gpu->format == WEFT_FORMAT_F16    ? f16_format
         : gpu->format == WEFT_FORMAT_BF16 ? bf16_format
                                           : tf32_format;
}

static int exponent_of(double x, int least) { return ilogb(x) > least ? ilogb(x) : least; }

/* Every term and every sum here is exact in a double. */
static double defined_step(const double *a, const double *b, int64_t count, double c) {
  const int least_normal = operand_format().least_exponent;
  double plain = c;
  for (int k = 0; k < count; k++) plain += a[k] * b[k];
  if (!isfinite(plain)) return plain;
  int largest = c != 0 ? exponent_of(c, -126) : gpu->least;
  for (int k = 0; k < count; k++) {
    if (a[k] * b[k] != 0)
      largest =
          (int)fmax(largest, exponent_of(a[k], least_normal) + exponent_of(b[k], least_normal));
  }
  const double unit = ldexp(1, largest - gpu->fraction);
  double sum = 0 + trunc(c / unit) * unit;
  for (int k = 0; k < count; k++) sum += trunc(a[k] * b[k] / unit) * unit;
  if (sum == 0 || fabs(sum) >= 0x1p128) return sum == 0 ? 0 : copysign(INFINITY, sum);
  const double ulp = ldexp(1, exponent_of(sum, -126) - 23);
  return trunc(sum / ulp) * ulp;
}

static double defined_sum(const double *a, const double *b, int64_t k, double c) {
  for (int64_t first = 0; first < k; first += gpu->block)
    c = defined_step(a + first, b + first, min_i64(k - first, gpu->block), c);
  return c;
}

static float kernels_sum(const weft_space *space, const double *a, const double *b, int k,
                         float c) {
  float column[16][16] = {{0}}, row[16], sums[16] = {c};
  for (int l = 0; l < k; l++) column[l][0] = (float)a[l], row[l] = (float)b[l];
  const weft_sum_job job = {.rows = 1,
                            .columns = 1,
                            .depth = k,
                            .count = 1,
                            .a_depth = sizeof column[0],
                            .b_depth = sizeof(float),
                            .model = weft_tensor_model_of(gpu->unit, gpu->format)};
  ((const weft_host *)space->state)
      ->isa.narrow.model->run(&job, (char *)column, (char *)row, (char *)sums);
  return sums[0];
}

static const char *captures, *recorded_on;

/* A line is a, b, c and the GPU's c + a . b, each number the bits of an f32 in hexadecimal. */
static void check_records(weft_space *space) {
  char path[1024], line[1024];
  snprintf(path, sizeof path, "%s/%s-%s.txt", captures, recorded_on, gpu->precision);
  FILE *file = fopen(path, "r");
  if (!file) FAIL("cannot read %s", path);
  int records = 0;
  for (; fgets(line, sizeof line, file); records++) {
    double x[34] = {0};
    int count = 0;
    for (char *at = line, *end = NULL; count < 34; at = end) {
      const union {
        uint32_t bits;
        float value;
      } word = {(uint32_t)strtoul(at, &end, 16)};
      if (end == at) break;
      x[count++] = word.value;
    }
    const int k = count / 2 - 1;
    if (k < 1) FAIL("%s has a short line", path);
    assert_true(kernels_sum(space, x, x + k, k, (float)x[count - 2]) == x[count - 1]);
    assert_true(defined_sum(x, x + k, k, x[count - 2]) == x[count - 1]);
  }
  fclose(file);
  assert_true(records > 0);
}

TEST(the_block_step_gives_what_real_gpus_gave) {
  static const char *const models[][2] = {{"h100", "h100"}, {"b200", "h100"}, {"a100", "a100"},
                                          {"a2", "a100"},   {"ada", "a100"},  {"l40s", "a100"}};
  for (int m = 0; m < COUNT_OF(models); m++) {
    recorded_on = models[m][0];
    for (gpu = cases; gpu < cases + COUNT_OF(cases); gpu++) {
      if (strcmp(gpu->math, models[m][1]) == 0) for_each_blas_space("", check_records);
    }
  }
}

static double random_operand(int low, int high) {
  const int kind = (int)random_between(0, 1500);
  if (kind < 150) return kind == 0 ? INFINITY : kind == 1 ? NAN : 0;
  return round_to(operand_format(), ldexp((double)random_between(-4095, 4095) / 2048,
                                          (int)random_between(low, high)));
}

static void check_extremes(weft_space *space) {
  const int least = operand_format().least_exponent;
  const int ranges[][2] = {{0, 0},
                           {-3, 3},
                           {least - 10, -least},
                           {least - 8, least},
                           {least / 2 - 12, least / 2},
                           {-least / 2 - 2, -least / 2}};
  for (int trial = 0; trial < 3000; trial++) {
    const int *range = ranges[trial % COUNT_OF(ranges)], k = (int)random_between(1, 16);
    double a[16], b[16];
    for (int l = 0; l < k; l++) {
      a[l] = random_operand(range[0], range[1]), b[l] = random_operand(range[0], range[1]);
      if (trial % 600 == 0)
        a[l] = b[l] = 2 - ldexp(1, -operand_format().fraction); /* the largest sum */
    }
    const float c = trial % 5 ? (float)(random_operand(range[0], range[1]) *
                                        random_operand(range[0], range[1]) * 1.234567)
                              : 0;
    const double expected = defined_sum(a, b, k, c), found = kernels_sum(space, a, b, k, c);
    if (isnan(expected) ? !isnan(found) : found != expected)
      FAIL("%s %s, trial %d: %a, not %a", gpu->math, gpu->precision, trial, found, expected);
  }
}

TEST(the_block_step_follows_its_definition_over_the_whole_range) {
  for (gpu = cases; gpu < cases + COUNT_OF(cases); gpu++) for_each_blas_space("", check_extremes);
}

static void check_product(weft_space *space, type_set types) {
  enum { COUNT = 2, M = 11, N = 5, K = 277 };
  if (is_half(types.a) && strcmp(weft_dtype_name(types.a), gpu->precision) != 0) return;
  const layout how[] = {random_layout(3), random_layout(3), random_layout(3)};
  const weft_view a = make_operand(SLOT_A, types.a, 3, LIST(COUNT, M, K), &how[0]),
                  b = make_operand(SLOT_B, types.b, 3, LIST(COUNT, K, N), &how[1]),
                  c = make_operand(SLOT_C, types.c, 3, LIST(COUNT, M, N), &how[2]);
  fill_fractions(a), fill_fractions(b), fill_fractions(c);
  number *x = read_values(a), *y = read_values(b), *z = read_values(c);
  for (int64_t e = 0; e < element_count(c); e++) {
    double parts[4][K];
    for (int64_t l = 0; l < K; l++) {
      const number p = x[e / N * K + l], q = y[(e / N / M * K + l) * N + e % N];
      const double all[] = {p.re, p.im, q.re, q.im};
      for (int i = 0; i < 4; i++) parts[i][l] = round_to(operand_format(), all[i]);
    }
    const float re =
        (float)defined_sum(parts[0], parts[2], K, 0) - (float)defined_sum(parts[1], parts[3], K, 0);
    const float im =
        (float)defined_sum(parts[1], parts[2], K, 0) + (float)defined_sum(parts[0], parts[3], K, 0);
    z[e] = as_stored(types.c, (number){fmaf(1.3F, (float)z[e].re, 0.7F * re),
                                       fmaf(1.3F, (float)z[e].im, 0.7F * im)});
  }
  assert_ok(weft_gemm(space, weft_real(0.7), a, b, weft_real(1.3), c));
  assert_values(c, z, weft_space_settings(space));
  free(x), free(y);
}

TEST(a_product_is_the_step_chained_from_zero) {
  for (gpu = cases; gpu < cases + COUNT_OF(cases); gpu++) {
    char settings[64];
    snprintf(settings, sizeof settings, "math=%s,precision=%s", gpu->math, gpu->precision);
    for_each_type_set(settings, SINGLE_TYPES | HALF_TYPES, check_product);
  }
}

static int unit_on(const weft_abilities *device, const char *text, weft_dtype dtype) {
  weft_space *space = open_space("%s", text);
  weft_gemm_recipe recipe;
  const weft_status status =
      weft_gemm_choose_recipe("a test", (const char *[]){"a", "b", "c"}, &space->settings, device,
                              dtype, dtype, dtype, &recipe);
  weft_space_destroy(space);
  return status == WEFT_OK ? recipe.unit : -1;
}

TEST(the_policy_uses_a_devices_units_only_where_they_mean_the_same) {
  const weft_abilities cpu = {0};
  const weft_abilities h100 = {.tensor_formats = WEFT_AMPERE_FORMATS,
                               .tensor_math = WEFT_MATH_H100};
  assert_int_equal(unit_on(&cpu, "math=auto", WEFT_BF16), WEFT_UNIT_FMA);
  assert_int_equal(unit_on(&cpu, "math=auto", WEFT_F16), WEFT_UNIT_FMA);
  assert_int_equal(unit_on(&h100, "math=auto", WEFT_F16), WEFT_UNIT_TENSOR);
  assert_int_equal(unit_on(&h100, "math=auto", WEFT_F32), WEFT_UNIT_FMA);
  assert_int_equal(unit_on(&h100, "precision=tf32", WEFT_F32), WEFT_UNIT_TENSOR);
  assert_int_equal(unit_on(&h100, "math=float", WEFT_F16), WEFT_UNIT_FMA);
  assert_int_equal(unit_on(&h100, "math=h100", WEFT_F16), WEFT_UNIT_TENSOR);
  assert_int_equal(unit_on(&h100, "math=h100", WEFT_F64), WEFT_UNIT_FMA);
  assert_int_equal(unit_on(&h100, "math=a100", WEFT_F16), WEFT_UNIT_A100_MODEL);
  assert_int_equal(unit_on(&h100, "math=tensor", WEFT_F32), -1);
  assert_non_null(strstr(weft_last_error(), "or set precision to tf32"));
}

/* With a folder of records as its argument, it tests against those alone. */
int main(int count, char **arguments) {
  const struct CMUnitTest recorded[] = {cmocka_unit_test(the_block_step_gives_what_real_gpus_gave)};
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(the_block_step_follows_its_definition_over_the_whole_range),
      cmocka_unit_test(a_product_is_the_step_chained_from_zero),
      cmocka_unit_test(the_policy_uses_a_devices_units_only_where_they_mean_the_same)};
  captures = arguments[count - 1];
  return count > 1 ? cmocka_run_group_tests(recorded, NULL, NULL)
                   : cmocka_run_group_tests(tests, NULL, NULL);
}
