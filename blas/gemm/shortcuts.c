#include "blas/gemm/shortcuts.h"

#include <stdlib.h>

static weft_gemm_memory *table_of(weft_space *space) {
  weft_gemm_memory *table = space->gemm_memories;
  if (table) return table;
  weft_gemm_memory *fresh = calloc((1 << WEFT_SHORTCUT_BITS) + WEFT_SHORTCUT_TRIES, sizeof *fresh);
  if (atomic_compare_exchange_strong(&space->gemm_memories, &table, fresh)) return fresh;
  free(fresh);
  return table;
}

weft_gemm_shortcut *weft_gemm_remember(weft_space *space, const weft_gemm_views *views,
                                       const weft_gemm_spans *spans, const weft_gemm_shape *shape) {
  weft_gemm_shortcut *known = weft_gemm_recall(space, views);
  weft_gemm_memory *table = table_of(space);
  for (int tries = 0; !known && table && tries < WEFT_SHORTCUT_TRIES; tries++) {
    weft_gemm_memory *m = table + weft_first_memory_of(views) + tries;
    if (m->is_claimed || atomic_exchange(&m->is_claimed, true)) continue;
    for (int w = 0; w < WEFT_VIEW_KEY_WORDS; w++) {
      m->keys[0][w] = weft_view_key(views->a, w);
      m->keys[1][w] = weft_view_key(views->b, w);
      m->keys[2][w] = weft_view_key(views->c, w);
    }
    known = &m->shortcut;
    weft_gemm_start_shortcut(known, space, spans, shape, 1);
    m->is_ready = true;
  }
  return known;
}
