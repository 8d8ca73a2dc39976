/* The space handle, and what a back end must provide. */
#ifndef WEFT_CORE_SPACE_SPACE_H
#define WEFT_CORE_SPACE_SPACE_H

#include <stdatomic.h>
#include <weft/kernel/detail/abi.h>
#include <weft/space.h>

#include "core/space/direct.h"
#include "core/space/settings.h"
#include "core/status.h"
#include "core/view/view.h"

/* Where a new space's queue comes from. All zero means a queue of its own. A space with a `parent`
   joins the parent's queue, and must keep that queue alive. But if it `is_part`, it has a queue of
   its own, and the parent's threads from `first_thread` on. */
typedef struct {
  const weft_space *parent;
  bool is_part;
  int first_thread;
  bool on_stream;
  void *stream;
} weft_origin;

/* Workspace, in the memory where the space computes. */
typedef struct weft_loan {
  char *memory;
  void *ticket;
} weft_loan;

/* Arguments reach a back end already checked. A function that fails sets the message, under the
   name of the public `operation`, and must not have written to an operand. */
typedef struct {
  weft_space_kind kind;
  weft_memory memory;  /* where it computes */
  unsigned computable; /* bit m: operands may be in weft_memory m */
  unsigned copyable;   /* bit m: a deep copy's views, or a scalar, may be in weft_memory m */

  /* Sets space->state, space->direct and space->abilities, and resolves the space's automatic
   * settings. */
  weft_status (*open)(const char *operation, weft_space *space, const weft_origin *origin);
  void (*close)(weft_space *space);
  weft_status (*fence)(const char *operation, weft_space *space);
  /* The next four are NULL on the host. drain waits, and leaves any error for the next fence.
     fence_unless_captured is for timing a call, and does nothing while the queue's work is being
     recorded in a graph. */
  void (*drain)(weft_space *space);
  weft_status (*fence_unless_captured)(const char *operation, weft_space *space);
  void *(*stream)(const weft_space *space);
  const char *(*device_name)(const weft_space *space);

  /* For a call of many steps, which would each switch to the device's context and back. NULL on the
     host. `leave` takes what `enter` returned. */
  void *(*enter)(const weft_space *space);
  void (*leave)(void *callers);

  /* Events, which the host has no need of. `mark` is a back end's own event. await_event makes the
     space's later work wait, or the calling thread if `space` is NULL. */
  weft_status (*record_event)(const char *operation, weft_space *space, void **mark);
  weft_status (*await_event)(const char *operation, weft_space *space, void *mark);
  weft_status (*query_event)(const char *operation, void *mark, int *is_done);
  void (*destroy_event)(void *mark);

  /* Allocates zeroed memory, aligned to a cache line. The memory may be released after its space is
     closed, so `owner` carries whatever `release` needs. */
  weft_status (*allocate)(const char *operation, weft_space *space, const char *label,
                          weft_memory memory, int64_t bytes, void **data, void **owner);
  void (*release)(weft_memory memory, void *data, void *owner);

  /* Refuses a view whose data is not in the memory that the view names. NULL if the back end cannot
     tell. */
  weft_status (*check_address)(const char *operation, const char *name, const weft_space *space,
                               const weft_view *v);
  /* Finds whether an address is in device memory, which the host cannot read. It needs `enter`. */
  weft_status (*is_on_device)(const char *operation, const weft_space *space, const void *data,
                              bool *answer);
  /* A range of addresses for which check_address answers as it does for `data`. It may be empty. */
  weft_span (*allocation_around)(const void *data);
  /* If kernels cannot reach a pinned view at its address, marks the view WEFT_HOST, since a copy
     can still use it as ordinary memory. NULL on the host. */
  weft_status (*mark_for_copy)(const char *operation, const weft_space *space, weft_view *v);

  /* Lends workspace, for use by the work that is queued before the loan is given back. The same
     thread gives it back, before the public call returns. */
  weft_status (*borrow)(const char *operation, weft_space *space, int64_t bytes, weft_loan *loan);
  void (*give_back)(weft_space *space, weft_loan loan);

  /* Runs one pass. A loop or league is never empty. If the team size is 0, the back end sets it. */
  weft_status (*run_pass)(weft_space *space, const weft_kernel *kernel, const void *arguments,
                          weft_pass *pass);

  /* src's type can be converted to dst's, and the views have the same extents, none of them 0. */
  weft_status (*copy)(const char *operation, weft_space *space, const weft_view *dst,
                      const weft_view *src);

  /* Each family of operations describes its part in blas/<family>/backend.h. */
  const struct weft_gemm_backend *gemm;
  const struct weft_elementwise_backend *elementwise;
  const struct weft_vector_backend *vector;
  const struct weft_solve_backend *solve;
  const struct weft_sparse_backend *sparse;
} weft_backend;

/* The units that a device has beside its FMAs. */
typedef struct {
  unsigned tensor_formats; /* bit f: tensor cores take weft_format f */
  weft_math tensor_math;   /* the software model that has their bits, if there is one */
} weft_abilities;

struct weft_space {
  const weft_backend *backend;
  void *state;
  unsigned watchers; /* see core/profiling/watch.h */
  weft_direct direct;
  int (*most_threads)(double cycles); /* NULL but for libweft_cblas's space */
  weft_abilities abilities;
  weft_settings settings;
  _Atomic(struct weft_gemm_memory *) gemm_memories; /* see blas/gemm/shortcuts.h; from the heap */
  atomic_long references;                           /* the user's handle, and one for each plan */
  char settings_text[WEFT_SETTINGS_TEXT_SIZE];
};

/* The back ends of this build, ending in NULL. The last host back end is the default. */
extern const weft_backend *const weft_backends[];

static inline const char *weft_space_kind_name(weft_space_kind kind) {
  return weft_setting_word(WEFT_KEY_SPACE, (int)kind);
}

static inline int weft_setting(const weft_space *space, weft_key key) {
  return space->settings.value[key];
}

/* Refuses a view that the space cannot reach: its memory's bit is not set in `memories`, its data
   is NULL though `span` is not empty, or its address is not in the memory that it names. */
weft_status weft_check_reach(const char *operation, const char *name, const weft_space *space,
                             const weft_view *v, weft_span span, unsigned memories);

void weft_space_retain(weft_space *space);
void weft_space_release(weft_space *space);

#endif
