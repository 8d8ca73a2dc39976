/* The fixed-point arithmetic of <weft/exact_sum.h>. */
#ifndef WEFT_BLAS_VECTOR_EXACT_WORDS_H
#define WEFT_BLAS_VECTOR_EXACT_WORDS_H

#include <weft/kernel.h>

enum {
  WEFT_DIGITS = WEFT_EXACT_SUM_WORDS - 3,
  WEFT_INFINITIES = WEFT_DIGITS,
  WEFT_NANS = WEFT_DIGITS + 2
};

/* Adds or subtracts whole * 2^(place - 1074), where `whole` is less than 2^63. */
WEFT_FN void weft_add_whole(int64_t *words, int negative, uint64_t whole, int place) {
  const int shift = place % 32;
  const int64_t sign = 1 - 2 * negative;
  words += place / 32;
  words[0] += sign * (int64_t)(uint32_t)(whole << shift);
  words[1] += sign * (int64_t)(uint32_t)(whole >> (32 - shift));
  words[2] += sign * (int64_t)(whole >> 32 >> (32 - shift));
}

WEFT_FN void weft_add_exactly(int64_t *words, double x) {
  const uint64_t bits = weft_bits_of_f64(x), fraction = bits << 12 >> 12;
  const int exponent = (int)(bits >> 52 & 0x7FF), negative = (int)(bits >> 63);
  if (exponent == 0x7FF) {
    words[fraction ? WEFT_NANS : WEFT_INFINITIES + negative]++;
    return;
  }
  weft_add_whole(words, negative, exponent ? fraction | UINT64_C(1) << 52 : fraction,
                 exponent ? exponent - 1 : 0);
}

/* Propagates carries, so that every digit but the last is among the 2^32 values from `least`. With
   `least` = -2^31, a negative sum has as few nonzero digits as a positive sum. */
WEFT_FN void weft_carry(int64_t *words, int64_t least) {
  WEFT_UNROLL(1) /* or a GPU keeps every word in a register */
  for (int w = 0; w + 1 < WEFT_DIGITS; w++) {
    const int64_t carry = (words[w] - least) >> 32;
    words[w] -= carry * (INT64_C(1) << 32);
    words[w + 1] += carry;
  }
}

/* Adds one thread's words to the total that all share. */
WEFT_FN void weft_hand_in(int64_t *words, int64_t *total) {
  weft_carry(words, INT32_MIN);
  WEFT_UNROLL(1)
  for (int w = 0; w < WEFT_EXACT_SUM_WORDS; w++) {
    if (words[w]) weft_atomic_add(&total[w], words[w]);
  }
}

#endif
