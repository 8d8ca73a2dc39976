/* The process's Kokkos Tools library. Tools expect one thread, so a lock serialises the events. */
#ifndef WEFT_CORE_PROFILING_KOKKOS_TOOLS_H
#define WEFT_CORE_PROFILING_KOKKOS_TOOLS_H

#include "core/space/space.h"

/* Sets *is_named to whether KOKKOS_TOOLS_LIBS names a tool. The first call loads it, unless the
   program has a Kokkos that is not initialised. */
weft_status weft_tools_load(const char *operation, bool *is_named);

/* Whether the tool times work from the host, so that each call must wait for its device. */
bool weft_tools_want_fences(void);

/* The thread holds the lock from the beginning of a kernel or copy to its end. */
uint64_t weft_tools_begin_kernel(const weft_space *space, weft_pattern pattern, const char *name);
void weft_tools_end_kernel(weft_pattern pattern, uint64_t id);
void weft_tools_begin_copy(const weft_view *dst, const weft_view *src);
void weft_tools_end_copy(void);

void weft_tools_push_region(const char *label);
void weft_tools_pop_region(void);

/* Returns whether a tool heard. */
bool weft_tools_note_memory(bool is_freed, weft_memory memory, const char *label, const void *data,
                            int64_t bytes);

#endif
