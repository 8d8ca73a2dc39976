// From sums to C, with the bits of backends/host/gemm/kernels/epilogue.inc. It has no branches, so
// that a thread's elements overlap. That rests on -0, which changes nothing that it is added to.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_EPILOGUE_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_EPILOGUE_HPP

#include "backends/cuda/gemm/kernels/tile.hpp"

namespace weft {

// Where a finished sum stands among those that k is cut into.
struct turn {
  bool first, last;
  bool only_scales;  // there are no products, and the sums are +0
};

// Calls body(c), where c's type is the element_of C.
template <class Element, class Body>
WEFT_FN void with_type_of_c(const tile &t, Body body) {
  if constexpr (Element::is_half) {
    if (t.job.operands[C].size == Element::size) return body(Element());
  }
  body(element_of<typename Element::real, Element::parts>());
}

template <class Element>
class epilogue {
 public:
  using real = typename Element::real;
  using number = typename Element::number;

  WEFT_METHOD epilogue(tile &t, turn now)
      : alpha_(scalar<Element>(t, 0)),
        beta_(now.first ? scalar<Element>(t, 1) : number{{1}}),
        reads_c_(!is_zero(beta_)),
        conjugate_a_(t.job.conjugate_a && !now.only_scales),
        conjugate_b_(t.job.conjugate_b && !now.only_scales) {
    if (!reads_c_) beta_ = {};
    if (now.only_scales) alpha_ = {{reads_c_ ? -real{0} : real{0}}};
  }

  // Count neighbours of C. They are -0 if beta is 0, or they are not `inside` the tile.
  template <class Stored, int Count = 1>
  WEFT_METHOD vector<typename Stored::stored, Count> load(int address, bool inside) const {
    vector<typename Stored::stored, Count> c;
    UNROLLED
    for (int i = 0; i < Count * Stored::parts; i++) {
      if constexpr (Stored::is_half) {
        c.at[i].at[0].bits = 0x8000;
      } else {
        c.at[i / Stored::parts].at[i % Stored::parts] = -real{0};
      }
    }
    if (reads_c_ && inside) c = load_shared<decltype(c)>(address);
    return c;
  }

  template <class Stored>
  WEFT_METHOD number read(int address, bool inside) const {
    return widened<Stored>(load<Stored>(address, inside).at[0]);
  }

  template <class Stored>
  WEFT_FN void write(int address, bool inside, number c) {
    if constexpr (Stored::is_half) {
      const auto rounded = narrowed<typename Stored::part>(c.at[0]);
      if (inside) store_shared(address, rounded);
    } else if (inside) {
      store_shared(address, c);
    }
  }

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
