/* One turn of four_types.inc. It adds an element's parts, and an element from them; and what the
   quick forms of functions need, which work in double: their result's type, an input as that, and
   storing a result or a real one as element i. */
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
