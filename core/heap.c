#include "core/heap.h"

#include <stdlib.h>

void *weft_heap_allocate(const char *operation, const char *purpose, int64_t count, size_t size) {
  int64_t bytes = 0;
  void *memory = NULL;
  if (!__builtin_mul_overflow(count, size, &bytes) && bytes < PTRDIFF_MAX - WEFT_CACHE_LINE) {
    memory = aligned_alloc(WEFT_CACHE_LINE, (size_t)round_up(max_i64(bytes, 1), WEFT_CACHE_LINE));
  }
  if (!memory) {
    weft_set_error(operation, "out of memory: cannot allocate %.0f bytes for %s",
                   (double)count * (double)size, purpose);
  }
  return memory;
}
