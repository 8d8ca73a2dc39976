/* The functions of numbers, for scripts/float_flags.sh to compile with flags of every kind, as C
   and as C++. It writes their results for fixed arguments. Nothing here does arithmetic of its own
   but the kernel, which WEFT_ALLOW_FAST_MATH leaves to the flags. */
#include <stdio.h>
#include <weft/kernel.h>

enum { SAMPLES = 1500 };

/* Special values, ordinary ones, and any bits at all. */
static double argument(void) {
  static const uint16_t special[] = {0, 0x3FE0, 0x3FF0, 0x4000, 0x4008, 0x7FF0, 0x7FF8, 0x0001};
  static uint64_t state;
  state = state * 6364136223846793005U + 1442695040888963407U;
  const uint64_t bits = state ^ state >> 32, sign = bits << 63, kind = bits >> 1 & 7;
  if (kind == 0) return weft_f64_from_bits(bits);
  if (kind < 3) return weft_f64_from_bits(sign | (uint64_t)special[bits >> 4 & 7] << 48);
  return weft_f64_from_bits(sign | (1019 + (bits >> 4 & 7)) << 52 | bits >> 12);
}

static bool has_finite_arguments;

static bool is_finite(double x) { return weft_bits_of_f64(x) << 1 < UINT64_C(0x7FF) << 53; }

/* NaNs are alike. A line starts with "finite" if the arguments and the result are. */
static void show(const char *name, double x) {
  const uint64_t bits = weft_bits_of_f64(x);
  printf("%s %s %llx\n", has_finite_arguments && is_finite(x) ? "finite" : "special", name,
         bits << 1 > UINT64_C(0x7FF) << 53 ? 1 : (unsigned long long)bits);
}

#define REAL(name, ...) show(#name, weft_##name(__VA_ARGS__))
#define COMPLEX(name, ...)                             \
  do {                                                 \
    const WEFT_AUTO result = weft_##name(__VA_ARGS__); \
    show(#name, result.re), show(#name, result.im);    \
  } while (0)

static void show_functions(weft_cf64 z, weft_cf64 w) {
  const double x = z.re, y = z.im;
  const weft_cf32 p = weft_cf32_from_cf64(z), q = weft_cf32_from_cf64(w);
  has_finite_arguments = is_finite(x) && is_finite(y) && is_finite(w.re) && is_finite(w.im);
  REAL(f64_exp, x), REAL(f64_log, x), REAL(f64_sin, x), REAL(f64_tan, x), REAL(f64_tanh, x);
  REAL(f64_asin, x), REAL(f64_acosh, x), REAL(f64_rsqrt, x), REAL(f64_pow, x, y);
  REAL(cf64_abs, z);
  COMPLEX(cf64_mul, z, w);
  COMPLEX(cf64_div, z, w);
  COMPLEX(cf64_rsqrt, z);
  COMPLEX(cf64_pow, z, w);
  COMPLEX(cf64_cos, z);
  COMPLEX(cf64_acos, z);
  COMPLEX(cf64_atanh, z);
  has_finite_arguments = is_finite(p.re) && is_finite(p.im) && is_finite(q.re) && is_finite(q.im);
  REAL(f32_exp, p.re), REAL(f32_cos, p.re), REAL(f32_atan2, p.re, p.im);
  COMPLEX(cf32_div, p, q);
}

#ifndef WEFT_ALLOW_FAST_MATH
typedef struct {
  const double *x;
} numbers;
WEFT_REDUCE(sum_of_products, numbers, a, i, double, sum) {
  *sum += a->x[i] * a->x[i + 1] - a->x[i];
}

static int show_reduction(void) {
  static double x[SAMPLES + 1];
  for (int i = 0; i <= SAMPLES; i++) x[i] = weft_f64_sin(i);
  const numbers all = {x};
  weft_space *space = NULL;
  weft_status status = weft_space_create("serial", &space);
  for (int length = 1; status == WEFT_OK && length <= SAMPLES; length += 31) {
    double sum = 0;
    status = sum_of_products(space, weft_upto(length), all, &sum);
    show("reduction", sum);
  }
  weft_space_destroy(space);
  return status != WEFT_OK;
}
#else
static int show_reduction(void) { return 0; }
#endif

int main(void) {
  const volatile double x = 10.3;
  printf("%.17g\n", weft_f64_exp(x));
  for (int s = 0; s < SAMPLES; s++) {
    double parts[4];
    for (int p = 0; p < 4; p++) parts[p] = argument();
    show_functions(weft_cf64_of(parts[0], parts[1]), weft_cf64_of(parts[2], parts[3]));
  }
  return show_reduction();
}
