#include <weft/kernel.h>

typedef struct {
  const double *x;
  double *out;
  int64_t first;
} reals;

WEFT_FN double real_at(const reals *a, int64_t i) { return a->x[i - a->first]; }
WEFT_INCLUSIVE_SCAN(sums_through, reals, a, i, double, real_at, sum) { a->out[i - a->first] = sum; }
WEFT_EXCLUSIVE_SCAN(sums_before, reals, a, i, double, real_at, sum) { a->out[i - a->first] = sum; }
WEFT_INCLUSIVE_SCAN(record_highs, reals, a, i, WEFT_MAX_OF(double), real_at, high) {
  a->out[i] = high;
}

/* x -> scale x + shift, modulo 2^32. Composing these is not commutative. */
typedef struct {
  uint32_t scale, shift;
} affine;

WEFT_FN affine no_change(void) {
  const affine same = {1, 0};
  return same;
}

WEFT_FN affine then(affine f, affine g) {
  const affine both = {g.scale * f.scale, g.scale * f.shift + g.shift};
  return both;
}

WEFT_REDUCER(composition, affine, no_change, then)

typedef struct {
  uint32_t *samples;
  int64_t every;
} recurrence;

WEFT_FN affine step_at(WEFT_UNUSED const recurrence *a, int64_t i) {
  const affine step = {(uint32_t)(2 * i + 3), (uint32_t)(i ^ 0x55)};
  return step;
}

WEFT_EXCLUSIVE_SCAN(run_recurrence, recurrence, a, i, composition, step_at, so_far) {
  if (i % a->every == 0) a->samples[i / a->every] = so_far.shift;
}
