/* Includes TEMPLATE for one of the types of four_types.inc, with these macros added:
     RE(x), IM(x), OF_PARTS(re, im)  an element's parts, and an element made from parts
     WIDE, WIDENED(x)                T with double parts, which quick forms use, and x as a WIDE
     STORE(i, value)                 stores a WIDE as element i of `out`
     STORE_REAL(i, value)            stores a real result as element i of `out` */
#if T_PARTS == 1
#define RE(x) (x)
#define IM(x) ((PART)0)
#define OF_PARTS(re, im) (re)
#define WIDE double
#define WIDENED(x) ((double)(x))
#define STORE(i, value) (out[i] = (T)(value))
#else
#define RE(x) (x).re
#define IM(x) (x).im
#define OF_PARTS(re, im) OF_T(of)(re, im)
#define WIDE weft_cf64
#define WIDENED(x) weft_cf64_of((x).re, (x).im)
#define STORE(i, value)                              \
  do {                                               \
    const weft_cf64 wide = (value);                  \
    out[i] = OF_T(of)((PART)wide.re, (PART)wide.im); \
  } while (0)
#endif
#define STORE_REAL(i, value) (((PART *)out)[(ptrdiff_t)(i)*WEFT_REAL_RESULT_GAP] = (PART)(value))

#include TEMPLATE

#undef RE
#undef IM
#undef OF_PARTS
#undef WIDE
#undef WIDENED
#undef STORE
#undef STORE_REAL
#undef T
#undef T_PARTS
#undef TYPED
#undef OF_T
