/* Small kernels for a batch whose operands each lie end to end, column by column. Every stride is
   then a constant. And a ragged edge needs neither a masked load nor several stores: a wider load
   only reads the next column, and a wider store spills onto it, after it was read and before it is
   written. */
#if VEC_SMALL_KERNELS

/* Of a column's last vector: the bytes that are moved. An edge of one store is moved exactly. */
WEFT_INLINE int moved_bytes(const small_form small) {
  const int edge = ((small.rows - 1) % LANES + 1) * ELEMENT_BYTES;
  return edge <= 8 ? edge : (edge + 15) / 16 * 16;
}

WEFT_INLINE vec load_dense(const small_form small, const char *column, const int v) {
  const char *at = column + (ptrdiff_t)v * VEC_BYTES;
  if (v < small_tile(small).vectors - 1 || moved_bytes(small) == VEC_BYTES) return vec_load(at);
  return vec_load_part(at, vec_make_edge(moved_bytes(small) / REAL_BYTES));
}

WEFT_INLINE void store_dense(const small_form small, char *column, const int v, vec x) {
  char *at = column + (ptrdiff_t)v * VEC_BYTES;
  if (v < small_tile(small).vectors - 1 || moved_bytes(small) == VEC_BYTES) {
    vec_store(at, x);
  } else {
    vec_store_part(at, x, vec_make_edge(moved_bytes(small) / REAL_BYTES));
  }
}

WEFT_INLINE void run_dense(const small_form small, const weft_tile_job *job, const char *a,
                           const char *b, char *c, int64_t count) {
  const int vectors = small_tile(small).vectors;
  const int64_t size = ELEMENT_BYTES, column = small.rows * size;
  const int64_t c_step = job->step.c, span = job->span;
  const bool adds = small.update == WEFT_GEMM_ADD;
  const bool carries = adds && (vectors - 1) * VEC_BYTES + moved_bytes(small) > column;
  vec first = carries ? load_dense(small, c, 0) : vec_set(0); /* as it was before the spill */
  for (const char *const end = c + count * c_step; c != end;) {
    vec held[VEC_REGISTERS];
    if (WEFT_UNLIKELY(span)) prefetch_span(a, b, c, span);
    UNROLLED
    for (int i = 0; i < small.depth * vectors; i++)
      held[i] =
          held_vector(small, i % vectors, load_dense(small, a + i / vectors * column, i % vectors));
    a += small.depth * column;
    const char *const next_matrix = c + c_step;
    do {
      vec sums[WEFT_TILE_VECTORS * PARTS];
      multiply_column(small, held, b, known_multiples(size), sums);
      join_parts(sums, vectors);
      UNROLLED
      for (int v = 0; adds && v < vectors; v++)
        sums[v] += carries && v == 0 ? first : load_dense(small, c, v);
      if (carries) first = load_dense(small, c + column, 0);
      UNROLLED
      for (int v = 0; v < vectors; v++) store_dense(small, c, v, sums[v]);
      b += small.depth * size, c += column;
      OPAQUE(b);
      OPAQUE(c);
    } while (c != next_matrix);
  }
  if (carries) store_dense(small, c, 0, first);
}

#define DENSE_EXISTS(m, k) (SMALL_EXISTS(m, k) && (m) > 1)
#define DENSE(m, k)                                                         \
  TILE_FUNCTION(dense_##m##x##k) {                                          \
    if (!DENSE_EXISTS(m, k)) return;                                        \
    if (epilogue->update == WEFT_GEMM_ADD) {                                \
      run_dense((small_form){m, k, WEFT_GEMM_ADD}, job, a, b, c, count);    \
    } else {                                                                \
      run_dense((small_form){m, k, WEFT_GEMM_ASSIGN}, job, a, b, c, count); \
    }                                                                       \
  }
#define DENSE_ENTRY(m, k) [(m)-1][(k)-1] = DENSE_EXISTS(m, k) ? dense_##m##x##k : NULL,
EACH_SMALL(DENSE)

#endif
