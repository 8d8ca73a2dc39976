/* Levels 1 and 2, and transposing copies, on operands long enough for the kernels that move whole
   pieces and tiles, against the host's bits. */
#include "support/spaces.h"

static weft_space *host, *gpu;

typedef struct {
  weft_view on_host, on_device;
  int64_t bytes;
  char *host_start, *device_start;
} operand;

/* So many for each multiprocessor of the simulator, or of an H100. */
static int64_t scaled(int64_t count) { return count * (getenv("TEST_IS_SLOW") ? 2 : 133); }

/* Rows with `gap` elements between them, from element `skip` of an allocation. */
static operand make(weft_dtype dtype, int64_t rows, int64_t columns, int64_t gap, int64_t skip,
                    double scale) {
  const int64_t size = (int64_t)weft_dtype_size(dtype), total = skip + rows * (columns + gap) - gap;
  operand x = {.bytes = total * size, .host_start = host_zeros(total * size)};
  double *values = host_zeros(BYTES(double, 2 * total));
  for (int64_t i = 0; i < 2 * total; i++)
    values[i] = scale * (double)random_between(-9999, 9999) / 7777;
  const bool is_complex = dtype == WEFT_CF32 || dtype == WEFT_CF64;
  assert_ok(
      weft_deep_copy(host, weft_vector(x.host_start, dtype, WEFT_HOST, total),
                     weft_vector(values, is_complex ? WEFT_CF64 : WEFT_F64, WEFT_HOST, total)));
  x.device_start = to_space(gpu, x.host_start, x.bytes);
  x.on_host = x.on_device = weft_view_wrap(x.host_start + skip * size, dtype, WEFT_HOST, 2,
                                           LIST(rows, columns), LIST(columns + gap, 1));
  x.on_device.data = x.device_start + skip * size, x.on_device.memory = WEFT_DEVICE;
  return x;
}

static void assert_as_host(const operand *x, const char *what, int trial) {
  if (memcmp(from_space(gpu, x->device_start, x->bytes), x->host_start, (size_t)x->bytes) != 0) {
    FAIL("%s, trial %d: %d x %d of %s", what, trial, (int)x->on_host.extents[0],
         (int)x->on_host.extents[1], weft_dtype_name(x->on_host.dtype));
  }
}

#define ON_BOTH(call)                      \
  for (int side = 0; side < 2; side++) {   \
    weft_space *space = side ? gpu : host; \
    assert_ok(call);                       \
  }
#define OF(x) (side ? (x).on_device : (x).on_host)

static weft_status update(weft_space *space, int op, weft_view x, weft_view y, weft_view column) {
  const weft_scalar alpha = weft_real(1.25), beta = weft_real(-0.375);
  if (op == 0) return weft_axpy(space, alpha, x, y);
  if (op == 1) return weft_axpby(space, alpha, x, beta, y);
  if (op == 2) return weft_scal(space, alpha, y);
  if (op == 3) return weft_fill(space, beta, y);
  if (op == 4) return weft_copy(space, x, y);
  if (op == 5) return weft_swap(space, x, y);
  if (op == 6) return weft_rot(space, x, y, alpha, beta);
  if (op == 7) return weft_ger(space, alpha, weft_select(column, 1, 0), weft_select(x, 0, 0), y);
  if (op == 8) return weft_unary(space, WEFT_SQUARE, x, y);
  return weft_binary(space, op == 9 ? WEFT_MUL : WEFT_SUB, x, y, y);
}

TEST(updates_and_arithmetic_have_the_hosts_bits_from_any_first_element) {
  for (int trial = 0; trial < 66; trial++) {
    const weft_dtype dtype = (weft_dtype)(WEFT_F16 + trial % 6);
    const int64_t rows = random_between(0, 1) ? 1 : 5, skip = random_between(0, 3), gap = 8;
    const int64_t columns =
        scaled(20000) / (int64_t)weft_dtype_size(dtype) / rows / 8 * 8 + (rows > 1 ? 0 : trial % 7);
    const operand x = make(dtype, rows, columns, gap, skip + (trial % 13 == 0), 1),
                  y = make(dtype, rows, columns, gap, skip, 1),
                  column = make(dtype, rows, 1, 0, 0, 1);
    ON_BOTH(update(space, trial / 6, OF(x), OF(y), OF(column)))
    assert_as_host(&x, "x", trial);
    assert_as_host(&y, "y", trial);
    release_memory(gpu);
  }
}

static weft_status fold(weft_space *space, int op, weft_view x, weft_view y, weft_view out) {
  if (op == 0) return weft_dot(space, x, y, out);
  if (op == 1) return weft_asum(space, x, out);
  if (op == 2 || op == 3) return weft_nrm2(space, x, out);
  if (op == 4) return weft_iamax(space, x, out);
  return weft_reduce(space, op == 5 ? WEFT_SUM : op == 6 ? WEFT_MAX : WEFT_PRODUCT, x, out);
}

TEST(reductions_of_many_aligned_chunks_have_the_hosts_bits) {
  static const int64_t lengths[] = {32, 45, 300, 4096 + 259};
  for (int trial = 0; trial < 48; trial++) {
    const int op = trial % 8;
    const weft_dtype dtype = (weft_dtype)random_between(WEFT_F16, WEFT_F64);
    const int64_t length = lengths[random_between(0, op == 7 ? 1 : 3)],
                  rows = scaled(length > 4096 ? 17 : 33) + 1;
    const double scale = op != 3 ? 1 : dtype == WEFT_F64 ? 1e-200 : dtype == WEFT_F16 ? 0 : 1e25;
    const operand x = make(dtype, rows, length, -length & 7, 0, scale),
                  y = make(dtype, 1, length, 0, 0, 1);
    operand out = make(op == 4 ? WEFT_F64 : dtype, rows, 1, 0, 0, 1);
    if (op == 4) out.on_host.dtype = out.on_device.dtype = WEFT_I64;
    ON_BOTH(fold(space, op, OF(x), OF(y), weft_select(OF(out), 1, 0)))
    assert_as_host(&out, "the results", trial);
    release_memory(gpu);
  }
}

TEST(column_major_gemv_and_sums_have_the_hosts_bits) {
  static const int64_t lengths[] = {32, 131, 700, 4096 + 70};
  for (int trial = 0; trial < 48; trial++) {
    const weft_dtype dtype = (weft_dtype)(WEFT_F16 + trial % 6);
    const int64_t length = lengths[trial / 6 % 4],
                  rows = random_between(16, length > 4096 ? 40 : 150);
    const bool is_aligned = trial < 24;
    const operand a = make(dtype, length, rows, is_aligned ? -rows & 7 : 1, !is_aligned, 1);
    const operand x = make(dtype, 1, length, 0, 0, 1), y = make(dtype, 1, rows, 0, 0, 1),
                  sums = make(dtype, 1, rows, 0, 0, 1);
    ON_BOTH(weft_gemv(space, weft_real(0.5),
                      trial % 5 ? weft_transpose(OF(a)) : weft_conj(weft_transpose(OF(a))),
                      weft_select(OF(x), 0, 0), weft_real(trial % 3), weft_select(OF(y), 0, 0)))
    ON_BOTH(weft_reduce(space, WEFT_SUM, weft_transpose(OF(a)), weft_select(OF(sums), 0, 0)))
    assert_as_host(&y, "gemv", trial);
    assert_as_host(&sums, "the sums", trial);
    release_memory(gpu);
  }
}

/* Three matrices, which are x's rows in turn. */
static weft_view in_three(weft_view x) {
  const int64_t rows = x.extents[0] / 3;
  return weft_view_wrap(x.data, x.dtype, x.memory, 3, LIST(3, rows, x.extents[1]),
                        LIST(rows * x.strides[0], x.strides[0], 1));
}

TEST(transposing_copies_convert_and_leave_the_gaps_alone) {
  static const int64_t sides[][2] = {{32, 32}, {70, 45}, {3, 700}, {600, 2}, {9, 130}};
  for (int trial = 0; trial < 40; trial++) {
    const weft_dtype from = (weft_dtype)(WEFT_F16 + trial % 6), to = trial % 7 ? from : WEFT_CF32;
    const int64_t rows = sides[trial % 5][0], columns = sides[trial % 5][1];
    operand src = make(from, 3 * rows, columns, trial % 3, trial % 2, 1),
            dst = make(to, 3 * columns, rows, trial % 4, 1, 1);
    if (trial % 8 == 6 && to == from) {
      src.on_host.dtype = src.on_device.dtype = dst.on_host.dtype = dst.on_device.dtype = WEFT_U8;
    }
    ON_BOTH(weft_deep_copy(space, weft_transpose(in_three(OF(dst))),
                           trial % 4 == 1 ? weft_conj(in_three(OF(src))) : in_three(OF(src))))
    assert_as_host(&dst, "the copy", trial);
    release_memory(gpu);
  }
}

int main(void) {
  skip_without_gpu();
  host = open_space("serial,reproducible=1"), gpu = open_space("cuda");
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(updates_and_arithmetic_have_the_hosts_bits_from_any_first_element),
      cmocka_unit_test(reductions_of_many_aligned_chunks_have_the_hosts_bits),
      cmocka_unit_test(column_major_gemv_and_sums_have_the_hosts_bits),
      cmocka_unit_test(transposing_copies_convert_and_leave_the_gaps_alone)};
  const int failures = cmocka_run_group_tests(tests, NULL, NULL);
  weft_space_destroy(gpu);
  weft_space_destroy(host);
  return failures;
}
