#include "support/steps.h"

#include <math.h>

static bool is_double(weft_dtype dtype) { return dtype == WEFT_F64 || dtype == WEFT_CF64; }

double rounded(weft_dtype dtype, double x) { return is_double(dtype) ? x : (float)x; }

double fused(weft_dtype dtype, double x, double y, double z) {
  return is_double(dtype) ? fma(x, y, z) : fmaf((float)x, (float)y, (float)z);
}

number conjugate(number x) { return (number){x.re, -x.im}; }
bool is_zero(number x) { return x.re == 0 && x.im == 0; }

number mul_add(weft_dtype dtype, number x, number y, number z) {
  return (number){fused(dtype, x.im, -y.im, fused(dtype, x.re, y.re, z.re)),
                  fused(dtype, x.re, y.im, fused(dtype, x.im, y.re, z.im))};
}

number scaled(weft_dtype dtype, number x, number alpha) {
  return mul_add(dtype, x, alpha, (number){0, 0});
}

number plus_scaled(weft_dtype dtype, number z, number x, number alpha) {
  return is_zero(alpha) ? z : mul_add(dtype, x, alpha, z);
}

weft_dtype part_of(weft_dtype dtype) {
  return dtype == WEFT_CF32 ? WEFT_F32 : dtype == WEFT_CF64 ? WEFT_F64 : dtype;
}

shape random_batch(int64_t most) {
  shape batch = {.rank = most > 1 ? (int)random_between(0, 3) : 0};
  for (int d = batch.rank - 1; d >= 0; most /= batch.extents[d--]) {
    batch.extents[d] = random_between(1, d == 0 ? most : most < 5 ? most : 5);
  }
  return batch;
}

shape with(shape batch, int64_t extent) {
  batch.extents[batch.rank++] = extent;
  return batch;
}

weft_view dense_vector(int slot, weft_dtype dtype, int64_t length) {
  const weft_view v = make_operand(slot, dtype, 1, &length, &(layout){0});
  fill_fractions(v);
  return v;
}

weft_view random_output(int slot, weft_dtype dtype, shape s) {
  layout how = random_layout(s.rank);
  const int kind = (int)random_between(0, 5);
  if (kind > 1)
    how = (layout){.conjugated = how.conjugated && kind == 2, .guard_before = how.guard_before};
  if (kind > 3 && s.rank > 1) how.speed[s.rank - 2] = 1;
  const weft_view v = make_operand(slot, dtype, s.rank, s.extents, &how);
  fill_fractions(v);
  return v;
}

weft_view random_input(int slot, weft_dtype dtype, shape s, int inner_rank) {
  if (random_between(0, 2) > 0) return random_output(slot, dtype, s);
  const int dropped = (int)random_between(0, s.rank - inner_rank);
  shape own = {.rank = 0};
  for (int d = dropped; d < s.rank; d++) {
    own = with(own, d < s.rank - inner_rank && random_between(0, 1) ? 1 : s.extents[d]);
  }
  return random_output(slot, dtype, own);
}

number *values_over(weft_view v, shape s) {
  return read_values(weft_broadcast(v, s.rank, s.extents));
}

void random_factor(int slot, weft_dtype dtype, shape batch, factor *f) {
  const int form = (int)random_between(0, 3);
  if (is_half(dtype)) dtype = WEFT_F32;
  if (random_between(0, 3) == 0) dtype = part_of(dtype);
  f->view = random_input(slot, dtype, form == 0 ? batch : (shape){.rank = 0}, 0);
  number *own = read_values(f->view);
  for (int64_t e = 0; e < element_count(f->view); e++) {
    if (random_between(0, 3) == 0) own[e] = (number){(double)random_between(0, 1), 0};
  }
  write_values(f->view, own);
  f->scalar = form == 0   ? weft_scalar_each(&f->view)
              : form == 1 ? weft_scalar_at(f->view)
                          : weft_complex(own->re, own->im);
  f->values = values_over(f->view, batch);
  free(own);
}

static bool is_same(double x, double y) { return x == y || (isnan(x) && isnan(y)); }

void assert_holds(const char *what, weft_space *space, int slot, weft_view v, number *expected) {
  number *found = read_values(v);
  for (int64_t e = 0; e < element_count(v); e++) {
    const number wanted = as_stored(v.dtype, expected[e]);
    if (is_same(found[e].re, wanted.re) &&
        (!is_complex(v.dtype) || is_same(found[e].im, wanted.im)))
      continue;
    FAIL("%s: element %ld of %ld %s is (%a, %a), not (%a, %a), on %s", what, e, element_count(v),
         weft_dtype_name(v.dtype), found[e].re, found[e].im, wanted.re, wanted.im,
         weft_space_settings(space));
  }
  assert_true(element_count(v) == 0 || gaps_are_untouched(slot, v));
  free(found), free(expected);
}

weft_view vector_of(int slot, weft_dtype dtype, int64_t length, const number *values) {
  const weft_view v = make_operand(slot, dtype, 1, &length, &(layout){.speed = {0}});
  if (values) write_values(v, values);
  return v;
}

number only_value(weft_view v) {
  number *values = read_values(v);
  const number value = *values;
  free(values);
  return value;
}
