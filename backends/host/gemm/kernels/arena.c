#include "backends/host/gemm/kernels/arena.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

static char *arena;
static _Atomic int64_t used;

int64_t weft_arena_room(void) { return WEFT_ARENA_BYTES - used; }

/* perf looks for this file and no other. Another user may have put something in its place. */
static void tell_perf(const char *code, int64_t bytes, const char *name) {
  char path[32];
  snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
  const int file =
      open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
  if (file < 0) return;
  dprintf(file, "%" PRIxPTR " %" PRIx64 " %s\n", (uintptr_t)code, (uint64_t)bytes, name);
  close(file);
}

static weft_gemm_code give_up(void) {
  used = WEFT_ARENA_BYTES;
  return NULL;
}

weft_gemm_code weft_arena_install(const weft_generated *kernel, const char *name) {
  const int64_t page = sysconf(_SC_PAGESIZE), bytes = kernel->constant_bytes + kernel->code_bytes;
  const int64_t length = round_up(bytes, page), first = used;
  if (length > weft_arena_room()) return give_up();
  if (!arena)
    arena =
        mmap(NULL, WEFT_ARENA_BYTES, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (arena == MAP_FAILED) return give_up(); /* NOLINT(*int-to-ptr) */
  used += length;                            /* first, in case another thread forks */

  /* Kernels start at different places in their pages, so as not to share a few cache sets. */
  const int64_t places = (length - bytes) / WEFT_CACHE_LINE + 1;
  char *pages = arena + first, *start = pages + first / page * 11 % places * WEFT_CACHE_LINE;
  char *code = start + kernel->constant_bytes;
  if (mprotect(pages, (size_t)length, PROT_READ | PROT_WRITE) != 0) return give_up();
  memcpy(start, kernel->constants + WEFT_CONSTANT_BYTES - kernel->constant_bytes,
         (size_t)kernel->constant_bytes);
  memcpy(code, kernel->code, (size_t)kernel->code_bytes);
  __builtin___clear_cache(start, start + bytes);
  if (mprotect(pages, (size_t)length, PROT_READ | PROT_EXEC) != 0) return give_up();
  if (name) tell_perf(code, kernel->code_bytes, name);
  return (weft_gemm_code)(void *)code;
}
