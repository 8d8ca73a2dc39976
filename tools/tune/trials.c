#include "trials.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_ROUNDS = 32, MOST_GIB = 4 };
static const double turn_seconds = 0.02; /* shared among the shapes */

/* With no data, and its strides made positive. */
static weft_view view_of(const shape *s, int o, weft_memory memory) {
  const int64_t extents[] = {s->count, o == 1 ? s->k : s->m, o == 0 ? s->k : s->n};
  const int64_t strides[] = {llabs(s->strides[o][0]), llabs(s->strides[o][1]),
                             llabs(s->strides[o][2])};
  return weft_view_wrap(NULL, (weft_dtype)s->types[o], memory, 3, extents, strides);
}

static double bytes_of(const weft_view *v) {
  double last = 0;
  for (int d = 0; d < v->rank; d++) last += (double)(v->extents[d] - 1) * (double)v->strides[d];
  return v->invalid ? INFINITY : (last + 1) * (double)weft_dtype_size(v->dtype);
}

/* The operands are zeros, on which every unit takes its usual time. */
weft_status open_bench(weft_space *space, const workloads *all, bench *b, const char **reason) {
  *b = (bench){.space = space, .all = all};
  double most[3] = {0};
  for (int o = 0; o < 3; o++) {
    for (size_t i = 0; i < all->count; i++) {
      const weft_view v = view_of(&all->items[i].of, o, WEFT_HOST);
      most[o] = fmax(most[o], bytes_of(&v));
    }
    if (most[o] > ldexp(MOST_GIB, 30)) {
      *reason = "a matrix is over 4 GiB; give a smaller shape on the command line";
      return WEFT_ERROR_ARGUMENT;
    }
  }
  weft_status status = WEFT_OK;
  for (int o = 0; o < 3 && status == WEFT_OK; o++) {
    status = weft_view_allocate(space, "an operand", WEFT_U8, weft_space_memory(space),
                                WEFT_ROW_MAJOR, 1, (int64_t[]){(int64_t)most[o]}, &b->memory[o]);
  }
  return status;
}

void close_bench(bench *b) {
  for (int o = 0; o < 3; o++) weft_view_free(b->space, b->memory[o]);
}

static double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Doubles the calls until they fill the turn. The shorter tries warm the caches and the threads. */
static weft_status time_call(const bench *b, weft_space *space, const shape *s, double *seconds) {
  weft_view v[3];
  for (int o = 0; o < 3; o++)
    v[o] = view_of(s, o, weft_space_memory(space)), v[o].data = b->memory[o].data;
  weft_status status = WEFT_OK;
  for (int64_t calls = 1; status == WEFT_OK; calls *= 2) {
    const double start = seconds_now();
    for (int64_t c = 0; c < calls && status == WEFT_OK; c++)
      status = weft_gemm(space, weft_real(1), v[0], v[1], weft_real(1), v[2]);
    if (status == WEFT_OK) status = weft_fence(space);
    *seconds = (seconds_now() - start) / (double)calls;
    if (*seconds * (double)calls * (double)b->all->count * 4 >= turn_seconds) break;
  }
  return status;
}

static weft_status time_all(const bench *b, const char *settings, double *total) {
  weft_space *space = NULL;
  weft_status status = weft_space_derive(b->space, settings, &space);
  *total = 0;
  for (size_t i = 0; i < b->all->count && status == WEFT_OK; i++) {
    double seconds = 0;
    status = time_call(b, space, &b->all->items[i].of, &seconds);
    *total += seconds * b->all->items[i].calls;
  }
  weft_space_destroy(space);
  return status;
}

static int rising(const void *x, const void *y) {
  return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

weft_status compare(const bench *b, const char *settings, const char *against, int rounds,
                    double *gain) {
  double ratios[MOST_ROUNDS];
  for (int r = 0; r < rounds; r++) {
    double seconds[2] = {0, 0};
    for (int turn = r; turn < r + 2; turn++) {
      const weft_status status = time_all(b, turn % 2 ? against : settings, &seconds[turn % 2]);
      if (status != WEFT_OK) return status;
    }
    ratios[r] = seconds[1] / seconds[0];
  }
  qsort(ratios, (size_t)rounds, sizeof *ratios, rising);
  *gain = ratios[rounds / 2];
  return WEFT_OK;
}
