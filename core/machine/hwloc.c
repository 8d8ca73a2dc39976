/* The machine as hwloc sees it. */
#include <hwloc.h>
#include <hwloc/linux.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/heap.h"
#include "core/machine/machine.h"
#include "core/machine/ranks.h"

static hwloc_topology_t loaded; /* NULL if hwloc could not load it */

static void load_topology(void) {
  hwloc_topology_t machine;
  if (hwloc_topology_init(&machine) != 0) return;
  /* hwloc's x86 component would move the calling thread from core to core. The flag that forbids
     such moves would serve as well, but needs hwloc 2.5. */
  hwloc_topology_set_components(machine, HWLOC_TOPOLOGY_COMPONENTS_FLAG_BLACKLIST, "x86");
  if (hwloc_topology_load(machine) == 0) {
    loaded = machine;
  } else {
    hwloc_topology_destroy(machine);
  }
}

static hwloc_topology_t topology(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, load_topology);
  return loaded;
}

/* The priority runs this after a statically linked program's own destructors. */
__attribute__((destructor(101))) static void unload_topology(void) {
  if (loaded) hwloc_topology_destroy(loaded);
  loaded = NULL;
}

static int64_t cache_size(hwloc_obj_type_t level) {
  hwloc_obj_t cache = topology() ? hwloc_get_obj_by_type(topology(), level, 0) : NULL;
  return cache ? (int64_t)cache->attr->cache.size : 0;
}

weft_caches weft_machine_caches(void) {
  return (weft_caches){cache_size(HWLOC_OBJ_L1CACHE), cache_size(HWLOC_OBJ_L2CACHE),
                       cache_size(HWLOC_OBJ_L3CACHE)};
}

/* Returns the calling thread's affinity mask, which the caller frees, or NULL on failure. */
static hwloc_bitmap_t own_mask(void) {
  hwloc_bitmap_t mask = topology() ? hwloc_bitmap_alloc() : NULL;
  if (mask && hwloc_get_cpubind(topology(), mask, HWLOC_CPUBIND_THREAD) == 0) return mask;
  hwloc_bitmap_free(mask);
  return NULL;
}

static hwloc_obj_t next_core(hwloc_const_bitmap_t mask, hwloc_obj_t core) {
  const int depth = hwloc_get_type_or_below_depth(topology(), HWLOC_OBJ_CORE);
  return hwloc_get_next_obj_covering_cpuset_by_depth(topology(), mask, depth, core);
}

static int count_cores(hwloc_const_bitmap_t mask) {
  int count = 0;
  for (hwloc_obj_t core = next_core(mask, NULL); core; core = next_core(mask, core)) count++;
  return count;
}

static weft_rank_share share_of(hwloc_const_bitmap_t mask) {
  return weft_share_of((int)max_i64(count_cores(mask), 1),
                       count_cores(hwloc_topology_get_allowed_cpuset(topology())));
}

int weft_machine_cores(void) {
  hwloc_bitmap_t mask = own_mask();
  const int count = mask ? share_of(mask).cores : 1;
  hwloc_bitmap_free(mask);
  return count;
}

struct weft_binding {
  hwloc_bitmap_t mask;
  unsigned long serial;
  int threads;
  hwloc_bitmap_t places[];
};

/* Spaces share OpenMP's threads, so the list of moved threads belongs to the process. Destroying
   any binding gives every moved thread its first mask back. A thread that another binding still
   uses sees `binding_events` change, and moves again. */
typedef struct moved_thread {
  struct moved_thread *next;
  pid_t id;
  hwloc_bitmap_t home;
} moved_thread;

static moved_thread *moved;
static atomic_ulong binding_events;
static pthread_mutex_t moved_lock = PTHREAD_MUTEX_INITIALIZER;

static void lock_moved(void) { pthread_mutex_lock(&moved_lock); }
static void unlock_moved(void) { pthread_mutex_unlock(&moved_lock); }

__attribute__((constructor)) static void keep_record_usable_after_fork(void) {
  pthread_atfork(lock_moved, unlock_moved, unlock_moved);
}

static bool choose_places(weft_binding *binding, weft_bind policy) {
  const weft_rank_share share = share_of(binding->mask);
  const int cores = share.cores;
  hwloc_obj_t core = next_core(binding->mask, NULL);
  if (!core) return false;
  for (int skipped = 0; skipped < share.index * cores; skipped++)
    core = next_core(binding->mask, core);
  const bool spaced = policy == WEFT_BIND_SPREAD || binding->threads > cores;
  for (int t = 0, index = 0; t < binding->threads; t++) {
    for (; index < (spaced ? t * cores / binding->threads : t); index++) {
      core = next_core(binding->mask, core);
    }
    binding->places[t] = hwloc_bitmap_alloc();
    /* Ranks that share a socket would all choose its first cores, so their threads are left free to
       run anywhere in the mask. */
    if (!binding->places[t] ||
        hwloc_bitmap_and(binding->places[t], share.index < 0 ? binding->mask : core->cpuset,
                         binding->mask)) {
      return false;
    }
  }
  return true;
}

weft_status weft_binding_create(const char *operation, weft_bind policy, int threads,
                                weft_binding **binding) {
  weft_binding *made = weft_heap_allocate(operation, "thread places", 1,
                                          sizeof *made + (size_t)threads * sizeof(hwloc_bitmap_t));
  if (!made) return WEFT_ERROR_MEMORY;
  *made = (weft_binding){.mask = own_mask(), .serial = ++binding_events, .threads = threads};
  for (int t = 0; t < threads; t++) made->places[t] = NULL;
  if (!made->mask || !choose_places(made, policy)) {
    weft_binding_destroy(made);
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, operation,
                     "bind (WEFT_BIND) is \"%s\", but hwloc cannot read this thread's cores; use "
                     "\"none\"",
                     weft_setting_word(WEFT_KEY_BIND, (int)policy));
  }
  *binding = made;
  return WEFT_OK;
}

/* Records the calling thread's own mask, unless it has been moved already. */
static bool remember_home(void) {
  const pid_t id = (pid_t)syscall(SYS_gettid);
  for (const moved_thread *thread = moved; thread; thread = thread->next) {
    if (thread->id == id) return true;
  }
  hwloc_bitmap_t home = own_mask();
  moved_thread *thread = home ? malloc(sizeof *thread) : NULL;
  if (!thread) {
    hwloc_bitmap_free(home);
    return false;
  }
  *thread = (moved_thread){moved, id, home};
  moved = thread;
  return true;
}

void weft_binding_apply(weft_binding *binding, int thread) {
  static _Thread_local struct {
    unsigned long serial, events;
    int thread;
  } last;
  if (last.serial == binding->serial && last.events == binding_events && last.thread == thread)
    return;
  lock_moved();
  if (remember_home()) hwloc_set_cpubind(topology(), binding->places[thread], HWLOC_CPUBIND_THREAD);
  last.serial = binding->serial;
  last.events = binding_events;
  last.thread = thread;
  unlock_moved();
}

static void send_threads_home(void) {
  lock_moved();
  while (moved) {
    moved_thread *thread = moved;
    /* Signal 0 asks whether the thread is still in this process: the thread may have ended, or this
       process may be a forked child. */
    if (topology() && syscall(SYS_tgkill, getpid(), thread->id, 0) == 0) {
      hwloc_linux_set_tid_cpubind(topology(), thread->id, thread->home);
    }
    moved = thread->next;
    hwloc_bitmap_free(thread->home);
    free(thread);
  }
  binding_events++;
  unlock_moved();
}

void weft_binding_destroy(weft_binding *binding) {
  if (!binding) return;
  send_threads_home();
  for (int t = 0; t < binding->threads; t++) hwloc_bitmap_free(binding->places[t]);
  hwloc_bitmap_free(binding->mask);
  free(binding);
}
