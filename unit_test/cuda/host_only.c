/* A kernel as it is in a target that weft_add_kernels() was not called for. */
#undef WEFT_CUDA_UNIT
#include <weft/kernel.h>

WEFT_FOR(stay_at_home, int, a, i) {}

weft_status launch_host_only_kernel(weft_space *space) {
  return stay_at_home(space, weft_upto(1), 0);
}
