// A thread that sums one element with another GPU's tensor-core bits, in software.
#ifndef WEFT_BACKENDS_CUDA_SPARSE_KERNELS_BY_MODEL_HPP
#define WEFT_BACKENDS_CUDA_SPARSE_KERNELS_BY_MODEL_HPP

#include "backends/cuda/gemm/kernels/block_step.hpp"
#include "backends/cuda/sparse/kernels/row.hpp"

namespace weft {

template <class Element>
struct by_model {
  using element = Element;
  static constexpr int threads = 1, rows = 1, columns = 1;

  template <bool Aligned>
  WEFT_FN void run(const row<Element, Aligned> &r) {
    constexpr int parts = Element::parts;
    const weft_tensor_model model = r.job.model;
    typename Element::sum sum = {};
    place at = {r.first_term, 0};
    const auto factors = [&](int operand, int part) {
      return [&r, &at, operand, part](int k) {
        const char *found = r.find(operand, r.moved(at, r.distance(k)));
        return r.factor(operand, r.input(operand, found, r.shares[operand])).at[part];
      };
    };
    ROLLED
    for (int64_t left = int64_t{r.end - r.first_term} * r.job.k; left > 0; left -= model.block) {
      const int depth = static_cast<int>(weft_min(left, model.block));
      UNROLLED
      for (int p = 0; p < parts * parts; p++) {
        sum.at[p] =
            block_step(model, factors(A, p / parts), factors(B, p % parts), 0, depth, sum.at[p]);
      }
      at = r.moved(at, r.distance(model.block));
    }
    r.finish(r.shares[M], r.shares[N], sum);
  }
};

}  // namespace weft

#endif
