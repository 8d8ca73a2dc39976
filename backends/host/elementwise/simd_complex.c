/* The SIMD kernels for complex elementwise operations on dense rows. The compiler vectorises the
   quick forms of <weft/kernel/complex.h>. This file only separates the real and imaginary parts and
   joins them again, which is cheap because the order of the elements in between does not matter. */
#include "backends/host/runtime/own_kernels.h"
#include "backends/host/simd/blocks.h"
#include "blas/elementwise/backend.h"

#if VEC_BYTES == 64 /* a pragma needs the bare number */
#define DOUBLES 8
#elif VEC_BYTES == 32
#define DOUBLES 4
#else
#define DOUBLES 2
#endif

enum { GROUP = 2 * DOUBLES }; /* elements: enough independent chains to hide a division */

typedef struct {
  _Alignas(VEC_BYTES) double re[GROUP], im[GROUP];
} parted;

WEFT_INLINE doubles load_doubles(const void *p) {
  doubles x;
  memcpy(&x, p, sizeof x);
  return x;
}

WEFT_INLINE void store_doubles(void *p, doubles x) { memcpy(p, &x, sizeof x); }

WEFT_INLINE doubles load_reals(const char *p) {
  return REAL_BYTES == 4 ? doubles_load_floats(p) : (doubles)vec_load(p);
}

WEFT_INLINE void store_reals(char *p, doubles x) {
  if (REAL_BYTES == 4) doubles_store_floats(p, x);
  if (REAL_BYTES == 8) vec_store(p, (vec)x);
}

WEFT_INLINE void part(const char *p, parted *z) {
  UNROLLED
  for (int64_t e = 0; e < GROUP; e += DOUBLES) {
    const doubles u = load_reals(p + e * ELEMENT_BYTES),
                  v = load_reals(p + (e + DOUBLES / 2) * ELEMENT_BYTES);
    store_doubles(z->re + e, doubles_zip_low(u, v));
    store_doubles(z->im + e, doubles_zip_high(u, v));
  }
}

WEFT_INLINE void join(const bool is_real, const parted *z, char *p) {
  UNROLLED
  for (int64_t e = 0; e < GROUP; e += DOUBLES) {
    const doubles re = load_doubles(z->re + e);
    if (is_real) {
      store_reals(p + e * REAL_BYTES, doubles_in_order(re));
      continue;
    }
    const doubles im = load_doubles(z->im + e);
    store_reals(p + e * ELEMENT_BYTES, doubles_zip_low(re, im));
    store_reals(p + (e + DOUBLES / 2) * ELEMENT_BYTES, doubles_zip_high(re, im));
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
  typedef int64_t bits __attribute__((vector_size(VEC_BYTES)));
  const bits both = (bits)load_doubles(stands) & (bits)load_doubles(stands + DOUBLES);
  if (!doubles_all_have_signs((doubles)both)) return false;
  join(op == WEFT_ABS, &w, out);
  return true;
}

/* Runs the portable kernel on a stretch of one row. That kernel's room makes it safe for the output
   to be an input. */
WEFT_SIDE_FN void map_portably(const weft_map *m, char *const *at, int64_t first, int64_t length) {
  weft_map part_of = *m;
  for (int o = 0; o < WEFT_SLOTS; o++)
    part_of.loops.slots[o].data = at[o] + first * m->loops.slots[o].steps[0];
  part_of.loops.extents[0] = length, part_of.loops.extents[1] = part_of.rows = 1;
  const weft_pass one = {{weft_upto(1), weft_upto(1), weft_upto(1)}, {.loop = {{0, 0, 0}, 1}}};
  const bool is_function = m->op >= WEFT_SQRT && m->op <= WEFT_LOG;
  const weft_kernel *portable = (is_function ? weft_host_functions : weft_host_arithmetic)[DTYPE]();
  portable->host[VEC_PORTABLE_VARIANT](&part_of, &one, NULL);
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

ENTRY(reciprocals) { map_complex(WEFT_RECIPROCAL, arguments, pass); }
ENTRY(quotients) { map_complex(WEFT_DIV, arguments, pass); }
ENTRY(products) { map_complex(WEFT_MUL, arguments, pass); }
ENTRY(conjugate_products) { map_complex(WEFT_MUL_CONJ, arguments, pass); }
ENTRY(moduli) { map_complex(WEFT_ABS, arguments, pass); }
ENTRY(roots) { map_complex(WEFT_SQRT, arguments, pass); }
ENTRY(exponentials) { map_complex(WEFT_EXP, arguments, pass); }
ENTRY(logarithms) { map_complex(WEFT_LOG, arguments, pass); }

weft_host_entry FINDER(weft_complex)(const weft_map *m) {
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
