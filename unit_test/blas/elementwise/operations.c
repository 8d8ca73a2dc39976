#include "blas/elementwise/operations.h"

#include <weft/kernel.h>

#define OP(name, ...) \
  { #name, WEFT_##name, __VA_ARGS__ }
const operation operations[] = {
    OP(RECIPROCAL, 0.5, 2), OP(NEG, 0, 0),   OP(CONJ, 0, 0),   OP(SQUARE, 0.5, 2),
    OP(ABS, 0, 2),          OP(ARG, 0.5, 2), OP(REAL, 0, 0),   OP(IMAG, 0, 0),
    OP(SQRT, 0.5, 2),       OP(RSQRT, 2, 4), OP(EXP, 2, 4),    OP(LOG, 2, 4),
    OP(SIN, 2, 4),          OP(COS, 2, 4),   OP(TAN, 2, 4),    OP(SINH, 2, 4),
    OP(COSH, 2, 4),         OP(TANH, 2, 4),  OP(ASIN, 2, 4),   OP(ACOS, 2, 4),
    OP(ATAN, 2, 4),         OP(ASINH, 2, 4), OP(ACOSH, 2, 4),  OP(ATANH, 2, 4),
    OP(ADD, 0.5, 1),        OP(SUB, 0.5, 1), OP(MUL, 0.5, 2),  OP(MUL_CONJ, 0.5, 2),
    OP(DIV, 0.5, 2),        OP(POW, 2, 4),   OP(POLAR, 4, -1), OP(ATAN2, 2, -1)};
const int operation_count = COUNT_OF(operations);

bool takes(const operation *o, weft_dtype dtype) {
  if (is_integer(dtype) || (o->op == WEFT_POLAR && is_half(dtype))) return false;
  return (is_complex(dtype) ? o->complex_ulps : o->real_ulps) >= 0;
}

weft_dtype result_type(int op, weft_dtype dtype) {
  if (op == WEFT_POLAR) return dtype == WEFT_F32 ? WEFT_CF32 : WEFT_CF64;
  if (op < WEFT_ABS || op > WEFT_IMAG || !is_complex(dtype)) return dtype;
  return dtype == WEFT_CF32 ? WEFT_F32 : WEFT_F64;
}

weft_status apply(weft_space *space, int op, weft_view x, weft_view y, weft_view out) {
  return op < WEFT_ADD ? weft_unary(space, (weft_unary_op)op, x, out)
                       : weft_binary(space, (weft_binary_op)op, x, y, out);
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types */
#define SHARED_CASES(type)  \
  case WEFT_RSQRT:          \
    return type##_rsqrt(x); \
  case WEFT_EXP:            \
    return type##_exp(x);   \
  case WEFT_LOG:            \
    return type##_log(x);   \
  case WEFT_SIN:            \
    return type##_sin(x);   \
  case WEFT_COS:            \
    return type##_cos(x);   \
  case WEFT_TAN:            \
    return type##_tan(x);   \
  case WEFT_SINH:           \
    return type##_sinh(x);  \
  case WEFT_COSH:           \
    return type##_cosh(x);  \
  case WEFT_TANH:           \
    return type##_tanh(x);  \
  case WEFT_ASIN:           \
    return type##_asin(x);  \
  case WEFT_ACOS:           \
    return type##_acos(x);  \
  case WEFT_ATAN:           \
    return type##_atan(x);  \
  case WEFT_ASINH:          \
    return type##_asinh(x); \
  case WEFT_ACOSH:          \
    return type##_acosh(x); \
  case WEFT_ATANH:          \
    return type##_atanh(x); \
  case WEFT_POW:            \
    return type##_pow(x, y)

#define OF_REALS(name, type, real)           \
  static real name(int op, real x, real y) { \
    switch (op) {                            \
      SHARED_CASES(type);                    \
      case WEFT_RECIPROCAL:                  \
        return 1 / x;                        \
      case WEFT_NEG:                         \
        return -x;                           \
      case WEFT_SQUARE:                      \
        return x * x;                        \
      case WEFT_ABS:                         \
        return (real)fabs((double)x);        \
      case WEFT_ARG:                         \
        return type##_atan2(0, x);           \
      case WEFT_IMAG:                        \
        return 0;                            \
      case WEFT_SQRT:                        \
        return (real)sqrt((double)x);        \
      case WEFT_ADD:                         \
        return x + y;                        \
      case WEFT_SUB:                         \
        return x - y;                        \
      case WEFT_MUL:                         \
      case WEFT_MUL_CONJ:                    \
        return x * y;                        \
      case WEFT_DIV:                         \
        return x / y;                        \
      case WEFT_ATAN2:                       \
        return type##_atan2(x, y);           \
      default:                               \
        return x;                            \
    }                                        \
  }

#define OF_COMPLEX(name, type)               \
  static type name(int op, type x, type y) { \
    switch (op) {                            \
      SHARED_CASES(type);                    \
      case WEFT_RECIPROCAL:                  \
        return type##_reciprocal(x);         \
      case WEFT_NEG:                         \
        return type##_neg(x);                \
      case WEFT_CONJ:                        \
        return type##_conj(x);               \
      case WEFT_SQUARE:                      \
        return type##_square(x);             \
      case WEFT_ABS:                         \
        return type##_of(type##_abs(x), 0);  \
      case WEFT_ARG:                         \
        return type##_of(type##_arg(x), 0);  \
      case WEFT_REAL:                        \
        return type##_of(x.re, 0);           \
      case WEFT_IMAG:                        \
        return type##_of(x.im, 0);           \
      case WEFT_SQRT:                        \
        return type##_sqrt(x);               \
      case WEFT_ADD:                         \
        return type##_add(x, y);             \
      case WEFT_SUB:                         \
        return type##_sub(x, y);             \
      case WEFT_MUL:                         \
        return type##_mul(x, y);             \
      case WEFT_MUL_CONJ:                    \
        return type##_mul_conj(x, y);        \
      case WEFT_DIV:                         \
        return type##_div(x, y);             \
      default:                               \
        return type##_polar(x.re, y.re);     \
    }                                        \
  }
/* NOLINTEND(bugprone-macro-parentheses) */

OF_REALS(of_f32, weft_f32, float)
OF_REALS(of_f64, weft_f64, double)
OF_COMPLEX(of_cf32, weft_cf32)
OF_COMPLEX(of_cf64, weft_cf64)

number apply_to_numbers(int op, weft_dtype dtype, number x, number y) {
  if (op == WEFT_POLAR) dtype = result_type(op, dtype);
  if (dtype <= WEFT_F32) return (number){of_f32(op, (float)x.re, (float)y.re), 0};
  if (dtype == WEFT_F64) return (number){of_f64(op, x.re, y.re), 0};
  const weft_cf64 p = {x.re, x.im}, q = {y.re, y.im};
  const weft_cf64 z =
      dtype == WEFT_CF64
          ? of_cf64(op, p, q)
          : weft_cf64_from_cf32(of_cf32(op, weft_cf32_from_cf64(p), weft_cf32_from_cf64(q)));
  return (number){z.re, z.im};
}

static double fraction(void) {
  return 1 + ldexp((double)random_between(0, (1 << 26) - 1), -26) +
         ldexp((double)random_between(0, (1 << 26) - 1), -52);
}

static double awkward_part(bool single) {
  const int most = single ? 126 : 1023, bits = single ? 24 : 53, kind = (int)random_between(0, 15);
  const double sign = random_between(0, 1) ? 1 : -1,
               nudge = ldexp(fraction() - 1.5, (int)-random_between(0, bits));
  double x = ldexp(fraction(), (int)random_between(-3, 2));
  if (kind < 3) x = ldexp(fraction(), (int)random_between(-most - bits, most));
  if (kind == 3)
    x = ldexp(fraction(), random_between(0, 1) ? most - (int)random_between(0, 2)
                                               : -most - (int)random_between(-2, bits));
  if (kind == 4 || kind == 5) x = ldexp(fraction(), (int)random_between(-64, 64));
  if (kind == 6) x = 1 + nudge;
  if (kind == 7)
    x = (double)random_between(1, INT64_C(1) << random_between(2, 30)) * WEFT_HALF_PI + nudge;
  if (kind == 8) x = (single ? 87 : 705) * fraction() / (double)random_between(1, 2);
  if (kind == 9) x = (double)random_between(0, 3);
  return sign * (single ? (float)x : x);
}

number awkward_number(weft_dtype dtype) {
  const bool single = dtype != WEFT_F64 && dtype != WEFT_CF64;
  number z = {awkward_part(single), is_complex(dtype) ? awkward_part(single) : 0};
  if (is_complex(dtype) && random_between(0, 15) == 0) { /* on the unit circle */
    const double angle = ldexp(fraction(), (int)random_between(-30, 2));
    z = (number){single ? (float)cos(angle) : cos(angle), single ? (float)sin(angle) : sin(angle)};
  }
  return z;
}

double special_value(int i) {
  static const double values[] = {0, 0.5, 1, 2, 3, INFINITY};
  return i == SPECIAL_COUNT - 1 ? NAN : i % 2 ? -values[i / 2] : values[i / 2];
}

bool is_same_part(double x, double y) {
  return isnan(x) ? isnan(y) : x == y && !signbit(x) == !signbit(y);
}
