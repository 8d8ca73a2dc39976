#include "blas/cblas/arguments.h"

#include <stdio.h>
#include <string.h>

/* The reference CBLAS's. */
extern int RowMajorStrg __attribute__((weak, visibility("default")));

void weft_exchange_for_reference(weft_complaint *c, int one, int other) {
  if (&RowMajorStrg && RowMajorStrg && (c->position == one || c->position == other))
    c->position = one + other - c->position;
}

void weft_complain(const char *routine, weft_complaint c) {
  if (routine[0] != 'c') {
    const int position = c.position - 1;
    xerbla_(routine, &position, strlen(routine));
    return;
  }
  char name[32], bound[32];
  snprintf(name, sizeof name, c.group && c.position != 1 ? "%s[%d]" : "%s", c.name, c.group - 1);
  snprintf(bound, sizeof bound, ", and must be at least %d", c.least);
  cblas_xerbla(c.position, routine, "%s is %d%s\n", name, c.value, c.remedy ? c.remedy : bound);
}

int weft_choice_of(int letter, const char *letters, int first) {
  for (int i = 0; letters[i]; i++) {
    if (letter == letters[i] || letter == letters[i] - 'A' + 'a') return first + i;
  }
  return 0;
}

/* A cast would make zero of a subnormal if the caller flushes them, even under reproducible=1. */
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
