/* Ends what strict_begin.h began. Not for programs. */
#if defined(WEFT_ALLOW_FAST_MATH) && !defined(__CUDACC__)
#if WEFT_HAS_FLOAT_CONTROL
#pragma float_control(pop)
#elif defined(__clang__)
#pragma clang optimize on
#else
#pragma GCC pop_options
#endif
#pragma pop_macro("WEFT_FN")
#endif
