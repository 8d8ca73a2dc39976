/* What a warp's mma.sync computes. */
#ifndef WEFT_SIMULATOR_TENSOR_CORES_H
#define WEFT_SIMULATOR_TENSOR_CORES_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
  MMA_F16,
  MMA_BF16,
  MMA_TF32,
  MMA_I8_I8,
  MMA_I8_U8,
  MMA_U8_I8,
  MMA_U8_U8,
  MMA_F64
} mma_kind;

/* One lane's. A double takes two. */
typedef struct {
  uint32_t a[8], b[4], c[8];
} mma_registers;

/* Updates each lane's c as a GPU of this compute capability does: an H100 from 90, else an A100. */
void simulated_mma(mma_kind kind, int capability, mma_registers lanes[32]);

#ifdef __cplusplus
}
#endif

#endif
