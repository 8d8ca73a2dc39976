// Eigen's solvers with a fixed size. This file is compiled once for each ORDER.
#include <Eigen/Dense>

#include "perf_test/suites/solver_case.hpp"

namespace {

template <class Real, int N>
struct fixed {
  using matrix = Eigen::Matrix<Real, N, N>;
  using vector = Eigen::Matrix<Real, N, 1>;

  template <class Type>
  static Eigen::Map<Type> at(const weft_view &v, int64_t i) {
    return Eigen::Map<Type>(static_cast<Real *>(v.data) + i * Type::SizeAtCompileTime);
  }

  template <class Step>
  static std::vector<solver_run> each(const solver_operands &in, const weft_view &result,
                                      Step step) {
    return {{[&in, step] {
               for (int64_t i = 0; i < in.shape.count; i++) step(in, at<matrix>(in.a, i), i);
             },
             result}};
  }

  // inverse() is by cofactors up to 4 x 4, which is not backward stable, so LU stands in for it.
  static std::vector<solver_run> ways_of(const solver_operands &all) {
    using all_of = const solver_operands &;
    using map = Eigen::Map<matrix>;
    switch (all.shape.columns == 1 ? all.shape.of : routine::trsm) {
      case routine::lu:
        return each(all, all.a, [](all_of in, map a, int64_t i) {
          const Eigen::PartialPivLU<matrix> lu(a);
          a = lu.matrixLU();
          Eigen::Map<Eigen::Matrix<int, N, 1>>(static_cast<int *>(in.pivots.data) + i * N) =
              lu.permutationP().indices();
        });
      case routine::solve:
        return each(all, all.x, [](all_of in, map a, int64_t i) {
          at<vector>(in.x, i) = Eigen::PartialPivLU<matrix>(a).solve(at<vector>(in.b, i));
        });
      case routine::inverse:
        return each(all, all.left, [](all_of in, map a, int64_t i) {
          at<matrix>(in.left, i) = Eigen::PartialPivLU<matrix>(a).inverse();
        });
      case routine::cholesky:
        return each(all, all.a, [](all_of /*in*/, map a, int64_t /*i*/) {
          const Eigen::LLT<Eigen::Ref<matrix>> in_place(a);
        });
      case routine::qr:
        return each(all, all.left, [](all_of in, map a, int64_t i) {
          const Eigen::HouseholderQR<matrix> qr(a);
          at<matrix>(in.left, i) = qr.householderQ(), at<matrix>(in.right, i) = qr.matrixQR();
        });
      case routine::r:
        return each(all, all.a, [](all_of /*in*/, map a, int64_t /*i*/) {
          a = Eigen::HouseholderQR<matrix>(a).matrixQR();
        });
      case routine::eigh:
        return each(all, all.values, [](all_of in, map a, int64_t i) {
          const Eigen::SelfAdjointEigenSolver<matrix> found(a);
          at<vector>(in.values, i) = found.eigenvalues(),
                                at<matrix>(in.left, i) = found.eigenvectors();
        });
      case routine::svd:
        return each(all, all.values, [](all_of in, map a, int64_t i) {
          const Eigen::JacobiSVD<matrix, Eigen::NoQRPreconditioner> found(
              a, Eigen::ComputeFullU | Eigen::ComputeFullV);
          at<vector>(in.values, i) = found.singularValues();
          at<matrix>(in.left, i) = found.matrixU(), at<matrix>(in.right, i) = found.matrixV();
        });
      default:
        return {};
    }
  }
};

// An ORDER of 0 only shows that the file compiles, and saves a minute.
template <int N>
std::vector<solver_run> by_eigen(const solver_operands &in) {
  if constexpr (N > 0)
    return in.shape.dtype == WEFT_F32 ? fixed<float, N>::ways_of(in)
                                      : fixed<double, N>::ways_of(in);
  return {};
}

static_assert(ORDER <= largest_eigen_order);
const bool is_entered = (solver_by_eigen[ORDER] = by_eigen<ORDER>) != nullptr;

}  // namespace
