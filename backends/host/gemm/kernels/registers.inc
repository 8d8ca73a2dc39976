/* Matrices that fit whole in one or two registers, often several at once. Each step along k is a
   permutation of A's registers, one of B's, and an FMA, with every lane at work. */
#if VEC_PERMUTE_SOURCES > 0

enum { VEC_WORDS = VEC_BYTES / 4 };

/* Constant in each instance. */
typedef struct {
  weft_register_kind kind;
  int registers, depth;
} register_form;

/* Register r of the result. */
WEFT_INLINE vec permute(const register_form form, const vec *x, const int r, vec_index index) {
  (void)form, (void)r;
#ifdef VEC_PERMUTES_PIECES
  if (form.kind != WEFT_REGISTERS_ANY) return vec_permute_pieces(x[r], index);
#endif
#if VEC_PERMUTE_SOURCES > 1
  if (form.registers > 1) return vec_permute_two(x[0], x[1], index);
#endif
  return vec_permute(x[0], index);
}

WEFT_INLINE void load_registers(const int registers, const char *p, vec *x) {
  UNROLLED
  for (int r = 0; r < registers; r++) x[r] = vec_load(p + (ptrdiff_t)r * VEC_BYTES);
}

/* Which words of A and B each register of C needs at each step. */
typedef struct {
  vec_index a[2][WEFT_REGISTER_DEPTH], b[2][WEFT_REGISTER_DEPTH];
  vec start[2]; /* of the sums: NaN in the spare lanes */
} register_indices;

WEFT_INLINE void multiply_registers(const register_form form, const register_indices *index,
                                    const char *a, const char *b, vec *sums) {
  vec a_whole[2], b_whole[2];
  if (form.kind != WEFT_REGISTERS_COLUMNS) load_registers(form.registers, a, a_whole);
  load_registers(form.registers, b, b_whole);
  UNROLLED
  for (int i = 0; i < form.registers * PARTS; i++)
    sums[i] = form.kind == WEFT_REGISTERS_ANY ? index->start[i % form.registers] : vec_set(0);
  UNROLLED
  for (int k = 0; k < form.depth; k++) {
    UNROLLED
    for (int r = 0; r < form.registers; r++) {
#ifdef VEC_PERMUTES_PIECES
      if (form.kind == WEFT_REGISTERS_COLUMNS) {
        const vec column = vec_repeat_piece(a + (ptrdiff_t)k * 16);
        UNROLLED
        for (int part = 0; part < PARTS; part++) {
          vec *sum = &sums[part * form.registers + r];
          *sum = vec_fma(column, vec_spread(b_whole[r], k * PARTS + part), *sum);
        }
        continue;
      }
#endif
      const vec x = permute(form, a_whole, r, index->a[r][k]);
      const vec y = permute(form, b_whole, r, index->b[r][k]);
      sums[r] = vec_fma(x, PARTS == 1 ? y : vec_even_lanes(y), sums[r]);
      if (PARTS == 2)
        sums[form.registers + r] = vec_fma(x, vec_odd_lanes(y), sums[form.registers + r]);
    }
  }
}

WEFT_INLINE void run_registers(const register_form form, const weft_gemm_update update,
                               const weft_register_job *job, const weft_gemm_epilogue *epilogue,
                               const char *a, const char *b, char *c, int64_t count) {
  const tile_form output = {1, form.registers, false, false};
  const tile_rows rows = {.last = 0};
  const weft_gemm_offsets step = job->step;
  const bool streaming = job->streaming;
  register_indices index;
  UNROLLED
  for (int r = 0; r < form.registers; r++) {
    const int64_t used = min_i64(max_i64(step.c - (int64_t)r * VEC_BYTES, 0), VEC_BYTES);
    index.start[r] = nan_from(used / REAL_BYTES);
    UNROLLED
    for (int k = 0; k < form.depth; k++) {
      index.a[r][k] = vec_make_index(job->a_words + (ptrdiff_t)r * VEC_WORDS, k * job->a_depth);
      index.b[r][k] = vec_make_index(job->b_words + (ptrdiff_t)r * VEC_WORDS, k * job->b_depth);
    }
  }

  /* Whole registers are stored, and their spare lanes fall on the next matrices. So each result
     waits until the next C has been read, and is then overwritten where it was wrong. */
  vec waiting[2] = {vec_set(0), vec_set(0)}, last[2];
  char *waiting_for = (char *)last;
  do {
    vec sums[2 * PARTS];
    if (WEFT_UNLIKELY(streaming)) prefetch_span(a, b, c, (int64_t)form.registers * VEC_BYTES);
    multiply_registers(form, &index, a, b, sums);
    finish_tile(output, &rows, update, epilogue, c, VEC_BYTES, sums);
    UNROLLED
    for (int r = 0; r < form.registers; r++) {
      vec_store(waiting_for + (ptrdiff_t)r * VEC_BYTES, waiting[r]);
      waiting[r] = sums[r];
    }
    waiting_for = c;
    a += step.a, b += step.b, c += step.c;
  } while (--count != 0);
  last[0] = waiting[0], last[1] = waiting[1];
  memcpy(waiting_for, last, (size_t)step.c);
}

#define UP_TO_5(X, kind, r) X(kind, r, 1) X(kind, r, 2) X(kind, r, 3) X(kind, r, 4) X(kind, r, 5)
#if VEC_PERMUTE_SOURCES > 1
#define EACH_REGISTER_KERNEL(X) UP_TO_5(X, ANY, 1) UP_TO_5(X, ANY, 2)
#elif defined(VEC_PERMUTES_PIECES)
#define EACH_REGISTER_KERNEL(X) \
  UP_TO_5(X, ANY, 1)            \
  X(PIECES, 1, 1) X(PIECES, 1, 2) X(COLUMNS, 1, PIECE_ELEMENTS) X(COLUMNS, 2, PIECE_ELEMENTS)
#else
#define EACH_REGISTER_KERNEL(X) UP_TO_5(X, ANY, 1)
#endif
#define REGISTER_KERNEL(kind, r, k)                                                           \
  static void registers_##kind##_##r##x##k(const weft_register_job *job,                      \
                                           const weft_gemm_epilogue *epilogue, const char *a, \
                                           const char *b, char *c, int64_t count) {           \
    const register_form form = {WEFT_REGISTERS_##kind, r, k};                                 \
    if (epilogue->update == WEFT_GEMM_ADD) {                                                  \
      run_registers(form, WEFT_GEMM_ADD, job, epilogue, a, b, c, count);                      \
    } else {                                                                                  \
      run_registers(form, epilogue->update, job, epilogue, a, b, c, count);                   \
    }                                                                                         \
  }
#define REGISTER_KERNEL_ENTRY(kind, r, k) \
  [WEFT_REGISTERS_##kind][(r)-1][(k)-1] = registers_##kind##_##r##x##k,
EACH_REGISTER_KERNEL(REGISTER_KERNEL)

#endif
