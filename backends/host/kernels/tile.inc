/* The tile: a block of C that stays in registers while k runs. Each step loads a few vectors of A
   and multiplies them by each element in a row of B. A complex A is multiplied as it lies, in
   (real, imaginary) pairs, by B's two parts in turn, so there is only this one inner loop. */

/* Registers for the sums, a column of A, and one element of B. More than eight columns would run
   out of integer registers for their addresses. */
enum { MOST_VECTORS = VEC_REGISTERS > 16 ? 4 : 3, LANE_ROWS = 3, LANE_COLUMNS = 4 / PARTS };
#define SUMS_THAT_FIT (VEC_REGISTERS > 16 ? MOST_SUMS : 12)
#define COLUMNS_THAT_FIT(vectors) (SUMS_THAT_FIT / PARTS / (vectors))
#define MOST_COLUMNS(vectors) \
  (COLUMNS_THAT_FIT(vectors) < WEFT_TILE_COLUMNS ? COLUMNS_THAT_FIT(vectors) : WEFT_TILE_COLUMNS)

/* Constant in each instance. */
typedef struct {
  int vectors, columns;
  bool partial;     /* the last vector goes through vec_load_part and vec_store_part */
  bool interleaved; /* a vector's lanes are matrices, not rows */
} tile_form;

/* Where a column's vectors lie in A and in C. */
typedef struct {
  int64_t a[WEFT_TILE_VECTORS], c[WEFT_TILE_VECTORS];
  vec_edge edge;
} tile_rows;

/* Without cheap masks, the last vector is moved back to end at the last row. The rows that it
   shares with the one before are then computed twice, to the same bits. */
WEFT_INLINE tile_rows place_rows(const tile_form form, const weft_tile_job *job) {
  tile_rows rows;
  const int last = form.vectors - 1;
  UNROLLED
  for (int v = 0; v < form.vectors; v++) {
    rows.a[v] = v * (form.interleaved ? job->a_row : VEC_BYTES);
    rows.c[v] = v * (form.interleaved ? job->c_row : VEC_BYTES);
  }
  if (!form.partial && !form.interleaved && last > 0) {
    rows.a[last] = rows.c[last] = job->rows * ELEMENT_BYTES - VEC_BYTES;
  }
  rows.edge = vec_make_edge(form.partial ? ((int)job->rows - last * LANES) * PARTS : 1);
  return rows;
}

WEFT_INLINE vec load_vector(const tile_form form, const tile_rows *rows, int v, const char *p) {
  return form.partial && v == form.vectors - 1 ? vec_load_part(p, rows->edge) : vec_load(p);
}

WEFT_INLINE vec load_b(const tile_form form, const tile_rows *rows, const char *p, int part) {
  if (!form.interleaved) return vec_set(load_real(p + (ptrdiff_t)part * REAL_BYTES));
  const vec b = load_vector(form, rows, 0, p);
  if (PARTS == 1) return b;
  return part == 0 ? vec_even_lanes(b) : vec_odd_lanes(b);
}

WEFT_INLINE void multiply_step(const tile_form form, const tile_rows *rows, const char *a,
                               const char *b, int64_t b_column, vec *sums) {
  vec column[WEFT_TILE_VECTORS];
  UNROLLED
  for (int v = 0; v < form.vectors; v++) column[v] = load_vector(form, rows, v, a + rows->a[v]);
  UNROLLED
  for (int j = 0; j < form.columns; j++) {
    UNROLLED
    for (int part = 0; part < PARTS; part++) {
      const vec factor = load_b(form, rows, b + j * b_column, part);
      UNROLLED
      for (int v = 0; v < form.vectors; v++) {
        const int i = (part * form.columns + j) * form.vectors + v;
        sums[i] = vec_fma(column[v], factor, sums[i]);
      }
    }
  }
}

WEFT_INLINE void multiply(const tile_form form, const tile_rows *rows, const weft_tile_job *job,
                          const char *a, const char *b, vec *sums) {
  UNROLLED
  for (int j = 0; j < form.columns * PARTS; j++) {
    UNROLLED
    for (int v = 0; v < form.vectors; v++) sums[j * form.vectors + v] = vec_set(0);
  }
  const int64_t a_depth = job->a_depth, b_depth = job->b_depth, b_column = job->b_column;
  int64_t steps = job->depth;
  if (!form.interleaved && WEFT_UNLIKELY(job->prefetch)) {
    weft_gemm_place ahead = job->prefetch->at;
    do {
      __builtin_prefetch(ahead.a, 0, 2);
      __builtin_prefetch(ahead.b, 0, 2);
      __builtin_prefetch(ahead.c, 0, 2);
      ahead = weft_gemm_move(ahead, job->prefetch->step, 1);
      multiply_step(form, rows, a, b, b_column, sums);
      a += a_depth, b += b_depth;
    } while (--steps > 0);
    job->prefetch->at = ahead;
  } else {
    do {
      multiply_step(form, rows, a, b, b_column, sums);
      a += a_depth, b += b_depth;
    } while (--steps > 0);
  }
}

WEFT_INLINE void add_old_c(const tile_form form, const tile_rows *rows, const weft_factor *beta,
                           const weft_factor_kind kind, const char *c, int64_t c_column,
                           vec *sums) {
  UNROLLED
  for (int j = 0; j < form.columns; j++) {
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      const vec old = load_vector(form, rows, v, c + j * c_column + rows->c[v]);
      sums[j * form.vectors + v] = add_scaled(beta, kind, old, sums[j * form.vectors + v]);
    }
  }
}

/* All of C is read before any is written, because vectors may share rows. */
WEFT_INLINE void update_c(const tile_form form, const tile_rows *rows, const weft_factor *beta,
                          char *c, int64_t c_column, vec *sums) {
  if (beta->kind == WEFT_FACTOR_ONE) {
    add_old_c(form, rows, beta, WEFT_FACTOR_ONE, c, c_column, sums);
  } else if (beta->kind == WEFT_FACTOR_REAL) {
    add_old_c(form, rows, beta, WEFT_FACTOR_REAL, c, c_column, sums);
  } else if (PARTS == 2 && beta->kind == WEFT_FACTOR_COMPLEX) {
    add_old_c(form, rows, beta, WEFT_FACTOR_COMPLEX, c, c_column, sums);
  }
  UNROLLED
  for (int j = 0; j < form.columns; j++) {
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      char *at = c + j * c_column + rows->c[v];
      if (form.partial && v == form.vectors - 1) {
        vec_store_part(at, sums[j * form.vectors + v], rows->edge);
      } else {
        vec_store(at, sums[j * form.vectors + v]);
      }
    }
  }
}

WEFT_INLINE void run_tiles(const tile_form form, const weft_tile_job *job,
                           const weft_gemm_pass *pass, const char *a, const char *b, char *c,
                           int64_t count) {
  const tile_rows rows = place_rows(form, job);
  do {
    const char *b_panel = b;
    char *c_panel = c;
    int64_t panels = job->panels;
    do {
      vec sums[MOST_SUMS];
      multiply(form, &rows, job, a, b_panel, sums);
      finish_product(pass, sums, form.vectors * form.columns);
      update_c(form, &rows, &pass->beta, c_panel, job->c_column, sums);
      b_panel += form.columns * job->b_column;
      c_panel += form.columns * job->c_column;
    } while (--panels > 0);
    a += job->step.a, b += job->step.b, c += job->step.c;
  } while (--count > 0);
}

/* The instances. Those that do not fit the registers are left out of the table, and so dropped. */
#define TILE_INSTANCE(name, exists, ...)                                                         \
  static inline void name(const weft_tile_job *job, const weft_gemm_pass *pass, const char *a,   \
                          const char *b, char *c, int64_t count) {                               \
    if (exists) run_tiles((tile_form){__VA_ARGS__}, job, pass, a, b, c, count);                  \
  }

#define UP_TO_4(X, v) X(v, 1) X(v, 2) X(v, 3) X(v, 4)
#define UP_TO_8(X, v) UP_TO_4(X, v) X(v, 5) X(v, 6) X(v, 7) X(v, 8)
#define VECTORS_OF(v) ((v) > 0 ? (v) : 1)

#define EACH_TILE(X) UP_TO_8(X, 0) UP_TO_8(X, 1) UP_TO_8(X, 2) UP_TO_8(X, 3) UP_TO_8(X, 4)
#define TILE_EXISTS(v, n) \
  ((v) <= MOST_VECTORS && (n) <= MOST_COLUMNS(VECTORS_OF(v)) && ((v) > 0 || LANES > 1))
#define TILE(v, n) \
  TILE_INSTANCE(tile_##v##x##n, TILE_EXISTS(v, n), VECTORS_OF(v), n, (v) == 0 || (VEC_MASKS && (v) > 1), false)
#define TILE_ENTRY(v, n) [v][(n)-1] = TILE_EXISTS(v, n) ? tile_##v##x##n : NULL,
EACH_TILE(TILE)

#define EACH_LANE_TILE(X) X(0, 1) UP_TO_4(X, 1) UP_TO_4(X, 2) UP_TO_4(X, 3)
#define LANE_TILE(m, n) \
  TILE_INSTANCE(lane_tile_##m##x##n, (n) <= LANE_COLUMNS, VECTORS_OF(m), n, (m) == 0, true)
#define LANE_TILE_ENTRY(m, n) [m][(n)-1] = (n) <= LANE_COLUMNS ? lane_tile_##m##x##n : NULL,
EACH_LANE_TILE(LANE_TILE)
