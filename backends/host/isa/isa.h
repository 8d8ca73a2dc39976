/* An instruction set, as the table of its kernels. Each file beside this one fills in one table. */
#ifndef WEFT_BACKENDS_HOST_ISA_ISA_H
#define WEFT_BACKENDS_HOST_ISA_ISA_H

#include "backends/host/gemm/generator/encoder.h"
#include "backends/host/gemm/kernels/compiled.h"
#include "backends/host/isa/simd_kernels.h"
#include "backends/host/narrow/kernels.h"
#include "core/space/settings.h"

typedef struct {
  int variant; /* which of a portable or a user's kernel's host entries to call */
  const weft_gemm_kernels *gemm[WEFT_DTYPE_END]; /* by the type of the sums */
  const weft_encoder *encoder;                   /* NULL if no kernels are generated */
  weft_narrow_set narrow;
  const weft_simd_kernels *simd[3]; /* in the order to try them, ending in NULL */
} weft_isa_kernels;

/* The kernels for long rows, or for short ones; NULL if there are no SIMD kernels. */
static inline const weft_simd_kernels *weft_simd_for_rows(const weft_isa_kernels *isa,
                                                          bool are_long) {
  return isa->simd[!are_long && isa->simd[1]];
}

/* The `gemm` field, from the objects of the build's weft_add_gemm_kernels(<isa>). Integer sums are
   laid out as f32's are. */
#define WEFT_DECLARE_GEMM_KERNELS(isa) \
  WEFT_DECLARE_FOUR(const weft_gemm_kernels, weft_kernels_##isa)
#define WEFT_GEMM_KERNELS(isa)                            \
  {                                                       \
    WEFT_OF_BLAS_TYPES(WEFT_SIMD_ROW, weft_kernels_##isa) \
    WEFT_SIMD_ROW(WEFT_I32, weft_kernels_##isa##_f32)     \
  }

/* Each finder fills in its table, and returns false if the CPU or its operating system lacks the
   instruction set. `fused` asks that products have an FMA's bits at any cost. */
typedef bool weft_isa_finder(bool fused, weft_isa_kernels *found);
weft_isa_finder weft_find_generic, weft_find_avx2, weft_find_avx512, weft_find_neon;

/* Finds the table of *isa, and replaces WEFT_ISA_AUTO with the best that this CPU has. */
weft_status weft_select_isa(const char *operation, int *isa, bool fused, weft_isa_kernels *found);

/* What one instruction set borrows from another. */
extern const weft_narrow_kernels weft_blocks_generic;
extern const weft_sum_kernel weft_tensor_model_generic, weft_dot_generic, weft_tensor_model_avx2,
    weft_dot_avx2;
extern const weft_simd_kernels weft_simd_avx2;

#endif
