/* Sums by an instruction that multiplies two pairs and adds both products to a word. The build
   defines NAME, and BF16_PAIRS unless the pairs are 16-bit integers. */
#include "backends/host/narrow/words.h"

#if defined(BF16_PAIRS)
WEFT_INLINE words dot(words sum, words x, words y) {
  return (words)_mm512_dpbf16_ps((__m512)sum, (__m512bh)x, (__m512bh)y);
}
#elif WORD_LANES == 16
WEFT_INLINE words dot(words sum, words x, words y) {
  return (words)_mm512_dpwssd_epi32((__m512i)sum, (__m512i)x, (__m512i)y);
}
#elif WORD_LANES == 8
/* Not the instruction that multiplies bytes, which is quicker but saturates. */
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

WEFT_INLINE void run_tile(const int vectors, const int columns, const weft_sum_job *job,
                          const char *a, const char *b, char *out) {
  words sums[MOST_VECTORS * MOST_COLUMNS], column[MOST_VECTORS];
  const int64_t b_column = job->b_column, sum_column = job->sum_column;
  UNROLLED
  for (int i = 0; i < vectors * columns; i++) sums[i] = (words){0};
  if (WEFT_UNLIKELY(!job->from_zero)) {
    UNROLLED
    for (int i = 0; i < vectors * columns; i++) {
      sums[i] =
          load_words(out + i / vectors * sum_column + (ptrdiff_t)(i % vectors) * VECTOR_BYTES);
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
        sums[j * vectors + v] = dot(sums[j * vectors + v], column[v], factor);
    }
  }
  UNROLLED
  for (int i = 0; i < vectors * columns; i++) {
    store_words(out + i / vectors * sum_column + (ptrdiff_t)(i % vectors) * VECTOR_BYTES, sums[i]);
  }
}

WEFT_INLINE void run_strip(const int vectors, const weft_sum_job job, const char *a, const char *b,
                           char *out) {
  for (int64_t i = 0; i < job.count; i++, a += job.step.a, b += job.step.b, out += job.step.c) {
    int64_t j = 0;
    /* Eight columns are better as two fours than as a six and a two. */
    for (; j + MOST_COLUMNS <= job.columns && job.columns - j != 8; j += MOST_COLUMNS) {
      run_tile(vectors, MOST_COLUMNS, &job, a, b + j * job.b_column, out + j * job.sum_column);
    }
    for (; j + 4 <= job.columns; j += 4)
      run_tile(vectors, 4, &job, a, b + j * job.b_column, out + j * job.sum_column);
    for (; j < job.columns; j++)
      run_tile(vectors, 1, &job, a, b + j * job.b_column, out + j * job.sum_column);
  }
}

static void run(const weft_sum_job *job, const char *a, const char *b, char *sums) {
  for (int64_t left = divide_up(job->rows, WORD_LANES), at = 0; left > 0;) {
    const int vectors = left >= MOST_VECTORS ? MOST_VECTORS : left >= 2 ? 2 : 1;
    if (vectors == 1) {
      run_strip(1, *job, a + at, b, sums + at);
    } else if (vectors == 2) {
      run_strip(2, *job, a + at, b, sums + at);
    } else {
      run_strip(MOST_VECTORS, *job, a + at, b, sums + at);
    }
    left -= vectors;
    at += (int64_t)vectors * VECTOR_BYTES;
  }
}

const weft_sum_kernel NAME = {WORD_LANES, run};
