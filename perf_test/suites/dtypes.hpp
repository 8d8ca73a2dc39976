// What the benchmarks need to know of a type.
#ifndef WEFT_PERF_TEST_SUITES_DTYPES_HPP
#define WEFT_PERF_TEST_SUITES_DTYPES_HPP

#include <weft/view.h>

inline bool dtype_is_half(weft_dtype dtype) { return dtype == WEFT_F16 || dtype == WEFT_BF16; }
inline bool dtype_is_complex(weft_dtype dtype) { return dtype == WEFT_CF32 || dtype == WEFT_CF64; }
inline bool dtype_is_single(weft_dtype dtype) { return dtype == WEFT_F32 || dtype == WEFT_CF32; }

#endif
