// The triangular solve that a user would write, with constant sizes.
#include "perf_test/suites/solver_case.hpp"

namespace {

template <class Real, int N, int K>
void substitute(const Real *__restrict a, Real *__restrict b, int count) {
  for (; count > 0; count--, a += N * N) {
    for (int j = 0; j < K; j++, b += N) {
      for (int i = 0; i < N; i++) {
        Real x = b[i];
        for (int k = 0; k < i; k++) x -= a[i + k * N] * b[k];
        b[i] = x / a[i + i * N];
      }
    }
  }
}

template <class Real, int N, int... K>
void enter(const solver_operands &in, std::vector<solver_run> &ways) {
  void (*found)(const Real *, Real *, int) = nullptr;
  ((found = in.shape.n == N && in.shape.columns == K ? substitute<Real, N, K> : found), ...);
  if (!found) return;
  ways.push_back({[&in, found] {
                    found(static_cast<Real *>(in.a.data), static_cast<Real *>(in.b.data),
                          in.shape.count);
                  },
                  in.b});
}

template <class Real>
std::vector<solver_run> ways_of(const solver_operands &in) {
  std::vector<solver_run> ways;
  enter<Real, 5, 1, 2, 4>(in, ways), enter<Real, 8, 1, 2, 4>(in, ways),
      enter<Real, 11, 1, 2, 4>(in, ways);
  return ways;
}

}  // namespace

std::vector<solver_run> solver_by_hand(const solver_operands &in) {
  if (in.shape.of != routine::trsm) return {};
  return in.shape.dtype == WEFT_F32 ? ways_of<float>(in) : ways_of<double>(in);
}
