/* Choosing a kernel's variant by the clock. The runners take turns on slices of the callers' own
   products, so no work is wasted. One thread times them, while any others run the leader. */
#include <math.h>

#include "backends/host/gemm/kernels/arena.h"
#include "backends/host/gemm/kernels/cache.h"
#include "core/clock.h"

enum {
  CYCLES_BEFORE_RACING = 16000000, /* a few times what generating the rivals takes */
  LEAST_SLICE_CYCLES = 3000,       /* the clock cannot time a shorter call */
  SLICE_CYCLES = 60000,
  STREAMED_SLICE_BYTES = 1 << 20, /* so that a runner meets memory as it has itself left it */
  SLICE_MULTIPLE = 16             /* of products; a vector holds no more */
};
static const float least_gain = 1.01F;

/* The runner; or if C is not aligned for its streaming stores, the first leader, which has none. */
static const weft_runner *able(const weft_gemm_kernel *kernel, const weft_runner *runner,
                               const char *c) {
  return runner->variant.memory.streams_c && (uintptr_t)c % runner->variant.width ? kernel->leaders
                                                                                  : runner;
}

/* The leader runs first. Races may take only the first half of the arena. Returns false if
   another thread is generating. */
static bool start_heat(const weft_host *host, weft_gemm_kernel *kernel) {
  const weft_runner *leader = weft_leader_of(kernel);
  weft_variant rivals[WEFT_MOST_VARIANTS];
  int count = (kernel->stage == WEFT_TILINGS_HEAT ? weft_list_tilings : weft_list_prefetches)(
      host->isa.encoder, &kernel->of, &leader->variant, rivals);
  if (weft_arena_room() < WEFT_ARENA_BYTES / 2) count = 0;
  kernel->runners[0] = *leader;
  count = weft_make_runners(host, &kernel->of, rivals, count, WEFT_MOST_VARIANTS - 1,
                            kernel->runners + 1);
  if (count >= 0) kernel->runner_count = 1 + count;
  return count >= 0;
}

/* The third best: a runner is slowed now and then by other programs, and is seldom lucky. */
static float usual_time(const float *times) {
  float usual = INFINITY;
  for (int i = 0; i < WEFT_RACE_ROUNDS; i++) {
    int as_quick = 0;
    for (int j = 0; j < WEFT_RACE_ROUNDS; j++) as_quick += times[j] <= times[i];
    if (as_quick >= 3 && times[i] < usual) usual = times[i];
  }
  return usual;
}

static void finish_heat(weft_gemm_kernel *kernel) {
  int winner = 0;
  float to_beat = usual_time(kernel->times[0]) / least_gain;
  for (int r = 1; r < kernel->runner_count; r++) {
    if (usual_time(kernel->times[r]) < to_beat) winner = r, to_beat = usual_time(kernel->times[r]);
  }
  kernel->leaders[atomic_load(&kernel->stage) + 1] = kernel->runners[winner];
  kernel->runner_count = kernel->turns = 0;
  kernel->stage++;
}

/* The number of products that make up `count` matrices of C. */
static int64_t work_in(const weft_descriptor *d, weft_gemm_place at, int64_t count) {
  const int32_t *starts = (const int32_t *)at.a;
  return d->addressing == WEFT_BY_INDICES ? starts[count] - starts[0] : count;
}

/* Runs some of the products in one runner's turn, and returns how many. */
static int64_t take_turn(weft_gemm_kernel *kernel, const weft_gemm_epilogue *epilogue,
                         weft_gemm_place at, int64_t count) {
  const weft_descriptor *d = &kernel->of;
  int64_t slice = 1 + (int64_t)(d->streams ? STREAMED_SLICE_BYTES / weft_bytes_of(d)
                                           : SLICE_CYCLES / weft_cycles_of(d));
  if (d->addressing == WEFT_BY_INDICES) slice = divide_up(slice * count, work_in(d, at, count));
  if (slice > SLICE_MULTIPLE / 2 || weft_is_interleaved(d)) slice = round_up(slice, SLICE_MULTIPLE);
  if (count < 2 * slice) slice = count;
  /* Each round starts with another runner, since a call's first slice may differ from its last. */
  const int round = kernel->turns / kernel->runner_count,
            r = (kernel->turns + round) % kernel->runner_count;
  const weft_runner *runner = able(kernel, &kernel->runners[r], at.c);
  const double start = (double)weft_nanoseconds();
  runner->code(epilogue, at.a, at.b, at.c, slice);
  kernel->times[r][round] =
      (float)(((double)weft_nanoseconds() - start) / (double)work_in(d, at, slice));
  if (runner != &kernel->runners[r]) kernel->times[r][round] = INFINITY;
  kernel->turns++;
  return slice;
}

static weft_gemm_place skip(const weft_descriptor *d, weft_gemm_place at, int64_t count) {
  const weft_gemm_offsets pointers = {sizeof at.a, sizeof at.b, sizeof at.c};
  const weft_gemm_offsets rows = {sizeof(int32_t), 0, d->step.c};
  if (d->addressing == WEFT_BY_INDICES) return weft_gemm_move(at, rows, count);
  return weft_gemm_move(at, d->addressing == WEFT_BY_POINTERS ? pointers : d->step, count);
}

/* Returns how many of the products it has run. */
static WEFT_NOINLINE int64_t race(const weft_host *host, weft_gemm_kernel *kernel,
                                  const weft_gemm_epilogue *epilogue, weft_gemm_place at,
                                  int64_t count) {
  int64_t done = 0;
  kernel->cycles += (double)work_in(&kernel->of, at, count) * weft_cycles_of(&kernel->of);
  while (kernel->cycles >= CYCLES_BEFORE_RACING && kernel->stage != WEFT_RACE_OVER &&
         done < count) {
    if (kernel->runner_count == 0 && !start_heat(host, kernel)) break;
    if (kernel->runner_count > 1)
      done += take_turn(kernel, epilogue, skip(&kernel->of, at, done), count - done);
    if (kernel->runner_count == 1 || kernel->turns == kernel->runner_count * WEFT_RACE_ROUNDS)
      finish_heat(kernel);
  }
  return done;
}

const weft_runner *weft_run_kernel(const weft_host *host, weft_gemm_kernel *kernel,
                                   const weft_gemm_epilogue *epilogue, const weft_gemm_place *first,
                                   int64_t count) {
  weft_gemm_place at = {first->a, first->b, first->c};
  const bool may_race =
      kernel->of.races && kernel->stage != WEFT_RACE_OVER &&
      (double)work_in(&kernel->of, at, count) * weft_cycles_of(&kernel->of) >= LEAST_SLICE_CYCLES;
  if (may_race && !kernel->is_racing && !atomic_exchange(&kernel->is_racing, true)) {
    const int64_t done = race(host, kernel, epilogue, at, count);
    atomic_store_explicit(&kernel->is_racing, false, memory_order_release);
    if (done == count) return NULL;
    at = skip(&kernel->of, at, done), count -= done;
  }
  const weft_runner *runner = able(kernel, weft_leader_of(kernel), at.c);
  runner->code(epilogue, at.a, at.b, at.c, count);
  return may_race || runner->variant.memory.streams_c ? NULL : runner;
}
