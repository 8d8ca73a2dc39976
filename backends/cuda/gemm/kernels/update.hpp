// From sums to C, with the bits of backends/host/gemm/kernels/arithmetic.h. It has no branches, so
// that a thread's elements overlap. That rests on -0, which changes nothing that it is added to.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_UPDATE_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_UPDATE_HPP

#include "backends/cuda/gemm/kernels/elements.hpp"

namespace weft {

template <class Number>
WEFT_FN bool is_zero(Number x) {
  return x.at[0] == 0 && x.at[std::extent_v<decltype(x.at)> - 1] == 0;
}

// alpha and beta, in shared memory.
class scalars {
 public:
  template <class Element>
  WEFT_METHOD typename Element::number &get(int which) {
    return *reinterpret_cast<typename Element::number *>(bytes_[which]);
  }

  // A scalar in memory need not be aligned, so it is brought to its place a byte at a time.
  template <class Element>
  WEFT_METHOD void read(int which, const weft_scalar &given, bool conjugates) {
    double parts[2] = {given.re, given.im};
    if (given.dtype) {
      const bool is_double = given.dtype == WEFT_F64 || given.dtype == WEFT_CF64;
      const bool is_complex = given.dtype == WEFT_CF32 || given.dtype == WEFT_CF64;
      const int size = (is_double ? 8 : 4) << is_complex;
      ROLLED
      for (int at = 0; at < 16; at++) {
        bytes_[which][at] = at < size ? static_cast<const char *>(given.data)[at] : '\0';
      }
      float singles[2];
      int32_t whole;
      memcpy(parts, bytes_[which], sizeof parts);
      memcpy(singles, parts, sizeof singles);
      memcpy(&whole, parts, sizeof whole);
      if (!is_double) parts[0] = singles[0], parts[1] = singles[1];
      if (given.dtype == WEFT_I32) parts[0] = whole;
    }
    if (given.conjugated != conjugates) parts[1] = -parts[1];
    UNROLLED
    for (int p = 0; p < Element::parts; p++) {
      using signed_real = std::conditional_t<Element::size == 1, int32_t, typename Element::real>;
      get<Element>(which).at[p] = static_cast<signed_real>(parts[p]);
    }
  }

 private:
  alignas(16) char bytes_[2][16];
};

// Where a finished sum stands among those that k is cut into.
struct turn {
  bool first, last;
  bool only_scales;  // there are no products, and the sums are +0
};

// Calls body(c), where c's type is the element_of a C whose elements have `size` bytes.
template <class Element, class Body>
WEFT_FN void with_type_of_c(int size, Body body) {
  if constexpr (Element::is_half) {
    if (size == Element::size) return body(Element());
  }
  body(element_of<typename Element::real, Element::parts>());
}

// What stands for an element of C that is not read.
template <class Stored>
WEFT_FN typename Stored::stored negative_zero() {
  typename Stored::stored c;
  UNROLLED
  for (auto &part : c.at) {
    if constexpr (Stored::is_half) {
      part.bits = 0x8000;
    } else {
      part = -typename Stored::real{0};
    }
  }
  return c;
}

template <class Stored>
WEFT_FN typename Stored::stored as_stored(typename Stored::number c) {
  if constexpr (Stored::is_half) {
    return {{narrowed<typename Stored::part>(c.at[0])}};
  } else {
    return c;
  }
}

template <class Element>
class update {
 public:
  using real = typename Element::real;
  using number = typename Element::number;

  WEFT_METHOD update(scalars &given, bool conjugate_a, bool conjugate_b, turn now)
      : alpha_(given.get<Element>(0)),
        beta_(now.first ? given.get<Element>(1) : number{{1}}),
        reads_c_(!is_zero(beta_)),
        conjugate_a_(conjugate_a && !now.only_scales),
        conjugate_b_(conjugate_b && !now.only_scales) {
    if (!reads_c_) beta_ = {};
    if (now.only_scales) alpha_ = {{reads_c_ ? -real{0} : real{0}}};
  }

  WEFT_METHOD bool reads_c() const { return reads_c_; }

  WEFT_METHOD number updated(const typename Element::sum &s, number c) const {
    if constexpr (Element::parts == 1) {
      return {{fused(beta_.at[0], c.at[0], alpha_.at[0] * s.at[0])}};
    } else {
      const number x = {
          {s.at[0] - (conjugate_a_ != conjugate_b_ ? -s.at[3] : s.at[3]),
           (conjugate_a_ ? -s.at[2] : s.at[2]) + (conjugate_b_ ? -s.at[1] : s.at[1])}};
      const number y = add_imaginary(alpha_, x, {{alpha_.at[0] * x.at[0], alpha_.at[0] * x.at[1]}});
      return add_imaginary(
          beta_, c, {{fused(beta_.at[0], c.at[0], y.at[0]), fused(beta_.at[0], c.at[1], y.at[1])}});
    }
  }

 private:
  // A real factor makes no NaN out of an infinity.
  WEFT_FN number add_imaginary(number factor, number x, number sum) {
    const real im = factor.at[1];
    return {{im == 0 ? sum.at[0] : fused(-im, x.at[1], sum.at[0]),
             im == 0 ? sum.at[1] : fused(im, x.at[0], sum.at[1])}};
  }

  number alpha_, beta_;
  bool reads_c_, conjugate_a_, conjugate_b_;
};

}  // namespace weft

#endif
