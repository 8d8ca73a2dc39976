/* The fixed tree's sums, of one vector along its elements or of several across them. `op` is a
   constant, and so is `width`: the lanes that have elements, rounded up to a power of two. */

typedef struct {
  const char *x, *y;
  int64_t count, x_step, y_step; /* along the vectors */
  vec signs;                     /* of y */
} terms;

WEFT_INLINE vec plus_term(const int op, vec sum, vec x, multiplier y) {
  if (op == WEFT_DOT) return mul_add(x, y, sum);
  if (op == WEFT_NRM2) return vec_fma(x, x, sum);
  return sum + (op == WEFT_ASUM ? vec_abs(x) : x);
}

WEFT_INLINE vec folded(vec *sums, const int count) {
  UNROLLED
  for (int d = WEFT_WARP_SIZE / 2; d > 0; d /= 2) {
    UNROLLED
    for (int l = 0; l < d; l++) {
      if (d < count) sums[l] += sums[l + d];
    }
  }
  return sums[0];
}

WEFT_INLINE vec plus_along(const int op, vec sum, terms t, int64_t at, const vec_edge *edge) {
  const vec x = edge ? load_edge(t.x + at, *edge) : vec_load(t.x + at);
  const vec y = op != WEFT_DOT ? x : edge ? load_edge(t.y + at, *edge) : vec_load(t.y + at);
  return plus_term(op, sum, x, multiplier_in(y, t.signs));
}

/* Of dense vectors. What is left to do is to fold the result's own lanes. A width of 0 is for more
   than one row of lanes. */
WEFT_INLINE vec sum_along(const int op, const int width, terms t) {
  enum { MOST = WEFT_WARP_SIZE / LANES, ROW_BYTES = WEFT_WARP_SIZE * ELEMENT_BYTES };
  const int vectors = width == 0 ? MOST : width <= LANES ? 1 : width / LANES;
  const vec_edge edge = edge_of(t.count & (LANES - 1));
  vec sums[MOST];
  UNROLLED
  for (int v = 0; v < vectors; v++) sums[v] = vec_zero();
  for (; width == 0 && t.count >= WEFT_WARP_SIZE;
       t.count -= WEFT_WARP_SIZE, t.x += ROW_BYTES, t.y += ROW_BYTES) {
    UNROLLED
    for (int64_t v = 0; v < vectors; v++) sums[v] = plus_along(op, sums[v], t, v * VEC_BYTES, NULL);
  }
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) {
    if ((width != 0 && v < vectors / 2) || t.count >= (v + 1) * LANES) {
      sums[v] = plus_along(op, sums[v], t, v * VEC_BYTES, NULL);
      continue;
    }
    if (t.count > v * LANES) sums[v] = plus_along(op, sums[v], t, v * VEC_BYTES, &edge);
    break;
  }
  return folded(sums, vectors);
}

/* Lane r of the result is the fold of the lanes of sums[r]. */
WEFT_INLINE vec fold_each(const vec *sums) {
  vec pieces[PIECE_ELEMENTS];
  UNROLLED
  for (int r = 0; r < PIECE_ELEMENTS; r++) {
    const int64_t offsets[] = {0, PIECE_ELEMENTS * (int64_t)VEC_BYTES};
    const char *p = (const char *)&sums[r];
    pieces[r] = vec_load_pieces(p, offsets, 1) + vec_load_pieces(p + 16, offsets, 1);
  }
  transpose_pieces(pieces);
  return folded(pieces, PIECE_ELEMENTS);
}

/* Across, x's vectors are one element apart. So are y's, unless all share one. */
WEFT_INLINE vec plus_across(const int op, const bool shares_y, vec sum, const char *x,
                            const char *y, vec signs, const vec_edge *edge) {
  const vec u = edge ? load_edge(x, *edge) : vec_load(x);
  if (op == WEFT_DOT && shares_y) return plus_term(op, sum, u, multiplier_at(y, signs));
  const vec v = op != WEFT_DOT ? u : edge ? load_edge(y, *edge) : vec_load(y);
  return plus_term(op, sum, u, multiplier_in(v, signs));
}

/* For up to 32 elements. A lane is folded as soon as its partner is there, to spare registers. */
WEFT_INLINE vec short_sum_across(const int op, const bool shares_y, const int width, terms t,
                                 vec_edge edge) {
  enum { HALF = WEFT_WARP_SIZE / 2 };
  const int half = width / 2;
  const char *x = t.x, *y = t.y;
  vec sums[HALF];
  UNROLLED
  for (int l = 0; l < half; l++, x += t.x_step, y += t.y_step) {
    OPAQUE(x);
    sums[l] = plus_across(op, shares_y, vec_zero(), x, y, t.signs, &edge);
  }
  UNROLLED
  for (int l = 0; l < half; l++, x += t.x_step, y += t.y_step) {
    if (half + l >= t.count) break;
    OPAQUE(x);
    sums[l] += plus_across(op, shares_y, vec_zero(), x, y, t.signs, &edge);
  }
  return folded(sums, half);
}

/* Vectors that a long sum takes at once: long runs for the prefetcher, and six of them, which the
   tree needs, in half of a level 1 cache. */
enum { ACROSS_VECTORS = 64, ACROSS_LANES = ACROSS_VECTORS * LANES };

/* Adds `columns` elements of one lane to `from`, for `length` vectors. */
WEFT_INLINE void sweep(const int op, const bool shares_y, const int columns, terms t,
                       int64_t length, const vec *from, vec *to) {
  multiplier shared[4];
  UNROLLED
  for (int c = 0; c < columns; c++)
    shared[c] = op == WEFT_DOT && shares_y ? multiplier_at(t.y + c * t.y_step, t.signs)
                                           : (multiplier){t.signs, t.signs};
  const vec_edge edge = edge_of(length & (LANES - 1));
  int64_t v = 0;
#pragma GCC unroll 2
  for (; v < length / LANES; v++) {
    vec sum = from[v];
    UNROLLED
    for (int c = 0; c < columns; c++) {
      const char *x = t.x + c * t.x_step + v * VEC_BYTES;
      sum = shares_y
                ? plus_term(op, sum, vec_load(x), shared[c])
                : plus_across(op, false, sum, x, t.y + c * t.y_step + v * VEC_BYTES, t.signs, NULL);
    }
    to[v] = sum;
  }
  if (edge.bytes == 0) return;
  to[v] = from[v];
  for (int c = 0; c < columns; c++) {
    to[v] = plus_across(op, shares_y, to[v], t.x + c * t.x_step + v * VEC_BYTES,
                        t.y + c * t.y_step + (shares_y ? 0 : v * VEC_BYTES), t.signs, &edge);
  }
}

/* For more than 32. In the order of their reversed bits, each lane is folded with the ones just
   before it, so a stack holds them. The sums are left in its first row. */
WEFT_INLINE void long_sum_across(const int op, const bool shares_y, terms t, int64_t length,
                                 vec (*stack)[ACROSS_VECTORS]) {
  static const vec zeros[ACROSS_VECTORS];
  for (int turn = 0; turn < WEFT_WARP_SIZE; turn++) {
    const int lane = (turn & 1) << 4 | (turn & 2) << 2 | (turn & 4) | (turn & 8) >> 2 | turn >> 4;
    int depth = __builtin_popcount((unsigned)turn);
    terms own = {t.x + lane * t.x_step,
                 t.y + lane * t.y_step,
                 divide_up(t.count - lane, WEFT_WARP_SIZE),
                 t.x_step * WEFT_WARP_SIZE,
                 t.y_step * WEFT_WARP_SIZE,
                 t.signs};
    for (const vec *from = zeros; own.count > 0; from = stack[depth]) {
      const int columns = own.count >= 4 ? 4 : own.count >= 2 ? 2 : 1;
      if (columns == 4) sweep(op, shares_y, 4, own, length, from, stack[depth]);
      if (columns == 2) sweep(op, shares_y, 2, own, length, from, stack[depth]);
      if (columns == 1) sweep(op, shares_y, 1, own, length, from, stack[depth]);
      own.count -= columns, own.x += columns * own.x_step, own.y += columns * own.y_step;
    }
    for (int bits = turn; bits & 1; bits >>= 1, depth--) {
#pragma GCC unroll 4
      for (int64_t v = 0; v < divide_up(length, LANES); v++) stack[depth - 1][v] += stack[depth][v];
    }
  }
}
