// The routines of levels 1 and 2 and trsm, as one call of Weft's and as a loop over a peer's.
#ifndef WEFT_PERF_TEST_SUITES_BLAS_ROUTINES_HPP
#define WEFT_PERF_TEST_SUITES_BLAS_ROUTINES_HPP

#include <weft/weft.h>

#include <functional>
#include <string>
#include <vector>
#include "perf_test/suites/dtypes.hpp"

// A batch of dense vectors of n, and column-major matrices of n x n. trsm's B is y, and gemm
// adds a multiple of A A to y.
struct blas_operands {
  weft_dtype dtype;
  int n;
  int64_t count;
  char *a, *x, *y, *out;
};

struct blas_routine {
  std::string name;
  int vectors, matrices;  // that one problem touches
};

std::vector<blas_routine> blas_routines();

std::function<void()> call_of_weft(weft_space *space, const std::string &routine,
                                   const blas_operands &o);

// Empty if the library lacks the routine.
std::function<void()> loop_over(void *library, const std::string &routine, const blas_operands &o);

#endif
