/* One type's entry points of level 1. */
#ifdef PART_PREFIX
#define WITH_REAL(name) PASTED(PREFIX, PART_PREFIX, name, ) /* zdrot */
#define TO_REAL(name) PASTED(PART_PREFIX, PREFIX, name, )   /* dznrm2 */
#else
#define WITH_REAL(name) PASTED(PREFIX, name, , )
#define TO_REAL(name) WITH_REAL(name)
#endif
#define AS_ELEMENT(part) ((const PART[2]){part, 0})
#define UPDATE(kind, x, y, alpha, beta) \
  weft_cblas_update(__func__, WEFT_DIRECT_##kind, DTYPE, N, x, y, alpha, beta)
#define FOLD(kind, y, result) weft_cblas_fold(__func__, WEFT_DIRECT_##kind, DTYPE, N, X, y, result)
#define RETURN_FOLD(kind, y) \
  PART result;               \
  FOLD(kind, y, &result);    \
  return result

#define N n
#define X VECTOR(x, incx)
#define Y VECTOR(y, incy)
void C_NAME(copy)(int n, const ELEMENT *x, int incx, ELEMENT *y, int incy) {
  UPDATE(COPY, X, Y, NULL, NULL);
}
void C_NAME(swap)(int n, ELEMENT *x, int incx, ELEMENT *y, int incy) {
  UPDATE(SWAP, X, Y, NULL, NULL);
}
void C_NAME(scal)(int n, SCALAR alpha, ELEMENT *x, int incx) {
  UPDATE(SCAL, X, X, ADDRESS(alpha), NULL);
}
void C_NAME(axpy)(int n, SCALAR alpha, const ELEMENT *x, int incx, ELEMENT *y, int incy) {
  UPDATE(AXPY, X, Y, ADDRESS(alpha), NULL);
}
void C_NAME(axpby)(int n, SCALAR alpha, const ELEMENT *x, int incx, SCALAR beta, ELEMENT *y,
                   int incy) {
  UPDATE(AXPBY, X, Y, ADDRESS(alpha), ADDRESS(beta));
}
void PASTED(cblas_, WITH_REAL(rot), , )(int n, ELEMENT *x, int incx, ELEMENT *y, int incy, PART c,
                                        PART s) {
  UPDATE(ROT, X, Y, AS_ELEMENT(c), AS_ELEMENT(s));
}
PART PASTED(cblas_, TO_REAL(nrm2), , )(int n, const ELEMENT *x, int incx) { RETURN_FOLD(NRM2, X); }
PART PASTED(cblas_, TO_REAL(asum), , )(int n, const ELEMENT *x, int incx) { RETURN_FOLD(ASUM, X); }
CBLAS_INDEX PASTED(cblas_i, PREFIX, amax, )(int n, const ELEMENT *x, int incx) {
  int64_t place;
  FOLD(IAMAX, X, &place);
  return (CBLAS_INDEX)max_i64(place, 0);
}

#ifdef PART_PREFIX
void PASTED(cblas_, WITH_REAL(scal), , )(int n, PART alpha, void *x, int incx) {
  UPDATE(SCAL, X, X, AS_ELEMENT(alpha), NULL);
}
void C_NAME(dotu_sub)(int n, const void *x, int incx, const void *y, int incy, void *result) {
  FOLD(DOT, Y, result);
}
void C_NAME(dotc_sub)(int n, const void *x, int incx, const void *y, int incy, void *result) {
  FOLD(DOTC, Y, result);
}
#else
PART C_NAME(dot)(int n, const PART *x, int incx, const PART *y, int incy) { RETURN_FOLD(DOT, Y); }
#endif
#undef N
#undef X
#undef Y

#define N (*n)
#define X VECTOR(x, *incx)
#define Y VECTOR(y, *incy)
WEFT_API void FORTRAN_NAME(copy)(const int *n, const ELEMENT *x, const int *incx, ELEMENT *y,
                                 const int *incy) {
  UPDATE(COPY, X, Y, NULL, NULL);
}
WEFT_API void FORTRAN_NAME(swap)(const int *n, ELEMENT *x, const int *incx, ELEMENT *y,
                                 const int *incy) {
  UPDATE(SWAP, X, Y, NULL, NULL);
}
WEFT_API void FORTRAN_NAME(scal)(const int *n, const ELEMENT *alpha, ELEMENT *x, const int *incx) {
  UPDATE(SCAL, X, X, alpha, NULL);
}
WEFT_API void FORTRAN_NAME(axpy)(const int *n, const ELEMENT *alpha, const ELEMENT *x,
                                 const int *incx, ELEMENT *y, const int *incy) {
  UPDATE(AXPY, X, Y, alpha, NULL);
}
WEFT_API void FORTRAN_NAME(axpby)(const int *n, const ELEMENT *alpha, const ELEMENT *x,
                                  const int *incx, const ELEMENT *beta, ELEMENT *y,
                                  const int *incy) {
  UPDATE(AXPBY, X, Y, alpha, beta);
}
WEFT_API void PASTED(WITH_REAL(rot), _, , )(const int *n, ELEMENT *x, const int *incx, ELEMENT *y,
                                            const int *incy, const PART *c, const PART *s) {
  UPDATE(ROT, X, Y, AS_ELEMENT(*c), AS_ELEMENT(*s));
}
WEFT_API PART PASTED(TO_REAL(nrm2), _, , )(const int *n, const ELEMENT *x, const int *incx) {
  RETURN_FOLD(NRM2, X);
}
WEFT_API PART PASTED(TO_REAL(asum), _, , )(const int *n, const ELEMENT *x, const int *incx) {
  RETURN_FOLD(ASUM, X);
}
WEFT_API int PASTED(i, PREFIX, amax_, )(const int *n, const ELEMENT *x, const int *incx) {
  int64_t place;
  FOLD(IAMAX, X, &place);
  return (int)place + 1;
}

#ifdef PART_PREFIX
WEFT_API void PASTED(WITH_REAL(scal), _, , )(const int *n, const PART *alpha, void *x,
                                             const int *incx) {
  UPDATE(SCAL, X, X, AS_ELEMENT(*alpha), NULL);
}

/* A Fortran complex dot, in either calling convention. The words are n, x, incx, y and incy, after
   the result's address if the caller passes one. All six words come in registers, so reading a
   sixth that was not passed is harmless. */
WEFT_INLINE PART _Complex FORTRAN_NAME(either_dot)(const char *routine, weft_direct_fold kind,
                                                   const void *caller, void *const words[6]) {
  const bool is_result_first = weft_passes_result_first(caller, words, 2 * sizeof(PART));
  void *const *at = words + is_result_first;
  PART _Complex result;
  weft_cblas_fold(routine, kind, DTYPE, *(int *)at[0], VECTOR(at[1], *(int *)at[2]),
                  VECTOR(at[3], *(int *)at[4]), &result);
  if (is_result_first) memcpy(words[0], &result, sizeof result);
  return result;
}

WEFT_API PART _Complex FORTRAN_NAME(dotu)(void *a, void *b, void *c, void *d, void *e, void *f) {
  return FORTRAN_NAME(either_dot)(__func__, WEFT_DIRECT_DOT, __builtin_return_address(0),
                                  (void *[]){a, b, c, d, e, f});
}

WEFT_API PART _Complex FORTRAN_NAME(dotc)(void *a, void *b, void *c, void *d, void *e, void *f) {
  return FORTRAN_NAME(either_dot)(__func__, WEFT_DIRECT_DOTC, __builtin_return_address(0),
                                  (void *[]){a, b, c, d, e, f});
}
#else
WEFT_API PART FORTRAN_NAME(dot)(const int *n, const PART *x, const int *incx, const PART *y,
                                const int *incy) {
  RETURN_FOLD(DOT, Y);
}
#endif

#undef WITH_REAL
#undef TO_REAL
#undef AS_ELEMENT
#undef UPDATE
#undef FOLD
#undef RETURN_FOLD
#undef N
#undef X
#undef Y
