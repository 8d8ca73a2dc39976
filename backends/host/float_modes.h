/* A thread's floating-point modes: rounding, and flushing to zero. */
#ifndef WEFT_BACKENDS_HOST_FLOAT_MODES_H
#define WEFT_BACKENDS_HOST_FLOAT_MODES_H

#include <stdbool.h>

#ifdef __x86_64__
/* <fenv.h> would also load the x87 state, which is slow and which no kernel uses. */
#include <xmmintrin.h>

typedef unsigned float_modes;
static inline void get_float_modes(float_modes *modes) { *modes = _mm_getcsr(); }
static inline void set_float_modes(const float_modes *modes) { _mm_setcsr(*modes); }
static inline void set_ieee_float_modes(void) { _mm_setcsr(_MM_MASK_MASK); }
static inline bool has_ieee_float_modes(void) {
  return (_mm_getcsr() & ~_MM_EXCEPT_MASK) == _MM_MASK_MASK;
}
#else
#include <fenv.h>

typedef fenv_t float_modes;
static inline void get_float_modes(float_modes *modes) { fegetenv(modes); }
static inline void set_float_modes(const float_modes *modes) { fesetenv(modes); }
static inline void set_ieee_float_modes(void) { fesetenv(FE_DFL_ENV); } /* NOLINT(*int-to-ptr) */
static inline bool has_ieee_float_modes(void) { return false; }         /* <fenv.h> cannot tell */
#endif

/* Around work that must not depend on the caller's modes, if `wanted`. Workers inherit them. */
static inline float_modes set_callers_modes_aside(bool wanted) {
  float_modes callers = {0};
  if (!wanted) return callers;
  get_float_modes(&callers);
  set_ieee_float_modes();
  return callers;
}

static inline void restore_callers_modes(bool wanted, const float_modes *callers) {
  if (wanted) set_float_modes(callers);
}

#endif
