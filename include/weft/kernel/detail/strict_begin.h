/* From here to strict_end.h, WEFT_ALLOW_FAST_MATH does not apply. The elementary functions depend
   on each rounding: with their operations reordered, e^10.3 comes out as 32768. Inlined code takes
   on its caller's flags, so under WEFT_ALLOW_FAST_MATH these functions are called and not inlined.
   No compiler fully undoes -ffinite-math-only here. Not for programs. */
#if defined(WEFT_ALLOW_FAST_MATH) && !defined(__CUDACC__)
#pragma push_macro("WEFT_FN")
#undef WEFT_FN
#ifdef __clang__
#define WEFT_FN static __attribute__((noinline)) WEFT_UNUSED
#if WEFT_HAS_FLOAT_CONTROL
#pragma float_control(precise, on, push)
#pragma float_control(except, on) /* or clang 14 would still apply its flags to fma() */
#else
#pragma clang optimize off
#endif
#pragma clang fp contract(off) reassociate(off)
#else
/* gcc inlines a function only into a caller that has the same options. */
#define WEFT_FN static inline WEFT_UNUSED
#pragma GCC push_options
#pragma GCC optimize("no-fast-math", "fp-contract=off")
#endif
#endif
