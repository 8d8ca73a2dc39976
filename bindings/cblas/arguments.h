/* The standard's arguments: the rules for them, and their views. */
#ifndef WEFT_BINDINGS_CBLAS_ARGUMENTS_H
#define WEFT_BINDINGS_CBLAS_ARGUMENTS_H

#include <string.h>

#include "bindings/cblas/face.h"
#include "core/support.h"

typedef struct {
  const char *name;
  const char *remedy; /* NULL if the rule is that the value be at least `least` */
  int position;       /* among the C call's arguments, from 1; or 0 if all is well */
  int value, least;
  int group; /* counted from 1, or 0 if the argument is no array */
} weft_complaint;

WEFT_INLINE weft_complaint weft_rule(bool holds, int position, const char *name, int value,
                                     const char *remedy) {
  return (weft_complaint){name, remedy, holds ? 0 : position, value, 0, 0};
}

WEFT_INLINE weft_complaint weft_at_least(int position, const char *name, int value, int least) {
  return (weft_complaint){name, NULL, value >= least ? 0 : position, value, least, 0};
}

WEFT_INLINE weft_complaint weft_rule_of_layout(int layout) {
  return weft_rule(layout == CblasRowMajor || layout == CblasColMajor, 1, "layout", layout,
                   "; use CblasRowMajor or CblasColMajor");
}

WEFT_INLINE weft_complaint weft_rule_of_operation(int position, const char *name, int trans) {
  return weft_rule(trans >= CblasNoTrans && trans <= CblasConjTrans, position, name, trans,
                   "; use CblasNoTrans, CblasTrans or CblasConjTrans");
}

WEFT_INLINE weft_complaint weft_first_broken(const weft_complaint *rules, int count) {
#pragma GCC unroll 16
  for (int r = 0; r < count; r++) {
    if (rules[r].position) return rules[r];
  }
  return (weft_complaint){0};
}

/* During a row-major call through the reference CBLAS, its error handlers exchange some pairs of
   positions. This exchanges one such pair beforehand, so that the handler reports the right
   position. */
void weft_exchange_for_reference(weft_complaint *c, int one, int other);

/* Reports a bad argument to the program's cblas_xerbla, or to its xerbla_ if `routine` is a Fortran
   name (in capitals, and with no layout argument). If the program has no such handler, the report
   goes to stderr. */
void weft_complain(const char *routine, weft_complaint c);

/* Returns `first` plus the place of a Fortran option letter among two or three `letters`, ignoring
   case, or 0 if the letter is not there. */
WEFT_INLINE int weft_choice_of(int letter, const char *letters, int first) {
  const int capital = letter & ~('a' - 'A');
  if (capital == letters[0] || capital == letters[1]) return first + (capital == letters[1]);
  return letters[2] && capital == letters[2] ? first + 2 : 0;
}
static inline int weft_operation_of(int letter) {
  return weft_choice_of(letter, "NTC", CblasNoTrans);
}

weft_scalar weft_cblas_scalar(weft_dtype dtype, const void *value);

/* Whether the element equals `number`, which is 0 or 1. It compares bits, because a subnormal
   compares equal to zero if the caller flushes subnormals. */
WEFT_INLINE bool weft_cblas_is(weft_dtype dtype, const void *value, const int number) {
  const char *parts = value;
  if (dtype == WEFT_F32 || dtype == WEFT_CF32) {
    uint32_t re, im = 0;
    memcpy(&re, parts, sizeof re);
    if (dtype == WEFT_CF32) memcpy(&im, parts + sizeof re, sizeof im);
    return im << 1 == 0 && (number ? re == 0x3F800000 : re << 1 == 0);
  }
  uint64_t re, im = 0;
  memcpy(&re, parts, sizeof re);
  if (dtype == WEFT_CF64) memcpy(&im, parts + sizeof re, sizeof im);
  return im << 1 == 0 && (number ? re == 0x3FF0000000000000 : re << 1 == 0);
}

/* Whether op(X) has a stride of 1 down its columns. */
static inline bool weft_runs_down(int layout, int trans) {
  return (layout == CblasColMajor) == (trans == CblasNoTrans);
}

/* The least leading dimension for an op(X) of rows x columns. */
static inline int weft_least_leading(int layout, int trans, int rows, int columns) {
  return (int)max_i64(weft_runs_down(layout, trans) ? rows : columns, 1);
}

/* op(X), which is rows x columns. */
WEFT_INLINE weft_plain_matrix weft_plain_matrix_of(const void *data, int layout, int trans,
                                                   int rows, int columns, int leading) {
  const bool down = weft_runs_down(layout, trans);
  return (weft_plain_matrix){
      (char *)data, rows, columns, down ? 1 : leading, down ? leading : 1, trans == CblasConjTrans};
}

/* Fills in the view of op(X), except for its data. */
static inline void weft_describe_matrix(weft_view *v, weft_dtype dtype, int layout, int trans,
                                        int rows, int columns, int leading) {
  static const weft_view blank;
  const bool down = weft_runs_down(layout, trans);
  *v = blank;
  v->dtype = dtype;
  v->rank = 2;
  v->conjugated = trans == CblasConjTrans && (dtype == WEFT_CF32 || dtype == WEFT_CF64);
  v->extents[0] = rows;
  v->extents[1] = columns;
  v->strides[0] = down ? 1 : leading;
  v->strides[1] = down ? leading : 1;
}

static inline weft_view weft_view_of_vector(weft_dtype dtype, int length, weft_cblas_vector x) {
  const char *first = x.data ? weft_cblas_plain(dtype, length, x).data : NULL;
  return weft_view_wrap(first, dtype, WEFT_HOST, 1, (int64_t[]){max_i64(length, 0)},
                        (int64_t[]){x.increment});
}

static inline void weft_cblas_check(const char *routine, weft_status status) {
  if (status != WEFT_OK) weft_cblas_report(routine, weft_last_error());
}

/* With alpha = 0 the standard lets A and B be anything, NULL included, so the product is described
   with k = 0. */
static inline void weft_describe_product(weft_gemm_group *group, const weft_cblas_product *p) {
  const int k = weft_cblas_is(p->dtype, p->alpha, 0) ? 0 : p->k;
  weft_describe_matrix(&group->a, p->dtype, p->layout, p->transa, p->m, k, p->lda);
  weft_describe_matrix(&group->b, p->dtype, p->layout, p->transb, k, p->n, p->ldb);
  weft_describe_matrix(&group->c, p->dtype, p->layout, CblasNoTrans, p->m, p->n, p->ldc);
}

#endif
