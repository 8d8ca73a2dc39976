#include "blas/direct/calls.h"

#include <float.h>
#include <weft/kernel.h>

#include "core/view/overlap.h"

/* Below this, extents and strides cannot overflow a view's span. */
enum { PLAIN_LIMIT = 1 << 24 };

/* A view or a scalar that has passed the quick checks. A vector is a matrix of one column. */
typedef struct {
  weft_plain_matrix matrix;
  weft_span span;
  int batch_rank; /* 0, or 1 for a batch of one */
} operand;

WEFT_INLINE bool take_dimension(const weft_view *v, int d, int64_t size, int64_t *extent,
                                int64_t *stride, weft_span *span) {
  *extent = v->extents[d], *stride = v->strides[d];
  if ((uint64_t)*extent - 1 >= PLAIN_LIMIT ||
      (uint64_t)*stride + PLAIN_LIMIT >= 2 * (uint64_t)PLAIN_LIMIT)
    return false;
  const int64_t reach = (*extent - 1) * *stride * size;
  span->low += min_i64(reach, 0), span->high += max_i64(reach, 0);
  return true;
}

/* Takes a view of host memory that holds one element, vector or matrix: `rank` is 0, 1 or 2. */
WEFT_INLINE bool take(const weft_view *v, weft_dtype dtype, const int rank, operand *o) {
  const int64_t size = weft_direct_size(dtype); /* an i64 too */
  const int batch = v->rank == rank + 1 && v->extents[0] == 1;
  *o = (operand){{v->data, 1, 1, 0, 0, v->conjugated != 0}, {0, size}, batch};
  weft_plain_matrix *g = &o->matrix;
  return v->rank == rank + batch && v->dtype == dtype && v->memory == WEFT_HOST && !v->invalid &&
         v->data &&
         (rank < 1 || take_dimension(v, batch, size, &g->rows, &g->row_stride, &o->span)) &&
         (rank < 2 || take_dimension(v, batch + 1, size, &g->columns, &g->column_stride, &o->span));
}

WEFT_INLINE bool take_input(const weft_view *v, weft_dtype dtype, const int rank, operand *o) {
  return take(v, dtype, rank, o) && !v->conjugated;
}

WEFT_INLINE bool take_output(const weft_view *v, weft_dtype dtype, const int rank, operand *o) {
  if (!take_input(v, dtype, rank, o) || v->reserved[WEFT_READ_ONLY_WORD]) return false;
  const int64_t down = abs_i64(o->matrix.row_stride), along = abs_i64(o->matrix.column_stride);
  if (rank < 2) return rank == 0 || down != 0;
  return (down != 0 && along >= down * o->matrix.rows) ||
         (along != 0 && down >= along * o->matrix.columns);
}

/* Whether an input lies outside an output's range, and has no batch that the output lacks. */
WEFT_INLINE bool suits(const operand *in, const operand *out) {
  return in->batch_rank <= out->batch_rank &&
         !weft_ranges_meet(in->matrix.data, in->span, out->matrix.data, out->span);
}

WEFT_INLINE weft_plain_vector line_of(const operand *o) {
  return (weft_plain_vector){o->matrix.data, o->matrix.row_stride};
}

typedef struct {
  float singles[2];
} scalar_room;

/* Comparing the bits raises no exception for a NaN. */
WEFT_INLINE bool fits_f32(double x) {
  return weft_bits_of_f64(x) << 1 <= weft_bits_of_f64(FLT_MAX) << 1;
}

/* Returns the address of the scalar as an element of `dtype`, or NULL if it is not plain. */
WEFT_INLINE const void *take_scalar(const weft_scalar *s, weft_dtype dtype, const operand *out,
                                    scalar_room *room) {
  if (s->invalid) return NULL;
  if (WEFT_UNLIKELY(s->dtype)) {
    const weft_span span = {0, weft_direct_size(dtype)};
    const bool is_plain = s->dtype == dtype && s->memory == WEFT_HOST && !s->conjugated &&
                          !weft_ranges_meet(s->data, span, out->matrix.data, out->span);
    return is_plain ? s->data : NULL;
  }
  if (dtype <= WEFT_F64 && weft_bits_of_f64(s->im) != 0) return NULL;
  if (dtype == WEFT_F64 || dtype == WEFT_CF64) return &s->re;
  if (!fits_f32(s->re) || !fits_f32(s->im)) return NULL;
  room->singles[0] = (float)s->re, room->singles[1] = (float)s->im;
  return room;
}

WEFT_INLINE bool has_direct_kernels(const weft_space *space, weft_dtype dtype) {
  return space && dtype >= WEFT_F32 && dtype <= WEFT_CF64;
}

bool weft_update_directly(const weft_space *space, weft_direct_update kind, const weft_view *x,
                          const weft_view *y, const weft_scalar *p, const weft_scalar *q) {
  const weft_dtype dtype = y->dtype;
  operand u, v;
  if (!has_direct_kernels(space, dtype) || !take_output(y, dtype, 1, &v)) return false;
  if (x == y) {
    u = v;
  } else if (kind == WEFT_DIRECT_SWAP || kind == WEFT_DIRECT_ROT) {
    if (!take_output(x, dtype, 1, &u) || u.batch_rank != v.batch_rank || !suits(&u, &v))
      return false;
    if (p && (p->dtype || q->dtype || weft_bits_of_f64(p->im) != 0)) return false;
  } else if (!take_input(x, dtype, 1, &u) || !suits(&u, &v)) {
    return false;
  }
  scalar_room rooms[2];
  const void *first = p ? take_scalar(p, dtype, &v, &rooms[0]) : rooms,
             *second = q ? take_scalar(q, dtype, &v, &rooms[1]) : rooms;
  const weft_direct_kernels *kernels = weft_direct_for_vector(&space->direct, dtype, v.matrix.rows);
  if (!first || !second || !kernels || u.matrix.rows != v.matrix.rows) return false;
  kernels->updates[kind](v.matrix.rows, line_of(&u), line_of(&v), first, second);
  return true;
}

bool weft_fold_directly(const weft_space *space, weft_direct_fold kind, const weft_view *x,
                        const weft_view *y, const weft_view *out) {
  const weft_dtype dtype = x->dtype;
  if (!has_direct_kernels(space, dtype)) return false;
  const weft_dtype of_result = kind == WEFT_DIRECT_IAMAX ? WEFT_I64
                               : kind > WEFT_DIRECT_SUM  ? dtype_part(dtype)
                                                         : dtype;
  operand u, v, result;
  if (!take_output(out, of_result, 0, &result) || !take_input(x, dtype, 1, &u) ||
      !suits(&u, &result))
    return false;
  v = u;
  if (x != y &&
      (!take_input(y, dtype, 1, &v) || !suits(&v, &result) || u.matrix.rows != v.matrix.rows))
    return false;
  const weft_direct_kernels *kernels = weft_direct_for_vector(&space->direct, dtype, u.matrix.rows);
  return kernels && kernels->folds[kind](u.matrix.rows, line_of(&u), line_of(&v), out->data);
}

bool weft_gemv_directly(const weft_space *space, const weft_scalar *alpha, const weft_view *a,
                        const weft_view *x, const weft_scalar *beta, const weft_view *y) {
  const weft_dtype dtype = y->dtype;
  operand whole, in, out;
  if (!has_direct_kernels(space, dtype) || !take_output(y, dtype, 1, &out) ||
      !take(a, dtype, 2, &whole) || !take_input(x, dtype, 1, &in) || !suits(&whole, &out) ||
      !suits(&in, &out) || whole.matrix.rows != out.matrix.rows ||
      whole.matrix.columns != in.matrix.rows)
    return false;
  scalar_room rooms[2];
  const void *p = take_scalar(alpha, dtype, &out, &rooms[0]),
             *q = take_scalar(beta, dtype, &out, &rooms[1]);
  const weft_direct_kernels *kernels = weft_direct_for_gemv(&space->direct, dtype, &whole.matrix);
  return p && q && kernels && kernels->gemv(&whole.matrix, line_of(&in), line_of(&out), p, q);
}

bool weft_ger_directly(const weft_space *space, const weft_scalar *alpha, const weft_view *x,
                       const weft_view *y, const weft_view *a) {
  const weft_dtype dtype = a->dtype;
  operand whole, column, row;
  if (!has_direct_kernels(space, dtype) || !take_output(a, dtype, 2, &whole) ||
      !take_input(x, dtype, 1, &column) || !take(y, dtype, 1, &row) || !suits(&column, &whole) ||
      !suits(&row, &whole) || whole.matrix.rows != column.matrix.rows ||
      whole.matrix.columns != row.matrix.rows)
    return false;
  whole.matrix.conjugated = row.matrix.conjugated;
  scalar_room room;
  const void *p = take_scalar(alpha, dtype, &whole, &room);
  const weft_direct_kernels *kernels = weft_direct_for_ger(&space->direct, dtype, &whole.matrix);
  return p && kernels && kernels->ger(&whole.matrix, line_of(&column), line_of(&row), p);
}

bool weft_solve_directly(const weft_space *space, bool on_right, bool is_lower, bool is_unit,
                         const weft_scalar *alpha, const weft_view *a, const weft_view *b,
                         int b_rank) {
  const weft_dtype dtype = b->dtype;
  operand triangle, sides;
  if (!has_direct_kernels(space, dtype) || !take_output(b, dtype, b_rank, &sides) ||
      !take(a, dtype, 2, &triangle) || !suits(&triangle, &sides))
    return false;
  const weft_plain_matrix left = on_right ? weft_plain_transpose(triangle.matrix) : triangle.matrix,
                          right = on_right ? weft_plain_transpose(sides.matrix) : sides.matrix;
  scalar_room room;
  const void *p = take_scalar(alpha, dtype, &sides, &room);
  const weft_direct_kernels *kernels = weft_direct_for_solve(&space->direct, dtype, &right);
  if (!p || !kernels || left.rows != right.rows || left.columns != right.rows) return false;
  kernels->solve(&left, &right, is_lower != on_right, is_unit, p);
  return true;
}

bool weft_gemm_directly(const weft_space *space, const weft_scalar *alpha, const weft_view *a,
                        const weft_view *b, const weft_scalar *beta, const weft_view *c) {
  const weft_dtype dtype = c->dtype;
  operand left, right, out;
  if (!has_direct_kernels(space, dtype) || !take_output(c, dtype, 2, &out) ||
      !take(a, dtype, 2, &left) || !take(b, dtype, 2, &right) || !suits(&left, &out) ||
      !suits(&right, &out) || left.matrix.rows != out.matrix.rows ||
      left.matrix.columns != right.matrix.rows || right.matrix.columns != out.matrix.columns)
    return false;
  scalar_room rooms[2];
  const void *p = take_scalar(alpha, dtype, &out, &rooms[0]),
             *q = take_scalar(beta, dtype, &out, &rooms[1]);
  return p && q &&
         weft_direct_gemm(&space->direct, dtype, p, left.matrix, right.matrix, q, out.matrix);
}
