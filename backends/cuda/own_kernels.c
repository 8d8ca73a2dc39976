/* The device entries of the kernels in blas/kernels/, which this back end has nvcc compile. */
#include "blas/own_kernels.h"

#include <weft/kernel.h>

#include "backends/cuda/queue.h"

WEFT_OWN_KERNELS(WEFT_DECLARE_DEVICE_ENTRY)

#define ENTRY(name) WEFT_DEVICE_ENTRY(name),
const weft_device_entry weft_cuda_own_kernels[] = {WEFT_OWN_KERNELS(ENTRY)};
