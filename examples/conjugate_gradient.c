/* Conjugate gradients for Poisson's equation on a square, with the five-point stencil. It prints
   the same bits on every space:

     WEFT_SPACE=serial ./conjugate_gradient
     WEFT_SPACE=cuda ./conjugate_gradient

   usage: conjugate_gradient [points along a side] */
#include "conjugate_gradient.h"

#include <stdio.h>
#include <stdlib.h>

enum { USUAL_SIDE = 200, MOST_SIDE = 20000 };
static const double tolerance = 1e-10;

static void require(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "conjugate_gradient: %s\n", weft_last_error());
  exit(EXIT_FAILURE);
}

static weft_view allocate(weft_space *space, const char *label, int rank, int64_t extent) {
  const int64_t extents[] = {extent, extent};
  weft_view v;
  require(weft_view_allocate(space, label, WEFT_F64, weft_space_memory(space), WEFT_ROW_MAJOR, rank,
                             extents, &v));
  return v;
}

static int64_t read_side(int argc, char **argv) {
  if (argc < 2) return USUAL_SIDE;
  char *end = NULL;
  const long side = strtol(argv[1], &end, 10);
  if (argc == 2 && *end == '\0' && side >= 1 && side <= MOST_SIDE) return side;
  fprintf(stderr, "usage: conjugate_gradient [points along a side, from 1 to %d]\n", MOST_SIDE);
  exit(EXIT_FAILURE);
}

int main(int argc, char **argv) {
  const int64_t side = read_side(argc, argv), width = side + 2;
  weft_space *space = NULL;
  require(weft_space_create(NULL, &space));
  const weft_view row_sums = allocate(space, "row sums", 1, side);
  solver s = {.x = allocate(space, "x", 2, width),
              .r = allocate(space, "r", 2, width),
              .p = allocate(space, "p", 2, width),
              .ap = allocate(space, "A p", 2, width),
              .row_sums = row_sums.data};
  const weft_range inside = weft_between(1, side + 1), everywhere = weft_upto(width * width);

  double rr = 0, p_ap = 0;
  require(start(space, inside, inside, s));
  require(square_residual(space, everywhere, s, &rr));
  const double first_rr = rr, goal = tolerance * tolerance * rr;
  int steps = 0;
  for (; rr > goal && steps < 10 * side; steps++) {
    require(apply(space, weft_teams(side, WEFT_AUTO_TEAM_SIZE, 0), s));
    require(add_rows(space, weft_upto(side), s, &p_ap));
    const double old_rr = rr;
    s.alpha = rr / p_ap;
    require(advance(space, everywhere, s, &rr));
    s.beta = rr / old_rr;
    require(turn(space, everywhere, s));
  }
  printf("%lld x %lld points on %s\n", (long long)side, (long long)side, weft_space_name(space));
  printf("residual %a (%.2e of the first) after %d steps\n", sqrt(rr), sqrt(rr / first_rr), steps);

  const weft_view views[] = {s.x, s.r, s.p, s.ap, row_sums};
  for (size_t i = 0; i < sizeof views / sizeof views[0]; i++)
    require(weft_view_free(space, views[i]));
  weft_space_destroy(space);
  return rr <= goal ? EXIT_SUCCESS : EXIT_FAILURE;
}
