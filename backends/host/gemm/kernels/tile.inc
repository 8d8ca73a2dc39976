/* The tile: a block of C that stays in registers while k runs. Each step loads a few vectors of A
   and multiplies them by each element in a row of B. A complex A is multiplied as it lies, in
   (real, imaginary) pairs, by B's two parts in turn, so there is only this one inner loop. */

/* Registers for the sums, a column of A, and one element of B. Integer registers limit the columns
   too: a tile of one vector needs one for each, and the others one for every two. */
#if VEC_FMA_BROADCASTS
enum { MOST_VECTORS = VEC_IS_HALF ? 1 : PARTS == 1 ? 5 : 4 };
#define SUMS_THAT_FIT(vectors) (30 - (vectors))
#define ADDRESSED_COLUMNS(vectors) ((vectors) > 1 ? WEFT_TILE_COLUMNS : 8)
#elif defined(VEC_IS_PORTABLE) /* larger tiles would gain less than they add to the build */
enum { MOST_VECTORS = 2 };
#define SUMS_THAT_FIT(vectors) 8
#define ADDRESSED_COLUMNS(vectors) 4
#else
enum { MOST_VECTORS = VEC_REGISTERS > 16 || PARTS == 1 ? 4 : 3 };
#define SUMS_THAT_FIT(vectors) (VEC_REGISTERS > 16 ? 24 : 12)
#define ADDRESSED_COLUMNS(vectors) 8
#endif
enum { LANE_ROWS = 3, LANE_COLUMNS = 4 / PARTS };
#define COLUMNS_THAT_FIT(vectors) (SUMS_THAT_FIT(vectors) / PARTS / (vectors))
#define MOST_COLUMNS(vectors)                                                         \
  (COLUMNS_THAT_FIT(vectors) < ADDRESSED_COLUMNS(vectors) ? COLUMNS_THAT_FIT(vectors) \
                                                          : ADDRESSED_COLUMNS(vectors))

/* Constant in each instance. */
typedef struct {
  int vectors, columns;
  bool partial;     /* the last vector goes through vec_load_part and vec_store_part */
  bool interleaved; /* a vector's lanes are matrices, not rows */
} tile_form;

/* Where a column's last vector lies. Unless it is partial, it is moved back to end at the last row;
   the rows that it shares with the one before are then computed twice, to the same bits. */
typedef struct {
  vec_edge edge;
  int64_t last;
  int64_t c_row; /* for a tile of lanes */
  vec start;     /* of a partial vector's sums: NaN in the idle lanes */
} tile_rows;

WEFT_INLINE tile_rows place_rows(const tile_form form, const weft_tile_job *job) {
  const int64_t whole = form.vectors - 1;
  const int reals = form.partial ? (int)(job->rows - whole * LANES) * PARTS : 1;
  return (tile_rows){
      vec_make_edge(reals),
      form.partial || whole == 0 ? whole * VEC_BYTES : job->rows * ELEMENT_BYTES - VEC_BYTES,
      job->c_row, nan_from(reals)};
}

WEFT_INLINE int64_t row_offset(const tile_form form, const tile_rows *rows, int v, int64_t step) {
  if (form.interleaved) return v * step;
  return v == form.vectors - 1 ? rows->last : (int64_t)v * VEC_BYTES;
}

/* The odd multiples of a step. An x86 address can scale them to make the rest. */
typedef struct {
  int64_t odd[WEFT_TILE_COLUMNS / 2];
} multiples;

WEFT_INLINE multiples known_multiples(int64_t step) {
  return (multiples){{step, 3 * step, 5 * step, 7 * step, 9 * step, 11 * step}};
}

WEFT_INLINE multiples multiples_of(int64_t step) {
  OPAQUE(step);
  multiples x = known_multiples(step);
  OPAQUE(x.odd[1]);
  return x;
}

WEFT_INLINE void forget_multiples(multiples *x, const int below) {
  UNROLLED
  for (int i = 0; i < below / 2; i++) OPAQUE(x->odd[i]);
}

WEFT_INLINE int64_t multiple(multiples x, int times) {
  const int scale = times & -times;
  return times == 0 ? 0 : scale * x.odd[times / scale / 2];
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

/* Where a tile reads A and B. */
typedef struct {
  const char *a, *b;
  int64_t a_depth, b_depth, a_row;
  multiples b_column;
} tile_input;

WEFT_INLINE vec load_a(const tile_form form, const tile_rows *rows, int v, const tile_input *at) {
  const int64_t offset = row_offset(form, rows, v, at->a_row);
#ifdef WIDEN_A
  return WIDEN_A(at->a + (offset >> 1));
#else
  return load_vector(form, rows, v, at->a + offset);
#endif
}

/* For a real tile whose column of A does not fit beside the sums: B's row is held instead. */
WEFT_INLINE void multiply_step_by_rows(const tile_form form, const tile_rows *rows,
                                       const tile_input *at, vec *sums) {
  vec row[WEFT_TILE_COLUMNS];
  UNROLLED
  for (int j = 0; j < form.columns; j++)
    row[j] = load_b(form, rows, at->b + multiple(at->b_column, j), 0);
  UNROLLED
  for (int v = 0; v < form.vectors; v++) {
    const vec x = load_a(form, rows, v, at);
    UNROLLED
    for (int j = 0; j < form.columns; j++)
      sums[j * form.vectors + v] = vec_fma(x, row[j], sums[j * form.vectors + v]);
  }
}

WEFT_INLINE void multiply_step(const tile_form form, const tile_rows *rows, const tile_input *at,
                               vec *sums) {
  if (PARTS == 1 && form.vectors * (form.columns + 1) >= VEC_REGISTERS) {
    multiply_step_by_rows(form, rows, at, sums);
    return;
  }
  vec column[WEFT_TILE_VECTORS];
  UNROLLED
  for (int v = 0; v < form.vectors; v++) {
    column[v] = load_a(form, rows, v, at);
#ifdef __AVX512F__
    if (form.columns > 1) LOADED_ONCE(column[v]);
#endif
  }
  UNROLLED
  for (int j = 0; j < form.columns; j++) {
    const char *b = at->b + multiple(at->b_column, j);
    UNROLLED
    for (int part = 0; part < PARTS; part++) {
      const vec factor = load_b(form, rows, b, part);
      UNROLLED
      for (int v = 0; v < form.vectors; v++) {
        const int i = (part * form.columns + j) * form.vectors + v;
        sums[i] = vec_fma(column[v], factor, sums[i]);
      }
    }
  }
}

WEFT_INLINE void clear_sums(const tile_form form, const tile_rows *rows, vec *sums) {
  UNROLLED
  for (int i = 0; i < form.vectors * form.columns * PARTS; i++)
    sums[i] = form.partial && i % form.vectors == form.vectors - 1 ? rows->start : vec_set(0);
}

#if VEC_FMA_BROADCASTS
/* A tile of one vector uses each element of B once, so its FMA can fetch it. Intel's cores issue
   that as one operation only if the address is a register plus a constant. These two loops, for
   the two usual layouts of B, keep to such addresses. */
enum { WRITTEN_STEPS = 4 };

WEFT_INLINE void multiply_one_vector(const tile_form form, const tile_rows *rows, tile_input *at,
                                     const char *const *columns, const int64_t k, vec *sums) {
  const int64_t offset = k * ELEMENT_BYTES;
  const vec a = load_a(form, rows, 0, at);
  at->a += at->a_depth;
  OPAQUE(at->a);
  UNROLLED
  for (int i = 0; i < form.columns * PARTS; i++) {
    const vec b = load_b(form, rows, columns[i % form.columns] + offset, i / form.columns);
    sums[i] = vec_fma(a, b, sums[i]);
  }
}

WEFT_INLINE void multiply_down_columns(const tile_form form, const tile_rows *rows, int64_t depth,
                                       tile_input at, vec *sums) {
  const char *columns[WEFT_TILE_COLUMNS] = {at.b};
  UNROLLED
  for (int j = 1; j < form.columns; j++) {
    columns[j] = columns[j - 1] + at.b_column.odd[0];
    OPAQUE(columns[j]);
  }
  for (;; depth -= WRITTEN_STEPS) {
    OPAQUE(depth);
    multiply_one_vector(form, rows, &at, columns, 0, sums);
    if (WEFT_UNLIKELY(depth == 1)) return;
    multiply_one_vector(form, rows, &at, columns, 1, sums);
    if (WEFT_UNLIKELY(depth == 2)) return;
    multiply_one_vector(form, rows, &at, columns, 2, sums);
    if (WEFT_UNLIKELY(depth == 3)) return;
    multiply_one_vector(form, rows, &at, columns, 3, sums);
    if (WEFT_UNLIKELY(depth == WRITTEN_STEPS)) return;
    UNROLLED
    for (int j = 0; j < form.columns; j++) {
      columns[j] += (ptrdiff_t)WRITTEN_STEPS * ELEMENT_BYTES;
      OPAQUE(columns[j]);
    }
  }
}

WEFT_INLINE void multiply_along_rows(const tile_form form, const tile_rows *rows, int64_t depth,
                                     tile_input at, vec *sums) {
  do {
    const char *columns[WEFT_TILE_COLUMNS];
    UNROLLED
    for (int j = 0; j < form.columns; j++) columns[j] = at.b + (ptrdiff_t)j * ELEMENT_BYTES;
    multiply_one_vector(form, rows, &at, columns, 0, sums);
    at.b += at.b_depth;
    OPAQUE(at.b);
  } while (--depth != 0);
}
#endif

WEFT_INLINE void multiply(const tile_form form, const tile_rows *rows, int64_t depth, tile_input at,
                          vec *sums) {
  clear_sums(form, rows, sums);
  if (depth < 1) __builtin_unreachable();
#if VEC_FMA_BROADCASTS
  if (form.vectors == 1 && form.columns > 1 && !form.interleaved) {
    if (at.b_depth == ELEMENT_BYTES) {
      multiply_down_columns(form, rows, depth, at, sums);
      return;
    }
    if (at.b_column.odd[0] == ELEMENT_BYTES) {
      multiply_along_rows(form, rows, depth, at, sums);
      return;
    }
  }
#endif
  /* The loop's own instructions tell when another thread shares the core, unless the tile is as
     large as AVX-512's. The pragma matters: with four steps written out, gcc renames the sums at
     each, and then moves or spills them. */
#if !VEC_FMA_BROADCASTS && !defined(VEC_IS_PORTABLE)
#pragma GCC unroll 4
#endif
  for (int64_t k = 0; k < depth; k++) {
    multiply_step(form, rows, &at, sums);
    at.a += at.a_depth;
    at.b += at.b_depth;
    OPAQUE(at.a);
    OPAQUE(at.b);
    if (PARTS == 2 || VEC_FMA_BROADCASTS) forget_multiples(&at.b_column, form.columns);
  }
}

WEFT_INLINE void add_old_c(const tile_form form, const tile_rows *rows, const weft_factor *beta,
                           const weft_factor_kind kind, const char *c, int64_t c_column,
                           vec *sums) {
  UNROLLED
  for (int j = 0; j < form.columns; j++) {
    if (j > 0) c += c_column;
    if (form.columns > 1) OPAQUE(c);
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      vec *sum = &sums[j * form.vectors + v];
      const char *at = c + row_offset(form, rows, v, rows->c_row);
#if VEC_FMA_BROADCASTS
      if (kind == WEFT_FACTOR_ONE && form.partial && v == form.vectors - 1) {
        *sum = vec_add_part(*sum, at, rows->edge);
        continue;
      }
#endif
      *sum = add_scaled(beta, kind, load_vector(form, rows, v, at), *sum);
    }
  }
}

/* From the sums to the new values of C. */
WEFT_INLINE void finish_tile(const tile_form form, const tile_rows *rows, weft_gemm_update update,
                             const weft_gemm_epilogue *epilogue, const char *c, int64_t c_column,
                             vec *sums) {
  const weft_factor *beta = &epilogue->beta;
  if (WEFT_UNLIKELY(update == WEFT_GEMM_GENERAL)) {
    finish_product(epilogue, sums, form.vectors * form.columns);
    if (PARTS == 2 && beta->kind == WEFT_FACTOR_COMPLEX) {
      add_old_c(form, rows, beta, WEFT_FACTOR_COMPLEX, c, c_column, sums);
    } else if (beta->kind != WEFT_FACTOR_ZERO) {
      add_old_c(form, rows, beta, WEFT_FACTOR_REAL, c, c_column, sums);
    }
    return;
  }
  join_parts(sums, form.vectors * form.columns);
  if (__builtin_expect_with_probability(update == WEFT_GEMM_ADD, true, 0.6)) {
    add_old_c(form, rows, beta, WEFT_FACTOR_ONE, c, c_column, sums);
  }
}

/* Comes after all of the tile's C has been read, because vectors may share rows. Returns the column
   after the last. */
WEFT_INLINE char *store_c(const tile_form form, const tile_rows *rows, char *c, int64_t c_column,
                          const vec *sums) {
  UNROLLED
  for (int j = 0; j < form.columns; j++, c += c_column) {
    if (form.columns > 1) OPAQUE(c);
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      char *at = c + row_offset(form, rows, v, rows->c_row);
      if (form.partial && v == form.vectors - 1) {
        vec_store_part(at, sums[j * form.vectors + v], rows->edge);
      } else {
        vec_store(at, sums[j * form.vectors + v]);
      }
    }
  }
  return c;
}

WEFT_INLINE void run_tiles(const tile_form form, const weft_tile_job *job,
                           const weft_gemm_epilogue *epilogue, const char *a, const char *b,
                           char *c, int64_t count) {
  const tile_rows rows = place_rows(form, job);
  tile_input at = {a, b, job->a_depth, job->b_depth, job->a_row, multiples_of(job->b_column)};
  const int64_t depth = job->depth, panels = job->panels, c_column = job->c_column;
  /* From the end of one matrix's panels to the start of the next one's. */
  const int64_t b_next = job->step.b - panels * form.columns * job->b_column;
  const int64_t c_next = job->step.c - panels * form.columns * c_column;
  int only_adds = epilogue->update == WEFT_GEMM_ADD && !job->prefetch; /* one test, not three */
  OPAQUE(only_adds);
  do {
    int64_t left = panels;
    do {
      vec sums[MOST_SUMS];
      multiply(form, &rows, depth, at, sums);
      if (WEFT_UNLIKELY(!only_adds)) {
        if (job->prefetch) prefetch_ahead(job->prefetch);
        finish_tile(form, &rows, epilogue->update, epilogue, c, c_column, sums);
      } else {
        finish_tile(form, &rows, WEFT_GEMM_ADD, epilogue, c, c_column, sums);
      }
      c = store_c(form, &rows, c, c_column, sums);
      at.b += form.columns * at.b_column.odd[0];
    } while (--left != 0);
    at.a += job->step.a, at.b += b_next, c += c_next;
  } while (--count != 0);
}

/* The instances. Those that do not fit the registers are left out of the table, and so dropped. */
#define TILE_FUNCTION(name)                                                             \
  static inline void name(const weft_tile_job *job, const weft_gemm_epilogue *epilogue, \
                          const char *a, const char *b, char *c, int64_t count)
#define TILE_INSTANCE(name, exists, ...)                                            \
  TILE_FUNCTION(name) {                                                             \
    if (exists) run_tiles((tile_form){__VA_ARGS__}, job, epilogue, a, b, c, count); \
  }

#define UP_TO_4(X, v) X(v, 1) X(v, 2) X(v, 3) X(v, 4)
#define UP_TO_8(X, v) UP_TO_4(X, v) X(v, 5) X(v, 6) X(v, 7) X(v, 8)
#define UP_TO_12(X, v) UP_TO_8(X, v) X(v, 9) X(v, 10) X(v, 11) X(v, 12)
#define VECTORS_OF(v) ((v) > 0 ? (v) : 1)

#define EACH_TILE(X) \
  UP_TO_8(X, 0) UP_TO_8(X, 1) UP_TO_12(X, 2) UP_TO_12(X, 3) UP_TO_8(X, 4) UP_TO_8(X, 5)
#define TILE_EXISTS(v, n) \
  ((v) <= MOST_VECTORS && (n) <= MOST_COLUMNS(VECTORS_OF(v)) && ((v) > 0 || LANES > 1))
#define TILE(v, n) \
  TILE_INSTANCE(tile_##v##x##n, TILE_EXISTS(v, n), VECTORS_OF(v), n, (v) == 0, false)
#define TILE_ENTRY(v, n) [v][(n)-1] = TILE_EXISTS(v, n) ? tile_##v##x##n : NULL,
EACH_TILE(TILE)

#if !VEC_IS_HALF
#define EACH_LANE_TILE(X) X(0, 1) UP_TO_4(X, 1) UP_TO_4(X, 2) UP_TO_4(X, 3)
#define LANE_TILE(m, n) \
  TILE_INSTANCE(lane_tile_##m##x##n, (n) <= LANE_COLUMNS, VECTORS_OF(m), n, (m) == 0, true)
#define LANE_TILE_ENTRY(m, n) [m][(n)-1] = (n) <= LANE_COLUMNS ? lane_tile_##m##x##n : NULL,
EACH_LANE_TILE(LANE_TILE)
#endif
