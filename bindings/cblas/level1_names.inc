/* One type's entry points of level 1. Level 1 reports no bad arguments, so the Fortran names can
   call the C names. */
#ifdef PART_PREFIX
#define WITH_REAL(name) PASTED(PREFIX, PART_PREFIX, name, ) /* zdrot */
#define TO_REAL(name) PASTED(PART_PREFIX, PREFIX, name, )   /* dznrm2 */
#define VALUE(x) (x)
#else
#define WITH_REAL(name) PASTED(PREFIX, name, , )
#define TO_REAL(name) WITH_REAL(name)
#define VALUE(x) (*(x))
#endif
#define X VECTOR(x, incx)
#define Y VECTOR(y, incy)

void C_NAME(copy)(int n, const ELEMENT *x, int incx, ELEMENT *y, int incy) {
  weft_cblas_update(__func__, WEFT_CBLAS_COPY, DTYPE, n, X, Y, DTYPE, NULL, NULL);
}
void C_NAME(swap)(int n, ELEMENT *x, int incx, ELEMENT *y, int incy) {
  weft_cblas_update(__func__, WEFT_CBLAS_SWAP, DTYPE, n, X, Y, DTYPE, NULL, NULL);
}
void C_NAME(scal)(int n, SCALAR alpha, ELEMENT *x, int incx) {
  weft_cblas_update(__func__, WEFT_CBLAS_SCAL, DTYPE, n, X, X, DTYPE, ADDRESS(alpha), NULL);
}
void C_NAME(axpy)(int n, SCALAR alpha, const ELEMENT *x, int incx, ELEMENT *y, int incy) {
  weft_cblas_update(__func__, WEFT_CBLAS_AXPY, DTYPE, n, X, Y, DTYPE, ADDRESS(alpha), NULL);
}
void C_NAME(axpby)(int n, SCALAR alpha, const ELEMENT *x, int incx, SCALAR beta, ELEMENT *y,
                   int incy) {
  weft_cblas_update(__func__, WEFT_CBLAS_AXPBY, DTYPE, n, X, Y, DTYPE, ADDRESS(alpha),
                    ADDRESS(beta));
}
void PASTED(cblas_, WITH_REAL(rot), , )(int n, ELEMENT *x, int incx, ELEMENT *y, int incy, PART c,
                                        PART s) {
  weft_cblas_update(__func__, WEFT_CBLAS_ROT, DTYPE, n, X, Y, PART_DTYPE, &c, &s);
}

PART PASTED(cblas_, TO_REAL(nrm2), , )(int n, const ELEMENT *x, int incx) {
  PART result;
  weft_cblas_size(__func__, DTYPE, true, n, X, &result);
  return result;
}

PART PASTED(cblas_, TO_REAL(asum), , )(int n, const ELEMENT *x, int incx) {
  PART result;
  weft_cblas_size(__func__, DTYPE, false, n, X, &result);
  return result;
}

CBLAS_INDEX PASTED(cblas_i, PREFIX, amax, )(int n, const ELEMENT *x, int incx) {
  return (CBLAS_INDEX)max_i64(weft_cblas_iamax(__func__, DTYPE, n, X) - 1, 0);
}

WEFT_API void FORTRAN_NAME(copy)(const int *n, const ELEMENT *x, const int *incx, ELEMENT *y,
                                 const int *incy) {
  C_NAME(copy)(*n, x, *incx, y, *incy);
}
WEFT_API void FORTRAN_NAME(swap)(const int *n, ELEMENT *x, const int *incx, ELEMENT *y,
                                 const int *incy) {
  C_NAME(swap)(*n, x, *incx, y, *incy);
}
WEFT_API void FORTRAN_NAME(scal)(const int *n, const ELEMENT *alpha, ELEMENT *x, const int *incx) {
  C_NAME(scal)(*n, VALUE(alpha), x, *incx);
}
WEFT_API void FORTRAN_NAME(axpy)(const int *n, const ELEMENT *alpha, const ELEMENT *x,
                                 const int *incx, ELEMENT *y, const int *incy) {
  C_NAME(axpy)(*n, VALUE(alpha), x, *incx, y, *incy);
}
WEFT_API void FORTRAN_NAME(axpby)(const int *n, const ELEMENT *alpha, const ELEMENT *x,
                                  const int *incx, const ELEMENT *beta, ELEMENT *y,
                                  const int *incy) {
  C_NAME(axpby)(*n, VALUE(alpha), x, *incx, VALUE(beta), y, *incy);
}
WEFT_API void PASTED(WITH_REAL(rot), _, , )(const int *n, ELEMENT *x, const int *incx, ELEMENT *y,
                                            const int *incy, const PART *c, const PART *s) {
  PASTED(cblas_, WITH_REAL(rot), , )(*n, x, *incx, y, *incy, *c, *s);
}
WEFT_API PART PASTED(TO_REAL(nrm2), _, , )(const int *n, const ELEMENT *x, const int *incx) {
  return PASTED(cblas_, TO_REAL(nrm2), , )(*n, x, *incx);
}
WEFT_API PART PASTED(TO_REAL(asum), _, , )(const int *n, const ELEMENT *x, const int *incx) {
  return PASTED(cblas_, TO_REAL(asum), , )(*n, x, *incx);
}
WEFT_API int PASTED(i, PREFIX, amax_, )(const int *n, const ELEMENT *x, const int *incx) {
  return weft_cblas_iamax(__func__, DTYPE, *n, VECTOR(x, *incx));
}

#ifdef PART_PREFIX
void PASTED(cblas_, WITH_REAL(scal), , )(int n, PART alpha, void *x, int incx) {
  weft_cblas_update(__func__, WEFT_CBLAS_SCAL, DTYPE, n, X, X, PART_DTYPE, &alpha, NULL);
}
void C_NAME(dotu_sub)(int n, const void *x, int incx, const void *y, int incy, void *result) {
  weft_cblas_dot(__func__, DTYPE, false, n, X, Y, result);
}
void C_NAME(dotc_sub)(int n, const void *x, int incx, const void *y, int incy, void *result) {
  weft_cblas_dot(__func__, DTYPE, true, n, X, Y, result);
}

WEFT_API void PASTED(WITH_REAL(scal), _, , )(const int *n, const PART *alpha, void *x,
                                             const int *incx) {
  PASTED(cblas_, WITH_REAL(scal), , )(*n, *alpha, x, *incx);
}

/* A Fortran complex dot, in either calling convention. The words are n, x, incx, y and incy, after
   the result's address if the caller passes one. All six words come in registers, so reading a
   sixth that was not passed is harmless. */
static PART _Complex FORTRAN_NAME(either_dot)(const char *routine, bool conjugates,
                                              const void *caller, void *const words[6]) {
  const bool is_result_first = weft_passes_result_first(caller, words, 2 * sizeof(PART));
  void *const *at = words + is_result_first;
  PART _Complex result;
  weft_cblas_dot(routine, DTYPE, conjugates, *(int *)at[0], VECTOR(at[1], *(int *)at[2]),
                 VECTOR(at[3], *(int *)at[4]), &result);
  if (is_result_first) memcpy(words[0], &result, sizeof result);
  return result;
}

WEFT_API PART _Complex FORTRAN_NAME(dotu)(void *a, void *b, void *c, void *d, void *e, void *f) {
  return FORTRAN_NAME(either_dot)(__func__, false, __builtin_return_address(0),
                                  (void *[]){a, b, c, d, e, f});
}

WEFT_API PART _Complex FORTRAN_NAME(dotc)(void *a, void *b, void *c, void *d, void *e, void *f) {
  return FORTRAN_NAME(either_dot)(__func__, true, __builtin_return_address(0),
                                  (void *[]){a, b, c, d, e, f});
}
#else
PART C_NAME(dot)(int n, const PART *x, int incx, const PART *y, int incy) {
  PART result;
  weft_cblas_dot(__func__, DTYPE, false, n, X, Y, &result);
  return result;
}

WEFT_API PART FORTRAN_NAME(dot)(const int *n, const PART *x, const int *incx, const PART *y,
                                const int *incy) {
  return C_NAME(dot)(*n, x, *incx, y, *incy);
}
#endif

#undef WITH_REAL
#undef TO_REAL
#undef VALUE
#undef X
#undef Y
