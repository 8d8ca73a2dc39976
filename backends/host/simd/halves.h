/* A SIMD vector's bytes of f16 or bf16, as two vectors of f32. For f16 those are the first and
   second halves of the elements. For bf16 they are the even and the odd elements, which takes no
   shuffle. */
#ifndef WEFT_BACKENDS_HOST_SIMD_HALVES_H
#define WEFT_BACKENDS_HOST_SIMD_HALVES_H

#include "backends/host/simd/rows.h"
#include "blas/operands/loops.h"

enum { HALVES = VEC_BYTES / 2 };
typedef uint32_t half_pairs __attribute__((vector_size(VEC_BYTES)));

WEFT_INLINE void load_halves(const bool is_f16, const char *p, vec *x) {
  if (is_f16) {
    x[0] = vec_load_f16(p), x[1] = vec_load_f16(p + VEC_BYTES / 2);
    return;
  }
  vec pairs = vec_load(p);
  LOADED_ONCE(pairs);
  x[0] = (vec)((half_pairs)pairs << 16), x[1] = (vec)((half_pairs)pairs & 0xFFFF0000);
}

/* Returns words whose high halves are x as bf16. A NaN's low half must be zero. Integer operations
   raise no flag, so an FMA is added that overflows exactly when the rounding does. */
WEFT_INLINE half_pairs rounded_to_bf16(vec x) {
  const vec overflows = vec_fma(x, vec_set(0x1.008042p-9F), x);
  COMPUTED(overflows);
  return (half_pairs)x + 0x7FFF + ((half_pairs)x >> 16 & 1);
}

WEFT_INLINE void store_halves(const bool is_f16, char *p, const vec *x) {
  if (is_f16) {
    vec_store_f16(p, x[0]), vec_store_f16(p + VEC_BYTES / 2, x[1]);
  } else {
    vec_store(p, (vec)(rounded_to_bf16(x[0]) >> 16 | (rounded_to_bf16(x[1]) & 0xFFFF0000)));
  }
}

/* Whether an operand is absent, or is the same 16-bit type as `like` with this step. */
WEFT_INLINE bool is_dense_like(const weft_slot *slot, int64_t step, const weft_slot *like) {
  return slot->access == WEFT_ABSENT || (slot->stored == like->stored && step == like->size);
}

#endif
