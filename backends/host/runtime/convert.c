/* Converting a block between any two types. */
#include "core/view/convert.h"

#include "backends/host/narrow/kernels.h"

WEFT_INLINE void convert_line(char *dst, weft_dtype to, const char *src, weft_dtype from,
                              weft_copy_axis line) {
  for (int64_t i = 0; i < line.extent; i++) {
    weft_element x = {0, 0};
    memcpy(&x.low, src + i * line.src, (size_t)min_i64(dtype_size(from), 8));
    if (from == WEFT_CF64) memcpy(&x.high, src + i * line.src + 8, 8);
    x = weft_converted(x, from, to);
    memcpy(dst + i * line.dst, &x.low, (size_t)min_i64(dtype_size(to), 8));
    if (to == WEFT_CF64) memcpy(dst + i * line.dst + 8, &x.high, 8);
  }
}

/* With both types constant, an element takes a few instructions and not a few dozen. */
#define IF_TYPE(variable, type, ...) \
  if ((variable) == (type)) {        \
    __VA_ARGS__;                     \
    return;                          \
  }
#define TO(type) IF_TYPE(to, type, convert_line(dst, type, src, from, line))
#define FROM(type) IF_TYPE(from, type, convert_line_from(dst, to, src, type, line))

WEFT_INLINE void convert_line_from(char *dst, weft_dtype to, const char *src, const weft_dtype from,
                                   weft_copy_axis line) {
  /* clang-format off */
  TO(WEFT_F16) TO(WEFT_BF16) TO(WEFT_F32) TO(WEFT_F64) TO(WEFT_CF32) TO(WEFT_CF64)
  if (!dtype_is_integer(from)) return;
  TO(WEFT_I16) TO(WEFT_U16) TO(WEFT_I32) TO(WEFT_U32) TO(WEFT_I64) TO(WEFT_U64)
  /* clang-format on */
}

static void convert_any_line(char *dst, weft_dtype to, const char *src, weft_dtype from,
                             weft_copy_axis line) {
  /* clang-format off */
  FROM(WEFT_F16) FROM(WEFT_BF16) FROM(WEFT_F32) FROM(WEFT_F64) FROM(WEFT_CF32) FROM(WEFT_CF64)
  FROM(WEFT_I8) FROM(WEFT_U8) FROM(WEFT_I16) FROM(WEFT_U16) FROM(WEFT_I32) FROM(WEFT_U32)
  FROM(WEFT_I64) FROM(WEFT_U64)
  /* clang-format on */
}

/* Conversions between real floating-point types use vector code. Dense complex elements use it too,
   as twice as many reals. */
void weft_convert_block(const weft_narrow_kernels *kernels, char *dst, weft_dtype to,
                        const char *src, weft_dtype from, const weft_copy_axis axes[3]) {
  const weft_dtype to_part = dtype_part(to), from_part = dtype_part(from);
  const bool dense = axes[0].dst == dtype_size(to) && axes[0].src == dtype_size(from);
  if (dtype_is_real(to) && dtype_is_real(from)) {
    kernels->convert[from][to](dst, src, axes);
  } else if (dtype_is_complex(from) && dense) {
    const weft_copy_axis parts = {2 * axes[0].extent, dtype_size(to_part), dtype_size(from_part)};
    kernels->convert[from_part][to_part](dst, src, (weft_copy_axis[]){parts, axes[1], axes[2]});
  } else {
    for (int64_t k = 0; k < axes[2].extent; k++) {
      for (int64_t j = 0; j < axes[1].extent; j++) {
        convert_any_line(dst + j * axes[1].dst + k * axes[2].dst, to,
                         src + j * axes[1].src + k * axes[2].src, from, axes[0]);
      }
    }
  }
}
