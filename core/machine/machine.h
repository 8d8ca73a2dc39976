/* What the host has: cores, caches, a CPU quota, and places to bind threads to. hwloc.c finds the
   cores, caches and places in a build with hwloc, and libc.c in any other. */
#ifndef WEFT_CORE_MACHINE_MACHINE_H
#define WEFT_CORE_MACHINE_MACHINE_H

#include "core/space/settings.h"

/* Bytes of L1, L2 and L3 data cache that one core sees; 0 where a size is not known. */
typedef struct {
  int64_t level1, level2, level3;
} weft_caches;

weft_caches weft_machine_caches(void);

/* The cores in the calling thread's affinity mask, less other MPI ranks' shares; at least 1. */
int weft_machine_cores(void);

/* The CPUs' worth of time that the process's control groups allow, rounded up; 0 for no limit.
   `root` is put before the paths under /proc and /sys, and is "" except in tests. */
int weft_machine_quota(const char *root);

/* A core for each thread of a space. The cores are within the affinity mask of the thread that
   created the binding, and within its MPI rank's share of that mask. */
typedef struct weft_binding weft_binding;

weft_status weft_binding_create(const char *operation, weft_bind policy, int threads,
                                weft_binding **binding);

/* Moves the calling thread to the place of the space's thread number `thread`. It returns quickly
   if the thread is already there. */
void weft_binding_apply(weft_binding *binding, int thread);

/* Gives every thread that was moved its own mask again. NULL is ignored. */
void weft_binding_destroy(weft_binding *binding);

#endif
