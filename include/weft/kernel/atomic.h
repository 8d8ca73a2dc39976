/** @file
    Atomic updates of 32- and 64-bit integers, float and double, in a view or in scratch.

    Each update returns the value that `*p` had before. The updates are relaxed: they do not order
    any other access to memory. They take effect in any order, so the bits of a floating-point sum
    made with them can change from run to run. For the same bits every time, use a reduction. */
#ifndef WEFT_KERNEL_ATOMIC_H
#define WEFT_KERNEL_ATOMIC_H

#include <weft/kernel/minmax.h>

/** @cond */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#ifdef WEFT_DEVICE_PASS
#define WEFT_LOAD_WORD(word, p) (*(const volatile word *)(p))
#define WEFT_SWAP_WORD(word, p, seen, desired) ((seen) = atomicCAS((word *)(p), seen, desired))
#else
#define WEFT_LOAD_WORD(word, p) __atomic_load_n((const word *)(p), __ATOMIC_RELAXED)
#define WEFT_SWAP_WORD(word, p, seen, desired)                                        \
  __atomic_compare_exchange_n((word *)(p), &(seen), desired, false, __ATOMIC_RELAXED, \
                              __ATOMIC_RELAXED)
#endif

/* Defines a function that computes `next` from `old` and stores it, and tries again if another
   thread has changed the value in between. */
#define WEFT_ATOMIC_LOOP(name, type, word, next)  \
  WEFT_FN type name(type *p, type x) {            \
    for (word seen = WEFT_LOAD_WORD(word, p);;) { \
      const word expected = seen;                 \
      word desired;                               \
      type old;                                   \
      memcpy(&old, &expected, sizeof old);        \
      const type updated = (next);                \
      memcpy(&desired, &updated, sizeof desired); \
      if (desired == expected) return old;        \
      WEFT_SWAP_WORD(word, p, seen, desired);     \
      if (seen == expected) return old;           \
    }                                             \
  }

#define WEFT_ATOMIC_COMPARE_EXCHANGE(type, suffix, word)                                        \
  WEFT_FN type WEFT_OVERLOAD(weft_atomic_swap, suffix)(type * p, type expected, type desired) { \
    word seen, replacement;                                                                     \
    memcpy(&seen, &expected, sizeof seen);                                                      \
    memcpy(&replacement, &desired, sizeof replacement);                                         \
    WEFT_SWAP_WORD(word, p, seen, replacement);                                                 \
    memcpy(&expected, &seen, sizeof seen);                                                      \
    return expected;                                                                            \
  }

#define WEFT_ATOMIC_EXTREMES(type, suffix, word)                                           \
  WEFT_ATOMIC_LOOP(WEFT_OVERLOAD(weft_atomic_lower, suffix), type, word, weft_min(old, x)) \
  WEFT_ATOMIC_LOOP(WEFT_OVERLOAD(weft_atomic_raise, suffix), type, word, weft_max(old, x))

/* `ordered` is the type of the same size and signedness that CUDA has instructions for. */
#ifdef WEFT_DEVICE_PASS
#define WEFT_ATOMIC_INTEGER(type, suffix, word, ordered)                                          \
  WEFT_ATOMIC_COMPARE_EXCHANGE(type, suffix, word)                                                \
  WEFT_FN type weft_atomic_sum(type *p, type x) { return (type)atomicAdd((word *)p, (word)x); }   \
  WEFT_FN type weft_atomic_lower(type *p, type x) { return atomicMin((ordered *)p, (ordered)x); } \
  WEFT_FN type weft_atomic_raise(type *p, type x) { return atomicMax((ordered *)p, (ordered)x); }

/* The GPU's atomic float add flushes subnormals to zero. That cannot matter if the addend is at
   least 1e-30: a subnormal is under a quarter of the addend's ulp, and a sum that cancels is a
   whole number of ulps. Smaller addends take the loop. */
WEFT_ATOMIC_LOOP(weft_atomic_small_sum, float, unsigned, old + x)
WEFT_FN float weft_atomic_sum(float *p, float x) {
  return fabsf(x) >= 1e-30F ? atomicAdd(p, x) : weft_atomic_small_sum(p, x);
}
WEFT_FN double weft_atomic_sum(double *p, double x) { return atomicAdd(p, x); }
#else
#define WEFT_ATOMIC_INTEGER(type, suffix, word, ordered)                  \
  WEFT_ATOMIC_COMPARE_EXCHANGE(type, suffix, word)                        \
  WEFT_ATOMIC_EXTREMES(type, suffix, word)                                \
  WEFT_FN type WEFT_OVERLOAD(weft_atomic_sum, suffix)(type * p, type x) { \
    return __atomic_fetch_add(p, x, __ATOMIC_RELAXED);                    \
  }

WEFT_ATOMIC_LOOP(WEFT_OVERLOAD(weft_atomic_sum, float), float, unsigned, old + x)
WEFT_ATOMIC_LOOP(WEFT_OVERLOAD(weft_atomic_sum, double), double, unsigned long long, old + x)
#endif

#define WEFT_ATOMIC_REAL(type, word, complex_type)                                    \
  WEFT_ATOMIC_COMPARE_EXCHANGE(type, type, word)                                      \
  WEFT_ATOMIC_EXTREMES(type, type, word)                                              \
  WEFT_FN complex_type WEFT_OVERLOAD(weft_atomic_sum, complex_type)(complex_type * p, \
                                                                    complex_type x) { \
    const complex_type old = {WEFT_OVERLOAD(weft_atomic_sum, type)(&p->re, x.re),     \
                              WEFT_OVERLOAD(weft_atomic_sum, type)(&p->im, x.im)};    \
    return old;                                                                       \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_ATOMIC_INTEGER(int, int, unsigned, int)
WEFT_ATOMIC_INTEGER(unsigned, unsigned, unsigned, unsigned)
WEFT_ATOMIC_INTEGER(long, long, unsigned long long, long long)
WEFT_ATOMIC_INTEGER(unsigned long, unsigned_long, unsigned long long, unsigned long long)
WEFT_ATOMIC_INTEGER(long long, long_long, unsigned long long, long long)
WEFT_ATOMIC_INTEGER(unsigned long long, unsigned_long_long, unsigned long long, unsigned long long)
WEFT_ATOMIC_REAL(float, unsigned, weft_cf32)
WEFT_ATOMIC_REAL(double, unsigned long long, weft_cf64)

/* clang-format off */
#ifdef __cplusplus
#define WEFT_ATOMIC_FOR(p, name, ...) name
#else
#define WEFT_ATOMIC_FOR(p, name, ...) _Generic(*(p),                            \
    int: name##_int,             unsigned: name##_unsigned,                     \
    long: name##_long,           unsigned long: name##_unsigned_long,           \
    long long: name##_long_long, unsigned long long: name##_unsigned_long_long, \
    __VA_ARGS__ float: name##_float, double: name##_double)
#endif
/** @endcond */

/** Adds x to `*p`. This also takes weft_cf32 and weft_cf64, whose real and imaginary parts are two
    separate atomic updates. */
#define weft_atomic_add(p, x)                                                \
  WEFT_ATOMIC_FOR(p, weft_atomic_sum, weft_cf32: weft_atomic_sum_weft_cf32, \
                  weft_cf64: weft_atomic_sum_weft_cf64, )(p, x)

/** Sets `*p` to `weft_min(*p, x)`, so a NaN stays. */
#define weft_atomic_min(p, x) WEFT_ATOMIC_FOR(p, weft_atomic_lower, )(p, x)

/** Sets `*p` to `weft_max(*p, x)`, so a NaN stays. */
#define weft_atomic_max(p, x) WEFT_ATOMIC_FOR(p, weft_atomic_raise, )(p, x)

/** Sets `*p` to `desired` if `*p` has the same bits as `expected`. Bits are compared, not
    values. */
#define weft_atomic_compare_exchange(p, expected, desired) \
  WEFT_ATOMIC_FOR(p, weft_atomic_swap, )(p, expected, desired)
/* clang-format on */

#endif
