/* Kernels for a k so short that A stays in registers while the columns of B and C go by, on a CPU
   whose FMAs fetch B's elements themselves. B's columns are contiguous, so each product is one
   instruction. Masks make one kernel serve every number of rows. */
#if VEC_FMA_BROADCASTS

/* Columns of B that lie end to end are a constant apart, so several can go at once. That saves most
   of the loop's instructions, and hides the latency of the sums. */
enum { COLUMNS_TOGETHER = 4 };

/* Constant in each instance. */
typedef struct {
  int vectors, depth;
  bool general; /* the update is WEFT_GEMM_GENERAL */
  bool dense;   /* B's columns lie end to end */
} shallow_form;

/* A load waits for any earlier store whose vector it touches, masked or not. So the last vector of
   each column is stored only after the next column has been read. */
typedef struct {
  tile_rows rows;
  vec_edge added[2]; /* the lanes of C to add, in a whole vector and in the last */
  char *c, *waiting_for;
  int64_t c_column;
  vec waiting;
} shallow_output;

WEFT_INLINE void multiply_held(const tile_form form, const tile_rows *rows, const int depth,
                               const vec *a, const char *b, vec *sums) {
  clear_sums(form, rows, sums);
  UNROLLED
  for (int i = 0; i < depth * PARTS; i++) {
    UNROLLED
    for (int j = 0; j < form.columns; j++) {
      const vec factor = vec_set(load_real(b + (ptrdiff_t)(j * depth * PARTS + i) * REAL_BYTES));
      UNROLLED
      for (int v = 0; v < form.vectors; v++) {
        vec *sum = &sums[(i % PARTS * form.columns + j) * form.vectors + v];
        *sum = vec_fma(a[i / PARTS * form.vectors + v], factor, *sum);
      }
    }
  }
}

/* Returns B's next column, if it is dense. */
WEFT_INLINE const char *run_columns(const shallow_form shallow, const int columns,
                                    const weft_gemm_epilogue *epilogue, const vec *held,
                                    const char *b, shallow_output *out) {
  const int vectors = shallow.vectors;
  const tile_form form = {vectors, columns, true, false};
  vec sums[2 * COLUMNS_TOGETHER * PARTS];
  multiply_held(form, &out->rows, shallow.depth, held, b, sums);
  char *c[COLUMNS_TOGETHER] = {out->c};
  UNROLLED
  for (int j = 1; j < columns; j++) {
    c[j] = c[j - 1] + out->c_column;
    OPAQUE(c[j]);
  }
  if (shallow.general) {
    finish_tile(form, &out->rows, WEFT_GEMM_GENERAL, epilogue, c[0], out->c_column, sums);
  } else {
    join_parts(sums, columns * vectors);
    UNROLLED
    for (int i = 0; i < columns * vectors; i++) {
      sums[i] = vec_add_part(sums[i], c[i / vectors] + (ptrdiff_t)(i % vectors) * VEC_BYTES,
                             out->added[i % vectors == vectors - 1]);
    }
  }
  UNROLLED
  for (int j = 0; j < columns; j++) {
    vec_store_part(out->waiting_for, out->waiting, out->rows.edge);
    if (vectors > 1) vec_store(c[j], sums[(ptrdiff_t)j * vectors]);
    out->waiting = sums[(j + 1) * vectors - 1], out->waiting_for = c[j] + out->rows.last;
  }
  out->c = c[columns - 1] + out->c_column;
  OPAQUE(out->c);
  return b + (ptrdiff_t)columns * shallow.depth * ELEMENT_BYTES;
}

/* With an epilogue of its own, the compiler knows that stores to C leave the scalars alone. */
WEFT_INLINE void run_shallow(const shallow_form shallow, const weft_tile_job *job,
                             const weft_gemm_epilogue epilogue, const char *a, const char *b,
                             char *c, int64_t count) {
  const int vectors = shallow.vectors, depth = shallow.depth;
  const tile_form form = {vectors, 1, true, false};
  const int64_t a_depth = job->a_depth, b_column = job->b_column, columns = job->panels;
  const int64_t a_next = job->step.a - depth * a_depth, b_next = job->step.b - columns * b_column;
  const int64_t c_next = job->step.c - columns * job->c_column, span = job->span;
  const bool adds = epilogue.update == WEFT_GEMM_ADD;
  vec unused;
  shallow_output out = {
      .rows = place_rows(form, job),
      .added = {vec_make_edge(adds * LANES * PARTS),
                vec_make_edge(adds * ((int)job->rows - (vectors - 1) * LANES) * PARTS)},
      .c = c,
      .waiting_for = (char *)&unused,
      .c_column = job->c_column,
      .waiting = vec_set(0)};
  do {
    vec held[VEC_REGISTERS];
    if (WEFT_UNLIKELY(span)) prefetch_span(a, b, out.c, span);
    UNROLLED
    for (int k = 0; k < depth; k++, a += a_depth) {
      OPAQUE(a);
      UNROLLED
      for (int v = 0; v < vectors; v++)
        held[k * vectors + v] = load_vector(form, &out.rows, v, a + (ptrdiff_t)v * VEC_BYTES);
    }
    int64_t left = columns;
    OPAQUE(left);
    if (shallow.dense) {
      for (; left >= COLUMNS_TOGETHER; left -= COLUMNS_TOGETHER) {
        b = run_columns(shallow, COLUMNS_TOGETHER, &epilogue, held, b, &out);
        OPAQUE(b);
        OPAQUE(left);
      }
      if (left & 2) b = run_columns(shallow, 2, &epilogue, held, b, &out);
      if (left & 1) b = run_columns(shallow, 1, &epilogue, held, b, &out);
    } else {
      do {
        run_columns(shallow, 1, &epilogue, held, b, &out);
        b += b_column;
        OPAQUE(b);
      } while (--left != 0);
    }
    a += a_next, b += b_next, out.c += c_next;
  } while (--count != 0);
  vec_store_part(out.waiting_for, out.waiting, out.rows.edge);
}

WEFT_INLINE void choose_shallow(const int vectors, const int depth, const weft_tile_job *job,
                                const weft_gemm_epilogue *epilogue, const char *a, const char *b,
                                char *c, int64_t count) {
  const bool general = epilogue->update == WEFT_GEMM_GENERAL;
  const bool must_be_dense = depth > WEFT_SMALL_SIDE;
  if (general) {
    run_shallow((shallow_form){vectors, depth, true, must_be_dense}, job, *epilogue, a, b, c,
                count);
  } else if (must_be_dense || job->b_column == (int64_t)depth * ELEMENT_BYTES) {
    run_shallow((shallow_form){vectors, depth, false, true}, job, *epilogue, a, b, c, count);
  } else {
    run_shallow((shallow_form){vectors, depth, false, false}, job, *epilogue, a, b, c, count);
  }
}

#define EACH_SHALLOW(X) UP_TO_12(X, 1) X(1, 13) X(1, 14) X(1, 15) X(1, 16) UP_TO_8(X, 2)
#define SHALLOW_EXISTS(v) ((v) <= MOST_VECTORS)
#define SHALLOW(v, k)                                                           \
  TILE_FUNCTION(shallow_##v##x##k) {                                            \
    if (SHALLOW_EXISTS(v)) choose_shallow(v, k, job, epilogue, a, b, c, count); \
  }
#define SHALLOW_ENTRY(v, k) [(v)-1][(k)-1] = SHALLOW_EXISTS(v) ? shallow_##v##x##k : NULL,
EACH_SHALLOW(SHALLOW)

#endif
