/* Why a launch is refused, or a team abandoned. */
#include "core/launch/launch.h"

weft_status weft_refuse_launch(const weft_space *space, const weft_kernel *kernel) {
  WEFT_REQUIRE_POINTER(kernel->name, space);
  if (kernel->abi > WEFT_KERNEL_ABI) {
    return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, kernel->name,
                     "the kernel was compiled with the headers of a later Weft; update libweft");
  }
  return WEFT_FAIL(WEFT_ERROR_UNSUPPORTED, kernel->name,
                   "the kernel was not compiled for CUDA; give its header to weft_add_kernels() "
                   "where nvcc is installed, or use a host space");
}

weft_status weft_refuse_range(const weft_kernel *kernel, weft_range range) {
  return WEFT_REFUSE(kernel->name, "a range is from %" PRId64 " to %" PRId64 "; %s", range.begin,
                     range.end,
                     range.end < range.begin ? "it must not end before it begins"
                                             : "it must lie between -2^60 and 2^60");
}

weft_status weft_check_kernel_view(const weft_space *space, const weft_kernel *kernel,
                                   const char *name, const weft_view *v, unsigned memories) {
  weft_span span;
  WEFT_TRY(weft_check_shape(kernel->name, name, v, &span));
  WEFT_TRY(weft_check_reach(kernel->name, name, space, v, span, memories));
  if (v->conjugated && dtype_is_complex(v->dtype)) {
    return WEFT_REFUSE(kernel->name,
                       "%s is conjugated, but a kernel sees elements as they are stored; pass the "
                       "plain view",
                       name);
  }
  return WEFT_OK;
}

weft_status weft_check_declared_views(const weft_space *space, const weft_kernel *kernel,
                                      const void *arguments) {
  for (const weft_view_use *use = kernel->views; use->name; use++) {
    const weft_view *v = (const weft_view *)((const char *)arguments + use->offset);
    WEFT_TRY(weft_check_kernel_view(space, kernel, use->name, v, space->backend->computable));
    if ((int)v->dtype != use->dtype || v->rank != use->rank) {
      return WEFT_REFUSE(kernel->name, "%s is %s of rank %d, but the kernel declares %s of rank %d",
                         use->name, weft_dtype_name(v->dtype), v->rank,
                         weft_dtype_name((weft_dtype)use->dtype), use->rank);
    }
  }
  return WEFT_OK;
}

weft_status weft_report_team_fault(const char *kernel_name, weft_team_fault fault, int line) {
  static const char *const reasons[] = {
      [0] = "a fault that this version of Weft does not know",
      [WEFT_TEAM_FAULT_UNREACHED] =
          "some members never reach a barrier or collective call that others wait at; take it out "
          "of the branch, and let no member return before it",
      [WEFT_TEAM_FAULT_MISMATCH] =
          "members wait at different barriers or collective calls; all must reach the same one",
      [WEFT_TEAM_FAULT_AUTOMATIC_SIZE] =
          "a shuffle, vote or match in a team of automatic size; declare the size with "
          "WEFT_TEAM_OF, or give one at the launch",
      [WEFT_TEAM_FAULT_SCRATCH] =
          "weft_scratch asked for a negative count, or more scratch than the launch gave; add up "
          "WEFT_SCRATCH_BYTES for all the requests",
      [WEFT_TEAM_FAULT_WIDTH] = "a shuffle's width is not a power of two from 1 to 32",
      [WEFT_TEAM_FAULT_LANES] = "a member made a warp call with lanes that leave out its own",
      [WEFT_TEAM_FAULT_ROOT] = "a broadcast's root is not one of the members",
      [WEFT_TEAM_FAULT_NESTING] =
          "a team's or warp's loop or call is inside another's; only WEFT_EACH_WARP may hold one, "
          "and only a warp's",
      [WEFT_TEAM_FAULT_STACK] =
          "a member overran its stack; raise team_stack (WEFT_TEAM_STACK), or use scratch"};
  weft_set_error(kernel_name, "the kernel was abandoned");
  if (line > 0) weft_append_error(" at line %d", line);
  weft_append_error(": %s", reasons[(int)fault < WEFT_COUNT_OF(reasons) ? fault : 0]);
  return WEFT_ERROR_DEVICE;
}
