/* Execution spaces. A space is an ordered queue with fixed settings. Any number of threads may use
   one at once, with no lock between them.

   Host spaces ("serial", "openmp") finish each call before it returns. Inside a caller's OpenMP
   parallel region, and in the child of a fork, they run on the calling thread alone.

   The "cuda" space queues each call on its stream. A call that gives a result in WEFT_HOST memory
   waits for it. Ordinary host memory is read before the call returns; all other memory must live
   until a fence. A fault in queued work is reported by the next call that waits. */
#ifndef WEFT_SPACE_H
#define WEFT_SPACE_H

#include <weft/api.h>
#include <weft/status.h>
#include <weft/view.h>

typedef struct weft_space weft_space;

/* `settings` is a list such as "openmp,num_threads=4"; its first word may be a bare space name.
   Key k is also the variable WEFT_K. The string wins over the environment, and that over the
   default. NULL or "" takes everything from the environment, and "env=0" ignores it.

   WEFT_ERROR_CONFIG: an unknown key or value, or a bad KOKKOS_TOOLS_LIBS. WEFT_ERROR_UNSUPPORTED: a
   space, instruction set or binding that this build or machine lacks. On failure *space is NULL. */
WEFT_API weft_status weft_space_create(const char *settings, weft_space **space);

/* A host space for code that has no way to report a bad environment, such as a library that stands
   in for another. libweft_cblas uses it. A variable with a bad value, or an instruction set,
   binding or Kokkos tool that cannot be had, gets one warning on stderr and its default. The space
   is "serial" if that is asked for, and otherwise "host". A bad `settings` string, or one that
   needs a GPU, is still WEFT_ERROR_CONFIG. */
WEFT_API weft_status weft_space_create_lenient(const char *settings, weft_space **space);

/* A CUDA space on the caller's cudaStream_t, and on that stream's device. The stream must outlive
   the space. NULL is the legacy default stream of the current device. */
WEFT_API weft_status weft_space_create_on_stream(const char *settings, void *stream,
                                                 weft_space **space);

/* A space on the parent's queue, with the parent's settings but for those in the string. The
   environment is not read again. Either space may be destroyed first. */
WEFT_API weft_status weft_space_derive(weft_space *parent, const char *settings,
                                       weft_space **space);

/* Waits for the parent, and makes `count` spaces that can work at the same time. Parts of an OpenMP
   space divide its threads in proportion to `weights` (NULL for evenly), with at least one each;
   call each from a thread of your own, not from an OpenMP region. Parts of a CUDA space each have a
   stream on its device. Destroy each part; the parent stays usable. */
WEFT_API weft_status weft_space_split(weft_space *parent, int count, const int *weights,
                                      weft_space **parts);

/* Waits for the space's work and releases it; to learn whether that work failed, call weft_fence
   first. Its plans and allocations stay usable. No other thread may still be in a call on it. NULL
   is ignored. */
WEFT_API void weft_space_destroy(weft_space *space);

/* Returns when everything queued so far has finished. */
WEFT_API weft_status weft_fence(weft_space *space);

/* "serial", "openmp" or "cuda". Like the next three, it returns an empty or zero value for NULL. */
WEFT_API const char *weft_space_name(const weft_space *space);

/* Every setting in force, automatic ones resolved, as a string that weft_space_create accepts.
   It lives as long as the space. */
WEFT_API const char *weft_space_settings(const weft_space *space);

/* The most host threads that one call will use. */
WEFT_API int weft_space_num_threads(const weft_space *space);

/* The memory that the space computes on. Allocate there, and a program runs on any space. */
WEFT_API weft_memory weft_space_memory(const weft_space *space);

/* A CUDA space's cudaStream_t and device number; NULL and -1 for any other. */
WEFT_API void *weft_space_stream(const weft_space *space);
WEFT_API int weft_space_device(const weft_space *space);

/* Its GPU's name, for people to read; "" for any other space. It lives as long as the space. */
WEFT_API const char *weft_space_device_name(const weft_space *space);

/* The name of each space in this build, for index 0, 1, ...; NULL after the last. "cuda" is
   listed whether or not the machine has a GPU. */
WEFT_API const char *weft_built_space(int index);

#endif
