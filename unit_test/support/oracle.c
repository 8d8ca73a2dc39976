#include "support/oracle.h"

#include "support/steps.h"

#include <math.h>
#include <stdio.h>

#include "support/paths.h"

static number times(number x, number y) {
  return (number){x.re * y.re - x.im * y.im, x.re * y.im + x.im * y.re};
}
static number plus(number x, number y) { return (number){x.re + y.re, x.im + y.im}; }

static number *broadcast_values(weft_view v, weft_view c) {
  weft_view full = v;
  full.rank = c.rank;
  for (int d = 0; d < c.rank; d++) {
    const int own = d + v.rank - c.rank;
    full.extents[d] = d < c.rank - 2 ? c.extents[d] : v.extents[own];
    full.strides[d] = own >= 0 && v.extents[own] != 1 ? v.strides[own] : 0;
  }
  return read_values(full);
}

number *expected_product(number alpha, weft_view a, weft_view b, number beta, weft_view c) {
  const int64_t m = c.extents[c.rank - 2], n = c.extents[c.rank - 1], k = a.extents[a.rank - 1];
  number *x = broadcast_values(a, c), *y = broadcast_values(b, c), *z = read_values(c);
  for (int64_t e = 0, count = element_count(c); e < count; e++) {
    const number *row = x + e / n * k, *column = y + e / (m * n) * k * n + e % n;
    number sum = {0, 0};
    for (int64_t l = 0; l < k; l++) sum = plus(sum, times(row[l], column[l * n]));
    const number zero = {0, 0};
    z[e] =
        plus(is_zero(alpha) ? zero : times(alpha, sum), is_zero(beta) ? zero : times(beta, z[e]));
    z[e] = as_stored(c.dtype, z[e]);
  }
  free(x);
  free(y);
  return z;
}

void assert_values(weft_view v, number *expected, const char *what) {
  number *got = read_values(v);
  for (int64_t e = 0, count = element_count(v); e < count; e++) {
    if (got[e].re != expected[e].re || got[e].im != expected[e].im) {
      FAIL("%s: %s element %lld is (%.17g, %.17g), not (%.17g, %.17g)", what,
           weft_dtype_name(v.dtype), (long long)e, got[e].re, got[e].im, expected[e].re,
           expected[e].im);
    }
  }
  free(got);
  free(expected);
}

void check_gemm(weft_space *space, number alpha, weft_view a, weft_view b, number beta,
                weft_view c) {
  if (!is_complex(c.dtype)) alpha.im = beta.im = 0;
  if (is_zero(beta)) fill_values(c, (number){NAN, NAN});
  number *expected = expected_product(alpha, a, b, beta, c);
  note_path(space, a, b, c);
  assert_done(space, weft_gemm(space, weft_complex(alpha.re, alpha.im), a, b,
                               weft_complex(beta.re, beta.im), c));

  char what[512];
  snprintf(what, sizeof what, "%dx%dx%d on %s", (int)c.extents[c.rank - 2],
           (int)c.extents[c.rank - 1], (int)a.extents[a.rank - 1], weft_space_settings(space));
  assert_values(c, expected, what);
  if (!gaps_are_untouched(SLOT_C, c)) FAIL("%s: wrote between the elements of C", what);
}

void check_batch(weft_space *space, weft_dtype dtype, batch_size size, const layout how[3],
                 number alpha, number beta) {
  check_mixed_batch(space, (type_set){dtype, dtype, dtype}, size, how, alpha, beta);
}

void check_mixed_batch(weft_space *space, type_set types, batch_size size, const layout how[3],
                       number alpha, number beta) {
  const weft_view a = make_operand(SLOT_A, types.a, 3, LIST(size.count, size.m, size.k), &how[0]);
  const weft_view b = make_operand(SLOT_B, types.b, 3, LIST(size.count, size.k, size.n), &how[1]);
  const weft_view c = make_operand(SLOT_C, types.c, 3, LIST(size.count, size.m, size.n), &how[2]);
  check_gemm(space, alpha, a, b, beta, c);
}
