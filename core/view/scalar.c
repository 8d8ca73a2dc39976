#include "core/view/scalar.h"

#include <math.h>

#include "core/view/view.h"

/* The exported copies of the header's inline functions. */
extern inline weft_scalar weft_real(double re);               /* NOLINT(*-redundant-declaration) */
extern inline weft_scalar weft_complex(double re, double im); /* NOLINT(*-redundant-declaration) */

/* The values of weft_scalar.invalid. */
enum { BAD_VIEW = 1, NOT_ONE_ELEMENT, BAD_TYPE, NULL_DATA };

weft_scalar weft_scalar_at(weft_view v) {
  weft_span span;
  if (!weft_view_measure(&v, &span)) {
    /* Keep enough of the invalid view to explain it later. */
    const weft_view fault = weft_view_diagnose(&v);
    weft_scalar scalar = {.invalid = BAD_VIEW, .reserved = fault.invalid};
    memcpy(&scalar.re, &fault.extents[0], sizeof(int64_t));
    memcpy(&scalar.im, &fault.extents[1], sizeof(int64_t));
    memcpy(&scalar.data, &fault.extents[2], sizeof(int64_t));
    return scalar;
  }
  weft_scalar scalar = {.data = v.data,
                        .dtype = (uint8_t)v.dtype,
                        .memory = (uint8_t)v.memory,
                        .conjugated = v.conjugated != 0};
  if (!v.data) scalar.invalid = NULL_DATA;
  if (!dtype_is_blas(v.dtype) && v.dtype != WEFT_I32) scalar.invalid = BAD_TYPE;
  for (int d = 0; d < v.rank; d++) {
    if (v.extents[d] != 1) scalar.invalid = NOT_ONE_ELEMENT;
  }
  return scalar;
}

weft_scalar weft_scalar_each(const weft_view *v) {
  return (weft_scalar){.dtype = WEFT_SCALAR_EACH, .data = v};
}

static weft_status explain(const char *operation, const char *name, const weft_scalar *scalar) {
  switch (scalar->invalid) {
    case BAD_VIEW: {
      weft_view fault = {.invalid = (uint16_t)scalar->reserved};
      memcpy(&fault.extents[0], &scalar->re, sizeof(int64_t));
      memcpy(&fault.extents[1], &scalar->im, sizeof(int64_t));
      memcpy(&fault.extents[2], &scalar->data, sizeof(int64_t));
      weft_view_explain(operation, name, &fault);
      return WEFT_ERROR_ARGUMENT;
    }
    case NOT_ONE_ELEMENT:
      return WEFT_REFUSE(operation,
                         "%s is a view that does not have exactly one element; levels 1 and 2 take "
                         "more through weft_scalar_each",
                         name);
    case NULL_DATA:
      return WEFT_REFUSE(operation, "%s is a view with NULL data", name);
    default:
      return WEFT_REFUSE(operation, "%s is a view of %s; use f32, f64, cf32, cf64 or i32", name,
                         weft_dtype_name((weft_dtype)scalar->dtype));
  }
}

static bool overflows_f32(double x) {
  const double rounds_to_infinity = 0x1.ffffffp127;
  return isfinite(x) && fabs(x) >= rounds_to_infinity;
}

static bool is_i32(double x) { return x >= INT32_MIN && x <= INT32_MAX && x == (int32_t)x; }

weft_status weft_check_scalar(const char *operation, const char *name, const weft_space *space,
                              const weft_scalar *scalar, weft_dtype dtype) {
  if (scalar->invalid) return explain(operation, name, scalar);
  if (scalar->dtype == WEFT_SCALAR_EACH) {
    return WEFT_REFUSE(operation, "%s is from weft_scalar_each, but this call takes one value",
                       name);
  }
  if (scalar->dtype &&
      (scalar->memory > WEFT_MANAGED || !(space->backend->copyable >> scalar->memory & 1))) {
    weft_memory_explain(operation, name, (weft_memory)scalar->memory, weft_space_name(space));
    return WEFT_ERROR_ARGUMENT;
  }
  if (scalar->dtype && space->backend->check_address) {
    const weft_view element = weft_scalar_view(scalar);
    WEFT_TRY(space->backend->check_address(operation, name, space, &element));
  }
  if (!dtype_is_complex(dtype) &&
      (scalar->im != 0 || dtype_is_complex((weft_dtype)scalar->dtype))) {
    return WEFT_REFUSE(operation, "%s is complex, but the operands are %s; give a real scalar",
                       name, weft_dtype_name(dtype));
  }
  if (dtype == WEFT_I32 && (scalar->dtype ? scalar->dtype != WEFT_I32 : !is_i32(scalar->re))) {
    return WEFT_REFUSE(
        operation,
        "%s is not a whole number that fits i32, or a view of i32, as integer operands need", name);
  }
  dtype = dtype_held(dtype);
  /* A scalar in a device's reach may not have been computed yet. */
  const bool is_known =
      !scalar->dtype || scalar->memory == WEFT_HOST || space->backend->memory == WEFT_HOST;
  if (dtype_part(dtype) != WEFT_F32 || !is_known) return WEFT_OK;
  const weft_number x = weft_scalar_value(scalar);
  if (!overflows_f32(x.re) && !overflows_f32(x.im)) return WEFT_OK;
  return WEFT_REFUSE(operation, "%s holds %g, which overflows %s; scale the operands instead", name,
                     overflows_f32(x.re) ? x.re : x.im, weft_dtype_name(dtype));
}

weft_number weft_scalar_load(const weft_scalar *scalar) {
  const weft_dtype dtype = (weft_dtype)scalar->dtype;
  double parts[2] = {0, 0};
  if (dtype == WEFT_I32) {
    int32_t whole;
    memcpy(&whole, scalar->data, sizeof whole);
    parts[0] = whole;
  } else if (dtype_part(dtype) == WEFT_F32) {
    float narrow[2] = {0, 0};
    memcpy(narrow, scalar->data, (size_t)dtype_size(dtype));
    parts[0] = narrow[0];
    parts[1] = narrow[1];
  } else {
    memcpy(parts, scalar->data, (size_t)dtype_size(dtype));
  }
  return (weft_number){parts[0], scalar->conjugated ? -parts[1] : parts[1]};
}
