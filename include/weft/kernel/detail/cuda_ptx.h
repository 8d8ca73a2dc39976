/* All that the kernel language needs of a GPU beyond CUDA's intrinsics. Not for programs. */
#ifndef WEFT_KERNEL_DETAIL_CUDA_PTX_H
#define WEFT_KERNEL_DETAIL_CUDA_PTX_H

#define WEFT_DEVICE_UNROLL(times) WEFT_PRAGMA(unroll times)

namespace weft {

WEFT_FN char *dynamic_shared() {
  extern __shared__ __align__(WEFT_SCRATCH_ALIGNMENT) char weft_dynamic_shared[];
  return weft_dynamic_shared;
}

/* Unlike a trap, exiting leaves the CUDA context usable. Barriers do not wait for a thread that has
   exited. */
WEFT_FN void exit_thread() {
  asm volatile("exit;" ::: "memory");
  __builtin_unreachable();
}

}  // namespace weft

#endif
