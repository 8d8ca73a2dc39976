#include "blas/sparse/product.h"

#include <stdio.h>

#include "blas/gemm/check.h"
#include "blas/gemm/log.h"
#include "blas/operands/operands.h"
#include "core/profiling/watch.h"

enum { A = WEFT_SPARSE_A, B = WEFT_SPARSE_B, C = WEFT_SPARSE_C };
enum { SIDE_LIMIT = 1 << 30 }; /* so that a kernel can count within a matrix in 32 bits */

/* One of the batch's matrices. An empty batch may have any strides, and none of them matters. */
static weft_view matrix_of(const weft_view *batch) {
  weft_view v = *batch;
  const bool is_empty = weft_is_empty(batch);
  v.rank = 2;
  for (int d = 0; d < 2; d++)
    v.extents[d] = batch->extents[d + 1], v.strides[d] = is_empty ? 0 : batch->strides[d + 1];
  return v;
}

static bool is_empty(const weft_sparse_product *p) { return p->rows == 0; }

/* Sets all but the product's start and scalars. If C is empty, the product has no rows. */
static weft_status normalise(const weft_sparse_call *call, weft_sparse_product *p) {
  const weft_view *v = call->views;
  const weft_sparsity *s = call->sparsity;
  weft_gemm_recipe recipe;
  WEFT_TRY(weft_gemm_choose_recipe(call->operation, call->names, &call->space->settings,
                                   &call->space->abilities, v[A].dtype, v[B].dtype, v[C].dtype,
                                   &recipe));
  const int64_t m = v[C].extents[1], n = v[C].extents[2], k = v[A].extents[2];
  if (max_i64(max_i64(m, n), k) >= SIDE_LIMIT) {
    return WEFT_REFUSE(call->operation,
                       "m is %" PRId64 ", n is %" PRId64 " and k is %" PRId64
                       "; each side of a matrix must be less than 2^30",
                       m, n, k);
  }
  const int64_t terms = s ? s->terms : v[A].extents[0];
  *p = (weft_sparse_product){.shape.recipe = recipe,
                             .rows = m > 0 && n > 0 ? v[C].extents[0] : 0,
                             .terms = terms,
                             .longest_row = s ? s->longest_row : terms,
                             .has_empty_rows = s ? s->has_empty_rows : terms == 0};
  if (is_empty(p)) return WEFT_OK;
  weft_view a = matrix_of(&v[A]), b = matrix_of(&v[B]), c = matrix_of(&v[C]);
  if (terms == 0) a.extents[1] = b.extents[0] = 0;
  weft_gemm_batch one;
  weft_gemm_normalise(&(weft_gemm_views){&a, &b, &c}, recipe, &p->shape, &one);
  p->step.c = weft_byte_stride(&v[C], 0);
  if (p->shape.k.extent > 0)
    p->step.a = weft_byte_stride(&v[A], 0), p->step.b = weft_byte_stride(&v[B], 0);
  if (s) p->indices = s->indices;
  if (s) *(p->shape.swapped ? &p->shape.origin.b : &p->shape.origin.a) += s->first_a * p->step.a;
  if (p->shape.swapped) {
    p->step = weft_gemm_exchanged(p->step);
    p->indices = (weft_indices){p->indices.starts, p->indices.b, p->indices.a};
  }
  return WEFT_OK;
}

static weft_status check_operands(const weft_sparse_call *call, const weft_scalar *alpha,
                                  const weft_scalar *beta) {
  const char *operation = call->operation, *const *names = call->names;
  const weft_space *space = call->space;
  const weft_view *v = call->views, *c = &v[C];
  for (int o = A; o <= C; o++) {
    weft_span span;
    WEFT_TRY(weft_check_shape(operation, names[o], &v[o], &span));
    WEFT_TRY(weft_check_reach(operation, names[o], space, &v[o], span, space->backend->computable));
  }
  WEFT_TRY(weft_check_writable(operation, names[C], c));
  WEFT_TRY(weft_gemm_check_scalar(operation, "alpha", space, alpha, names[C], c, c->data));
  WEFT_TRY(weft_gemm_check_scalar(operation, "beta", space, beta, names[C], c, c->data));
  if (!weft_setting(space, WEFT_KEY_CHECK_OVERLAP) || weft_is_empty(c)) return WEFT_OK;
  WEFT_TRY(weft_refuse_overlap(operation, weft_find_self_overlap(c), names[C], "itself"));
  for (int o = A; o <= B; o++) {
    WEFT_TRY(weft_refuse_overlap(operation, weft_find_overlap(c, c->data, &v[o], v[o].data),
                                 names[C], names[o]));
  }
  return WEFT_OK;
}

static void describe(const weft_space *space, const weft_sparse_product *p, weft_gemm_info *info) {
  *info =
      (weft_gemm_info){.path = "empty",
                       .isa = weft_setting_word(WEFT_KEY_ISA, weft_setting(space, WEFT_KEY_ISA)),
                       .kernel = "compiled"};
  weft_gemm_describe_recipe(&p->shape.recipe, weft_longest_depth(p), info);
  if (is_empty(p)) return;
  info->path = p->shape.k.extent == 0 ? "scale" : "indexed";
  space->backend->sparse->describe(space, p, info);
}

static weft_status multiply(const weft_sparse_call *call, const weft_sparse_product *p) {
  if (is_empty(p)) return WEFT_OK;
  return call->space->backend->sparse->multiply(call->operation, call->space, p);
}

static WEFT_COLD weft_status multiply_watched(const weft_sparse_call *call,
                                              const weft_sparse_product *p) {
  const weft_view *v = call->views;
  weft_watch watch = weft_watch_kernel(call->space, WEFT_PATTERN_FOR, call->operation);
  WEFT_TRY(weft_end_watch(call->space, &watch, multiply(call, p)));
  if (!(call->space->watchers & WEFT_BY_LOG)) return WEFT_OK;
  weft_gemm_info info;
  describe(call->space, p, &info);
  fprintf(stderr,
          "weft: sparse name=%s type=%s a_type=%s b_type=%s m=%" PRId64 " n=%" PRId64 " k=%" PRId64
          " rows=%" PRId64 " entries=%" PRId64 " longest_row=%" PRId64 " %s\n",
          call->operation, weft_dtype_name(v[C].dtype), weft_dtype_name(v[A].dtype),
          weft_dtype_name(v[B].dtype), v[C].extents[1], v[C].extents[2], v[A].extents[2],
          v[C].extents[0], p->terms, p->longest_row,
          weft_gemm_run_text(call->space, &info, watch.nanoseconds).text);
  return WEFT_OK;
}

weft_status weft_run_sparse_call(const weft_sparse_call *call, const weft_scalar *alpha,
                                 const weft_scalar *beta) {
  const weft_view *v = call->views;
  weft_sparse_product p;
  WEFT_TRY(normalise(call, &p));
  WEFT_TRY(check_operands(call, alpha, beta));
  p.alpha = alpha, p.beta = beta;
  if (!is_empty(&p)) p.start = weft_gemm_start(&p.shape, v[A].data, v[B].data, v[C].data);
  return WEFT_UNLIKELY(call->space->watchers) ? multiply_watched(call, &p) : multiply(call, &p);
}

weft_status weft_describe_sparse_call(const weft_sparse_call *call, weft_gemm_info *info) {
  const weft_scalar one = weft_real(1);
  weft_sparse_product p;
  WEFT_REQUIRE_POINTER(call->operation, info);
  WEFT_TRY(normalise(call, &p));
  p.alpha = p.beta = &one;
  describe(call->space, &p, info);
  return WEFT_OK;
}
