/* Conjugate gradients for -div(K grad u) = f on the unit cube, with u = 0 on its faces, by spectral
   elements. No matrix is formed. Each step gathers the nodes' values to the elements, applies the
   kernel of spectral_poisson.h, and adds the results back. It prints the same bits on every space.

   usage: spectral_poisson [order, from 4 to 7] [elements along the cube's edge] */
#include "spectral_poisson.h"

#include <stdio.h>
#include <stdlib.h>

#include "arguments.h"
#include "lobatto.h"

enum { MOST_ELEMENTS = 32, MOST_STEPS = 5000 };
static const double tolerance = 1e-10, pi = 3.14159265358979323846;
static const double conductivity[3][3] = {{1, 0.2, 0.1}, {0.2, 1.5, 0.3}, {0.1, 0.3, 2}};

typedef struct {
  int order, along;             /* elements along an edge */
  int64_t count, points, nodes; /* elements; their points; and the distinct nodes among those */
  weft_sparsity *to_elements, *to_nodes;
  weft_view d, factors, u, w;           /* of the elements */
  weft_view inside, exact, x, r, p, ap; /* of the nodes */
} problem;

static void require(weft_status status) {
  if (status == WEFT_OK) return;
  fprintf(stderr, "spectral_poisson: %s\n", weft_last_error());
  exit(EXIT_FAILURE);
}

static weft_view allocate(weft_space *space, const char *label, weft_dtype dtype,
                          weft_memory memory, int64_t length) {
  weft_view v;
  require(weft_view_allocate(space, label, dtype, memory, WEFT_ROW_MAJOR, 1, &length, &v));
  return v;
}

static weft_view moved_to(weft_space *space, weft_memory memory, weft_view v) {
  const weft_view moved = allocate(space, "moved", v.dtype, memory, v.extents[0]);
  require(weft_deep_copy(space, moved, v));
  require(weft_view_free(space, v));
  return moved;
}

/* The solution is sin(pi x) sin(pi y) sin(pi z). Returns the f that gives it. */
static double source_at(const double *place, double *solution) {
  double sines[3], cosines[3], f = 0;
  for (int a = 0; a < 3; a++) sines[a] = sin(pi * place[a]), cosines[a] = cos(pi * place[a]);
  *solution = sines[0] * sines[1] * sines[2];
  for (int a = 0; a < 3; a++) {
    for (int b = 0; b < 3; b++)
      f += conductivity[a][b] * (a == b ? *solution : -cosines[a] * cosines[b] * sines[3 - a - b]);
  }
  return pi * pi * f;
}

/* Fills in, on the host, the factors, the right-hand side r, and each point's node. */
static void describe_points(const problem *s, int32_t *node_of) {
  const int64_t p = s->order + 1, size = p * p * p, side = (int64_t)s->along * s->order + 1;
  const double half = 0.5 / s->along; /* of an element's edge */
  double points[MOST_POINTS], weights[MOST_POINTS];
  make_basis((int)p, points, weights, s->d.data);
  for (int64_t at = 0; at < s->points; at++) {
    double place[3], weight = 1;
    int64_t node = 0, point = at % size, element = at / size;
    bool is_inside = true;
    for (int64_t a = 0, step = 1; a < 3; a++, step *= side, point /= p, element /= s->along) {
      const int64_t index = element % s->along * s->order + point % p;
      place[a] = half * ((double)(2 * (element % s->along) + 1) + points[point % p]);
      weight *= weights[point % p];
      node += index * step;
      is_inside = is_inside && index > 0 && index < side - 1;
    }
    double *factor = &WEFT_AT(double, s->factors, at / size * 6 * size + at % size);
    for (int a = 0; a < 3; a++) {
      for (int b = a; b < 3; b++, factor += size) *factor = conductivity[a][b] * weight * half;
    }
    node_of[at] = (int32_t)node;
    const double f = source_at(place, &WEFT_AT(double, s->exact, node));
    WEFT_AT(double, s->inside, node) = is_inside;
    if (is_inside) WEFT_AT(double, s->r, node) += f * weight * half * half * half;
  }
}

static void set_up(weft_space *space, problem *s) {
  const int64_t p = s->order + 1, side = (int64_t)s->along * s->order + 1;
  const weft_memory memory = weft_space_memory(space);
  s->count = (int64_t)s->along * s->along * s->along;
  s->points = s->count * p * p * p, s->nodes = side * side * side;
  s->d = allocate(space, "D", WEFT_F64, WEFT_HOST, p * p);
  s->factors = allocate(space, "factors", WEFT_F64, WEFT_HOST, 6 * s->points);
  s->inside = allocate(space, "inside", WEFT_F64, WEFT_HOST, s->nodes);
  s->exact = allocate(space, "exact", WEFT_F64, WEFT_HOST, s->nodes);
  s->r = allocate(space, "r", WEFT_F64, WEFT_HOST, s->nodes);
  const weft_view node_of = allocate(space, "nodes", WEFT_I32, WEFT_HOST, s->points);
  describe_points(s, node_of.data);

  /* One row that lists every point's node is all that a gather needs. */
  const weft_view starts = weft_vector((int64_t[]){0, s->points}, WEFT_I64, WEFT_HOST, 2);
  require(weft_sparsity_create(space, starts, weft_none(), node_of, &s->to_elements));
  require(weft_sparsity_create_transposed(space, s->to_elements, s->nodes, &s->to_nodes));
  require(weft_view_free(space, node_of));

  weft_view *const filled[] = {&s->d, &s->factors, &s->inside, &s->exact, &s->r};
  for (int i = 0; i < 5; i++) *filled[i] = moved_to(space, memory, *filled[i]);
  s->u = allocate(space, "u", WEFT_F64, memory, s->points);
  s->w = allocate(space, "w", WEFT_F64, memory, s->points);
  s->x = allocate(space, "x", WEFT_F64, memory, s->nodes);
  s->p = allocate(space, "p", WEFT_F64, memory, s->nodes);
  s->ap = allocate(space, "A p", WEFT_F64, memory, s->nodes);
}

/* ap = A p */
static void apply(weft_space *space, const problem *s) {
  require(weft_gather(space, s->to_elements, s->p, s->u));
  require(stiffness(space, s->order, s->count,
                    (elements){s->d.data, s->factors.data, s->u.data, s->w.data}));
  require(weft_fill(space, weft_real(0), s->ap));
  require(weft_scatter_add(space, s->to_nodes, s->w, s->ap));
  require(weft_binary(space, WEFT_MUL, s->ap, s->inside, s->ap));
}

static double dot(weft_space *space, weft_view x, weft_view y) {
  double result = 0;
  require(weft_dot(space, x, y, weft_vector(&result, WEFT_F64, WEFT_HOST, 1)));
  return result;
}

/* Returns whether the residual met the tolerance. */
static bool solve(weft_space *space, const problem *s) {
  double rr = dot(space, s->r, s->r);
  const double goal = tolerance * tolerance * rr;
  require(weft_copy(space, s->r, s->p));
  int steps = 0;
  for (; rr > goal && steps < MOST_STEPS; steps++) {
    apply(space, s);
    const double alpha = rr / dot(space, s->p, s->ap), old_rr = rr;
    require(weft_axpy(space, weft_real(alpha), s->p, s->x));
    require(weft_axpy(space, weft_real(-alpha), s->ap, s->r));
    rr = dot(space, s->r, s->r);
    require(weft_axpby(space, weft_real(1), s->r, weft_real(rr / old_rr), s->p));
  }
  printf("residual %a after %d steps\n", sqrt(rr), steps);
  return rr <= goal;
}

int main(int argc, char **argv) {
  problem s = {.order = argument(argc, argv, 1, 5, LEAST_ORDER, MOST_ORDER),
               .along = argument(argc, argv, 2, 2, 1, MOST_ELEMENTS)};
  weft_space *space = NULL;
  require(weft_space_create(NULL, &space));
  set_up(space, &s);
  printf("%lld elements of order %d on %s\n", (long long)s.count, s.order, weft_space_name(space));
  const bool converged = solve(space, &s);

  /* The error falls at least as fast as the error of interpolating a sine does. */
  require(weft_axpy(space, weft_real(-1), s.exact, s.x));
  const double error = sqrt(dot(space, s.x, s.x) / dot(space, s.exact, s.exact));
  const double allowed = pow(pi / 2 / s.along, s.order + 1) / tgamma(s.order + 2) + 100 * tolerance;
  printf("error %.1e against the exact solution (the mesh allows %.1e)\n", error, allowed);

  const weft_view views[] = {s.d, s.factors, s.u, s.w, s.inside, s.exact, s.x, s.r, s.p, s.ap};
  for (size_t i = 0; i < sizeof views / sizeof views[0]; i++)
    require(weft_view_free(space, views[i]));
  weft_sparsity_destroy(s.to_elements);
  weft_sparsity_destroy(s.to_nodes);
  weft_space_destroy(space);
  return converged && error <= allowed ? EXIT_SUCCESS : EXIT_FAILURE;
}
