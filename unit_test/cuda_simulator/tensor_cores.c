/* The fragments are laid out as the PTX manual has them, where lane 4 g + t is thread t of group g.
   The narrow formats' arithmetic is the host's model, which is tested against GPUs' records. */
#include "cuda_simulator/tensor_cores.h"

#include <weft/kernel/half.h>

#include "backends/host/narrow/kernels.h"

enum { ROWS = 16, COLUMNS = 8, MOST_DEPTH = 32 };

extern const weft_sum_kernel weft_tensor_model_generic;

/* Element `place` of a register, as the bits of an f32 or an i32. */
static uint32_t element_of(mma_kind kind, bool of_a, uint32_t word, int place) {
  if (kind == MMA_F16) {
    return weft_bits_of_f32(weft_f32_from_f16((weft_f16){(uint16_t)(word >> 16 * place)}));
  }
  if (kind == MMA_BF16) return word >> 16 * place << 16;
  if (kind == MMA_TF32) return word & ~0x1FFFU;
  const bool is_signed = kind == MMA_I8_I8 || kind == (of_a ? MMA_I8_U8 : MMA_U8_I8);
  const uint32_t byte = word >> 8 * place & 0xFF;
  return is_signed && byte >= 128 ? byte - 256 : byte;
}

static void multiply_words(mma_kind kind, int capability, mma_registers lanes[32]) {
  const int per_word = kind == MMA_TF32 ? 1 : kind <= MMA_BF16 ? 2 : 4, depth = 8 * per_word;
  uint32_t a[MOST_DEPTH][ROWS], b[COLUMNS][MOST_DEPTH], c[COLUMNS][ROWS];
  for (int lane = 0; lane < 32; lane++) {
    const int g = lane / 4, t = lane % 4;
    for (int r = 0; r < 4; r++) {
      c[2 * t + r % 2][g + r / 2 * 8] = lanes[lane].c[r];
      for (int place = 0; place < per_word; place++) {
        const int k = t * per_word + place;
        a[k + r / 2 * depth / 2][g + r % 2 * 8] = element_of(kind, true, lanes[lane].a[r], place);
        if (r < 2) b[g][k + r * depth / 2] = element_of(kind, false, lanes[lane].b[r], place);
      }
    }
  }
  if (kind <= MMA_TF32) {
    static const weft_format formats[] = {WEFT_FORMAT_F16, WEFT_FORMAT_BF16, WEFT_FORMAT_TF32};
    const weft_unit unit = capability >= 90 ? WEFT_UNIT_H100_MODEL : WEFT_UNIT_A100_MODEL;
    const weft_sum_job job = {.rows = ROWS,
                              .columns = COLUMNS,
                              .depth = depth,
                              .count = 1,
                              .a_depth = sizeof a[0],
                              .b_depth = sizeof b[0][0],
                              .b_column = sizeof b[0],
                              .sum_column = sizeof c[0],
                              .model = weft_tensor_model_of(unit, formats[kind])};
    weft_tensor_model_generic.run(&job, (char *)a, (char *)b, (char *)c);
  } else {
    for (int j = 0; j < COLUMNS; j++) {
      for (int k = 0; k < depth; k++) {
        for (int i = 0; i < ROWS; i++) c[j][i] += a[k][i] * b[j][k];
      }
    }
  }
  for (int lane = 0; lane < 32; lane++) {
    for (int r = 0; r < 4; r++) lanes[lane].c[r] = c[lane % 4 * 2 + r % 2][lane / 4 + r / 2 * 8];
  }
}

/* FMAs, which are taken to go in ascending k. */
static void multiply_doubles(mma_registers lanes[32]) {
  double a[32][4], b[32][2];
  for (int lane = 0; lane < 32; lane++) {
    memcpy(a[lane], lanes[lane].a, sizeof *a);
    memcpy(b[lane], lanes[lane].b, sizeof *b);
  }
  for (int lane = 0; lane < 32; lane++) {
    double c[4];
    memcpy(c, lanes[lane].c, sizeof c);
    for (int e = 0; e < 4; e++) {
      for (int k = 0; k < 8; k++) {
        c[e] = fma(a[lane / 4 * 4 + k % 4][k / 4 * 2 + e / 2],
                   b[(lane % 4 * 2 + e % 2) * 4 + k % 4][k / 4], c[e]);
      }
    }
    memcpy(lanes[lane].c, c, sizeof c);
  }
}

void simulated_mma(mma_kind kind, int capability, mma_registers lanes[32]) {
  if (kind == MMA_F64) {
    multiply_doubles(lanes);
  } else {
    multiply_words(kind, capability, lanes);
  }
}
