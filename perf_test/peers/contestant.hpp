// The libraries that can run a case: Weft, and whichever peers were found.
#ifndef WEFT_PERF_TEST_PEERS_CONTESTANT_HPP
#define WEFT_PERF_TEST_PEERS_CONTESTANT_HPP

#include <functional>

#include "perf_test/suites/gemm_case.hpp"

// Multiplies the whole batch once. Empty if the contestant cannot run the case.
using product = std::function<void()>;

struct contestant {
  std::string name;
  // Whatever can be done ahead, such as generating code, is done here and not timed.
  std::function<product(const gemm_case &, const gemm_operands &)> prepare;
  bool is_for_interleaved = false;  // of a peer, which takes that layout or the others
};

// MKL, OpenBLAS, BLIS and oneDNN, from `folder` or, if that is empty, the loader's usual places.
std::vector<contestant> load_blas_peers(const std::string &folder);

contestant onednn_peer(void *library);
contestant mkl_compact_peer(void *library);

// cuBLAS, from the loader's usual places. A build without its header does not have this.
std::vector<contestant> load_gpu_peers();

// LIBXSMM, which Debian ships only as a static library.
std::vector<contestant> linked_peers();

// LIBXSMM's kernel for a case's matrices, or nullptr.
using bare_kernel = void (*)(const void *a, const void *b, void *c, ...);
bare_kernel libxsmm_kernel(const gemm_case &shape);

// The usual way to batch with a library that has no batch call: `each(a, b, c)` in an OpenMP loop.
template <typename function>
product in_a_loop(const gemm_case &shape, const gemm_operands &data, int threads, function each) {
  const char *a = static_cast<char *>(data.a.data), *b = static_cast<char *>(data.b.data);
  char *c = static_cast<char *>(data.c.data);
  const int64_t a_step = data.a.strides[0] * size_of(data.a.dtype),
                b_step = data.b.strides[0] * size_of(data.b.dtype);
  const int64_t c_step = data.c.strides[0] * size_of(data.c.dtype), count = shape.count;
  if (shape.scattered) {
    return [=, x = pointers_to(data.a, true), y = pointers_to(data.b, true),
            z = pointers_to(data.c, true)] {
      const function call = each;
      void *const *as = x.data(), *const *bs = y.data(), *const *cs = z.data();
      if (threads == 1) {
        for (int64_t i = 0; i < count; i++) call(as[i], bs[i], cs[i]);
        return;
      }
#pragma omp parallel for schedule(static) num_threads(threads) firstprivate(call)
      for (int64_t i = 0; i < count; i++) call(as[i], bs[i], cs[i]);
    };
  }
  if (threads == 1) {
    return [=] {
      const function call = each;
      for (int64_t i = 0; i < count; i++) call(a + i * a_step, b + i * b_step, c + i * c_step);
    };
  }
  return [=] {
    const function call = each;
#pragma omp parallel for schedule(static) num_threads(threads) firstprivate(call)
    for (int64_t i = 0; i < count; i++) call(a + i * a_step, b + i * b_step, c + i * c_step);
  };
}

#endif
