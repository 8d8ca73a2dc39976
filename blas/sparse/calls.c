/* The public products, whose shapes each become three batches in their own way. */
#include "blas/gemm/check.h"
#include "blas/sparse/index_list.h"
#include "blas/sparse/product.h"

enum { A = WEFT_SPARSE_A, B = WEFT_SPARSE_B, C = WEFT_SPARSE_C };

static const char *const gemm_names[] = {"a", "b", "c"}, *const spmv_names[] = {"blocks", "x", "y"};

static weft_status check_rank(const weft_sparse_call *call, int operand, int least, int most,
                              const char *kind) {
  const weft_view *v = &call->views[operand];
  weft_span span;
  WEFT_TRY(weft_check_shape(call->operation, call->names[operand], v, &span));
  if (v->rank >= least && v->rank <= most) return WEFT_OK;
  return WEFT_REFUSE(call->operation, "%s has rank %d; it must be %s", call->names[operand],
                     v->rank, kind);
}

static weft_status check_batch(const weft_sparse_call *call, int operand) {
  return check_rank(call, operand, 3, 3, "a batch of matrices, of rank 3");
}

static weft_status refuse_shapes(const weft_sparse_call *call, const char *rule) {
  const weft_view *v = call->views;
  return WEFT_REFUSE(call->operation, "%s is %s, %s is %s and %s is %s; %s", call->names[A],
                     weft_view_shape_text(&v[A]).text, call->names[B],
                     weft_view_shape_text(&v[B]).text, call->names[C],
                     weft_view_shape_text(&v[C]).text, rule);
}

static weft_status check_matrices(const weft_sparse_call *call) {
  const int64_t *a = call->views[A].extents + 1, *b = call->views[B].extents + 1;
  const int64_t *c = call->views[C].extents + call->views[C].rank - 2;
  if (weft_gemm_matrices_match(a, b, c)) return WEFT_OK;
  return refuse_shapes(call, "the matrices must be m x k, k x n and m x n");
}

/* Cuts a vector or matrix into `count` matrices of `rows` rows. */
static void cut(weft_view *v, int64_t count, int64_t rows) {
  const int64_t columns = v->rank == 2 ? v->extents[1] : 1;
  const int64_t row_stride = v->extents[0] > 1 && columns > 0 ? v->strides[0] : 0;
  v->strides[2] = v->rank == 2 ? v->strides[1] : 0;
  v->strides[1] = row_stride;
  v->strides[0] = count > 1 ? rows * row_stride : 0;
  v->extents[0] = count, v->extents[1] = rows, v->extents[2] = columns;
  v->rank = 3;
}

static weft_status check_indexed(const weft_sparse_call *call) {
  const weft_sparsity *s = call->sparsity;
  const weft_view *v = call->views;
  WEFT_TRY(weft_check_sparsity(call->operation, call->space, s));
  for (int o = A; o <= C; o++) WEFT_TRY(check_batch(call, o));
  WEFT_TRY(check_matrices(call));
  if (v[C].extents[0] != s->rows) {
    return WEFT_REFUSE(call->operation,
                       "c has %" PRId64 " matrices, but the sparsity has %" PRId64 " rows",
                       v[C].extents[0], s->rows);
  }
  WEFT_TRY(weft_check_need(call->operation, &s->a, "a", v[A].extents[0], "matrices"));
  return weft_check_need(call->operation, &s->b, "b", v[B].extents[0], "matrices");
}

static weft_status check_spmv(weft_sparse_call *call) {
  const weft_sparsity *s = call->sparsity;
  weft_view *blocks = &call->views[A], *x = &call->views[B], *y = &call->views[C];
  WEFT_TRY(weft_check_sparsity(call->operation, call->space, s));
  WEFT_TRY(check_batch(call, A));
  for (int o = B; o <= C; o++) WEFT_TRY(check_rank(call, o, 1, 2, "a vector or a matrix"));
  const int64_t m = blocks->extents[1], k = blocks->extents[2];
  if (x->rank != y->rank || (x->rank == 2 && x->extents[1] != y->extents[1]))
    return refuse_shapes(call, "x and y must both be vectors, or have the same number of columns");
  if (k == 0 ? x->extents[0] != 0 : x->extents[0] % k != 0)
    return refuse_shapes(call, "x's rows must be a multiple of a block's columns");
  int64_t y_rows = 0;
  if (__builtin_mul_overflow(s->rows, m, &y_rows) || y->extents[0] != y_rows) {
    refuse_shapes(call, "y must have a block's rows for each of the sparsity's ");
    weft_append_error("%" PRId64 " rows", s->rows);
    return WEFT_ERROR_ARGUMENT;
  }
  const int64_t x_count = k == 0 ? s->b.count : x->extents[0] / k;
  WEFT_TRY(weft_check_need(call->operation, &s->a, "blocks", blocks->extents[0], "matrices"));
  WEFT_TRY(weft_check_need(call->operation, &s->b, "x", x_count, "blocks of rows"));
  cut(x, x_count, k), cut(y, s->rows, m);
  return WEFT_OK;
}

weft_status weft_gemm_indexed(weft_space *space, const weft_sparsity *sparsity, weft_scalar alpha,
                              weft_view a, weft_view b, weft_scalar beta, weft_view c) {
  const weft_sparse_call call = {__func__, space, sparsity, gemm_names, {a, b, c}};
  WEFT_TRY(check_indexed(&call));
  return weft_run_sparse_call(&call, &alpha, &beta);
}

weft_status weft_gemm_indexed_info(weft_space *space, const weft_sparsity *sparsity, weft_view a,
                                   weft_view b, weft_view c, weft_gemm_info *info) {
  const weft_sparse_call call = {__func__, space, sparsity, gemm_names, {a, b, c}};
  WEFT_TRY(check_indexed(&call));
  return weft_describe_sparse_call(&call, info);
}

weft_status weft_spmv(weft_space *space, const weft_sparsity *sparsity, weft_scalar alpha,
                      weft_view blocks, weft_view x, weft_scalar beta, weft_view y) {
  weft_sparse_call call = {__func__, space, sparsity, spmv_names, {blocks, x, y}};
  WEFT_TRY(check_spmv(&call));
  return weft_run_sparse_call(&call, &alpha, &beta);
}

weft_status weft_spmv_info(weft_space *space, const weft_sparsity *sparsity, weft_view blocks,
                           weft_view x, weft_view y, weft_gemm_info *info) {
  weft_sparse_call call = {__func__, space, sparsity, spmv_names, {blocks, x, y}};
  WEFT_TRY(check_spmv(&call));
  return weft_describe_sparse_call(&call, info);
}

weft_status weft_gemm_sum(weft_space *space, weft_scalar alpha, weft_view a, weft_view b,
                          weft_scalar beta, weft_view c) {
  weft_sparse_call call = {__func__, space, NULL, gemm_names, {a, b, c}};
  WEFT_REQUIRE_POINTER(__func__, space);
  for (int o = A; o <= B; o++) WEFT_TRY(check_batch(&call, o));
  WEFT_TRY(check_rank(&call, C, 2, 2, "one matrix"));
  WEFT_TRY(check_matrices(&call));
  if (a.extents[0] != b.extents[0])
    return refuse_shapes(&call, "a and b must have the same number of matrices");
  WEFT_TRY(weft_check_count(__func__, "the number of matrices", a.extents[0]));
  cut(&call.views[C], 1, c.extents[0]);
  return weft_run_sparse_call(&call, &alpha, &beta);
}
