/* Converting, packing and combining blocks. The build defines NAME, that of the table, and may
   define SHORTER_NAME, that of one with shorter vectors. It is given what does not fill these. */
#include "backends/host/narrow/kinds.h"

#ifdef SHORTER_NAME
extern const weft_narrow_kernels SHORTER_NAME;
#define SHORTER (&SHORTER_NAME)
enum { HAS_SHORTER = 1 };
#else
#define SHORTER (&NAME)
enum { HAS_SHORTER = 0 };
#endif
extern const weft_narrow_kernels NAME;

/* Each uses the one before. */
/* clang-format off */
#include "backends/host/narrow/convert.inc"
#include "backends/host/narrow/pack_words.inc"
#include "backends/host/narrow/combine.inc"
/* clang-format on */

const weft_narrow_kernels NAME = {
    .convert =
        {[WEFT_F16] = {[WEFT_BF16] = F16_to_BF16, [WEFT_F32] = F16_to_F32, [WEFT_F64] = F16_to_F64},
         [WEFT_BF16] =
             {[WEFT_F16] = BF16_to_F16, [WEFT_F32] = BF16_to_F32, [WEFT_F64] = BF16_to_F64},
         [WEFT_F32] = {[WEFT_F16] = F32_to_F16,
                       [WEFT_BF16] = F32_to_BF16,
                       [WEFT_F32] = F32_to_F32,
                       [WEFT_F64] = F32_to_F64},
         [WEFT_F64] =
             {[WEFT_F16] = F64_to_F16, [WEFT_BF16] = F64_to_BF16, [WEFT_F32] = F64_to_F32}},
    .round = {[WEFT_FORMAT_TF32] = F32_to_ROUNDED_TF32,
              [WEFT_FORMAT_BF16] = F32_to_ROUNDED_BF16,
              [WEFT_FORMAT_F16] = F32_to_ROUNDED_F16},
    .pack = {[WEFT_PAIRS_OF_I8] = pack_I8,
             [WEFT_PAIRS_OF_U8] = pack_U8,
             [WEFT_PAIRS_OF_BF16] = pack_BF16,
             [WEFT_PAIRS_OF_F32] = pack_F32,
             [WEFT_FOUR_BYTES] = pack_BYTE,
             [WEFT_FOUR_FLIPPED_BYTES] = pack_FLIPPED_BYTE},
    .combine_f32 = combine_f32,
    .combine_i32 = combine_i32,
};
