/* The process's generated kernels, by descriptor. Finding one takes no lock. A kernel lasts until
   the process ends. */
#ifndef WEFT_BACKENDS_HOST_GEMM_KERNELS_CACHE_H
#define WEFT_BACKENDS_HOST_GEMM_KERNELS_CACHE_H

#include "backends/host/gemm/generator/generator.h"
#include "backends/host/runtime/host.h"

enum { WEFT_RACE_ROUNDS = 9 };

typedef struct {
  weft_gemm_code code;
  weft_variant variant;
} weft_runner;

/* A kernel starts as the variant that looks quickest. Two heats may each replace it. */
typedef enum { WEFT_PREFETCHES_HEAT, WEFT_TILINGS_HEAT, WEFT_RACE_OVER } weft_stage_of_race;

typedef struct {
  weft_descriptor of;
  weft_runner leaders[WEFT_RACE_OVER + 1]; /* set as each stage begins */
  atomic_int stage;

  atomic_bool is_racing; /* the thread that sets this owns the rest */
  double cycles;         /* of work so far */
  int runner_count, turns;
  weft_runner runners[WEFT_MOST_VARIANTS];
  float times[WEFT_MOST_VARIANTS][WEFT_RACE_ROUNDS];
} weft_gemm_kernel;

static inline const weft_runner *weft_leader_of(const weft_gemm_kernel *kernel) {
  return &kernel->leaders[atomic_load(&kernel->stage)];
}

/* For weft_gemm_info. */
static inline const char *weft_kernel_word(const weft_gemm_kernel *kernel) {
  return kernel->stage == WEFT_RACE_OVER ? "raced" : "generated";
}

/* Returns NULL if the compiled tile must run. The caller is about to do `cycles` of work, and the
   kernel is generated once the work repays that, unless another thread is generating. A caller
   that `insists` has it generated now, and waits for its turn. */
weft_gemm_kernel *weft_find_kernel(const weft_host *host, const weft_descriptor *d, double cycles,
                                   bool insists);

/* Generates up to `most` of the variants, and returns how many runners that made; or -1 if another
   thread is generating. */
int weft_make_runners(const weft_host *host, const weft_descriptor *d, const weft_variant *variants,
                      int count, int most, weft_runner *runners);

/* Runs the products, and meanwhile any race. Returns the runner if calls of this length need never
   choose again, and otherwise NULL. It is in race.c. */
const weft_runner *weft_run_kernel(const weft_host *host, weft_gemm_kernel *kernel,
                                   const weft_gemm_epilogue *epilogue, const weft_gemm_place *first,
                                   int64_t count);

#endif
