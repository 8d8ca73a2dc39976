/* The plan handle, which strided and grouped batches share. */
#ifndef WEFT_BLAS_GEMM_PLAN_H
#define WEFT_BLAS_GEMM_PLAN_H

#include "blas/gemm/shortcuts.h"
#include "core/profiling/watch.h"

/* A plan's record of one group's views, and of what checking them found. The views' data pointers
   are not used. */
typedef struct {
  weft_gemm_spans spans;
  const weft_view *a, *b, *c;
  weft_footprint written; /* C's footprint; set only in a group that is not empty */
} weft_gemm_signature;

struct weft_gemm_plan {
  weft_gemm_shortcut shortcut; /* strided plans only */
  weft_space *space;
  const weft_gemm_backend *backend;
  void *state;
  bool grouped;
  int64_t group_count;
  weft_gemm_member *members;           /* one a group; a strided plan has a single member */
  weft_gemm_batch batch;               /* strided plans only */
  int64_t entry_count;                 /* grouped plans only, like the next */
  struct weft_gemm_last_run *last_run; /* see order.h; from the heap, or NULL */
  weft_view *views; /* copies, three a group; NULL if the caller's views outlive the plan */
  weft_gemm_signature signatures[]; /* one a group */
};

/* Allocates a plan with room for its groups. weft_gemm_plan_destroy() accepts the plan however
   little of it has been filled in. */
weft_status weft_gemm_plan_allocate(const char *operation, weft_space *space, int64_t group_count,
                                    bool keeps_views, weft_gemm_plan **plan);

/* Checks the views, and fills in the group's signature and member. */
weft_status weft_gemm_plan_add(const char *operation, weft_gemm_plan *plan, int64_t group,
                               const weft_gemm_views *views, weft_gemm_batch *batch);

/* weft_gemm_plan_info(), for a valid group and these scalars. */
void weft_gemm_describe(const weft_gemm_plan *plan, int64_t group, const weft_scalar *alpha,
                        const weft_scalar *beta, weft_gemm_info *info);

/* Ends the watch on a run, and logs the run. There are scalars for each group. */
WEFT_COLD weft_status weft_gemm_end_watch(const weft_gemm_plan *plan, weft_watch *watch,
                                          const weft_scalar *alpha, const weft_scalar *beta,
                                          weft_status status);

#endif
