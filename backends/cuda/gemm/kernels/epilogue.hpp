// From sums to C, with the bits of backends/host/kernels/epilogue.inc.
#ifndef WEFT_BACKENDS_CUDA_GEMM_KERNELS_EPILOGUE_HPP
#define WEFT_BACKENDS_CUDA_GEMM_KERNELS_EPILOGUE_HPP

#include "backends/cuda/gemm/kernels/tile.hpp"

namespace weft {

// Where a finished sum stands among those that k is cut into.
struct turn {
  bool first, last;
  bool only_scales;  // there are no products, and the sums are +0
};

template <class Element>
class epilogue {
 public:
  using real = typename Element::real;
  using number = typename Element::number;

  __device__ __forceinline__ epilogue(tile &t, turn now)
      : alpha_(scalar<Element>(t, 0)),
        beta_(now.first ? scalar<Element>(t, 1) : number{{1}}),
        conjugate_a_(t.job.conjugate_a && !now.only_scales),
        conjugate_b_(t.job.conjugate_b && !now.only_scales),
        c_is_half_(Element::is_half && t.job.operands[C].size == 2) {
    // Adding -0 changes nothing, not even the sign of a zero.
    if (now.only_scales) alpha_ = {{reads_c() ? -real{0} : real{0}}};
  }

  __device__ __forceinline__ bool reads_c() const { return !is_zero(beta_); }

  __device__ __forceinline__ number updated(const typename Element::sum &s, number c) const {
    if constexpr (Element::parts == 1) {
      const real product = alpha_.at[0] * s.at[0];
      return {{reads_c() ? fused(beta_.at[0], c.at[0], product) : product}};
    } else {
      const number x = {
          {s.at[0] - (conjugate_a_ != conjugate_b_ ? -s.at[3] : s.at[3]),
           (conjugate_a_ ? -s.at[2] : s.at[2]) + (conjugate_b_ ? -s.at[1] : s.at[1])}};
      const number y = add_imaginary(alpha_, x, {{alpha_.at[0] * x.at[0], alpha_.at[0] * x.at[1]}});
      if (!reads_c()) return y;
      return add_imaginary(
          beta_, c, {{fused(beta_.at[0], c.at[0], y.at[0]), fused(beta_.at[0], c.at[1], y.at[1])}});
    }
  }

  __device__ __forceinline__ number load(int address) const {
    if (!reads_c()) return {};
    if (c_is_half_) return widened<Element>(load_shared<typename Element::stored>(address));
    return load_shared<number>(address);
  }

  __device__ __forceinline__ void store(int address, number c) const {
    if constexpr (Element::is_half) {
      if (c_is_half_) return store_shared(address, narrowed<typename Element::part>(c.at[0]));
    }
    store_shared(address, c);
  }

  __device__ __forceinline__ void update(int address, const typename Element::sum &s) const {
    store(address, updated(s, load(address)));
  }

 private:
  // A real factor makes no NaN out of an infinity.
  WEFT_FN number add_imaginary(number factor, number x, number sum) {
    const real im = factor.at[1];
    if (im == 0) return sum;
    return {{fused(-im, x.at[1], sum.at[0]), fused(im, x.at[0], sum.at[1])}};
  }

  number alpha_, beta_;
  bool conjugate_a_, conjugate_b_, c_is_half_;
};

}  // namespace weft

#endif
