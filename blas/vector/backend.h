/* What a back end provides for the calls that reduce vectors. The calls that update vectors are in
   blas/elementwise/backend.h. */
#ifndef WEFT_BLAS_VECTOR_BACKEND_H
#define WEFT_BLAS_VECTOR_BACKEND_H

#include "blas/operands/loops.h"

/* One level of the fixed tree, for a batch of vectors. Each chunk of each vector gets a value. If a
   vector has several chunks, their values are the vector's elements at the next level.

   The loops run over the results. X and Y are the vectors, neither conjugated, and P and Q are a
   gemv's alpha and beta. Below the top level, OUT takes each chunk's value and SECOND_OUT its tag:
   the place of an extreme, or the power of two that a norm was scaled by. The next level reads the
   values from X and the tags from Y. */
typedef struct {
  weft_loops loops;
  int op;
  bool is_above; /* this is not the lowest level */
  bool conjugates_y, conjugates_result;
  int64_t length, along[2]; /* the vectors' length; X's and Y's steps along them, in bytes */
  int64_t chunks, count;    /* the chunks in one vector, and in all the vectors */
  bool *norm_overflowed;    /* a host kernel sets it if a norm is too large for OUT's type */
} weft_fold;

WEFT_FN bool weft_gives_place(int op) {
  return op == WEFT_ARGMIN || op == WEFT_ARGMAX || op == WEFT_IAMAX;
}

/* The portable kernels in kernels/. A loop gives a chunk to each index, and takes any operands. A
   team kernel gives a chunk to each warp, and takes only operands for which weft_warps_can_fold()
   holds. */
#define WEFT_FOLD_LOOPS(each) \
  WEFT_OF_BLAS_TYPES(each, weft_fold_alone) each(WEFT_I64, weft_fold_alone_integers)
#define WEFT_FOLD_TEAMS(each) \
  WEFT_OF_BLAS_TYPES(each, weft_fold_by_warps) each(WEFT_I64, weft_fold_by_warps_integers)

/* The type under which those lists hold the kernel for this fold. */
WEFT_FN weft_dtype weft_fold_type(const weft_fold *f) {
  const weft_dtype held = (weft_dtype)f->loops.slots[WEFT_X].held;
  return dtype_is_integer(held) ? WEFT_I64 : held;
}

/* Whether the vectors fill a warp's lanes, and their elements can be loaded without calling the
   general conversion. */
WEFT_FN bool weft_warps_can_fold(const weft_fold *f) {
  for (int o = WEFT_X; o <= WEFT_Y && !f->is_above; o++) {
    const weft_slot *slot = &f->loops.slots[o];
    const bool widens = 2 * slot->size == slot->held_size && slot->word == slot->size;
    if (slot->access != WEFT_ABSENT && slot->access != WEFT_STRIDED && !widens) return false;
  }
  return f->length >= WEFT_WARP_SIZE && f->count <= INT32_MAX;
}

/* The arguments of the kernel weft_sum_exactly. Each index adds `piece` of X's elements to the
   words at `total`; the last index may have fewer. */
typedef struct {
  weft_loops loops;
  int64_t count, piece;
  int64_t *total;
} weft_exact_job;

/* Finds element e of X. Returns where its row ends, or `end` if that comes first. */
WEFT_FN int64_t weft_find_run(const weft_exact_job *job, int64_t e, int64_t end,
                              const char **element) {
  int64_t rest = e;
  const int64_t k = weft_take_digit(&rest, job->loops.extents[0]),
                j = weft_take_digit(&rest, job->loops.extents[1]);
  char *at[WEFT_SLOTS];
  weft_locate(&job->loops, rest, j, k, at);
  *element = at[WEFT_X];
  return weft_min(e + job->loops.extents[0] - k, end);
}

struct weft_loan;

typedef struct weft_vector_backend {
  weft_status (*fold)(const char *operation, weft_space *space, const weft_fold *f);

  /* Sets job->piece, to 256 or more so that no word overflows, and runs the kernel. */
  weft_status (*sum_exactly)(const char *operation, weft_space *space, weft_exact_job *job);

  /* Workspace for the levels of a fold, as weft_backend lends it. */
  weft_status (*borrow)(const char *operation, weft_space *space, int64_t bytes,
                        struct weft_loan *loan);
  void (*give_back)(weft_space *space, struct weft_loan loan);
} weft_vector_backend;

#endif
