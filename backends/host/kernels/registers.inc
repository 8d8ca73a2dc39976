/* Matrices that fit whole in one or two registers, often several at once. Each step along k is a
   permutation of A's registers, one of B's, and an FMA, with every lane at work. */
#if VEC_PERMUTE_SOURCES > 0

enum { VEC_WORDS = VEC_BYTES / 4 };

WEFT_INLINE vec permute(const int registers, const vec *x, vec_index index) {
#if VEC_PERMUTE_SOURCES > 1
  if (registers > 1) return vec_permute_two(x[0], x[1], index);
#endif
  (void)registers;
  return vec_permute(x[0], index);
}

WEFT_INLINE void load_registers(const int registers, const char *p, vec *x) {
  UNROLLED
  for (int r = 0; r < registers; r++) x[r] = vec_load(p + (ptrdiff_t)r * VEC_BYTES);
}

WEFT_INLINE void add_old_registers(const int registers, const weft_factor *beta, const char *c,
                                   vec *sums) {
  if (beta->kind == WEFT_FACTOR_ZERO) return;
  vec old[2];
  load_registers(registers, c, old);
  UNROLLED
  for (int r = 0; r < registers; r++) {
    if (beta->kind == WEFT_FACTOR_ONE) {
      sums[r] = add_scaled(beta, WEFT_FACTOR_ONE, old[r], sums[r]);
    } else if (PARTS == 1 || beta->kind == WEFT_FACTOR_REAL) {
      sums[r] = add_scaled(beta, WEFT_FACTOR_REAL, old[r], sums[r]);
    } else {
      sums[r] = add_scaled(beta, WEFT_FACTOR_COMPLEX, old[r], sums[r]);
    }
  }
}

WEFT_INLINE void run_in_registers(const int registers, const int depth,
                                  const weft_register_job *job, const weft_gemm_pass *shared_pass,
                                  const char *a, const char *b, char *c, int64_t count) {
  const weft_gemm_pass pass = *shared_pass;
  const weft_gemm_offsets step = job->step;
  vec_index a_index[2][WEFT_REGISTER_DEPTH], b_index[2][WEFT_REGISTER_DEPTH];
  UNROLLED
  for (int r = 0; r < registers; r++) {
    UNROLLED
    for (int k = 0; k < depth; k++) {
      a_index[r][k] = vec_make_index(job->a_words + (ptrdiff_t)r * VEC_WORDS, k * job->a_depth);
      b_index[r][k] = vec_make_index(job->b_words + (ptrdiff_t)r * VEC_WORDS, k * job->b_depth);
    }
  }

  /* Whole registers are stored, and their spare lanes fall on the next matrices. So each result
     waits until the next C has been read, and is then overwritten where it was wrong. */
  vec waiting[2] = {vec_set(0), vec_set(0)};
  for (int64_t i = 0; i < count; i++, a += step.a, b += step.b, c += step.c) {
    vec a_whole[2], b_whole[2], sums[2 * PARTS];
    load_registers(registers, a, a_whole);
    load_registers(registers, b, b_whole);
    UNROLLED
    for (int r = 0; r < registers; r++) {
      vec by_re = vec_set(0), by_im = vec_set(0);
      UNROLLED
      for (int k = 0; k < depth; k++) {
        const vec x = permute(registers, a_whole, a_index[r][k]);
        const vec y = permute(registers, b_whole, b_index[r][k]);
        by_re = vec_fma(x, PARTS == 1 ? y : vec_even_lanes(y), by_re);
        if (PARTS == 2) by_im = vec_fma(x, vec_odd_lanes(y), by_im);
      }
      sums[r] = by_re;
      if (PARTS == 2) sums[registers + r] = by_im;
    }
    finish_product(&pass, sums, registers);
    add_old_registers(registers, &pass.beta, c, sums);
    UNROLLED
    for (int r = 0; r < registers; r++) {
      if (i > 0) vec_store(c - step.c + (ptrdiff_t)r * VEC_BYTES, waiting[r]);
      waiting[r] = sums[r];
    }
  }
  const vec last[2] = {waiting[0], waiting[1]};
  memcpy(c - step.c, last, (size_t)step.c);
}

#define UP_TO_5(X, r) UP_TO_4(X, r) X(r, 5)
#if VEC_PERMUTE_SOURCES > 1
#define EACH_REGISTER_KERNEL(X) UP_TO_5(X, 1) UP_TO_5(X, 2)
#else
#define EACH_REGISTER_KERNEL(X) UP_TO_5(X, 1)
#endif
#define REGISTER_KERNEL(r, k)                                                                \
  static void in_##r##_registers_##k(const weft_register_job *job, const weft_gemm_pass *pass, \
                                     const char *a, const char *b, char *c, int64_t count) { \
    run_in_registers(r, k, job, pass, a, b, c, count);                                       \
  }
#define REGISTER_KERNEL_ENTRY(r, k) [(r)-1][(k)-1] = in_##r##_registers_##k,
EACH_REGISTER_KERNEL(REGISTER_KERNEL)

#endif
