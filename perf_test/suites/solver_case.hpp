// A case of weft-solver-bench, and the operands that all its contestants share.
#ifndef WEFT_PERF_TEST_SUITES_SOLVER_CASE_HPP
#define WEFT_PERF_TEST_SUITES_SOLVER_CASE_HPP

#include <weft/weft.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "perf_test/suites/require.hpp"

// `r` is QR without Q. `eigh` and `svd` find the vectors too. Triangles are the lower ones.
enum class routine { lu, solve, inverse, cholesky, qr, r, eigh, svd, trsm };

struct solver_case {
  explicit solver_case(const std::string &text);

  std::string name;
  routine of = routine::lu;
  weft_dtype dtype = WEFT_F64;
  int n = 0, columns = 1, count = 0;
  bool is_gpu = false;
};

// Dense column-major batches. A contestant reads `a` and `b`, and may overwrite them.
struct solver_operands {
  explicit solver_operands(const solver_case &of);
  solver_operands(const solver_operands &) = delete;
  solver_operands &operator=(const solver_operands &) = delete;

  // The memory lasts as long as these operands. A vector has 0 columns, and one number 0 rows too.
  weft_view allocate(weft_dtype dtype, int64_t rows, int64_t columns) const;
  void restore() const;
  std::vector<double> moduli(const weft_view &result) const;
  double flops() const;

  solver_case shape;
  std::shared_ptr<weft_space> owner;
  weft_space *space = nullptr;
  mutable std::vector<std::shared_ptr<weft_view>> allocations;
  weft_view first_a{}, first_b{};
  weft_view a{}, b{}, x{}, left{}, right{}, values{}, pivots{}, info{};
};

// `result` is what is checked: the factors, the solution, Q, R, or the values.
struct solver_run {
  std::function<void()> run;
  weft_view result;
};

// Returns each way that the contestant has of running the case.
using solver_contestant = std::vector<solver_run>(const solver_operands &in);
solver_contestant solver_by_mkl, solver_by_hand, solver_by_nvidia;
inline void *solver_mkl;

// Each order is compiled on its own, and enters itself here.
constexpr int largest_eigen_order = 64;
inline solver_contestant *solver_by_eigen[largest_eigen_order + 1];

#endif
