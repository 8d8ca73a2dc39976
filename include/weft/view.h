/* Views: strided arrays that own nothing. Element (i0, i1, ...) lies i0 * strides[0] +
   i1 * strides[1] + ... elements from `data`. Strides may be negative or zero.

   No function here fails or touches the elements. One that is given bad arguments returns a view
   marked invalid; the mark passes through the others, and the first call that takes the view and
   returns a status says what was wrong. All are safe from any thread. */
#ifndef WEFT_VIEW_H
#define WEFT_VIEW_H

#include <stddef.h>
#include <stdint.h>
#include <weft/api.h>
#include <weft/status.h>

#define WEFT_MAX_RANK 8

/* A complex element is a pair (real, imaginary), as in C, C++ and Fortran. */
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

/* Where the elements live. Host spaces reach every kind but WEFT_DEVICE. */
typedef enum weft_memory {
  WEFT_HOST = 0,
  WEFT_DEVICE = 1,
  WEFT_PINNED = 2,
  WEFT_MANAGED = 3 /* the caller's own: Weft allocates none */
} weft_memory;

/* The dense layouts. The values are far from any extent's usual ones, so that arguments given in
   the wrong order are noticed. */
typedef enum weft_layout {
  WEFT_ROW_MAJOR = 101,    /* the last index is fastest, as in C */
  WEFT_COLUMN_MAJOR = 102, /* column-major matrices (the last two indices), one after another */
  WEFT_INTERLEAVED = 103   /* the first index is fastest: a batch with stride 1 */
} weft_layout;

/* Read any field; make and change views with the functions below. */
typedef struct weft_view {
  void *data; /* element (0, 0, ...) */
  weft_dtype dtype;
  weft_memory memory;
  int32_t rank;
  uint16_t conjugated; /* nonzero: the view's values are the conjugates of those stored */
  uint16_t invalid;    /* nonzero: built from bad arguments, and no other field is meaningful */
  int64_t extents[WEFT_MAX_RANK];
  int64_t strides[WEFT_MAX_RANK];
  uint64_t reserved[3]; /* zero, but for the marks of weft_read_only and the Fortran module */
} weft_view;

/* Bytes in one element, and a name such as "cf32"; 0 and "unknown" for a value that is no type. */
WEFT_API size_t weft_dtype_size(weft_dtype dtype);
WEFT_API const char *weft_dtype_name(weft_dtype dtype);

/* A view of the caller's memory. Rank is 0 to WEFT_MAX_RANK. NULL strides mean WEFT_ROW_MAJOR.
   `data` may be NULL if an extent is 0, or where a call uses only the view's shape. It is const so
   that read-only arrays can be inputs; a view used as an output must be writable. See
   weft_read_only. */
WEFT_API weft_view weft_view_wrap(const void *data, weft_dtype dtype, weft_memory memory, int rank,
                                  const int64_t *extents, const int64_t *strides);

/* Dense views of rank 1, 2 and 3. For padding, wrap the padded size and slice it. */
WEFT_API weft_view weft_vector(const void *data, weft_dtype dtype, weft_memory memory,
                               int64_t length);
WEFT_API weft_view weft_matrix(const void *data, weft_dtype dtype, weft_memory memory,
                               weft_layout layout, int64_t rows, int64_t columns);
WEFT_API weft_view weft_batch(const void *data, weft_dtype dtype, weft_memory memory,
                              weft_layout layout, int64_t count, int64_t rows, int64_t columns);

/* Stands for an optional operand that is left out. A call's comment says where it is allowed.
   Anywhere else it is refused, as an invalid view is. */
WEFT_API weft_view weft_none(void);

/* The same view, marked so that every call refuses it as an output. Mark the source of weft_copy or
   weft_deep_copy, and arguments in the wrong order give an error in place of overwriting it.
   Slices, transposes and the other functions below keep the mark; weft_view_mirror does not. Weft
   cannot tell what a program's own kernel writes, so there it checks only the result of a reduction
   or scan. */
WEFT_API weft_view weft_read_only(weft_view v);

/* Keeps indices begin, begin + step, ... of one dimension, up to but not including `end`. The step
   may be negative: (extent - 1, -1, -1) reverses. Indices are neither wrapped nor clamped. */
WEFT_API weft_view weft_slice(weft_view v, int dimension, int64_t begin, int64_t end, int64_t step);

/* Fixes one dimension at `index`, and drops it. */
WEFT_API weft_view weft_select(weft_view v, int dimension, int64_t index);

/* Dimension d of the result is dimension order[d] of v. `order` has v.rank entries. */
WEFT_API weft_view weft_permute(weft_view v, const int *order);

/* Swaps the last two dimensions. */
WEFT_API weft_view weft_transpose(weft_view v);

/* The complex conjugate, as an input or an output. A real view is returned as it is. */
WEFT_API weft_view weft_conj(weft_view v);

/* The same elements, counted last index fastest, under new extents. Never a copy: the result is
   invalid if no strides can express it. */
WEFT_API weft_view weft_reshape(weft_view v, int rank, const int64_t *extents);

/* Repeats v to the given extents by NumPy's rule: dimensions are matched from the last, and those
   that are missing or have extent 1 get stride 0. */
WEFT_API weft_view weft_broadcast(weft_view v, int rank, const int64_t *extents);

/* One part of a complex view, as a real view. The real part of a real view is that view. The
   imaginary part of a real or a conjugated view is not stored anywhere, so it is invalid. */
WEFT_API weft_view weft_real_part(weft_view v);
WEFT_API weft_view weft_imag_part(weft_view v);

/* WEFT_OK, or WEFT_ERROR_ARGUMENT with the reason that any call would give for refusing v. */
WEFT_API weft_status weft_view_check(weft_view v);

#endif
