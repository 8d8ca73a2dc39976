/* The products that users' kernels call through weft_host_multiply(). No space is at hand there, so
   they use the instruction set of the host space that was opened last. Every set gives the same
   bits. */
#ifndef WEFT_BACKENDS_HOST_DIRECT_IN_KERNEL_H
#define WEFT_BACKENDS_HOST_DIRECT_IN_KERNEL_H

#include "backends/host/isa/isa.h"

void weft_set_in_kernel_isa(const weft_isa_kernels *isa);

#endif
