// The batched solvers of cuBLAS and cuSOLVER.
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <dlfcn.h>

#include "perf_test/suites/solver_case.hpp"

namespace {

void *find(const std::string &name) {
  static void *const blas =
      dlopen(("libcublas.so." + std::to_string(CUBLAS_VER_MAJOR)).c_str(), RTLD_NOW | RTLD_LOCAL);
  static void *const solver = dlopen(
      ("libcusolver.so." + std::to_string(CUSOLVER_VER_MAJOR)).c_str(), RTLD_NOW | RTLD_LOCAL);
  void *const library = name.rfind("cublas", 0) == 0 ? blas : solver;
  return library ? dlsym(library, name.c_str()) : nullptr;
}

// NOLINTBEGIN(bugprone-macro-parentheses): a cast, and parts of names
#define FIND(name) reinterpret_cast<decltype(&(name))>(find(#name))
#define TYPED(library, name) \
  std::get<sizeof(Real) / 8>(std::pair(FIND(library##S##name), FIND(library##D##name)))
// NOLINTEND(bugprone-macro-parentheses)

void check(int status) {
  if (status != 0)
    throw std::runtime_error("cuBLAS or cuSOLVER failed with status " + std::to_string(status));
}

template <class Handle, class Create, class Destroy>
std::shared_ptr<std::remove_pointer_t<Handle>> make(Create create, Destroy destroy) {
  Handle handle = nullptr;
  check(create(&handle));
  return {handle, destroy};
}

template <class Real>
Real **pointers_to(const solver_operands &in, const weft_view &v) {
  std::vector<Real *> list(in.shape.count);
  for (size_t i = 0; i < list.size(); i++) list[i] = static_cast<Real *>(v.data) + i * v.strides[0];
  const weft_view on_device = in.allocate(WEFT_U64, 0, 0);
  require(weft_deep_copy(in.space, on_device,
                         weft_vector(list.data(), WEFT_U64, WEFT_HOST, in.shape.count)));
  return static_cast<Real **>(on_device.data);
}

template <class Real>
std::vector<solver_run> by_cublas(const solver_operands &in) {
  const auto own = make<cublasHandle_t>(FIND(cublasCreate_v2), FIND(cublasDestroy_v2));
  check(
      FIND(cublasSetStream_v2)(own.get(), static_cast<cudaStream_t>(weft_space_stream(in.space))));
  const int n = in.shape.n, k = in.shape.columns, count = in.shape.count;
  Real **a = pointers_to<Real>(in, in.a), **b = pointers_to<Real>(in, in.b),
       **out = pointers_to<Real>(in, in.left), **taus = pointers_to<Real>(in, in.values);
  auto *pivots = static_cast<int *>(in.pivots.data), *info = static_cast<int *>(in.info.data);
  const auto lu = [=, f = TYPED(cublas, getrfBatched)] {
    check(f(own.get(), n, a, n, pivots, info, count));
  };
  const auto solve = [=, f = TYPED(cublas, getrsBatched), bad = 0]() mutable {
    lu(), check(f(own.get(), CUBLAS_OP_N, n, k, a, n, pivots, b, n, &bad, count));
  };
  const auto invert = [=, f = TYPED(cublas, getriBatched)] {
    lu(), check(f(own.get(), n, a, n, pivots, out, n, info, count));
  };
  const auto invert_small = [=, f = TYPED(cublas, matinvBatched)] {
    check(f(own.get(), n, a, n, out, n, info, count));
  };
  const auto r = [=, f = TYPED(cublas, geqrfBatched), bad = 0]() mutable {
    check(f(own.get(), n, n, a, n, taus, &bad, count));
  };
  if (in.shape.of == routine::lu) return {{lu, in.a}};
  if (in.shape.of == routine::solve) return {{solve, in.b}};
  if (in.shape.of == routine::r) return {{r, in.a}};
  if (n > 32) return {{invert, in.left}};
  return {{invert, in.left}, {invert_small, in.left}};
}

template <class Real>
std::vector<solver_run> by_cusolver(const solver_operands &in) {
  const auto own = make<cusolverDnHandle_t>(FIND(cusolverDnCreate), FIND(cusolverDnDestroy));
  check(
      FIND(cusolverDnSetStream)(own.get(), static_cast<cudaStream_t>(weft_space_stream(in.space))));
  const int n = in.shape.n, count = in.shape.count;
  auto *a = static_cast<Real *>(in.a.data), *values = static_cast<Real *>(in.values.data),
       *u = static_cast<Real *>(in.left.data), *v = static_cast<Real *>(in.right.data);
  auto *info = static_cast<int *>(in.info.data);
  const auto lower = CUBLAS_FILL_MODE_LOWER;
  const auto vectors = CUSOLVER_EIG_MODE_VECTOR;
  int room = 0;
  const auto workspace = [&] {
    return static_cast<Real *>(in.allocate(in.shape.dtype, room / count + 1, 0).data);
  };
  if (in.shape.of == routine::cholesky) {
    return {{[=, f = TYPED(cusolverDn, potrfBatched), list = pointers_to<Real>(in, in.a)] {
               check(f(own.get(), lower, n, list, n, info, count));
             },
             in.a}};
  }
  if (n > 32) return {};
  if (in.shape.of == routine::eigh) {
    const auto how =
        make<syevjInfo_t>(FIND(cusolverDnCreateSyevjInfo), FIND(cusolverDnDestroySyevjInfo));
    check(TYPED(cusolverDn, syevjBatched_bufferSize)(own.get(), vectors, lower, n, a, n, values,
                                                     &room, how.get(), count));
    return {
        {[=, f = TYPED(cusolverDn, syevjBatched), work = workspace()] {
           check(f(own.get(), vectors, lower, n, a, n, values, work, room, info, how.get(), count));
         },
         in.values}};
  }
  const auto how =
      make<gesvdjInfo_t>(FIND(cusolverDnCreateGesvdjInfo), FIND(cusolverDnDestroyGesvdjInfo));
  check(TYPED(cusolverDn, gesvdjBatched_bufferSize)(own.get(), vectors, n, n, a, n, values, u, n, v,
                                                    n, &room, how.get(), count));
  return {{[=, f = TYPED(cusolverDn, gesvdjBatched), work = workspace()] {
             check(f(own.get(), vectors, n, n, a, n, values, u, n, v, n, work, room, info,
                     how.get(), count));
           },
           in.values}};
}

}  // namespace

std::vector<solver_run> solver_by_nvidia(const solver_operands &in) {
  const routine of = in.shape.of;
  const bool is_single = in.shape.dtype == WEFT_F32;
  if (of == routine::qr || of == routine::trsm) return {};
  if (of == routine::cholesky || of == routine::eigh || of == routine::svd) {
    if (!FIND(cusolverDnCreate)) return {};
    return is_single ? by_cusolver<float>(in) : by_cusolver<double>(in);
  }
  if (!FIND(cublasCreate_v2)) return {};
  return is_single ? by_cublas<float>(in) : by_cublas<double>(in);
}
