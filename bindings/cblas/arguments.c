#include "bindings/cblas/arguments.h"

#include <stdio.h>
#include <string.h>

#include "bindings/cblas/neighbours.h"

/* The error handlers are weak references. This library defines none itself, because its handler
   would receive other libraries' errors too. */
#define IF_DEFINED __attribute__((weak, visibility("default")))
extern void xerbla_(const char *routine, const int *position, size_t routine_length) IF_DEFINED;
extern int RowMajorStrg IF_DEFINED; /* the reference CBLAS's */
#pragma weak cblas_xerbla

void weft_exchange_for_reference(weft_complaint *c, int one, int other) {
  if (&RowMajorStrg && RowMajorStrg && (c->position == one || c->position == other))
    c->position = one + other - c->position;
}

static void print_complaint(int position, const char *routine, const char *detail) {
  fprintf(stderr, "weft: error: parameter %d to %.*s has an illegal value\n%s", position,
          (int)strcspn(routine, " "), routine, detail);
}

void weft_complain(const char *routine, weft_complaint c) {
  if (routine[0] != 'c') {
    const int position = c.position - 1;
    if (weft_is_programs_own((void (*)(void))xerbla_)) {
      xerbla_(routine, &position, strlen(routine));
    } else {
      print_complaint(position, routine, "");
    }
    return;
  }
  char name[32], bound[32], detail[160];
  snprintf(name, sizeof name, c.group && c.position != 1 ? "%s[%d]" : "%s", c.name, c.group - 1);
  snprintf(bound, sizeof bound, ", and must be at least %d", c.least);
  snprintf(detail, sizeof detail, "%s is %d%s\n", name, c.value, c.remedy ? c.remedy : bound);
  if (weft_is_programs_own((void (*)(void))cblas_xerbla)) {
    cblas_xerbla(c.position, routine, "%s", detail);
  } else {
    print_complaint(c.position, routine, detail);
  }
}

/* Converts a float to a double. If the caller flushes subnormals, a cast would turn a subnormal
   into zero, even under reproducible=1. */
static double widened(const float *x) {
  uint32_t bits;
  memcpy(&bits, x, sizeof bits);
  if (bits & 0x7F800000) return *x;
  return (bits >> 31 ? -0x1p-149 : 0x1p-149) * (bits & 0x7FFFFF);
}

weft_scalar weft_cblas_scalar(weft_dtype dtype, const void *value) {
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
