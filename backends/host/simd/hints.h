/* What the host's hand-vectorised code tells the compiler. */
#ifndef WEFT_BACKENDS_HOST_SIMD_HINTS_H
#define WEFT_BACKENDS_HOST_SIMD_HINTS_H

/* Unrolls a loop whose bounds are constant once its function is inlined, so that the arrays it
   indexes become registers. The arrays' sizes must be fixed too: gcc keeps a variable-length array
   in memory. */
#ifdef __clang__
#define UNROLLED _Pragma("clang loop unroll(full)")
#else
#define UNROLLED _Pragma("GCC unroll 32")
#endif

/* Makes the compiler forget how an address or a step was computed. It would otherwise work out
   every sum of them ahead of the loops, run out of registers, and reload them from the stack. */
#define OPAQUE(x) __asm__("" : "+r"(x))

/* Keeps gcc from loading a vector again for each of its uses. */
#ifdef __AVX__
#define LOADED_ONCE(x) __asm__("" : "+v"(x))
#else
#define LOADED_ONCE(x) (void)(x)
#endif

/* Makes the compiler compute a vector that is wanted only for the exceptions that it raises. */
#ifdef __AVX__
#define COMPUTED(x) __asm__ volatile("" : : "vm"(x))
#else
#define COMPUTED(x) __asm__ volatile("" : : "m"(x))
#endif

#endif
