/* The kernels weft_arithmetic_* and weft_integers_*. */
#ifndef WEFT_BLAS_ELEMENTWISE_KERNELS_ARITHMETIC_H
#define WEFT_BLAS_ELEMENTWISE_KERNELS_ARITHMETIC_H

#include "blas/elementwise/kernels/strip.h"

#define TEMPLATE "blas/elementwise/kernels/arithmetic.inc"
#include "blas/operands/four_types.inc"

#define T uint8_t
#define SIZED(name) name##_8
#define SATURATES
#include "blas/elementwise/kernels/integers.inc"

#define T uint16_t
#define SIZED(name) name##_16
#define SATURATES
#include "blas/elementwise/kernels/integers.inc"

#define T uint32_t
#define SIZED(name) name##_32
#include "blas/elementwise/kernels/integers.inc"

#define T uint64_t
#define SIZED(name) name##_64
#include "blas/elementwise/kernels/integers.inc"

#endif
