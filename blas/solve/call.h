/* What all the calls of <weft/solvers.h> go through: checking the operands, laying out a room, and
   running the job. */
#ifndef WEFT_BLAS_SOLVE_CALL_H
#define WEFT_BLAS_SOLVE_CALL_H

#include <weft/solvers.h>

#include "blas/solve/job.h"
#include "core/space/space.h"

enum {
  WEFT_IS_READ = 1,
  WEFT_IS_WRITTEN = 2,
  WEFT_IS_OPTIONAL = 4,
  WEFT_HOLDS_REALS = 8,
  WEFT_HOLDS_WHOLES = 16,
  WEFT_HAS_SIDES = 32, /* its columns are right-hand sides or solutions, or it is one such vector */
  WEFT_RESULT = WEFT_IS_WRITTEN | WEFT_IS_OPTIONAL,
  WEFT_INFO = WEFT_RESULT | WEFT_HOLDS_WHOLES
};

typedef struct {
  const char *name;
  const weft_view *view; /* NULL once it is known to be left out */
  int inner;             /* how many of its last dimensions are not the batch */
  unsigned use;
  /* Set by the check. Blocks, rows and columns; a vector is a row, unless it has sides. */
  int64_t extents[WEFT_TRANSFER_RANK], steps[WEFT_TRANSFER_RANK];
} weft_solver_operand;

#define WEFT_SIDES(b, x)                                  \
  {"b", &(b), 2, .use = WEFT_IS_READ | WEFT_HAS_SIDES}, { \
    "x", &(x), 2, .use = WEFT_IS_WRITTEN | WEFT_HAS_SIDES \
  }
#define WEFT_LISTED(operands) (operands), (int)(sizeof(operands) / sizeof *(operands))

typedef struct {
  const char *operation;
  weft_space *space;
  int operand_count;
  weft_solver_operand
      *operands; /* the matrix comes first, and any x just before `info`, the last */
  const weft_solver_operand *leader; /* whose batch is the call's */
  int64_t sides;                     /* the right-hand sides, of which a room holds some */
  int64_t room;
  const weft_solver_operand *placed[WEFT_MOST_TRANSFERS];
  weft_solver_job job;
} weft_solver_call;

weft_status weft_check_triangle(const char *operation, weft_triangle triangle);

/* Checks all but the inner extents. An operand with sides has an `inner` of 2 on entry. */
weft_status weft_start_solver(weft_solver_call *call, weft_solver solver, weft_space *space,
                              weft_solver_operand *operands, int count);

/* Refuses an operand that is there, and has other extents than these. */
weft_status weft_expect(const weft_solver_call *call, int index, int64_t rows, int64_t columns);

/* Checks the operands b and, after it, x, and sets the problem's `columns` to at most `most`. */
weft_status weft_expect_sides(weft_solver_call *call, int b, int64_t b_rows, int64_t x_rows,
                              int64_t most);

/* Takes a region of the room, for numbers or, with WEFT_HOLDS_REALS or WEFT_HOLDS_WHOLES, those. */
weft_region weft_take_region(weft_solver_call *call, int64_t rows, int64_t columns, unsigned holds);

/* The region's numbers from this column on. */
weft_region weft_region_from(const weft_solver_call *call, weft_region region, int64_t column);

enum {
  WEFT_AS_TRANSPOSE = 1,
  WEFT_AS_CONJUGATE = 2,
  WEFT_AS_UPPER = 4,  /* only the region's upper triangle is moved */
  WEFT_BUT_FIRST = 8, /* the first of its blocks, or of a vector's elements, is not moved */
  WEFT_BUT_LAST = 16
};

/* Says where in the room an operand goes, if it is there. Blocks are stacked. */
void weft_place(weft_solver_call *call, int index, weft_region region, unsigned how);

/* Places `info`, and runs the job. */
weft_status weft_run_solver(weft_solver_call *call);

#endif
