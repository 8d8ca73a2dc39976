/* Batches so long that each block takes several tiles, in every form, against the host's bits. */
#include "support/spaces.h"

typedef struct {
  weft_view on_host, on_device;
  int64_t bytes;
  char *host_start, *device_start;
} operand;

/* Matrices in either order, with gaps, at any element of an allocation that ends where they do. */
static operand make(weft_space *host, weft_space *gpu, weft_dtype dtype, int64_t count,
                    int64_t rows, int64_t columns, bool is_tidy) {
  const bool by_rows = random_between(0, 1);
  const int64_t size = (int64_t)weft_dtype_size(dtype), inner = by_rows ? columns : rows;
  const int64_t leading = inner + (is_tidy ? 0 : random_between(0, 8));
  const int64_t step = leading * (by_rows ? rows : columns) + (is_tidy ? 0 : random_between(0, 2));
  const int64_t skip = is_tidy ? 0 : random_between(0, 3), total = skip + count * step + 1;
  operand x = {.bytes = total * size, .host_start = host_zeros(total * size)};
  if (dtype >= WEFT_I8) {
    for (int64_t i = 0; i < x.bytes; i++) x.host_start[i] = (char)random_between(-128, 127);
  } else {
    const bool is_complex = dtype == WEFT_CF32 || dtype == WEFT_CF64;
    double *values = host_zeros(BYTES(double, 2 * total));
    for (int64_t i = 0; i < 2 * total; i++) values[i] = (double)random_between(-999, 999) / 777;
    assert_ok(
        weft_deep_copy(host, weft_vector(x.host_start, dtype, WEFT_HOST, total),
                       weft_vector(values, is_complex ? WEFT_CF64 : WEFT_F64, WEFT_HOST, total)));
  }
  x.device_start = to_space(gpu, x.host_start, x.bytes);
  x.on_host = x.on_device =
      weft_view_wrap(x.host_start + skip * size, dtype, WEFT_HOST, 3, LIST(count, rows, columns),
                     LIST(step, by_rows ? leading : 1, by_rows ? 1 : leading));
  x.on_device.data = x.device_start + skip * size, x.on_device.memory = WEFT_DEVICE;
  if (!is_tidy && rows > 0 && random_between(0, 5) == 0) {
    x.on_host = weft_slice(x.on_host, 1, rows - 1, -1, -1);
    x.on_device = weft_slice(x.on_device, 1, rows - 1, -1, -1);
  }
  return x;
}

typedef enum { STRIDED, POINTERS, DEVICE_POINTERS, GROUPS, DEVICE_GROUPS, FORMS } form;

static weft_status multiply(weft_space *gpu, form how, weft_scalar alpha, const operand x[3],
                            weft_scalar beta) {
  if (how == STRIDED)
    return weft_gemm(gpu, alpha, x[0].on_device, x[1].on_device, beta, x[2].on_device);
  const int64_t count = x->on_device.extents[0];
  void **arrays[3];
  for (int o = 0; o < 3; o++) {
    arrays[o] = (void **)host_zeros(BYTES(void *, count));
    for (int64_t e = 0; e < count; e++)
      arrays[o][e] = weft_select(x[o].on_device, 0, e * 7919 % count).data;
    if (how == DEVICE_POINTERS || how == DEVICE_GROUPS)
      arrays[o] = (void **)to_space(gpu, (void *)arrays[o], BYTES(void *, count));
  }
  const weft_gemm_group all = {count,
                               weft_select(x[0].on_device, 0, 0),
                               weft_select(x[1].on_device, 0, 0),
                               weft_select(x[2].on_device, 0, 0),
                               {0}};
  weft_gemm_group groups[] = {all, all, all};
  if (how >= GROUPS)
    groups[0].count = 1, groups[1].count = count / 9, groups[2].count = count - 1 - count / 9;
  return weft_gemm_grouped(gpu, how >= GROUPS ? 3 : 1, groups, (weft_scalar[]){alpha, alpha, alpha},
                           (const void **)arrays[0], (const void **)arrays[1],
                           (weft_scalar[]){beta, beta, beta}, arrays[2]);
}

static void check_trial(int trial, const char *on_host, const char *on_gpu, type_set types) {
  static const int kibibytes[] = {48, 48, 16, 6};
  weft_space *host = open_space("serial,%s", on_host);
  weft_space *gpu =
      open_space("cuda,gemm_cublas=off,gemm_shared=%d,%s", kibibytes[random_between(0, 3)], on_gpu);
  const bool is_tidy = trial % 3 == 0, has_one_chain = strstr(on_gpu, "tensor") != NULL;
  const int64_t longest = trial % 4 ? 24 : trial % 8 ? 5 : 70;
  const int64_t m = random_between(1, longest), n = random_between(1, longest);
  const int64_t k = random_between(0, trial % 7 ? 50 : has_one_chain ? 256 : 300);
  const int64_t elements = getenv("TEST_IS_SLOW") || getenv("TEST_IS_SERIALISED") ? 30000 : 4000000;
  const int64_t count = 5 + elements / (m * n + (m + n) * k + 16);
  const operand x[] = {make(host, gpu, types.a, count, m, k, is_tidy),
                       make(host, gpu, types.b, count, k, n, is_tidy),
                       make(host, gpu, types.c, count, m, n, is_tidy)};
  const weft_scalar alpha = weft_real(trial % 11 ? 3 : 0),
                    beta = weft_real(random_between(0, 2) ? 2 : 0);
  assert_ok(weft_gemm(host, alpha, x[0].on_host, x[1].on_host, beta, x[2].on_host));
  assert_done(gpu, multiply(gpu, (form)(trial % FORMS), alpha, x, beta));
  if (memcmp(from_space(gpu, x[2].device_start, x[2].bytes), x[2].host_start, (size_t)x[2].bytes) !=
      0) {
    FAIL("trial %d: %d of %d x %d x %d in %s, with %s", trial, (int)count, (int)m, (int)n, (int)k,
         weft_dtype_name(types.a), weft_space_settings(gpu));
  }
  release_memory(gpu);
  weft_space_destroy(gpu);
  weft_space_destroy(host);
}

TEST(fmas_have_the_hosts_bits_in_every_form) {
  for (int trial = 0; trial < 60; trial++) {
    const weft_dtype dtype = (weft_dtype)random_between(WEFT_F16, WEFT_CF64);
    check_trial(trial, "reproducible=1", "reproducible=1", (type_set){dtype, dtype, dtype});
  }
}

TEST(tensor_cores_have_the_hosts_bits_in_every_form) {
  static const struct {
    const char *on_host, *on_gpu;
    type_set types;
  } cases[] = {
      {"math=h100", "math=h100", {WEFT_F16, WEFT_F16, WEFT_F16}},
      {"math=h100", "math=h100", {WEFT_BF16, WEFT_BF16, WEFT_F32}},
      {"math=h100,precision=tf32", "math=h100,precision=tf32", {WEFT_CF32, WEFT_CF32, WEFT_CF32}},
      {"reproducible=1", "math=tensor", {WEFT_F64, WEFT_F64, WEFT_F64}},
      {"reproducible=1", "math=tensor", {WEFT_CF64, WEFT_CF64, WEFT_CF64}},
      {"", "math=tensor", {WEFT_I8, WEFT_U8, WEFT_I32}}};
  if (!has_tensor_cores()) skip();
  for (int trial = 0; trial < 70; trial++) {
    const int64_t c = random_between(0, COUNT_OF(cases) - 1);
    check_trial(trial, cases[c].on_host, cases[c].on_gpu, cases[c].types);
  }
}

RUN_SPACE_TESTS(cmocka_unit_test(fmas_have_the_hosts_bits_in_every_form),
                cmocka_unit_test(tensor_cores_have_the_hosts_bits_in_every_form))
