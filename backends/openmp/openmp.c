/* The OpenMP space: the host back end on OpenMP's threads. */
#include <omp.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "backends/host/runtime/host.h"
#include "backends/openmp/ledger.h"
#include "core/clock.h"
#include "core/float_state.h"

/* A forked child inherits libgomp's record of its threads but not the threads, and would wait for
   them for ever. So a child runs on one thread. The threads may be the program's own, and the fork
   may have come before Weft was loaded. */
static bool forked;
static void note_fork(void) { forked = true; }

/* Whether this process was forked and has not called exec: Linux's flag PF_FORKNOEXEC, in the ninth
   field of /proc/self/stat. */
static bool loaded_into_a_fork(void) {
  enum { FLAGS_FIELD = 9, FORKED_WITHOUT_EXEC = 0x40 };
  char line[256] = "";
  FILE *file = fopen("/proc/self/stat", "re");
  if (!file) return false;
  const char *at = fgets(line, sizeof line, file) ? strrchr(line, ')') : NULL; /* ends field 2 */
  fclose(file);
  for (int field = 2; at && field < FLAGS_FIELD; field++) at = strchr(at + 1, ' ');
  return at && strtoul(at, NULL, 10) & FORKED_WITHOUT_EXEC;
}

__attribute__((constructor)) static void watch_for_fork(void) {
  forked = loaded_into_a_fork();
  pthread_atfork(NULL, NULL, note_fork);
}

/* All spaces share the runtime's threads, and so share a ledger. A space with less than the default
   grain has been asked for threads whatever they cost, and takes no part. */
static weft_ledger ledger;
static bool keeps_ledger(const weft_host *host) { return host->grain >= WEFT_DEFAULT_GRAIN; }

static int fixed_limit(const weft_host *host, double cycles) {
  enum { CYCLES_PER_NANOSECOND = 3 };
  if (forked || omp_in_parallel()) return 1;
  const bool rests =
      cycles > 0 && keeps_ledger(host) &&
      !weft_ledger_allows(&ledger, cycles / CYCLES_PER_NANOSECOND, weft_nanoseconds());
  return rests ? 1 : host->threads;
}

/* Programs throttle a BLAS by omp_set_num_threads() at any time. */
static int automatic_limit(const weft_host *host, double cycles) {
  const int64_t most = min_i64(fixed_limit(host, cycles), omp_get_max_threads());
  return (int)(most > 1 && host->space->most_threads
                   ? min_i64(most, host->space->most_threads(cycles))
                   : most);
}

/* OMP_STACKSIZE is a number of KiB, or of the unit whose letter follows. */
static size_t thread_stack_bytes(void) {
  size_t bytes = 0;
  const char *setting = getenv("OMP_STACKSIZE");
  if (setting) {
    char *unit = NULL;
    bytes = strtoul(setting, &unit, 10);
    const char letter = (char)(unit[strspn(unit, " \t")] | ' ');
    bytes <<= letter == 'b' ? 0 : letter == 'm' ? 20 : letter == 'g' ? 30 : 10;
  }
  pthread_attr_t defaults;
  if (bytes == 0 && pthread_attr_init(&defaults) == 0) {
    pthread_attr_getstacksize(&defaults, &bytes);
    pthread_attr_destroy(&defaults);
  }
  return bytes;
}

/* Whether there is memory for a parallel region of this many threads. An OpenMP runtime ends the
   process if it cannot allocate a region or map a new thread's stack. The runtime keeps the threads
   of the caller's last region, so only a region of another size needs checking. */
static bool has_room_for(int threads) {
  enum { RECORD_BYTES = 4096 }; /* more than a runtime allocates for each thread */
  static _Thread_local int last = 1;
  if (threads == last) return true;
  void *volatile records = malloc((size_t)threads * RECORD_BYTES);
  if (!records) return false;
  free(records);
  if (threads > last) {
    const size_t bytes = (size_t)(threads - last + 1) * thread_stack_bytes(); /* one to spare */
    void *room = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (room == MAP_FAILED) return false;
    munmap(room, bytes);
  }
  last = threads;
  return true;
}

/* Starting a thread is slow, but happens only once. */
static bool starts_threads(int threads) {
  static _Thread_local int most = 1;
  if (threads <= most) return false;
  most = threads;
  return true;
}

static void run_on_threads(const weft_host *host, int parts, bool are_even, weft_host_task task,
                           void *context) {
  if (!has_room_for(parts)) {
    for (int part = 0; part < parts; part++) task(context, part);
    return;
  }
  float_state callers;
  get_float_state(&callers);
  const int known_flags = float_flags();
  atomic_int new_flags = 0;
  /* Two threads time their shares. The quicker has probably not been interrupted. */
  const bool is_timed = !starts_threads(parts) && are_even && keeps_ledger(host);
  const int64_t start = is_timed ? weft_nanoseconds() : 0;
  int64_t all_shares[2] = {INT64_MAX, INT64_MAX};
#pragma omp parallel num_threads(parts) firstprivate(callers, known_flags, is_timed)
  {
    __builtin_prefetch(context); /* fetch it from the caller's cache during the setup below */
    /* Thread 0 is the caller, whose affinity and floating-point state stay its own. */
    const int thread = omp_get_thread_num(), granted = omp_get_num_threads();
    float_state own = callers;
    if (thread > 0) {
      if (host->binding) weft_binding_apply(host->binding, host->first_place + thread);
      get_float_state(&own);
      set_float_state(&callers);
    }
    const int64_t begun = is_timed && thread < 2 ? weft_nanoseconds() : 0;
    for (int part = thread; part < parts; part += granted) task(context, part);
    if (is_timed && thread < 2) all_shares[thread] = granted * (weft_nanoseconds() - begun);
    if (thread > 0) {
      const int raised = float_flags() & ~known_flags;
      if (raised) atomic_fetch_or(&new_flags, raised);
      set_float_state(&own);
    }
  }
  add_float_flags(atomic_load(&new_flags));
  if (!is_timed) return;
  const int64_t end = weft_nanoseconds();
  weft_ledger_enter(&ledger, min_i64(all_shares[0], all_shares[1]) - (end - start), end);
}

static bool openmp_binds(void) { return omp_get_proc_bind() != omp_proc_bind_false; }

/* Whether the program chose a number of threads. OpenMP cannot be asked whether
   omp_set_num_threads() was called, but by default it wants a thread for each CPU that the process
   started with. */
static bool thread_count_was_given(void) {
  const char *variable = getenv("OMP_NUM_THREADS");
  const int wanted = omp_get_max_threads();
  return (variable && strtol(variable, NULL, 10) == wanted) || wanted < omp_get_num_procs() ||
         wanted > sysconf(_SC_NPROCESSORS_ONLN);
}

static int default_thread_count(void) {
  if (thread_count_was_given()) return omp_get_max_threads();
  /* When OpenMP binds, it has already cut this thread's mask to its first place. */
  const int places = openmp_binds() ? omp_get_num_places() : 0;
  const int cores = places > 0 ? places : weft_machine_cores();
  const int quota = weft_machine_quota("");
  return quota > 0 && quota < cores ? quota : cores;
}

static weft_status open_openmp(const char *operation, weft_space *space,
                               const weft_origin *origin) {
  int *value = space->settings.value;
  static const weft_threading fixed = {fixed_limit, run_on_threads},
                              automatic = {automatic_limit, run_on_threads};
  const bool given = value[WEFT_KEY_NUM_THREADS] != 0;
  const int threads = given ? value[WEFT_KEY_NUM_THREADS] : default_thread_count();
  /* A derived space inherits a number of threads. If the parent's number was automatic, the derived
     space's stays automatic. */
  const weft_host *inherited = origin->parent && !origin->is_part ? origin->parent->state : NULL;
  const weft_threading *threading = given ? &fixed : &automatic;
  if (inherited && inherited->threads == threads) threading = inherited->threading;
  value[WEFT_KEY_NUM_THREADS] =
      (int)min_i64(min_i64(threads, WEFT_MOST_THREADS), omp_get_thread_limit());
  if (openmp_binds()) value[WEFT_KEY_BIND] = WEFT_BIND_NONE;
  return weft_host_open(operation, space, origin, threading);
}

const weft_backend weft_openmp_backend = WEFT_HOST_BACKEND(WEFT_SPACE_OPENMP, open_openmp);
