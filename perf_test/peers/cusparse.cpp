// cuSPARSE's BSR products. They take blocks in either layout, but only column-major x and y.
#define DISABLE_CUSPARSE_DEPRECATED
#include <cusparse.h>
#include <dlfcn.h>

#include <stdexcept>

#include "perf_test/suites/sparse_case.hpp"

namespace {

void *library() {
  static void *const loaded = dlopen(
      ("libcusparse.so." + std::to_string(CUSPARSE_VER_MAJOR)).c_str(), RTLD_NOW | RTLD_LOCAL);
  return loaded;
}

#define CALL(name) reinterpret_cast<decltype(&(name))>(dlsym(library(), #name))

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error("cuSPARSE failed with status " + std::to_string(status));
}

struct state {
  explicit state(const sparse_operands &in) : space(in.space) {
    check(CALL(cusparseCreate)(&handle));
    check(CALL(cusparseSetStream)(handle, static_cast<cudaStream_t>(weft_space_stream(space))));
    check(CALL(cusparseCreateMatDescr)(&description));  // general, and counting from 0
    starts = upload(in.starts), indices = upload(in.indices);
  }
  state(const state &) = delete;
  state &operator=(const state &) = delete;
  ~state() {
    weft_view_free(space, starts), weft_view_free(space, indices);
    CALL(cusparseDestroyMatDescr)(description);
    CALL(cusparseDestroy)(handle);
  }

  weft_view upload(const std::vector<int32_t> &list) const {
    const weft_view from =
        weft_vector(list.data(), WEFT_I32, WEFT_HOST, static_cast<int64_t>(list.size()));
    weft_view to;
    require(weft_view_mirror(space, "indices", from, WEFT_DEVICE, &to));
    require(weft_deep_copy(space, to, from));
    return to;
  }

  weft_space *space;
  cusparseHandle_t handle = nullptr;
  cusparseMatDescr_t description = nullptr;
  weft_view starts{}, indices{};
};

template <class Real, class Mv, class Mm>
std::function<void()> by_cusparse(const sparse_operands &in, weft_layout layout, Mv mv, Mm mm) {
  if (!mv || !mm) return {};
  return [=, &in, own = std::make_shared<state>(in)] {
    const auto order =
        layout == WEFT_ROW_MAJOR ? CUSPARSE_DIRECTION_ROW : CUSPARSE_DIRECTION_COLUMN;
    const auto plain = CUSPARSE_OPERATION_NON_TRANSPOSE;
    const auto *values = static_cast<Real *>(in.values.data), *x = static_cast<Real *>(in.x.data);
    auto *y = static_cast<Real *>(in.y.data);
    const auto *starts = static_cast<int *>(own->starts.data),
               *indices = static_cast<int *>(own->indices.data);
    const int side = in.shape.side, n = in.shape.columns, length = in.rows * side;
    const Real one = 1;
    check(n == 1 ? mv(own->handle, order, plain, in.rows, in.rows, in.starts.back(), &one,
                      own->description, values, starts, indices, side, x, &one, y)
                 : mm(own->handle, order, plain, plain, in.rows, n, in.rows, in.starts.back(), &one,
                      own->description, values, starts, indices, side, x, length, &one, y, length));
  };
}

}  // namespace

std::function<void()> sparse_by_cusparse(const sparse_operands &in, weft_layout layout) {
  if (!library() || in.shape.side == 1 || (layout == WEFT_ROW_MAJOR && in.shape.columns > 1))
    return {};
  if (in.shape.dtype == WEFT_F32)
    return by_cusparse<float>(in, layout, CALL(cusparseSbsrmv), CALL(cusparseSbsrmm));
  if (in.shape.dtype == WEFT_F64)
    return by_cusparse<double>(in, layout, CALL(cusparseDbsrmv), CALL(cusparseDbsrmm));
  return {};
}
