/* Compiler hints and integer helpers that the whole library uses. */
#ifndef WEFT_CORE_SUPPORT_H
#define WEFT_CORE_SUPPORT_H

#include <assert.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define WEFT_INLINE static inline __attribute__((always_inline))
#define WEFT_NOINLINE __attribute__((noinline)) /* keeps a slow path's frame out of a quick one */
#define WEFT_COLD __attribute__((cold, noinline))
#define WEFT_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define WEFT_UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define WEFT_COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

static_assert(sizeof(void *) == 8 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
              "Weft needs a 64-bit little-endian machine");

enum { WEFT_CACHE_LINE = 64 };

static inline int64_t min_i64(int64_t x, int64_t y) { return x < y ? x : y; }
static inline int64_t max_i64(int64_t x, int64_t y) { return x > y ? x : y; }
static inline int64_t abs_i64(int64_t x) { return x < 0 ? -x : x; }

/* For x >= 0 and y > 0. */
static inline int64_t divide_up(int64_t x, int64_t y) {
  /* Many of Intel's cores take four times as long over a 64-bit division. */
  if ((x | y) >> 31 == 0) return (uint32_t)(x + y - 1) / (uint32_t)y;
  return x / y + (x % y != 0);
}
static inline int64_t round_up(int64_t x, int64_t y) { return divide_up(x, y) * y; }

/* The least power of two that is at least x. */
static inline int64_t weft_power_of_two_from(int64_t x) {
  return x > 1 ? INT64_C(2) << (63 - __builtin_clzll((uint64_t)x - 1)) : 1;
}

/* For x, y >= 0. */
static inline int64_t gcd_i64(int64_t x, int64_t y) {
  while (y != 0) {
    const int64_t rest = x % y;
    x = y;
    y = rest;
  }
  return x;
}

/* Where share `part` begins, when `total` things are dealt in order into `parts` even shares. */
static inline int64_t share_begin(int64_t total, int64_t part, int64_t parts) {
  return total / parts * part + min_i64(part, total % parts);
}

#endif
