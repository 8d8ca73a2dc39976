/* A space's scratch memory. A call borrows one block for all its threads, before it writes
   anything. Blocks are kept and never shrink, so a plan that has once borrowed and returned one
   will find it again. Callers on different threads claim different slots, with no lock. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_WORKSPACE_H
#define WEFT_BACKENDS_HOST_RUNTIME_WORKSPACE_H

#include <stdatomic.h>

#include "backends/host/runtime/stacks.h"
#include "core/status.h"

enum { WEFT_WORKSPACE_SLOTS = 128 }; /* further callers at the same moment allocate their own */

typedef struct {
  _Alignas(WEFT_CACHE_LINE) atomic_bool busy;
  _Atomic int64_t bytes;
  char *memory;
  weft_stacks stacks; /* for a launch of teams that has borrowed the slot */
} weft_workspace_slot;

typedef struct {
  weft_workspace_slot slots[WEFT_WORKSPACE_SLOTS];
} weft_workspace_pool;

typedef struct {
  char *memory;              /* NULL if no bytes were asked for */
  weft_workspace_slot *slot; /* NULL if the memory is not the pool's */
} weft_workspace;

weft_status weft_workspace_borrow(const char *operation, weft_workspace_pool *pool, int64_t bytes,
                                  weft_workspace *workspace);
void weft_workspace_return(weft_workspace workspace);

/* Borrows a block and returns it at once, so that the pool has a block of this size. */
weft_status weft_workspace_reserve(const char *operation, weft_workspace_pool *pool, int64_t bytes);

void weft_workspace_free_pool(weft_workspace_pool *pool);

#endif
