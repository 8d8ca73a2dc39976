// The kernels for QR, eigenvalues, the SVD and least squares.
#include "backends/cuda/solve/kernel.hpp"

cudaError_t weft_cuda_launch_reflections(const weft_cuda_solver_job *job, unsigned blocks,
                                         size_t shared_bytes, cudaStream_t stream) {
  return weft::launch_solver<true>(job, blocks, shared_bytes, stream);
}
