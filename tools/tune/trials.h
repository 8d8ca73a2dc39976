/* Timing the workloads under one choice of settings against another. */
#ifndef WEFT_TOOLS_TUNE_TRIALS_H
#define WEFT_TOOLS_TUNE_TRIALS_H

#include "shapes.h"

enum { MOST_TUNED = 12, TEXT_SIZE = 256 /* of settings */ };

/* Operands of every shape lie in the same three allocations. */
typedef struct {
  weft_space *space;
  const workloads *all;
  weft_view memory[3];
} bench;

/* On failure, weft_last_error() or else *reason says why. Close it either way. */
weft_status open_bench(weft_space *space, const workloads *all, bench *b, const char **reason);
void close_bench(bench *b);

/* Whether any shape has another path, number of threads, prefetch or size of block under `settings`
   than under `against`. If none has, a difference in time can only be noise. */
weft_status changes_a_plan(const bench *b, const char *settings, const char *against,
                           bool *changes);

/* How many times quicker all the calls are under `settings` than under `against`: the median of
   some rounds, in which the two take turns. */
weft_status compare(const bench *b, const char *settings, const char *against, int rounds,
                    double *gain);

#endif
