/* A thread's floating-point modes: rounding, and flushing to zero. */
#ifndef WEFT_BACKENDS_OPENMP_FLOAT_MODES_H
#define WEFT_BACKENDS_OPENMP_FLOAT_MODES_H

#ifdef __x86_64__
/* <fenv.h> would also load the x87 state, which is slow and which no kernel uses. */
#include <xmmintrin.h>

typedef unsigned float_modes;
static inline void get_float_modes(float_modes *modes) { *modes = _mm_getcsr(); }
static inline void set_float_modes(const float_modes *modes) { _mm_setcsr(*modes); }
#else
#include <fenv.h>

typedef fenv_t float_modes;
static inline void get_float_modes(float_modes *modes) { fegetenv(modes); }
static inline void set_float_modes(const float_modes *modes) { fesetenv(modes); }
#endif

#endif
