// The unit that gives another GPU's tensor-core bits in software: a thread sums one element.
#include "backends/cuda/gemm/kernels/block_step.hpp"
#include "backends/cuda/gemm/kernels/kernel.hpp"

namespace weft {
namespace {

template <class Element>
class model_unit {
 public:
  using element = Element;
  static constexpr int threads = 1, resident_blocks = 3;
  static constexpr bool cuts_k = false;

  WEFT_FN bool prepare(const tile &t, int room, int /*depth*/) {
    return round_operands<Element>(t, room);
  }

  WEFT_METHOD void clear() { sum_ = {}; }

  WEFT_METHOD void add(const tile &t, const item &own, int depth) {
    if (!is_inside(t, own)) return;
    const auto factors = [&](int operand, int part) {
      const weft_cuda_operand &x = t.job.operands[operand];
      const int start =
          start_of(t, own, operand) + own.shares[operand] * x.shared[operand] + part * 4;
      return [start, step = x.shared[K]](int k) {
        using part = element_of<typename Element::part>;
        return widened<part>(load_shared<typename part::stored>(start + k * step)).at[0];
      };
    };
    const weft_tensor_model model = t.job.model;
    ROLLED
    for (int k = 0; k < depth; k += model.block) {
      UNROLLED
      for (int p = 0; p < Element::parts * Element::parts; p++) {
        sum_.at[p] =
            block_step(model, factors(A, p / Element::parts), factors(B, p % Element::parts), k,
                       weft_min(k + model.block, depth), sum_.at[p]);
      }
    }
  }

  WEFT_METHOD void finish(const tile &t, const item &own, turn now) {
    const epilogue<Element> end(t, now);
    const int *steps = t.job.operands[C].shared;
    const int address = start_of(t, own, C) + own.shares[M] * steps[M] + own.shares[N] * steps[N];
    const bool inside = is_inside(t, own);
    with_type_of_c<Element>(t.job.operands[C].size, [&](auto type) {
      using stored = decltype(type);
      end.template write<stored>(address, inside,
                                 end.updated(sum_, end.template read<stored>(address, inside)));
    });
  }

 private:
  WEFT_FN bool is_inside(const tile &t, const item &own) {
    return own.shares[M] < t.extents[M] && own.shares[N] < t.extents[N];
  }

  typename Element::sum sum_;
};

}  // namespace
}  // namespace weft

weft_cuda_kernel weft_cuda_model_kernel(weft_gemm_recipe recipe) {
  using namespace weft;
  if (recipe.a == WEFT_F16) return gemm_kernel<model_unit<f16>>;
  if (recipe.a == WEFT_BF16) return gemm_kernel<model_unit<bf16>>;
  if (recipe.a == WEFT_F32) return gemm_kernel<model_unit<f32>>;
  if (recipe.a == WEFT_CF32) return gemm_kernel<model_unit<cf32>>;
  return nullptr;
}
