/* The calls of <weft/exact_sum.h>: adding a view to a sum, merging sums, and rounding a sum. */
#include "blas/operands/operands.h"
#include "blas/vector/backend.h"
#include "blas/vector/exact_words.h"

/* With pieces of 256 elements, a call on more than 2^38 elements could overflow a word. */
enum { MOST_ELEMENTS_LOG2 = 38 };

weft_status weft_exact_sum_merge_into(const weft_exact_sum *other, weft_exact_sum *sum) {
  WEFT_REQUIRE_POINTER(__func__, other);
  WEFT_REQUIRE_POINTER(__func__, sum);
  weft_exact_sum term = *other;
  weft_carry(term.words, INT32_MIN);
  for (int w = 0; w < WEFT_EXACT_SUM_WORDS; w++) sum->words[w] += term.words[w];
  weft_carry(sum->words, INT32_MIN);
  return WEFT_OK;
}

static weft_status add_on(const char *operation, weft_space *space, weft_exact_job *job,
                          weft_exact_sum *part) {
  const weft_backend *backend = space->backend;
  const weft_view on_host = weft_vector(part->words, WEFT_I64, WEFT_HOST, WEFT_EXACT_SUM_WORDS);
  const weft_view total = weft_vector(job->total, WEFT_I64, backend->memory, WEFT_EXACT_SUM_WORDS);
  WEFT_TRY(backend->copy(operation, space, &total, &on_host));
  WEFT_TRY(backend->vector->sum_exactly(operation, space, job));
  return backend->copy(operation, space, &on_host, &total);
}

weft_status weft_exact_sum_add(weft_space *space, weft_view x, weft_exact_sum *sum) {
  WEFT_TRY(weft_check_operand(__func__, "x", space, &x, 0));
  WEFT_REQUIRE_POINTER(__func__, sum);
  if (!dtype_is_real(x.dtype)) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, __func__,
                     "x is %s, and this call takes only f16 bf16 f32 f64",
                     weft_dtype_name(x.dtype));
  }
  if (weft_is_empty(&x)) return WEFT_OK;
  weft_exact_job job = {.count = 1};
  for (int d = 0; d < x.rank; d++) job.count *= x.extents[d];
  if (job.count > INT64_C(1) << MOST_ELEMENTS_LOG2) {
    return WEFT_REFUSE(__func__, "x has %" PRId64 " elements; add at most 2^%d at a time",
                       job.count, MOST_ELEMENTS_LOG2);
  }
  const weft_argument arguments[WEFT_SLOTS] = {{.view = &x}, [WEFT_OUT] = {.view = &x}};
  weft_list_loops(arguments, &job.loops);
  for (int o = 0; o < WEFT_SLOTS; o++)
    weft_describe_slot(&arguments[o], WEFT_F64, &job.loops.slots[o]);

  weft_exact_sum part = {{0}};
  weft_loan loan;
  WEFT_TRY(space->backend->borrow(__func__, space, sizeof part, &loan));
  job.total = (int64_t *)loan.memory;
  const weft_status status = add_on(__func__, space, &job, &part);
  space->backend->give_back(space, loan);
  return status == WEFT_OK ? weft_exact_sum_merge_into(&part, sum) : status;
}

static uint64_t bit_at(const int64_t *digits, int place) {
  return place < 0 ? 0 : (uint64_t)digits[place / 32] >> place % 32 & 1;
}

/* Returns the bits of the double nearest to a magnitude whose digits are from 0 to 2^32 - 1. A
   carry out of the fraction runs on into the exponent. */
static uint64_t rounded_bits(const int64_t *digits) {
  const uint64_t infinity = UINT64_C(0x7FF) << 52;
  int top = WEFT_DIGITS - 1;
  while (top > 0 && digits[top] == 0) top--;
  const int length = digits[top] ? 32 * top + 64 - __builtin_clzll((uint64_t)digits[top]) : 0,
            last = (int)max_i64(length - 53, 0);
  if (last >= 0x7FE) return infinity;
  uint64_t bits = (uint64_t)last << 52, sticky = 0;
  for (int b = 0; b < 53; b++) bits += bit_at(digits, last + b) << b;
  for (int place = 0; place < last - 1 && !sticky; place++) sticky = bit_at(digits, place);
  return bits + (bit_at(digits, last - 1) & (sticky | bits));
}

double weft_exact_sum_value(const weft_exact_sum *sum) {
  if (!sum) return NAN;
  const int64_t *infinities = &sum->words[WEFT_INFINITIES];
  if (sum->words[WEFT_NANS] || (infinities[0] && infinities[1])) return NAN;
  if (infinities[0] || infinities[1]) return infinities[0] ? INFINITY : -INFINITY;
  weft_exact_sum size = *sum;
  weft_carry(size.words, 0);
  const bool is_negative = size.words[WEFT_DIGITS - 1] < 0;
  for (int w = 0; is_negative && w < WEFT_DIGITS; w++) size.words[w] = -size.words[w];
  weft_carry(size.words, 0);
  return weft_f64_from_bits(rounded_bits(size.words) | (uint64_t)is_negative << 63);
}
