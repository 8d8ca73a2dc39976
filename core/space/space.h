/* The space handle, and what a back end must provide. */
#ifndef WEFT_CORE_SPACE_SPACE_H
#define WEFT_CORE_SPACE_SPACE_H

#include <stdatomic.h>
#include <weft/kernel/detail/abi.h>
#include <weft/space.h>

#include "core/space/settings.h"
#include "core/status.h"
#include "core/view/view.h"

/* Where a new space's queue comes from. All zero means a queue of its own. */
typedef struct {
  const weft_space *parent; /* it joins the parent's queue, and must keep that alive, */
  bool is_part;             /* or has its own, and the parent's threads from `first_thread` on */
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
  unsigned copyable;   /* bit m: a deep copy or a scalar may be */

  /* Sets space->state and space->abilities, and resolves the space's automatic settings. */
  weft_status (*open)(const char *operation, weft_space *space, const weft_origin *origin);
  void (*close)(weft_space *space);
  weft_status (*fence)(const char *operation, weft_space *space);
  /* The next three are NULL on the host. The first is for timing a call, and does nothing while the
     queue's work is being recorded in a graph. */
  weft_status (*fence_unless_captured)(const char *operation, weft_space *space);
  void *(*stream)(const weft_space *space);
  const char *(*device_name)(const weft_space *space);

  /* Zeroed memory, aligned to a cache line. It may be released after its space is closed, so
     `owner` carries what that needs. */
  weft_status (*allocate)(const char *operation, weft_space *space, const char *label,
                          weft_memory memory, int64_t bytes, void **data, void **owner);
  void (*release)(weft_memory memory, void *data, void *owner);

  /* Refuses a view whose data is not in the memory that it names. NULL where that is unknowable. */
  weft_status (*check_address)(const char *operation, const char *name, const weft_space *space,
                               const weft_view *v);
  /* Addresses for which its answer is the same as for `data`; perhaps none. */
  weft_span (*allocation_around)(const weft_space *space, const void *data);
  /* Marks as WEFT_HOST a pinned view that kernels cannot reach at its address, since a copy can
     still use it. NULL on the host. */
  weft_status (*mark_for_copy)(const char *operation, const weft_space *space, weft_view *v);

  /* A loan is for the work that is queued before it is given back. */
  weft_status (*borrow)(const char *operation, weft_space *space, int64_t bytes, weft_loan *loan);
  void (*give_back)(weft_space *space, weft_loan loan);

  /* A loop or league is not empty. A team size of 0 is left for the back end to set. */
  weft_status (*run_pass)(weft_space *space, const weft_kernel *kernel, const void *arguments,
                          weft_pass *pass);

  /* The views' types convert, and they have the same extents, none of them 0. */
  weft_status (*copy)(const char *operation, weft_space *space, const weft_view *dst,
                      const weft_view *src);

  /* Each family of operations describes its part in blas/<family>/backend.h. */
  const struct weft_gemm_backend *gemm;
  const struct weft_elementwise_backend *elementwise;
  const struct weft_vector_backend *vector;
  const struct weft_solve_backend *solve;
} weft_backend;

/* The units that a device has beside its FMAs. */
typedef struct {
  unsigned tensor_formats; /* bit f: tensor cores take weft_format f */
  weft_math tensor_math;   /* the model that they follow, if there is one */
} weft_abilities;

struct weft_space {
  const weft_backend *backend;
  void *state;
  bool has_plain_policy; /* the BLAS types go to FMAs as they are */
  unsigned watchers;     /* see watch.h */
  weft_abilities abilities;
  weft_settings settings;
  atomic_long references; /* the user's handle, and one for each plan */
  char settings_text[WEFT_SETTINGS_TEXT_SIZE];
};

/* The back ends of this build, ending in NULL. The last host one is the default. */
extern const weft_backend *const weft_backends[];

static inline const char *weft_space_kind_name(weft_space_kind kind) {
  return weft_setting_word(WEFT_KEY_SPACE, (int)kind);
}

static inline int weft_setting(const weft_space *space, weft_key key) {
  return space->settings.value[key];
}

/* Whether a view of this span has data, in one of the memories whose bit is set. */
weft_status weft_check_reach(const char *operation, const char *name, const weft_space *space,
                             const weft_view *v, weft_span span, unsigned memories);

void weft_space_retain(weft_space *space);
void weft_space_release(weft_space *space);

#endif
