/* What running a grouped batch (grouped.c) and sharing it out (grouped_share.c) have in common. */
#ifndef WEFT_BACKENDS_HOST_GEMM_GROUPED_H
#define WEFT_BACKENDS_HOST_GEMM_GROUPED_H

#include "backends/host/gemm/method.h"

enum {
  ENTRY_CYCLES = 40, /* to find an entry's matrices and call its kernel */
  TALL = 8 /* rows to a column from which a C is shared by rows, at the risk of sharing lines */
};

typedef struct {
  double cycles; /* of one entry */
  weft_gemm_method method;
} planned_group;

typedef struct {
  weft_host *host;
  const weft_gemm_member *members;
  int64_t member_count;
  double cycles;
  bool streaming;
  int threads;
  int64_t workspace_bytes; /* for each thread, in whole cache lines */
  planned_group groups[];
} grouped_plan;

/* Where a thread's share begins: at this line (row or column) of the chain at this position. */
typedef struct {
  int64_t position, line;
} boundary;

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

static inline bool is_cut_by_rows(const weft_gemm_shape *shape) {
  return shape->m.extent / TALL > shape->n.extent;
}

#endif
