/** @file
    Weft for C++17: views that take their type, strides and constness from your containers; owners
    for spaces, plans and allocations; and calls that throw. docs/cpp.md is the guide. */
#ifndef WEFT_WEFT_HPP
#define WEFT_WEFT_HPP

#include <weft/weft.h>

#include <iterator>
#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

/** @cond */
struct weft_f16;
struct weft_bf16;
struct weft_cf32;
struct weft_cf64;
/** @endcond */

/** The C++ interface. */
namespace weft {

/** A failure, with the library's message. */
struct error : std::runtime_error {
  /** @cond */
  error(weft_status kind, const std::string &message) : runtime_error(message), status(kind) {}
  /** @endcond */
  weft_status status; /**< the kind of failure */
};

/** Throws an error unless the status, which a C call has just returned, is WEFT_OK. */
inline void check(weft_status status) {
  if (status != WEFT_OK) throw error(status, weft_last_error());
}

/** @cond */
namespace detail {

template <template <class> class Trait, class X, class = void>
inline constexpr bool has = false;
template <template <class> class Trait, class X>
inline constexpr bool has<Trait, X, std::void_t<Trait<X>>> = true;

/* Each library's types are known by their members, so none of its headers is needed. */
template <class X>
using complex_part = std::decay_t<decltype(std::declval<const X &>().imag())>;
template <class X>
using kokkos_view = typename X::memory_space;
template <class X>
using mdspan = typename X::accessor_type;
template <class X>
using eigen_matrix = decltype(std::declval<X &>().rowStride());
template <class X>
using element = std::remove_pointer_t<decltype(std::data(std::declval<X &>()))>;
template <class X>
using sequence =
    std::enable_if_t<std::is_same_v<decltype(*std::begin(std::declval<X &>())), element<X> &>>;

template <class X>
using allocating = typename X::allocator_type;
template <class X>
using standard_array = decltype(std::tuple_size<X>::value);
template <class X>
using plain_eigen = std::enable_if_t<std::is_same_v<typename X::PlainObject, X>>;

template <class T>
constexpr weft_dtype find_dtype() {
  constexpr bool is_signed = std::is_signed_v<T>;
  if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
    if (sizeof(T) == 1) return is_signed ? WEFT_I8 : WEFT_U8;
    if (sizeof(T) == 2) return is_signed ? WEFT_I16 : WEFT_U16;
    if (sizeof(T) == 4) return is_signed ? WEFT_I32 : WEFT_U32;
    if (sizeof(T) == 8) return is_signed ? WEFT_I64 : WEFT_U64;
  } else if constexpr (has<complex_part, T>) {
    if (std::is_same_v<complex_part<T>, float> && sizeof(T) == 8) return WEFT_CF32;
    if (std::is_same_v<complex_part<T>, double> && sizeof(T) == 16) return WEFT_CF64;
  }
  if (std::is_same_v<T, float>) return WEFT_F32;
  if (std::is_same_v<T, double>) return WEFT_F64;
  if (std::is_same_v<T, weft_f16>) return WEFT_F16;
  if (std::is_same_v<T, weft_bf16>) return WEFT_BF16;
  if (std::is_same_v<T, weft_cf32>) return WEFT_CF32;
  return std::is_same_v<T, weft_cf64> ? WEFT_CF64 : weft_dtype{};
}

}  // namespace detail
/** @endcond */

/** The dtype of an element, or 0. It knows the integers, float, double, complex classes such as
    std::complex and Kokkos::complex, and Weft's own types. Specialise it for any other type. */
template <class T>
inline constexpr weft_dtype dtype_of = detail::find_dtype<T>();

/** A list of extents or strides in braces, such as {count, 3, 3}, of any integer types. */
struct list {
  /** @cond */
  template <class... Whole, class = std::enable_if_t<(std::is_integral_v<Whole> && ...)>>
  list(Whole... given) : count(sizeof...(given)), values{static_cast<int64_t>(given)...} {}
  void append(int64_t value) {
    if (count < WEFT_MAX_RANK) values[count] = value;
    count++;
  }
  int count;
  int64_t values[WEFT_MAX_RANK];
  /** @endcond */
};

/** A view of the elements at `data`, with strides in elements. It is read-only if T is const. */
template <class T>
weft_view strided_view(T *data, const list &extents, const list &strides,
                       weft_memory memory = WEFT_HOST) {
  constexpr weft_dtype dtype = dtype_of<std::remove_const_t<T>>;
  static_assert(dtype != weft_dtype{}, "Weft has no such element type; see weft::dtype_of");
  if (extents.count != strides.count)
    throw error(WEFT_ERROR_ARGUMENT, "weft::strided_view: give a stride for each extent");
  const weft_view v =
      weft_view_wrap(data, dtype, memory, extents.count, extents.values, strides.values);
  return std::is_const_v<T> ? weft_read_only(v) : v;
}

/** A view of dense elements at `data`. It is read-only if T is const. */
template <class T, class = std::enable_if_t<std::is_pointer_v<T>>>
weft_view view(const T &data, const list &extents, weft_layout layout = WEFT_ROW_MAJOR,
               weft_memory memory = WEFT_HOST) {
  if (layout != WEFT_ROW_MAJOR && layout != WEFT_COLUMN_MAJOR && layout != WEFT_INTERLEAVED)
    throw error(WEFT_ERROR_ARGUMENT, "weft::view: the layout is no weft_layout");
  list strides = extents;
  uint64_t stride = 1; /* wraps only if the extents overflow, which is then refused */
  for (int i = 0, last = extents.count - 1; i <= last && last < WEFT_MAX_RANK; i++) {
    const bool is_turned = layout == WEFT_COLUMN_MAJOR && i < 2 && last > 0;
    const int d = layout == WEFT_INTERLEAVED ? i : last - (is_turned ? 1 - i : i);
    strides.values[d] = static_cast<int64_t>(stride);
    stride *= static_cast<uint64_t>(extents.values[d]);
  }
  return strided_view(data, extents, strides, memory);
}

/** @cond */
namespace detail {

inline weft_memory kokkos_memory(const std::string &name) {
  if (name == "Host") return WEFT_HOST;
  if (name == "Cuda") return WEFT_DEVICE;
  if (name == "CudaUVM") return WEFT_MANAGED;
  if (name == "CudaHostPinned") return WEFT_PINNED;
  throw error(WEFT_ERROR_UNSUPPORTED, "weft::view: Weft cannot use Kokkos's memory space " + name);
}

/* Appends x's dimensions to the lists, and returns the address of its first element. */
template <class X>
auto *describe(X &x, list &extents, list &strides) {
  const auto append = [&](auto extent, auto stride) {
    extents.append(static_cast<int64_t>(extent)), strides.append(static_cast<int64_t>(stride));
  };
  if constexpr (has<kokkos_view, X>) {
    for (int d = 0; d < static_cast<int>(X::rank); d++) append(x.extent(d), x.stride(d));
    return x.data();
  } else if constexpr (has<mdspan, X>) {
    static_assert(
        X::is_always_strided() && std::is_same_v<typename X::reference, typename X::element_type &>,
        "an mdspan needs a strided layout and a plain accessor");
    if constexpr (X::rank() > 0)
      for (size_t d = 0; d < X::rank(); d++) append(x.extent(d), x.stride(d));
    return x.data_handle();
  } else if constexpr (has<eigen_matrix, X>) {
    if (X::IsVectorAtCompileTime) append(x.size(), x.innerStride());
    if (!X::IsVectorAtCompileTime) append(x.rows(), x.rowStride()), append(x.cols(), x.colStride());
    return x.data();
  } else if constexpr (dtype_of<std::remove_const_t<X>> != weft_dtype{}) {
    return &x;
  } else {
    static_assert(has<sequence, X>, "Weft cannot view this type; docs/cpp.md lists those it can");
    element<X> model{}; /* gives the inner dimensions, even if x is empty */
    using number = std::remove_pointer_t<decltype(describe(model, extents, strides))>;
    append(std::size(x), sizeof model / sizeof(number)); /* NOLINT(*sizeof-expression) */
    const int first_inner = extents.count;
    bool is_fixed = static_cast<const void *>(describe(model, extents, strides)) == &model;
    for (int d = first_inner; d < extents.count && d < WEFT_MAX_RANK; d++)
      is_fixed &= extents.values[d] > 0;
    if (!is_fixed)
      throw error(WEFT_ERROR_ARGUMENT, "weft::view: a sequence's elements must have a fixed size");
    return reinterpret_cast<number *>(std::data(x));
  }
}

}  // namespace detail
/** @endcond */

/** A view of an mdspan, a Kokkos::View, an Eigen matrix, one number, or a contiguous sequence of
    numbers or of fixed-size arrays. It is read-only if their elements are const, or if x
    is a temporary that owns them. A Kokkos::View says itself which memory it is in. The view does
    not keep x alive. */
template <class X>
weft_view view(X &&x, weft_memory memory = WEFT_HOST) {
  using type = std::remove_cv_t<std::remove_reference_t<X>>;
  if constexpr (std::is_convertible_v<X, weft_view>) {
    return std::forward<X>(x);
  } else {
    if constexpr (detail::has<detail::kokkos_view, type>)
      memory = detail::kokkos_memory(type::memory_space::name());
    list extents, strides;
    auto *data = detail::describe(x, extents, strides);
    const weft_view v = strided_view(data, extents, strides, memory);
    constexpr bool owns = dtype_of<type> != weft_dtype{} || detail::has<detail::allocating, type> ||
                          detail::has<detail::standard_array, type> ||
                          detail::has<detail::plain_eigen, type>;
    return owns && !std::is_lvalue_reference_v<X> ? weft_read_only(v) : v;
  }
}

/** A dense view of a contiguous sequence of numbers, which the extents must fill exactly. */
template <class X, class = detail::sequence<X>>
weft_view view(X &&x, const list &extents, weft_layout layout = WEFT_ROW_MAJOR,
               weft_memory memory = WEFT_HOST) {
  const weft_view flat = view(std::forward<X>(x), memory),
                  dense = view(std::data(x), extents, layout);
  if (flat.extents[0] > 1 && flat.strides[0] != 1)
    throw error(WEFT_ERROR_ARGUMENT, "weft::view: only contiguous elements can be given extents");
  weft_view v = weft_reshape(flat, extents.count, extents.values);
  for (int d = 0; !v.invalid && d < v.rank; d++) v.strides[d] = dense.strides[d];
  return v;
}

/** @cond */
namespace detail {

/* Passes a C++ argument as a C call's parameter. */
template <class Parameter, class X>
Parameter pass(X &&x) {
  using type = std::decay_t<X>;
  if constexpr (std::is_same_v<Parameter, weft_view>) {
    return view(std::forward<X>(x));
  } else if constexpr (std::is_same_v<Parameter, weft_scalar> && std::is_arithmetic_v<type>) {
    return weft_real(static_cast<double>(x));
  } else if constexpr (std::is_same_v<Parameter, weft_scalar> && has<complex_part, type>) {
    return weft_complex(x.real(), x.imag());
  } else {
    return x;
  }
}

template <class... Parameters, class... X>
void call(weft_status (*function)(Parameters...), X &&...x) {
  static_assert(sizeof...(Parameters) == sizeof...(X), "give the arguments of the C call");
  check(function(pass<Parameters>(std::forward<X>(x))...));
}

/* Shares an object of the library's, and converts to its pointer. */
template <class Object, void (*Destroy)(Object *)>
class handle {
 public:
  operator Object *() const { return object_.get(); }

 protected:
  template <class Create, class... X>
  void create(Create function, X &&...x) {
    Object *made = nullptr;
    call(function, x..., &made);
    object_.reset(made, Destroy);
  }

 private:
  std::shared_ptr<Object> object_;
};

}  // namespace detail

/* It takes no other arguments, so that it never hides std::swap. */
template <class X, class Y>
void swap(weft_space *space, X &&x, Y &&y) { /* NOLINT(*exception-escape) */
  detail::call(weft_swap, space, std::forward<X>(x), std::forward<Y>(y));
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define WEFT_CALL(name)                               \
  template <class... X>                               \
  void name(X &&...x) {                               \
    detail::call(weft_##name, std::forward<X>(x)...); \
  }
/* clang-format off */
WEFT_CALL(fence) WEFT_CALL(event_wait) WEFT_CALL(deep_copy)
WEFT_CALL(gemm) WEFT_CALL(gemm_indexed) WEFT_CALL(gemm_sum)
WEFT_CALL(spmv) WEFT_CALL(diagonal_blocks) WEFT_CALL(gather) WEFT_CALL(scatter_add)
WEFT_CALL(unary) WEFT_CALL(binary) WEFT_CALL(ternary)
WEFT_CALL(fill) WEFT_CALL(copy) WEFT_CALL(scal) WEFT_CALL(axpy) WEFT_CALL(axpby) WEFT_CALL(rot)
WEFT_CALL(dot) WEFT_CALL(dotc) WEFT_CALL(nrm2) WEFT_CALL(asum) WEFT_CALL(iamax) WEFT_CALL(reduce)
WEFT_CALL(exact_sum_add) WEFT_CALL(gemv) WEFT_CALL(ger) WEFT_CALL(trsv) WEFT_CALL(trsm)
WEFT_CALL(lu) WEFT_CALL(lu_solve) WEFT_CALL(solve) WEFT_CALL(inverse) WEFT_CALL(determinant)
WEFT_CALL(cholesky) WEFT_CALL(cholesky_factor) WEFT_CALL(cholesky_solve) WEFT_CALL(qr)
WEFT_CALL(least_squares) WEFT_CALL(least_squares_truncated) WEFT_CALL(eigh) WEFT_CALL(svd)
WEFT_CALL(tridiagonal_solve) WEFT_CALL(block_tridiagonal_solve)
#undef WEFT_CALL
/* NOLINTEND(bugprone-macro-parentheses) */
/** @endcond */

/** An execution space. Copies share it, and it converts to a `weft_space *`. */
class space : public detail::handle<weft_space, weft_space_destroy> {
  /* clang-format on */
 public:
  /** As weft_space_create(). */
  explicit space(const std::string &settings = "") { create(weft_space_create, settings.c_str()); }

  /** As weft_space_create_on_stream(). */
  space(const std::string &settings, void *stream) {
    create(weft_space_create_on_stream, settings.c_str(), stream);
  }

  /** As weft_space_derive(). */
  space(const space &parent, const std::string &settings) {
    create(weft_space_derive, parent, settings.c_str());
  }
};

/** A point in a space's queue. Copies share it, and it converts to a `weft_event *`. */
class event : public detail::handle<weft_event, weft_event_destroy> {
 public:
  /** As weft_event_record(). */
  explicit event(weft_space *space) { create(weft_event_record, space); }

  /** As weft_event_query(). */
  bool is_done() const {
    int answer = 0;
    check(weft_event_query(*this, &answer));
    return answer != 0;
  }
};

/** A planned weft_gemm(). Copies share it, and it converts to a `weft_gemm_plan *`. */
class gemm_plan : public detail::handle<weft_gemm_plan, weft_gemm_plan_destroy> {
 public:
  /** As weft_gemm_plan_create(). */
  template <class A, class B, class C>
  gemm_plan(weft_space *space, A &&a, B &&b, C &&c) {
    create(weft_gemm_plan_create, space, a, b, c);
  }

  /** As weft_gemm_plan_run_views(), which refuses operands unlike those that were planned. */
  template <class Alpha, class A, class B, class Beta, class C>
  void operator()(Alpha alpha, A &&a, B &&b, Beta beta, C &&c) const {
    detail::call(weft_gemm_plan_run_views, *this, alpha, a, b, beta, std::forward<C>(c));
  }
};

/** A block-sparse pattern. Copies share it, and it converts to a `weft_sparsity *`. */
class sparsity : public detail::handle<weft_sparsity, weft_sparsity_destroy> {
 public:
  /** As weft_sparsity_create(). */
  template <class Starts, class AIndex, class BIndex>
  sparsity(weft_space *space, Starts &&starts, AIndex &&a_index, BIndex &&b_index) {
    create(weft_sparsity_create, space, starts, a_index, b_index);
  }
};

/** An allocation of zeros in a space's memory. It can be moved, and converts to its view, which is
    read-only if the array is const or a temporary. */
template <class T>
class array {
 public:
  /** As weft_view_allocate(). */
  array(weft_space *space, const list &extents, weft_layout layout = WEFT_ROW_MAJOR,
        const std::string &label = "") {
    static_assert(dtype_of<T> != weft_dtype{}, "Weft has no such element type; see weft::dtype_of");
    check(weft_view_allocate(space, label.c_str(), dtype_of<T>, weft_space_memory(space), layout,
                             extents.count, extents.values, &view_));
  }
  /** @cond */
  array(array &&other) noexcept : view_(std::exchange(other.view_, weft_view{})) {}
  array &operator=(array &&other) noexcept {
    std::swap(view_, other.view_);
    return *this;
  }
  ~array() { weft_view_free(nullptr, view_); }
  /** @endcond */

  /** @{ The first element, which may be in a GPU's memory. */
  T *data() { return static_cast<T *>(view_.data); }
  const T *data() const { return static_cast<const T *>(view_.data); }
  /** @} */

  /** @{ The whole allocation. */
  operator weft_view() & { return view_; }
  operator weft_view() const & { return weft_read_only(view_); }
  /** @} */

 private:
  weft_view view_{};
};

}  // namespace weft

#endif
