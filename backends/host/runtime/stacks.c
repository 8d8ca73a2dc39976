#include "backends/host/runtime/stacks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "core/support.h"

enum {
  /* A guard is no smaller than the largest page, or than the longest step between a compiler's
     stack probes. It is no larger than a thread's usual stack: a guard of that size stops any frame
     without probes that an ordinary thread could run. */
  LEAST_GUARD = 64 << 10,
  MOST_GUARD = 8 << 20,
  GUARDS_IN_ADDRESS_SHARE = 16384, /* so that under a limit, the stacks themselves get most of it */
  MAPPINGS_PER_STACK = 2,          /* the stack and its guard */
  /* Beyond the first crew's, stacks may take 1/2 of the process's mappings and 1/4 of its address
     space. */
  MAPPING_SHARE = 2,
  ADDRESS_SHARE = 4
};

static _Atomic int64_t mapped_stacks; /* by all spaces together */
static int64_t most_mappings = 65530; /* Linux's default */

static void read_most_mappings(void) {
  char text[32];
  FILE *file = fopen("/proc/sys/vm/max_map_count", "re");
  if (!file) return;
  if (fgets(text, sizeof text, file)) most_mappings = strtoll(text, NULL, 10);
  fclose(file);
}

static int64_t address_share(void) {
  struct rlimit addresses = {RLIM_INFINITY, RLIM_INFINITY};
  getrlimit(RLIMIT_AS, &addresses);
  return (int64_t)(addresses.rlim_cur / ADDRESS_SHARE);
}

static int64_t most_stacks(const weft_stacks *stacks) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_most_mappings);
  return min_i64(most_mappings / MAPPING_SHARE / MAPPINGS_PER_STACK,
                 address_share() / (stacks->guard_bytes + stacks->bytes));
}

weft_stacks weft_stacks_of(int64_t bytes) {
  const int64_t guard = round_up(
      min_i64(max_i64(address_share() / GUARDS_IN_ADDRESS_SHARE, 1), MOST_GUARD), LEAST_GUARD);
  /* An odd number of pages apart, the stacks' tops spread over the sets of a TLB. */
  const int64_t page = sysconf(_SC_PAGESIZE);
  return (weft_stacks){.bytes = (round_up(guard + bytes, page) | page) - guard,
                       .guard_bytes = guard};
}

static bool add_stack(weft_stacks *stacks) {
  const size_t bytes = (size_t)stacks->bytes, all = bytes + (size_t)stacks->guard_bytes;
  char *guard =
      mmap(NULL, all, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (guard == MAP_FAILED) return false;
  char *lowest = guard + stacks->guard_bytes;
  if (mprotect(lowest, bytes, PROT_READ | PROT_WRITE) != 0) {
    munmap(guard, all);
    return false;
  }
  madvise(lowest, bytes, MADV_NOHUGEPAGE); /* or one byte could take 2 MiB */
  stacks->lowest[stacks->count++] = lowest;
  return true;
}

static void shrink(weft_stacks *stacks, int64_t count) {
  for (; stacks->count > count; mapped_stacks--)
    munmap(stacks->lowest[--stacks->count] - stacks->guard_bytes,
           (size_t)(stacks->guard_bytes + stacks->bytes));
}

/* Grows the set to `count` stacks, or returns false and leaves the set as it was. */
static bool add_crew(weft_stacks *stacks, int64_t count, bool is_first) {
  const int64_t before = stacks->count;
  if (mapped_stacks + count - before > most_stacks(stacks)) {
    if (!is_first) return false;
    stacks->is_past_share = true;
  }
  char **lowest = realloc(stacks->lowest, (size_t)count * sizeof *lowest);
  if (!lowest) return false;
  stacks->lowest = lowest;
  while (stacks->count < count && add_stack(stacks)) mapped_stacks++;
  if (stacks->count < count) shrink(stacks, before);
  return stacks->count == count;
}

int weft_stacks_grow(weft_stacks *stacks, int size, int crews) {
  int64_t served = min_i64(stacks->count / size, crews);
  while (served < crews && add_crew(stacks, (served + 1) * size, served == 0)) served++;
  return (int)served;
}

void weft_stacks_trim(weft_stacks *stacks) {
  if (stacks->is_past_share) weft_stacks_release(stacks);
}

void weft_stacks_release(weft_stacks *stacks) {
  shrink(stacks, 0);
  free(stacks->lowest);
  stacks->lowest = NULL;
  stacks->is_past_share = false;
}
