/* A Fortran array as a view, and a number as a scalar. This file is compiled with the user's
   program, since each Fortran compiler has its own array descriptor. It cannot be written in
   Fortran: gfortran passes a Fortran function a temporary copy of an array of components, such as
   particles%mass, and the view would outlive the copy. */
#ifdef WEFT_FORTRAN_BINDING
#include WEFT_FORTRAN_BINDING
#else
#include <ISO_Fortran_binding.h>
#endif
#include <stdbool.h>
#include <weft/scalar.h>

/* Values of weft_view.invalid, for which the library has messages. */
enum { FAULT_OF_TYPE = 20, FAULT_OF_STRIDE = 21, FAULT_OF_SCALAR = 23 };

/* The module looks for this in the last reserved word, which the library passes on and ignores. */
enum { MADE_BY_WEFT_ARRAY = 1 };

static weft_dtype dtype_of(CFI_type_t type) {
  if (type == CFI_type_float) return WEFT_F32;
  if (type == CFI_type_double) return WEFT_F64;
  if (type == CFI_type_float_Complex) return WEFT_CF32;
  if (type == CFI_type_double_Complex) return WEFT_CF64;
  if (type == CFI_type_int8_t) return WEFT_I8;
  if (type == CFI_type_int16_t) return WEFT_I16;
  if (type == CFI_type_int32_t) return WEFT_I32;
  return type == CFI_type_int64_t ? WEFT_I64 : 0;
}

weft_view weft_fortran_array(const CFI_cdesc_t *array) {
  if (!array) return weft_none();
  const weft_dtype dtype = dtype_of(array->type);
  if (!dtype) return (weft_view){.invalid = FAULT_OF_TYPE};
  const int64_t size = (int64_t)array->elem_len;
  int64_t extents[CFI_MAX_RANK], strides[CFI_MAX_RANK];
  for (int d = 0; d < array->rank; d++) {
    const CFI_dim_t *dimension = &array->dim[array->rank - 1 - d];
    if (dimension->extent > 1 && dimension->sm % size != 0)
      return (weft_view){.invalid = FAULT_OF_STRIDE};
    /* gfortran gives an empty section a negative extent. But an extent of -1 in Fortran's last
       dimension marks an assumed-size array. */
    const bool is_unknown = d == 0 && dimension->extent == -1;
    extents[d] = dimension->extent < 0 && !is_unknown ? 0 : dimension->extent;
    strides[d] = dimension->sm / size;
  }
  weft_view view =
      weft_view_wrap(array->base_addr, dtype, WEFT_HOST, array->rank, extents, strides);
  view.reserved[2] = MADE_BY_WEFT_ARRAY;
  return view;
}

weft_scalar weft_fortran_scalar(const CFI_cdesc_t *number) {
  const void *x = number->base_addr;
  const weft_dtype dtype = number->rank == 0 ? dtype_of(number->type) : 0;
  if (dtype == WEFT_I32) return weft_real(*(const int32_t *)x);
  if (dtype == WEFT_F32) return weft_real(*(const float *)x);
  if (dtype == WEFT_F64) return weft_real(*(const double *)x);
  if (dtype == WEFT_CF32) return weft_complex(((const float *)x)[0], ((const float *)x)[1]);
  if (dtype == WEFT_CF64) return weft_complex(((const double *)x)[0], ((const double *)x)[1]);
  if (number->rank == 0 && number->type == CFI_type_struct &&
      number->elem_len == sizeof(weft_scalar))
    return *(const weft_scalar *)x;
  return weft_scalar_at((weft_view){.invalid = FAULT_OF_SCALAR});
}
