// The one block-sparse kernel, which gives each worker its row and its share of that row's C.
#include <cuda_runtime.h>

#include "backends/cuda/sparse/kernels/by_fmas.hpp"
#include "backends/cuda/sparse/kernels/by_model.hpp"
#include "backends/cuda/sparse/kernels/by_tensor_cores.hpp"

namespace weft {
namespace {

static_assert(sizeof(scalars) <= WEFT_SPARSE_SHARED_BYTES);

WEFT_FN uint32_t start_of_row(const weft_cuda_sparse_job &job, int64_t i) {
  if (!job.starts) return i > 0 ? job.terms : 0;
  return load_global<uint32_t>(reinterpret_cast<const char *>(job.starts + i));
}

template <class Worker, bool Aligned>
WEFT_FN void run_worker(const weft_cuda_sparse_job &job, scalars &factors, int64_t i,
                        int64_t number) {
  const bool multiplies = job.k > 0 && !is_zero(factors.get<typename Worker::element>(0));
  const int64_t column = number / job.workers[M];
  Worker::run(row<typename Worker::element, Aligned>{
      job,
      factors,
      job.c + i * job.c_step,
      start_of_row(job, i),
      start_of_row(job, i + multiplies),
      {static_cast<int>(number - column * job.workers[M]), static_cast<int>(column)}});
}

template <class Worker>
__global__ void __launch_bounds__(WEFT_SPARSE_THREADS, 1)
    sparse_kernel(const __grid_constant__ weft_cuda_sparse_job job) {
  scalars &factors = *reinterpret_cast<scalars *>(dynamic_shared());
  if (threadIdx.x < 2) {
    factors.read<typename Worker::element>(
        static_cast<int>(threadIdx.x), threadIdx.x ? job.beta : job.alpha, job.conjugate_scalars);
  }
  __syncthreads();
  const int64_t in_row = int64_t{job.workers[M]} * job.workers[N];
  const int64_t own = threadIdx.x / Worker::threads, own_row = own / in_row;
  ROLLED
  for (int64_t block = blockIdx.x; block < job.blocks; block += gridDim.x) {
    const int64_t group = block / job.blocks_in_row;
    const int64_t i = group * job.rows_in_block + own_row;
    const int64_t number =
        (block - group * job.blocks_in_row) * (WEFT_SPARSE_THREADS / Worker::threads) + own -
        own_row * in_row;
    if (own_row >= job.rows_in_block || i >= job.rows || number >= in_row) continue;
    if (job.is_aligned) {
      run_worker<Worker, true>(job, factors, i, number);
    } else {
      run_worker<Worker, false>(job, factors, i, number);
    }
  }
}

template <class Worker>
weft_cuda_sparse_kernel kernel_of() {
  return {sparse_kernel<Worker>, Worker::threads, {Worker::rows, Worker::columns}};
}

}  // namespace
}  // namespace weft

weft_cuda_sparse_kernel weft_cuda_sparse_kernel_for(weft_gemm_recipe recipe, bool has_one_column) {
  using namespace weft;
  if (recipe.unit == WEFT_UNIT_TENSOR) {
    return with_tensor_types(recipe, [](auto element, auto format) {
      return kernel_of<by_tensor_cores<decltype(element), decltype(format)::value>>();
    });
  }
  return with_element(recipe, [&](auto element) {
    using Element = decltype(element);
    if constexpr (Element::is_half || Element::is_single) {
      if (weft_unit_is_model(recipe.unit)) return kernel_of<by_model<Element>>();
    }
    return has_one_column ? kernel_of<by_fmas<Element, 1, 1>>()
                          : kernel_of<by_fmas<Element, 2, 4 / Element::parts>>();
  });
}

cudaError_t weft_cuda_launch_sparse(const weft_cuda_sparse_kernel *kernel,
                                    const weft_cuda_sparse_job *job, unsigned blocks,
                                    cudaStream_t stream) {
  void *arguments[] = {const_cast<weft_cuda_sparse_job *>(job)};
  return cudaLaunchKernel(kernel->entry, dim3(blocks), dim3(WEFT_SPARSE_THREADS), arguments,
                          WEFT_SPARSE_SHARED_BYTES, stream);
}
