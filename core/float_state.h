/* A thread's floating-point state: its modes (rounding, and flushing to zero), the exceptions that
   it traps, and the flags of those that it has raised. */
#ifndef WEFT_CORE_FLOAT_STATE_H
#define WEFT_CORE_FLOAT_STATE_H

#include <stdbool.h>

#ifdef __x86_64__
/* <fenv.h> would also load the x87 state, which is slow and which no kernel uses. */
#include <xmmintrin.h>

typedef unsigned float_state;
static inline void get_float_state(float_state *state) { *state = _mm_getcsr(); }
static inline void set_float_state(const float_state *state) {
  if (_mm_getcsr() != *state) _mm_setcsr(*state); /* writing takes longer than reading */
}
static inline int float_flags(void) { return (int)(_mm_getcsr() & _MM_EXCEPT_MASK); }
static inline void add_float_flags(int flags) {
  set_float_state(&(float_state){_mm_getcsr() | (unsigned)flags});
}
static inline void mask_float_traps(void) {
  set_float_state(&(float_state){_mm_getcsr() | _MM_MASK_MASK});
}
static inline void set_ieee_float_modes(void) {
  set_float_state(&(float_state){_mm_getcsr() & (_MM_MASK_MASK | _MM_EXCEPT_MASK)});
}
static inline bool has_ieee_float_modes(void) {
  return !(_mm_getcsr() & ~(unsigned)(_MM_MASK_MASK | _MM_EXCEPT_MASK));
}
static inline bool rounds_to_nearest(void) { return !(_mm_getcsr() & _MM_ROUND_MASK); }
#else
#include <fenv.h>

typedef fenv_t float_state;
static inline void get_float_state(float_state *state) { fegetenv(state); }
static inline void set_float_state(const float_state *state) { fesetenv(state); }
static inline int float_flags(void) { return fetestexcept(FE_ALL_EXCEPT); }
static inline void add_float_flags(int flags) { feraiseexcept(flags & ~float_flags()); }
static inline void mask_float_traps(void) { fedisableexcept(FE_ALL_EXCEPT); }
static inline void set_ieee_float_modes(void) {
  const int traps = fegetexcept(), flags = float_flags();
  fesetenv(FE_DFL_ENV); /* NOLINT(*int-to-ptr) */
  feraiseexcept(flags);
  feenableexcept(traps);
}
static inline bool has_ieee_float_modes(void) { return false; } /* <fenv.h> cannot tell */
static inline bool rounds_to_nearest(void) { return fegetround() == FE_TONEAREST; }
#endif

/* Raises overflow by really overflowing, so that an enabled trap fires too. */
static inline void raise_overflow(void) {
  volatile float huge = 0x1p127F;
  huge = huge * huge;
}

/* Which parts of the caller's state set_aside() replaces until put_back(). Worker threads inherit
   the replacement. */
enum {
  CALLERS_MODES = 1,     /* meanwhile, round to nearest and keep subnormals */
  CALLERS_EXCEPTIONS = 2 /* meanwhile, trap nothing; drop any flags that are raised */
};

typedef struct {
  int what;
  float_state callers;
} set_aside_state;

static inline set_aside_state set_aside(int what) {
  set_aside_state aside = {.what = what};
  if (what) get_float_state(&aside.callers);
  if (what & CALLERS_MODES) set_ieee_float_modes();
  if (what & CALLERS_EXCEPTIONS) mask_float_traps();
  return aside;
}

static inline void put_back(const set_aside_state *aside) {
  if (!aside->what) return;
  const int raised = aside->what & CALLERS_EXCEPTIONS ? 0 : float_flags();
  set_float_state(&aside->callers);
  if (raised) add_float_flags(raised);
}

#endif
