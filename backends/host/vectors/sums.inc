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

/* What a lane with one element starts from. A compiler drops an addition to -0. */
WEFT_INLINE vec lone_start(const int op) {
  return vec_set(op == WEFT_SUM || op == WEFT_ASUM ? -(real)0 : 0);
}

WEFT_INLINE void fold_step(vec *sums, const int distance) {
  UNROLLED
  for (int l = 0; l < distance; l++) sums[l] += sums[l + distance];
}

WEFT_INLINE vec folded(vec *sums, const int count) {
  if (count > 8) fold_step(sums, 8);
  if (count > 4) fold_step(sums, 4);
  if (count > 2) fold_step(sums, 2);
  if (count > 1) fold_step(sums, 1);
  return sums[0];
}

WEFT_INLINE vec plus_along(const int op, vec sum, terms t, int64_t v, const char *masks) {
  const int64_t at = v * VEC_BYTES;
  const vec x = masks ? load_masked(t.x + at, masks + at) : vec_load(t.x + at);
  const vec y = op != WEFT_DOT ? x : masks ? load_masked(t.y + at, masks + at) : vec_load(t.y + at);
  return plus_term(op, sum, x, multiplier_in(y, t.signs));
}

/* Vectors before `whole` are, and those from there to `end` may end anywhere. */
WEFT_INLINE void add_row(const int op, const int whole, const int end, terms t, vec *sums) {
  const char *masks = masks_for(t.count);
  UNROLLED
  for (int v = 0; v < end; v++) sums[v] = plus_along(op, sums[v], t, v, v < whole ? NULL : masks);
}

/* Of dense vectors. What is left to do is to fold the result's own lanes. A width of 0 is for more
   than one row of lanes. */
WEFT_INLINE vec sum_along(const int op, const int width, terms t) {
  enum { MOST = WEFT_WARP_SIZE / LANES, ROW_BYTES = WEFT_WARP_SIZE * ELEMENT_BYTES };
  const int vectors = width == 0 ? MOST : width <= LANES ? 1 : width / LANES;
  vec sums[MOST];
  UNROLLED
  for (int v = 0; v < vectors; v++) sums[v] = width == 0 ? vec_zero() : lone_start(op);
  if (width != 0) {
    add_row(op, vectors / 2, vectors, t, sums);
    return folded(sums, vectors);
  }
  for (; t.count >= WEFT_WARP_SIZE; t.count -= WEFT_WARP_SIZE, t.x += ROW_BYTES, t.y += ROW_BYTES) {
    add_row(op, MOST, MOST, t, sums);
  }
  if (t.count > WEFT_WARP_SIZE / 2) {
    add_row(op, MOST / 2, MOST, t, sums);
  } else if (t.count > 0) {
    add_row(op, 0, MOST / 2, t, sums);
  }
  return folded(sums, MOST);
}

/* The first lane of the result is the fold of its lanes. */
WEFT_INLINE vec fold_one(vec x) {
  x += (vec)_mm256_permute2f128_pd((__m256d)x, (__m256d)x, 1);
  if (ELEMENT_BYTES <= 8) x += (vec)_mm256_permute_pd((__m256d)x, 5);
  if (ELEMENT_BYTES == 4) x += vec_swap_pairs(x);
  return x;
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

/* Joins an element to each of one vector of sums or two, of which the last ends at `edge`. */
WEFT_INLINE void join_across(const int op, const bool shares_y, const int vectors,
                             const bool is_first, terms t, vec_edge edge, vec *sums) {
  UNROLLED
  for (int64_t v = 0; v < vectors; v++) {
    const vec term =
        plus_across(op, shares_y, lone_start(op), t.x + v * VEC_BYTES,
                    t.y + (shares_y ? 0 : v * VEC_BYTES), t.signs, v == vectors - 1 ? &edge : NULL);
    if (is_first) sums[v] = term;
    if (!is_first) sums[v] += term;
  }
}

WEFT_INLINE terms advanced(terms t, int64_t by) {
  t.x += by * t.x_step, t.y += by * t.y_step, t.count -= by;
  return t;
}

/* For up to 32 elements, and a width from 4. The first two steps of the fold are taken at once, to
   spare registers. */
WEFT_INLINE void short_sum_across(const int op, const bool shares_y, const int vectors,
                                  const int width, terms t, vec_edge edge, vec *results) {
  const int quarter = width / 4;
  vec sums[2][WEFT_WARP_SIZE / 4];
  UNROLLED
  for (int l = 0; l < quarter; l++, t = advanced(t, 1)) {
    OPAQUE(t.x);
    OPAQUE(t.y);
    vec even[2], odd[2] = {vec_zero(), vec_zero()};
    join_across(op, shares_y, vectors, true, t, edge, even);
    if (width > 4 || t.count > 1)
      join_across(op, shares_y, vectors, true, advanced(t, quarter), edge, odd);
    if (t.count > 2 * quarter) {
      join_across(op, shares_y, vectors, false, advanced(t, 2 * quarter), edge, even);
      if (t.count > 3 * quarter)
        join_across(op, shares_y, vectors, false, advanced(t, 3 * quarter), edge, odd);
    }
    UNROLLED
    for (int v = 0; v < vectors; v++) sums[v][l] = even[v] + odd[v];
  }
  UNROLLED
  for (int v = 0; v < vectors; v++) results[v] = folded(sums[v], quarter);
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
