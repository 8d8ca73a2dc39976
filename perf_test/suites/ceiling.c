#include "perf_test/suites/ceiling.h"

#include <string.h>
#include <time.h>

enum { ROUNDS = 1 << 20, TRIALS = 15 };

double seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static volatile double unknown = 0.5; /* keeps the compiler from working out the result */

/* Returns the operations done. `chains` must cover the latency of every FMA unit. */
#define MULTIPLY_ADDS(name, bytes, chains)                          \
  double name(void) {                                               \
    typedef double vec __attribute__((vector_size(bytes)));         \
    const vec half = (vec){0} + unknown;                            \
    vec sums[chains];                                               \
    for (int i = 0; i < (chains); i++) sums[i] = half + unknown;    \
    for (int round = 0; round < ROUNDS; round++) {                  \
      _Pragma("GCC unroll 24") for (int i = 0; i < (chains); i++) { \
        sums[i] = sums[i] * half + half;                            \
      }                                                             \
    }                                                               \
    for (int i = 1; i < (chains); i++) sums[0] += sums[i];          \
    volatile vec kept = sums[0];                                    \
    (void)kept;                                                     \
    return 2.0 * ROUNDS * (chains) * (bytes) / sizeof(double);      \
  }

#ifdef __x86_64__
static MULTIPLY_ADDS(narrow, 16, 14)
    __attribute__((target("avx2,fma"))) static MULTIPLY_ADDS(avx2, 32, 14)
        __attribute__((target("avx512f"))) static MULTIPLY_ADDS(avx512, 64, 24)
#else
static MULTIPLY_ADDS(narrow, 16, 24)
#endif

            double measure_ceiling(const char *isa) {
  double (*work)(void) = narrow;
#ifdef __x86_64__
  if (strcmp(isa, "avx2") == 0) work = avx2;
  if (strcmp(isa, "avx512") == 0) work = avx512;
#else
  (void)isa;
#endif
  double best = 0;
  for (int trial = 0; trial < TRIALS; trial++) {
    const double start = seconds_now(), operations = work();
    const double speed = operations / (seconds_now() - start);
    if (speed > best) best = speed;
  }
  return best;
}
