#include "perf_test/suites/kernels.h"

weft_status by_weft_axpy(weft_space *space, const kernel_operands *a) {
  return axpy(space, weft_upto(a->count), *a);
}

weft_status by_weft_stencil(weft_space *space, const kernel_operands *a) {
  return stencil(space, weft_between(1, a->count / a->width - 1), weft_between(1, a->width - 1),
                 *a);
}

weft_status by_weft_view_stencil(weft_space *space, const kernel_operands *a) {
  const int64_t rows = a->count / a->width;
  const weft_memory memory = weft_space_memory(space);
  const grids g = {weft_matrix(a->x, WEFT_F64, memory, WEFT_ROW_MAJOR, rows, a->width),
                   weft_matrix(a->y, WEFT_F64, memory, WEFT_ROW_MAJOR, rows, a->width)};
  return view_stencil(space, weft_between(1, rows - 1), weft_between(1, a->width - 1), g);
}

weft_status by_weft_dot(weft_space *space, const kernel_operands *a) {
  return dot(space, weft_upto(a->count), *a, a->out);
}

weft_status by_weft_row_dots(weft_space *space, const kernel_operands *a) {
  return row_dots(space, weft_teams(a->count / a->width, WEFT_AUTO_TEAM_SIZE, 0), *a);
}

weft_status by_weft_largest(weft_space *space, const kernel_operands *a) {
  return largest(space, weft_upto(a->count), *a, a->out);
}

weft_status by_weft_running_sum(weft_space *space, const kernel_operands *a) {
  return running_sum(space, weft_upto(a->count), *a, NULL);
}

weft_status by_weft_nothing(weft_space *space, const kernel_operands *a) {
  return nothing(space, weft_upto(a->count), *a);
}

weft_status by_weft_warp_sum(weft_space *space, const kernel_operands *a) {
  return warp_sum(space, weft_teams(a->count / 32, 32, 0), *a);
}

weft_status by_weft_sum_f64(weft_space *space, const kernel_operands *a) {
  return sum_f64_into(space, weft_upto(a->count), *a,
                      weft_vector(a->out, WEFT_F64, weft_space_memory(space), 1));
}

weft_status by_weft_sum_f32(weft_space *space, const kernel_operands *a) {
  return sum_f32_into(space, weft_upto(a->count), *a,
                      weft_vector(a->out, WEFT_F32, weft_space_memory(space), 1));
}
