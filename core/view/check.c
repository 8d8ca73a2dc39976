/* Checking views, and the messages about invalid ones. */
#include <stdio.h>

#include "core/view/view.h"

#define NUMBER "%" PRId64

static const char *const reasons[WEFT_FAULT_COUNT] = {
    [WEFT_FAULT_DTYPE] = "its dtype is " NUMBER ", which is no weft_dtype",
    [WEFT_FAULT_MEMORY] = "its memory is " NUMBER ", which is no weft_memory",
    [WEFT_FAULT_LAYOUT] =
        "its layout is " NUMBER "; use WEFT_ROW_MAJOR, WEFT_COLUMN_MAJOR or WEFT_INTERLEAVED",
    [WEFT_FAULT_RANK] = "its rank is " NUMBER "; use 0 to 8",
    [WEFT_FAULT_NULL_LIST] = "it was made with NULL for its extents or its order",
    [WEFT_FAULT_EXTENT] = "its extent " NUMBER " is " NUMBER ", which is negative",
    [WEFT_FAULT_TOO_LARGE] =
        "its extents and strides overflow: the limit is 2^60 elements or bytes",
    [WEFT_FAULT_DIMENSION] = "dimension " NUMBER " was asked of a view of rank " NUMBER,
    [WEFT_FAULT_STEP] = "weft_slice was given a step of 0",
    [WEFT_FAULT_SLICE] = "weft_slice from " NUMBER " to " NUMBER
                         " does not fit an extent of " NUMBER " or runs against its step",
    [WEFT_FAULT_INDEX] = "weft_select was given index " NUMBER " in an extent of " NUMBER,
    [WEFT_FAULT_ORDER] =
        "weft_permute was given order[" NUMBER "] = " NUMBER ", out of range or repeated",
    [WEFT_FAULT_TRANSPOSE] = "weft_transpose was given rank " NUMBER ", and needs 2 or more",
    [WEFT_FAULT_RESHAPE_COUNT] = "weft_reshape was asked to make " NUMBER " elements into " NUMBER,
    [WEFT_FAULT_RESHAPE_STRIDES] =
        "weft_reshape cannot express the new extents by strides; copy to a row-major view first",
    [WEFT_FAULT_BROADCAST_RANK] = "rank " NUMBER " cannot be broadcast to rank " NUMBER,
    [WEFT_FAULT_BROADCAST_EXTENT] =
        "dimension " NUMBER ", of extent " NUMBER ", cannot be broadcast to " NUMBER,
    [WEFT_FAULT_IMAGINARY] = "weft_imag_part needs a complex view that is not conjugated",
    [WEFT_FAULT_LEFT_OUT] = "it is weft_none(), but this operand cannot be left out",
    [WEFT_FAULT_NOT_ALLOCATED] = "its allocation failed",
    [WEFT_FAULT_FORTRAN_TYPE] =
        "weft_array takes integers, and real and complex numbers of kind 4 or 8",
    [WEFT_FAULT_FORTRAN_STRIDE] =
        "weft_array was given a section whose step is no whole number of elements; copy it",
    [WEFT_FAULT_FORTRAN_ORDER] =
        "a weft_array would be read as its transpose; give a matrix as "
        "weft_matrices(weft_array(a))",
    [WEFT_FAULT_FORTRAN_SCALAR] = "give one default integer, or one real or complex of kind 4 or 8",
};

bool weft_view_measure(const weft_view *v, weft_span *span) {
  const int64_t size = dtype_size(v->dtype);
  if (v->invalid || size == 0 || (unsigned)v->memory > WEFT_MANAGED ||
      (unsigned)v->rank > WEFT_MAX_RANK) {
    return false;
  }
  int64_t count = 1, low = 0, width = size;
  bool empty = false;
  for (int d = 0; d < v->rank; d++) {
    const int64_t extent = v->extents[d];
    int64_t reach = 0;
    if (extent <= 1) {
      if (extent < 0) return false;
      empty |= extent == 0;
      continue;
    }
    if (__builtin_mul_overflow(count, extent, &count) ||
        __builtin_mul_overflow(extent - 1, v->strides[d], &reach) ||
        __builtin_mul_overflow(reach, size, &reach) || reach < -WEFT_SIZE_LIMIT ||
        __builtin_add_overflow(width, abs_i64(reach), &width)) {
      return false;
    }
    low += min_i64(reach, 0);
  }
  *span = empty ? (weft_span){0, 0} : (weft_span){low, low + width};
  return count <= WEFT_SIZE_LIMIT && width <= WEFT_SIZE_LIMIT;
}

weft_view weft_invalid_view(weft_view_fault fault, int64_t x, int64_t y, int64_t z) {
  return (weft_view){.invalid = (uint16_t)fault, .extents = {x, y, z}};
}

weft_view weft_view_diagnose(const weft_view *v) {
  if (v->invalid) return *v;
  if (!dtype_size(v->dtype)) return weft_invalid_view(WEFT_FAULT_DTYPE, (int)v->dtype, 0, 0);
  if ((unsigned)v->memory > WEFT_MANAGED) {
    return weft_invalid_view(WEFT_FAULT_MEMORY, (int)v->memory, 0, 0);
  }
  if ((unsigned)v->rank > WEFT_MAX_RANK) return weft_invalid_view(WEFT_FAULT_RANK, v->rank, 0, 0);
  for (int d = 0; d < v->rank; d++) {
    if (v->extents[d] < 0) return weft_invalid_view(WEFT_FAULT_EXTENT, d, v->extents[d], 0);
  }
  return weft_invalid_view(WEFT_FAULT_TOO_LARGE, 0, 0, 0);
}

void weft_view_explain(const char *operation, const char *name, const weft_view *v) {
  const weft_view fault = weft_view_diagnose(v);
  char reason[WEFT_MESSAGE_SIZE] = "it was not made by weft_view_wrap or its like";
  if (fault.invalid < WEFT_FAULT_COUNT) {
    snprintf(reason, sizeof reason, reasons[fault.invalid], fault.extents[0], fault.extents[1],
             fault.extents[2]);
  }
  weft_set_error(operation, "%s is an invalid view: %s", name, reason);
}

const char *weft_memory_name(weft_memory memory) {
  static const char *const names[] = {"WEFT_HOST", "WEFT_DEVICE", "WEFT_PINNED", "WEFT_MANAGED"};
  return (unsigned)memory < WEFT_COUNT_OF(names) ? names[memory] : "unknown";
}

void weft_memory_explain(const char *operation, const char *name, weft_memory memory,
                         const char *space_name) {
  weft_set_error(operation,
                 "%s is in %s memory, which the %s space cannot use; see weft_space_memory", name,
                 weft_memory_name(memory), space_name);
}

weft_shape_text weft_view_shape_text(const weft_view *v) {
  weft_shape_text shape = {"a scalar"};
  size_t used = 0;
  for (int d = 0; d < v->rank; d++) {
    used += (size_t)snprintf(shape.text + used, sizeof shape.text - used, "%s" NUMBER,
                             d ? " x " : "", v->extents[d]);
  }
  return shape;
}

weft_status weft_view_check(weft_view v) {
  weft_span span;
  WEFT_TRY(weft_check_shape(__func__, "v", &v, &span));
  return weft_check_data(__func__, "v", v.data, span);
}
