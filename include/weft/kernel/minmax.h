/** @file
    Minimum, maximum and clamp, for any mix of arithmetic types.

    Each argument is evaluated once. The result has the type of x + y, and integers are compared by
    their mathematical values. If x + y is unsigned but one argument is signed, weft_min() returns
    the signed type of the same width, so `weft_min(-1, 1u)` is -1.

    Floating-point values follow IEEE 754's minimum and maximum: if either argument is NaN the
    result is NaN, and -0 is less than +0. */
#ifndef WEFT_KERNEL_MINMAX_H
#define WEFT_KERNEL_MINMAX_H

#include <weft/kernel/base.h>

/** x limited to the range from low to high: `weft_min(weft_max(x, low), high)`. */
#define weft_clamp(x, low, high) weft_min(weft_max(x, low), high)

/** @cond */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#ifdef __cplusplus
#define WEFT_OVERLOAD(name, suffix) name
#else
#define WEFT_OVERLOAD(name, suffix) name##_##suffix
#endif

/* `one` and `other` differ only if there is a NaN or a pair of zeros. The OR of their bits is then
   a NaN or the lesser zero, and needs no branch that would stop a compiler vectorising. */
#define WEFT_REAL_EXTREMES(type, word)                             \
  WEFT_FN type WEFT_OVERLOAD(weft_lesser, type)(type x, type y) {  \
    type one = y < x ? y : x, other = x < y ? x : y;               \
    word bits, more;                                               \
    memcpy(&bits, &one, sizeof bits);                              \
    memcpy(&more, &other, sizeof more);                            \
    bits |= more;                                                  \
    memcpy(&one, &bits, sizeof one);                               \
    return one;                                                    \
  }                                                                \
  WEFT_FN type WEFT_OVERLOAD(weft_greater, type)(type x, type y) { \
    return -WEFT_OVERLOAD(weft_lesser, type)(-x, -y);              \
  }

#define WEFT_PLAIN_EXTREMES(type, suffix)                                                   \
  WEFT_FN type WEFT_OVERLOAD(weft_lesser, suffix)(type x, type y) { return y < x ? y : x; } \
  WEFT_FN type WEFT_OVERLOAD(weft_greater, suffix)(type x, type y) { return y > x ? y : x; }

/* The functions for one width of integer: both signed, both unsigned, and mixed in either order. */
#define WEFT_INTEGER_EXTREMES(type, suffix)                                                 \
  WEFT_PLAIN_EXTREMES(type, ss_##suffix)                                                    \
  WEFT_PLAIN_EXTREMES(unsigned type, uu_##suffix)                                           \
  WEFT_FN type WEFT_OVERLOAD(weft_lesser, su_##suffix)(type x, unsigned type y) {           \
    return x < 0 || (unsigned type)x < y ? x : (type)y;                                     \
  }                                                                                         \
  WEFT_FN unsigned type WEFT_OVERLOAD(weft_greater, su_##suffix)(type x, unsigned type y) { \
    return x < 0 || (unsigned type)x < y ? y : (unsigned type)x;                            \
  }                                                                                         \
  WEFT_FN type WEFT_OVERLOAD(weft_lesser, us_##suffix)(unsigned type x, type y) {           \
    return WEFT_OVERLOAD(weft_lesser, su_##suffix)(y, x);                                   \
  }                                                                                         \
  WEFT_FN unsigned type WEFT_OVERLOAD(weft_greater, us_##suffix)(unsigned type x, type y) { \
    return WEFT_OVERLOAD(weft_greater, su_##suffix)(y, x);                                  \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

WEFT_REAL_EXTREMES(float, uint32_t)
WEFT_REAL_EXTREMES(double, uint64_t)
#ifndef WEFT_DEVICE_PASS
WEFT_FN long double WEFT_OVERLOAD(weft_lesser, long_double)(long double x, long double y) {
  return x < y || x != x || (x == y && copysignl(1, x) < 0) ? x : y;
}
WEFT_FN long double WEFT_OVERLOAD(weft_greater, long_double)(long double x, long double y) {
  return -WEFT_OVERLOAD(weft_lesser, long_double)(-x, -y);
}
#endif
WEFT_INTEGER_EXTREMES(int, int)
WEFT_INTEGER_EXTREMES(long, long)
WEFT_INTEGER_EXTREMES(long long, long_long)

#ifdef __cplusplus
#include <type_traits>

/* The type to which an X is converted for comparison with a Y. This is the type of their sum, made
   signed if X is signed. */
template <class X, class Y, class Sum = decltype(X() + Y())>
using weft_operand =
    typename std::conditional<std::is_unsigned<Sum>::value && std::is_signed<decltype(+X())>::value,
                              std::make_signed<Sum>, std::decay<Sum>>::type::type;

template <class X, class Y>
WEFT_FN auto weft_min(X x, Y y)
    -> decltype(weft_lesser(weft_operand<X, Y>(), weft_operand<Y, X>())) {
  return weft_lesser(static_cast<weft_operand<X, Y>>(x), static_cast<weft_operand<Y, X>>(y));
}

template <class X, class Y>
WEFT_FN auto weft_max(X x, Y y) -> decltype(x + y) {
  return weft_greater(static_cast<weft_operand<X, Y>>(x), static_cast<weft_operand<Y, X>>(y));
}
#else
/** @endcond */

/** The lesser of x and y. In C++ this is a function template. */
#define weft_min(x, y) WEFT_EXTREME(weft_lesser, x, y, WEFT_FRESH, WEFT_FRESH)

/** The greater of x and y. In C++ this is a function template. */
#define weft_max(x, y) WEFT_EXTREME(weft_greater, x, y, WEFT_FRESH, WEFT_FRESH)

/** @cond */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names */
/* clang-format off */
#define WEFT_IS_SIGNED(x) _Generic((x), int: 1, long: 1, long long: 1, default: 0)
#define WEFT_BY_SIGNS(which, suffix, x, y)                          \
  __builtin_choose_expr(WEFT_IS_SIGNED(x), which##_su_##suffix,     \
  __builtin_choose_expr(WEFT_IS_SIGNED(y), which##_us_##suffix, which##_uu_##suffix))

#define WEFT_EXTREME(which, x, y, first, second) __extension__({            \
  const __auto_type first = +(x);                                           \
  const __auto_type second = +(y);                                          \
  _Generic((first) + (second),                                              \
    float: which##_float,                                                   \
    double: which##_double,                                                 \
    long double: which##_long_double,                                       \
    int: which##_ss_int,                                                    \
    long: which##_ss_long,                                                  \
    long long: which##_ss_long_long,                                        \
    unsigned: WEFT_BY_SIGNS(which, int, first, second),                     \
    unsigned long: WEFT_BY_SIGNS(which, long, first, second),               \
    unsigned long long: WEFT_BY_SIGNS(which, long_long, first, second))(first, second); \
})
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */
#endif
/** @endcond */

#endif
