#include "blas/gemm/format.h"

const weft_format_facts weft_formats[WEFT_FORMAT_COUNT] = {
    [WEFT_FORMAT_F64] = {"f64", .is_native = true},
    [WEFT_FORMAT_F32] = {"f32", .is_native = true},
    [WEFT_FORMAT_TF32] = {"tf32", .is_narrow = true},
    [WEFT_FORMAT_BF16] = {"bf16", .is_narrow = true},
    [WEFT_FORMAT_F16] = {"f16", .is_narrow = true},
    [WEFT_FORMAT_INT8] = {.name = "int8"}};
