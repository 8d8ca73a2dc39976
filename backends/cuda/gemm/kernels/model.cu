// The unit that gives another GPU's tensor-core bits in software: a thread sums one element, by the
// block step of docs/precision.md. Every term of that is exact in a double.
#include "backends/cuda/gemm/kernels/kernel.hpp"

namespace weft {
namespace {

WEFT_FN int exponent_of(float x, int least) {
  const int stored = static_cast<int>(weft_bits_of_f32(x) >> 23 & 0xFF) - 127;
  return stored > least ? stored : least;
}

WEFT_FN double power_of_two(int exponent) {
  const uint64_t bits = static_cast<uint64_t>(exponent + 1023) << 52;
  double x;
  memcpy(&x, &bits, sizeof x);
  return x;
}

// a(k) and b(k) are the factors.
template <class Factor>
WEFT_FN float block_step(const weft_tensor_model &model, Factor a, Factor b, int first, int end,
                         float sum) {
  int largest = sum != 0 ? exponent_of(sum, -126) : model.least_exponent;
  double plain = sum;
  ROLLED
  for (int k = first; k < end; k++) {
    const float x = a(k), y = b(k);
    const int exponent = exponent_of(x, model.least_normal) + exponent_of(y, model.least_normal);
    if (x != 0 && y != 0 && exponent > largest) largest = exponent;
    plain += static_cast<double>(x) * y;
  }
  if (!(fabs(plain) < INFINITY)) return static_cast<float>(plain);
  const double scale = power_of_two(model.fraction - largest);
  double units = 0 + trunc(sum * scale);  // so that a total of zero is +0
  ROLLED
  for (int k = first; k < end; k++) units += trunc(static_cast<double>(a(k)) * b(k) * scale);
  const double total = units * power_of_two(largest - model.fraction);
  return fabs(total) < 0x1p128 ? to_f32_towards_zero(total) : static_cast<float>(total);
}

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
                       lesser(k + model.block, depth), sum_.at[p]);
      }
    }
  }

  WEFT_METHOD void finish(tile &t, const item &own, turn now) {
    const epilogue<Element> end(t, now);
    const int *steps = t.job.operands[C].shared;
    const int address = start_of(t, own, C) + own.shares[M] * steps[M] + own.shares[N] * steps[N];
    const bool inside = is_inside(t, own);
    with_type_of_c<Element>(t, [&](auto type) {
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
