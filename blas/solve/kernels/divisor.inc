/* Division by an element of the diagonal. A complex divisor uses Smith's algorithm: multiply by
   `turn`, which is the divisor's conjugate over its larger part, and divide by the real number
   `size`. For a purely real or purely imaginary divisor, that comes to a plain division of each
   part. */
typedef struct {
  T turn;
  PART size;
} TYPED(weft_divisor);

/* |x| < |y|, with NaN the largest. Comparing the bits raises nothing for a NaN. */
WEFT_FN bool TYPED(weft_is_smaller)(PART x, PART y) {
  if (SINGLE) return weft_bits_of_f32((float)x) << 1 < weft_bits_of_f32((float)y) << 1;
  return weft_bits_of_f64(x) << 1 < weft_bits_of_f64(y) << 1;
}

WEFT_FN TYPED(weft_divisor) TYPED(weft_divisor_of)(T d) {
#if T_PARTS == 1
  const TYPED(weft_divisor) divisor = {1, d};
#else
  const bool is_steep = TYPED(weft_is_smaller)(d.re, d.im);
  const PART large = is_steep ? d.im : d.re, small = is_steep ? d.re : d.im;
  PART one = 1, ratio = 0;
  if (small != 0) {
    /* `turn` and `size` are both scaled by the power of two in `one`. Halving keeps `size` finite,
       and keeps x * turn finite unless the quotient overflows too. A small `size` is brought up
       towards 1/8, so that neither `size` nor x * turn loses bits below the normal numbers. */
    one = (PART)0.5;
    if (TYPED(weft_is_smaller)(large, one)) {
      const int exponent = (int)(weft_bits_of_f64(OF_PART(fabs)(large)) >> 52) - 1023;
      one = (PART)weft_power_of_two(weft_clamp(-3 - exponent, 0, SINGLE ? 120 : 1000));
    }
    ratio = small / large * one;
  }
  const TYPED(weft_divisor) divisor = {OF_T(of)(is_steep ? ratio : one, is_steep ? -one : -ratio),
                                       OF_PART(fma)(small, ratio, large * one)};
#endif
  return divisor;
}

WEFT_FN T TYPED(weft_plain_quotient)(T x, TYPED(weft_divisor) by) {
  if (T_PARTS == 2) x = OF_T(scaled_once)(x, by.turn);
  return OF_PARTS(RE(x) / by.size, IM(x) / by.size);
}

/* A tiny complex x is scaled up first, or its product with `turn` would lose bits. A real or an
   imaginary divisor loses none. */
WEFT_FN T TYPED(weft_divided)(T x, TYPED(weft_divisor) by) {
  const PART tiny = (PART)WEFT_TINY_DIVIDEND(SINGLE), up = 0x1p30F * (SINGLE ? 1 : 0x1p30F);
  if (T_PARTS == 1 || !TYPED(weft_is_smaller)(RE(x), tiny) ||
      !TYPED(weft_is_smaller)(IM(x), tiny) || RE(by.turn) == 0 || IM(by.turn) == 0)
    return TYPED(weft_plain_quotient)(x, by);
  x = TYPED(weft_plain_quotient)(OF_PARTS(RE(x) * up, IM(x) * up), by);
  return OF_PARTS(RE(x) * (1 / up), IM(x) * (1 / up));
}
