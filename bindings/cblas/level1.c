/* The standard's level 1, with the reference BLAS's reading of odd lengths and increments. */
#include <string.h>

#include "bindings/cblas/arguments.h"

static weft_status update(weft_cblas_update_kind kind, weft_scalar alpha, const weft_view *x,
                          weft_scalar beta, const weft_view *y) {
  weft_space *space = weft_cblas_space();
  if (kind == WEFT_CBLAS_COPY) return weft_copy(space, *x, *y);
  if (kind == WEFT_CBLAS_SWAP) return weft_swap(space, *x, *y);
  if (kind == WEFT_CBLAS_SCAL) return weft_scal(space, alpha, *y);
  if (kind == WEFT_CBLAS_AXPY) return weft_axpy(space, alpha, *x, *y);
  return kind == WEFT_CBLAS_AXPBY ? weft_axpby(space, alpha, *x, beta, *y)
                                  : weft_rot(space, *x, *y, alpha, beta);
}

void weft_cblas_update(const char *routine, weft_cblas_update_kind kind, weft_dtype dtype, int n,
                       weft_cblas_vector x, weft_cblas_vector y, weft_dtype of_scalars,
                       const void *alpha, const void *beta) {
  if (n <= 0 || (kind == WEFT_CBLAS_SCAL && x.increment <= 0)) return;
  const weft_scalar p = alpha ? weft_cblas_scalar(of_scalars, alpha) : weft_real(1),
                    q = beta ? weft_cblas_scalar(of_scalars, beta) : p;
  if (kind == WEFT_CBLAS_AXPY && weft_is_number(p, 0)) return;
  if (kind == WEFT_CBLAS_AXPBY && weft_is_number(p, 0)) x = y; /* the caller's x may be anything */
  const weft_view u = weft_view_of_vector(dtype, n, x), v = weft_view_of_vector(dtype, n, y);
  /* An output with an increment of 0 is written again and again, in order. */
  const bool in_turn =
      y.increment == 0 || (x.increment == 0 && (kind == WEFT_CBLAS_SWAP || kind == WEFT_CBLAS_ROT));
  weft_status status = in_turn ? WEFT_OK : update(kind, p, &u, q, &v);
  for (int i = 0; in_turn && i < n && status == WEFT_OK; i++) {
    const weft_view one = weft_select(u, 0, i), other = weft_select(v, 0, i);
    status = update(kind, p, &one, q, &other);
  }
  weft_cblas_check(routine, status);
}

static weft_view result_at(void *result, weft_dtype dtype) {
  return weft_view_wrap(result, dtype, WEFT_HOST, 0, NULL, NULL);
}

static void finish(const char *routine, weft_status status, const weft_view *result) {
  weft_cblas_check(routine, status);
  if (status != WEFT_OK)
    memset(result->data, 0xFF, weft_dtype_size(result->dtype)); /* NaN, or -1 */
}

void weft_cblas_dot(const char *routine, weft_dtype dtype, bool conjugates, int n,
                    weft_cblas_vector x, weft_cblas_vector y, void *result) {
  double sum[2] = {0, 0}; /* the result may be one of the elements */
  const weft_view out = result_at(sum, dtype);
  finish(routine,
         (conjugates ? weft_dotc : weft_dot)(weft_cblas_space(), weft_view_of_vector(dtype, n, x),
                                             weft_view_of_vector(dtype, n, y), out),
         &out);
  memcpy(result, sum, weft_dtype_size(dtype));
}

void weft_cblas_size(const char *routine, weft_dtype dtype, bool is_nrm2, int n,
                     weft_cblas_vector x, void *result) {
  const weft_view v = weft_view_of_vector(dtype, is_nrm2 || x.increment > 0 ? n : 0, x);
  const weft_view out =
      result_at(result, dtype == WEFT_F32 || dtype == WEFT_CF32 ? WEFT_F32 : WEFT_F64);
  finish(routine, (is_nrm2 ? weft_nrm2 : weft_asum)(weft_cblas_space(), v, out), &out);
}

int weft_cblas_iamax(const char *routine, weft_dtype dtype, int n, weft_cblas_vector x) {
  int64_t place = -1;
  const weft_view out = result_at(&place, WEFT_I64);
  finish(
      routine,
      weft_iamax(weft_cblas_space(), weft_view_of_vector(dtype, x.increment > 0 ? n : 0, x), out),
      &out);
  return (int)(place + 1);
}
