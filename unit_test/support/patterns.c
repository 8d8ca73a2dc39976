#include "support/patterns.h"

#include <math.h>

pattern *random_pattern(int64_t rows, int64_t shortest, int64_t longest, bool has_a_index) {
  static pattern p;
  assert_true(rows <= MOST_PATTERN_ROWS && rows * longest <= MOST_PATTERN_ENTRIES);
  p.rows = rows, p.has_a_index = has_a_index;
  for (int64_t i = 0; i < rows; i++)
    p.starts[i + 1] = p.starts[i] + (int32_t)random_between(shortest, longest);
  p.a_count = has_a_index ? random_between(1, 9) : p.starts[rows];
  p.b_count = random_between(1, rows + 3);
  for (int32_t e = 0; e < p.starts[rows]; e++) {
    p.a[e] = has_a_index ? (int32_t)random_between(0, p.a_count - 1) : e;
    p.b[e] = (int32_t)random_between(0, p.b_count - 1);
  }
  return &p;
}

weft_view i32_list(const int32_t *indices, int64_t count) {
  return weft_vector(indices, WEFT_I32, WEFT_HOST, count);
}

weft_sparsity *sparsity_of(weft_space *space, const pattern *p) {
  const int64_t entries = p->starts[p->rows];
  weft_sparsity *sparsity = NULL;
  assert_ok(weft_sparsity_create(space, i32_list(p->starts, p->rows + 1),
                                 p->has_a_index ? i32_list(p->a, entries) : weft_none(),
                                 i32_list(p->b, entries), &sparsity));
  return sparsity;
}

static weft_view new_matrix(weft_dtype dtype, int64_t m, int64_t n) {
  weft_view v = weft_matrix(NULL, dtype, WEFT_HOST, WEFT_ROW_MAJOR, m, n);
  v.data = malloc((size_t)(m * n + 1) * weft_dtype_size(dtype));
  return v;
}

/* A row's matrices of A side by side, or of B stacked, as a new row-major matrix. */
static weft_view joined(const pattern *p, int64_t row, weft_view batch, bool is_a) {
  const int64_t lines = batch.extents[is_a ? 1 : 2], k = batch.extents[is_a ? 2 : 1];
  const int64_t first = p->starts[row], depth = (p->starts[row + 1] - first) * k;
  const weft_view all = new_matrix(batch.dtype, is_a ? lines : depth, is_a ? depth : lines);
  for (int64_t e = first; e < p->starts[row + 1]; e++) {
    number *values = read_values(weft_select(batch, 0, (is_a ? p->a : p->b)[e]));
    write_values(weft_slice(all, is_a, (e - first) * k, (e - first + 1) * k, 1), values);
    free(values);
  }
  return all;
}

/* By the definition if `space` is NULL. */
static number *product(weft_space *space, const pattern *p, number alpha, weft_view a, weft_view b,
                       number beta, weft_view c) {
  const int64_t m = c.extents[1], n = c.extents[2];
  number *values = read_values(c);
  /* A conjugated C's zeros have other signs, so the copy is conjugated too. */
  weft_view own = new_matrix(c.dtype, m, n);
  own.conjugated = c.conjugated;
  for (int64_t row = 0; row < p->rows; row++) {
    const weft_view wide = joined(p, row, a, true), tall = joined(p, row, b, false);
    write_values(own, values + row * m * n);
    if (space) {
      assert_ok(weft_gemm(space, weft_complex(alpha.re, alpha.im), wide, tall,
                          weft_complex(beta.re, beta.im), own));
    }
    number *result = space ? read_values(own) : expected_product(alpha, wide, tall, beta, own);
    memcpy(values + row * m * n, result, (size_t)(m * n) * sizeof *result);
    free(result), free(wide.data), free(tall.data);
  }
  free(own.data);
  return values;
}

number *exact_indexed_product(const pattern *p, number alpha, weft_view a, weft_view b, number beta,
                              weft_view c) {
  return product(NULL, p, alpha, a, b, beta, c);
}

number *product_side_by_side(weft_space *space, const pattern *p, number alpha, weft_view a,
                             weft_view b, number beta, weft_view c) {
  return product(space, p, alpha, a, b, beta, c);
}

void assert_bits(weft_view v, number *expected, const char *what) {
  number *found = read_values(v);
  for (int64_t e = 0; e < element_count(v); e++) {
    if (is_identical(found[e].re, expected[e].re) && is_identical(found[e].im, expected[e].im))
      continue;
    FAIL("%s: element %d is (%a, %a), not (%a, %a)", what, (int)e, found[e].re, found[e].im,
         expected[e].re, expected[e].im);
  }
  free(found), free(expected);
}
