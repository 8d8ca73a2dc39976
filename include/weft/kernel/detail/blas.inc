/* The functions of <weft/kernel/blas.h>, which includes this file once for each type WEFT_T. */

WEFT_FN WEFT_T WEFT_OF_T(dot)(int64_t n, const WEFT_T *x, int64_t x_stride, const WEFT_T *y,
                              int64_t y_stride) {
  WEFT_T sum = weft_identity(WEFT_T);
  for (int64_t i = 0; i < n; i++) sum = WEFT_OF_T(mul_add)(x[i * x_stride], y[i * y_stride], sum);
  return sum;
}

WEFT_FN WEFT_T WEFT_OF_T(dotc)(int64_t n, const WEFT_T *x, int64_t x_stride, const WEFT_T *y,
                               int64_t y_stride) {
  WEFT_T sum = weft_identity(WEFT_T);
  for (int64_t i = 0; i < n; i++)
    sum = WEFT_OF_T(mul_add)(WEFT_OF_T(conj)(x[i * x_stride]), y[i * y_stride], sum);
  return sum;
}

WEFT_FN void WEFT_OF_T(axpy)(int64_t n, WEFT_T alpha, const WEFT_T *x, int64_t x_stride, WEFT_T *y,
                             int64_t y_stride) {
  if (WEFT_OF_T(is_zero)(alpha)) return;
  for (int64_t i = 0; i < n; i++)
    y[i * y_stride] = WEFT_OF_T(plus_scaled)(y[i * y_stride], x[i * x_stride], alpha);
}

/* *y = alpha sum + beta *y. Not for programs. */
WEFT_FN void WEFT_OF_T(update)(WEFT_T *y, WEFT_T sum, WEFT_T alpha, WEFT_T beta) {
  const WEFT_T first = WEFT_OF_T(plus_scaled_once)(weft_identity(WEFT_T), sum, alpha);
  *y = WEFT_OF_T(is_zero)(beta) ? first : WEFT_OF_T(plus_scaled_once)(first, *y, beta);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): these are lists of parameters and arguments */
#define WEFT_GEMM_PARAMETERS                                                                       \
  int64_t m, int64_t n, int64_t k, WEFT_T alpha, const WEFT_T *a, int64_t a_row, int64_t a_column, \
      const WEFT_T *b, int64_t b_row, int64_t b_column, WEFT_T beta, WEFT_T *c, int64_t c_row,     \
      int64_t c_column
#define WEFT_GEMM_ARGUMENTS \
  m, n, k, alpha, a, a_row, a_column, b, b_row, b_column, beta, c, c_row, c_column
#define WEFT_GEMV_PARAMETERS                                                            \
  int64_t m, int64_t n, WEFT_T alpha, const WEFT_T *a, int64_t a_row, int64_t a_column, \
      const WEFT_T *x, int64_t x_stride, WEFT_T beta, WEFT_T *y, int64_t y_stride
#define WEFT_GEMV_AS_GEMM m, 1, n, alpha, a, a_row, a_column, x, x_stride, 0, beta, y, y_stride, 0
/* NOLINTEND(bugprone-macro-parentheses) */

/* Not for programs. */
WEFT_FN WEFT_T WEFT_OF_T(add_term)(int conjugates, WEFT_T x, WEFT_T y, WEFT_T sum) {
  return WEFT_OF_T(mul_add)(conjugates & WEFT_CONJ_A ? WEFT_OF_T(conj)(x) : x,
                            conjugates & WEFT_CONJ_B ? WEFT_OF_T(conj)(y) : y, sum);
}

/* Computes `rows` neighbouring elements of one column of C. Their chains hide each other's latency.
   Not for programs. */
WEFT_FN void WEFT_OF_T(update_rows)(int conjugates, const int rows, int64_t k, WEFT_T alpha,
                                    const WEFT_T *a, int64_t a_row, int64_t a_column,
                                    const WEFT_T *b, int64_t b_row, WEFT_T beta, WEFT_T *c,
                                    int64_t c_row) {
  WEFT_T sums[WEFT_CHAINS];
  for (int r = 0; r < rows; r++) sums[r] = weft_identity(WEFT_T);
  for (int64_t l = 0; !WEFT_OF_T(is_zero)(alpha) && l < k; l++) {
    for (int r = 0; r < rows; r++)
      sums[r] = WEFT_OF_T(add_term)(conjugates, a[r * a_row + l * a_column], b[l * b_row], sums[r]);
  }
  for (int r = 0; r < rows; r++) WEFT_OF_T(update)(&c[r * c_row], sums[r], alpha, beta);
}

/* The definition of the product. Not for programs. */
WEFT_FN void WEFT_OF_T(gemm_by_loops)(int conjugates, WEFT_GEMM_PARAMETERS) {
  for (int64_t j = 0; j < n; j++, b += b_column, c += c_column) {
    int64_t i = 0;
    for (; i + WEFT_CHAINS <= m; i += WEFT_CHAINS) {
      WEFT_OF_T(update_rows)
      (conjugates, WEFT_CHAINS, k, alpha, a + i * a_row, a_row, a_column, b, b_row, beta,
       c + i * c_row, c_row);
    }
    for (; i < m; i++) {
      WEFT_OF_T(update_rows)
      (conjugates, 1, k, alpha, a + i * a_row, 0, a_column, b, b_row, beta, c + i * c_row, 0);
    }
  }
}

#ifndef WEFT_DEVICE_PASS
/* The same product for tiny constant sizes and an alpha that is not 0, in the form that compilers
   turn into the best code. Not for programs. */
WEFT_FN void WEFT_OF_T(tiny_gemm)(int conjugates, int64_t m, int64_t n, int64_t k, WEFT_T alpha,
                                  const WEFT_T *__restrict__ a, int64_t a_row, int64_t a_column,
                                  const WEFT_T *__restrict__ b, int64_t b_row, int64_t b_column,
                                  WEFT_T beta, WEFT_T *__restrict__ c, int64_t c_row,
                                  int64_t c_column) {
  const bool by_rows = c_column <= c_row;
  for (int64_t outer = 0; outer < (by_rows ? m : n); outer++) {
    for (int64_t inner = 0; inner < (by_rows ? n : m); inner++) {
      const int64_t i = by_rows ? outer : inner, j = by_rows ? inner : outer;
      WEFT_T sum = weft_identity(WEFT_T);
      for (int64_t l = 0; l < k; l++)
        sum = WEFT_OF_T(add_term)(conjugates, a[i * a_row + l * a_column],
                                  b[l * b_row + j * b_column], sum);
      WEFT_OF_T(update)(&c[i * c_row + j * c_column], sum, alpha, beta);
    }
  }
}
#endif

WEFT_FN void WEFT_OF_T(gemm_conj)(int conjugates, WEFT_GEMM_PARAMETERS) {
#ifdef WEFT_DEVICE_PASS
  WEFT_OF_T(gemm_by_loops)(conjugates, WEFT_GEMM_ARGUMENTS);
#else
  const int32_t dtype = WEFT_DTYPE_OF_T;
  const bool is_dense =
      c_column <= c_row ? c_column == 1 && b_column == 1 : c_row == 1 && a_row == 1;
  if (weft_is_tiny_product(m, n, k, is_dense && dtype <= WEFT_F64) && !WEFT_OF_T(is_zero)(alpha)) {
    WEFT_OF_T(tiny_gemm)(conjugates, WEFT_GEMM_ARGUMENTS);
    return;
  }
  const WEFT_T factors[] = {alpha, beta};
  const weft_host_product product = {dtype,       conjugates, m,        n,       k,     &factors[0],
                                     a,           a_row,      a_column, b,       b_row, b_column,
                                     &factors[1], c,          c_row,    c_column};
  weft_host_multiply(&product);
#endif
}

WEFT_FN void WEFT_OF_T(gemm)(WEFT_GEMM_PARAMETERS) { WEFT_OF_T(gemm_conj)(0, WEFT_GEMM_ARGUMENTS); }
WEFT_FN void WEFT_OF_T(gemv_conj)(int conjugates, WEFT_GEMV_PARAMETERS) {
  WEFT_OF_T(gemm_conj)(conjugates, WEFT_GEMV_AS_GEMM);
}
WEFT_FN void WEFT_OF_T(gemv)(WEFT_GEMV_PARAMETERS) { WEFT_OF_T(gemm_conj)(0, WEFT_GEMV_AS_GEMM); }

WEFT_FN WEFT_T WEFT_OF_T(team_dot)(weft_team team, int64_t n, const WEFT_T *x, int64_t x_stride,
                                   const WEFT_T *y, int64_t y_stride) {
  WEFT_T sum;
  WEFT_TEAM_REDUCE(team, i, weft_upto(n), WEFT_T, sum,
                   sum = WEFT_OF_T(mul_add)(x[i * x_stride], y[i * y_stride], sum));
  return sum;
}

WEFT_FN WEFT_T WEFT_OF_T(team_dotc)(weft_team team, int64_t n, const WEFT_T *x, int64_t x_stride,
                                    const WEFT_T *y, int64_t y_stride) {
  WEFT_T sum;
  WEFT_TEAM_REDUCE(
      team, i, weft_upto(n), WEFT_T, sum,
      sum = WEFT_OF_T(mul_add)(WEFT_OF_T(conj)(x[i * x_stride]), y[i * y_stride], sum));
  return sum;
}

WEFT_FN void WEFT_OF_T(team_axpy)(weft_team team, int64_t n, WEFT_T alpha, const WEFT_T *x,
                                  int64_t x_stride, WEFT_T *y, int64_t y_stride) {
  weft_team_barrier(team);
  WEFT_TEAM_FOR(team, i, weft_upto(n))
  WEFT_OF_T(axpy)(1, alpha, x + i * x_stride, 0, y + i * y_stride, 0);
  weft_team_barrier(team);
}

/* On a GPU, neighbouring members take neighbouring elements of C. On the host all the members share
   a thread, so the first does all the work. */
WEFT_FN void WEFT_OF_T(team_gemm_conj)(weft_team team, int conjugates, WEFT_GEMM_PARAMETERS) {
  weft_team_barrier(team);
#ifdef WEFT_DEVICE_PASS
  for (int64_t e = team.rank; m > 0 && e < m * n; e += team.size) {
    const int64_t i = c_row < c_column ? e % m : e / n, j = c_row < c_column ? e / m : e % n;
    WEFT_OF_T(update_rows)
    (conjugates, 1, k, alpha, a + i * a_row, 0, a_column, b + j * b_column, b_row, beta,
     c + i * c_row + j * c_column, 0);
  }
#else
  WEFT_TEAM_ONCE(team) WEFT_OF_T(gemm_conj)(conjugates, WEFT_GEMM_ARGUMENTS);
#endif
  weft_team_barrier(team);
}

WEFT_FN void WEFT_OF_T(team_gemm)(weft_team team, WEFT_GEMM_PARAMETERS) {
  WEFT_OF_T(team_gemm_conj)(team, 0, WEFT_GEMM_ARGUMENTS);
}
WEFT_FN void WEFT_OF_T(team_gemv_conj)(weft_team team, int conjugates, WEFT_GEMV_PARAMETERS) {
  WEFT_OF_T(team_gemm_conj)(team, conjugates, WEFT_GEMV_AS_GEMM);
}
WEFT_FN void WEFT_OF_T(team_gemv)(weft_team team, WEFT_GEMV_PARAMETERS) {
  WEFT_OF_T(team_gemm_conj)(team, 0, WEFT_GEMV_AS_GEMM);
}

#undef WEFT_GEMM_PARAMETERS
#undef WEFT_GEMM_ARGUMENTS
#undef WEFT_GEMV_PARAMETERS
#undef WEFT_GEMV_AS_GEMM
#undef WEFT_T
#undef WEFT_DTYPE_OF_T
#undef WEFT_OF_T
