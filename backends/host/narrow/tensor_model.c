/* The arithmetic of NVIDIA's tensor cores, with a row of the sums in each lane. For each block of
   k:

   1. Each product is exact, and its exponent is the sum of its factors', not renormalised.
   2. E is the largest exponent among the nonzero products and the sum so far, or the model's least.
   3. Each is cut towards zero to a multiple of 2^(E - fraction), and they are added exactly.
   4. The total is cut towards zero to f32.

   The build defines NAME. */
#include "backends/host/narrow/words.h"

enum { LONGEST_BLOCK = 16, EXPONENT_OF_ZERO = -1000, BIAS = 127, LEAST_SUBNORMAL = -149 };

/* x = twice / 2 * 2^exponent. Halved, the scale would not always be a normal number. An infinity or
   a NaN stays in `twice`. */
typedef struct {
  floats twice;
  integers exponent;
} split;

/* 0 if it is too small to be normal. */
WEFT_INLINE floats power_of_two(integers exponent) {
  return (floats)((words)larger(exponent + BIAS, (integers){0}) << 23);
}

WEFT_INLINE split split_up(words x, int least_normal) {
  const integers stored = (integers)(x >> 23 & 0xFF) - BIAS;
  const integers exponent = larger(stored + (stored > BIAS), least_normal + (integers){0});
  return (split){
      (floats)x * power_of_two(1 - exponent),
      (integers)choose((floats)x == 0, (words)(EXPONENT_OF_ZERO + (integers){0}), (words)exponent)};
}

WEFT_INLINE words cut_to_integer(floats x) { return (words) __builtin_convertvector(x, integers); }

/* (first + second) * 2^exponent. A GPU is taken to overflow to infinity, though it rounds down. */
WEFT_INLINE words cut_to_f32(words first, words second, integers exponent) {
  /* The sum may need 33 bits, but its half and its magnitude need only 32. */
  const integers halved =
      ((integers)first >> 1) + ((integers)second >> 1) + (integers)(first & second & 1);
  const words negative = (words)(halved >> 31),
              magnitude = ((first + second) ^ negative) - negative;
  const integers top =
      ((integers) __builtin_convertvector((integers)(magnitude >> 8), floats) >> 23) - BIAS + 8;
  const integers dropped = larger(larger(top - 23, (integers){0}), LEAST_SUBNORMAL - exponent);
  const integers scale = exponent + dropped, half = scale >> 1;
  const floats kept = __builtin_convertvector((integers)(magnitude >> (words)dropped), floats);
  return (words)(kept * power_of_two(half) * power_of_two(scale - half)) | negative << 31;
}

/* `b` has its factors across its lanes, and this block's start at `first`. */
WEFT_INLINE words block_step(weft_tensor_model model, const split *a, const split *b,
                             const int first, const int length, words sum) {
  const split c = split_up(sum, 1 - BIAS);
  split products[LONGEST_BLOCK];
  integers largest = larger(c.exponent, model.least_exponent + (integers){0});
  floats special[2] = {c.twice}; /* stay finite unless an operand is not */
  UNROLLED
  for (int k = 0; k < length; k++) {
    const split *factors = &b[(first + k) / WORD_LANES];
    const ptrdiff_t lane = (ptrdiff_t)((first + k) % WORD_LANES) * WEFT_WORD;
    products[k] = (split){
        a[first + k].twice * (floats)repeat_word((const char *)&factors->twice + lane),
        a[first + k].exponent + (integers)repeat_word((const char *)&factors->exponent + lane)};
    largest = larger(largest, products[k].exponent);
    special[k % 2] += products[k].twice;
  }
  const words specials = (words)(special[0] + special[1]);
  /* The products alone just fit 32 bits. */
  const integers unit = largest - model.fraction;
  words total = {0};
  UNROLLED
  for (int k = 0; k < length; k++) {
    total += cut_to_integer(products[k].twice * power_of_two(products[k].exponent - 2 - unit));
  }
  const words carried = cut_to_integer(c.twice * power_of_two(c.exponent - 1 - unit));
  const integers finite = (specials & 0x7F800000) != 0x7F800000;
  return choose(finite, cut_to_f32(total, carried, unit), specials);
}

/* A short block is made up with zeros, which are left out of the sum. */
WEFT_INLINE void run_blocks(const weft_sum_job job, const int block, const char *a, const char *b,
                            char *sums) {
  for (int64_t first = 0; first < job.depth; first += LONGEST_BLOCK) {
    const int length = (int)min_i64(LONGEST_BLOCK, job.depth - first);
    split column[LONGEST_BLOCK];
    for (int k = 0; k < LONGEST_BLOCK; k++) {
      column[k] = split_up(k < length ? load_words(a + (first + k) * job.a_depth) : (words){0},
                           job.model.least_normal);
    }
    for (int64_t j = 0; j < job.columns; j++) {
      const char *from = b + first * job.b_depth + j * job.b_column;
      char gathered[LONGEST_BLOCK * WEFT_WORD];
      if (length < LONGEST_BLOCK || job.b_depth != WEFT_WORD) {
        memset(gathered, 0, sizeof gathered);
        for (ptrdiff_t k = 0; k < length; k++)
          memcpy(gathered + k * WEFT_WORD, from + k * job.b_depth, WEFT_WORD);
        from = gathered;
      }
      split row[LONGEST_BLOCK / WORD_LANES];
      for (ptrdiff_t v = 0; v * WORD_LANES < LONGEST_BLOCK; v++)
        row[v] = split_up(load_words(from + v * VECTOR_BYTES), job.model.least_normal);
      __asm__("" : "+m"(row)); /* a lane is quicker to repeat from memory than from a register */
      char *at = sums + j * job.sum_column;
      words sum = first == 0 && job.from_zero ? (words){0} : load_words(at);
      UNROLLED
      for (int k = 0; k < LONGEST_BLOCK; k += block) {
        if (k < length) sum = block_step(job.model, column, row, k, block, sum);
      }
      store_words(at, sum);
    }
  }
}

static void run_slab(const weft_sum_job *job, const char *a, const char *b, char *sums) {
  if (job->model.block == 16) run_blocks(*job, 16, a, b, sums);
  if (job->model.block == 8) run_blocks(*job, 8, a, b, sums);
  if (job->model.block == 4) run_blocks(*job, 4, a, b, sums);
}

static void run(const weft_sum_job *job, const char *a, const char *b, char *sums) {
  for (int64_t i = 0; i < job->count;
       i++, a += job->step.a, b += job->step.b, sums += job->step.c) {
    for (int64_t at = 0; at < job->rows * WEFT_WORD; at += VECTOR_BYTES)
      run_slab(job, a + at, b, sums + at);
  }
}

const weft_sum_kernel NAME = {WORD_LANES, 1, run};
