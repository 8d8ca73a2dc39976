/** @file
    Views: strided arrays that own nothing.

    Element (i0, i1, ...) lies `i0 * strides[0] + i1 * strides[1] + ...` elements from `data`.
    Strides may be negative or zero.

    The functions that make views return no status and never touch the elements. Given bad
    arguments, such a function returns a view that is marked invalid. Any view made from an invalid
    view is invalid too, and the first call that takes the view and returns a status says what was
    wrong. Every function here is safe from any thread. */
#ifndef WEFT_VIEW_H
#define WEFT_VIEW_H

#include <stddef.h>
#include <stdint.h>
#include <weft/api.h>
#include <weft/status.h>

/** The most dimensions that a view can have. @showinitializer */
#define WEFT_MAX_RANK 8

/** The types of elements. A complex element is a pair (real, imaginary), as in C, C++ and
    Fortran. */
typedef enum weft_dtype {
  WEFT_F16 = 1,
  WEFT_BF16 = 2,
  WEFT_F32 = 3,
  WEFT_F64 = 4,
  WEFT_CF32 = 5,
  WEFT_CF64 = 6,
  WEFT_I8 = 7,
  WEFT_U8 = 8,
  WEFT_I16 = 9,
  WEFT_U16 = 10,
  WEFT_I32 = 11,
  WEFT_U32 = 12,
  WEFT_I64 = 13,
  WEFT_U64 = 14
} weft_dtype;

/** Where the elements live. Host spaces can use every kind of memory except WEFT_DEVICE. */
typedef enum weft_memory {
  WEFT_HOST = 0,   /**< ordinary host memory */
  WEFT_DEVICE = 1, /**< a GPU's memory */
  WEFT_PINNED = 2, /**< page-locked host memory */
  WEFT_MANAGED = 3 /**< CUDA managed memory, which only the caller allocates */
} weft_memory;

/** The dense layouts. Their values are unlikely extents, so that Weft notices a layout and an
    extent that are given in the wrong order. */
typedef enum weft_layout {
  WEFT_ROW_MAJOR = 101,    /**< the last index is fastest, as in C */
  WEFT_COLUMN_MAJOR = 102, /**< column-major matrices (the last two indices), one after another */
  WEFT_INTERLEAVED = 103   /**< the first index is fastest: a batch with stride 1 */
} weft_layout;

/** A strided array. Read any field, but make and change views only with the functions of
    <weft/view.h>. */
typedef struct weft_view {
  void *data;          /**< the address of element (0, 0, ...) */
  weft_dtype dtype;    /**< the type of the elements */
  weft_memory memory;  /**< where the elements live */
  int32_t rank;        /**< the number of dimensions */
  uint16_t conjugated; /**< nonzero: the view's values are the conjugates of those stored */
  uint16_t invalid;    /**< nonzero: built from bad arguments, and no other field is meaningful */
  int64_t extents[WEFT_MAX_RANK]; /**< the number of indices in each dimension */
  int64_t strides[WEFT_MAX_RANK]; /**< each dimension's step, in elements */
  uint64_t
      reserved[3]; /**< zero, unless weft_read_only() or the Fortran module has marked the view */
} weft_view;

/** The bytes in one element, or 0 if `dtype` is not a type. */
WEFT_API size_t weft_dtype_size(weft_dtype dtype);

/** A name such as "cf32", or "unknown" if `dtype` is not a type. */
WEFT_API const char *weft_dtype_name(weft_dtype dtype);

/** A view of the caller's memory. `rank` is 0 to WEFT_MAX_RANK. NULL strides mean WEFT_ROW_MAJOR.
    `data` may be NULL if an extent is 0, or where a call uses only the view's shape.

    `data` is const so that read-only arrays can be inputs. The memory of a view that is used as an
    output must still be writable. See weft_read_only(). */
WEFT_API weft_view weft_view_wrap(const void *data, weft_dtype dtype, weft_memory memory, int rank,
                                  const int64_t *extents, const int64_t *strides);

/** @{ A dense view of rank 1, 2 or 3. For a padded array, wrap the padded size and slice the
    view. */
WEFT_API weft_view weft_vector(const void *data, weft_dtype dtype, weft_memory memory,
                               int64_t length);
WEFT_API weft_view weft_matrix(const void *data, weft_dtype dtype, weft_memory memory,
                               weft_layout layout, int64_t rows, int64_t columns);
WEFT_API weft_view weft_batch(const void *data, weft_dtype dtype, weft_memory memory,
                              weft_layout layout, int64_t count, int64_t rows, int64_t columns);
/** @} */

/** Stands for an optional operand that is left out. A call's comment says where weft_none() is
    allowed. Anywhere else it is refused, as an invalid view is. */
WEFT_API weft_view weft_none(void);

/** The same view, marked so that every call refuses it as an output. If you mark the source of
    weft_copy() or weft_deep_copy(), then arguments in the wrong order give an error and the source
    is not overwritten.

    Slices, transposes and the other views that this header derives keep the mark;
    weft_view_mirror() does not. Weft cannot tell what a program's own kernel writes, so a launch
    checks the mark only on the result of a reduction or scan. The mark does not stop
    weft_view_free(), or a plan's run, which takes bare pointers. */
WEFT_API weft_view weft_read_only(weft_view v);

/** Keeps indices begin, begin + step, ... of one dimension, up to but not including `end`. The step
    may be negative: (extent - 1, -1, -1) reverses. Indices are neither wrapped nor clamped. */
WEFT_API weft_view weft_slice(weft_view v, int dimension, int64_t begin, int64_t end, int64_t step);

/** Fixes one dimension at `index`, and drops that dimension from the view. */
WEFT_API weft_view weft_select(weft_view v, int dimension, int64_t index);

/** Reorders the dimensions. Dimension d of the result is dimension order[d] of v. `order` has
    v.rank entries. */
WEFT_API weft_view weft_permute(weft_view v, const int *order);

/** Swaps the last two dimensions. */
WEFT_API weft_view weft_transpose(weft_view v);

/** The complex conjugate, which may be an input or an output. A real view is returned unchanged. */
WEFT_API weft_view weft_conj(weft_view v);

/** The same elements under new extents, counted with the last index fastest. Nothing is ever
    copied, so the result is invalid if no strides can express the new shape. */
WEFT_API weft_view weft_reshape(weft_view v, int rank, const int64_t *extents);

/** Repeats v to the given extents by NumPy's rule. Dimensions are matched from the last, and a
    dimension that v lacks, or in which v has extent 1, gets stride 0. */
WEFT_API weft_view weft_broadcast(weft_view v, int rank, const int64_t *extents);

/** The real parts of a complex view, as a real view. A real view is returned unchanged. */
WEFT_API weft_view weft_real_part(weft_view v);

/** The imaginary parts of a complex view, as a real view. The result is invalid if v is real or
    conjugated, because those imaginary parts are not stored anywhere. */
WEFT_API weft_view weft_imag_part(weft_view v);

/** Checks a view. Returns WEFT_OK, or WEFT_ERROR_ARGUMENT with the reason that any call would give
    for refusing v. */
WEFT_API weft_status weft_view_check(weft_view v);

#endif
