/* Execution spaces. A space is an ordered queue with fixed settings. Any number of threads may use
   one at once, with no lock between them.

   Host spaces ("serial", "openmp") finish each call before it returns. Inside a caller's OpenMP
   parallel region, and in the child of a fork, they run on the calling thread alone. */
#ifndef WEFT_SPACE_H
#define WEFT_SPACE_H

#include <weft/api.h>
#include <weft/status.h>
#include <weft/view.h>

typedef struct weft_space weft_space;

/* `settings` is a list such as "openmp,num_threads=4"; its first word may be a bare space name.
   Key k is also the variable WEFT_K. The string wins over the environment, and that over the
   default. NULL or "" takes everything from the environment, and "env=0" ignores it.

   WEFT_ERROR_CONFIG: an unknown key or value. WEFT_ERROR_UNSUPPORTED: a space, instruction set or
   binding that this build or machine lacks. On failure *space is NULL. */
WEFT_API weft_status weft_space_create(const char *settings, weft_space **space);

/* A space on the parent's queue, with the parent's settings but for those in the string. The
   environment is not read again. Either space may be destroyed first. */
WEFT_API weft_status weft_space_derive(weft_space *parent, const char *settings,
                                       weft_space **space);

/* Waits for the space's work and releases it; to learn whether that work failed, call weft_fence
   first. Its plans and allocations stay usable. No other thread may still be in a call on it. NULL
   is ignored. */
WEFT_API void weft_space_destroy(weft_space *space);

/* Returns when everything queued so far has finished. */
WEFT_API weft_status weft_fence(weft_space *space);

/* "serial" or "openmp". Like the next three, it returns an empty or zero value for NULL. */
WEFT_API const char *weft_space_name(const weft_space *space);

/* Every setting in force, automatic ones resolved, as a string that weft_space_create accepts.
   It lives as long as the space. */
WEFT_API const char *weft_space_settings(const weft_space *space);

/* The most host threads that one call will use. */
WEFT_API int weft_space_num_threads(const weft_space *space);

/* The memory that the space computes on. Allocate there, and a program runs on any space. */
WEFT_API weft_memory weft_space_memory(const weft_space *space);

/* The name of each space in this build, for index 0, 1, ...; NULL after the last. */
WEFT_API const char *weft_built_space(int index);

#endif
