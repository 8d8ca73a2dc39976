/* The standard's GEMM, and its batched forms. */
#include <stdlib.h>

#include "bindings/cblas/arguments.h"
#include "bindings/cblas/repeats.h"

/* Positions among cblas_?gemm's arguments. Each is one less in Fortran, which has no layout. */
enum { TRANSA = 2, TRANSB, M, N, K, LDA = 9, LDB = 11, LDC = 14 };

WEFT_INLINE weft_complaint find_complaint(const weft_cblas_product *p) {
  const weft_complaint rules[] = {
      weft_rule_of_layout(p->layout),
      weft_rule_of_operation(TRANSA, "transa", p->transa),
      weft_rule_of_operation(TRANSB, "transb", p->transb),
      weft_at_least(M, "m", p->m, 0),
      weft_at_least(N, "n", p->n, 0),
      weft_at_least(K, "k", p->k, 0),
      weft_at_least(LDA, "lda", p->lda, weft_least_leading(p->layout, p->transa, p->m, p->k)),
      weft_at_least(LDB, "ldb", p->ldb, weft_least_leading(p->layout, p->transb, p->k, p->n)),
      weft_at_least(LDC, "ldc", p->ldc, weft_least_leading(p->layout, CblasNoTrans, p->m, p->n))};
  return weft_first_broken(rules, WEFT_COUNT_OF(rules));
}

static void add_batch(weft_view *v, int count, int stride) {
  for (int d = v->rank++; d > 0; d--) {
    v->extents[d] = v->extents[d - 1];
    v->strides[d] = v->strides[d - 1];
  }
  v->extents[0] = count;
  v->strides[0] = stride;
}

/* `strides` are the batch's, for A, B and C; NULL for one product. */
static void multiply(const char *routine, const weft_cblas_product *p, const void *a, const void *b,
                     void *c, int count, const int *strides) {
  const weft_scalar alpha = weft_cblas_scalar(p->dtype, p->alpha),
                    beta = weft_cblas_scalar(p->dtype, p->beta);
  weft_gemm_group views;
  weft_describe_product(&views, p);
  views.a.data = (void *)a;
  views.b.data = (void *)b;
  views.c.data = c;
  if (strides) {
    add_batch(&views.a, count, strides[0]);
    add_batch(&views.b, count, strides[1]);
    add_batch(&views.c, count, strides[2]);
  }
  weft_space *space = weft_cblas_space();
  const bool in_turn = strides && strides[2] == 0;
  weft_status status = in_turn ? WEFT_OK : weft_gemm(space, alpha, views.a, views.b, beta, views.c);
  for (int i = 0; in_turn && i < count && status == WEFT_OK; i++) {
    status = weft_gemm(space, alpha, weft_select(views.a, 0, i), weft_select(views.b, 0, i), beta,
                       weft_select(views.c, 0, i));
  }
  if (status != WEFT_OK) weft_cblas_report(routine, weft_last_error());
}

/* Whether alpha is 1 and beta is 0 or 1, for which a plan has a shortcut. */
WEFT_INLINE bool has_plain_scalars(const weft_cblas_product *p) {
  return weft_cblas_is(p->dtype, p->alpha, 1) &&
         (weft_cblas_is(p->dtype, p->beta, 0) || weft_cblas_is(p->dtype, p->beta, 1));
}

/* Returns false, having done nothing, unless earlier calls have left a plan for this one. */
WEFT_INLINE bool repeat(const weft_cblas_product *p, const void *a, const void *b, void *c) {
  weft_gemm_plan *plan = weft_cblas_plan_for(p);
  return plan && has_plain_scalars(p) &&
         weft_gemm_plan_run(plan, (weft_scalar){.re = 1}, a, b,
                            (weft_scalar){.re = !weft_cblas_is(p->dtype, p->beta, 0)},
                            c) == WEFT_OK;
}

/* The arguments are valid. */
WEFT_INLINE void multiply_one(const char *routine, const weft_cblas_product *p, const void *a,
                              const void *b, void *c) {
  if (has_plain_scalars(p)) weft_cblas_count_call(p);
  if (!a || !b || !c ||
      !weft_direct_gemm(weft_cblas_direct, p->dtype, p->alpha,
                        weft_plain_matrix_of(a, p->layout, p->transa, p->m, p->k, p->lda),
                        weft_plain_matrix_of(b, p->layout, p->transb, p->k, p->n, p->ldb), p->beta,
                        weft_plain_matrix_of(c, p->layout, CblasNoTrans, p->m, p->n, p->ldc)))
    multiply(routine, p, a, b, c, 1, NULL);
}

void weft_cblas_gemm(const char *routine, const weft_cblas_product *product, const void *a,
                     const void *b, void *c) {
  if (repeat(product, a, b, c)) return;
  weft_complaint found = find_complaint(product);
  if (!found.position) {
    multiply_one(routine, product, a, b, c);
    return;
  }
  weft_exchange_for_reference(&found, M, N);
  weft_exchange_for_reference(&found, LDA, LDB);
  weft_complain(routine, found);
}

void weft_fortran_gemm(const char *routine, weft_cblas_product product, const void *a,
                       const void *b, void *c) {
  product.layout = CblasColMajor;
  product.transa = weft_operation_of(product.transa);
  product.transb = weft_operation_of(product.transb);
  if (repeat(&product, a, b, c)) return;
  const weft_complaint found = find_complaint(&product);
  if (found.position) {
    weft_complain(routine, found);
  } else {
    multiply_one(routine, &product, a, b, c);
  }
}

void weft_cblas_gemm_strided(const char *routine, const weft_cblas_product *product, const void *a,
                             int stridea, const void *b, int strideb, void *c, int stridec,
                             int batch_size) {
  enum { BATCH_SIZE = 18 };
  weft_complaint found = find_complaint(product);
  /* In this call, lda and ldb each have a stride after them. */
  found.position += (found.position > LDA) + (found.position > LDB);
  if (!found.position && batch_size < 0)
    found = weft_at_least(BATCH_SIZE, "batch_size", batch_size, 0);
  if (found.position) {
    weft_complain(routine, found);
  } else {
    multiply(routine, product, a, b, c, batch_size, (int[]){stridea, strideb, stridec});
  }
}

static weft_cblas_product group_product(const weft_cblas_groups *call, int g) {
  const size_t offset = (size_t)g * weft_dtype_size(call->dtype);
  return (weft_cblas_product){call->dtype,
                              call->layout,
                              (int)call->transa[g],
                              (int)call->transb[g],
                              call->m[g],
                              call->n[g],
                              call->k[g],
                              (const char *)call->alpha + offset,
                              (const char *)call->beta + offset,
                              call->lda[g],
                              call->ldb[g],
                              call->ldc[g]};
}

static weft_complaint find_group_complaint(const weft_cblas_groups *call) {
  enum { GROUP_COUNT = 15, GROUP_SIZE };
  if (call->group_count < 0) return weft_at_least(GROUP_COUNT, "group_count", call->group_count, 0);
  for (int g = 0; g < call->group_count; g++) {
    const weft_cblas_product product = group_product(call, g);
    weft_complaint found = find_complaint(&product);
    if (!found.position && call->group_size[g] < 0) {
      found = weft_at_least(GROUP_SIZE, "group_size", call->group_size[g], 0);
    }
    found.group = g + 1;
    if (found.position) return found;
  }
  return (weft_complaint){0};
}

/* Returns WEFT_ERROR_MEMORY, with nothing written, if it cannot describe or order the groups. */
static weft_status multiply_groups(const weft_cblas_groups *call) {
  const int count = call->group_count;
  weft_space *space = weft_cblas_space();
  weft_gemm_group *groups = calloc((size_t)count, sizeof *groups + 2 * sizeof(weft_scalar));
  if (!groups) return WEFT_ERROR_MEMORY;
  weft_scalar *alpha = (weft_scalar *)(groups + count), *beta = alpha + count;
  for (int g = 0; g < count; g++) {
    const weft_cblas_product product = group_product(call, g);
    alpha[g] = weft_cblas_scalar(call->dtype, product.alpha);
    beta[g] = weft_cblas_scalar(call->dtype, product.beta);
    groups[g].count = call->group_size[g];
    weft_describe_product(&groups[g], &product);
  }
  const weft_status status =
      weft_gemm_grouped(space, count, groups, alpha, call->a, call->b, beta, call->c);
  free(groups);
  return status;
}

static void multiply_entries_in_turn(const char *routine, const weft_cblas_groups *call) {
  int64_t entry = 0;
  for (int g = 0; g < call->group_count; g++) {
    const weft_cblas_product product = group_product(call, g);
    for (int i = 0; i < call->group_size[g]; i++, entry++)
      multiply(routine, &product, call->a[entry], call->b[entry], call->c[entry], 1, NULL);
  }
}

void weft_cblas_gemm_grouped(const char *routine, const weft_cblas_groups *call) {
  const weft_complaint found = find_group_complaint(call);
  if (found.position) weft_complain(routine, found);
  if (found.position || call->group_count == 0) return;
  const weft_status status = multiply_groups(call);
  if (status == WEFT_ERROR_MEMORY) {
    multiply_entries_in_turn(routine, call);
  } else {
    weft_cblas_check(routine, status);
  }
}
