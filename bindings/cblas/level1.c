/* The standard's level 1 through views, with the reference BLAS's reading of increments of 0. */
#include "bindings/cblas/level1.h"

static weft_status update(weft_direct_update kind, weft_scalar alpha, const weft_view *x,
                          weft_scalar beta, const weft_view *y) {
  weft_space *space = weft_cblas_space();
  if (kind == WEFT_DIRECT_COPY) return weft_copy(space, *x, *y);
  if (kind == WEFT_DIRECT_SWAP) return weft_swap(space, *x, *y);
  if (kind == WEFT_DIRECT_SCAL) return weft_scal(space, alpha, *y);
  if (kind == WEFT_DIRECT_AXPY) return weft_axpy(space, alpha, *x, *y);
  return kind == WEFT_DIRECT_AXPBY ? weft_axpby(space, alpha, *x, beta, *y)
                                   : weft_rot(space, *x, *y, alpha, beta);
}

void weft_cblas_update_views(const char *routine, weft_direct_update kind, weft_dtype dtype, int n,
                             weft_cblas_vector x, weft_cblas_vector y, const void *alpha,
                             const void *beta) {
  const weft_scalar p = alpha ? weft_cblas_scalar(dtype, alpha) : weft_real(1),
                    q = beta ? weft_cblas_scalar(dtype, beta) : p;
  const weft_view u = weft_view_of_vector(dtype, n, x), v = weft_view_of_vector(dtype, n, y);
  /* An output with an increment of 0 is written again and again, in order. */
  const bool in_turn = y.increment == 0 ||
                       (x.increment == 0 && (kind == WEFT_DIRECT_SWAP || kind == WEFT_DIRECT_ROT));
  weft_status status = in_turn ? WEFT_OK : update(kind, p, &u, q, &v);
  for (int i = 0; in_turn && i < n && status == WEFT_OK; i++) {
    const weft_view one = weft_select(u, 0, i), other = weft_select(v, 0, i);
    status = update(kind, p, &one, q, &other);
  }
  weft_cblas_check(routine, status);
}

static weft_status fold(weft_direct_fold kind, const weft_view *x, const weft_view *y,
                        const weft_view *out) {
  weft_space *space = weft_cblas_space();
  if (kind == WEFT_DIRECT_DOT) return weft_dot(space, *x, *y, *out);
  if (kind == WEFT_DIRECT_DOTC) return weft_dotc(space, *x, *y, *out);
  if (kind == WEFT_DIRECT_IAMAX) return weft_iamax(space, *x, *out);
  return (kind == WEFT_DIRECT_NRM2 ? weft_nrm2 : weft_asum)(space, *x, *out);
}

void weft_cblas_fold_views(const char *routine, weft_direct_fold kind, weft_dtype dtype, int n,
                           weft_cblas_vector x, weft_cblas_vector y, void *result) {
  const weft_view u = weft_view_of_vector(dtype, n, x), v = weft_view_of_vector(dtype, n, y);
  const weft_dtype of_result = kind == WEFT_DIRECT_IAMAX                 ? WEFT_I64
                               : kind <= WEFT_DIRECT_DOTC                ? dtype
                               : dtype == WEFT_F32 || dtype == WEFT_CF32 ? WEFT_F32
                                                                         : WEFT_F64;
  double found[2] = {0, 0}; /* the result may be one of the elements */
  const weft_view out = weft_view_wrap(found, of_result, WEFT_HOST, 0, NULL, NULL);
  const weft_status status = fold(kind, &u, &v, &out);
  weft_cblas_check(routine, status);
  if (status != WEFT_OK) memset(found, 0xFF, sizeof found);
  memcpy(result, found, weft_dtype_size(of_result));
}
