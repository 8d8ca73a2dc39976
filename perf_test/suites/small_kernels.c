#include "perf_test/suites/small_kernels.h"

/* x holds D, the factors and u. */
static elements elements_of(const kernel_operands *a, int64_t *count) {
  *count = element_count(a);
  const double *factors = a->x + ELEMENTS_START;
  return (elements){a->x, factors, factors + 6 * *count * a->width * a->width * a->width, a->y};
}

weft_status by_weft_stiffness(weft_space *space, const kernel_operands *a) {
  int64_t count = 0;
  const elements all = elements_of(a, &count);
  return stiffness(space, (int)a->width - 1, count, all);
}

weft_status by_weft_stiffness_by_gemm(weft_space *space, const kernel_operands *a) {
  int64_t count = 0;
  const any_order all = {elements_of(a, &count), a->width};
  return stiffness_of_any_order(
      space, weft_teams(count, WEFT_AUTO_TEAM_SIZE, STIFFNESS_BYTES(a->width)), all);
}

weft_status by_weft_products(weft_space *space, const kernel_operands *a) {
  return products(space, weft_upto(a->count / (2 * a->width * a->width)), *a);
}

weft_status by_weft_constant_products(weft_space *space, const kernel_operands *a) {
  return (a->width == 5 ? products_of_5 : products_of_8)(
      space, weft_upto(a->count / (2 * a->width * a->width)), *a);
}

weft_status by_weft_links_by_gemm(weft_space *space, const kernel_operands *a) {
  return links_by_gemm(space, weft_upto(a->count / 36), *a);
}

weft_status by_weft_links_by_mul(weft_space *space, const kernel_operands *a) {
  return links_by_mul(space, weft_upto(a->count / 36), *a);
}

weft_status by_weft_links_by_mul_plain(weft_space *space, const kernel_operands *a) {
  return links_by_mul_plain(space, weft_upto(a->count / 36), *a);
}

weft_status by_weft_links_by_mul_add(weft_space *space, const kernel_operands *a) {
  return links_by_mul_add(space, weft_upto(a->count / 36), *a);
}

/* The library's own calls. */

weft_status by_weft_link_vectors(weft_space *space, const kernel_operands *a) {
  const int64_t count = a->count / 24;
  return weft_gemv(space, weft_real(1),
                   weft_batch(a->x, WEFT_CF64, WEFT_HOST, WEFT_ROW_MAJOR, count, 3, 3),
                   weft_matrix(a->x + 18 * count, WEFT_CF64, WEFT_HOST, WEFT_ROW_MAJOR, count, 3),
                   weft_real(0), weft_matrix(a->y, WEFT_CF64, WEFT_HOST, WEFT_ROW_MAJOR, count, 3));
}

static weft_view interleaved(const double *data, const kernel_operands *a) {
  return weft_matrix(data, WEFT_F64, WEFT_HOST, WEFT_COLUMN_MAJOR, a->width, a->count / a->width);
}

weft_status by_weft_interleaved_dots(weft_space *space, const kernel_operands *a) {
  return weft_dot(space, interleaved(a->x, a), interleaved(a->y, a),
                  weft_vector(a->out, WEFT_F64, WEFT_HOST, a->width));
}

weft_status by_weft_interleaved_axpys(weft_space *space, const kernel_operands *a) {
  const weft_view alphas = weft_vector(interleaved_alphas, WEFT_F64, WEFT_HOST, a->width);
  return weft_axpy(space, weft_scalar_each(&alphas), interleaved(a->x, a), interleaved(a->y, a));
}
