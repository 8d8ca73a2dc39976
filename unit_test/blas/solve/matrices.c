#include "blas/solve/matrices.h"

#include <float.h>
#include <math.h>

typedef struct block {
  struct block *next;
  wide elements[];
} block;
static block *blocks;

matrix zeros(int64_t rows, int64_t columns) {
  block *b = calloc(1, sizeof *b + (size_t)(rows * columns) * sizeof(wide));
  if (!b) FAIL("out of memory");
  b->next = blocks, blocks = b;
  return (matrix){rows, columns, b->elements};
}

void forget_matrices(void) {
  for (block *b; (b = blocks); free(b)) blocks = b->next;
}

matrix identity(int64_t n) {
  const matrix m = zeros(n, n);
  for (int64_t i = 0; i < n; i++) AT(m, i, i) = 1;
  return m;
}

matrix matrix_from(const number *values, int64_t rows, int64_t columns) {
  const matrix m = zeros(rows, columns);
  for (int64_t e = 0; e < rows * columns; e++)
    m.at[e] = __builtin_complex((long double)values[e].re, (long double)values[e].im);
  return m;
}

matrix product(matrix a, matrix b) {
  const matrix c = zeros(a.rows, b.columns);
  for (int64_t e = 0; e < c.rows * c.columns; e++) {
    const int64_t i = e / c.columns, j = e % c.columns;
    for (int64_t k = 0; k < a.columns; k++) c.at[e] += AT(a, i, k) * AT(b, k, j);
  }
  return c;
}

matrix adjoint(matrix a) {
  const matrix t = zeros(a.columns, a.rows);
  for (int64_t e = 0; e < a.rows * a.columns; e++)
    AT(t, e % a.columns, e / a.columns) = conjl(a.at[e]);
  return t;
}

matrix difference(matrix a, matrix b) {
  const matrix c = zeros(a.rows, a.columns);
  for (int64_t e = 0; e < a.rows * a.columns; e++) c.at[e] = a.at[e] - b.at[e];
  return c;
}

matrix moduli(matrix a) {
  const matrix c = zeros(a.rows, a.columns);
  for (int64_t e = 0; e < a.rows * a.columns; e++) c.at[e] = cabsl(a.at[e]);
  return c;
}

long double norm(matrix a) {
  long double sum = 0;
  for (int64_t e = 0; e < a.rows * a.columns; e++) sum += creall(a.at[e] * conjl(a.at[e]));
  return sqrtl(sum);
}

static wide fraction(weft_dtype dtype) {
  const double re = (double)random_between(-999999, 999999) / 1000003;
  return is_complex(dtype) ? re + (double)random_between(-999999, 999999) / 1000003 * I : re;
}

/* Three reflections of the identity. */
matrix orthonormal(weft_dtype dtype, int64_t rows, int64_t columns) {
  const matrix q = zeros(rows, columns), v = zeros(rows, 1);
  for (int64_t j = 0; j < columns; j++) AT(q, j, j) = 1;
  for (int turn = 0; turn < 3; turn++) {
    for (int64_t i = 0; i < rows; i++) v.at[i] = fraction(dtype) + 0x1p-30;
    const long double length = norm(v);
    const matrix along = product(adjoint(v), q);
    for (int64_t e = 0; e < rows * columns; e++)
      q.at[e] -= 2 / length / length * v.at[e / columns] * along.at[e % columns];
  }
  return q;
}

long double epsilon_of(weft_dtype dtype) { return is_single(dtype) ? FLT_EPSILON : DBL_EPSILON; }

long double scale_of(kind k, weft_dtype dtype) {
  const int largest = is_single(dtype) ? 127 : 1023;
  return ldexpl(1, k == NEAR_OVERFLOW ? largest
                   : k == TINY        ? 8 - largest
                   : k == SUBNORMAL   ? -largest - 2
                                      : 0);
}

static long double singular_value(kind k, weft_dtype dtype, int64_t i, int64_t count) {
  const long double place = count > 1 ? (long double)i / (count - 1) : 0;
  if (k == CLUSTERED) return i % 2 ? 1 : 0.25;
  if (k == ILL_CONDITIONED) return powl(8 * count * epsilon_of(dtype), place);
  return k == RANK_DEFICIENT && i >= count / 2 ? 0 : 1 - 0.75 * place;
}

static matrix with_singular_values(kind k, symmetry s, weft_dtype dtype, int64_t rows,
                                   int64_t columns) {
  const int64_t count = rows < columns ? rows : columns;
  const matrix u = orthonormal(dtype, rows, count);
  const matrix vh = adjoint(s == GENERAL ? orthonormal(dtype, columns, count) : u);
  for (int64_t i = 0; i < count; i++) {
    const long double value =
        singular_value(k, dtype, i, count) * (s == HERMITIAN && i % 3 ? -1 : 1);
    for (int64_t j = 0; j < columns; j++) AT(vh, i, j) *= value;
  }
  return product(u, vh);
}

static wide element_of(kind k, symmetry s, weft_dtype dtype, int64_t i, int64_t j, int64_t rows) {
  const int step = is_single(dtype) ? 40 : 80;
  const wide x = fraction(dtype) + (s == DEFINITE && i == j ? 2 * rows : 0);
  if (k == GRADED) return x * ldexp(1, (int)(-(s == GENERAL ? 2 * i : i + j) * step / 2 / rows));
  if (k == WITH_SPECKS) {
    const int top = is_single(dtype) ? 100 : 900, pick = (int)random_between(0, 7);
    return x * ldexp(1, i == j && (s == DEFINITE || i > 0) ? top
                        : pick == 0                        ? -top
                        : pick == 1                        ? top - step / 2
                                                           : top);
  }
  if (k == SPARSE_INTEGERS) return random_between(0, 2) ? 0 : random_between(-2, 2);
  if (k == BANDED) return j == i + 1 ? 1 : i == j ? llabs(rows / 2 - i) % 4 : 0;
  return k == ZERO ? 0 : x;
}

matrix make_matrix(kind k, symmetry s, weft_dtype dtype, int64_t rows, int64_t columns) {
  const bool has_values = k != RANDOM && k != GRADED && k != WITH_SPECKS && k <= RANK_DEFICIENT;
  const matrix a =
      has_values ? with_singular_values(k, s, dtype, rows, columns) : zeros(rows, columns);
  const long double scale = scale_of(k, dtype);
  for (int64_t e = 0; e < rows * columns; e++) {
    const int64_t i = e / columns, j = e % columns;
    const wide x = (has_values ? a.at[e] : element_of(k, s, dtype, i, j, rows)) * scale;
    a.at[e] = rounded(dtype, (double)creall(x)) + rounded(dtype, (double)cimagl(x)) * I;
    if (s != GENERAL && j <= i) a.at[e] = j < i ? conjl(AT(a, j, i)) : creall(a.at[e]);
  }
  if (k >= WITH_NAN && rows * columns > 0) {
    const int64_t i = random_between(0, rows - 1), j = random_between(0, columns - 1);
    AT(a, i, j) = k == WITH_NAN ? NAN : INFINITY;
    if (s != GENERAL) AT(a, j, i) = AT(a, i, j);
  }
  return a;
}
