/* Conjugate gradients on a block-sparse matrix, with a block-Jacobi preconditioner and several
   right-hand sides at once. It prints a residual whose bits are the same on every space, and then
   the time and the true residual under each precision policy.

     WEFT_SPACE=cuda ./sparse_solver --block=6 bcsstk17.mtx

   The file is a symmetric positive definite matrix in Matrix Market's coordinate format. With no
   file, the matrix is a 3-D stencil on a cube. */
#include <getopt.h>
#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "sparse_solver.h"

static const char usage[] =
    "usage: sparse_solver [--block=3] [--columns=8] [--side=24 | matrix.mtx]";
static const double f64_tolerance = 1e-10, f32_tolerance = 1e-6;

void fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("sparse_solver: ", stderr);
  vfprintf(stderr, format, arguments);
  fputs("\n", stderr);
  va_end(arguments);
  _Exit(EXIT_FAILURE);
}

void require(weft_status status) {
  if (status != WEFT_OK) fail("%s", weft_last_error());
}

void *resized(void *memory, int64_t count, size_t size) {
  void *result = realloc(memory, (size_t)count * size);
  if (!result) fail("out of memory");
  return result;
}

enum { BLOCK, COLUMNS, SIDE, OPTIONS };

/* Returns the file's path, or NULL. */
static const char *read_options(int argc, char **argv, int *values) {
  static const struct option options[] = {{"block", required_argument, NULL, BLOCK},
                                          {"columns", required_argument, NULL, COLUMNS},
                                          {"side", required_argument, NULL, SIDE},
                                          {NULL, 0, NULL, 0}};
  static const long limits[] = {[BLOCK] = 64, [COLUMNS] = MOST_COLUMNS, [SIDE] = 200};
  for (int which; (which = getopt_long(argc, argv, "", options, NULL)) != -1;) {
    if (which >= OPTIONS) fail("%s", usage);
    char *end = NULL;
    const long value = strtol(optarg, &end, 10);
    if (*end != '\0' || value < 1 || value > limits[which])
      fail("--%s is \"%s\"; use 1 to %ld", options[which].name, optarg, limits[which]);
    values[which] = (int)value;
  }
  if (argc - optind > 1) fail("%s", usage);
  return argv[optind];
}

/* Fractions with no symmetry to help, and zeros where the matrix has been extended. */
static weft_view make_right_hand_sides(weft_space *space, int64_t order, int64_t extended_order,
                                       int64_t columns) {
  double *values = resized(NULL, columns * order, sizeof *values);
  for (int64_t i = 0; i < columns * order; i++) values[i] = (double)(i * 7919 % 1009 + 1) / 1009;
  weft_view b;
  require(weft_view_allocate(space, "b", WEFT_F64, weft_space_memory(space), WEFT_ROW_MAJOR, 2,
                             (int64_t[]){columns, extended_order}, &b));
  require(weft_deep_copy(space, weft_slice(b, 1, 0, order, 1),
                         weft_matrix(values, WEFT_F64, WEFT_HOST, WEFT_ROW_MAJOR, columns, order)));
  free(values);
  return b;
}

/* WEFT_MATH applies to all of these. */
static void compare_policies(weft_space *parent, const block_matrix *a, weft_view b,
                             int most_steps) {
  static const char *const policies[] = {"precision=full", "precision=full", "precision=tf32",
                                         "precision=f16", "precision=bf16"};
  printf("\n%-7s %-15s %-11s %7s %10s %14s\n", "stored", "policy", "unit", "steps", "ms",
         "true residual");
  for (size_t i = 0; i < sizeof policies / sizeof policies[0]; i++) {
    const weft_dtype dtype = i == 0 ? WEFT_F64 : WEFT_F32;
    weft_space *space = NULL;
    require(weft_space_derive(parent, policies[i], &space));
    const solution s =
        solve(space, a, b, dtype, i == 0 ? f64_tolerance : f32_tolerance, most_steps);
    printf("%-7s %-15s ", weft_dtype_name(dtype), policies[i]);
    if (s.unit) {
      printf("%-11s %7d %10.2f %14.2e\n", s.unit, s.steps, 1e3 * s.seconds, s.residual);
    } else {
      puts(weft_last_error());
    }
    weft_space_destroy(space);
  }
}

int main(int argc, char **argv) {
  int values[OPTIONS] = {[BLOCK] = 3, [COLUMNS] = 8, [SIDE] = 24};
  setvbuf(stdout, NULL, _IOLBF, 0);
  const char *path = read_options(argc, argv, values);
  entries list = path ? read_matrix_market(path) : make_stencil(values[SIDE], values[BLOCK]);
  prepare_entries(&list);

  weft_space *space = NULL, *reproducible = NULL;
  require(weft_space_create(NULL, &space));
  require(weft_space_derive(space, "reproducible=1,math=float", &reproducible));
  block_matrix a = group_into_blocks(space, &list, values[BLOCK]);
  factor_diagonal(space, list.name, &a);
  const weft_view b = make_right_hand_sides(space, list.order, a.order, values[COLUMNS]);
  free(list.at);
  printf("%s on %s: order %" PRId64 ", with %" PRId64 " entries in %" PRId64
         " blocks of %d x %d, and %d right-hand sides\n",
         list.name, weft_space_name(space), list.order, list.count, a.blocks.extents[0],
         values[BLOCK], values[BLOCK], values[COLUMNS]);

  const int most_steps = (int)fmin(100 + 20 * (double)list.order, 100000);
  const solution s = solve(reproducible, &a, b, WEFT_F64, f64_tolerance, most_steps);
  printf("residual %a (%.2e) after %d steps\n", s.residual, s.residual, s.steps);
  if (!(s.residual <= sqrt(f64_tolerance)))
    fail("%s is not positive definite, or is too ill-conditioned for this solver", list.name);
  compare_policies(space, &a, b, 2 * s.steps);

  require(weft_view_free(space, b));
  require(weft_view_free(space, a.blocks));
  require(weft_view_free(space, a.factors));
  weft_sparsity_destroy(a.sparsity);
  weft_space_destroy(reproducible);
  weft_space_destroy(space);
  return EXIT_SUCCESS;
}
