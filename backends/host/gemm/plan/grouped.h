/* What running a grouped batch (grouped.c) and sharing it out (grouped_share.c) have in common. */
#ifndef WEFT_BACKENDS_HOST_GEMM_PLAN_GROUPED_H
#define WEFT_BACKENDS_HOST_GEMM_PLAN_GROUPED_H

#include "backends/host/gemm/plan/choose.h"

enum {
  ENTRY_CYCLES = 20, /* to find an entry's matrices and call its kernel */
  TALL = 8 /* rows to a column from which a C is shared by rows, at the risk of sharing lines */
};

typedef struct {
  _Atomic(weft_gemm_code) shortcuts[WEFT_GEMM_UPDATES]; /* by pointers, for any count */
  int64_t end; /* of its entries. With the next, it spares a shortcut from reading the member. */
  bool swapped;
  double cycles; /* of one entry */
  weft_gemm_method method;
} planned_group;

typedef struct {
  weft_host *host;
  const weft_gemm_member *members;
  int64_t member_count;
  double cycles;
  int64_t entry_count;
  int threads;
  int64_t workspace_bytes; /* for each thread, in whole cache lines */
  planned_group groups[];
} grouped_plan;

/* Where a thread's share begins: at this line (row or column) of the chain at this position. */
typedef struct {
  int64_t position, line;
} boundary;

/* The grouped half of weft_host_gemm. */
weft_status weft_host_plan_grouped(const char *operation, weft_space *space, int64_t member_count,
                                   const weft_gemm_member *members, bool once, void **state);
weft_status weft_host_run_grouped(const char *operation, void *state, const weft_gemm_list *list);
void weft_host_describe_grouped(const void *state, int64_t member,
                                const weft_gemm_operands *scalars, weft_gemm_info *info);

/* Sets `threads + 1` boundaries. */
void weft_host_share_grouped(const grouped_plan *plan, const weft_gemm_list *list, int threads,
                             boundary *boundaries);

static inline int64_t chain_end(const weft_gemm_list *list, int64_t position) {
  const void *c = list->c[weft_gemm_entry_at(list, position)];
  do {
    position++;
  } while (position < list->length && list->c[weft_gemm_entry_at(list, position)] == c);
  return position;
}

/* The first position from `begin` that is not this member's, or `end`. */
static inline int64_t stretch_end(const weft_gemm_list *list, const weft_gemm_member *member,
                                  int64_t begin, int64_t end) {
  if (!list->order) return min_i64(member->first + member->count, end);
  while (begin < end &&
         (uint64_t)(list->order[begin].entry - member->first) < (uint64_t)member->count)
    begin++;
  return begin;
}

static inline bool is_cut_by_rows(const weft_gemm_shape *shape) {
  return shape->m.extent / TALL > shape->n.extent;
}

#endif
