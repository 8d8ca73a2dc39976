/* Guards the kernels' arithmetic against the compiler's flags. This header refuses flags that let
   the compiler change a result. It also tells the compiler not to fuse a product with a sum in the
   rest of the translation unit. WEFT_ALLOW_FAST_MATH turns off both guards; see strict_begin.h. Not
   for programs. */
#ifndef WEFT_KERNEL_DETAIL_FLOAT_FLAGS_H
#define WEFT_KERNEL_DETAIL_FLOAT_FLAGS_H

#if defined(__clang__) && (defined(__x86_64__) || __clang_major__ >= 16)
#define WEFT_HAS_FLOAT_CONTROL 1
#else
#define WEFT_HAS_FLOAT_CONTROL 0
#endif

#if defined(WEFT_ALLOW_FAST_MATH)
#elif defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || __FLT_EVAL_METHOD__ == 2 || \
    (defined(__GCC_IEC_559) && !__GCC_IEC_559)
#error \
    "-ffast-math, or a flag like -funsafe-math-optimizations, changes Weft kernels' results; drop it or define WEFT_ALLOW_FAST_MATH"
#elif defined(__CUDACC__) /* nvcc is given -fmad=false */
#elif defined(__clang__)

/* clang has no macro for the parts of -ffast-math. But under any flag that rewrites arithmetic,
   clang refuses this pragma, even with no optimisation. Its error shows the pragma's line, so the
   comment on that line is the message. */
#if WEFT_HAS_FLOAT_CONTROL
/* clang-format off */
#pragma float_control(except, on, push) /* Drop -ffast-math's parts, such as -funsafe-math-optimizations, or define WEFT_ALLOW_FAST_MATH */
/* clang-format on */
#pragma float_control(pop)
#endif

/* A second check, which works on any target and also catches the flags that ignore NaN or infinity.
   An optimiser can fold the expressions in weft_probe_fast_math() to constants only if it is
   allowed to change results. */
#if __has_attribute(error)
__attribute__((
    error("a part of -ffast-math, such as -funsafe-math-optimizations, changes Weft "
          "kernels' results; drop it or define WEFT_ALLOW_FAST_MATH"))) void
weft_refuse_fast_math(void);

#define WEFT_IS_FOLDED(x, y) __builtin_constant_p(weft_probed_bits(x) == weft_probed_bits(y))
static inline __attribute__((always_inline, const)) unsigned long long weft_probed_bits(double x) {
  unsigned long long bits;
  __builtin_memcpy(&bits, &x, sizeof bits);
  return bits;
}

static __attribute__((used)) void weft_probe_fast_math(double x) {
  if (__builtin_constant_p(__builtin_isnan(x)) || __builtin_constant_p(x + __builtin_inf()) ||
      WEFT_IS_FOLDED(x + 0.0, x) || WEFT_IS_FOLDED(x / 3, x * (1 / 3.0)) ||
      WEFT_IS_FOLDED(x * 3 * 5, x * 15)) {
    weft_refuse_fast_math();
  }
}
#endif

#pragma clang fp contract(off)
#elif !defined(WEFT_CONTRACTION_IS_OFF) /* set by the kernel flags; the pragma hinders inlining */
#pragma GCC optimize("fp-contract=off")
#endif

#endif
