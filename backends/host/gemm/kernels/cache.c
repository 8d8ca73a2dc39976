#include "backends/host/gemm/kernels/cache.h"

#include <errno.h>
#include <pthread.h>
#include <stdio.h>

#include "backends/host/gemm/kernels/arena.h"

enum {
  MOST_KERNELS = WEFT_ARENA_BYTES / 4096,
  SLOTS = 2 * MOST_KERNELS,
  TALLIES = 1024,
  WORDS = sizeof(weft_descriptor) / sizeof(uint64_t),
  CALL_CYCLES = 100,                 /* that a generated kernel and its shortcut spare any call */
  CYCLES_BEFORE_GENERATING = 1000000 /* a few times what generating takes */
};

static weft_gemm_kernel kernels[MOST_KERNELS];
static int kernel_count;
static _Atomic uint16_t slots[SLOTS]; /* a kernel's number from 1, by open addressing */

/* Its holder may add kernels, and use the arena and `draft`. It is taken twice to add a kernel. */
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static weft_generated draft;

/* A thread that was generating or racing does not exist in the child of a fork. Each publishes its
   work last, so the child can start that work again. */
static void free_in_child(void) {
  turn = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
  for (weft_gemm_kernel *kernel = kernels; kernel < kernels + kernel_count; kernel++) {
    if (kernel->is_racing) kernel->runner_count = kernel->turns = 0, kernel->is_racing = false;
  }
}

__attribute__((constructor)) static void keep_generating_after_fork(void) {
  pthread_atfork(NULL, NULL, free_in_child);
}

WEFT_INLINE uint64_t word_of(const weft_descriptor *d, size_t i) {
  uint64_t word;
  memcpy(&word, (const char *)d + i * sizeof word, sizeof word);
  return word;
}

/* The products are independent, so the hash takes little longer than one of them. */
WEFT_INLINE uint64_t hash_of(const weft_descriptor *d) {
  const uint64_t mixer = 0x9E3779B97F4A7C15;
  uint64_t hash = 0;
#pragma GCC unroll 32
  for (size_t i = 0; i < WORDS; i++)
    hash += word_of(d, i) * ((mixer * (i + 1) * (i + 1)) >> 33 | 1);
  return (hash ^ hash >> 32) * mixer;
}

WEFT_INLINE bool are_same(const weft_descriptor *x, const weft_descriptor *y) {
  uint64_t difference = 0;
#pragma GCC unroll 32
  for (size_t i = 0; i < WORDS; i++) difference |= word_of(x, i) ^ word_of(y, i);
  return difference == 0;
}

/* The slot that has the descriptor's kernel, or else the empty one where that would go. */
static _Atomic uint16_t *slot_of(const weft_descriptor *d, uint64_t hash,
                                 weft_gemm_kernel **kernel) {
  for (uint64_t i = hash >> 40;; i++) {
    const int number = slots[i % SLOTS];
    *kernel = number ? &kernels[number - 1] : NULL;
    if (!number || are_same(&kernels[number - 1].of, d)) return &slots[i % SLOTS];
  }
}

/* Counts the work of descriptors that have no kernel, in fixed memory. A tally has a tag above its
   cycles. A newcomer takes the smaller of a pair, and wears down the larger, which may be stale.
   Threads may lose each other's counts, which only delays a kernel. */
static bool repays(uint64_t hash, double cycles) {
  static _Atomic uint64_t tallies[TALLIES][2];
  if (cycles >= CYCLES_BEFORE_GENERATING) return true;
  _Atomic uint64_t *pair = tallies[(hash >> 20) % TALLIES];
  const uint64_t tag = hash >> 32 << 32;
  uint64_t seen[2];
  for (int i = 0; i < 2; i++) seen[i] = atomic_load_explicit(&pair[i], memory_order_relaxed);
  int own = (seen[1] ^ tag) >> 32 == 0;
  if ((seen[own] ^ tag) >> 32 != 0) {
    own = (uint32_t)seen[1] < (uint32_t)seen[0];
    seen[own] = tag;
    atomic_store_explicit(&pair[!own], seen[!own] - (uint32_t)seen[!own] / 16,
                          memory_order_relaxed);
  }
  seen[own] += (uint64_t)cycles + CALL_CYCLES;
  const bool has_repaid = (uint32_t)seen[own] >= CYCLES_BEFORE_GENERATING;
  atomic_store_explicit(&pair[own], has_repaid ? 0 : seen[own], memory_order_relaxed);
  return has_repaid;
}

static weft_gemm_code install(const weft_host *host, const weft_descriptor *d,
                              const weft_variant *v) {
  char name[128];
  if (!weft_setting(host->space, WEFT_KEY_PERF_MAP)) return weft_arena_install(&draft, NULL);
  snprintf(name, sizeof name, "weft_gemm_%s_%" PRId64 "x%" PRId64 "x%" PRId64 "_%s_%dx%d",
           weft_dtype_name(d->input), d->m.extent, d->n.extent, d->k.extent,
           weft_setting_word(WEFT_KEY_GEMM_PATH, (int)weft_path_of(d, v)), v->down, v->across[0]);
  return weft_arena_install(&draft, name);
}

int weft_make_runners(const weft_host *host, const weft_descriptor *d, const weft_variant *variants,
                      int count, int most, weft_runner *runners) {
  if (pthread_mutex_trylock(&turn) != 0) return -1;
  const int callers_errno = errno;
  int made = 0;
  for (const weft_variant *v = variants; v < variants + count && made < most; v++) {
    if (weft_arena_room() == 0 || !weft_generate(host->isa.encoder, d, v, &draft)) continue;
    runners[made] = (weft_runner){install(host, d, v), *v};
    made += runners[made].code != NULL;
  }
  errno = callers_errno;
  pthread_mutex_unlock(&turn);
  return made;
}

/* A descriptor that cannot be generated gets a kernel with no code, so that it is tried once. */
static WEFT_COLD weft_gemm_kernel *add_kernel(const weft_host *host, const weft_descriptor *d,
                                              bool waits) {
  if ((waits ? pthread_mutex_lock : pthread_mutex_trylock)(&turn) != 0) return NULL;
  weft_gemm_kernel *kernel = NULL;
  _Atomic uint16_t *slot = slot_of(d, hash_of(d), &kernel);
  if (!kernel && kernel_count < MOST_KERNELS) {
    weft_variant variants[WEFT_MOST_VARIANTS];
    kernel = &kernels[kernel_count++];
    kernel->of = *d;
    weft_make_runners(host, d, variants, weft_list_tilings(host->isa.encoder, d, NULL, variants), 1,
                      kernel->leaders);
    *slot = (uint16_t)kernel_count;
  }
  pthread_mutex_unlock(&turn);
  return kernel;
}

weft_gemm_kernel *weft_find_kernel(const weft_host *host, const weft_descriptor *d, double cycles,
                                   bool insists) {
  const int setting = weft_setting(host->space, WEFT_KEY_GEMM_GENERATE);
  if (!host->isa.encoder || setting == WEFT_SWITCH_OFF) return NULL;
  insists |= setting == WEFT_SWITCH_ON;
  const uint64_t hash = hash_of(d);
  weft_gemm_kernel *kernel = NULL;
  slot_of(d, hash, &kernel);
  if (!kernel && cycles > 0 && weft_arena_room() > 0 && (insists || repays(hash, cycles)))
    kernel = add_kernel(host, d, insists);
  return kernel && kernel->leaders[0].code ? kernel : NULL;
}
