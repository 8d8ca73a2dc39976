/* Numbers held as the sum of two doubles. They carry about 100 bits through the steps of a
   function, so that only the function's last rounding shows. The caller must ensure that no step
   overflows. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_PAIR_H
#define WEFT_KERNEL_DETAIL_PAIR_H

#include <weft/kernel/base.h>
#include <weft/kernel/detail/strict_begin.h>

typedef struct weft_pair {
  double high, low;
} weft_pair;

WEFT_FN weft_pair weft_pair_of(double high, double low) {
  const weft_pair p = {high, low};
  return p;
}

WEFT_FN weft_pair weft_alone(double x) { return weft_pair_of(x, 0); }
WEFT_FN double weft_pair_value(weft_pair p) { return p.high + p.low; }

/* p times `factor`, which must be a power of two or the negative of a power of two. */
WEFT_FN weft_pair weft_pair_scaled(weft_pair p, double factor) {
  return weft_pair_of(p.high * factor, p.low * factor);
}

WEFT_FN weft_pair weft_two_sum(double x, double y) {
  const double sum = x + y, from_y = sum - x;
  return weft_pair_of(sum, (x - (sum - from_y)) + (y - from_y));
}

/* Equal to weft_two_sum(), provided that x is zero or |x| >= |y|. */
WEFT_FN weft_pair weft_ordered_sum(double x, double y) {
  const double sum = x + y;
  return weft_pair_of(sum, (x - sum) + y);
}

WEFT_FN weft_pair weft_exact_product(double x, double y) {
  const double product = x * y;
  return weft_pair_of(product, fma(x, y, -product));
}

WEFT_FN weft_pair weft_pair_sum(weft_pair p, weft_pair q) {
  const weft_pair sum = weft_two_sum(p.high, q.high);
  return weft_two_sum(sum.high, sum.low + (p.low + q.low));
}

WEFT_FN weft_pair weft_pair_product(weft_pair p, weft_pair q) {
  const weft_pair product = weft_exact_product(p.high, q.high);
  return weft_pair_of(product.high, fma(p.high, q.low, fma(p.low, q.high, product.low)));
}

WEFT_FN weft_pair weft_pair_quotient(weft_pair p, weft_pair q) {
  const double first = p.high / q.high;
  return weft_pair_of(first, (fma(-first, q.high, p.high) + fma(-first, q.low, p.low)) / q.high);
}

WEFT_FN weft_pair weft_pair_root(weft_pair p) {
  const double root = sqrt(p.high);
  return weft_pair_of(root, root == 0 ? 0 : (fma(-root, root, p.high) + p.low) / (2 * root));
}

/* isnan() is avoided because in C++ it is a function, compiled with the program's own flags. */
WEFT_FN bool weft_is_nan(double x) { return x != x; }

/* copysign(), but a NaN counts as positive, because machines differ in the sign that they give a
   NaN. */
WEFT_FN double weft_signed_as(double x, double y) { return copysign(x, weft_is_nan(y) ? 1.0 : y); }

/* The pair's value, with the sign of the high part even if the value is zero. */
WEFT_FN double weft_pair_rounded(weft_pair p) { return copysign(weft_pair_value(p), p.high); }

WEFT_FN uint64_t weft_bits_of_f64(double x) {
  uint64_t bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

WEFT_FN double weft_f64_from_bits(uint64_t bits) {
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

#include <weft/kernel/detail/strict_end.h>

#endif
