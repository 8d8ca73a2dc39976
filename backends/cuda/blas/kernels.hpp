// The portable kernels that nvcc compiles for this back end.
#ifndef WEFT_BACKENDS_CUDA_BLAS_KERNELS_HPP
#define WEFT_BACKENDS_CUDA_BLAS_KERNELS_HPP

#define WEFT_TARGET_HEADER "backends/cuda/blas/target.hpp"

#include "blas/elementwise/kernels/arithmetic.h"
#include "blas/elementwise/kernels/functions.h"
#include "blas/elementwise/kernels/update.h"
#include "blas/solve/kernels/triangular.h"
#include "blas/sparse/kernels/diagonal.h"
#include "blas/sparse/kernels/exchange.h"
#include "blas/vector/kernels/exact.h"
#include "blas/vector/kernels/fold.h"

#endif
