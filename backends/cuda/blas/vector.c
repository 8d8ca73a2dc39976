/* Reductions of vectors on a GPU. */
#include "backends/cuda/blas/own_kernels.h"
#include "backends/cuda/blas/sizes.h"
#include "backends/cuda/memory.h"
#include "blas/vector/backend.h"

enum {
  MANY_CHUNKS = 1024, /* enough to keep the device busy with a thread for each */
  EXACT_PIECE = 256,  /* elements: enough to repay clearing and adding a thread's words */
  /* The pieces that a team reads across vectors: at most a cache line, and at least a sector. */
  WIDEST_ACROSS = 8,
  NARROWEST_ACROSS = 2,
  /* Shorter vectors do not repay a team's barrier, if there is one for each of the device's
     threads. */
  LONG_ACROSS = 128,
  THREADS_PER_MULTIPROCESSOR = 1024
};

#define PIECES_KERNELS(each)                                                         \
  each(WEFT_F16, weft_fold_by_pieces_halves) each(WEFT_F32, weft_fold_by_pieces_f32) \
      each(WEFT_F64, weft_fold_by_pieces_f64)

WEFT_FOLD_LOOPS(WEFT_CUDA_DECLARE)
WEFT_FOLD_TEAMS(WEFT_CUDA_DECLARE)
PIECES_KERNELS(WEFT_CUDA_DECLARE)
WEFT_WITH_HALVES(WEFT_CUDA_DECLARE, weft_fold_across)
WEFT_DECLARE_DEVICE_ENTRY(weft_sum_exactly)

static const weft_device_entry loops[WEFT_DTYPE_END] = {WEFT_FOLD_LOOPS(WEFT_CUDA_ROW)};
static const weft_device_entry teams[WEFT_DTYPE_END] = {WEFT_FOLD_TEAMS(WEFT_CUDA_ROW)};
static const weft_device_entry by_pieces[WEFT_DTYPE_END] = {PIECES_KERNELS(WEFT_CUDA_ROW)};
static const weft_device_entry across[WEFT_DTYPE_END] = {
    WEFT_WITH_HALVES(WEFT_CUDA_ROW, weft_fold_across)};

/* If many vectors are interleaved, threads that take one vector each read neighbouring elements. */
static bool are_interleaved(const weft_fold *f) {
  const weft_slot *x = &f->loops.slots[WEFT_X];
  return abs_i64(x->steps[0]) == x->size && f->loops.extents[0] >= WEFT_WARP_SIZE &&
         f->count >= MANY_CHUNKS;
}

static bool lie_across(const weft_fold *f, int64_t multiprocessors) {
  const weft_slot *x = &f->loops.slots[WEFT_X], *y = &f->loops.slots[WEFT_Y];
  return (f->op == WEFT_SUM || (f->op == WEFT_DOT && y->steps[0] == 0)) && x->steps[0] == x->size &&
         f->along[WEFT_X] != x->size &&
         f->loops.extents[0] * x->size >= (int64_t)NARROWEST_ACROSS * WEFT_PIECE &&
         (f->length >= LONG_ACROSS || f->count < multiprocessors * THREADS_PER_MULTIPROCESSOR);
}

/* Teams are as wide as they can be while each multiprocessor has one, and a wide team is full. */
static weft_league league_across(const weft_fold *f, int64_t multiprocessors) {
  const weft_slot *x = &f->loops.slots[WEFT_X];
  const int64_t in_piece = WEFT_PIECE / x->size, vectors = f->loops.extents[0];
  for (int64_t width = WIDEST_ACROSS;; width /= 2) {
    const int64_t in_team = width * in_piece,
                  count = f->count / vectors * divide_up(vectors, in_team);
    if (width == NARROWEST_ACROSS || (count >= multiprocessors && 2 * vectors > in_team))
      return weft_teams(count, width * WEFT_WARP_SIZE,
                        WEFT_WARP_SIZE * (in_team + 1) * x->held_size);
  }
}

static bool have_pieces(const weft_fold *f) {
  for (int o = WEFT_X; o <= WEFT_Y; o++) {
    const weft_slot *slot = &f->loops.slots[o];
    if (slot->access && (f->along[o] != slot->size || !weft_cuda_has_pieces(&f->loops, slot, 0, 0)))
      return false;
  }
  return true;
}

static weft_status fold(const char *operation, weft_space *space, const weft_fold *f) {
  const int64_t multiprocessors = ((const weft_cuda_queue *)space->state)->multiprocessors;
  const weft_slot *x = &f->loops.slots[WEFT_X];
  const weft_dtype stored = weft_cuda_piece_type(x);
  const bool suits_warps = weft_warps_can_fold(f), is_plain = suits_warps && !f->is_above;
  if (is_plain && across[stored] && lie_across(f, multiprocessors)) {
    return weft_cuda_run_own_teams(operation, space, across[stored], f, sizeof *f,
                                   league_across(f, multiprocessors));
  }
  /* A chunk takes fewer threads by pieces, so that needs enough chunks to go round. */
  const int64_t piece_teams =
      divide_up(f->count * x->size, WEFT_CUDA_OWN_TEAM * WEFT_PIECE / WEFT_WARP_SIZE);
  if (is_plain && by_pieces[stored] && piece_teams >= multiprocessors && have_pieces(f)) {
    return weft_cuda_run_own_teams(operation, space, by_pieces[stored], f, sizeof *f,
                                   weft_teams(piece_teams, WEFT_CUDA_OWN_TEAM, 0));
  }
  if (suits_warps && !are_interleaved(f)) {
    return weft_cuda_run_own_teams(
        operation, space, teams[weft_fold_type(f)], f, sizeof *f,
        weft_teams(divide_up(f->count, WEFT_CUDA_OWN_TEAM / WEFT_WARP_SIZE), WEFT_CUDA_OWN_TEAM,
                   0));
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
