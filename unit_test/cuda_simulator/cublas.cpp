// A stand-in for libcublas, which the linker puts in the way of dlopen(). It refuses what cuBLAS's
// manual does. Unless SIMULATOR_CUBLAS_IS_LENIENT is set, as it is for the benchmarks' own calls,
// it also refuses any call whose settings could lose bits or allocate.
#include <weft/kernel/half.h>

#include <algorithm>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <list>

#include "state.hpp"

extern "C" {
#include "backends/cuda/gemm/cublas_api.h"
}

struct cublasContext {
  cudaStream_t stream;
  void *workspace;
  int math_mode;
};

namespace simulator {

bool has_cublas = std::getenv("SIMULATOR_HAS_CUBLAS") != nullptr;

namespace {

constexpr int invalid_value = 7, execution_failed = 13;
constexpr int real_i8 = 3, real_i32 = 10;  // of cudaDataType, which only the benchmarks use
using number = std::complex<double>;

std::list<cublasContext> handles;  // any that are left go at exit
const void *last_workspace;
bool has_shut_down;

void require_running() {
  if (!has_shut_down) return;
  std::fputs("CUDA simulator: cuBLAS was called after its exit handler\n", stderr);
  std::abort();
}

int status_of(const std::function<cudaError_t()> &body) {
  require_running();
  const cudaError_t error = call(body);
  cudaGetLastError();  // the real one has a runtime of its own
  if (error == cudaErrorMemoryAllocation) return WEFT_CUBLAS_ALLOC_FAILED;
  if (error == cudaErrorNotSupported) return WEFT_CUBLAS_NOT_SUPPORTED;
  if (error == cudaErrorInvalidValue) return invalid_value;
  return error == cudaSuccess ? WEFT_CUBLAS_SUCCESS : execution_failed;
}

bool is_double(int type) { return type == WEFT_CUDA_R_64F || type == WEFT_CUDA_C_64F; }
bool is_complex(int type) { return type == WEFT_CUDA_C_32F || type == WEFT_CUDA_C_64F; }
bool is_half(int type) { return type == WEFT_CUDA_R_16F || type == WEFT_CUDA_R_16BF; }

int64_t size_of(int type) {
  if (type == real_i8) return 1;
  return is_half(type) ? 2 : 4 << is_double(type) << is_complex(type);
}

number load(const void *data, int type, int64_t index) {
  if (type == real_i8) return static_cast<const int8_t *>(data)[index];
  if (type == real_i32) return static_cast<const int32_t *>(data)[index];
  if (type == WEFT_CUDA_R_16F) return weft_f32_from_f16(static_cast<const weft_f16 *>(data)[index]);
  if (is_half(type)) return weft_f32_from_bf16(static_cast<const weft_bf16 *>(data)[index]);
  const auto part = [&](int64_t i) {
    return is_double(type) ? static_cast<const double *>(data)[i]
                           : static_cast<const float *>(data)[i];
  };
  return is_complex(type) ? number(part(2 * index), part(2 * index + 1)) : part(index);
}

void store(void *data, int type, int64_t index, number x) {
  if (type == real_i32) {
    static_cast<int32_t *>(data)[index] = static_cast<int32_t>(static_cast<int64_t>(x.real()));
    return;
  }
  const weft_cf32 single = {static_cast<float>(x.real()), static_cast<float>(x.imag())};
  const uint16_t half = type == WEFT_CUDA_R_16F ? weft_f16_from_f32(single.re).bits
                                                : weft_bf16_from_f32(single.re).bits;
  const void *from = is_double(type) ? static_cast<const void *>(&x) : &single;
  std::memcpy(static_cast<char *>(data) + index * size_of(type), is_half(type) ? &half : from,
              size_of(type));
}

// `data` is the first matrix of a strided batch, or else an array of pointers on the device.
struct matrix {
  const void *data;
  int type, operation, leading;
  long long stride;
  bool is_list;

  bool is_valid(int rows, int columns) const {
    return leading >= std::max(operation == WEFT_CUBLAS_OP_N ? rows : columns, 1) && stride >= 0 &&
           reinterpret_cast<uintptr_t>(data) % (is_list ? sizeof data : size_of(type)) == 0 &&
           device_reaches(data, 1);
  }
  void *start(int64_t which) const {
    return is_list ? static_cast<void *const *>(data)[which] : const_cast<void *>(data);
  }
  bool starts_well(int64_t which, uintptr_t alignment) const {
    const auto address = reinterpret_cast<uintptr_t>(start(which));
    return device_reaches(start(which), 1) && address % alignment == 0 &&
           address % size_of(type) == 0;
  }
  int64_t index(int64_t which, int64_t row, int64_t column) const {
    return which * stride +
           (operation == WEFT_CUBLAS_OP_N ? row + column * leading : column + row * leading);
  }
  number at(int64_t which, int64_t row, int64_t column) const {
    const number x = load(start(which), type, index(which, row, column));
    return operation == WEFT_CUBLAS_OP_C ? std::conj(x) : x;
  }
};

bool keeps_every_bit(const cublasContext *handle, int a_type, int compute_type) {
  const int wanted = is_half(a_type) ? WEFT_CUBLAS_COMPUTE_32F : WEFT_CUBLAS_COMPUTE_32F_PEDANTIC;
  return handle->workspace &&
         handle->math_mode == WEFT_CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION &&
         (is_double(a_type) ? compute_type == WEFT_CUBLAS_COMPUTE_64F ||
                                  compute_type == WEFT_CUBLAS_COMPUTE_64F_PEDANTIC
                            : compute_type == wanted);
}

int multiply(cublasContext *handle, int m, int n, int k, const void *alpha_at, matrix a, matrix b,
             const void *beta_at, matrix c, int count, int compute_type) {
  static const bool is_lenient = std::getenv("SIMULATOR_CUBLAS_IS_LENIENT") != nullptr;
  const int scalar_type = is_half(c.type) ? WEFT_CUDA_R_32F : c.type;
  const number alpha = load(alpha_at, scalar_type, 0), beta = load(beta_at, scalar_type, 0);
  const auto work = [=] {
    const uintptr_t alignment = k % 8 == 0 ? 16 : k % 2 == 0 ? 4 : 1;  // as the manual asks
    for (int e = 0; c.is_list && !is_lenient && e < count; e++) {
      if (!a.starts_well(e, alignment) || !b.starts_well(e, alignment) ||
          !c.starts_well(e, alignment))
        return fault(cudaErrorMisalignedAddress, "cuBLAS was given a bad pointer in an array");
    }
    for (int64_t e = 0; e < int64_t{count} * m * n; e++) {
      const int64_t i = e % m, j = e / m % n, which = e / m / n;
      number sum = 0;
      for (int l = 0; l < k; l++) sum += a.at(which, i, l) * b.at(which, l, j);
      store(c.start(which), c.type, c.index(which, i, j),
            alpha * sum + (beta == 0.0 ? 0 : beta * c.at(which, i, j)));
    }
  };
  return status_of([&] {
    CUstream_st *queue = find_stream(handle->stream);
    if (!queue || !a.is_valid(m, k) || !b.is_valid(k, n) || !c.is_valid(m, n) ||
        !(is_lenient || keeps_every_bit(handle, a.type, compute_type))) {
      return cudaErrorInvalidValue;
    }
    if (a.type != b.type || (a.type == real_i8 && (a.leading % 4 || b.leading % 4))) {
      return cudaErrorNotSupported;
    }
    queue->work.emplace_back(work);
    last_workspace = handle->workspace;
    counts.cublas_calls++;
    return cudaSuccess;
  });
}

int gemm(cublasContext *handle, int a_operation, int b_operation, int m, int n, int k,
         const void *alpha, const void *a, int a_type, int a_leading, long long a_stride,
         const void *b, int b_type, int b_leading, long long b_stride, const void *beta, void *c,
         int c_type, int c_leading, long long c_stride, int count, int compute_type,
         int /*algorithm*/) {
  return multiply(handle, m, n, k, alpha, {a, a_type, a_operation, a_leading, a_stride, false},
                  {b, b_type, b_operation, b_leading, b_stride, false}, beta,
                  {c, c_type, WEFT_CUBLAS_OP_N, c_leading, c_stride, false}, count, compute_type);
}

int gemm_by_pointers(cublasContext *handle, int a_operation, int b_operation, int m, int n, int k,
                     const void *alpha, const void *const *a, int a_type, int a_leading,
                     const void *const *b, int b_type, int b_leading, const void *beta,
                     void *const *c, int c_type, int c_leading, int count, int compute_type,
                     int /*algorithm*/) {
  return multiply(handle, m, n, k, alpha, {a, a_type, a_operation, a_leading, 0, true},
                  {b, b_type, b_operation, b_leading, 0, true}, beta,
                  {c, c_type, WEFT_CUBLAS_OP_N, c_leading, 0, true}, count, compute_type);
}

int create(cublasContext **handle) {
  return status_of([&] {
    if (spoils_capture()) return cudaErrorStreamCaptureUnsupported;
    *handle = &handles.emplace_back();
    live_objects++;
    return cudaSuccess;
  });
}

int destroy(cublasContext *handle) {
  require_running();
  const std::lock_guard<std::recursive_mutex> held(lock);
  handles.remove_if([&](const cublasContext &each) { return &each == handle; });
  live_objects--;
  return WEFT_CUBLAS_SUCCESS;
}

int set_stream(cublasContext *handle, cudaStream_t stream) {
  return status_of(
      [&] { return handle->stream = stream, handle->workspace = nullptr, cudaSuccess; });
}

int set_workspace(cublasContext *handle, void *workspace, size_t bytes) {
  return status_of([&] {
    handle->workspace = workspace;
    return device_reaches(workspace, bytes) ? cudaSuccess : cudaErrorInvalidValue;
  });
}

int set_math_mode(cublasContext *handle, int mode) {
  return status_of([&] { return handle->math_mode = mode, cudaSuccess; });
}

const char *status_string(int /*status*/) { return "simulated"; }

weft_cublas_api api = {create,        destroy,       set_stream, set_workspace,
                       set_math_mode, status_string, gemm,       gemm_by_pointers};

}  // namespace
}  // namespace simulator

const void *cuda_simulator_cublas_workspace() { return simulator::last_workspace; }

// NOLINTBEGIN(*reserved*): the linker's names
extern "C" void *__real_dlopen(const char *file, int flags);
extern "C" void *__real_dlsym(void *library, const char *name);

extern "C" void *__wrap_dlopen(const char *file, int flags) {
  if (!std::strstr(file, "libcublas.so")) return __real_dlopen(file, flags);
  if (!simulator::has_cublas || std::strcmp(file, "libcublas.so.13") != 0) return nullptr;
  [[maybe_unused]] static const int shuts_down_at_exit =
      std::atexit([] { simulator::has_shut_down = true; });
  return &simulator::api;
}

extern "C" void *__wrap_dlsym(void *library, const char *name) {
  if (library != &simulator::api) return __real_dlsym(library, name);
  static const char *const names[] = {WEFT_CUBLAS_SYMBOLS};
  const auto *found = std::find_if(std::begin(names), std::end(names), [&](const char *known) {
    return std::strcmp(known, name) == 0;
  });
  return found == std::end(names) ? nullptr : static_cast<void **>(library)[found - names];
}
// NOLINTEND(*reserved*)
