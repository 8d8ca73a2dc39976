/* libweft_cblas: the batch calls, errors and settings. Netlib's testers cover single products. */
#include <weft/cblas.h>

#include "support/oracle.h"

void dgemm_(const char *transa, const char *transb, const int *m, const int *n, const int *k,
            const double *alpha, const double *a, const int *lda, const double *b, const int *ldb,
            const double *beta, double *c, const int *ldc);

static void multiply_twice(void) {
  double x = 3, y = 0;
  for (int i = 0; i < 2; i++)
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &x, 1, &x, 1, 1, &y, 1);
  assert_true(y == 18);
}

/* It must come first, because the environment is read once. */
TEST(a_bad_variable_gets_one_warning_and_the_others_still_count) {
  setenv("WEFT_NUM_THREADS", "many", 1);
  setenv("WEFT_SPACE", "cuda", 1);
  setenv("WEFT_ISA", strstr(HOST_PROCESSOR, "x86") ? "neon" : "avx2", 1);
  setenv("WEFT_GEMM_BLOCK", "40", 1);
  setenv("WEFT_VERBOSE", "yes", 1);
  const char *text = captured_stderr(multiply_twice);
  const char *warning = strstr(text, "weft: warning: WEFT_NUM_THREADS is \"many\"");
  assert_non_null(warning);
  assert_null(strstr(strchr(warning, '\n'), "WEFT_NUM_THREADS"));
  assert_non_null(strstr(text, "which this CPU lacks"));
  assert_non_null(strstr(text, "gemm_block=40"));
  assert_string_equal(captured_stderr(multiply_twice), "");
}

/* A batch of op(X), rows x columns, as the standard would find it. */
static weft_view standard_operand(int slot, weft_dtype dtype, CBLAS_LAYOUT order,
                                  CBLAS_TRANSPOSE trans, int rows, int columns, bool shared,
                                  int *leading) {
  const bool down = (order == CblasColMajor) == (trans == CblasNoTrans);
  const layout how = {.speed = {0, down ? 2 : 1, down ? 1 : 2},
                      .pad = {1, down ? 0 : 2, down ? 2 : 0},
                      .repeated = {shared},
                      .conjugated = trans == CblasConjTrans};
  const weft_view v = make_operand(slot, dtype, 3, LIST(4, rows, columns), &how);
  *leading = (int)v.strides[down ? 2 : 1];
  return v;
}

typedef struct {
  CBLAS_LAYOUT order;
  CBLAS_TRANSPOSE transa[2], transb[2];
  int m[2], n[2], k[2], lda[2], ldb[2], ldc[2];
  weft_view a, b, c;
} call;

static const float narrow[2][4] = {{2, 2, 2, 2}, {-1, -1, -1, -1}};
static const double wide[2][4] = {{2, 2, 2, 2}, {-1, -1, -1, -1}};

#define STRIDED(name, alpha, beta)                                                               \
  name(x->order, *x->transa, *x->transb, *x->m, *x->n, *x->k, alpha, x->a.data, *x->lda,         \
       (int)x->a.strides[0], x->b.data, *x->ldb, (int)x->b.strides[0], beta, x->c.data, *x->ldc, \
       (int)x->c.strides[0], 4)

static void call_strided(const call *x) {
  if (x->c.dtype == WEFT_F32) STRIDED(cblas_sgemm_batch_strided, narrow[0][0], narrow[1][0]);
  if (x->c.dtype == WEFT_F64) STRIDED(cblas_dgemm_batch_strided, wide[0][0], wide[1][0]);
  if (x->c.dtype == WEFT_CF32) STRIDED(cblas_cgemm_batch_strided, narrow[0], narrow[1]);
  if (x->c.dtype == WEFT_CF64) STRIDED(cblas_zgemm_batch_strided, wide[0], wide[1]);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): a type cannot have them */
#define GROUPED(name, type, scalars)                                                             \
  name(x->order, x->transa, x->transb, x->m, x->n, x->k, (scalars)[0], (const type **)a, x->lda, \
       (const type **)b, x->ldb, (scalars)[1], (type **)c, x->ldc, 2, (int[]){3, 1})
/* NOLINTEND(bugprone-macro-parentheses) */

static void call_grouped(const call *x) {
  void *a[4], *b[4], *c[4];
  for (int i = 0; i < 4; i++) {
    a[i] = weft_select(x->a, 0, 3 - i).data;
    b[i] = weft_select(x->b, 0, 3 - i).data;
    c[i] = weft_select(x->c, 0, 3 - i).data;
  }
  if (x->c.dtype == WEFT_F32) GROUPED(cblas_sgemm_batch, float, narrow);
  if (x->c.dtype == WEFT_F64) GROUPED(cblas_dgemm_batch, double, wide);
  if (x->c.dtype == WEFT_CF32) GROUPED(cblas_cgemm_batch, void, narrow);
  if (x->c.dtype == WEFT_CF64) GROUPED(cblas_zgemm_batch, void, wide);
}

TEST(batches_are_right_in_every_order_and_transpose) {
  for (int form = 0; form < 4 * 2 * 3 * 3 * 2; form++) {
    const weft_dtype dtype = (weft_dtype)(WEFT_F32 + form % 4);
    const CBLAS_TRANSPOSE transa = (CBLAS_TRANSPOSE)(CblasNoTrans + form / 8 % 3);
    const CBLAS_TRANSPOSE transb = (CBLAS_TRANSPOSE)(CblasNoTrans + form / 24 % 3);
    call x = {form / 4 % 2 ? CblasRowMajor : CblasColMajor,
              {transa, transa},
              {transb, transb},
              .m = {5, 5},
              .n = {3, 3},
              .k = {4, 4}};
    x.a = standard_operand(SLOT_A, dtype, x.order, transa, 5, 4, form % 5 == 0, x.lda);
    x.b = standard_operand(SLOT_B, dtype, x.order, transb, 4, 3, form % 7 == 0, x.ldb);
    x.c = standard_operand(SLOT_C, dtype, x.order, CblasNoTrans, 5, 3, false, x.ldc);
    x.lda[1] = x.lda[0], x.ldb[1] = x.ldb[0], x.ldc[1] = x.ldc[0];
    const double im = is_complex(dtype);
    number *expected = expected_product((number){2, 2 * im}, x.a, x.b, (number){-1, -im}, x.c);
    (form < 72 ? call_strided : call_grouped)(&x);
    assert_values(x.c, expected, "a standard batch");
    assert_true(gaps_are_untouched(SLOT_C, x.c));
  }
}

TEST(what_the_standard_allows_is_accepted) {
  double a[3] = {1, 2, 3}, c = 1;
  cblas_dgemm_batch_strided(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, a, 1, 1, a, 1, 1,
                            10, &c, 1, 0, 3);
  assert_true(c == 1149); /* a stride of 0 for C applies the products in order */
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 0, NULL, 1, NULL, 1, 2, &c, 1);
  assert_true(c == 2298);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 1, 1, 1, 1, &a[2], 1, &a[1], 1, 0, &a[2],
              1);
  assert_true(a[2] == 6); /* overlap is not checked */
  dgemm_("no transpose", "t", &(int){1}, &(int){1}, &(int){1}, a, &a[1], &(int){1}, &a[2],
         &(int){1}, a, &c, &(int){1});
  assert_true(c == 2310);
}

TEST(levels_1_and_2_read_odd_arguments_as_the_reference_does) {
  double x[3] = {1, -5, 3}, y[3] = {10, 20, 30};
  cblas_daxpy(3, 2, x, 1, y, 0);
  cblas_dcopy(3, x, -1, &y[1], 0);
  cblas_dscal(3, 0, y, -1);
  assert_true(y[0] == 8 && y[1] == 1 && y[2] == 30);
  cblas_dswap(3, y, 0, x, 1);
  assert_true(y[0] == 3 && x[0] == 8 && x[1] == 1 && x[2] == -5);
  assert_true(cblas_dasum(3, x, -1) == 0 && cblas_idamax(3, x, 0) == 0 &&
              cblas_idamax(2, x + 1, 1) == 1);
  assert_true(cblas_dnrm2(4, y, 0) == 6 && cblas_ddot(-1, NULL, 1, NULL, -1) == 0);
  cblas_daxpy(3, 0, NULL, 1, y, 1);
  cblas_dgemv(CblasColMajor, CblasNoTrans, 3, 0, 1, NULL, 3, NULL, 1, 0, y, 1); /* leaves y */
  cblas_dgemv(CblasColMajor, CblasNoTrans, 3, 2, 0, NULL, 3, NULL, -1, 2, y, 1);
  cblas_daxpby(3, 0, NULL, 1, 1, y, 1);
  cblas_daxpby(3, 1, x, 1, -1, y, -1);
  assert_true(y[0] == -11 && y[1] == -1 && y[2] == -52);
  cblas_dtrsm(CblasColMajor, CblasLeft, CblasLower, CblasNoTrans, CblasNonUnit, 3, 1, 0, NULL, 3, y,
              3);
  assert_true(y[0] == 0 && y[2] == 0);
}

TEST(products_of_different_sizes_on_one_c_are_all_applied) {
  enum { SIDE = 100 };
  const layout columns = {.speed = {1}};
  const weft_view a = make_operand(SLOT_A, WEFT_F64, 2, LIST(SIDE, SIDE), &columns);
  const weft_view c = make_operand(SLOT_C, WEFT_F64, 2, LIST(SIDE, SIDE), &columns);
  number *expected = expected_product((number){1, 0}, a, a, (number){0, 0}, c);
  const CBLAS_TRANSPOSE no[] = {CblasNoTrans, CblasNoTrans};
  const int sides[] = {SIDE, SIDE};
  const double *inputs[] = {a.data, a.data};
  cblas_dgemm_batch(CblasColMajor, no, no, sides, (int[]){4, SIDE}, sides, (double[]){7, 1}, inputs,
                    sides, inputs, sides, (double[]){1, 0}, (double *[]){c.data, c.data}, sides, 2,
                    (int[]){1, 1});
  assert_values(c, expected, "the later, larger product");
}

static void make_mistakes(void) {
  double x[6] = {1}, c[6] = {7};
  const CBLAS_TRANSPOSE no = CblasNoTrans;
  const int one = 1, two = 2, minus = -1;
  cblas_dgemm(CblasRowMajor, no, no, 2, 2, 3, 1, x, 2, x, 2, 0, c, 2);
  cblas_dgemm_batch_strided(CblasColMajor, no, no, 2, 1, 1, 1, x, 2, 0, x, 1, 0, 0, c, 1, 2, 1);
  cblas_dgemm_batch_strided(CblasColMajor, no, no, 1, 1, 1, 1, x, 1, 0, x, 1, 0, 0, c, 1, 1, -1);
  cblas_dgemm_batch(CblasColMajor, &no, &no, &one, &one, &one, x, (const double *[]){x}, &one,
                    (const double *[]){x}, &one, x, (double *[]){c}, &one, 1, &minus);
  dgemm_("N", "X", &two, &two, &one, x, x, &two, x, &one, x, c, &two);
  cblas_dgemm(CblasRowMajor, no, no, 1, 1, 1, 1, NULL, 1, x, 1, 0, c, 1);
  assert_true(c[0] == 7);
}

TEST(a_bad_argument_is_reported_and_the_program_goes_on) {
  assert_string_equal(
      captured_stderr(make_mistakes),
      "weft: error: parameter 9 to cblas_dgemm has an illegal value\n"
      "lda is 2, and must be at least 3\n"
      "weft: error: parameter 16 to cblas_dgemm_batch_strided has an illegal value\n"
      "ldc is 1, and must be at least 2\n"
      "weft: error: parameter 18 to cblas_dgemm_batch_strided has an illegal value\n"
      "batch_size is -1, and must be at least 0\n"
      "weft: error: parameter 16 to cblas_dgemm_batch has an illegal value\n"
      "group_size[0] is -1, and must be at least 0\n"
      "weft: error: parameter 2 to DGEMM has an illegal value\n"
      "weft: error: cblas_dgemm did not run, and its output is unchanged: "
      "weft_gemm: a has NULL data, which only an empty view may\n");
}

static void multiply_into_null(void) {
  const double x[4] = {0};
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, x, 2, x, 2, 1, NULL, 2);
}

/* It is repeated until it has a plan. */
TEST(a_repeated_product_still_heeds_every_argument) {
  enum { CALLS = 10000 };
  const double a[] = {1, 2, 3, 4, 5, 6}, b[] = {1, 0, 0, 1};
  double c[4] = {0};
  for (int i = 0; i < CALLS; i++)
    cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, b, 2, 1, c, 2);
  assert_true(c[0] == CALLS && c[1] == 2 * CALLS);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, -2, a, 2, b, 2, 0, c, 2);
  assert_true(c[1] == -4);
  cblas_dgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, 2, 2, 2, 0, NULL, 2, NULL, 2, 3, c, 2);
  assert_true(c[1] == -12);
  cblas_dgemm(CblasColMajor, CblasTrans, CblasNoTrans, 2, 2, 2, 1, a, 2, b, 2, 0, c, 2);
  assert_true(c[1] == 3);
  dgemm_("N", "N", &(int){2}, &(int){2}, &(int){2}, b, a, &(int){3}, b, &(int){2}, b + 1, c,
         &(int){2});
  assert_true(c[2] == 4);
  assert_non_null(strstr(captured_stderr(multiply_into_null), "cblas_dgemm did not run"));
}

RUN_TESTS(cmocka_unit_test(a_bad_variable_gets_one_warning_and_the_others_still_count),
          cmocka_unit_test(batches_are_right_in_every_order_and_transpose),
          cmocka_unit_test(products_of_different_sizes_on_one_c_are_all_applied),
          cmocka_unit_test(a_repeated_product_still_heeds_every_argument),
          cmocka_unit_test(what_the_standard_allows_is_accepted),
          cmocka_unit_test(levels_1_and_2_read_odd_arguments_as_the_reference_does),
          cmocka_unit_test(a_bad_argument_is_reported_and_the_program_goes_on))
