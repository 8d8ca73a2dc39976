/** @file
    Reducers: a value type, its identity, and how two values are joined.

    Wherever a macro takes a `reducer`, give one of the WEFT_..._OF macros, a name that WEFT_REDUCER
    has defined, or just a type to mean the sum of that type. The built-in reducers take these
    types:
    - integer: int, unsigned, long, size_t, and int8_t to uint64_t. Sums and products wrap.
    - real: float and double.
    - complex: weft_cf32 and weft_cf64.

    A reducer is found by the spelling of its type. So a macro that expands to one of those names
    works, but your own typedef does not.

    The minima and maxima start from the infinities, or from an integer type's limits, and join
    values as weft_min() and weft_max() do. */
#ifndef WEFT_KERNEL_REDUCER_H
#define WEFT_KERNEL_REDUCER_H

#include <weft/kernel/minmax.h>

/** @{ The sum or product, of an integer, real or complex type. */
#define WEFT_SUM_OF(type) type
#define WEFT_PRODUCT_OF(type) WEFT_PASTE(weft_product_, type)
/** @} */

/** @{ The minimum or maximum, of an integer or real type. */
#define WEFT_MIN_OF(type) WEFT_PASTE(weft_min_, type)
#define WEFT_MAX_OF(type) WEFT_PASTE(weft_max_, type)
/** @} */

/** Both the minimum and the maximum, of an integer or real type. The value is a struct {min,
    max}. */
#define WEFT_MINMAX_OF(type) WEFT_PASTE(weft_minmax_, type)

/** @{ The minimum or maximum and its index, of an integer or real type. The value is a struct
    {value, index}. The first NaN is chosen if there is a NaN, and otherwise the first of equal
    elements. */
#define WEFT_MINLOC_OF(type) WEFT_PASTE(weft_minloc_, type)
#define WEFT_MAXLOC_OF(type) WEFT_PASTE(weft_maxloc_, type)
/** @} */

/** The index that WEFT_MINLOC_OF and WEFT_MAXLOC_OF give when there are no elements. */
#define WEFT_NO_INDEX INT64_MAX

/** @{ The logical "and" or "or", of an integer type. The result is 0 or 1. */
#define WEFT_ALL_OF(type) WEFT_PASTE(weft_all_, type)
#define WEFT_ANY_OF(type) WEFT_PASTE(weft_any_, type)
/** @} */

/** @{ The bitwise "and" or "or", of an integer type. */
#define WEFT_BIT_AND_OF(type) WEFT_PASTE(weft_bit_and_, type)
#define WEFT_BIT_OR_OF(type) WEFT_PASTE(weft_bit_or_, type)
/** @} */

/** Defines a reducer called `name` from two WEFT_FN functions: `type identity(void)` and
    `type join(type, type)`. The join must be associative, up to rounding. A reduction also needs
    the join to be commutative; a scan does not, because it always has the earlier elements on the
    left. */
#define WEFT_REDUCER(name, type, identity, join) \
  WEFT_DEFINE_REDUCER(name, type, 0, identity(), (join)(x, y))

/** The type of a reducer's value. */
#define WEFT_VALUE(reducer) WEFT_PASTE(weft_value_, reducer)

/** A reducer's identity, which is the result for no elements. */
#define weft_identity(reducer) WEFT_PASTE(weft_identity_, reducer)()

/** Two values, joined by a reducer. */
#define weft_join(reducer, x, y) WEFT_PASTE(weft_join_, reducer)(x, y)

/** Joins an element to `*partial`. The arguments are (reducer, partial, x), or (reducer, partial,
    x, index) for WEFT_MINLOC_OF and WEFT_MAXLOC_OF. For WEFT_MINMAX_OF, x is a single number. */
#define weft_accumulate(reducer, ...) WEFT_PASTE(weft_accumulate_, reducer)(__VA_ARGS__)

/** @cond */
/* The rest of this file is not for programs. */

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#ifdef WEFT_DEVICE_PASS
/* The reducer as a struct, which the CUDA templates take as an argument. */
#define WEFT_REDUCER_HANDLE(name)                                           \
  namespace {                                                               \
  struct weft_reducer_##name {                                              \
    typedef weft_value_##name value;                                        \
    WEFT_FN value identity() { return weft_identity_##name(); }             \
    WEFT_FN value join(value x, value y) { return weft_join_##name(x, y); } \
  };                                                                        \
  }
#else
/* The join as a function on untyped pointers, which the library calls. */
#define WEFT_REDUCER_HANDLE(name)                                                                \
  static inline WEFT_UNUSED void weft_reducer_##name(void *into, const void *x, const void *y) { \
    *(weft_value_##name *)into =                                                                 \
        weft_join_##name(*(const weft_value_##name *)x, *(const weft_value_##name *)y);          \
  }
#endif

#define WEFT_DEFINE_JOIN(name, type, dtype, identity, joined)                               \
  typedef type weft_value_##name;                                                           \
  enum { weft_dtype_of_##name = (dtype) };                                                  \
  static_assert(sizeof(type) <= WEFT_MAX_VALUE_BYTES, "over WEFT_MAX_VALUE_BYTES: " #type); \
  WEFT_FN type weft_identity_##name(void) { return identity; }                              \
  WEFT_FN type weft_join_##name(type x, type y) { return joined; }                          \
  WEFT_REDUCER_HANDLE(name)

#define WEFT_DEFINE_REDUCER(name, type, dtype, identity, joined) \
  WEFT_DEFINE_JOIN(name, type, dtype, identity, joined)          \
  WEFT_FN void weft_accumulate_##name(type *partial, type x) {   \
    *partial = weft_join_##name(*partial, x);                    \
  }

/* A struct of two fields, and a function that constructs the struct. */
#define WEFT_DEFINE_PAIR(name, first_type, first, second_type, second) \
  typedef struct {                                                     \
    first_type first;                                                  \
    second_type second;                                                \
  } name;                                                              \
  WEFT_FN name name##_of(first_type x, second_type y) {                \
    const name pair = {x, y};                                          \
    return pair;                                                       \
  }

#define WEFT_DEFINE_LOCATOR(name, type, pair, start, beats)                                   \
  WEFT_FN bool name##_wins(pair x, pair y) {                                                  \
    const bool x_nan = isnan((double)x.value), y_nan = isnan((double)y.value);                \
    const bool tie = (x.value == y.value) | (x_nan & y_nan);                                  \
    return tie ? x.index <= y.index : (x.value beats y.value) | x_nan;                        \
  }                                                                                           \
  WEFT_DEFINE_JOIN(name, pair, 0, pair##_of(start, WEFT_NO_INDEX), name##_wins(x, y) ? x : y) \
  WEFT_FN void weft_accumulate_##name(pair *partial, type x, int64_t index) {                 \
    *partial = weft_join_##name(*partial, pair##_of(x, index));                               \
  }

/* `wide` is a type in which a sum or product cannot overflow into undefined behaviour. */
#define WEFT_ORDERED_REDUCERS(type, dtype, wide, least, most)                            \
  WEFT_DEFINE_REDUCER(type, type, dtype, 0, (type)((wide)x + (wide)y))                   \
  WEFT_DEFINE_REDUCER(weft_product_##type, type, dtype, 1, (type)((wide)x * (wide)y))    \
  WEFT_DEFINE_REDUCER(weft_min_##type, type, dtype, most, (type)weft_min(x, y))          \
  WEFT_DEFINE_REDUCER(weft_max_##type, type, dtype, least, (type)weft_max(x, y))         \
  WEFT_DEFINE_PAIR(weft_located_##type, type, value, int64_t, index)                     \
  WEFT_DEFINE_LOCATOR(weft_minloc_##type, type, weft_located_##type, most, <)            \
  WEFT_DEFINE_LOCATOR(weft_maxloc_##type, type, weft_located_##type, least, >)           \
  WEFT_DEFINE_PAIR(weft_bounds_##type, type, min, type, max)                             \
  WEFT_DEFINE_JOIN(weft_minmax_##type, weft_bounds_##type, 0,                            \
                   weft_bounds_##type##_of(most, least),                                 \
                   weft_bounds_##type##_of(weft_join_weft_min_##type(x.min, y.min),      \
                                           weft_join_weft_max_##type(x.max, y.max)))     \
  WEFT_FN void weft_accumulate_weft_minmax_##type(weft_bounds_##type *partial, type x) { \
    *partial = weft_join_weft_minmax_##type(*partial, weft_bounds_##type##_of(x, x));    \
  }

#define WEFT_INTEGER_REDUCERS(type, dtype, wide, least, most)                    \
  WEFT_ORDERED_REDUCERS(type, dtype, wide, least, most)                          \
  WEFT_DEFINE_REDUCER(weft_all_##type, type, dtype, 1, (type)(x && y))           \
  WEFT_DEFINE_REDUCER(weft_any_##type, type, dtype, 0, (type)(x || y))           \
  WEFT_DEFINE_REDUCER(weft_bit_and_##type, type, dtype, (type)-1, (type)(x & y)) \
  WEFT_DEFINE_REDUCER(weft_bit_or_##type, type, dtype, 0, (type)(x | y))

#define WEFT_COMPLEX_REDUCERS(type, dtype, part)                                               \
  WEFT_FN type type##_of(part re, part im) {                                                   \
    const type number = {re, im};                                                              \
    return number;                                                                             \
  }                                                                                            \
  WEFT_DEFINE_REDUCER(type, type, dtype, type##_of(0, 0), type##_of(x.re + y.re, x.im + y.im)) \
  WEFT_DEFINE_REDUCER(weft_product_##type, type, dtype, type##_of(1, 0),                       \
                      type##_of(WEFT_UNFUSED(x.re *y.re) - WEFT_UNFUSED(x.im * y.im),          \
                                WEFT_UNFUSED(x.re * y.im) + WEFT_UNFUSED(x.im * y.re)))
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_INTEGER_REDUCERS(int, WEFT_I32, uint32_t, INT32_MIN, INT32_MAX)
WEFT_INTEGER_REDUCERS(unsigned, WEFT_U32, uint32_t, 0, UINT32_MAX)
WEFT_INTEGER_REDUCERS(long, WEFT_I64, uint64_t, INT64_MIN, INT64_MAX)
WEFT_INTEGER_REDUCERS(size_t, WEFT_U64, uint64_t, 0, UINT64_MAX)
WEFT_INTEGER_REDUCERS(int8_t, WEFT_I8, uint32_t, INT8_MIN, INT8_MAX)
WEFT_INTEGER_REDUCERS(uint8_t, WEFT_U8, uint32_t, 0, UINT8_MAX)
WEFT_INTEGER_REDUCERS(int16_t, WEFT_I16, uint32_t, INT16_MIN, INT16_MAX)
WEFT_INTEGER_REDUCERS(uint16_t, WEFT_U16, uint32_t, 0, UINT16_MAX)
WEFT_INTEGER_REDUCERS(int32_t, WEFT_I32, uint32_t, INT32_MIN, INT32_MAX)
WEFT_INTEGER_REDUCERS(uint32_t, WEFT_U32, uint32_t, 0, UINT32_MAX)
WEFT_INTEGER_REDUCERS(int64_t, WEFT_I64, uint64_t, INT64_MIN, INT64_MAX)
WEFT_INTEGER_REDUCERS(uint64_t, WEFT_U64, uint64_t, 0, UINT64_MAX)
WEFT_ORDERED_REDUCERS(float, WEFT_F32, float, -INFINITY, INFINITY)
WEFT_ORDERED_REDUCERS(double, WEFT_F64, double, -INFINITY, INFINITY)
WEFT_COMPLEX_REDUCERS(weft_cf32, WEFT_CF32, float)
WEFT_COMPLEX_REDUCERS(weft_cf64, WEFT_CF64, double)
/** @endcond */

#endif
