/* A block-Jacobi preconditioner: one batched Cholesky factorisation, and then a batched solve in
   each step. */
#include "sparse_solver.h"

void factor_diagonal(weft_space *space, const char *name, block_matrix *a) {
  const int64_t block = a->blocks.extents[1];
  require(weft_view_allocate(space, "factors", WEFT_F64, weft_space_memory(space), WEFT_ROW_MAJOR,
                             3, (int64_t[]){a->order / block, block, block}, &a->factors));
  require(weft_diagonal_blocks(space, a->sparsity, a->blocks, a->factors));
  weft_status status = weft_cholesky(space, WEFT_LOWER, a->factors, weft_none());
  if (status == WEFT_OK) status = weft_fence(space); /* where a GPU reports a bad matrix */
  if (status == WEFT_ERROR_NUMERICAL)
    fail("%s is not positive definite. For its diagonal blocks, %s", name, weft_last_error());
  require(status);
}

/* A batch with a matrix for each block's part of the right-hand sides. */
static weft_view in_blocks(weft_view v, weft_view factors) {
  const int64_t extents[] = {v.extents[0], factors.extents[0], factors.extents[1]};
  return weft_permute(weft_reshape(v, 3, extents), (int[]){1, 2, 0});
}

void precondition(weft_space *space, weft_view factors, weft_view r, weft_view z) {
  require(weft_cholesky_solve(space, WEFT_LOWER, factors, in_blocks(r, factors),
                              in_blocks(z, factors), weft_none()));
}
