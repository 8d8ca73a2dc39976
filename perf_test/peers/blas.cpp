// The peers with CBLAS names. They export the same ones, so each is loaded on its own.
#include <dlfcn.h>
#include <omp.h>
#include <weft/cblas.h>

#include <array>
#include <cstdlib>
#include <memory>
#include <type_traits>

#include "perf_test/peers/contestant.hpp"
#include "perf_test/peers/libraries.hpp"

namespace {

template <typename signature>
signature *find(void *library, const std::string &name) {
  return reinterpret_cast<signature *>(dlsym(library, name.c_str()));
}

CBLAS_TRANSPOSE operation(char trans) {
  if (trans == 'N') return CblasNoTrans;
  return trans == 'T' ? CblasTrans : CblasConjTrans;
}

// A case's arguments, for one type. Real scalars go by value and complex ones by address.
template <typename real, bool complex>
struct arguments {
  using scalar = std::conditional_t<complex, const void *, real>;
  CBLAS_TRANSPOSE transa, transb;
  int m, n, k, lda, ldb, ldc;
  std::array<real, 2> alpha_parts, beta_parts;

  explicit arguments(const gemm_case &s)
      : transa(operation(s.transa)),
        transb(operation(s.transb)),
        m(s.m),
        n(s.n),
        k(s.k),
        lda(s.a().leading),
        ldb(s.b().leading),
        ldc(s.c().leading),
        alpha_parts{1, 0},
        beta_parts{static_cast<real>(s.beta), 0} {}

  static scalar pass(const std::array<real, 2> &parts) {
    if constexpr (complex) {
      return parts.data();
    } else {
      return parts[0];
    }
  }
  scalar alpha() const { return pass(alpha_parts); }
  scalar beta() const { return pass(beta_parts); }
  static std::string gemm() {
    return {"sdcz"[2 * complex + (sizeof(real) == 8)], 'g', 'e', 'm', 'm'};
  }
};

template <typename function>
product with_arguments(const gemm_case &shape, function use) {
  switch (shape.dtype) {
    case WEFT_F32:
      return use(arguments<float, false>(shape));
    case WEFT_F64:
      return use(arguments<double, false>(shape));
    case WEFT_CF32:
      return use(arguments<float, true>(shape));
    case WEFT_CF64:
      return use(arguments<double, true>(shape));
    default:
      return {};
  }
}

// The calls for narrow types have no batched form. `name` is NULL where the library has none for
// the types.
product narrow_in_a_loop(void *library, const char *name, const gemm_case &shape,
                         const gemm_operands &data) {
  if (!name || !dlsym(library, name)) return {};
  const arguments<float, false> x(shape);
  if (shape.dtype != WEFT_I8) {
    const auto gemm = find<void(int, int, int, int, int, int, float, const void *, int,
                                const void *, int, float, void *, int)>(library, name);
    return in_a_loop(shape, data, shape.threads, [=](const void *a, const void *b, void *c) {
      gemm(CblasColMajor, x.transa, x.transb, x.m, x.n, x.k, 1, a, x.lda, b, x.ldb, x.beta(), c,
           x.ldc);
    });
  }
  const auto gemm =
      find<void(int, int, int, int, int, int, int, float, const void *, int, int8_t, const void *,
                int, int8_t, float, void *, int, const int32_t *)>(library, name);
  return in_a_loop(shape, data, shape.threads, [=](const void *a, const void *b, void *c) {
    const int32_t one_offset_for_all = 173, offset = 0;
    gemm(CblasColMajor, x.transa, x.transb, one_offset_for_all, x.m, x.n, x.k, 1, a, x.lda, 0, b,
         x.ldb, 0, x.beta(), c, x.ldc, &offset);
  });
}

// So many tiny products take a loop of calls seconds a turn, and it is never near the best.
constexpr int64_t most_looped_calls = 1 << 17;

// One thread a call, unless the batch is too short to share out.
contestant looped(const std::string &name, void *library, const char *set_threads_name) {
  return {name, [=](const gemm_case &shape, const gemm_operands &data) -> product {
            if (shape.count > most_looped_calls && !shape.is_narrow()) return {};
            const bool inside = shape.count < shape.threads;
            find<void(int64_t)>(library, set_threads_name)(inside ? shape.threads : 1);
            if (shape.is_narrow()) {
              const bool has_call = shape.c_dtype == WEFT_F32;
              return narrow_in_a_loop(library,
                                      !has_call                  ? nullptr
                                      : shape.dtype == WEFT_BF16 ? "cblas_sbgemm"
                                                                 : "cblas_shgemm",
                                      shape, data);
            }
            return with_arguments(shape, [&](auto x) -> product {
              using scalar = typename decltype(x)::scalar;
              const auto gemm =
                  find<void(int, int, int, int, int, int, scalar, const void *, int, const void *,
                            int, scalar, void *, int)>(library, "cblas_" + x.gemm());
              if (!gemm) return {};
              return in_a_loop(shape, data, inside ? 1 : shape.threads,
                               [=](const void *a, const void *b, void *c) {
                                 gemm(CblasColMajor, x.transa, x.transb, x.m, x.n, x.k, x.alpha(),
                                      a, x.lda, b, x.ldb, x.beta(), c, x.ldc);
                               });
            });
          }};
}

product mkl_narrow(void *library, const gemm_case &shape, const gemm_operands &data) {
  find<void(int)>(library, "MKL_Set_Num_Threads")(1);
  omp_set_num_threads(1);  // these routines heed only this
  const char *name = shape.dtype == WEFT_I8 ? "cblas_gemm_s8u8s32" : nullptr;
  if (shape.dtype == WEFT_F16 && shape.c_dtype == WEFT_F32) name = "cblas_gemm_f16f16f32";
  if (shape.dtype == WEFT_BF16 && shape.c_dtype == WEFT_F32) name = "cblas_gemm_bf16bf16f32";
  return narrow_in_a_loop(library, name, shape, data);
}

template <typename typed>
product mkl_pointers(void *library, typed x, const gemm_operands &data) {
  using list = const void *;
  const auto batch =
      find<void(int, list, list, list, list, list, list, list, list, list, list, list, list, list,
                int, list)>(library, "cblas_" + x.gemm() + "_batch");
  return [=, a = pointers_to(data.a, true), b = pointers_to(data.b, true),
          c = pointers_to(data.c, true)] {
    const int count = static_cast<int>(c.size());
    batch(CblasColMajor, &x.transa, &x.transb, &x.m, &x.n, &x.k, x.alpha_parts.data(), a.data(),
          &x.lda, b.data(), &x.ldb, x.beta_parts.data(), c.data(), &x.ldc, 1, &count);
  };
}

product mkl_batch(void *library, const gemm_case &shape, const gemm_operands &data) {
  find<void(int)>(library, "MKL_Set_Num_Threads")(shape.threads);
  const weft_view a = data.a, b = data.b, c = data.c;
  return with_arguments(shape, [&](auto x) -> product {
    using scalar = typename decltype(x)::scalar;
    if (shape.scattered) return mkl_pointers(library, x, data);
    const auto batch = find<void(int, int, int, int, int, int, scalar, const void *, int, int,
                                 const void *, int, int, scalar, void *, int, int, int)>(
        library, "cblas_" + x.gemm() + "_batch_strided");
    if (!batch) return {};
    return [=] {
      batch(CblasColMajor, x.transa, x.transb, x.m, x.n, x.k, x.alpha(), a.data, x.lda,
            static_cast<int>(a.strides[0]), b.data, x.ldb, static_cast<int>(b.strides[0]), x.beta(),
            c.data, x.ldc, static_cast<int>(c.strides[0]), static_cast<int>(c.extents[0]));
    };
  });
}

product mkl_jit(void *library, const gemm_case &shape, const gemm_operands &data) {
  find<void(int)>(library, "MKL_Set_Num_Threads")(1);
  return with_arguments(shape, [&](auto x) -> product {
    using scalar = typename decltype(x)::scalar;
    using kernel_type = void(void *, const void *, const void *, void *);
    void *jitter = nullptr;
    find<int(void **, int, int, int, int, int, int, scalar, int, int, scalar, int)>(
        library, "mkl_cblas_jit_create_" + x.gemm())(&jitter, CblasColMajor, x.transa, x.transb,
                                                     x.m, x.n, x.k, x.alpha(), x.lda, x.ldb,
                                                     x.beta(), x.ldc);
    if (!jitter) return {};
    const std::shared_ptr<void> owner(jitter, find<int(void *)>(library, "mkl_jit_destroy"));
    kernel_type *kernel =
        find<kernel_type *(void *)>(library, "mkl_jit_get_" + x.gemm() + "_ptr")(jitter);
    const product loop =
        in_a_loop(shape, data, shape.threads,
                  [=](const void *a, const void *b, void *c) { kernel(jitter, a, b, c); });
    return [loop, owner] { loop(); };
  });
}

}  // namespace

std::vector<contestant> load_blas_peers(const std::string &folder) {
  const peer_libraries found = load_peer_libraries(folder);
  void *const openblas = found.openblas, *const blis = found.blis, *const mkl = found.mkl;

  std::vector<contestant> peers;
  if (mkl) {
    peers.push_back(
        {"mkl-jit", [=](auto &shape, auto &data) { return mkl_jit(mkl, shape, data); }});
    peers.push_back(
        {"mkl-batch", [=](auto &shape, auto &data) { return mkl_batch(mkl, shape, data); }});
    const contestant loop = looped("mkl", mkl, "MKL_Set_Num_Threads");
    peers.push_back({loop.name, [=](auto &shape, auto &data) {
                       return shape.is_narrow() ? mkl_narrow(mkl, shape, data)
                                                : loop.prepare(shape, data);
                     }});
    peers.push_back(mkl_compact_peer(mkl));
  }
  if (void *onednn = load_library(folder, "libdnnl.so.3", 0)) peers.push_back(onednn_peer(onednn));
  if (openblas) peers.push_back(looped("openblas", openblas, "openblas_set_num_threads"));
  if (blis) peers.push_back(looped("blis", blis, "bli_thread_set_num_threads"));
  return peers;
}
