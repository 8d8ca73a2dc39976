/* Repeating a small product without checking and choosing again. A back end may leave the code that
   ran a call, and the next call with the same views needs only its pointers checked. A plan keeps
   its own shortcuts. A space keeps those of plain calls, and never drops one. */
#ifndef WEFT_BLAS_GEMM_SHORTCUTS_H
#define WEFT_BLAS_GEMM_SHORTCUTS_H

#include "blas/gemm/check.h"

typedef struct {
  _Atomic(weft_gemm_code) code[WEFT_GEMM_UPDATES]; /* never set for WEFT_GEMM_GENERAL */
  /* C's range meets that of A, or B, if its address less theirs, plus `shift`, is under `width`. */
  uintptr_t shift[2], width[2];
  int64_t count;
  bool swapped;
} weft_gemm_shortcut;

static inline void weft_gemm_start_shortcut(weft_gemm_shortcut *shortcut, const weft_space *space,
                                            const weft_gemm_spans *spans,
                                            const weft_gemm_shape *shape, int64_t count) {
  const weft_span inputs[] = {spans->a, spans->b}, c = spans->c;
  for (int o = 0; o < 2; o++) {
    shortcut->shift[o] = (uintptr_t)(c.high - inputs[o].low - 1);
    shortcut->width[o] = (uintptr_t)(c.high - c.low + inputs[o].high - inputs[o].low - 1);
    if (!weft_setting(space, WEFT_KEY_CHECK_OVERLAP)) shortcut->width[o] = 0;
  }
  shortcut->count = count;
  shortcut->swapped = shape->swapped;
}

/* Returns NULL if the call must go the long way. */
WEFT_INLINE weft_gemm_code weft_gemm_shortcut_for(const weft_gemm_shortcut *shortcut,
                                                  weft_gemm_update update, const void *a,
                                                  const void *b, const void *c) {
  if (WEFT_UNLIKELY(!a) ||
      WEFT_UNLIKELY((uintptr_t)c - (uintptr_t)a + shortcut->shift[0] < shortcut->width[0]) ||
      WEFT_UNLIKELY(!b) ||
      WEFT_UNLIKELY((uintptr_t)c - (uintptr_t)b + shortcut->shift[1] < shortcut->width[1]) ||
      WEFT_UNLIKELY(!c))
    return NULL;
  return atomic_load_explicit(&shortcut->code[update], memory_order_acquire);
}

WEFT_INLINE weft_status weft_gemm_take(const weft_gemm_shortcut *shortcut, weft_gemm_code code,
                                       const void *a, const void *b, void *c) {
  return code(NULL, shortcut->swapped ? b : a, shortcut->swapped ? a : b, c, shortcut->count);
}

/* All that the checks read of a single matrix's view: its kind, extents and strides. */
enum { WEFT_VIEW_KEY_WORDS = 6, WEFT_SHORTCUT_BITS = 9, WEFT_SHORTCUT_TRIES = 4 };

WEFT_INLINE int64_t weft_view_key(const weft_view *v, const int word) {
  int64_t x;
  memcpy(
      &x,
      word < 4 ? (const char *)&v->dtype + 8 * (size_t)word : (const char *)&v->strides[word - 4],
      sizeof x);
  return x;
}

typedef struct weft_gemm_memory {
  atomic_bool is_claimed, is_ready;
  int64_t keys[3][WEFT_VIEW_KEY_WORDS];
  weft_gemm_shortcut shortcut;
} weft_gemm_memory;

WEFT_INLINE uint64_t weft_first_memory_of(const weft_gemm_views *views) {
  const weft_view *a = views->a, *b = views->b, *c = views->c;
  const uint64_t sides =
      (uint64_t)c->extents[0] << 40 ^ (uint64_t)c->extents[1] << 32 ^ (uint64_t)a->extents[1] << 24;
  const uint64_t strides =
      (uint64_t)a->strides[1] << 12 ^ (uint64_t)b->strides[1] << 6 ^ (uint64_t)c->strides[1];
  return (sides + strides + c->dtype) * 0x9E3779B97F4A7C15 >> (64 - WEFT_SHORTCUT_BITS);
}

/* Returns the space's shortcut for these views, or NULL. */
WEFT_INLINE weft_gemm_shortcut *weft_gemm_recall(const weft_space *space,
                                                 const weft_gemm_views *views) {
  weft_gemm_memory *table = atomic_load_explicit(&space->gemm_memories, memory_order_acquire);
  if (!table || views->c->reserved[WEFT_READ_ONLY_WORD]) return NULL;
  weft_gemm_memory *m = table + weft_first_memory_of(views);
  for (int tries = 0;
       tries < WEFT_SHORTCUT_TRIES && atomic_load_explicit(&m->is_ready, memory_order_acquire);
       tries++, m++) {
    int64_t difference = 0;
#pragma GCC unroll 6
    for (int w = 0; w < WEFT_VIEW_KEY_WORDS; w++) {
      difference |= (m->keys[0][w] ^ weft_view_key(views->a, w)) |
                    (m->keys[1][w] ^ weft_view_key(views->b, w)) |
                    (m->keys[2][w] ^ weft_view_key(views->c, w));
    }
    if (WEFT_LIKELY(difference == 0)) return &m->shortcut;
  }
  return NULL;
}

/* Returns the space's shortcut for these checked single matrices, with no code if it is new; or
   NULL if there is no room. */
weft_gemm_shortcut *weft_gemm_remember(weft_space *space, const weft_gemm_views *views,
                                       const weft_gemm_spans *spans, const weft_gemm_shape *shape);

#endif
