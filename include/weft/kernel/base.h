/** @file
    The base of the kernel language: functions that kernels call, complex types, and indexing a
    view. */
#ifndef WEFT_KERNEL_BASE_H
#define WEFT_KERNEL_BASE_H

#include <assert.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>
#include <weft/kernel/detail/abi.h>
#include <weft/kernel/detail/float_flags.h>

/** @{ Declares a function that kernels may call. A WEFT_FN is always inlined, so it cannot be
    recursive. A WEFT_SIDE_FN is for a rare path: it is never inlined, and on the host it is not
    vectorised with its caller.

    weft_add_kernels() defines WEFT_DEVICE_PASS while nvcc compiles a header for the GPU. */
#ifdef WEFT_DEVICE_PASS
#include <cuda_runtime.h>
#define WEFT_FN static __device__ __forceinline__ WEFT_UNUSED
#define WEFT_SIDE_FN static __device__ __attribute__((noinline)) WEFT_UNUSED
#else
#define WEFT_FN static inline __attribute__((always_inline)) WEFT_UNUSED
#if __has_attribute(noipa) /* else gcc 12 drops the vzeroupper that the caller's return needs */
#define WEFT_SIDE_FN static __attribute__((noipa)) WEFT_UNUSED
#else
#define WEFT_SIDE_FN static __attribute__((noinline)) WEFT_UNUSED
#endif
#endif
/** @} */

/** Asks the compiler to unroll the loop that follows `times` times, or wholly if it has no more
    iterations than that. `times` is a number from 1 to 1024, or a macro for one. It changes no
   result.

        WEFT_UNROLL(8) for (int l = 0; l < n; l++) sum = fma(d[l], u[l], sum); */
#ifdef WEFT_DEVICE_PASS
#define WEFT_UNROLL(times) WEFT_DEVICE_UNROLL(times)
#elif defined(__CUDACC__)
#define WEFT_UNROLL(times)
#elif defined(__clang__)
#define WEFT_UNROLL(times) WEFT_PRAGMA(unroll times)
#else
#define WEFT_UNROLL(times) WEFT_PRAGMA(GCC unroll times)
#endif

/** A complex float, with the same layout as in C, C++ and CUDA. */
typedef struct weft_cf32 {
  /** @{ The real and imaginary parts. */
  float re, im;
  /** @} */
} weft_cf32;

/** A complex double, with the same layout as in C, C++ and CUDA. */
typedef struct weft_cf64 {
  /** @{ The real and imaginary parts. */
  double re, im;
  /** @} */
} weft_cf64;

/** Element (i0, i1, ...) of a view, as an lvalue of `type`. Give one index for each dimension, or 0
    for a view of rank 0. The indices are not checked. */
#define WEFT_AT(type, view, ...) \
  (((type *)(view).data)[WEFT_OFFSET((view).strides, __VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0)])

/** @cond */
/* The rest of this file is not for programs. */

#define WEFT_OFFSET(strides, i0, i1, i2, i3, i4, i5, i6, i7, ...)                               \
  ((strides)[0] * (int64_t)(i0) + (strides)[1] * (int64_t)(i1) + (strides)[2] * (int64_t)(i2) + \
   (strides)[3] * (int64_t)(i3) + (strides)[4] * (int64_t)(i4) + (strides)[5] * (int64_t)(i5) + \
   (strides)[6] * (int64_t)(i6) + (strides)[7] * (int64_t)(i7))

typedef enum weft_shuffle {
  WEFT_SHUFFLE_INDEX,
  WEFT_SHUFFLE_UP,
  WEFT_SHUFFLE_DOWN,
  WEFT_SHUFFLE_XOR
} weft_shuffle;

/* gcc 12.2 fuses any expression that looks like a complex product, even under -ffp-contract=off. */
#if __GNUC__ >= 12 && !defined(__clang__) && !defined(__CUDACC__)
#define WEFT_UNFUSED(product) __builtin_assoc_barrier(product)
#else
#define WEFT_UNFUSED(product) (product)
#endif

#define WEFT_UNUSED __attribute__((unused))
#define WEFT_PRAGMA(...) _Pragma(#__VA_ARGS__)
#define WEFT_PASTE(x, y) WEFT_PASTE_NOW(x, y)
#define WEFT_PASTE_NOW(x, y) x##y

/* A unique name for a macro's own variable, so that nested uses of the macro do not clash. */
#define WEFT_FRESH WEFT_PASTE(weft_local_, __COUNTER__)

#ifdef __cplusplus
#define WEFT_AUTO auto
#else
#define WEFT_AUTO __auto_type
#endif
/** @endcond */

#endif
