#include <weft/kernel.h>

/* clang-format off */
#define EACH_TYPE(X, ...)                                                                      \
  X(bool, __VA_ARGS__) X(int8_t, __VA_ARGS__) X(uint8_t, __VA_ARGS__) X(int16_t, __VA_ARGS__)  \
  X(uint16_t, __VA_ARGS__) X(int, __VA_ARGS__) X(unsigned, __VA_ARGS__) X(long, __VA_ARGS__)   \
  X(unsigned long, __VA_ARGS__) X(long long, __VA_ARGS__) X(unsigned long long, __VA_ARGS__)   \
  X(float, __VA_ARGS__) X(double, __VA_ARGS__)
#define EACH_PAIR(X)                                                                     \
  EACH_TYPE(X, bool) EACH_TYPE(X, int8_t) EACH_TYPE(X, uint16_t) EACH_TYPE(X, int)       \
  EACH_TYPE(X, unsigned) EACH_TYPE(X, long) EACH_TYPE(X, unsigned long)                  \
  EACH_TYPE(X, long long) EACH_TYPE(X, unsigned long long) EACH_TYPE(X, float)
/* clang-format on */

enum { PAIRS = 130, SPECIAL_CASES = 12 };

typedef struct {
  const int64_t *x; /* two for each index */
  double *out;
} mixing;

#define MIX(first, second)                        \
  *out++ = (double)weft_min((first)x, (second)y); \
  *out++ = (double)weft_max((first)x, (second)y);

/* As a team, so that no compiler spends its time vectorising it. */
WEFT_TEAM_OF(2, mix_types, mixing, a, team) {
  const int64_t i = team.league_rank * 2 + team.rank, x = a->x[2 * i], y = a->x[2 * i + 1];
  double *out = a->out + i * 2 * PAIRS;
  EACH_PAIR(MIX)
}

WEFT_FOR(special_cases, mixing, a, i) {
  int calls = 0;
  const int once = weft_min(weft_max(++calls, 0), weft_max(7, 8));
  const double not_a_number = NAN;
  const double results[SPECIAL_CASES] = {(double)weft_min(-1, 1U),
                                         (double)weft_max((int8_t)100 + 100, 0),
                                         (double)weft_clamp(-5, 0U, 10U),
                                         (double)weft_clamp(UINT64_MAX, -1, 7),
                                         weft_clamp(2.5, 1, 3.0F),
                                         (double)once,
                                         (double)calls,
                                         weft_min(not_a_number, 1),
                                         weft_max(1, not_a_number),
                                         weft_clamp(not_a_number, 0, 1),
                                         1 / weft_min(0.0, -0.0),
                                         1 / weft_max(-0.0F, 0.0F)};
  for (int r = 0; r < SPECIAL_CASES; r++) a->out[r] = results[r];
}

typedef struct {
  int count, least;
  unsigned most, tickets;
  int64_t wide_sum, wide_least;
  uint64_t wide_most;
  float sum, tiny_sum, poisoned, low;
  double wide_real_sum, high, swapped;
  weft_cf64 number;
  int winners, claimed;
} totals;

typedef struct {
  totals *t;
  int *seen;
} tally;

WEFT_FOR(update_atomically, tally, a, i) {
  totals *t = a->t;
  const weft_cf64 step = {1, -2};
  a->seen[weft_atomic_add(&t->count, 1)] += 1;
  weft_atomic_min(&t->least, (int)-i);
  weft_atomic_max(&t->most, (unsigned)i + 0x7FFFFFF0U);
  weft_atomic_add(&t->wide_sum, -(i << 32));
  weft_atomic_min(&t->wide_least, -(i << 32));
  weft_atomic_max(&t->wide_most, (uint64_t)i << 52);
  weft_atomic_add(&t->sum, 0.5F);
  weft_atomic_add(&t->tiny_sum, 1.401298464e-45F);
  weft_atomic_max(&t->poisoned, i == 77 ? NAN : (float)i);
  weft_atomic_min(&t->low, (float)-i);
  weft_atomic_add(&t->wide_real_sum, (double)i);
  weft_atomic_max(&t->high, (double)i);
  weft_atomic_add(&t->number, step);
  if (weft_atomic_compare_exchange(&t->claimed, 0, (int)i + 1) == 0)
    weft_atomic_add(&t->winners, 1);
  for (double old = 0, found;
       (found = weft_atomic_compare_exchange(&t->swapped, old, old + 3)) != old;)
    old = found;
}

WEFT_TEAM(count_in_scratch, tally, a, team) {
  unsigned *count = weft_scratch(team, unsigned, 1);
  WEFT_TEAM_ONCE(team) *count = 0;
  weft_team_barrier(team);
  weft_atomic_add(count, 2U);
  weft_team_barrier(team);
  WEFT_TEAM_ONCE(team) weft_atomic_add(&a->t->tickets, *count);
}
