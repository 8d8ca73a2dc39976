#include "perf_test/suites/gemm_by_weft.hpp"

#include <cstdio>

namespace {

weft_gemm_group group_of(const gemm_case &shape, const gemm_operands &data) {
  return {shape.count,
          weft_select(data.a, 0, 0),
          weft_select(data.b, 0, 0),
          weft_select(data.c, 0, 0),
          {}};
}

}  // namespace

space_handle open_space(const std::string &settings) {
  weft_space *space = nullptr;
  require(weft_space_create(settings.c_str(), &space));
  return {space, weft_space_destroy};
}

bool lacks_gpu() {
  weft_space *space = nullptr;
  const bool lacks = weft_space_create("cuda", &space) == WEFT_ERROR_UNSUPPORTED;
  if (lacks) std::printf("skipped: %s\n", weft_last_error());
  weft_space_destroy(space);
  return lacks;
}

product product_by_weft(weft_space *space, const gemm_case &shape, const gemm_operands &data) {
  const weft_scalar beta = weft_real(shape.beta);
  if (!shape.pointers) {
    return [=, &data] { require(weft_gemm(space, weft_real(1), data.a, data.b, beta, data.c)); };
  }
  return [=, group = group_of(shape, data), a = pointers_to(data.a), b = pointers_to(data.b),
          c = pointers_to(data.c)] {
    require(weft_gemm_pointers(space, &group, weft_real(1), a.data(), b.data(), beta, c.data()));
  };
}

weft_status describe_product(weft_space *space, const gemm_case &shape, const gemm_operands &data,
                             weft_gemm_info *info) {
  const weft_gemm_group group = group_of(shape, data);
  weft_gemm_plan *plan = nullptr;
  weft_status status = shape.pointers ? weft_gemm_plan_create_grouped(space, 1, &group, &plan)
                                      : weft_gemm_plan_create(space, data.a, data.b, data.c, &plan);
  if (status == WEFT_OK) status = weft_gemm_plan_info(plan, 0, info);
  weft_gemm_plan_destroy(plan);
  return status;
}

product copy_of_as_many_bytes(const gemm_case &shape, const gemm_operands &data) {
  const int64_t bytes = shape.bytes_moved() / 2;
  return [&data, bytes, from = data.scratch(bytes), to = data.scratch(bytes)] {
    require(weft_deep_copy(data.space(), weft_vector(to.get(), WEFT_U8, WEFT_DEVICE, bytes),
                           weft_vector(from.get(), WEFT_U8, WEFT_DEVICE, bytes)));
  };
}
