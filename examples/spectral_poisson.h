/* The kernels of spectral_poisson.c. This one source runs on every space. */
#include <weft/kernel.h>

/* An element has p x p x p points. u and w are [element][z][y][x]. */
typedef struct {
  const double *d;       /* [p][p], which differentiates along one axis */
  const double *factors; /* [element][6][z][y][x]: a symmetric 3 x 3 matrix at each point */
  const double *u;
  double *w;
} elements;

/* The scratch that a team needs. */
#define STIFFNESS_BYTES(p) \
  (2 * WEFT_SCRATCH_BYTES(double, (p) * (p)) + 3 * WEFT_SCRATCH_BYTES(double, (p) * (p) * (p)))

/* (r, s, t) = G times the gradient of u, where G is the factors. dt is the transpose of d. */
WEFT_FN void take_flux(weft_team team, const int64_t p, const double *__restrict__ d,
                       const double *__restrict__ dt, const double *__restrict__ g,
                       const double *__restrict__ u, double *__restrict__ r, double *__restrict__ s,
                       double *__restrict__ t) {
  const int64_t size = p * p * p;
  const weft_range side = weft_upto(p);
  WEFT_TEAM_FOR_3D(team, z, y, x, side, side, side) {
    const int64_t at = (z * p + y) * p + x;
    double ux = 0, uy = 0, uz = 0;
    WEFT_UNROLL(8)
    for (int64_t l = 0; l < p; l++) {
      ux = fma(dt[l * p + x], u[(z * p + y) * p + l], ux);
      uy = fma(d[y * p + l], u[(z * p + l) * p + x], uy);
      uz = fma(d[z * p + l], u[(l * p + y) * p + x], uz);
    }
    r[at] = fma(g[at], ux, fma(g[size + at], uy, g[2 * size + at] * uz));
    s[at] = fma(g[size + at], ux, fma(g[3 * size + at], uy, g[4 * size + at] * uz));
    t[at] = fma(g[2 * size + at], ux, fma(g[4 * size + at], uy, g[5 * size + at] * uz));
  }
}

/* w = the transpose of the gradient, applied to (r, s, t). */
WEFT_FN void take_divergence(weft_team team, const int64_t p, const double *__restrict__ d,
                             const double *__restrict__ dt, const double *__restrict__ r,
                             const double *__restrict__ s, const double *__restrict__ t,
                             double *__restrict__ w) {
  const weft_range side = weft_upto(p);
  WEFT_TEAM_FOR_3D(team, z, y, x, side, side, side) {
    double wx = 0, wy = 0, wz = 0;
    WEFT_UNROLL(8)
    for (int64_t l = 0; l < p; l++) {
      wx = fma(d[l * p + x], r[(z * p + y) * p + l], wx);
      wy = fma(dt[y * p + l], s[(z * p + l) * p + x], wy);
      wz = fma(dt[z * p + l], t[(l * p + y) * p + x], wz);
    }
    w[(z * p + y) * p + x] = wx + wy + wz;
  }
}

/* A team takes an element. The barriers stay outside the functions that have __restrict__ pointers,
   since at a barrier other members' writes arrive by other pointers. */
WEFT_FN void apply_stiffness(const elements *a, weft_team team, const int64_t p) {
  const int64_t size = p * p * p, first = team.league_rank * size;
  double *d = weft_scratch(team, double, p *p), *dt = weft_scratch(team, double, p *p);
  double *r = weft_scratch(team, double, size), *s = weft_scratch(team, double, size);
  double *t = weft_scratch(team, double, size);
  WEFT_TEAM_FOR_2D(team, i, j, weft_upto(p), weft_upto(p))
  d[i * p + j] = dt[j * p + i] = a->d[i * p + j];
  weft_team_barrier(team);
  take_flux(team, p, d, dt, a->factors + 6 * first, a->u + first, r, s, t);
  weft_team_barrier(team);
  take_divergence(team, p, d, dt, r, s, t, a->w + first);
}

/* A kernel for each order, in which p is a constant. */
WEFT_TEAM(stiffness_4, elements, a, team) { apply_stiffness(a, team, 5); }
WEFT_TEAM(stiffness_5, elements, a, team) { apply_stiffness(a, team, 6); }
WEFT_TEAM(stiffness_6, elements, a, team) { apply_stiffness(a, team, 7); }
WEFT_TEAM(stiffness_7, elements, a, team) { apply_stiffness(a, team, 8); }

#ifndef WEFT_DEVICE_PASS
enum { LEAST_ORDER = 4, MOST_ORDER = 7 };

static inline weft_status stiffness(weft_space *space, int order, int64_t count, elements a) {
  static weft_status (*const kernels[])(weft_space *, weft_league, elements) = {
      stiffness_4, stiffness_5, stiffness_6, stiffness_7};
  const int64_t p = order + 1;
  return kernels[order - LEAST_ORDER](
      space, weft_teams(count, WEFT_AUTO_TEAM_SIZE, STIFFNESS_BYTES(p)), a);
}
#endif
