/* Converting a block from one kind to another. */

/* About a chunk of a batch that streams, so that the next arrives while this one is multiplied. */
enum { PREFETCH_BYTES = 4096 };

WEFT_INLINE void convert_vector(const kind from, const kind to, char *dst, const char *src) {
  store_as(to, dst, load_as(from, to, src));
}

/* A contiguous run of at least one vector. The last is moved back to end with it. */
WEFT_INLINE void convert_run(const kind from, const kind to, char *dst, const char *src,
                             int64_t count) {
  const int64_t last = count - WORD_LANES;
  const int64_t line = max_i64(WEFT_CACHE_LINE / bytes_of(from), WORD_LANES);
  int64_t i = 0;
  for (; i + line <= last; i += line) {
    __builtin_prefetch(src + i * bytes_of(from) + PREFETCH_BYTES);
    if (bytes_of(to) < bytes_of(from)) __builtin_prefetch(dst + i * bytes_of(to) + PREFETCH_BYTES);
    UNROLLED
    for (int64_t v = 0; v < line; v += WORD_LANES) {
      convert_vector(from, to, dst + (i + v) * bytes_of(to), src + (i + v) * bytes_of(from));
    }
  }
  for (; i < last; i += WORD_LANES)
    convert_vector(from, to, dst + i * bytes_of(to), src + i * bytes_of(from));
  convert_vector(from, to, dst + last * bytes_of(to), src + last * bytes_of(from));
}

/* Any other run is gathered into contiguous ones. */
WEFT_INLINE void convert_scattered(const kind from, const kind to, char *dst, const char *src,
                                   const weft_copy_axis axes[3]) {
  enum { MOST = 256 };
  char in[MOST * sizeof(double)], out[MOST * sizeof(double)], *targets[MOST];
  const weft_copy_axis x = axes[0], y = axes[1], z = axes[2];
  for (int64_t i = 0, j = 0, k = 0; k < z.extent;) {
    int64_t count = 0;
    for (; count < MOST && k < z.extent; count++) {
      memcpy(in + count * bytes_of(from), src + i * x.src + j * y.src + k * z.src,
             (size_t)bytes_of(from));
      targets[count] = dst + i * x.dst + j * y.dst + k * z.dst;
      if (++i == x.extent && (i = 0, ++j == y.extent)) j = 0, k++;
    }
    if (count < WORD_LANES)
      memset(in + count * bytes_of(from), 0, (size_t)(WORD_LANES * bytes_of(from)));
    convert_run(from, to, out, in, max_i64(count, WORD_LANES));
    for (int64_t e = 0; e < count; e++)
      memcpy(targets[e], out + e * bytes_of(to), (size_t)bytes_of(to));
  }
}

WEFT_INLINE weft_converter shorter_converter(const kind from, const kind to) {
  static const weft_dtype types[] = {
      [F16] = WEFT_F16, [BF16] = WEFT_BF16, [F32] = WEFT_F32, [F64] = WEFT_F64};
  if (to <= F64) return SHORTER->convert[types[from]][types[to]];
  return SHORTER->round[to == ROUNDED_TF32   ? WEFT_FORMAT_TF32
                        : to == ROUNDED_BF16 ? WEFT_FORMAT_BF16
                                             : WEFT_FORMAT_F16];
}

WEFT_INLINE void convert(const kind from, const kind to, char *dst, const char *src,
                         const weft_copy_axis axes[3]) {
  const weft_copy_axis x = axes[0], y = axes[1], z = axes[2];
  if (x.src != bytes_of(from) || x.dst != bytes_of(to) || x.extent < WORD_LANES) {
    if (HAS_SHORTER) {
      shorter_converter(from, to)(dst, src, axes);
    } else {
      convert_scattered(from, to, dst, src, axes);
    }
    return;
  }
  for (int64_t k = 0; k < z.extent; k++) {
    for (int64_t j = 0; j < y.extent; j++) {
      convert_run(from, to, dst + j * y.dst + k * z.dst, src + j * y.src + k * z.src, x.extent);
    }
  }
}

#define CONVERTER(from, to)                                                              \
  static void from##_to_##to(char *dst, const char *src, const weft_copy_axis axes[3]) { \
    convert(from, to, dst, src, axes);                                                   \
  }
/* clang-format off */
CONVERTER(F16, BF16) CONVERTER(F16, F32)  CONVERTER(F16, F64)
CONVERTER(BF16, F16) CONVERTER(BF16, F32) CONVERTER(BF16, F64)
CONVERTER(F32, F16)  CONVERTER(F32, BF16) CONVERTER(F32, F32) CONVERTER(F32, F64)
CONVERTER(F64, F16)  CONVERTER(F64, BF16) CONVERTER(F64, F32)
CONVERTER(F32, ROUNDED_TF32) CONVERTER(F32, ROUNDED_BF16) CONVERTER(F32, ROUNDED_F16)
    /* clang-format on */
