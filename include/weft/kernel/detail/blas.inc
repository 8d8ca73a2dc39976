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
  const WEFT_T first = WEFT_OF_T(plus_scaled)(weft_identity(WEFT_T), sum, alpha);
  *y = WEFT_OF_T(is_zero)(beta) ? first : WEFT_OF_T(plus_scaled)(first, *y, beta);
}

WEFT_FN void WEFT_OF_T(gemv)(int64_t m, int64_t n, WEFT_T alpha, const WEFT_T *a, int64_t a_row,
                             int64_t a_column, const WEFT_T *x, int64_t x_stride, WEFT_T beta,
                             WEFT_T *y, int64_t y_stride) {
  enum { WEFT_CHAINS = 4 }; /* rows summed at once, to hide an FMA's latency */
  const bool reads = !WEFT_OF_T(is_zero)(alpha);
  int64_t i = 0;
  for (; i + WEFT_CHAINS <= m; i += WEFT_CHAINS) {
    WEFT_T sums[WEFT_CHAINS];
    for (int c = 0; c < WEFT_CHAINS; c++) sums[c] = weft_identity(WEFT_T);
    for (int64_t j = 0; reads && j < n; j++) {
      for (int c = 0; c < WEFT_CHAINS; c++) {
        sums[c] = WEFT_OF_T(mul_add)(a[(i + c) * a_row + j * a_column], x[j * x_stride], sums[c]);
      }
    }
    for (int c = 0; c < WEFT_CHAINS; c++)
      WEFT_OF_T(update)(&y[(i + c) * y_stride], sums[c], alpha, beta);
  }
  for (; i < m; i++) {
    const WEFT_T sum =
        reads ? WEFT_OF_T(dot)(n, a + i * a_row, a_column, x, x_stride) : weft_identity(WEFT_T);
    WEFT_OF_T(update)(&y[i * y_stride], sum, alpha, beta);
  }
}

WEFT_FN void WEFT_OF_T(gemm)(int64_t m, int64_t n, int64_t k, WEFT_T alpha, const WEFT_T *a,
                             int64_t a_row, int64_t a_column, const WEFT_T *b, int64_t b_row,
                             int64_t b_column, WEFT_T beta, WEFT_T *c, int64_t c_row,
                             int64_t c_column) {
  for (int64_t j = 0; j < n; j++) {
    WEFT_OF_T(gemv)
    (m, k, alpha, a, a_row, a_column, b + j * b_column, b_row, beta, c + j * c_column, c_row);
  }
}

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

/* Neighbouring members take neighbouring elements of C. */
WEFT_FN void WEFT_OF_T(team_gemm)(weft_team team, int64_t m, int64_t n, int64_t k, WEFT_T alpha,
                                  const WEFT_T *a, int64_t a_row, int64_t a_column, const WEFT_T *b,
                                  int64_t b_row, int64_t b_column, WEFT_T beta, WEFT_T *c,
                                  int64_t c_row, int64_t c_column) {
  weft_team_barrier(team);
#ifndef WEFT_DEVICE_PASS
  if (team.size == 1) {
    WEFT_OF_T(gemm)
    (m, n, k, alpha, a, a_row, a_column, b, b_row, b_column, beta, c, c_row, c_column);
    return;
  }
#endif
  for (int64_t e = team.rank; m > 0 && e < m * n; e += team.size) {
    const int64_t i = c_row < c_column ? e % m : e / n, j = c_row < c_column ? e / m : e % n;
    WEFT_OF_T(gemv)
    (1, k, alpha, a + i * a_row, 0, a_column, b + j * b_column, b_row, beta,
     c + i * c_row + j * c_column, 0);
  }
  weft_team_barrier(team);
}

WEFT_FN void WEFT_OF_T(team_gemv)(weft_team team, int64_t m, int64_t n, WEFT_T alpha,
                                  const WEFT_T *a, int64_t a_row, int64_t a_column, const WEFT_T *x,
                                  int64_t x_stride, WEFT_T beta, WEFT_T *y, int64_t y_stride) {
  WEFT_OF_T(team_gemm)
  (team, m, 1, n, alpha, a, a_row, a_column, x, x_stride, 0, beta, y, y_stride, 0);
}

#undef WEFT_T
#undef WEFT_OF_T
