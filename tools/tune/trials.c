#include "trials.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { MOST_ROUNDS = 32, MOST_GIB = 4 };
static const double turn_seconds = 0.02;    /* shared among the shapes */
static const double warm_up_seconds = 0.08; /* for each */

/* With no data, and its strides made positive. */
static weft_view view_of(const shape *s, int o, weft_memory memory) {
  const int64_t extents[] = {s->runs, s->count, o == 1 ? s->k : s->m, o == 0 ? s->k : s->n};
  const int64_t strides[] = {(int64_t)fmin(run_stride(s, o), 0x1p50), llabs(s->strides[o][0]),
                             llabs(s->strides[o][1]), llabs(s->strides[o][2])};
  const int skipped = s->runs > 1 ? 0 : s->count > 1 ? 1 : 2;
  return weft_view_wrap(NULL, (weft_dtype)s->types[o], memory, 4 - skipped, extents + skipped,
                        strides + skipped);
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

/* One shape's call, made as the program made it. */
typedef struct {
  weft_view views[3];
  weft_gemm_group group; /* with no count, unless the call is by pointers */
  void **pointers;       /* three arrays of them */
} call;

static weft_status prepare_call(const bench *b, const shape *s, call *x) {
  *x = (call){.pointers = NULL};
  for (int o = 0; o < 3; o++)
    x->views[o] = view_of(s, o, weft_space_memory(b->space)), x->views[o].data = b->memory[o].data;
  if (!s->by_pointers || s->count == 1) return WEFT_OK;
  x->group = (weft_gemm_group){s->count,
                               weft_select(x->views[0], 0, 0),
                               weft_select(x->views[1], 0, 0),
                               weft_select(x->views[2], 0, 0),
                               {0}};
  x->pointers = calloc((size_t)s->count, 3 * sizeof *x->pointers);
  for (int64_t i = 0; x->pointers && i < 3 * s->count; i++)
    x->pointers[i] = weft_select(x->views[i / s->count], 0, i % s->count).data;
  return x->pointers ? WEFT_OK : WEFT_ERROR_MEMORY;
}

static weft_status make_call(weft_space *space, const call *x) {
  const weft_scalar one = weft_real(1);
  if (!x->pointers) return weft_gemm(space, one, x->views[0], x->views[1], one, x->views[2]);
  void **b = x->pointers + x->group.count;
  return weft_gemm_pointers(space, &x->group, one, (const void **)x->pointers, (const void **)b,
                            one, b + x->group.count);
}

static weft_status describe_call(weft_space *space, const call *x, weft_gemm_info *info) {
  weft_gemm_plan *plan = NULL;
  weft_status status =
      x->pointers ? weft_gemm_plan_create_grouped(space, 1, &x->group, &plan)
                  : weft_gemm_plan_create(space, x->views[0], x->views[1], x->views[2], &plan);
  if (status == WEFT_OK) status = weft_gemm_plan_info(plan, 0, info);
  weft_gemm_plan_destroy(plan);
  return status;
}

/* Doubles the calls until they fill the turn. The shorter tries warm the caches and the threads. */
static weft_status time_call(weft_space *space, const call *x, double turn, double *seconds) {
  weft_status status = WEFT_OK;
  for (int64_t calls = 1; status == WEFT_OK; calls *= 2) {
    const double start = seconds_now();
    for (int64_t c = 0; c < calls && status == WEFT_OK; c++) status = make_call(space, x);
    if (status == WEFT_OK) status = weft_fence(space);
    *seconds = (seconds_now() - start) / (double)calls;
    if (*seconds * (double)calls * 4 >= turn) break;
  }
  return status;
}

/* Times each shape for `turn` seconds, unless that is 0, and describes it if `infos` is given. */
static weft_status try_all(const bench *b, const char *settings, double turn, double *total,
                           weft_gemm_info *infos) {
  weft_space *space = NULL;
  weft_status status = weft_space_derive(b->space, settings, &space);
  *total = 0;
  for (size_t i = 0; i < b->all->count && status == WEFT_OK; i++) {
    call x;
    double seconds = 0;
    status = prepare_call(b, &b->all->items[i].of, &x);
    if (status == WEFT_OK && turn > 0) status = time_call(space, &x, turn, &seconds);
    if (status == WEFT_OK && infos) status = describe_call(space, &x, &infos[i]);
    *total += seconds * b->all->items[i].calls;
    free(x.pointers);
  }
  weft_space_destroy(space);
  return status;
}

/* Weft's own races would make a plan's path differ by chance. */
weft_status changes_a_plan(const bench *b, const char *settings, const char *against,
                           bool *changes) {
  weft_gemm_info infos[2][MOST_TUNED];
  for (int side = 0; side < 2; side++) {
    char unraced[TEXT_SIZE + 16];
    double unused = 0;
    snprintf(unraced, sizeof unraced, "%s,gemm_race=0", side ? against : settings);
    const weft_status status = try_all(b, unraced, 0, &unused, infos[side]);
    if (status != WEFT_OK) return status;
  }
  *changes = false;
  for (size_t i = 0; i < b->all->count; i++) {
    const weft_gemm_info *x = &infos[0][i], *y = &infos[1][i];
    const bool can_prefetch = strcmp(x->kernel, "compiled") != 0;
    const bool has_blocks =
        strcmp(x->path, "blocked") == 0 || weft_space_memory(b->space) == WEFT_DEVICE;
    *changes |= strcmp(x->path, y->path) != 0 || x->threads != y->threads ||
                (can_prefetch && x->prefetch != y->prefetch) ||
                (has_blocks && x->workspace_bytes != y->workspace_bytes);
  }
  return WEFT_OK;
}

static int rising(const void *x, const void *y) {
  return (*(const double *)x > *(const double *)y) - (*(const double *)x < *(const double *)y);
}

weft_status compare(const bench *b, const char *settings, const char *against, int rounds,
                    double *gain) {
  double ratios[MOST_ROUNDS];
  for (int r = -1; r < rounds; r++) { /* the first is long enough for Weft to race its kernels */
    const double turn_length = r < 0 ? warm_up_seconds : turn_seconds / (double)b->all->count;
    double seconds[2] = {0, 0};
    for (int turn = r + 1; turn < r + 3; turn++) {
      const weft_status status =
          try_all(b, turn % 2 ? against : settings, turn_length, &seconds[turn % 2], NULL);
      if (status != WEFT_OK) return status;
    }
    if (r >= 0) ratios[r] = seconds[1] / seconds[0];
  }
  qsort(ratios, (size_t)rounds, sizeof *ratios, rising);
  *gain = ratios[rounds / 2];
  return WEFT_OK;
}
