/* The memory that generated code runs from. It is one range of addresses for the whole process,
   filled from the start and never freed. Each kernel has whole pages of its own, so that a page is
   never writable once it has been executable. Callers take turns. */
#ifndef WEFT_BACKENDS_HOST_GEMM_KERNELS_ARENA_H
#define WEFT_BACKENDS_HOST_GEMM_KERNELS_ARENA_H

#include "backends/host/gemm/generator/generator.h"

enum { WEFT_ARENA_BYTES = 64 << 20 };

/* The bytes that are left; 0 once the system has refused. Any thread may ask at any time. */
int64_t weft_arena_room(void);

/* Returns NULL if there is no room, or if the system refuses. With a `name`, it also tells perf. */
weft_gemm_code weft_arena_install(const weft_generated *kernel, const char *name);

#endif
