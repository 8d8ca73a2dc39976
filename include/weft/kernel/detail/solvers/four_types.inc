/* Includes TEMPLATE for f32, f64, cf32 and cf64 in turn as TYPE, where a lane is one number. Its
   names begin with WEFT_SOLVERS_USE. Not for programs. */
#define OWN(name) WEFT_PASTE(WEFT_PASTE(WEFT_SOLVERS_USE, _##name##_), TYPE)

#define PART float
#define INTEGER int32_t
#define TYPE f32
#define PARTS 1
#define NUMBER float
#include TEMPLATE
#undef TYPE
#undef PARTS
#undef NUMBER
#define TYPE cf32
#define PARTS 2
#define NUMBER weft_cf32
#include TEMPLATE
#undef TYPE
#undef PARTS
#undef NUMBER
#undef PART
#undef INTEGER

#define PART double
#define INTEGER int64_t
#define TYPE f64
#define PARTS 1
#define NUMBER double
#include TEMPLATE
#undef TYPE
#undef PARTS
#undef NUMBER
#define TYPE cf64
#define PARTS 2
#define NUMBER weft_cf64
#include TEMPLATE
#undef TYPE
#undef PARTS
#undef NUMBER
#undef PART
#undef INTEGER
#undef WEFT_SOLVERS_USE
