#include "blas/own_kernels.h"

#include "blas/operands/loops.h"

#define FOR_HOST(name) name##_for_host,

weft_kernel weft_own_kernel(const char *operation, const weft_space *space, weft_own which,
                            double cycles) {
  static const weft_kernel *(*const all[])(void) = {WEFT_OWN_KERNELS(FOR_HOST)};
  weft_kernel kernel = *all[which]();
  kernel.name = operation;
  kernel.cycles = cycles;
  if (space->backend->own_kernels) {
    kernel.device = space->backend->own_kernels[which];
    if (kernel.team_size) kernel.team_size = WEFT_DEVICE_TEAM;
  }
  return kernel;
}

bool weft_use_vector_version(const weft_space *space, weft_own which, const void *arguments,
                             weft_kernel *kernel) {
  if (!space->backend->vector_version) return false;
  const weft_host_entry entry = space->backend->vector_version(space, (int)which, arguments);
  for (int v = 0; entry && v < WEFT_HOST_VARIANTS; v++) kernel->host[v] = entry;
  return entry != NULL;
}
