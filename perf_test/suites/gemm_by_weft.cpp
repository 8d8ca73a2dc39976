#include "perf_test/suites/gemm_by_weft.hpp"

namespace {

constexpr int runs_to_settle = 13;  // which end a GPU plan's race

weft_gemm_group group_of(const gemm_case &shape, const gemm_operands &data) {
  return {shape.count,
          weft_select(data.a, 0, 0),
          weft_select(data.b, 0, 0),
          weft_select(data.c, 0, 0),
          {}};
}

weft_status make_plan(weft_space *space, const gemm_case &shape, const gemm_operands &data,
                      weft_gemm_plan **plan) {
  const weft_gemm_group group = group_of(shape, data);
  return shape.pointers ? weft_gemm_plan_create_grouped(space, 1, &group, plan)
                        : weft_gemm_plan_create(space, data.a, data.b, data.c, plan);
}

std::shared_ptr<void> array_for(const gemm_case &shape, const gemm_operands &data,
                                const weft_view &batch) {
  if (shape.on_gpu && !shape.host_arrays) return data.pointers_on_device(batch);
  const auto pointers = std::make_shared<std::vector<void *>>(pointers_to(batch, shape.scattered));
  return {pointers, static_cast<void *>(pointers->data())};
}

product product_of(weft_space *space, const gemm_case &shape, const gemm_operands &data,
                   const std::shared_ptr<weft_gemm_plan> &plan) {
  const weft_scalar one = weft_real(1), beta = weft_real(shape.beta);
  if (!shape.pointers) {
    return [=, &data] {
      require(plan
                  ? weft_gemm_plan_run(plan.get(), one, data.a.data, data.b.data, beta, data.c.data)
                  : weft_gemm(space, one, data.a, data.b, beta, data.c));
    };
  }
  return [=, group = group_of(shape, data), x = array_for(shape, data, data.a),
          y = array_for(shape, data, data.b), z = array_for(shape, data, data.c)] {
    void *const *a = static_cast<void **>(x.get()), *const *b = static_cast<void **>(y.get()),
                *const *c = static_cast<void **>(z.get());
    require(plan ? weft_gemm_plan_run_grouped(plan.get(), &one, a, b, &beta, c)
                 : weft_gemm_pointers(space, &group, one, a, b, beta, c));
  };
}

}  // namespace

space_handle open_space(const std::string &settings) {
  weft_space *space = nullptr;
  require(weft_space_create(settings.c_str(), &space));
  return {space, weft_space_destroy};
}

product product_by_weft(weft_space *space, const gemm_case &shape, const gemm_operands &data) {
  weft_gemm_plan *made = nullptr;
  if (shape.planned) require(make_plan(space, shape, data, &made));
  product multiply = product_of(space, shape, data, {made, weft_gemm_plan_destroy});
  for (int run = 0; shape.planned && shape.on_gpu && run < runs_to_settle; run++) {
    multiply();
    require(weft_fence(space));
  }
  return multiply;
}

weft_status describe_product(weft_space *space, const gemm_case &shape, const gemm_operands &data,
                             weft_gemm_info *info) {
  weft_gemm_plan *plan = nullptr;
  weft_status status = make_plan(space, shape, data, &plan);
  if (status == WEFT_OK) status = weft_gemm_plan_info(plan, 0, info);
  weft_gemm_plan_destroy(plan);
  return status;
}

product product_in_f32(const gemm_case &shape, const gemm_operands &data) {
  if (!dtype_is_half(shape.dtype)) return {};
  gemm_case wide = shape;
  wide.dtype = wide.b_dtype = wide.c_dtype = WEFT_F32;
  const auto own = std::make_shared<gemm_operands>(data.space(), wide);
  return [own, multiply = product_by_weft(data.space(), wide, *own)] { multiply(); };
}

product copy_of_as_many_bytes(const gemm_case &shape, const gemm_operands &data) {
  const int64_t bytes = shape.bytes_moved() / 2;
  return [&data, bytes, from = data.scratch(bytes), to = data.scratch(bytes)] {
    require(weft_deep_copy(data.space(), weft_vector(to.get(), WEFT_U8, WEFT_DEVICE, bytes),
                           weft_vector(from.get(), WEFT_U8, WEFT_DEVICE, bytes)));
  };
}
