/* Arithmetic on the lanes of lanes.h. */

WEFT_FN REAL OWN(constant)(PART x) {
  const REAL zero = {0};
  return x - zero;
}

WEFT_FN WHOLE OWN(whole)(int64_t x) {
  const WHOLE zero = {0};
  return (INTEGER)x + zero;
}

WEFT_FN WHOLE OWN(bits)(REAL x) {
  WHOLE bits;
  memcpy(&bits, &x, sizeof bits);
  return bits;
}

WEFT_FN REAL OWN(from_bits)(WHOLE bits) {
  REAL x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

WEFT_FN WHOLE OWN(greater)(WHOLE x, WHOLE y) { return GREATER(x, y); }
WEFT_FN WHOLE OWN(lesser)(WHOLE x, WHOLE y) { return PICK_WHOLE(x < y, x, y); }
WEFT_FN WHOLE OWN(clamped)(WHOLE x, WHOLE most) {
  return OWN(greater)(OWN(lesser)(x, most), -most);
}

#if PARTS == 1
WEFT_FN REAL OWN(re)(NUMBER x) { return x; }
WEFT_FN REAL OWN(im)(WEFT_UNUSED NUMBER x) { return CONSTANT(0); }
WEFT_FN NUMBER OWN(of_parts)(REAL re, WEFT_UNUSED REAL im) { return re; }
#else
WEFT_FN REAL OWN(re)(NUMBER x) { return x.re; }
WEFT_FN REAL OWN(im)(NUMBER x) { return x.im; }
WEFT_FN NUMBER OWN(of_parts)(REAL re, REAL im) {
  const NUMBER x = {re, im};
  return x;
}
#endif

WEFT_FN NUMBER OWN(zero)(void) { return OF_REAL(CONSTANT(0)); }
WEFT_FN NUMBER OWN(one)(void) { return OF_REAL(CONSTANT(1)); }
WEFT_FN NUMBER OWN(negated)(NUMBER x) { return OF_PARTS(-RE(x), -IM(x)); }
WEFT_FN NUMBER OWN(conj_if)(bool conjugates, NUMBER x) {
  return OF_PARTS(RE(x), conjugates ? -IM(x) : IM(x));
}
WEFT_FN NUMBER OWN(pick)(WHOLE holds, NUMBER x, NUMBER y) {
  return OF_PARTS(PICK(holds, RE(x), RE(y)), PICK(holds, IM(x), IM(y)));
}
WEFT_FN NUMBER OWN(times_real)(NUMBER x, REAL y) {
  return OF_PARTS(WEFT_UNFUSED(RE(x) * y), WEFT_UNFUSED(IM(x) * y));
}
WEFT_FN NUMBER OWN(plus_times_real)(NUMBER x, REAL y, NUMBER z) {
  return OF_PARTS(FUSED(RE(x), y, RE(z)), FUSED(IM(x), y, IM(z)));
}

/* x y + z, in the order of <weft/kernel/blas.h>. */
WEFT_FN NUMBER OWN(mul_add)(NUMBER x, NUMBER y, NUMBER z) {
  z = OWN(plus_times_real)(x, RE(y), z);
  return PARTS == 1 ? z : OF_PARTS(FUSED(IM(x), -IM(y), RE(z)), FUSED(RE(x), IM(y), IM(z)));
}

WEFT_FN NUMBER OWN(times)(NUMBER x, NUMBER y) {
  const NUMBER z = OWN(times_real)(x, RE(y));
  return PARTS == 1 ? z : OF_PARTS(FUSED(IM(x), -IM(y), RE(z)), FUSED(RE(x), IM(y), IM(z)));
}

/* |x|^2 + z */
WEFT_FN REAL OWN(plus_square)(NUMBER x, REAL z) {
  z = FUSED(RE(x), RE(x), z);
  return PARTS == 1 ? z : FUSED(IM(x), IM(x), z);
}

/* A number's *size* is the bits of its larger part's magnitude. Sizes are in the same order as
   magnitudes, with NaN above all. */
WEFT_FN WHOLE OWN(real_size)(REAL x) { return OWN(bits)(x) & ~OWN(bits)(-CONSTANT(0)); }
WEFT_FN WHOLE OWN(size)(NUMBER x) {
  const WHOLE size = OWN(real_size)(RE(x));
  return PARTS == 1 ? size : OWN(greater)(size, OWN(real_size)(IM(x)));
}
WEFT_FN REAL OWN(magnitude)(REAL x) { return OWN(from_bits)(OWN(real_size)(x)); }

/* The size of 2^exponent, which is a normal number or, with BIAS + 1, an infinity. */
WEFT_FN WHOLE OWN(size_of_power)(WHOLE exponent) { return (exponent + BIAS) << FRACTION_BITS; }
WEFT_FN REAL OWN(power_of_two)(WHOLE exponent) {
  return OWN(from_bits)(OWN(size_of_power)(exponent));
}
/* It is -BIAS for zero and subnormals. */
WEFT_FN WHOLE OWN(exponent)(WHOLE size) { return (size >> FRACTION_BITS) - BIAS; }
WEFT_FN WHOLE OWN(is_not_finite)(WHOLE size) {
  return size >= OWN(size_of_power)(OWN(whole)(BIAS + 1));
}

/* A power of two that brings a number of this size into [1/4, 1/2), or as near as a normal number
   can. */
WEFT_FN REAL OWN(normaliser)(WHOLE size) {
  const WHOLE power = size & OWN(size_of_power)(OWN(whole)(BIAS + 1));
  return OWN(from_bits)(OWN(greater)(OWN(size_of_power)(OWN(whole)(BIAS - 2)) - power,
                                     OWN(size_of_power)(OWN(whole)(1 - BIAS))));
}

/* Division by multiplying. The reciprocal is of a normalised copy, so it cannot overflow. One
   correction then makes a real quotient exact if the type can hold it, so equal rows cancel. */
typedef struct {
  NUMBER negated, reciprocal; /* both of the normalised copy */
  REAL normaliser;
} DIVISOR;

/* For an x that is neither huge nor tiny. */
WEFT_FN NUMBER OWN(reciprocal)(NUMBER x) {
  if (PARTS == 1) return OF_REAL(1 / RE(x));
  return OWN(times_real)(OWN(conj_if)(true, x), 1 / OWN(plus_square)(x, CONSTANT(0)));
}

WEFT_FN DIVISOR OWN(divisor_of)(NUMBER x) {
  const REAL normaliser = OWN(normaliser)(OWN(size)(x));
  x = OWN(times_real)(x, normaliser);
  const DIVISOR divisor = {OWN(negated)(x), OWN(reciprocal)(x), normaliser};
  return divisor;
}

WEFT_FN NUMBER OWN(quotient)(NUMBER x, DIVISOR by) {
  x = OWN(times_real)(x, by.normaliser);
  const NUMBER q = OWN(times)(x, by.reciprocal);
  return OWN(mul_add)(OWN(mul_add)(q, by.negated, x), by.reciprocal, q);
}

/* For a divisor that is used once. */
WEFT_FN NUMBER OWN(divided)(NUMBER x, NUMBER by) {
  return PARTS == 1 ? OF_REAL(RE(x) / RE(by)) : OWN(quotient)(x, OWN(divisor_of)(by));
}

/* A PIECE is PIECE_LENGTH neighbours in a row, with the arithmetic above. With HAS_PIECES, the
   includer has defined them. Only the first `count` elements of a piece are in memory. */
#ifndef HAS_PIECES
#define PIECE NUMBER
#define PIECE_LENGTH ((SIZE)1)
WEFT_FN PIECE OWN(load_piece)(const NUMBER *from, WEFT_UNUSED SIZE count) { return *from; }
WEFT_FN void OWN(store_piece)(NUMBER *to, WEFT_UNUSED SIZE count, PIECE x) { *to = x; }
WEFT_FN PIECE OWN(piece_times_real)(PIECE x, REAL y) { return OWN(times_real)(x, y); }
WEFT_FN PIECE OWN(piece_plus_times_real)(PIECE x, REAL y, PIECE z) {
  return OWN(plus_times_real)(x, y, z);
}
WEFT_FN PIECE OWN(piece_times)(PIECE x, NUMBER y) { return OWN(times)(x, y); }
WEFT_FN PIECE OWN(piece_mul_add)(PIECE x, NUMBER y, PIECE z) { return OWN(mul_add)(x, y, z); }
#endif

WEFT_FN PIECE OWN(piece_quotient)(PIECE x, DIVISOR by) {
  x = OWN(piece_times_real)(x, by.normaliser);
  const PIECE q = OWN(piece_times)(x, by.reciprocal);
  return OWN(piece_mul_add)(OWN(piece_mul_add)(q, by.negated, x), by.reciprocal, q);
}

/* `info` is 0 until the first failure, and then says where that was. */
WEFT_FN WHOLE OWN(noting)(WHOLE info, WHOLE fails, int64_t place) {
  return PICK_WHOLE(fails & (info == 0), OWN(whole)(place), info);
}

WEFT_FN WHOLE OWN(is_bad_pivot)(NUMBER x) {
  return (OWN(size)(x) == 0) | OWN(is_not_finite)(OWN(size)(x));
}
