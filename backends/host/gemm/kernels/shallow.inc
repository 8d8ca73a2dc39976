/* Kernels for a k so short that A stays in registers while the columns of B and C go by, on a CPU
   whose FMAs fetch B's elements themselves. B's columns are contiguous, so each product is one
   instruction. Masks make one kernel serve every number of rows. */
#if VEC_FMA_BROADCASTS

WEFT_INLINE void multiply_held(const tile_form form, const int depth, const vec *a, const char *b,
                               vec *sums) {
  clear_sums(form, sums);
  UNROLLED
  for (int i = 0; i < depth * PARTS; i++) {
    const vec factor = vec_set(load_real(b + (ptrdiff_t)i * REAL_BYTES));
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      vec *sum = &sums[i % PARTS * form.vectors + v];
      *sum = vec_fma(a[i / PARTS * form.vectors + v], factor, *sum);
    }
  }
}

/* With a pass of its own, the compiler knows that stores to C leave the scalars alone. */
WEFT_INLINE void run_shallow(const int vectors, const int depth, const bool general,
                             const weft_tile_job *job, const weft_gemm_pass pass, const char *a,
                             const char *b, char *c, int64_t count) {
  const tile_form form = {vectors, 1, true, false};
  const tile_rows rows = place_rows(form, job);
  const int64_t a_depth = job->a_depth, b_column = job->b_column, c_column = job->c_column;
  const int64_t columns = job->panels, span = job->span;
  const int64_t a_next = job->step.a - depth * a_depth, b_next = job->step.b - columns * b_column;
  const int64_t c_next = job->step.c - columns * c_column;
  const bool adds = pass.update == WEFT_GEMM_ADD;
  const vec_edge added[] = {vec_make_edge(adds * LANES * PARTS),
                            vec_make_edge(adds * ((int)job->rows - (vectors - 1) * LANES) * PARTS)};

  /* A load waits for any earlier store whose vector it touches, masked or not. So the last vector
     of each column is stored only after the next column has been read. */
  vec waiting = vec_set(0), unused;
  char *waiting_for = (char *)&unused;
  do {
    vec held[VEC_REGISTERS];
    if (WEFT_UNLIKELY(span)) prefetch_span(a, b, c, span);
    UNROLLED
    for (int k = 0; k < depth; k++, a += a_depth) {
      OPAQUE(a);
      UNROLLED
      for (int v = 0; v < vectors; v++)
        held[k * vectors + v] = load_vector(form, &rows, v, a + (ptrdiff_t)v * VEC_BYTES);
    }
    int64_t left = columns;
    do {
      vec sums[2 * PARTS];
      multiply_held(form, depth, held, b, sums);
      if (general) {
        finish_tile(form, &rows, WEFT_GEMM_GENERAL, &pass, c, 0, sums);
      } else {
        join_parts(sums, vectors);
        UNROLLED
        for (int v = 0; v < vectors; v++)
          sums[v] = vec_add_part(sums[v], c + (ptrdiff_t)v * VEC_BYTES, added[v == vectors - 1]);
      }
      vec_store_part(waiting_for, waiting, rows.edge);
      if (vectors > 1) vec_store(c, sums[0]);
      waiting = sums[vectors - 1], waiting_for = c + rows.last;
      b += b_column, c += c_column;
      OPAQUE(b);
      OPAQUE(c);
    } while (--left != 0);
    a += a_next, b += b_next, c += c_next;
  } while (--count != 0);
  vec_store_part(waiting_for, waiting, rows.edge);
}

#define EACH_SHALLOW(X) UP_TO_8(X, 1) UP_TO_8(X, 2)
#define SHALLOW_EXISTS(v) ((v) <= MOST_VECTORS)
#define SHALLOW(v, k)                                       \
  TILE_FUNCTION(shallow_##v##x##k) {                        \
    if (!SHALLOW_EXISTS(v)) return;                         \
    if (pass->update == WEFT_GEMM_GENERAL) {                \
      run_shallow(v, k, true, job, *pass, a, b, c, count);  \
    } else {                                                \
      run_shallow(v, k, false, job, *pass, a, b, c, count); \
    }                                                       \
  }
#define SHALLOW_ENTRY(v, k) [(v)-1][(k)-1] = SHALLOW_EXISTS(v) ? shallow_##v##x##k : NULL,
EACH_SHALLOW(SHALLOW)

#endif
