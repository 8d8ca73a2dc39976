/* The fixed tree's sums of one vector, along its elements. `op` is a constant, and so is `width`:
 the lanes that have elements, rounded up to a power of two. */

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
  if (VEC_BYTES > 32) x += exchanged(x, 32);
  x += exchanged(x, 16);
  if (ELEMENT_BYTES <= 8) x += exchanged(x, 8);
  if (ELEMENT_BYTES == 4) x += vec_swap_pairs(x);
  return x;
}
