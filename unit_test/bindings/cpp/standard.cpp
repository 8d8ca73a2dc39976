// <weft/weft.hpp> with pointers, the standard containers and mdspan.
#include <weft/kernel/half.h>

#include <array>
#include <complex>

#include "bindings/cpp/checks.hpp"

#ifdef HAS_CUDA_MDSPAN  // CUDA's library has the standard's mdspan for C++17.
#include <cuda/std/mdspan>
#endif

static void a_view_has_its_containers_type_and_shape() {
  std::vector<float> floats(24);
  std::vector<std::array<std::complex<double>, 3>> none;
  short grid[2][5] = {};
  weft_bf16 narrow{};
  EXPECT(has_layout(weft::view(floats), WEFT_F32, {24}, {1}));
  EXPECT(has_layout(weft::view(none), WEFT_CF64, {0, 3}, {3, 1}));
  EXPECT(has_layout(weft::view(grid), WEFT_I16, {2, 5}, {5, 1}));
  EXPECT(has_layout(weft::view(narrow), WEFT_BF16, {}, {}));
  EXPECT(
      has_layout(weft::view(floats, {floats.size() / 12, 3, 4}), WEFT_F32, {2, 3, 4}, {12, 4, 1}));
  EXPECT(has_layout(weft::view(floats, {2, 3, 4}, WEFT_COLUMN_MAJOR), WEFT_F32, {2, 3, 4},
                    {12, 1, 3}));
  EXPECT(has_layout(weft::view(floats.data(), {2, 3, 4}, WEFT_INTERLEAVED), WEFT_F32, {2, 3, 4},
                    {1, 2, 6}));
  EXPECT(has_layout(weft::view(grid[1], {5}, WEFT_COLUMN_MAJOR), WEFT_I16, {5}, {1}));
  EXPECT(has_layout(weft::strided_view(&floats[9], {2, 2}, {-8, 3}), WEFT_F32, {2, 2}, {-8, 3}));
  EXPECT(weft::view(floats.data(), {24}, WEFT_ROW_MAJOR, WEFT_DEVICE).memory == WEFT_DEVICE);
}

static void a_wrong_type_size_or_constness_is_refused() {
  const weft::space space;
  const std::vector<double> fixed{1, 2};
  std::vector<double> doubles{3, 4};
  std::vector<float> floats(2);
  std::vector<std::vector<double>> ragged(2, doubles);
  EXPECT_REFUSED("f32", weft::axpy(space, 1, floats, doubles));
  EXPECT_REFUSED("weft_read_only", weft::copy(space, doubles, fixed));
  EXPECT_REFUSED("weft_read_only", weft::scal(space, 2, weft::view(fixed.data(), {2})));
  EXPECT_REFUSED("2 elements into 4", weft::scal(space, 2, weft::view(doubles, {2, 2})));
  EXPECT_REFUSED("2 elements into 4", double four[2] = {};
                 weft::scal(space, 2, weft::view(four, {4})));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 9, std::vector<double>(doubles)));
  EXPECT_REFUSED("weft_read_only", weft::dot(space, fixed, fixed, 0.0));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 9, weft::array<float>(space, {2})));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 9, weft::view(fixed, {1, 2})));
  EXPECT_REFUSED("fixed size", weft::view(ragged));
  EXPECT_REFUSED("a stride for each", weft::strided_view(doubles.data(), {2}, {1, 1}));
  EXPECT_REFUSED("abacus", weft::space("isa=abacus"));
  EXPECT(fixed[0] == 1 && doubles[0] == 3);
}

static void calls_take_containers_and_numbers() {
  const weft::space space(weft::space("serial"), "precision=full");
  const double a[2][2] = {{0, 2}, {-3, 0}};
  std::array<double, 2> x{}, y{};
  int info = -1;
  weft::solve(space, a, std::array<double, 2>{2, -6}, x, info);
  EXPECT(x[0] == 2 && x[1] == 1 && info == 0);
  weft::swap(space, x, y);
  const weft::event swapped(space);
  weft::event_wait(space, swapped);
  EXPECT(swapped.is_done());
  const weft::sparsity one_block(space, std::vector<int>{0, 1}, weft_none(), std::vector<long>{0});
  weft::spmv(space, one_block, 0.5, weft::view(a[0], {1, 1, 2}), y, 0, weft::view(x.data(), {1}));
  EXPECT(x[0] == 1);
  std::complex<float> z[] = {{1, 2}}, dot;
  weft::scal(space, std::complex<double>(0, 1), z);
  weft::dotc(space, z, z, dot);
  EXPECT(z[0] == std::complex<float>(-2, 1) && dot == 5.F);
}

static void a_plan_and_an_array_outlive_their_space() {
  auto space = std::make_unique<weft::space>("host");
  weft::array<double> c(*space, {3, 2, 2}, WEFT_ROW_MAJOR, "C");
  const double a[2][2] = {{1, 2}, {3, 4}}, wide[2][3] = {};
  const weft::gemm_plan plan(*space, a, a, c);
  space.reset();
  plan(2, a, a, 1, c);
  EXPECT(c.data()[11] == 44);
  EXPECT_REFUSED("weft_read_only", plan(1, a, a, 0, std::as_const(c)));
  EXPECT_REFUSED("b is", plan(1, a, wide, 0, c));
  const weft_view whole = c;
  {
    const weft::array<double> moved(std::move(c));
    EXPECT(std::string(weft_view_label(moved)) == "C");
  }
  EXPECT(!weft_view_label(whole));
}

static void an_mdspan_keeps_its_strides_and_constness() {
#ifdef HAS_CUDA_MDSPAN
  namespace md = cuda::std;
  using extents = md::extents<int, 2, md::dynamic_extent>;
  double x[12] = {};
  const md::layout_stride::mapping<extents> spaced(extents(3), md::array<int, 2>{1, 4});
  const md::mdspan<double, extents, md::layout_left> columns(x, 3);
  EXPECT(has_layout(weft::view(md::mdspan(x, 2, 2, 3)), WEFT_F64, {2, 2, 3}, {6, 3, 1}));
  EXPECT(has_layout(weft::view(columns), WEFT_F64, {2, 3}, {1, 2}));
  EXPECT(has_layout(weft::view(md::mdspan<double, md::extents<int>>(x)), WEFT_F64, {}, {}));
  const weft::space space;
  weft::fill(space, 1, md::mdspan(x + 1, spaced));
  EXPECT(x[0] == 0 && x[10] == 1 && std::count(x, x + 12, 1) == 6);
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 2, md::mdspan<const double, extents>(x, 3)));
#endif
}

int main() {
  return run({a_view_has_its_containers_type_and_shape, a_wrong_type_size_or_constness_is_refused,
              calls_take_containers_and_numbers, a_plan_and_an_array_outlive_their_space,
              an_mdspan_keeps_its_strides_and_constness});
}
