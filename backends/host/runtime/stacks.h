/* The stacks that a team's members run on. Each is a mapping of its own, with guard pages below it,
   and only the pages that are touched take memory. Kernels are compiled to touch a large frame's
   pages in order, so no frame can step over the guard into another member's stack. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_STACKS_H
#define WEFT_BACKENDS_HOST_RUNTIME_STACKS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int64_t count, bytes; /* the number of stacks, and the bytes in each */
  int64_t guard_bytes;
  bool is_past_share; /* even one crew exceeded the share of mappings or address space */
  char **lowest;      /* each stack's lowest address */
} weft_stacks;

/* Returns an empty set, whose stacks will each have at least this many bytes. */
weft_stacks weft_stacks_of(int64_t bytes);

/* Grows the set towards `size` stacks for each of `crews`, and returns the number of crews that it
   serves. That is fewer if the process would run short of mappings or address space, and 0 only if
   the system refuses even one crew. */
int weft_stacks_grow(weft_stacks *stacks, int size, int crews);

/* Releases the stacks if they are too many to keep between launches. */
void weft_stacks_trim(weft_stacks *stacks);

void weft_stacks_release(weft_stacks *stacks);

#endif
