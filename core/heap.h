/* The library's own host allocations. */
#ifndef WEFT_CORE_HEAP_H
#define WEFT_CORE_HEAP_H

#include "core/status.h"

/* Allocates `count` things of `size` bytes, aligned to a cache line and not cleared; release them
   with free(). On failure it returns NULL and sets a message that names `purpose`. */
void *weft_heap_allocate(const char *operation, const char *purpose, int64_t count, size_t size);

#endif
