#include "blas/solve/trials.h"

#include <math.h>

const char *const routine_names[ROUTINE_COUNT] = {"lu",
                                                  "lu_solve",
                                                  "solve",
                                                  "inverse",
                                                  "determinant",
                                                  "cholesky",
                                                  "cholesky_solve",
                                                  "tridiagonal",
                                                  "block_tridiagonal",
                                                  "eigh",
                                                  "qr",
                                                  "svd",
                                                  "least_squares"};

weft_status call_routine(weft_space *space, const problem *p, const weft_view *v) {
  const weft_triangle triangle = p->is_other ? WEFT_UPPER : WEFT_LOWER;
  switch (p->of) {
    case LU:
      return weft_lu(space, v[0], v[1], v[2]);
    case LU_SOLVE:
      return weft_lu_solve(space, p->is_other ? WEFT_TRANSPOSED : WEFT_PLAIN, v[0], v[1], v[2],
                           v[3], v[4]);
    case SOLVE:
      return weft_solve(space, v[0], v[1], v[2], v[3]);
    case INVERSE:
      return weft_inverse(space, v[0], v[1], v[2]);
    case DETERMINANT:
      return weft_determinant(space, v[0], v[1], v[2], v[3], v[4]);
    case CHOLESKY:
      return weft_cholesky(space, triangle, v[0], v[1]);
    case CHOLESKY_SOLVE:
      return weft_cholesky_solve(space, triangle, v[0], v[1], v[2], v[3]);
    case TRIDIAGONAL:
      return weft_tridiagonal_solve(space, v[0], v[1], v[2], v[3], v[4], v[5]);
    case BLOCK_TRIDIAGONAL:
      return weft_block_tridiagonal_solve(space, v[0], v[1], v[2], v[3], v[4], v[5]);
    case EIGH:
      return weft_eigh(space, triangle, v[0], v[1], v[2], v[3]);
    case QR:
      return weft_qr(space, v[0], v[1], v[2], v[3]);
    case SVD:
      return weft_svd(space, v[0], v[1], v[2], v[3], v[4]);
    default:
      return weft_least_squares(space, v[0], v[1], v[2], v[3]);
  }
}

enum { IN = 1, OUT = 2 };

static void add(trial *t, int use, weft_dtype dtype, shape inner) {
  int64_t size = 1;
  for (int d = 0; d < inner.rank; d++) size *= inner.extents[d];
  const size_t count = (size_t)(size * t->count) + 1;
  t->operands[t->operand_count++] = (trial_operand){dtype,
                                                    inner,
                                                    use & IN,
                                                    use & OUT,
                                                    size,
                                                    calloc(count, sizeof(number)),
                                                    calloc(count, sizeof(number))};
}

static shape vector_shape(int64_t n) { return (shape){1, {n}}; }
static shape matrix_shape(int64_t m, int64_t n) { return (shape){2, {m, n}}; }
static bool is_banded(routine r) { return r == TRIDIAGONAL || r == BLOCK_TRIDIAGONAL; }
static int64_t rows_of(const problem *p) { return p->of == BLOCK_TRIDIAGONAL ? p->m * p->n : p->m; }
static int64_t columns_of(const problem *p) { return p->of < QR ? rows_of(p) : p->n; }

static bool has_sides(routine r) {
  return r == LU_SOLVE || r == SOLVE || r == CHOLESKY_SOLVE || is_banded(r) || r == LEAST_SQUARES;
}

static void list_operands(trial *t) {
  const routine r = t->p.of;
  const weft_dtype dtype = t->p.dtype, real = part_of(dtype);
  const int64_t m = t->p.m, n = t->p.n, k = m < n || (r == QR && t->p.is_other) ? m : n;
  const shape single = {0};
  for (int band = 0; is_banded(r) && band < 3; band++)
    add(t, IN, dtype, r == TRIDIAGONAL ? vector_shape(m) : (shape){3, {m, n, n}});
  if (!is_banded(r)) add(t, r == LU || r == CHOLESKY ? IN | OUT : IN, dtype, matrix_shape(m, n));
  if (r == LU || r == LU_SOLVE) add(t, r == LU ? OUT : IN, WEFT_I32, vector_shape(n));
  if (r == DETERMINANT)
    add(t, OUT, dtype, single), add(t, OUT, dtype, single), add(t, OUT, real, single);
  if (r == EIGH) add(t, OUT, real, vector_shape(n));
  if (r == INVERSE || r == EIGH || r == QR || r == SVD) add(t, OUT, dtype, matrix_shape(m, k));
  if (r == SVD) add(t, OUT, real, vector_shape(k));
  if (r == QR || r == SVD) add(t, OUT, dtype, matrix_shape(k, n));
  if (has_sides(r)) {
    add(t, IN, dtype, matrix_shape(rows_of(&t->p), t->p.columns));
    add(t, OUT, dtype, matrix_shape(columns_of(&t->p), t->p.columns));
  }
  add(t, OUT, WEFT_I32, single);
}

static number number_of(wide x) { return (number){(double)creall(x), (double)cimagl(x)}; }

/* Moves A's three bands to their operands, and clears the rest of A. */
static void give_bands(trial *t, int64_t member) {
  const matrix a = t->a[member];
  const int64_t side = t->p.of == TRIDIAGONAL ? 1 : t->p.n, size = t->operands->size;
  for (int64_t e = 0; e < 3 * size; e++) {
    const int64_t band = e / size, i = e % size / side, j = (i / side + band - 1) * side + e % side;
    t->operands[band].given[member * size + e % size] =
        j < 0 || j >= a.columns ? (number){NAN, NAN} : number_of(AT(a, i, j));
  }
  for (int64_t e = 0; e < a.rows * a.columns; e++) {
    if (llabs(e / a.columns / side - e % a.columns / side) > 1) a.at[e] = 0;
  }
}

static void give_member(trial *t, int64_t member, kind k) {
  const problem *p = &t->p;
  const symmetry s = p->of == EIGH                                  ? HERMITIAN
                     : p->of == CHOLESKY || p->of == CHOLESKY_SOLVE ? DEFINITE
                                                                    : GENERAL;
  const matrix a = t->a[member] = make_matrix(k, s, p->dtype, rows_of(p), columns_of(p));
  for (int64_t e = 0; k == NEAR_OVERFLOW && p->of <= LU_SOLVE && e < a.rows * a.columns; e++)
    a.at[e] /= 16; /* or U itself could overflow */
  if (is_banded(p->of)) give_bands(t, member);
  for (int64_t e = 0; !is_banded(p->of) && e < t->operands->size; e++) {
    const int64_t i = e / p->n, j = e % p->n;
    number x = number_of(a.at[e]);
    if (s != GENERAL && i == j && is_complex(p->dtype)) x.im = 7;
    if (s != GENERAL && (p->is_other ? i > j : i < j)) x.re = NAN;
    t->operands->given[member * t->operands->size + e] = x;
  }
  if (!has_sides(p->of)) return;
  const trial_operand *b = &t->operands[t->operand_count - 3];
  const matrix sides = make_matrix(RANDOM, GENERAL, p->dtype, a.rows, p->columns);
  for (int64_t e = 0; e < b->size; e++) {
    const number x = number_of(sides.at[e] * scale_of(k, p->dtype));
    b->given[member * b->size + e] = (number){rounded(p->dtype, x.re), rounded(p->dtype, x.im)};
  }
}

static trial blank_trial(problem p, int64_t count) {
  trial t = {p, count, .a = calloc((size_t)count + 1, sizeof(matrix))};
  list_operands(&t);
  return t;
}

/* Replaces A by its factors. */
static void factor_first(trial *t) {
  problem p = t->p;
  p.of = p.of == LU_SOLVE ? LU : CHOLESKY;
  trial factoring = blank_trial(p, t->count);
  memcpy(factoring.operands->given, t->operands->given,
         (size_t)(t->count * p.n * p.n) * sizeof(number));
  weft_space *serial = open_space("serial");
  run_densely(serial, &factoring);
  weft_space_destroy(serial);
  for (int o = 0; o + 1 < factoring.operand_count; o++)
    memcpy(t->operands[o].given, factoring.operands[o].found,
           (size_t)(t->count * t->operands[o].size) * sizeof(number));
  free_trial(&factoring);
}

trial make_trial(problem p, int64_t count, const kind *kinds, int kind_count) {
  if (p.of < QR && p.of != BLOCK_TRIDIAGONAL) p.n = p.m;
  trial t = blank_trial(p, count);
  for (int64_t member = 0; member < count; member++)
    give_member(&t, member, kinds[member % kind_count]);
  if (p.of == LU_SOLVE || p.of == CHOLESKY_SOLVE) factor_first(&t);
  return t;
}

void free_trial(trial *t) {
  for (int o = 0; o < t->operand_count; o++) free(t->operands[o].given), free(t->operands[o].found);
  free(t->a);
}

void run_trial(weft_space *space, trial *t, int64_t first, shape batch, bool is_dense,
               unsigned left_out) {
  weft_view views[MOST_OPERANDS];
  for (int slot = 0; slot < t->operand_count; slot++) {
    const trial_operand *o = &t->operands[slot];
    shape s = batch;
    for (int d = 0; d < o->inner.rank; d++) s = with(s, o->inner.extents[d]);
    const layout how = is_dense ? (layout){.speed = {0}} : random_layout(s.rank);
    views[slot] =
        left_out >> slot & 1 ? weft_none() : make_operand(slot, o->dtype, s.rank, s.extents, &how);
    if (o->is_read) write_values(views[slot], o->given + first * o->size);
  }
  assert_done(space, call_routine(space, &t->p, views));
  for (int slot = 0; slot < t->operand_count; slot++) {
    if (left_out >> slot & 1) continue;
    const trial_operand *o = &t->operands[slot];
    const size_t bytes = (size_t)element_count(views[slot]) * sizeof(number);
    number *values = read_values(views[slot]);
    memcpy(o->found + first * o->size, values, bytes);
    for (int64_t e = 0; !o->is_written && e < element_count(views[slot]); e++)
      assert_true(values[e].re == o->given[first * o->size + e].re || isnan(values[e].re));
    free(values);
    assert_true(gaps_are_untouched(slot, views[slot]));
  }
}

void run_densely(weft_space *space, trial *t) {
  run_trial(space, t, 0, vector_shape(t->count), true, 0);
}

static matrix member_of(const trial_operand *o, const number *values, int64_t member) {
  return matrix_from(values + member * o->size, o->inner.rank > 0 ? o->inner.extents[0] : 1,
                     o->inner.rank > 1 ? o->inner.extents[1] : 1);
}

matrix given(const trial *t, int operand, int64_t member) {
  return member_of(&t->operands[operand], t->operands[operand].given, member);
}

matrix found(const trial *t, int operand, int64_t member) {
  return member_of(&t->operands[operand], t->operands[operand].found, member);
}

int info_of(const trial *t, int64_t member) {
  return (int)t->operands[t->operand_count - 1].found[member].re;
}
