/* From the standard's arguments to views. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "blas/cblas/face.h"

/* Positions among cblas_?gemm's arguments. Each is one less in Fortran, which has no layout. */
enum { LAYOUT = 1, TRANSA, TRANSB, M, N, K, LDA = 9, LDB = 11, LDC = 14 };

typedef struct {
  int position; /* 0 if all is well */
  const char *name;
  int value, least;
  int group; /* counted from 1, or 0 if the argument is no array */
} complaint;

/* The reference CBLAS's. While it is set, that library's handlers exchange the positions of m and
   n, and of lda and ldb. */
extern int RowMajorStrg __attribute__((weak, visibility("default")));

static bool is_operation(int trans) { return trans >= CblasNoTrans && trans <= CblasConjTrans; }

/* Whether op(X) has a stride of 1 down its columns. */
static bool runs_down(int layout, int trans) {
  return (layout == CblasColMajor) == (trans == CblasNoTrans);
}

static int least_leading(int layout, int trans, int rows, int columns) {
  const int length = runs_down(layout, trans) ? rows : columns;
  return length > 1 ? length : 1;
}

static complaint find_complaint(const weft_cblas_product *p) {
  if (p->layout != CblasRowMajor && p->layout != CblasColMajor) {
    return (complaint){LAYOUT, "layout", p->layout, 0, 0};
  }
  if (!is_operation(p->transa)) return (complaint){TRANSA, "transa", p->transa, 0, 0};
  if (!is_operation(p->transb)) return (complaint){TRANSB, "transb", p->transb, 0, 0};
  if (p->m < 0) return (complaint){M, "m", p->m, 0, 0};
  if (p->n < 0) return (complaint){N, "n", p->n, 0, 0};
  if (p->k < 0) return (complaint){K, "k", p->k, 0, 0};
  const int lda = least_leading(p->layout, p->transa, p->m, p->k);
  const int ldb = least_leading(p->layout, p->transb, p->k, p->n);
  const int ldc = least_leading(p->layout, CblasNoTrans, p->m, p->n);
  if (p->lda < lda) return (complaint){LDA, "lda", p->lda, lda, 0};
  if (p->ldb < ldb) return (complaint){LDB, "ldb", p->ldb, ldb, 0};
  if (p->ldc < ldc) return (complaint){LDC, "ldc", p->ldc, ldc, 0};
  return (complaint){0};
}

static void complain(const char *routine, complaint c) {
  char name[32], remedy[64] = "; use CblasNoTrans, CblasTrans or CblasConjTrans";
  snprintf(name, sizeof name, c.group && c.position != LAYOUT ? "%s[%d]" : "%s", c.name,
           c.group - 1);
  if (c.position == LAYOUT) snprintf(remedy, sizeof remedy, "; use CblasRowMajor or CblasColMajor");
  if (c.position > TRANSB) snprintf(remedy, sizeof remedy, ", and must be at least %d", c.least);
  cblas_xerbla(c.position, routine, "%s is %d%s\n", name, c.value, remedy);
}

/* A cast would make zero of a subnormal if the caller flushes them, even under reproducible=1. */
static double widened(const float *x) {
  uint32_t bits;
  memcpy(&bits, x, sizeof bits);
  if (bits & 0x7F800000) return *x;
  return (bits >> 31 ? -0x1p-149 : 0x1p-149) * (bits & 0x7FFFFF);
}

static weft_scalar scalar_of(weft_dtype dtype, const void *value) {
  const float *narrow = value;
  const double *wide = value;
  switch (dtype) {
    case WEFT_F32:
      return weft_real(widened(narrow));
    case WEFT_F64:
      return weft_real(wide[0]);
    case WEFT_CF32:
      return weft_complex(widened(narrow), widened(narrow + 1));
    default:
      return weft_complex(wide[0], wide[1]);
  }
}

static void describe(weft_view *v, const weft_cblas_product *p, int trans, int rows, int columns,
                     int leading) {
  static const weft_view blank;
  const bool down = runs_down(p->layout, trans);
  *v = blank;
  v->dtype = p->dtype;
  v->rank = 2;
  v->conjugated = trans == CblasConjTrans && (p->dtype == WEFT_CF32 || p->dtype == WEFT_CF64);
  v->extents[0] = rows;
  v->extents[1] = columns;
  v->strides[0] = down ? 1 : leading;
  v->strides[1] = down ? leading : 1;
}

/* With alpha = 0 the standard lets A and B be anything, NULL included, which is k = 0 to us. */
static void describe_group(weft_gemm_group *group, const weft_cblas_product *p, weft_scalar alpha) {
  const int k = alpha.re == 0 && alpha.im == 0 ? 0 : p->k;
  describe(&group->a, p, p->transa, p->m, k, p->lda);
  describe(&group->b, p, p->transb, k, p->n, p->ldb);
  describe(&group->c, p, CblasNoTrans, p->m, p->n, p->ldc);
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
  const weft_scalar alpha = scalar_of(p->dtype, p->alpha), beta = scalar_of(p->dtype, p->beta);
  weft_gemm_group views;
  describe_group(&views, p, alpha);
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

void weft_cblas_gemm(const char *routine, const weft_cblas_product *product, const void *a,
                     const void *b, void *c) {
  complaint found = find_complaint(product);
  if (!found.position) {
    multiply(routine, product, a, b, c, 1, NULL);
    return;
  }
  if (&RowMajorStrg && RowMajorStrg) {
    if (found.position == M || found.position == N) found.position = M + N - found.position;
    if (found.position == LDA || found.position == LDB) found.position = LDA + LDB - found.position;
  }
  complain(routine, found);
}

static int operation_of(int letter) {
  if (letter == 'N' || letter == 'n') return CblasNoTrans;
  if (letter == 'T' || letter == 't') return CblasTrans;
  return letter == 'C' || letter == 'c' ? CblasConjTrans : 0;
}

void weft_fortran_gemm(const char *routine, weft_cblas_product product, const void *a,
                       const void *b, void *c) {
  product.layout = CblasColMajor;
  product.transa = operation_of(product.transa);
  product.transb = operation_of(product.transb);
  const int position = find_complaint(&product).position - 1;
  if (position > 0) {
    xerbla_(routine, &position, strlen(routine));
  } else {
    multiply(routine, &product, a, b, c, 1, NULL);
  }
}

void weft_cblas_gemm_strided(const char *routine, const weft_cblas_product *product, const void *a,
                             int stridea, const void *b, int strideb, void *c, int stridec,
                             int batch_size) {
  enum { BATCH_SIZE = 18 };
  complaint found = find_complaint(product);
  found.position +=
      (found.position > LDA) + (found.position > LDB); /* each has a stride after it */
  if (!found.position && batch_size < 0)
    found = (complaint){BATCH_SIZE, "batch_size", batch_size, 0, 0};
  if (found.position) {
    complain(routine, found);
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

static complaint find_group_complaint(const weft_cblas_groups *call) {
  enum { GROUP_COUNT = 15, GROUP_SIZE };
  if (call->group_count < 0)
    return (complaint){GROUP_COUNT, "group_count", call->group_count, 0, 0};
  for (int g = 0; g < call->group_count; g++) {
    const weft_cblas_product product = group_product(call, g);
    complaint found = find_complaint(&product);
    if (!found.position && call->group_size[g] < 0) {
      found = (complaint){GROUP_SIZE, "group_size", call->group_size[g], 0, 0};
    }
    found.group = g + 1;
    if (found.position) return found;
  }
  return (complaint){0};
}

void weft_cblas_gemm_grouped(const char *routine, const weft_cblas_groups *call) {
  const complaint found = find_group_complaint(call);
  if (found.position) complain(routine, found);
  if (found.position || call->group_count == 0) return;

  const int count = call->group_count;
  weft_space *space = weft_cblas_space();
  weft_gemm_group *groups = calloc((size_t)count, sizeof *groups + 2 * sizeof(weft_scalar));
  if (!groups) {
    weft_cblas_report(routine, "out of memory");
    return;
  }
  weft_scalar *alpha = (weft_scalar *)(groups + count), *beta = alpha + count;
  for (int g = 0; g < count; g++) {
    const weft_cblas_product product = group_product(call, g);
    alpha[g] = scalar_of(call->dtype, product.alpha);
    beta[g] = scalar_of(call->dtype, product.beta);
    groups[g].count = call->group_size[g];
    describe_group(&groups[g], &product, alpha[g]);
  }
  if (weft_gemm_grouped(space, count, groups, alpha, call->a, call->b, beta, call->c) != WEFT_OK) {
    weft_cblas_report(routine, weft_last_error());
  }
  free(groups);
}
