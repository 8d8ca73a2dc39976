#include "blas/own_kernels.h"

#define FOR_HOST(name) name##_for_host,

weft_kernel weft_own_kernel(const char *operation, const weft_space *space, weft_own which,
                            double cycles) {
  static const weft_kernel *(*const all[])(void) = {WEFT_OWN_KERNELS(FOR_HOST)};
  weft_kernel kernel = *all[which]();
  kernel.name = operation;
  kernel.cycles = cycles;
  if (space->backend->own_kernels) kernel.device = space->backend->own_kernels[which];
  return kernel;
}
