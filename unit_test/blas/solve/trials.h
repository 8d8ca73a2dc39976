/* Any call of <weft/solvers.h> on a batch, with its operands' values apart from their layout. */
#ifndef WEFT_UNIT_TEST_BLAS_SOLVE_TRIALS_H
#define WEFT_UNIT_TEST_BLAS_SOLVE_TRIALS_H

#include "blas/solve/matrices.h"

typedef enum {
  LU,
  LU_SOLVE,
  SOLVE,
  INVERSE,
  DETERMINANT,
  CHOLESKY,
  CHOLESKY_SOLVE,
  TRIDIAGONAL,
  BLOCK_TRIDIAGONAL,
  EIGH,
  QR, /* from here on, A need not be square */
  SVD,
  LEAST_SQUARES,
  ROUTINE_COUNT
} routine;
extern const char *const routine_names[ROUTINE_COUNT];

typedef struct {
  routine of;
  weft_dtype dtype;
  int64_t m, n; /* A's rows and columns; for BLOCK_TRIDIAGONAL, the blocks and their side */
  int64_t columns;
  bool is_other; /* the transposed system, the upper triangle, or the complete QR */
} problem;

enum { MOST_OPERANDS = 6 };

typedef struct {
  weft_dtype dtype;
  shape inner;
  bool is_read, is_written;
  int64_t size;
  number *given, *found; /* `size` for each member of the batch */
} trial_operand;

/* The operands are in the order of the call's arguments, so `info` is the last. */
typedef struct {
  problem p;
  int64_t count;
  int operand_count;
  trial_operand operands[MOST_OPERANDS];
  matrix *a; /* each member's, in full and before any factoring */
} trial;

/* Member i is of kind kinds[i % kind_count]. Whatever the call must not read is NaN. */
trial make_trial(problem p, int64_t count, const kind *kinds, int kind_count);
void free_trial(trial *t);

/* Makes the call on dense or random layouts, for the members from `first` on that the batch has
   room for. It sets `found`, and checks that the inputs and the gaps are unchanged. Bit i of
   `left_out` passes weft_none() for operand i. */
void run_trial(weft_space *space, trial *t, int64_t first, shape batch, bool is_dense,
               unsigned left_out);
void run_densely(weft_space *space, trial *t);

weft_status call_routine(weft_space *space, const problem *p, const weft_view *v);

/* A vector is a column. */
matrix given(const trial *t, int operand, int64_t member);
matrix found(const trial *t, int operand, int64_t member);
int info_of(const trial *t, int64_t member);

#endif
