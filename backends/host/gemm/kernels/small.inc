/* Kernels for a small A of fixed size, which stays in registers while the columns of B and C go by.
   At these sizes the limit is the count of instructions, and of loads and stores among them, not
   FMAs. So there is no loop over k, a transposed A is turned in registers, and the edge of C is
   moved in exact pieces. */
#if VEC_SMALL_KERNELS

enum { PIECE_REALS = 16 / REAL_BYTES, PIECES = VEC_BYTES / 16 };

/* Constant in each loop, because here a test for each column would cost as much as its FMAs. */
typedef struct {
  int rows, depth;
  weft_gemm_update update;
} small_form;

WEFT_INLINE tile_form small_tile(const small_form small) {
  return (tile_form){(small.rows + LANES - 1) / LANES, 1, small.rows % LANES != 0, false};
}

/* A is used for many columns, so its idle lanes are made NaN, and the sums start from plain zeros.
 */
WEFT_INLINE vec held_vector(const small_form small, const int v, vec x) {
  const int rows = small.rows - v * LANES;
  return rows < LANES ? with_nans(x, nan_from((int64_t)rows * PARTS)) : x;
}

WEFT_INLINE tile_rows small_rows(const small_form small) {
  const int64_t last = (small.rows - 1) / LANES;
  return (tile_rows){vec_make_edge(small.rows % LANES * PARTS), last * VEC_BYTES, 0, vec_set(0)};
}

/* Column k of A goes to a[k * vectors] and on. */
WEFT_INLINE void load_a_by_columns(const small_form small, const char *from, int64_t step, vec *a) {
  const tile_form form = small_tile(small);
  const tile_rows rows = small_rows(small);
  UNROLLED
  for (int k = 0; k < small.depth; k++) {
    if (k > 0 && k % 3 == 0) from += 3 * step;
    OPAQUE(from);
    OPAQUE(step);
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      a[k * form.vectors + v] = held_vector(
          small, v, load_vector(form, &rows, v, from + k % 3 * step + (ptrdiff_t)v * VEC_BYTES));
    }
  }
}

WEFT_INLINE vec load_piece(const char *p, const int reals) {
  return reals == PIECE_REALS ? vec_repeat_piece(p) : vec_load_part(p, vec_make_edge(reals));
}

WEFT_INLINE void load_a_by_rows(const small_form small, const char *from, int64_t step, vec *a) {
  const int vectors = small_tile(small).vectors;
  const multiples row_step = multiples_of(step);
  UNROLLED
  for (int v = 0; v < vectors; v++) {
    UNROLLED
    for (int k = 0; k < small.depth; k += PIECE_ELEMENTS) {
      const int width = small.depth - k < PIECE_ELEMENTS ? small.depth - k : PIECE_ELEMENTS;
      vec x[PIECE_ELEMENTS];
      UNROLLED
      for (int i = 0; i < PIECE_ELEMENTS; i++) {
        vec pieces[PIECES];
        UNROLLED
        for (int p = 0; p < PIECES; p++) {
          const int row = v * LANES + p * PIECE_ELEMENTS + i;
          const char *at = from + multiple(row_step, row) + (ptrdiff_t)k * ELEMENT_BYTES;
          pieces[p] = vec_set(0);
          if (row < small.rows) pieces[p] = load_piece(at, width * PARTS);
        }
        x[i] = v * LANES + PIECE_ELEMENTS + i < small.rows ? vec_join_pieces(pieces) : pieces[0];
      }
      transpose_pieces(x);
      UNROLLED
      for (int j = 0; j < width; j++) a[(k + j) * vectors + v] = held_vector(small, v, x[j]);
    }
  }
}

WEFT_INLINE void multiply_column(const small_form small, const vec *a, const char *b,
                                 multiples b_depth, vec *sums) {
  const tile_form form = small_tile(small);
  const tile_rows rows = small_rows(small);
  clear_sums(form, &rows, sums);
  UNROLLED
  for (int i = 0; i < small.depth * PARTS; i++) {
    const int k = i / PARTS, part = i % PARTS;
    const vec factor = load_b(form, &rows, b + multiple(b_depth, k), part);
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      vec *sum = &sums[part * form.vectors + v];
      *sum = vec_fma(a[k * form.vectors + v], factor, *sum);
    }
  }
}

WEFT_INLINE void run_small(const small_form small, const weft_tile_job *job,
                           const weft_gemm_epilogue *epilogue, const char *a, const char *b,
                           char *c, int64_t count) {
  const tile_form form = small_tile(small);
  const tile_rows rows = small_rows(small);
  const weft_gemm_epilogue own = *epilogue; /* which the stores to C cannot change */
  multiples b_depth = multiples_of(job->b_depth);
  const int64_t b_column = job->b_column, c_column = job->c_column;
  do {
    vec held[VEC_REGISTERS];
    if (WEFT_UNLIKELY(job->span)) prefetch_span(a, b, c, job->span);
    if (WEFT_UNLIKELY(job->a_row != ELEMENT_BYTES)) {
      load_a_by_rows(small, a, job->a_row, held);
    } else {
      load_a_by_columns(small, a, job->a_depth, held);
    }
    const char *b_at = b;
    char *c_at = c;
    int64_t columns = job->panels;
    do {
      vec sums[WEFT_TILE_VECTORS * PARTS];
      OPAQUE(b_at);
      OPAQUE(c_at);
      if (PARTS == 2) forget_multiples(&b_depth, small.depth);
      multiply_column(small, held, b_at, b_depth, sums);
      finish_tile(form, &rows, small.update, &own, c_at, 0, sums);
      c_at = store_c(form, &rows, c_at, c_column, sums);
      b_at += b_column;
    } while (--columns != 0);
    a += job->step.a, b += job->step.b, c += job->step.c;
  } while (--count != 0);
}

/* clang-format off */
#define EACH_SMALL(X)                                     \
  UP_TO_8(X, 1) UP_TO_8(X, 2) UP_TO_8(X, 3) UP_TO_8(X, 4) \
  UP_TO_8(X, 5) UP_TO_8(X, 6) UP_TO_8(X, 7) UP_TO_8(X, 8)
#define SMALL_VECTORS(m) (((m) + LANES - 1) / LANES)
#define SMALL_EXISTS(m, k) (SMALL_VECTORS(m) <= 2 && SMALL_VECTORS(m) * ((k) + PARTS) + 2 <= 16)
#define SMALL_FOR(update, m, k)                                                 \
  TILE_FUNCTION(small_##m##x##k##_##update) {                                   \
    if (!SMALL_EXISTS(m, k)) return;                                            \
    run_small((small_form){m, k, WEFT_GEMM_##update}, job, epilogue, a, b, c, count); \
  }
#define SMALL(m, k)                                                                       \
  SMALL_FOR(GENERAL, m, k) SMALL_FOR(ADD, m, k) SMALL_FOR(ASSIGN, m, k)                   \
  TILE_FUNCTION(small_##m##x##k) {                                                        \
    static const weft_tile by_update[] = {[WEFT_GEMM_GENERAL] = small_##m##x##k##_GENERAL, \
                                          [WEFT_GEMM_ADD] = small_##m##x##k##_ADD,        \
                                          [WEFT_GEMM_ASSIGN] = small_##m##x##k##_ASSIGN}; \
    by_update[epilogue->update](job, epilogue, a, b, c, count);                                   \
  }
/* clang-format on */
#define SMALL_ENTRY(m, k) [(m)-1][(k)-1] = SMALL_EXISTS(m, k) ? small_##m##x##k : NULL,
EACH_SMALL(SMALL)

#endif
