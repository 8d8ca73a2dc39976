// The kernels for LU, Cholesky and the banded solves.
#include "backends/cuda/solve/kernel.hpp"

cudaError_t weft_cuda_launch_eliminations(const weft_cuda_solver_job *job, unsigned blocks,
                                          size_t shared_bytes, cudaStream_t stream) {
  return weft::launch_solver<false>(job, blocks, shared_bytes, stream);
}
