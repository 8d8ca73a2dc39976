/* Found before the header of this name in include/. */
#ifndef WEFT_KERNEL_CUDA_PTX_H
#define WEFT_KERNEL_CUDA_PTX_H

#define WEFT_DEVICE_UNROLL(times)

namespace weft {
using simulator::dynamic_shared;
using simulator::exit_thread;
}  // namespace weft

#endif
