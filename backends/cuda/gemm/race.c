#include "backends/cuda/gemm/race.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "backends/cuda/capture.h"
#include "backends/cuda/event.h"
#include "core/heap.h"

/* The usual tiling's rivals. The last leaves the overlapping of tiles to the device's scheduler. */
static const struct {
  int kibibytes;
  bool is_pipelined;
} rivals[] = {{24, true}, {96, true}, {36, false}};

enum {
  MOST_ENTRANTS = 1 + WEFT_COUNT_OF(rivals),
  TRIALS = 3,     /* of each entrant, of which the median counts */
  LEAST_WAVES = 4 /* of tiles; a shorter launch is mostly its own start */
};
static const float least_gain = 0.02F; /* over the usual tiling; less may be noise */

typedef struct {
  weft_cuda_method method;
  cudaEvent_t start, stop;
  bool is_running;
  int trials;
  float milliseconds[TRIALS];
} entrant;

struct weft_cuda_race {
  atomic_bool is_busy, is_over;
  atomic_int leader;
  int count;
  /* Reading C changes a run's time, so only runs that agree on it are timed. The race starts
     again on the other kind if `other_runs`, which is their lead, passes 0. */
  bool reads_c;
  int other_runs;
  entrant entrants[MOST_ENTRANTS];
};

static bool has_entered(const weft_cuda_race *race, const weft_cuda_job *job) {
  for (int e = 0; e < race->count; e++) {
    const weft_cuda_job *other = &race->entrants[e].method.job;
    if (other->is_pipelined == job->is_pipelined &&
        !memcmp(other->tile, job->tile, sizeof job->tile))
      return true;
  }
  return false;
}

static weft_status enter(const char *operation, weft_cuda_queue *queue, weft_cuda_race *race,
                         const weft_cuda_method *method) {
  entrant *e = &race->entrants[race->count++];
  e->method = *method;
  WEFT_TRY(weft_cuda_prepare(operation, queue, &e->method));
  WEFT_TRY(weft_cuda_create_event(operation, 0, &e->start));
  return weft_cuda_create_event(operation, 0, &e->stop);
}

weft_status weft_cuda_race_open(const char *operation, const weft_space *space,
                                const weft_gemm_shape *shape, const weft_cuda_request *request,
                                const weft_cuda_method *usual, int64_t outer_count,
                                weft_cuda_race **race) {
  *race = NULL;
  if (!weft_setting(space, WEFT_KEY_GEMM_RACE) || weft_setting(space, WEFT_KEY_GEMM_SHARED) ||
      usual->cublas.count > 0 ||
      usual->tile_count * outer_count < (int64_t)LEAST_WAVES * usual->resident_blocks) {
    return WEFT_OK;
  }
  weft_cuda_race *made = *race = weft_heap_allocate(operation, "a plan's race", 1, sizeof *made);
  if (!made) return WEFT_ERROR_MEMORY;
  *made = (weft_cuda_race){.count = 0};
  WEFT_TRY(enter(operation, space->state, made, usual));
  for (int r = 0; r < WEFT_COUNT_OF(rivals); r++) {
    weft_cuda_request changed = *request;
    changed.kibibytes = rivals[r].kibibytes, changed.is_pipelined = rivals[r].is_pipelined;
    weft_cuda_method method;
    weft_cuda_choose(space, shape, &changed, &method);
    if (!has_entered(made, &method.job)) WEFT_TRY(enter(operation, space->state, made, &method));
  }
  return WEFT_OK;
}

void weft_cuda_race_close(weft_cuda_race *race) {
  for (int e = 0; race && e < race->count; e++) {
    weft_cuda_drop_event(race->entrants[e].start);
    weft_cuda_drop_event(race->entrants[e].stop);
  }
  free(race);
}

/* A timing that fails ends the race, and is no failure of the run. */
static bool goes_well(weft_cuda_race *race, cudaError_t error) {
  if (error == cudaSuccess) return true;
  cudaGetLastError();
  race->is_over = true;
  return false;
}

static void read_clock(weft_cuda_race *race, entrant *e) {
  bool is_done = false;
  float milliseconds = 0;
  if (!goes_well(race, weft_cuda_poll(e->stop, &is_done)) || !is_done) return;
  if (!goes_well(race, cudaEventElapsedTime(&milliseconds, e->start, e->stop))) return;
  e->milliseconds[e->trials++] = milliseconds;
  e->is_running = false;
}

static float median_of(const entrant *e) {
  const float *t = e->milliseconds;
  return fmaxf(fminf(t[0], t[1]), fminf(fmaxf(t[0], t[1]), t[2]));
}

static void declare_winner(weft_cuda_race *race) {
  float to_beat = median_of(race->entrants) * (1 - least_gain);
  int winner = 0;
  for (int e = 1; e < race->count; e++) {
    const float own = median_of(&race->entrants[e]);
    if (own < to_beat) winner = e, to_beat = own;
  }
  race->leader = winner;
  race->is_over = true;
}

/* Returns the entrant to time next, or NULL if none is waiting for a turn. */
static entrant *next_entrant(weft_cuda_race *race) {
  entrant *next = NULL;
  bool all_done = true;
  const enum cudaStreamCaptureMode mode = weft_cuda_swap_capture_mode(cudaStreamCaptureModeRelaxed);
  for (entrant *e = race->entrants; e < race->entrants + race->count; e++) {
    if (e->is_running) read_clock(race, e);
    all_done &= e->trials == TRIALS;
    if (!e->is_running && e->trials < TRIALS && (!next || e->trials < next->trials)) next = e;
  }
  weft_cuda_swap_capture_mode(mode);
  if (all_done) declare_winner(race);
  return race->is_over ? NULL : next;
}

static bool is_plain_zero(const weft_scalar *x) { return !x->dtype && x->re == 0 && x->im == 0; }

static bool can_be_timed(const weft_cuda_queue *queue, weft_cuda_race *race,
                         const weft_cuda_job *job) {
  weft_cuda_capture capture;
  if (is_plain_zero(&job->alpha) || weft_cuda_find_capture("", queue, &capture) != WEFT_OK ||
      capture.is_under_way) {
    return false;
  }
  const bool reads_c = !is_plain_zero(&job->beta);
  race->other_runs += reads_c == race->reads_c ? -1 : 1;
  if (reads_c != race->reads_c && race->other_runs > 0) { /* Start again, on the commoner kind. */
    race->reads_c = reads_c, race->other_runs = -2 * race->other_runs;
    for (int e = 0; e < race->count; e++)
      race->entrants[e].trials = 0, race->entrants[e].is_running = false;
  }
  return race->reads_c == reads_c;
}

weft_status weft_cuda_race_launch(const char *operation, const weft_cuda_queue *queue,
                                  weft_cuda_race *race, const weft_cuda_method *usual,
                                  weft_cuda_work *work) {
  if (!race || race->is_over || atomic_exchange(&race->is_busy, true)) {
    return weft_cuda_launch_job(operation, queue,
                                race ? &race->entrants[race->leader].method : usual, work);
  }
  entrant *e = can_be_timed(queue, race, &work->job) ? next_entrant(race) : NULL;
  const bool is_timed = e && goes_well(race, cudaEventRecord(e->start, queue->stream));
  if (!is_timed) e = &race->entrants[race->leader];
  const weft_status status = weft_cuda_launch_job(operation, queue, &e->method, work);
  if (is_timed && status == WEFT_OK)
    e->is_running = goes_well(race, cudaEventRecord(e->stop, queue->stream));
  race->is_busy = false;
  return status;
}

void weft_cuda_race_describe(const weft_cuda_race *race, const weft_cuda_method *usual,
                             bool by_cublas, weft_gemm_info *info) {
  if (race && race->is_over) info->kernel = "raced";
  weft_cuda_describe(race ? &race->entrants[race->leader].method : usual, by_cublas, info);
}
