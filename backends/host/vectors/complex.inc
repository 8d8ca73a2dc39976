/* Complex elementwise operations on dense rows. The compiler still vectorises the quick forms of
   <weft/kernel/complex.h>; this only parts and joins the real and imaginary parts, which is cheap
   if their order does not matter. */

#if VEC_BYTES == 32
#define DOUBLES 4
#define OF_DOUBLES(name) _mm256_##name
typedef __m256d doubles;
WEFT_INLINE doubles load_floats(const char *p) {
  return _mm256_cvtps_pd(_mm_loadu_ps((const float *)p));
}
WEFT_INLINE void store_floats(char *p, doubles x) { _mm_storeu_ps((float *)p, _mm256_cvtpd_ps(x)); }
WEFT_INLINE doubles in_order(doubles x) { return _mm256_permute4x64_pd(x, 0xD8); }
WEFT_INLINE bool all_have_signs(doubles x) { return _mm256_movemask_pd(x) == 0xF; }
#else
#define DOUBLES 8
#define OF_DOUBLES(name) _mm512_##name
typedef __m512d doubles;
WEFT_INLINE doubles load_floats(const char *p) {
  return _mm512_cvtps_pd(_mm256_loadu_ps((const float *)p));
}
WEFT_INLINE void store_floats(char *p, doubles x) {
  _mm256_storeu_ps((float *)p, _mm512_cvtpd_ps(x));
}
WEFT_INLINE doubles in_order(doubles x) {
  return _mm512_permutexvar_pd(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), x);
}
WEFT_INLINE bool all_have_signs(doubles x) { return _mm512_movepi64_mask((__m512i)x) == 0xFF; }
#endif

enum { GROUP = 2 * DOUBLES }; /* elements: enough independent chains to hide a division */

typedef struct {
  _Alignas(VEC_BYTES) double re[GROUP], im[GROUP];
} parted;

WEFT_INLINE doubles load_reals(const char *p) {
  return REAL_BYTES == 4 ? load_floats(p) : OF_DOUBLES(loadu_pd)((const double *)p);
}

WEFT_INLINE void store_reals(char *p, doubles x) {
  if (REAL_BYTES == 4) store_floats(p, x);
  if (REAL_BYTES == 8) OF_DOUBLES(storeu_pd)((double *)p, x);
}

WEFT_INLINE void part(const char *p, parted *z) {
  UNROLLED
  for (int64_t e = 0; e < GROUP; e += DOUBLES) {
    const doubles u = load_reals(p + e * ELEMENT_BYTES),
                  v = load_reals(p + (e + DOUBLES / 2) * ELEMENT_BYTES);
    OF_DOUBLES(store_pd)(z->re + e, OF_DOUBLES(unpacklo_pd)(u, v));
    OF_DOUBLES(store_pd)(z->im + e, OF_DOUBLES(unpackhi_pd)(u, v));
  }
}

WEFT_INLINE void join(const bool is_real, const parted *z, char *p) {
  UNROLLED
  for (int64_t e = 0; e < GROUP; e += DOUBLES) {
    const doubles re = OF_DOUBLES(load_pd)(z->re + e);
    if (is_real) {
      store_reals(p + e * REAL_BYTES, in_order(re));
      continue;
    }
    const doubles im = OF_DOUBLES(load_pd)(z->im + e);
    store_reals(p + e * ELEMENT_BYTES, OF_DOUBLES(unpacklo_pd)(re, im));
    store_reals(p + (e + DOUBLES / 2) * ELEMENT_BYTES, OF_DOUBLES(unpackhi_pd)(re, im));
  }
}

WEFT_INLINE bool quickly(const int op, weft_cf64 x, weft_cf64 y, weft_cf64 *z) {
  const bool single = REAL_BYTES == 4;
  if (op == WEFT_RECIPROCAL) return weft_quick_creciprocal(x, single, z);
  if (op == WEFT_DIV) return weft_quick_cdiv(x, y, single, z);
  if (op == WEFT_MUL) return weft_quick_cmul(x, y, single, z);
  if (op == WEFT_MUL_CONJ) return weft_quick_cmul_conj(x, y, single, z);
  if (op == WEFT_SQRT) return weft_quick_csqrt(x, single, z);
  if (op == WEFT_EXP) return weft_quick_cexp(x, single, z);
  if (op == WEFT_LOG) return weft_quick_clog(x, single, z);
  return weft_quick_cabs(x, single, &z->re);
}

/* Stores nothing unless every element's quick form stands. */
WEFT_INLINE bool try_group(const int op, const char *x, const char *y, char *out) {
  parted u, v, w;
  _Alignas(VEC_BYTES) double stands[GROUP];
  part(x, &u), part(op >= WEFT_ADD ? y : x, &v);
  WEFT_IN_VECTORS(DOUBLES, DOUBLES)
  for (int e = 0; e < GROUP; e++) {
    weft_cf64 z = {0, 0};
    stands[e] = quickly(op, weft_cf64_of(u.re[e], u.im[e]), weft_cf64_of(v.re[e], v.im[e]), &z)
                    ? -0.0
                    : 0.0;
    w.re[e] = z.re, w.im[e] = z.im;
  }
  if (!all_have_signs(
          OF_DOUBLES(and_pd)(OF_DOUBLES(load_pd)(stands), OF_DOUBLES(load_pd)(stands + DOUBLES))))
    return false;
  join(op == WEFT_ABS, &w, out);
  return true;
}

/* The portable kernel, on a stretch of one row. Its room lets the output be an input. */
WEFT_SIDE_FN void map_portably(const weft_map *m, char *const *at, int64_t first, int64_t length) {
  weft_map part_of = *m;
  for (int o = 0; o < WEFT_SLOTS; o++)
    part_of.loops.slots[o].data = at[o] + first * m->loops.slots[o].steps[0];
  part_of.loops.extents[0] = length, part_of.loops.extents[1] = part_of.rows = 1;
  const weft_pass one = {{weft_upto(1), weft_upto(1), weft_upto(1)}, {.loop = {{0, 0, 0}, 1}}};
  const bool is_function = m->op >= WEFT_SQRT && m->op <= WEFT_LOG;
  (is_function ? WEFT_PASTE(TYPED(weft_functions), _for_host)
               : WEFT_PASTE(TYPED(weft_arithmetic), _for_host))()
      ->host[WEFT_HOST_AVX2](&part_of, &one, NULL);
}

WEFT_INLINE void map_complex(const int op, const weft_map *m, const weft_pass *pass) {
  const int64_t out_bytes = op == WEFT_ABS ? REAL_BYTES : ELEMENT_BYTES;
  EACH_BLOCK(b, pass) {
    char *at[WEFT_SLOTS];
    weft_locate(&m->loops, b.i, b.j, b.k * m->length, at);
    const int64_t length = min_i64(b.length * m->length, m->loops.extents[0] - b.k * m->length);
    for (int64_t j = 0; j < b.rows; j++, step_to_next_row(&m->loops, at)) {
      const char *x = at[WEFT_X], *y = at[op >= WEFT_ADD ? WEFT_Y : WEFT_X];
      char *out = at[WEFT_OUT];
      for (int64_t e = 0; e < length; e += m->length) {
        while (e + GROUP <= length &&
               try_group(op, x + e * ELEMENT_BYTES, y + e * ELEMENT_BYTES, out + e * out_bytes))
          e += GROUP;
        if (e < length) map_portably(m, at, e, min_i64(length - e, m->length));
      }
    }
  }
}

ENTRY(reciprocals, map_complex, WEFT_RECIPROCAL)
ENTRY(quotients, map_complex, WEFT_DIV)
ENTRY(products, map_complex, WEFT_MUL)
ENTRY(conjugate_products, map_complex, WEFT_MUL_CONJ)
ENTRY(moduli, map_complex, WEFT_ABS)
ENTRY(roots, map_complex, WEFT_SQRT)
ENTRY(exponentials, map_complex, WEFT_EXP)
ENTRY(logarithms, map_complex, WEFT_LOG)

static weft_host_entry find_complex(const weft_map *m) {
  const weft_slot *slots = m->loops.slots, *out = &slots[WEFT_OUT];
  if (m->rows > 1 || m->length < GROUP || !has_dense_rows(&slots[WEFT_X]) ||
      !has_dense_rows(&slots[WEFT_Y]) || out->access > WEFT_STRIDED || out->steps[0] != out->size)
    return NULL;
  switch (m->op) {
    case WEFT_RECIPROCAL:
      return reciprocals;
    case WEFT_DIV:
      return quotients;
    case WEFT_MUL:
      return products;
    case WEFT_MUL_CONJ:
      return conjugate_products;
    case WEFT_ABS:
      return moduli;
    case WEFT_SQRT:
      return roots;
    case WEFT_EXP:
      return exponentials;
    case WEFT_LOG:
      return logarithms;
    default:
      return NULL;
  }
}
