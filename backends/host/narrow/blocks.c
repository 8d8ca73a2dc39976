/* Converting, packing and combining blocks. The build defines NAME, that of the table. */
#include "backends/host/narrow/words.h"

/* Each uses the one before. */
/* clang-format off */
#include "backends/host/narrow/convert.inc"
#include "backends/host/narrow/pack_words.inc"
#include "backends/host/narrow/combine.inc"
/* clang-format on */

const weft_narrow_kernels NAME = {
    .convert = {{NULL, F16_to_BF16, F16_to_F32, F16_to_F64},
                {BF16_to_F16, NULL, BF16_to_F32, BF16_to_F64},
                {F32_to_F16, F32_to_BF16, F32_to_F32, F32_to_F64},
                {F64_to_F16, F64_to_BF16, F64_to_F32, NULL}},
    .round = {[WEFT_FORMAT_TF32] = F32_to_ROUNDED_TF32,
              [WEFT_FORMAT_BF16] = F32_to_ROUNDED_BF16,
              [WEFT_FORMAT_F16] = F32_to_ROUNDED_F16},
    .pair_i8 = pack_I8,
    .pair_u8 = pack_U8,
    .pair_bf16 = pack_BF16,
    .pair_f32 = pack_F32,
    .four_bytes = pack_BYTE,
    .four_flipped_bytes = pack_FLIPPED_BYTE,
    .combine_f32 = combine_f32,
    .combine_i32 = combine_i32,
};
