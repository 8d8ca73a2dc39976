/* The line that verbose=2 prints for each call. */
#include "blas/gemm/log.h"

#include <math.h>
#include <stdio.h>

#include "blas/gemm/plan.h"

typedef struct {
  char text[24];
} figures;

/* Writes a bound to three significant figures, rounded up, as in 125e-8. The text has no decimal
   point, so it is the same in any locale. */
static figures in_figures(double bound) {
  figures shown = {"0"};
  if (bound == 0) return shown;
  const int exponent = (int)floor(log10(bound)) - 2;
  snprintf(shown.text, sizeof shown.text, "%de%d", (int)ceill(bound * powl(10, -exponent)),
           exponent);
  return shown;
}

weft_run_text weft_gemm_run_text(const weft_space *space, const weft_gemm_info *info,
                                 int64_t nanoseconds) {
  weft_run_text run;
  snprintf(run.text, sizeof run.text,
           "space=%s path=%s isa=%s threads=%d unit=%s operands=%s accumulator=%s flushes=%d "
           "error=%s,%s,%s kernel=%s ns=%" PRId64,
           weft_space_name(space), info->path, info->isa, info->threads, info->unit,
           info->operand_format, weft_dtype_name(info->accumulator), info->flushes_subnormals,
           in_figures(info->relative_error).text, in_figures(info->operand_underflow).text,
           in_figures(info->absolute_error).text, info->kernel, nanoseconds);
  return run;
}

static int64_t matrix_count(const weft_gemm_plan *plan) {
  if (plan->grouped) return plan->entry_count;
  int64_t count = 1;
  for (int d = 0; d < plan->signatures->c->rank - 2; d++) count *= plan->signatures->c->extents[d];
  return count;
}

/* A grouped batch is shown by the group with the most arithmetic. */
static int64_t heaviest_group(const weft_gemm_plan *plan) {
  int64_t heaviest = 0;
  double most = 0;
  for (int64_t g = 0; plan->grouped && g < plan->group_count; g++) {
    const weft_gemm_signature *signature = &plan->signatures[g];
    const double work = (double)plan->members[g].count * (double)signature->a->extents[0] *
                        (double)signature->a->extents[1] * (double)signature->b->extents[1];
    if (work > most) {
      most = work;
      heaviest = g;
    }
  }
  return heaviest;
}

static int64_t stride_from_end(const weft_view *v, int back) {
  return v->rank < back || v->extents[v->rank - back] == 1 ? 0 : v->strides[v->rank - back];
}

/* The operand's stride along the innermost dimension of the batch; 0 if the operand is shared, or
   found by pointers. */
static int64_t batch_stride(const weft_view *v, const weft_view *c) {
  int back = 3;
  while (back < c->rank && c->extents[c->rank - back] == 1) back++;
  return stride_from_end(v, back);
}

/* Returns how many consecutive matrices are the logged steps apart. For a grouped batch, it returns
   the group's count. */
static int64_t run_length(const weft_gemm_plan *plan, int64_t group) {
  if (plan->grouped) return plan->members[group].count;
  const weft_view *c = plan->signatures->c, *const operands[] = {plan->signatures->a,
                                                                 plan->signatures->b, c};
  int64_t run = 1;
  for (int back = 3; back <= c->rank; back++) {
    for (int o = 0; o < 3 && c->extents[c->rank - back] > 1; o++) {
      if (stride_from_end(operands[o], back) != run * batch_stride(operands[o], c)) return run;
    }
    run *= c->extents[c->rank - back];
  }
  return run;
}

weft_status weft_gemm_end_watch(const weft_gemm_plan *plan, weft_watch *watch,
                                const weft_scalar *alpha, const weft_scalar *beta,
                                weft_status status) {
  const char *operation = watch->name;
  WEFT_TRY(weft_end_watch(plan->space, watch, status));
  if (!(plan->space->watchers & WEFT_BY_LOG)) return WEFT_OK;
  if (plan->group_count == 0) {
    fprintf(stderr, "weft: %s groups=0\n", operation);
    return WEFT_OK;
  }
  const int64_t group = heaviest_group(plan);
  const weft_view *a = plan->signatures[group].a, *b = plan->signatures[group].b;
  const weft_view *c = plan->signatures[group].c;
  weft_gemm_info info;
  weft_gemm_describe(plan, group, alpha + group, beta + group, &info);
#define PAIR "%" PRId64 ",%" PRId64
  fprintf(stderr,
          "weft: %s type=%s a_type=%s b_type=%s m=%" PRId64 " n=%" PRId64 " k=%" PRId64
          " batch=%" PRId64 " groups=%" PRId64 " a=" PAIR " b=" PAIR " c=" PAIR " steps=" PAIR
          ",%" PRId64 " run=%" PRId64 " %s\n",
          operation, weft_dtype_name(c->dtype), weft_dtype_name(a->dtype),
          weft_dtype_name(b->dtype), c->extents[c->rank - 2], c->extents[c->rank - 1],
          a->extents[a->rank - 1], matrix_count(plan), plan->group_count, a->strides[a->rank - 2],
          a->strides[a->rank - 1], b->strides[b->rank - 2], b->strides[b->rank - 1],
          c->strides[c->rank - 2], c->strides[c->rank - 1], batch_stride(a, c), batch_stride(b, c),
          batch_stride(c, c), run_length(plan, group),
          weft_gemm_run_text(plan->space, &info, watch->nanoseconds).text);
  return WEFT_OK;
}
