/* One type's entry points. The includer defines:
     PREFIX, LETTER      d, and "D"
     DTYPE               its weft_dtype
     PART                the type of its real part
     PART_PREFIX         that part's prefix, only if the type is complex
   This adds ELEMENT, which the C signatures point to; SCALAR, the type of alpha; and
   ADDRESS(alpha), where its value is. */
#define PASTED(a, b, c, d) PASTED_NOW(a, b, c, d)
#define PASTED_NOW(a, b, c, d) a##b##c##d
#define C_NAME(name) PASTED(cblas_, PREFIX, name, )
#define FORTRAN_NAME(name) PASTED(PREFIX, name, _, )

#ifdef PART_PREFIX
#define ELEMENT void
#define SCALAR const void *
#define ADDRESS(x) (x)
#else
#define ELEMENT PART
#define SCALAR PART
#define ADDRESS(x) (&(x))
#endif

#include "bindings/cblas/gemm_names.inc"
#include "bindings/cblas/level1_names.inc"
#include "bindings/cblas/level2_names.inc"

#undef ELEMENT
#undef SCALAR
#undef ADDRESS
#undef PREFIX
#undef LETTER
#undef DTYPE
#undef PART
#undef PART_PREFIX
