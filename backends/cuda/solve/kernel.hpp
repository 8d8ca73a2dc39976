// The solvers' kernel, in which the threads that share a matrix are part of a warp.
#ifndef WEFT_BACKENDS_CUDA_SOLVE_KERNEL_HPP
#define WEFT_BACKENDS_CUDA_SOLVE_KERNEL_HPP

#include <weft/kernel.h>
#include <weft/kernel/detail/solvers/lanes.h>
#include <weft/kernel/detail/solvers/one_lane.h>

#include <type_traits>

#include "backends/cuda/solve/moves.hpp"

namespace weft {

WEFT_FN uint32_t own_lanes() {
  return ~0U >> (WEFT_WARP_SIZE - blockDim.x) << threadIdx.y * blockDim.x % WEFT_WARP_SIZE;
}

WEFT_FN void sync_members() {
  if (blockDim.x > 1) __syncwarp(own_lanes());
}

template <class Whole>
WEFT_FN void agree(Whole *size, Whole *place) {
  for (uint32_t distance = blockDim.x / 2; distance > 0; distance /= 2) {
    const Whole other = shuffle<WEFT_SHUFFLE_XOR>(own_lanes(), *size, distance);
    const auto other_place =
        shuffle<WEFT_SHUFFLE_XOR>(own_lanes(), static_cast<int32_t>(*place), distance);
    if (other > *size || (other == *size && other_place < *place))
      *size = other, *place = other_place;
  }
  sync_members();
}

#define PIVOT WHOLE
#define SIZE int32_t
#define STEP int32_t
#define ROUTINE WEFT_SIDE_FN
#define RARE WEFT_SIDE_FN
#define ALONG(m) 1
#define MEMBER static_cast<int32_t>(threadIdx.x)
#define MEMBERS static_cast<int32_t>(blockDim.x)
#define SYNC() sync_members()
#define TILE_ROWS 1
#define TILE_PIECES 1
#define BLOCK 4
#define SWEPT_ROWS 0
#define HAS_TEAM

#ifdef __CUDACC__  // A thread's share is short, and unrolling it would take a division.
#undef EACH
#define EACH(i, begin, end) \
  _Pragma("unroll 1") for (SIZE i = (begin) + MEMBER; i < (end); i += MEMBERS)
#endif

template <class Number>
struct solvers;

#define WEFT_SOLVERS_USE shared
#define TEMPLATE "backends/cuda/solve/one_type.inc"
#include <weft/kernel/detail/solvers/four_types.inc>

template <class Number, bool Reflects>
static __global__ void __launch_bounds__(WEFT_SOLVER_THREADS, 1)
    solver_kernel(const __grid_constant__ weft_cuda_solver_job job) {
  using Real = typename solvers<Number>::real;
  using Word = std::conditional_t<sizeof(Real) == 4, uint32_t, uint64_t>;
  Word *const rooms =
      job.workspace ? static_cast<Word *>(job.workspace) + job.room_step * job.matrices * blockIdx.x
                    : reinterpret_cast<Word *>(dynamic_shared());
  for (int64_t first = int64_t{job.matrices} * blockIdx.x; first < job.of.count;
       first += int64_t{job.matrices} * gridDim.x) {
    const int64_t left = job.of.count - first;
    const int count = left < job.matrices ? static_cast<int>(left) : job.matrices;
    for (int i = 0; i < job.of.transfer_count; i++) {
      if (job.of.transfers[i].is_read) move<false>(job, job.of.transfers[i], first, count, rooms);
    }
    __syncthreads();
    if (static_cast<int>(threadIdx.y) < count) {
      Real *const room = reinterpret_cast<Real *>(rooms + job.room_step * threadIdx.y);
      const bool is_bad = solvers<Number>::template run<Reflects>(&job.of.problem, room);
      if (is_bad && job.of.reports && threadIdx.x == 0)
        atomicMax(job.report, job.mark - static_cast<unsigned long long>(first + threadIdx.y));
    }
    __syncthreads();
    for (int i = 0; i < job.of.transfer_count; i++) {
      if (job.of.transfers[i].is_written) move<true>(job, job.of.transfers[i], first, count, rooms);
    }
    __syncthreads();
  }
}

template <bool Reflects>
static cudaError_t launch_solver(const weft_cuda_solver_job *job, unsigned blocks,
                                 size_t shared_bytes, cudaStream_t stream) {
  const weft_dtype dtype = job->of.dtype;
  const auto kernel = dtype == WEFT_F32    ? solver_kernel<float, Reflects>
                      : dtype == WEFT_F64  ? solver_kernel<double, Reflects>
                      : dtype == WEFT_CF32 ? solver_kernel<weft_cf32, Reflects>
                                           : solver_kernel<weft_cf64, Reflects>;
  void *arguments[] = {const_cast<weft_cuda_solver_job *>(job)};
  return cudaLaunchKernel(kernel, dim3(blocks), dim3(job->members, job->matrices), arguments,
                          shared_bytes, stream);
}

}  // namespace weft

#endif
