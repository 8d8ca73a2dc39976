#include "perf_test/peers/contestant.hpp"

#if WEFT_HAS_LIBXSMM
#include <libxsmm.h>

namespace {

template <typename real, typename dispatcher>
bare_kernel dispatched(dispatcher dispatch, const gemm_case &shape) {
  const libxsmm_blasint lda = shape.a().leading, ldb = shape.b().leading, ldc = shape.c().leading;
  const real alpha = 1, beta = static_cast<real>(shape.beta);
  const int flags = LIBXSMM_GEMM_FLAGS(shape.transa, shape.transb);
  const int prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  return reinterpret_cast<bare_kernel>(
      dispatch(shape.m, shape.n, shape.k, &lda, &ldb, &ldc, &alpha, &beta, &flags, &prefetch));
}

product prepare(const gemm_case &shape, const gemm_operands &data) {
  const bare_kernel kernel = libxsmm_kernel(shape);
  if (!kernel) return {};
  return in_a_loop(shape, data, shape.threads,
                   [kernel](const void *a, const void *b, void *c) { kernel(a, b, c); });
}

}  // namespace

bare_kernel libxsmm_kernel(const gemm_case &shape) {
  if (shape.is_complex() || shape.is_narrow()) return nullptr;
  return shape.dtype == WEFT_F32 ? dispatched<float>(libxsmm_smmdispatch, shape)
                                 : dispatched<double>(libxsmm_dmmdispatch, shape);
}

std::vector<contestant> linked_peers() { return {{"libxsmm", prepare}}; }
#else
bare_kernel libxsmm_kernel(const gemm_case & /*shape*/) { return nullptr; }
std::vector<contestant> linked_peers() { return {}; }
#endif
