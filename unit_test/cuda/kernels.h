#include <weft/kernel.h>

typedef struct {
  int *x;
  int step;
} counters;

WEFT_FOR(advance, counters, a, i) { a->x[i] = 2 * a->x[i] + a->step; }
WEFT_REDUCE(add_up, counters, a, i, int, sum) { *sum += a->x[i]; }

WEFT_TEAM(pass_through_scratch, counters, a, team) {
  int *last = weft_scratch(team, int, 15 << 10) + (15 << 10) - 1;
  if (team.rank != 0) return;
  *last = a->step;
  a->x[0] += *last;
}

typedef struct {
  int shared;
#ifdef WEFT_DEVICE_PASS
  int only_for_nvcc;
#endif
} two_faced;

WEFT_FOR(disagree, two_faced, a, i) {}

/* Looks at x[0] up to `step` times, and leaves in x[1] what it last saw. */
WEFT_FOR(wait_for_flag, counters, a, i) {
  for (int look = 0; look < a->step && !a->x[1]; look++) a->x[1] = weft_atomic_add(&a->x[0], 0);
}
WEFT_FOR(raise_flag, counters, a, i) { weft_atomic_add(&a->x[0], a->step); }
