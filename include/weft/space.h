/** @file
    Execution spaces.

    A space is an ordered queue with fixed settings. Any number of threads may use the same space at
    once, and they need no lock.

    Host spaces ("serial", "openmp") finish the work of each call before the call returns. Inside a
    caller's OpenMP parallel region, and in the child of a fork, they run on the calling thread
    alone.

    The "cuda" space queues each call on its stream. A call whose result is in WEFT_HOST memory
    waits for that result. Inputs in ordinary host memory are read before the call returns; all
    other memory must stay valid until a fence. A fault in queued work is reported by the next call
    that waits. */
#ifndef WEFT_SPACE_H
#define WEFT_SPACE_H

#include <weft/api.h>
#include <weft/status.h>
#include <weft/view.h>

/** An execution space. Release it with weft_space_destroy(). */
typedef struct weft_space weft_space;

/** Makes a space. `settings` is a list such as "openmp,num_threads=4"; its first word may be a bare
    space name. Each key has an environment variable too, such as WEFT_NUM_THREADS for num_threads.
    The string overrides the environment, and the environment overrides the default. NULL or ""
    takes every setting from the environment, and "env=0" ignores the environment.

    On failure `*space` is NULL.
    - WEFT_ERROR_CONFIG: an unknown key or value, or a bad KOKKOS_TOOLS_LIBS.
    - WEFT_ERROR_UNSUPPORTED: a space, instruction set or binding that this build or machine
      lacks. */
WEFT_API weft_status weft_space_create(const char *settings, weft_space **space);

/** Makes a host space even if the environment is bad. This is for code that has no way to report an
    error, such as libweft_cblas, which stands in for another library.

    If a variable has a bad value, or names an instruction set, binding or Kokkos tool that is not
    available, Weft prints one warning on stderr and uses the default. The space is "serial" if the
    settings ask for "serial", and otherwise "host". The `settings` string is not forgiven: it
    fails as in weft_space_create(), and with WEFT_ERROR_CONFIG if it needs a GPU. */
WEFT_API weft_status weft_space_create_lenient(const char *settings, weft_space **space);

/** Makes a CUDA space on the caller's cudaStream_t, and on that stream's device. The stream must
    outlive the space. A NULL stream means the legacy default stream of the current device. */
WEFT_API weft_status weft_space_create_on_stream(const char *settings, void *stream,
                                                 weft_space **space);

/** Makes a space that shares the parent's queue. The new space has the parent's settings, except
    for those that `settings` changes. The environment is not read again. Either space may be
    destroyed first. */
WEFT_API weft_status weft_space_derive(weft_space *parent, const char *settings,
                                       weft_space **space);

/** Waits for the parent's work, and makes `count` spaces that can work at the same time.

    The parts of an OpenMP space divide the parent's threads in proportion to `weights`, or evenly
    if `weights` is NULL. Every part gets at least one thread. Call each part from a thread of your
    own, not from an OpenMP region. Each part of a CUDA space has its own stream on the parent's
    device.

    The caller must destroy each part. The parent stays usable. */
WEFT_API weft_status weft_space_split(weft_space *parent, int count, const int *weights,
                                      weft_space **parts);

/** Waits for the space's work and releases the space. To learn whether the work failed, call
    weft_fence() first. The space's plans and allocations stay usable. No other thread may still be
    in a call on the space. NULL is ignored. */
WEFT_API void weft_space_destroy(weft_space *space);

/** Returns when everything queued so far has finished. */
WEFT_API weft_status weft_fence(weft_space *space);

/** The space's name: "serial", "openmp" or "cuda". Returns "" for NULL. */
WEFT_API const char *weft_space_name(const weft_space *space);

/** Every setting in force, as a string that weft_space_create() accepts. An automatic setting shows
    the value that was chosen. The string lives as long as the space. Returns "" for NULL. */
WEFT_API const char *weft_space_settings(const weft_space *space);

/** The most host threads that one call will use. Returns 0 for NULL. */
WEFT_API int weft_space_num_threads(const weft_space *space);

/** The kind of memory that the space computes on. A program that allocates its operands there runs
    on any space. Returns WEFT_HOST for NULL. */
WEFT_API weft_memory weft_space_memory(const weft_space *space);

/** A CUDA space's cudaStream_t, or NULL for any other space. */
WEFT_API void *weft_space_stream(const weft_space *space);

/** A CUDA space's device number, or -1 for any other space. */
WEFT_API int weft_space_device(const weft_space *space);

/** The name of a CUDA space's GPU, for people to read, or "" for any other space. The string lives
    as long as the space. */
WEFT_API const char *weft_space_device_name(const weft_space *space);

/** The name of each space in this build, for index 0, 1, ...; NULL after the last. "cuda" is listed
    whether or not the machine has a GPU. */
WEFT_API const char *weft_built_space(int index);

#endif
