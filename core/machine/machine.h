/* What the host has: cores, caches, a CPU quota, and places to bind threads to. hwloc supplies it
   where it is built in (machine_hwloc.c), and the C library otherwise (machine_libc.c). */
#ifndef WEFT_CORE_MACHINE_MACHINE_H
#define WEFT_CORE_MACHINE_MACHINE_H

#include "core/space/settings.h"

/* Bytes of data cache that one core sees at each level; 0 where that is not known. */
typedef struct {
  int64_t level1, level2, level3;
} weft_caches;

weft_caches weft_machine_caches(void);

/* The cores in the calling thread's affinity mask, less other MPI ranks' shares; at least 1. */
int weft_machine_cores(void);

/* The CPUs' worth of time that the process's control groups allow, rounded up; 0 for no limit.
   `root` is put before the paths under /proc and /sys, and is "" but in tests. */
int weft_machine_quota(const char *root);

/* A core for each thread of a space, inside the mask of the thread that made it, and its rank's
   share. */
typedef struct weft_binding weft_binding;

weft_status weft_binding_create(const char *operation, weft_bind policy, int threads,
                                weft_binding **binding);

/* Moves the calling thread to the place of the space's thread number `thread`. Quick if it is
 * already there. */
void weft_binding_apply(weft_binding *binding, int thread);

/* Gives every thread that was moved its own mask again. NULL is ignored. */
void weft_binding_destroy(weft_binding *binding);

#endif
