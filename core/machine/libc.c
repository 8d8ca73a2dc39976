/* The machine as the C library sees it, for builds without hwloc. */
#include <sched.h>
#include <unistd.h>

#include "core/machine/machine.h"
#include "core/machine/ranks.h"

weft_caches weft_machine_caches(void) {
#ifdef _SC_LEVEL1_DCACHE_SIZE
  return (weft_caches){max_i64(sysconf(_SC_LEVEL1_DCACHE_SIZE), 0),
                       max_i64(sysconf(_SC_LEVEL2_CACHE_SIZE), 0),
                       max_i64(sysconf(_SC_LEVEL3_CACHE_SIZE), 0)};
#else
  return (weft_caches){0, 0, 0};
#endif
}

int weft_machine_cores(void) {
  cpu_set_t mask;
  const int online = (int)max_i64(sysconf(_SC_NPROCESSORS_ONLN), 1);
  return weft_share_of(sched_getaffinity(0, sizeof mask, &mask) == 0 ? CPU_COUNT(&mask) : online,
                       online)
      .cores;
}

weft_status weft_binding_create(const char *operation, weft_bind policy, int threads,
                                weft_binding **binding) {
  (void)threads;
  *binding = NULL;
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                   "bind (WEFT_BIND) is \"%s\", but this build of Weft has no hwloc; use \"none\" "
                   "and OMP_PROC_BIND, or rebuild with hwloc",
                   weft_setting_word(WEFT_KEY_BIND, (int)policy));
}

/* No binding can exist, so these two have nothing to do. */
void weft_binding_apply(weft_binding *binding, int thread) { (void)binding, (void)thread; }
void weft_binding_destroy(weft_binding *binding) { (void)binding; }
