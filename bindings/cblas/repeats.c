#include "bindings/cblas/repeats.h"

#include <stdatomic.h>

#include "bindings/cblas/arguments.h"

enum {
  SLOT_BITS = 8,
  TRIES = 4, /* neighbouring slots that a product may have */
  LONGEST_SIDE = 32,
  REPAYING_CALLS = 4096, /* which take a few times as long as making a plan does */
  CALLS = 0xFFFF         /* the bits of a tally that count; all are set once the slot is taken */
};

typedef struct {
  uint64_t words[4];
} key;

/* A slot keeps its plan for good. Until then it counts one product's calls. */
static struct {
  _Atomic(weft_gemm_plan *) plan;
  key of;
  _Atomic uint64_t tally; /* a hash above the calls */
} slots[(1 << SLOT_BITS) + TRIES];

static uint64_t joined(int high, int low) { return (uint64_t)(uint32_t)high << 32 | (uint32_t)low; }

static key key_of(const weft_cblas_product *p) {
  /* A value that does not fit its 16 bits is invalid, and must not pass for a valid one. */
  const int too_large = (unsigned)(p->layout | p->transa | p->transb) > UINT16_MAX;
  const uint64_t options = joined(p->layout, p->transa) << 16 | joined((int)p->dtype, p->transb);
  return (key){
      {too_large ? 0 : options, joined(p->m, p->n), joined(p->k, p->lda), joined(p->ldb, p->ldc)}};
}

static uint64_t hash_of(key x) {
  return (x.words[0] + 3 * x.words[1] + (x.words[2] << 9) + (x.words[3] << 18)) *
         0x9E3779B97F4A7C15;
}

weft_gemm_plan *weft_cblas_plan_for(const weft_cblas_product *p) {
  const key x = key_of(p);
  for (uint64_t first = hash_of(x) >> (64 - SLOT_BITS), i = first; i < first + TRIES; i++) {
    weft_gemm_plan *plan = slots[i].plan;
    const uint64_t *y = slots[i].of.words;
    if (plan && x.words[0] == y[0] && x.words[1] == y[1] && x.words[2] == y[2] &&
        x.words[3] == y[3])
      return plan;
  }
  return NULL;
}

/* The slot that is counting this hash, or else the one with the fewest calls. */
static uint64_t slot_for(uint64_t hash) {
  uint64_t best = hash >> (64 - SLOT_BITS);
  for (uint64_t first = best, i = first; i < first + TRIES; i++) {
    if ((slots[i].tally | CALLS) == (hash | CALLS)) return i;
    if ((slots[i].tally & CALLS) < (slots[best].tally & CALLS)) best = i;
  }
  return best;
}

static WEFT_COLD void keep_plan(uint64_t slot, const weft_cblas_product *p) {
  weft_gemm_group views;
  weft_describe_product(&views, p);
  weft_gemm_plan *plan = NULL;
  weft_gemm_plan_create(weft_cblas_space(), views.a, views.b, views.c, &plan);
  slots[slot].of = key_of(p);
  slots[slot].plan = plan;
}

void weft_cblas_count_call(const weft_cblas_product *p) {
  if (p->m > LONGEST_SIDE || p->n > LONGEST_SIDE || p->k > LONGEST_SIDE) return;
  const uint64_t hash = hash_of(key_of(p)), i = slot_for(hash);
  uint64_t seen = slots[i].tally;
  if ((seen & CALLS) == CALLS) return;
  const uint64_t calls = (seen | CALLS) == (hash | CALLS) ? (seen & CALLS) + 1 : 1;
  const bool repays = calls == REPAYING_CALLS;
  const uint64_t tally = (hash & ~(uint64_t)CALLS) | (repays ? CALLS : calls);
  if (atomic_compare_exchange_strong(&slots[i].tally, &seen, tally) && repays) keep_plan(i, p);
}
