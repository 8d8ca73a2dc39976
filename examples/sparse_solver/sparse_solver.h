/* The parts of the sparse solver. Each prints a message and exits if it fails. */
#ifndef SPARSE_SOLVER_H
#define SPARSE_SOLVER_H

#include <weft/weft.h>

/* main.c */

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));
void require(weft_status status);
void *resized(void *memory, int64_t count, size_t size);

/* entries.c: a square matrix as a list, in which entries at the same place add. */

enum { MOST_ORDER = 1 << 30 };

typedef struct {
  int32_t row, column; /* from 0 */
  double value;
  int64_t line; /* of the file */
} entry;

typedef struct {
  const char *name;
  int64_t order, size_line, count, capacity;
  entry *at;
} entries;

void add_entry(entries *list, entry e);

/* The seven-point Laplacian on a cube, with several coupled unknowns at each point. */
entries make_stencil(int side, int unknowns);

/* Sorts and merges the entries, and checks that the matrix is symmetric. It then scales rows and
   columns alike to make the diagonal 1, which speeds up conjugate gradients and keeps the values
   within the range of f16. */
void prepare_entries(entries *list);

/* matrix_market.c */

entries read_matrix_market(const char *path);

/* blocks.c: the same matrix in blocks, extended by the identity to a whole number of them. */

typedef struct {
  weft_sparsity *sparsity;
  weft_view blocks;  /* of f64, in the space's memory */
  weft_view factors; /* of the diagonal blocks, from factor_diagonal() */
  int64_t order;
} block_matrix;

block_matrix group_into_blocks(weft_space *space, const entries *list, int block);

/* block_jacobi.c: the preconditioner M, which is the matrix's diagonal blocks. */

void factor_diagonal(weft_space *space, const char *name, block_matrix *a);

/* z = M^-1 r, with a row of r and z for each right-hand side. */
void precondition(weft_space *space, weft_view factors, weft_view r, weft_view z);

/* solve.c: b and x have a row for each right-hand side. */

enum { MOST_COLUMNS = 64 };

typedef struct {
  int steps;
  double seconds;
  double residual;  /* the largest true |b - A x| / |b|, computed in f64 */
  const char *unit; /* NULL if the space refuses this type under its policy */
} solution;

/* Runs conjugate gradients on copies of the given type, under the space's precision policy. It
   stops when its own estimate of the residual reaches the tolerance, or it can go no further. */
solution solve(weft_space *space, const block_matrix *a, weft_view b, weft_dtype dtype,
               double tolerance, int most_steps);

#endif
