#include "backends/host/runtime/workspace.h"

#include <stdlib.h>

#include "core/heap.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

static bool claim(weft_workspace_slot *slot, int64_t bytes) {
  return atomic_load_explicit(&slot->bytes, memory_order_relaxed) >= bytes &&
         !atomic_load_explicit(&slot->busy, memory_order_relaxed) &&
         !atomic_exchange_explicit(&slot->busy, true, memory_order_acquire);
}

/* Claims a free slot with at least `bytes`, or returns NULL. A thread first tries the slot that it
   used last, which is in its cache and which no other thread is likely to want. */
static weft_workspace_slot *claim_any(weft_workspace_pool *pool, int64_t bytes) {
  static _Thread_local int last;
  if (bytes > 0 && claim(&pool->slots[last], bytes)) return &pool->slots[last];
  for (int i = 0; i < WEFT_WORKSPACE_SLOTS; i++) {
    if (claim(&pool->slots[i], bytes)) {
      last = i;
      return &pool->slots[i];
    }
  }
  return NULL;
}

weft_status weft_workspace_borrow(const char *operation, weft_workspace_pool *pool, int64_t bytes,
                                  weft_workspace *workspace) {
  *workspace = (weft_workspace){NULL, NULL};
  if (bytes == 0) return WEFT_OK;
  weft_workspace_slot *slot = claim_any(pool, bytes);
  if (!slot) {
    char *memory = weft_heap_allocate(operation, "workspace", bytes, 1);
    if (!memory) return WEFT_ERROR_MEMORY;
    workspace->memory = memory;
    slot = claim_any(pool, 0);
    if (!slot) return WEFT_OK;
    if (slot->bytes < bytes) {
      char *smaller = slot->memory;
      slot->memory = memory;
      slot->bytes = bytes;
      memory = smaller;
    }
    free(memory);
  }
#ifdef __SANITIZE_ADDRESS__ /* a block kept from a larger call would hide an overrun */
  ASAN_POISON_MEMORY_REGION(slot->memory, (size_t)slot->bytes);
  ASAN_UNPOISON_MEMORY_REGION(slot->memory, (size_t)bytes);
#endif
  *workspace = (weft_workspace){slot->memory, slot};
  return WEFT_OK;
}

void weft_workspace_return(weft_workspace workspace) {
  if (workspace.slot) {
    atomic_store_explicit(&workspace.slot->busy, false, memory_order_release);
  } else {
    free(workspace.memory);
  }
}

weft_status weft_workspace_reserve(const char *operation, weft_workspace_pool *pool,
                                   int64_t bytes) {
  weft_workspace workspace;
  WEFT_TRY(weft_workspace_borrow(operation, pool, bytes, &workspace));
  weft_workspace_return(workspace);
  return WEFT_OK;
}

void weft_workspace_free_pool(weft_workspace_pool *pool) {
  for (int i = 0; i < WEFT_WORKSPACE_SLOTS; i++) {
    free(pool->slots[i].memory);
    weft_stacks_release(&pool->slots[i].stacks);
  }
}
