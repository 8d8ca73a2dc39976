#include "perf_test/peers/contestant.hpp"

#if WEFT_HAS_LIBXSMM
#include <libxsmm.h>

namespace {

template <typename real, typename dispatcher>
product dispatched(dispatcher dispatch, const gemm_case &shape, const gemm_operands &data) {
  const libxsmm_blasint lda = shape.a().leading, ldb = shape.b().leading, ldc = shape.c().leading;
  const real alpha = 1, beta = static_cast<real>(shape.beta);
  const int flags = LIBXSMM_GEMM_FLAGS(shape.transa, shape.transb);
  const int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  const auto kernel =
      dispatch(shape.m, shape.n, shape.k, &lda, &ldb, &ldc, &alpha, &beta, &flags, &prefetch);
  if (!kernel) return {};
  return in_a_loop(shape, data, shape.threads, [kernel](const void *a, const void *b, void *c) {
    kernel(static_cast<const real *>(a), static_cast<const real *>(b), static_cast<real *>(c));
  });
}

product prepare(const gemm_case &shape, const gemm_operands &data) {
  if (shape.is_complex() || shape.is_narrow()) return {};
  return shape.dtype == WEFT_F32 ? dispatched<float>(libxsmm_smmdispatch, shape, data)
                                 : dispatched<double>(libxsmm_dmmdispatch, shape, data);
}

}  // namespace

std::vector<contestant> linked_peers() { return {{"libxsmm", prepare}}; }
#else
std::vector<contestant> linked_peers() { return {}; }
#endif
