#include "backends/cuda/gemm/kernels/fma.hpp"

weft_cuda_kernel weft_cuda_tiny_kernel(weft_gemm_recipe recipe) {
  return weft::fma_kernel<WEFT_TINY_SIDE>(recipe);
}

weft_cuda_kernel weft_cuda_fma_kernel(weft_gemm_recipe recipe) {
  return weft::fma_kernel<WEFT_FMA_SIDE>(recipe);
}
