/* The space handle, and what a back end must provide. */
#ifndef WEFT_CORE_SPACE_H
#define WEFT_CORE_SPACE_H

#include <stdatomic.h>
#include <weft/space.h>

#include "core/settings.h"
#include "core/status.h"

/* Arguments reach a back end already checked. A function that fails sets the message, under the
   name of the public `operation`, and must not have written to an operand. */
typedef struct {
  weft_space_kind kind;
  weft_memory memory;  /* where it computes */
  unsigned computable; /* bit m: operands may be in weft_memory m */
  unsigned copyable;   /* bit m: a deep copy or a scalar may be */

  /* Sets space->state, and resolves the automatic settings in space->settings. With a parent, the
     new space joins that one's queue, and must keep it alive. */
  weft_status (*open)(const char *operation, weft_space *space, const weft_space *parent);
  void (*close)(weft_space *space);
  weft_status (*fence)(const char *operation, weft_space *space);

  /* Zeroed memory, aligned to a cache line. It may be released after its space is closed. */
  weft_status (*allocate)(const char *operation, weft_space *space, const char *label,
                          weft_memory memory, int64_t bytes, void **data);
  void (*release)(weft_memory memory, void *data);

  /* The views have one type and the same extents, none of them 0. */
  weft_status (*copy)(const char *operation, weft_space *space, const weft_view *dst,
                      const weft_view *src);

  const struct weft_gemm_backend *gemm; /* see blas/gemm_backend.h */
} weft_backend;

struct weft_space {
  const weft_backend *backend;
  void *state;
  weft_settings settings;
  atomic_long references; /* the user's handle, and one for each plan */
  char settings_text[WEFT_SETTINGS_TEXT_SIZE];
};

/* The back ends of this build, ending in NULL. The last host one is the default. */
extern const weft_backend *const weft_backends[];

static inline int weft_setting(const weft_space *space, weft_key key) {
  return space->settings.value[key];
}

void weft_space_retain(weft_space *space);
void weft_space_release(weft_space *space);

#endif
