/* The reductions of one floating-point type. Sums of sizes and of squares keep the parts of complex
   numbers apart until the end, so that they vectorise as real ones do. */
#define X TYPED(weft_element_of)(way, f, c, loaded, WEFT_X, i)
#define Y TYPED(weft_element_of)(way, f, c, loaded, WEFT_Y, i)
#define KEY TYPED(weft_key)(X, factor, op == WEFT_IAMAX)
#define TAG (((const int64_t *)c->at[WEFT_Y])[i])

WEFT_FN T TYPED(weft_element_of)(weft_way way, const weft_fold *f, const weft_chunk *c,
                                 const T *loaded, int o, int64_t i) {
  if (way >= WEFT_BY_PIECES) return loaded[o];
  const weft_slot *slot = &f->loops.slots[o];
#if T_PARTS == 1 && SINGLE
  if (way == WEFT_WIDENING_BY_WARP) {
    const weft_f16 x = {*(const uint16_t *)(c->at[o] + i * WEFT_PLAIN_STEP(f->along[o], 2))};
    return weft_f32_either(slot->stored == WEFT_F16, weft_f32_from_f16(x),
                           weft_f32_from_bits((uint32_t)x.bits << 16));
  }
#elif T_PARTS == \
    1 /* It can only be misaligned, and a call would cost a GPU's kernel its registers. */
  if (way == WEFT_ALONE && slot->access == WEFT_CONVERTED) {
    uint64_t bits = 0;
    WEFT_UNROLL(1)
    for (int b = 7; b >= 0; b--) bits = bits << 8 | (uint8_t)c->at[o][i * f->along[o] + b];
    return weft_f64_from_bits(bits);
  }
  if (way == WEFT_ALONE) return *(const T *)(c->at[o] + i * f->along[o]);
#endif
  if (way == WEFT_ALONE) return TYPED(weft_load)(slot, c->at[o] + i * f->along[o]);
  return *(const T *)(c->at[o] + i * WEFT_PLAIN_STEP(f->along[o], sizeof(T)));
}

WEFT_FN T TYPED(weft_plus_square)(T sum, T x) {
  return OF_PARTS(OF_PART(fma)(RE(x), RE(x), RE(sum)), OF_PART(fma)(IM(x), IM(x), IM(sum)));
}

WEFT_FN T TYPED(weft_sizes)(T x) { return OF_PARTS(OF_PART(fabs)(RE(x)), OF_PART(fabs)(IM(x))); }
WEFT_FN T TYPED(weft_times_real)(T x, PART factor) {
  return OF_PARTS(RE(x) * factor, IM(x) * factor);
}

/* The key whose minimum is sought: `factor` times the element, or times its size. The parts of a
   complex element are scaled before they are added. */
WEFT_FN PART TYPED(weft_key)(T x, PART factor, bool by_size) {
  const T sizes = TYPED(weft_sizes)(x);
  if (T_PARTS == 2) return OF_PART(fma)(RE(sizes), factor, IM(sizes) * factor);
  return factor * (by_size ? RE(sizes) : RE(x));
}

/* Returns the chunk's sum of squares, divided by 4^*exponent. If the plain sum is out of range, the
   chunk is read twice more, from a cache: once to find its largest part, and once to sum the
   squares scaled by that part. */
WEFT_FN T TYPED(weft_squares)(WEFT_FOLD_PARAMETERS, int *exponent) {
  T sum, loaded[2] = {weft_identity(T)};
  *exponent = 0;
  if (f->is_above) {
    int most;
    WEFT_RARE_FOLD(WEFT_MAX_OF(int), most, most = weft_max(most, (int)TAG));
    WEFT_RARE_FOLD(
        T, sum,
        sum = weft_join(T, sum,
                        TYPED(weft_times_real)(X, (PART)weft_power_of_two(2 * (TAG - most)))));
    *exponent = most;
    return sum;
  }
  WEFT_FOLD(T, sum, sum = TYPED(weft_plus_square)(sum, X));
  if (weft_squares_stand(RE(sum) + IM(sum), SINGLE)) return sum;
  PART most;
  WEFT_RARE_FOLD(WEFT_MAX_OF(PART), most, {
    const T sizes = TYPED(weft_sizes)(X);
    const PART larger = RE(sizes) > IM(sizes) ? RE(sizes) : IM(sizes);
    most = larger > most ? larger : most;
  });
  *exponent = WEFT_EXPONENT_OF_ZERO;
  if (most <= 0) return sum;
  /* At the ends of the range, the factor that brings `most` to about 1 would not be a normal
     number, so the exponent is clamped. */
  const int limit = SINGLE ? 120 : 1000;
  *exponent = weft_clamp((int)(weft_bits_of_f64(most) >> 52) - 1023, -limit, limit);
  const PART factor = (PART)weft_power_of_two(-*exponent);
  WEFT_RARE_FOLD(T, sum, sum = TYPED(weft_plus_square)(sum, TYPED(weft_times_real)(X, factor)));
  return sum;
}

WEFT_FN void TYPED(weft_fold)(WEFT_FOLD_PARAMETERS) {
  const int op = f->is_above && (f->op == WEFT_DOT || f->op == WEFT_ASUM) ? WEFT_SUM : f->op;
  T value, loaded[2] = {weft_identity(T)};
  int64_t tag = 0;
  if (op == WEFT_DOT) {
    const PART sign = f->conjugates_y ? -1 : 1;
    (void)sign;
    WEFT_FOLD_AS(WEFT_READS_BOTH, T, value, {
      const T y = Y;
      value = OF_T(mul_add)(X, OF_PARTS(RE(y), sign * IM(y)), value);
    });
  } else if (op == WEFT_SUM) {
    WEFT_FOLD(T, value, value = weft_join(T, value, X));
  } else if (op == WEFT_ASUM) {
    WEFT_FOLD(T, value, value = weft_join(T, value, TYPED(weft_sizes)(X)));
  } else if (op == WEFT_PRODUCT) {
    WEFT_RARE_FOLD(WEFT_PRODUCT_OF(T), value, value = weft_join(WEFT_PRODUCT_OF(T), value, X));
  } else if (op == WEFT_NRM2) {
    int exponent;
    value = TYPED(weft_squares)(way, f, team, c, &exponent);
    tag = exponent;
  } else {
    PART factor = op == WEFT_MIN || op == WEFT_ARGMIN ? 1 : -1;
    PART least;
    WEFT_FOLD(WEFT_MIN_OF(PART), least, least = weft_min(least, KEY));
    value = OF_PARTS(factor > 0 ? least : -least, 0);
    if (T_PARTS == 2 && least <= -WEFT_LARGEST(SINGLE)) {
      /* Sizes that overflow are compared at half their value. The next level gets the half size in
         both parts, which add up to the whole. */
      factor = (PART)-0.5;
      WEFT_RARE_FOLD(WEFT_MIN_OF(PART), least, least = weft_min(least, KEY));
      value = OF_PARTS(-least, -least);
    }
    if (weft_gives_place(op)) {
      int place;
      WEFT_FOLD(WEFT_MIN_OF(int), place, {
        const PART key = KEY;
        const bool is_beaten =
            (key > least) | ((least != least) & (key == key)); /* with no branch */
        place = weft_min(place, is_beaten ? INT32_MAX : (int)i);
      });
      tag = place;
    }
  }
  WEFT_WARP_ONCE(team) {
    WEFT_RECALL_CHUNK(way != WEFT_ALONE)
    TYPED(weft_deliver)
    (f, c->at, value, weft_gives_place(op) ? weft_place_of(f, c, (int)tag) : tag);
  }
}

#define ALONE TYPED(weft_fold_alone)
#define BY_WARPS TYPED(weft_fold_by_warps)
#define FOLD TYPED(weft_fold)
#define WIDENS (T_PARTS == 1 && SINGLE)
#include "blas/vector/kernels/fold_kernels.inc"

#undef X
#undef Y
#undef KEY
#undef TAG
