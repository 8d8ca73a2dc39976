/* What the serial and OpenMP spaces share: everything but starting threads. */
#ifndef WEFT_BACKENDS_HOST_RUNTIME_HOST_H
#define WEFT_BACKENDS_HOST_RUNTIME_HOST_H

#include "backends/host/isa/isa.h"
#include "backends/host/runtime/workspace.h"
#include "core/machine/machine.h"
#include "core/space/space.h"

typedef struct weft_host weft_host;
typedef void (*weft_host_task)(void *context, int part);

typedef struct {
  /* The most threads that a call of about this many cycles may use at this moment. 0 cycles stands
     for a user's kernel. */
  int (*limit)(const weft_host *host, double cycles);
  /* Equal to `for (part = 0; part < parts; part++) task(context, part);` but on threads, part p on
     thread p where it can be. `parts` is within the limit. Tasks never wait for each other.
     `are_even` says that the parts should take about equally long. */
  void (*run)(const weft_host *host, int parts, bool are_even, weft_host_task task, void *context);
} weft_threading;

/* About 5 us. With less work than this, even waking threads that are still spinning takes a large
   part of the gain. */
enum { WEFT_DEFAULT_GRAIN = 16000 };

struct weft_host {
  const weft_space *space;
  int threads;
  int first_place, places; /* the threads are those from `first_place` on, of `places` in all */
  double grain;            /* the least work, in cycles, that is worth waking a thread for */
  weft_caches caches;
  weft_isa_kernels isa;
  const weft_threading *threading; /* NULL where there is only one thread */
  weft_binding *binding;           /* may be NULL */
  weft_workspace_pool pool;
};

/* The space's num_threads must already be a number, not "auto". */
weft_status weft_host_open(const char *operation, weft_space *space, const weft_origin *origin,
                           const weft_threading *threading);

/* The threads to use for work of about this many cycles. */
static inline int weft_host_threads_for(const weft_host *host, double cycles) {
  if (cycles < 2 * host->grain) return 1;
  return cycles < host->threads * host->grain ? (int)(cycles / host->grain) : host->threads;
}

/* The threads to use at this moment, for work of about this many cycles that has at most `most`
   parts. */
static inline int weft_host_threads_now(const weft_host *host, double cycles, int64_t most) {
  const int64_t wanted = min_i64(weft_host_threads_for(host, cycles), most);
  return wanted == 1 ? 1 : (int)min_i64(wanted, host->threading->limit(host, cycles));
}

/* The threads to use for `count` of a kernel's indices, chunks or teams. If the kernel's cost is
   not known, it uses as many threads as there is work for. */
static inline int weft_host_threads_of(const weft_host *host, const weft_kernel *kernel,
                                       int64_t count) {
  if (kernel->cycles > 0) return weft_host_threads_now(host, kernel->cycles * (double)count, count);
  return count == 1 || host->threads == 1 ? 1
                                          : (int)min_i64(count, host->threading->limit(host, 0));
}

/* A program that was compiled with older headers has no entry for a newer instruction set. */
static inline weft_host_entry weft_host_entry_of(const weft_host *host, const weft_kernel *kernel) {
  const weft_host_entry entry = kernel->host[host->isa.variant];
  return entry ? entry : kernel->host[WEFT_HOST_BASELINE];
}

static inline void weft_host_run_parts(const weft_host *host, int parts, bool are_even,
                                       weft_host_task task, void *context) {
  if (parts == 1) {
    task(context, 0);
  } else {
    host->threading->run(host, parts, are_even, task, context);
  }
}

/* For the library's own work, which it deals evenly. */
static inline void weft_host_parallel(const weft_host *host, int parts, weft_host_task task,
                                      void *context) {
  weft_host_run_parts(host, parts, true, task, context);
}

weft_status weft_host_run_teams(weft_host *host, const weft_kernel *kernel, const void *arguments,
                                weft_pass *pass);

/* The rest of weft_backend. */
void weft_host_close(weft_space *space);
weft_status weft_host_fence(const char *operation, weft_space *space);
weft_status weft_host_allocate(const char *operation, weft_space *space, const char *label,
                               weft_memory memory, int64_t bytes, void **data, void **owner);
void weft_host_release(weft_memory memory, void *data, void *owner);
weft_status weft_host_borrow(const char *operation, weft_space *space, int64_t bytes,
                             weft_loan *loan);
void weft_host_give_back(weft_space *space, weft_loan loan);
weft_status weft_host_run_pass(weft_space *space, const weft_kernel *kernel, const void *arguments,
                               weft_pass *pass);
weft_status weft_host_copy(const char *operation, weft_space *space, const weft_view *dst,
                           const weft_view *src);
extern const struct weft_gemm_backend weft_host_gemm;
extern const weft_elementwise_backend weft_host_elementwise;
extern const weft_vector_backend weft_host_vector;
extern const weft_solve_backend weft_host_solve;
extern const struct weft_sparse_backend weft_host_sparse;

enum { WEFT_HOST_MEMORIES = 1 << WEFT_HOST | 1 << WEFT_PINNED | 1 << WEFT_MANAGED };

#define WEFT_HOST_BACKEND(space_kind, open_function)                                              \
  {                                                                                               \
    .kind = (space_kind), .memory = WEFT_HOST, .computable = WEFT_HOST_MEMORIES,                  \
    .copyable = WEFT_HOST_MEMORIES, .open = (open_function), .close = weft_host_close,            \
    .fence = weft_host_fence, .allocate = weft_host_allocate, .release = weft_host_release,       \
    .borrow = weft_host_borrow, .give_back = weft_host_give_back, .run_pass = weft_host_run_pass, \
    .copy = weft_host_copy, .gemm = &weft_host_gemm, .elementwise = &weft_host_elementwise,       \
    .vector = &weft_host_vector, .solve = &weft_host_solve, .sparse = &weft_host_sparse           \
  }

#endif
