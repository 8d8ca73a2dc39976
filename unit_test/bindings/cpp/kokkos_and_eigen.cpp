// <weft/weft.hpp> with the real Kokkos and Eigen. with_kokkos.sh runs this under a Kokkos tool.
#include <Eigen/Core>
#include <Kokkos_Core.hpp>

#include "bindings/cpp/checks.hpp"

template <>
inline constexpr weft_dtype weft::dtype_of<Eigen::half> = WEFT_F16;

static void eigen_matrices_keep_their_strides_and_constness() {
  const weft::space space("kokkos_tools=0");
  Eigen::MatrixXd a(5, 4), c = Eigen::MatrixXd::Zero(4, 4);
  for (int e = 0; e < 20; e++) a.data()[e] = e % 7;
  const Eigen::Matrix<double, 3, 2, Eigen::RowMajor> b = a.topLeftCorner<3, 2>();
  weft::gemm(space, 1, a.block(1, 0, 3, 2).transpose(), b, 0, c.bottomRightCorner(2, 2));
  EXPECT(c.bottomRightCorner(2, 2) == a.block(1, 0, 3, 2).transpose().lazyProduct(b) &&
         c(1, 1) == 0);
  EXPECT(has_layout(weft::view(a.row(1)), WEFT_F64, {4}, {5}));
  EXPECT(has_layout(weft::view(a.diagonal()), WEFT_F64, {4}, {6}));
  EXPECT(has_layout(weft::view(Eigen::Array<Eigen::half, 2, 3>()), WEFT_F16, {2, 3}, {1, 2}));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 0, b));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 0, b.transpose()));
  EXPECT_REFUSED("weft_read_only",
                 weft::fill(space, 0, Eigen::Map<const Eigen::VectorXd>(a.data(), 3)));

  std::vector<Eigen::Matrix<std::complex<float>, 2, 3>> batch(7);
  std::vector<Eigen::MatrixXd> scattered(2, a);
  EXPECT(has_layout(weft::view(batch), WEFT_CF32, {7, 2, 3}, {6, 1, 2}));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 0, std::as_const(batch)));
  EXPECT_REFUSED("fixed size", weft::view(scattered));
  EXPECT_REFUSED("fixed size", weft::view(std::vector<Eigen::Matrix<double, -1, 1, 0, 4, 1>>(2)));
  EXPECT_REFUSED("contiguous", weft::view(a.row(0), {2, 2}));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 0, Eigen::MatrixXd(a)));
}

static void multiply_views(const weft::space &space) {
  const Kokkos::View<double *[2][2], Kokkos::LayoutLeft> a("a", 3);
  Kokkos::parallel_for("by_kokkos", 3, [=](int i) { a(i, 0, 1) = i, a(i, 1, 0) = 2; });
  const Kokkos::View<const double *[2][2], Kokkos::LayoutLeft> fixed = a;
  weft::array<double> c(space, {2, 2}, WEFT_ROW_MAJOR, "c");
  weft::gemm(space, 1, Kokkos::subview(fixed, 2, Kokkos::ALL, Kokkos::ALL),
             Eigen::Matrix2d{{1, 2}, {3, 4}}, 0, c);
  EXPECT(std::vector<double>(c.data(), c.data() + 4) == std::vector<double>{6, 8, 2, 4});
  EXPECT(has_layout(weft::view(a), WEFT_F64, {3, 2, 2}, {1, 3, 6}));
  EXPECT_REFUSED("weft_read_only", weft::fill(space, 0, fixed));
  Kokkos::complex<double> z[6];
  const Kokkos::View<Kokkos::complex<double> **, Kokkos::LayoutRight> rows(z, 2, 3);
  EXPECT(has_layout(weft::view(rows), WEFT_CF64, {2, 3}, {3, 1}));
}

// Weft works before Kokkos starts and after it ends, and one region and array span each moment.
static void kokkos_views_work_beside_a_tool() {
  const weft::space space("serial");
  auto early = std::make_unique<weft::array<float>>(space, weft::list{4});
  weft::check(weft_region_begin(space, "early"));
  Kokkos::initialize();
  weft::check(weft_region_end(space));
  early.reset();
  multiply_views(space);
  Kokkos::finalize();
  double late[] = {1};
  weft::scal(space, 2, late);
  EXPECT(late[0] == 2);
}

int main() {
  return run({eigen_matrices_keep_their_strides_and_constness, kokkos_views_work_beside_a_tool});
}
