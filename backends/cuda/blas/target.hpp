// What the portable kernels are compiled with for a GPU: see blas/operands/target.h.
#ifndef WEFT_BACKENDS_CUDA_BLAS_TARGET_HPP
#define WEFT_BACKENDS_CUDA_BLAS_TARGET_HPP

#include "backends/cuda/blas/sizes.h"

#define WEFT_OWN_TEAM ((int)WEFT_CUDA_OWN_TEAM)
#define WEFT_PLAIN_STEP(step, size) (step)
#define WEFT_RAISES_EXCEPTIONS 0
#define WEFT_STRIP_HEADER "backends/cuda/blas/strip.hpp"
#define WEFT_FOLD_HEADER "backends/cuda/blas/fold_alone.hpp"

#endif
