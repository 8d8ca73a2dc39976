/* The SIMD kernel of the exact sum. This file is compiled only for f64.

   Adding 1.5 * 2^k to a much smaller number rounds that number to a whole count of 2^(k - 52),
   which then stands in the low bits of the sum. The counts are added as integers. What the rounding
   left out is exact too, and is treated in the same way with a smaller k, until nothing is left. */
#include "backends/host/simd/blocks.h"
#include "backends/host/vector/largest.h"
#include "blas/operands/access.h"
#include "blas/vector/backend.h"
#include "blas/vector/exact_words.h"
#include "core/float_state.h"

enum {
  BLOCK = 1024,         /* elements. Two blocks fit level 1, and a block's counts fit 63 bits */
  LARGEST_FIELD = 0x7FE /* of a finite number's exponent */
};

typedef uint64_t counts __attribute__((vector_size(VEC_BYTES)));

/* One level of rounding. `field` is k with the exponent's bias. */
typedef struct {
  vec rounder;
  counts sum;
  int field;
} level;

WEFT_INLINE level level_at(int field) {
  field = (int)max_i64(field, 1); /* which counts the least subnormals, and leaves nothing out */
  return (level){
      vec_set(weft_f64_from_bits((uint64_t)field << 52 | UINT64_C(1) << 51)), {0}, field};
}

/* Counts x, and returns what is left of it. */
WEFT_INLINE vec take(level *l, vec x) {
  const vec rounded = x + l->rounder;
  l->sum += (counts)rounded;
  return x - (rounded - l->rounder);
}

WEFT_INLINE void add_level(int64_t *words, const level *l, int64_t count) {
  uint64_t sum = -(uint64_t)count * ((counts)l->rounder)[0];
  for (int lane = 0; lane < LANES; lane++) sum += l->sum[lane];
  const int negative = (int)(sum >> 63);
  weft_add_whole(words, negative, negative ? -sum : sum, l->field - 1);
}

/* `count` is a multiple of LANES. x may lie in `room`. */
static void add_block(int64_t *words, const char *x, int64_t count, vec *room) {
  for (;; x = (const char *)room) {
    const int field = (int)(bits_of(greatest_size(true, x, count)) >> 52) + 2;
    if (field >= LARGEST_FIELD) {
      for (int64_t i = 0; i < count; i++) weft_add_exactly(words, load_real(x + i * REAL_BYTES));
      weft_carry(words, INT32_MIN);
      return;
    }
    level high = level_at(field), low = level_at(field - 52);
    counts left = {0};
    for (int64_t v = 0; v < count / LANES; v++) {
      room[v] = take(&low, take(&high, vec_load(x + v * VEC_BYTES)));
      left |= (counts)room[v];
    }
    add_level(words, &high, count), add_level(words, &low, count);
    if (!vec_unequal((vec)left, vec_zero())) return;
  }
}

/* Widens or gathers elements into a room. */
static void stage(const weft_slot *slot, const char *at, int64_t count, char *to) {
  const int64_t step = slot->steps[0];
  int64_t i = 0;
  for (; slot->stored == WEFT_F32 && step == sizeof(float) && i + LANES <= count; i += LANES)
    vec_store(to + i * REAL_BYTES, doubles_load_floats(at + i * step));
  for (; i < count; i++) {
    const double x = weft_load_f64(slot, at + i * step);
    memcpy(to + i * REAL_BYTES, &x, sizeof x);
  }
}

void FINDER(weft_exact_sum)(const void *arguments, const weft_pass *pass,
                            WEFT_UNUSED const weft_team *member) {
  const weft_exact_job *job = arguments;
  const weft_slot *slot = &job->loops.slots[WEFT_X];
  const bool is_dense = slot->stored == WEFT_F64 && slot->steps[0] == REAL_BYTES;
  const int64_t first = pass->as.loop.start[2],
                end = min_i64((first + pass->as.loop.count) * job->piece, job->count);
  const set_aside_state aside = set_aside(CALLERS_MODES | CALLERS_EXCEPTIONS);
  int64_t words[WEFT_EXACT_SUM_WORDS] = {0}, staged = 0;
  vec room[BLOCK / LANES + 1];
  char *const bytes = (char *)room;
  for (int64_t e = first * job->piece; e < end;) {
    const char *at = NULL;
    const int64_t count = weft_find_run(job, e, min_i64(e + BLOCK - staged, end), &at) - e;
    e += count;
    if (is_dense && count == BLOCK) {
      add_block(words, at, count, room);
      continue;
    }
    if (is_dense) memcpy(bytes + staged * REAL_BYTES, at, (size_t)count * REAL_BYTES);
    if (!is_dense) stage(slot, at, count, bytes + staged * REAL_BYTES);
    staged += count;
    if (staged < BLOCK && e < end) continue;
    vec_store(bytes + staged * REAL_BYTES, vec_zero());
    add_block(words, bytes, divide_up(staged, LANES) * LANES, room);
    staged = 0;
  }
  weft_hand_in(words, job->total);
  put_back(&aside);
}
