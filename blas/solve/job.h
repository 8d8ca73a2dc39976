/* What a back end runs for a call of <weft/solvers.h>. For each matrix of the batch, it copies the
   inputs to a *room* of workspace, runs the solver there, and copies the outputs back. A GPU's
   compiler reads this file too. */
#ifndef WEFT_BLAS_SOLVE_JOB_H
#define WEFT_BLAS_SOLVE_JOB_H

#include <weft/kernel/base.h>

/* kernels/run.inc says which regions each uses. */
typedef enum {
  WEFT_SOLVER_TRIANGLE, /* for weft_trsm(), on the host and for real numbers only */
  WEFT_SOLVER_LU,
  WEFT_SOLVER_LU_SOLVE,
  WEFT_SOLVER_SOLVE,
  WEFT_SOLVER_INVERSE,
  WEFT_SOLVER_DETERMINANT,
  WEFT_SOLVER_CHOLESKY,
  WEFT_SOLVER_CHOLESKY_SOLVE,
  WEFT_SOLVER_TRIDIAGONAL,
  WEFT_SOLVER_BLOCK_TRIDIAGONAL,
  WEFT_SOLVER_QR, /* from here on they use reflectors */
  WEFT_SOLVER_LEAST_SQUARES,
  WEFT_SOLVER_EIGH,
  WEFT_SOLVER_SVD,
  WEFT_SOLVERS
} weft_solver;

/* A QR with more reflectors than this applies them in blocks, and never has a vector's lanes. */
enum { WEFT_LARGEST_PLAIN_QR = 96 };

/* A row-major part of a room. It starts `at` reals in, and its rows are `down` elements apart. */
typedef struct {
  int32_t at, down;
} weft_region;

typedef struct {
  weft_solver solver;
  int32_t m, n, columns;        /* a is m x n, and `columns` are those of b, or of Q */
  bool is_turned;               /* the system, the factor or the matrix is a transpose */
  bool wants_left, wants_right; /* vectors; `wants_right` also asks for a determinant's logarithm */
  weft_region a, b, x, left, right, work;
  weft_region reals, wholes, shifts, info; /* an element is one real wide */
  int32_t room;                            /* in reals */
  bool is_unit;                            /* weft_trsm()'s diagonal */
  bool clears_lower;                       /* Cholesky's factor gets zeros below its diagonal */
  double alpha;                            /* weft_trsm()'s, or the cutoff of least squares */
} weft_problem;

enum { WEFT_TRANSFER_RANK = 3, WEFT_MOST_TRANSFERS = 6 };

/* One operand's elements, in memory and in the room. The dimensions are in the order of their
   steps, which are in bytes and not negative. Places are in reals. */
typedef struct {
  char *data;
  int64_t batch_steps[WEFT_MAX_RANK], steps[WEFT_TRANSFER_RANK];
  int32_t extents[WEFT_TRANSFER_RANK], at, places[WEFT_TRANSFER_RANK];
  /* An element is left out if this, plus each index times its slope, is negative. */
  int32_t height, slopes[WEFT_TRANSFER_RANK];
  uint8_t parts; /* 0 for an i32, which the room holds as an integer as wide as a real */
  bool is_read, is_written, conjugates;
} weft_transfer;

typedef struct {
  weft_problem problem;
  weft_dtype dtype;
  int real_bytes; /* of one part of an element */
  bool reports;   /* the caller has no `info`, so a bad matrix is an error */
  int batch_rank, transfer_count;
  int64_t count, batch_extents[WEFT_MAX_RANK]; /* the first is the fastest, and count is not 0 */
  weft_transfer transfers[WEFT_MOST_TRANSFERS];
} weft_solver_job;

/* The bytes from a transfer's data to that of one matrix of the batch. */
WEFT_FN int64_t weft_batch_offset(const weft_solver_job *job, const weft_transfer *t,
                                  int64_t index) {
  int64_t offset = 0;
  int d = 0;
  for (; d + 1 < job->batch_rank; d++) {
    const int64_t rest = index / job->batch_extents[d];
    offset += (index - rest * job->batch_extents[d]) * t->batch_steps[d];
    index = rest;
  }
  return offset + index * t->batch_steps[d];
}

#endif
