/* A grouped batch on the GPU.

   A tile holds several matrices of one member, unless some of the member's entries share a C. Such
   a chain's entries run in turn in the same blocks, with C staying in shared memory.

   A large member has a launch of its own, as a strided batch does. The other members' jobs and
   segments go to the device in a table, and each kernel that they need is one launch. The rare
   chain whose entries need different blocks takes launches of its own. The table holds the jobs,
   the caller's three arrays unless those are on the device already, and then the segments. */
#ifndef WEFT_BACKENDS_CUDA_GEMM_GROUPED_H
#define WEFT_BACKENDS_CUDA_GEMM_GROUPED_H

#include "backends/cuda/gemm/race.h"
#include "backends/cuda/gemm/table.h"

typedef struct {
  weft_cuda_method method;
  weft_cuda_race *race; /* for a launch of its own */
  /* A chained member's entries are a segment each. So are those that cuBLAS can take only one by
   * one. */
  bool is_chained, will_be_chained;
  bool entries_suit_cublas; /* each is large enough for a call of its own */
  bool is_aligned;          /* its pointers in the table suit cuBLAS */
  bool by_cublas;           /* whether cuBLAS took its last run, or is expected to take the first */
} weft_cuda_member;

typedef struct {
  weft_cuda_destructor destroy;
  const weft_space *space;
  weft_cuda_queue *queue;
  bool once;
  int64_t member_count, entry_count;
  int64_t busy_count; /* of members that are not empty */
  const weft_gemm_member *members;
  weft_cuda_member *states; /* one a member */
  int kernel_count;
  weft_cuda_kernel kernels[WEFT_CUDA_MOST_LOADED];
  pthread_mutex_t lock; /* held from writing the table until its launches are queued */
  weft_cuda_table table;
  uint64_t edition; /* of the list that the table was written for, or 0 */
  int64_t segments_offset, segment_count;
} weft_cuda_grouped;

static inline int64_t weft_cuda_jobs_bytes(const weft_cuda_grouped *plan) {
  return plan->member_count * (int64_t)sizeof(weft_cuda_job);
}

static inline bool weft_cuda_has_own_launch(const weft_cuda_member *state) {
  return !state->is_chained && (state->method.job.is_pipelined || state->method.cublas.count > 0);
}

/* Writes what has changed in the table since the last run, and sends that to the device. */
weft_status weft_cuda_update_table(const char *operation, weft_cuda_grouped *plan,
                                   const weft_gemm_list *list);

/* Sets will_be_chained for the members that have entries which share a C, and clears it for the
 * rest. */
void weft_cuda_find_chains(weft_cuda_grouped *plan, const weft_gemm_list *list);

/* Writes the segments of the members that have no launch of their own, and returns their count. */
int64_t weft_cuda_list_segments(const weft_cuda_grouped *plan, const weft_gemm_list *list,
                                weft_cuda_segment *segments);

/* The workspace of a run whose arrays are on the device. */
typedef struct {
  char *memory; /* NULL if there is none */
  bool is_pooled;
  int *verdict; /* NULL if nothing is checked */
  char *decoy, *arrays;
} weft_cuda_inspection;

/* Loads an inspection's kernels, which their first launch would otherwise stop to do. */
weft_status weft_cuda_load_inspection(const char *operation, weft_cuda_queue *queue);

/* Queues the checks that the host cannot make. The inspection must be ended even if this fails. */
weft_status weft_cuda_inspect(const char *operation, const weft_cuda_grouped *plan,
                              char *const arrays[WEFT_OPERANDS], weft_cuda_inspection *inspection);
void weft_cuda_end_inspection(weft_cuda_queue *queue, const weft_cuda_inspection *inspection);

/* Whether cuBLAS may be given this call for arrays on the device. */
bool weft_cuda_can_guard(const weft_cublas_call *call);

/* cuBLAS cannot be told to heed the verdict. So this replaces a call's arrays by copies which, if
   the verdict is bad, all point to a decoy matrix. */
weft_status weft_cuda_guard(const char *operation, const weft_cuda_queue *queue,
                            const weft_cuda_inspection *inspection, int64_t count,
                            char *arrays[WEFT_OPERANDS]);

#endif
