// MKL's BSR products, and a loop over LIBXSMM's kernels.
#include <dlfcn.h>

#if WEFT_HAS_LIBXSMM
#include <libxsmm.h>
#endif

#include "perf_test/suites/sparse_case.hpp"

void *sparse_mkl;

namespace {

// The values of mkl_spblas.h, whose layouts are Weft's.
constexpr int no_transpose = 10, expected_calls = 100000;
struct description {
  int type = 20, mode = 40, diagonal = 50;
};

template <class... Arguments>
bool call_mkl(const std::string &name, Arguments... arguments) {
  return reinterpret_cast<int (*)(Arguments...)>(dlsym(sparse_mkl, name.c_str()))(arguments...) ==
         0;
}

// MKL takes column-major blocks only with indices that count from 1.
template <class Real>
std::function<void()> by_mkl(const sparse_operands &in, weft_layout layout) {
  struct state {
    std::vector<int32_t> starts, indices;
    void *matrix = nullptr;
  };
  const std::shared_ptr<state> own(new state{in.starts, in.indices}, [](state *s) {
    call_mkl("mkl_sparse_destroy", s->matrix);
    delete s;
  });
  const int base = layout == WEFT_COLUMN_MAJOR, n = in.shape.columns;
  for (auto *list : {&own->starts, &own->indices})
    for (int32_t &index : *list) index += base;
  const std::string prefix = sizeof(Real) == 4 ? "mkl_sparse_s_" : "mkl_sparse_d_";
  call_mkl("MKL_Set_Num_Threads", in.threads);
  if (!call_mkl(prefix + "create_bsr", &own->matrix, base, layout, in.rows, in.rows, in.shape.side,
                own->starts.data(), own->starts.data() + 1, own->indices.data(), in.values.data)) {
    return {};
  }
  n == 1
      ? call_mkl("mkl_sparse_set_mv_hint", own->matrix, no_transpose, description(), expected_calls)
      : call_mkl("mkl_sparse_set_mm_hint", own->matrix, no_transpose, description(), layout, n,
                 expected_calls);
  call_mkl("mkl_sparse_optimize", own->matrix);
  const auto mv = reinterpret_cast<int (*)(int, Real, void *, description, void *, Real, void *)>(
      dlsym(sparse_mkl, (prefix + "mv").c_str()));
  const auto mm =
      reinterpret_cast<int (*)(int, Real, void *, description, int, void *, int, int, Real, void *,
                               int)>(dlsym(sparse_mkl, (prefix + "mm").c_str()));
  const int leading = base ? in.rows * in.shape.side : n;
  const auto multiply = [=, x = in.x.data, y = in.y.data] {
    return n == 1 ? mv(no_transpose, 1, own->matrix, {}, x, 1, y)
                  : mm(no_transpose, 1, own->matrix, {}, layout, x, n, leading, 1, y, leading);
  };
  if (multiply() != 0) return {};
  return multiply;
}

#if WEFT_HAS_LIBXSMM
// LIBXSMM is column-major, so with row-major operands it computes y' += x' A'.
template <class Real, class Dispatcher>
std::function<void()> by_libxsmm(const sparse_operands &in, weft_layout layout,
                                 Dispatcher dispatch) {
  const bool turns = layout == WEFT_ROW_MAJOR;
  const libxsmm_blasint side = in.shape.side, n = in.shape.columns, length = in.rows * side;
  const Real one = 1;
  const int flags = 0, prefetch = LIBXSMM_GEMM_PREFETCH_NONE;
  const auto kernel =
      turns ? dispatch(n, side, side, &n, &side, &n, &one, &one, &flags, &prefetch)
            : dispatch(side, n, side, &side, &length, &length, &one, &one, &flags, &prefetch);
  if (!kernel) return {};
  return [=, &in] {
    const Real *a = static_cast<Real *>(in.values.data), *x = static_cast<Real *>(in.x.data);
    Real *y = static_cast<Real *>(in.y.data);
    const int32_t *starts = in.starts.data(), *indices = in.indices.data();
    const int64_t step = turns ? side * n : side, area = int64_t{side} * side;
#pragma omp parallel for schedule(static) num_threads(in.threads) if (in.threads > 1)
    for (int row = 0; row < in.rows; row++) {
      for (int32_t e = starts[row]; e < starts[row + 1]; e++) {
        const Real *block = a + e * area, *part = x + indices[e] * step;
        kernel(turns ? part : block, turns ? block : part, y + row * step);
      }
    }
  };
}
#endif

}  // namespace

std::function<void()> sparse_by_mkl(const sparse_operands &in, weft_layout layout) {
  if (sparse_mkl && in.shape.dtype == WEFT_F32) return by_mkl<float>(in, layout);
  if (sparse_mkl && in.shape.dtype == WEFT_F64) return by_mkl<double>(in, layout);
  return {};
}

std::function<void()> sparse_by_libxsmm([[maybe_unused]] const sparse_operands &in,
                                        [[maybe_unused]] weft_layout layout) {
#if WEFT_HAS_LIBXSMM
  if (in.shape.dtype == WEFT_F32) return by_libxsmm<float>(in, layout, libxsmm_smmdispatch);
  if (in.shape.dtype == WEFT_F64) return by_libxsmm<double>(in, layout, libxsmm_dmmdispatch);
#endif
  return {};
}
