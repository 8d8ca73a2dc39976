/* The gradient step of a 3-D spectral-element solver.

   The unit cube is cut into elements, and each holds a field u[element][z][y][x] at p x p x p
   Gauss-Lobatto-Legendre points. One p x p matrix D differentiates along any axis. Applying it
   along each of the three is one weft_gemm on a permuted view of the same memory: nothing is copied
   or transposed.

   usage: spectral_gradient [points along an element's edge] [elements along the cube's edge] */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <weft/weft.h>

#include "arguments.h"
#include "lobatto.h"

enum { LEAST_POINTS = 2, MOST_ELEMENTS = 64, REPEATS = 20 };

static void require(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "spectral_gradient: %s\n", weft_last_error());
  exit(EXIT_FAILURE);
}

typedef struct {
  int p, elements;
  double points[MOST_POINTS];
} mesh;

/* A polynomial that the elements represent exactly, so any error is rounding. Axis 0, 1 or 2 gives
   its derivative along x, y or z, and any other its value, at node number `node`. */
static double field(const mesh *grid, int64_t node, int axis) {
  const int p = grid->p, degree = p - 1;
  int64_t element = node / p / p / p;
  double product = 1;
  for (int a = 0; a < 3; a++, node /= p, element /= grid->elements) {
    const double x =
        ((double)(element % grid->elements) + (grid->points[node % p] + 1) / 2) / grid->elements;
    const double slope = 1.0 / (a + 1), factor = 1 - slope * x;
    product *= a == axis ? -slope * degree * pow(factor, degree - 1) : pow(factor, degree);
  }
  return product;
}

/* gradient[axis] = scale * D applied along that axis of u, for all elements at once. */
static void take_gradient(weft_space *space, double scale, weft_view d, weft_view u,
                          weft_view gradient) {
  /* Each order puts the axis to differentiate second last, where a matrix has its rows. */
  static const int orders[3][4] = {{0, 1, 3, 2}, {0, 1, 2, 3}, {0, 2, 1, 3}};
  for (int axis = 0; axis < 3; axis++) {
    require(weft_gemm(space, weft_real(scale), d, weft_permute(u, orders[axis]), weft_real(0),
                      weft_permute(weft_select(gradient, 0, axis), orders[axis])));
  }
}

static weft_view allocate(weft_space *space, const char *label, int rank, const int64_t *extents) {
  weft_view v;
  require(weft_view_allocate(space, label, WEFT_F64, weft_space_memory(space), WEFT_ROW_MAJOR, rank,
                             extents, &v));
  return v;
}

/* The program sets up and checks on the host, wherever the space keeps its data. */
static weft_view host_mirror(weft_space *space, weft_view v) {
  weft_view mirror;
  require(weft_view_mirror(space, "on the host", v, WEFT_HOST, &mirror));
  return mirror;
}

static double seconds_now(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

int main(int argc, char **argv) {
  mesh grid = {.p = argument(argc, argv, 1, 8, LEAST_POINTS, MOST_POINTS),
               .elements = argument(argc, argv, 2, 8, 1, MOST_ELEMENTS)};
  const int64_t p = grid.p, elements = (int64_t)grid.elements * grid.elements * grid.elements;
  const int64_t nodes = elements * p * p * p, extents[] = {3, elements, p, p, p};
  weft_space *space = NULL;
  require(weft_space_create(NULL, &space));
  const weft_view d = allocate(space, "D", 2, extents + 3),
                  u = allocate(space, "u", 4, extents + 1);
  const weft_view gradient = allocate(space, "grad u", 5, extents);
  const weft_view host_d = host_mirror(space, d), host_u = host_mirror(space, u);
  const weft_view host_gradient = host_mirror(space, gradient);

  double weights[MOST_POINTS];
  make_basis(grid.p, grid.points, weights, host_d.data);
  for (int64_t node = 0; node < nodes; node++)
    ((double *)host_u.data)[node] = field(&grid, node, -1);
  require(weft_deep_copy(space, d, host_d));
  require(weft_deep_copy(space, u, host_u));
  require(weft_fence(space));

  const double scale = 2.0 * grid.elements; /* from an element's [-1, 1] to the cube */
  const double start = seconds_now();
  for (int i = 0; i < REPEATS; i++) take_gradient(space, scale, d, u, gradient);
  require(weft_fence(space));
  const double seconds = (seconds_now() - start) / REPEATS;

  require(weft_deep_copy(space, host_gradient, gradient));
  require(weft_fence(space));
  double error = 0;
  for (int64_t i = 0; i < 3 * nodes; i++) {
    const double off =
        fabs(((double *)host_gradient.data)[i] - field(&grid, i % nodes, (int)(i / nodes)));
    if (!(off <= error)) error = off;
  }
  /* |u| is at most 1, a row of |D| sums to less than p^2, and each term is good to a few p ulps. */
  const double allowed = 4 * DBL_EPSILON * scale * (double)(p * p * p);
  printf(
      "%lld elements of %d^3 points on %s: %.3f ms a gradient, %.1f GFLOP/s\n"
      "largest error against the exact gradient: %.1e (rounding allows %.1e)\n",
      (long long)elements, grid.p, weft_space_name(space), 1e3 * seconds,
      6e-9 * (double)(nodes * p) / seconds, error, allowed);

  const weft_view views[] = {d, u, gradient, host_d, host_u, host_gradient};
  for (size_t i = 0; i < sizeof views / sizeof views[0]; i++)
    require(weft_view_free(space, views[i]));
  weft_space_destroy(space);
  return error <= allowed ? EXIT_SUCCESS : EXIT_FAILURE;
}
