/* Narrow floating-point formats by their definitions, with no bit tricks and nothing of Weft's. */
#ifndef WEFT_UNIT_TEST_SUPPORT_FORMATS_H
#define WEFT_UNIT_TEST_SUPPORT_FORMATS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
  int fraction, least_exponent; /* that of a normal number; the greatest is 1 minus it */
  bool ties_away;
} float_format;

extern const float_format f16_format, bf16_format, tf32_format, f32_format;

double round_to(float_format format, double x);

/* For the two 16-bit formats. `x` is rounded first. */
double value_of_bits(float_format format, uint16_t bits);
uint16_t bits_of_value(float_format format, double x);

#endif
