/* Sums by an instruction that multiplies the fields of two words and adds the products to a third.
   The build defines NAME, and BF16_PAIRS or FOUR_BYTES unless the fields are 16-bit integers. */
#include "backends/host/narrow/words.h"

#ifdef FOUR_BYTES
enum { PER_WORD = 4 };
#else
enum { PER_WORD = 2 };
#endif

/* Sums stay in the instruction's own type. Cast at each step, gcc keeps two copies of them. */
#ifdef BF16_PAIRS
typedef floats sum_vector;
#else
typedef words sum_vector;
#endif

#if defined(BF16_PAIRS)
WEFT_INLINE floats dot(floats sum, words x, words y) {
  return _mm512_dpbf16_ps(sum, (__m512bh)x, (__m512bh)y);
}
#elif defined(FOUR_BYTES)
/* x's are unsigned and y's signed. This is the form that wraps; another saturates. */
WEFT_INLINE words dot(words sum, words x, words y) {
  return (words)_mm512_dpbusd_epi32((__m512i)sum, (__m512i)x, (__m512i)y);
}
#elif WORD_LANES == 16
/* Not the instruction that multiplies bytes, which is quicker but saturates. */
WEFT_INLINE words dot(words sum, words x, words y) {
  return sum + (words)_mm512_madd_epi16((__m512i)x, (__m512i)y);
}
#elif WORD_LANES == 8
WEFT_INLINE words dot(words sum, words x, words y) {
  return sum + (words)_mm256_madd_epi16((__m256i)x, (__m256i)y);
}
#else
WEFT_INLINE words dot(words sum, words x, words y) {
  return sum + (words)(((integers)(x << 16) >> 16) * ((integers)(y << 16) >> 16) +
                       ((integers)x >> 16) * ((integers)y >> 16));
}
#endif

/* Beside the sums there must be registers for a column of A, a word of B and a product. */
enum { MOST_VECTORS = WORD_LANES == 16 ? 4 : 2, MOST_COLUMNS = 6 };

/* Constant in each instance. */
typedef struct {
  int vectors;
  bool a_is_signed;
} slab_form;

WEFT_INLINE sum_vector add_products(const slab_form form, sum_vector sum, words a, words b) {
  return form.a_is_signed ? dot(sum, b, a) : dot(sum, a, b);
}

/* What every column's sums start from. Flipping a top bit adds the byte 0x80, as B's are read, so
   A's products with that are taken off. */
WEFT_INLINE void find_starts(const slab_form form, const weft_sum_job *job, const char *a,
                             sum_vector *starts) {
  UNROLLED
  for (int v = 0; v < form.vectors; v++) starts[v] = (sum_vector){0};
  if (PER_WORD != 4 || !job->b_is_flipped) return;
  for (int64_t k = job->depth; k > 0; k--, a += job->a_depth) {
    UNROLLED
    for (int v = 0; v < form.vectors; v++) {
      starts[v] = add_products(form, starts[v], load_words(a + (ptrdiff_t)v * VECTOR_BYTES),
                               0x80808080 + (words){0});
    }
  }
  UNROLLED
  for (int v = 0; v < form.vectors; v++) starts[v] = -starts[v];
}

WEFT_INLINE void run_tile(const slab_form form, const int columns, const weft_sum_job *job,
                          const sum_vector *starts, const char *a, const char *b, char *out) {
  const int vectors = form.vectors;
  sum_vector sums[MOST_VECTORS * MOST_COLUMNS];
  words column[MOST_VECTORS];
  const int64_t b_column = job->b_column, sum_column = job->sum_column;
  UNROLLED
  for (int i = 0; i < vectors * columns; i++) sums[i] = starts[i % vectors];
  if (WEFT_UNLIKELY(!job->from_zero)) { /* only integers' */
    UNROLLED
    for (int i = 0; i < vectors * columns; i++) {
      const char *old = out + i / vectors * sum_column + (ptrdiff_t)(i % vectors) * VECTOR_BYTES;
      sums[i] = (sum_vector)((words)sums[i] + load_words(old));
    }
  }
  if (job->depth < 1) __builtin_unreachable();
    /* Unrolled, gcc regroups the additions and runs out of registers. */
#pragma GCC unroll 1
  for (int64_t k = job->depth; k > 0; k--, a += job->a_depth, b += job->b_depth) {
    UNROLLED
    for (int v = 0; v < vectors; v++) column[v] = load_words(a + (ptrdiff_t)v * VECTOR_BYTES);
    UNROLLED
    for (int j = 0; j < columns; j++) {
      const words factor = repeat_word(b + j * b_column);
      UNROLLED
      for (int v = 0; v < vectors; v++)
        sums[j * vectors + v] = add_products(form, sums[j * vectors + v], column[v], factor);
    }
  }
  UNROLLED
  for (int i = 0; i < vectors * columns; i++) {
    store_words(out + i / vectors * sum_column + (ptrdiff_t)(i % vectors) * VECTOR_BYTES,
                (words)sums[i]);
  }
}

WEFT_INLINE void run_slab(const slab_form form, const weft_sum_job job, const char *a,
                          const char *b, char *out) {
  for (int64_t i = 0; i < job.count; i++, a += job.step.a, b += job.step.b, out += job.step.c) {
    sum_vector starts[MOST_VECTORS];
    find_starts(form, &job, a, starts);
    int64_t j = 0;
    /* Eight columns are better as two fours than as a six and a two. */
    for (; j + MOST_COLUMNS <= job.columns && job.columns - j != 8; j += MOST_COLUMNS) {
      run_tile(form, MOST_COLUMNS, &job, starts, a, b + j * job.b_column, out + j * job.sum_column);
    }
    for (; j + 4 <= job.columns; j += 4)
      run_tile(form, 4, &job, starts, a, b + j * job.b_column, out + j * job.sum_column);
    for (; j < job.columns; j++)
      run_tile(form, 1, &job, starts, a, b + j * job.b_column, out + j * job.sum_column);
  }
}

WEFT_INLINE void run_slabs(const bool a_is_signed, const weft_sum_job *job, const char *a,
                           const char *b, char *sums) {
  for (int64_t left = divide_up(job->rows, WORD_LANES), at = 0; left > 0;) {
    const int vectors = left >= MOST_VECTORS ? MOST_VECTORS : left >= 2 ? 2 : 1;
    if (vectors == 1) {
      run_slab((slab_form){1, a_is_signed}, *job, a + at, b, sums + at);
    } else if (vectors == 2) {
      run_slab((slab_form){2, a_is_signed}, *job, a + at, b, sums + at);
    } else {
      run_slab((slab_form){MOST_VECTORS, a_is_signed}, *job, a + at, b, sums + at);
    }
    left -= vectors;
    at += (int64_t)vectors * VECTOR_BYTES;
  }
}

static void run(const weft_sum_job *job, const char *a, const char *b, char *sums) {
  if (PER_WORD == 4 && job->a_is_signed) {
    run_slabs(true, job, a, b, sums);
  } else {
    run_slabs(false, job, a, b, sums);
  }
}

const weft_sum_kernel NAME = {WORD_LANES, PER_WORD, run};
