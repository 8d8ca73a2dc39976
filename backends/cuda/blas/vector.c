/* Reductions of vectors on a GPU. */
#include "backends/cuda/blas/own_kernels.h"
#include "backends/cuda/blas/sizes.h"
#include "backends/cuda/memory.h"
#include "blas/vector/backend.h"

enum {
  MANY_CHUNKS = 1024, /* enough to keep the device busy with a thread for each */
  EXACT_PIECE = 256   /* elements: enough to repay clearing and adding a thread's words */
};

WEFT_FOLD_LOOPS(WEFT_CUDA_DECLARE)
WEFT_FOLD_TEAMS(WEFT_CUDA_DECLARE)
WEFT_DECLARE_DEVICE_ENTRY(weft_sum_exactly)

static const weft_device_entry loops[WEFT_DTYPE_END] = {WEFT_FOLD_LOOPS(WEFT_CUDA_ROW)};
static const weft_device_entry teams[WEFT_DTYPE_END] = {WEFT_FOLD_TEAMS(WEFT_CUDA_ROW)};

/* If many vectors are interleaved, threads that take one vector each read neighbouring elements. */
static bool are_interleaved(const weft_fold *f) {
  const weft_slot *x = &f->loops.slots[WEFT_X];
  return abs_i64(x->steps[0]) == x->size && f->loops.extents[0] >= WEFT_WARP_SIZE &&
         f->count >= MANY_CHUNKS;
}

static weft_status fold(const char *operation, weft_space *space, const weft_fold *f) {
  if (weft_warps_can_fold(f) && !are_interleaved(f)) {
    return weft_cuda_run_own_teams(operation, space, teams[weft_fold_type(f)], f, sizeof *f,
                                   divide_up(f->count, WEFT_CUDA_OWN_TEAM / WEFT_WARP_SIZE));
  }
  weft_range ranges[3];
  weft_list_ranges(&f->loops, f->chunks, ranges);
  return weft_cuda_run_own_loop(operation, space, loops[weft_fold_type(f)], f, sizeof *f, 3,
                                ranges);
}

static weft_status sum_exactly(const char *operation, weft_space *space, weft_exact_job *job) {
  job->piece = EXACT_PIECE;
  const weft_range pieces = weft_upto(divide_up(job->count, job->piece));
  return weft_cuda_run_own_loop(operation, space, WEFT_DEVICE_ENTRY(weft_sum_exactly), job,
                                sizeof *job, 1, &pieces);
}

const weft_vector_backend weft_cuda_vector = {.fold = fold,
                                              .sum_exactly = sum_exactly,
                                              .borrow = weft_cuda_borrow,
                                              .give_back = weft_cuda_give_back};
