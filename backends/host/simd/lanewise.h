/* The operations that every 16-byte vector shares, written lane by lane. Compilers make one
   instruction of each. */
#ifndef WEFT_BACKENDS_HOST_SIMD_LANEWISE_H
#define WEFT_BACKENDS_HOST_SIMD_LANEWISE_H

WEFT_INLINE vec vec_load(const char *p) {
  vec v;
  memcpy(&v, p, sizeof v);
  return v;
}
WEFT_INLINE void vec_store(char *p, vec v) { memcpy(p, &v, sizeof v); }

/* The first few lanes of a vector, in whatever form the two functions below find quickest. They
   touch no memory past those lanes, and the other lanes load as NaN. On x86 they may instead load
   as zeros or copies, since an FMA there raises nothing if its addend is NaN. */
typedef int vec_edge;
WEFT_INLINE vec_edge vec_make_edge(int lanes) { return lanes; }

WEFT_INLINE vec vec_load_part(const char *p, vec_edge edge) {
  vec v = (real)__builtin_nan("") - (vec){0};
  v[0] = load_real(p);
#if REAL_BYTES == 4
  if (edge > 1) v[1] = load_real(p + 4);
  if (edge > 2) v[2] = load_real(p + 8);
#endif
  (void)edge;
  return v;
}

WEFT_INLINE void vec_store_part(char *p, vec v, vec_edge edge) {
  memcpy(p, &(real){v[0]}, REAL_BYTES);
#if REAL_BYTES == 4
  if (edge > 1) memcpy(p + 4, &(real){v[1]}, REAL_BYTES);
  if (edge > 2) memcpy(p + 8, &(real){v[2]}, REAL_BYTES);
#endif
  (void)edge;
}

/* 16 bytes from p + offsets[0], then 16 from p + offsets[spacing], and so on. */
WEFT_INLINE vec vec_load_pieces(const char *p, const int64_t *offsets, ptrdiff_t spacing) {
  (void)spacing;
  return vec_load(p + offsets[0]);
}

#if REAL_BYTES == 4
/* x, y, x, y, ... */
WEFT_INLINE vec vec_set_pairs(real x, real y) { return (vec){x, y, x, y}; }
/* Within each pair of lanes: exchange them, copy the first over the second, or the second over the
   first. */
WEFT_INLINE vec vec_swap_pairs(vec v) { return (vec){v[1], v[0], v[3], v[2]}; }
WEFT_INLINE vec vec_even_lanes(vec v) { return (vec){v[0], v[0], v[2], v[2]}; }
WEFT_INLINE vec vec_odd_lanes(vec v) { return (vec){v[1], v[1], v[3], v[3]}; }
/* Within each 16 bytes: the low (or high) halves of x and y, dealt in turn 4 (or 8) bytes at a
   time. */
WEFT_INLINE vec vec_zip4_low(vec x, vec y) { return (vec){x[0], y[0], x[1], y[1]}; }
WEFT_INLINE vec vec_zip4_high(vec x, vec y) { return (vec){x[2], y[2], x[3], y[3]}; }
WEFT_INLINE vec vec_zip8_low(vec x, vec y) { return (vec){x[0], x[1], y[0], y[1]}; }
WEFT_INLINE vec vec_zip8_high(vec x, vec y) { return (vec){x[2], x[3], y[2], y[3]}; }
#else
WEFT_INLINE vec vec_set_pairs(real x, real y) { return (vec){x, y}; }
WEFT_INLINE vec vec_swap_pairs(vec v) { return (vec){v[1], v[0]}; }
WEFT_INLINE vec vec_even_lanes(vec v) { return (vec){v[0], v[0]}; }
WEFT_INLINE vec vec_odd_lanes(vec v) { return (vec){v[1], v[1]}; }
WEFT_INLINE vec vec_zip8_low(vec x, vec y) { return (vec){x[0], y[0]}; }
WEFT_INLINE vec vec_zip8_high(vec x, vec y) { return (vec){x[1], y[1]}; }
#endif

WEFT_INLINE vec vec_set(real x) { return vec_set_pairs(x, x); }

#endif
