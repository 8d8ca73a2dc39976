/* The default error handlers. Unlike the reference BLAS's they return, because Weft never aborts.
   They are weak, so that a program's own take their place in a static link too. */
#include <stdarg.h>
#include <stdio.h>

#include "blas/cblas/face.h"

__attribute__((weak)) void cblas_xerbla(int position, const char *routine, const char *format,
                                        ...) {
  char detail[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(detail, sizeof detail, format, arguments);
  va_end(arguments);
  fprintf(stderr, "weft: error: parameter %d to %s has an illegal value\n%s", position, routine,
          detail);
}

__attribute__((weak)) void xerbla_(const char *routine, const int *position,
                                   size_t routine_length) {
  /* A caller written in C may have passed no length. LAPACK's names are shorter than this. */
  enum { LONGEST_NAME = 32 };
  int length = 0;
  while ((size_t)length < routine_length && length < LONGEST_NAME && routine[length] > ' ')
    length++;
  fprintf(stderr, "weft: error: parameter %d to %.*s has an illegal value\n", *position, length,
          routine);
}
