/* Includes TEMPLATE once for each of f32, f64, cf32 and cf64, with:
     T, PART, T_PARTS  the element's type, the type of one part, and the number of parts
     SINGLE            whether PART is float
     TYPED(name)       name_f32, ...; and PART_TYPED(name) for the part
     OF_T(name)        weft_f32_name, ...; and OF_PART_TYPE(name) for the part
     OF_PART(name)     the C library's name for a part: sqrtf or sqrt */

#define PART float
#define SINGLE true
#define OF_PART(name) name##f
#define PART_TYPED(name) name##_f32
#define OF_PART_TYPE(name) weft_f32_##name

#define T float
#define T_PARTS 1
#define TYPED(name) name##_f32
#define OF_T(name) weft_f32_##name
#include "blas/operands/one_type.inc"

#define T weft_cf32
#define T_PARTS 2
#define TYPED(name) name##_cf32
#define OF_T(name) weft_cf32_##name
#include "blas/operands/one_type.inc"

#undef PART
#undef SINGLE
#undef OF_PART
#undef PART_TYPED
#undef OF_PART_TYPE
#define PART double
#define SINGLE false
#define OF_PART(name) name
#define PART_TYPED(name) name##_f64
#define OF_PART_TYPE(name) weft_f64_##name

#define T double
#define T_PARTS 1
#define TYPED(name) name##_f64
#define OF_T(name) weft_f64_##name
#include "blas/operands/one_type.inc"

#define T weft_cf64
#define T_PARTS 2
#define TYPED(name) name##_cf64
#define OF_T(name) weft_cf64_##name
#include "blas/operands/one_type.inc"

#undef PART
#undef SINGLE
#undef OF_PART
#undef PART_TYPED
#undef OF_PART_TYPE
#undef TEMPLATE
