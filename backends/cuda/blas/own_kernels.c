#include "backends/cuda/blas/own_kernels.h"

#include "backends/cuda/blas/sizes.h"

bool weft_cuda_has_pieces(const weft_loops *loops, const weft_slot *slot, int first_loop,
                          int64_t offset) {
  uintptr_t bits = (uintptr_t)slot->data + (uintptr_t)offset;
  for (int d = first_loop; d < loops->rank; d++) bits |= (uintptr_t)slot->steps[d];
  return slot->access != WEFT_GIVEN && !slot->conjugated && bits % WEFT_PIECE == 0;
}

static weft_kernel described(const char *operation, weft_pattern pattern, weft_device_entry entry,
                             int argument_size) {
  static const weft_view_use no_views[] = {WEFT_LAST_VIEW};
  return (weft_kernel){.abi = WEFT_KERNEL_ABI,
                       .pattern = pattern,
                       .name = operation,
                       .argument_size = argument_size,
                       .rank = 1,
                       .views = no_views,
                       .device = entry};
}

weft_status weft_cuda_run_own_loop(const char *operation, weft_space *space,
                                   weft_device_entry entry, const void *arguments,
                                   int argument_size, int rank, const weft_range *ranges) {
  weft_kernel kernel = described(operation, WEFT_PATTERN_FOR, entry, argument_size);
  kernel.rank = rank;
  return weft_launch_loop(space, &kernel, arguments, ranges);
}

weft_status weft_cuda_run_own_teams(const char *operation, weft_space *space,
                                    weft_device_entry entry, const void *arguments,
                                    int argument_size, weft_league league) {
  weft_kernel kernel = described(operation, WEFT_PATTERN_TEAM, entry, argument_size);
  kernel.team_size = (int32_t)league.team_size;
  return weft_launch_teams(space, &kernel, arguments, &league);
}
