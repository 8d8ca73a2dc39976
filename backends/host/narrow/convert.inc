/* Conversions: a vector is loaded as f32, and stored as what is wanted. */

/* About a chunk of a batch that streams, so that the next arrives while this one is multiplied. */
enum { PREFETCH_BYTES = 4096 };

typedef enum {
  BYTE,
  FLIPPED_BYTE,
  I8,
  U8,
  F16,
  BF16,
  F32,
  F64,
  ROUNDED_TF32,
  ROUNDED_BF16,
  ROUNDED_F16
} kind;
typedef double doubles __attribute__((vector_size(2 * VECTOR_BYTES)));

WEFT_INLINE int64_t bytes_of(const kind k) {
  return k <= U8 ? 1 : k <= BF16 ? 2 : k == F64 ? 8 : 4;
}

/* Adds `half` and drops the bits under `unit`. A NaN must not be rounded into an infinity. */
WEFT_INLINE words round_off(words x, words half, uint32_t unit) {
  return choose((integers)(x & 0x7FFFFFFF) > 0x7F800000, x | 0x400000, x + half) & -unit;
}

WEFT_INLINE words round_to_bf16(words x) { return round_off(x, 0x7FFF + (x >> 16 & 1), 0x10000); }

/* For a second rounding, the first is to odd, so that the two come to one. */
WEFT_INLINE words load_f64(const char *p, const bool to_odd) {
  doubles x;
  memcpy(&x, p, sizeof x);
  const words nearest = (words) __builtin_convertvector(x, floats);
  if (!to_odd) return nearest;
  /* The scale keeps the least error from vanishing in f32. That of an infinity is NaN, or if it
     came from an overflow infinite, and then it steps back to the largest odd number. */
  const floats error = __builtin_convertvector(
      (x - __builtin_convertvector((floats)nearest, doubles)) * 0x1p100, floats);
  const integers inexact = (error < 0) | (error > 0);
  const integers overshot = inexact & (((integers)error ^ (integers)nearest) < 0);
  return (nearest + (words)overshot) | ((words)inexact & 1);
}

WEFT_INLINE words load_as(const kind from, const kind to, const char *p) {
  if (from == F16) return load_f16(p);
  if (from == BF16) return load_u16(p) << 16;
  return from == F64 ? load_f64(p, to != F32) : load_words(p);
}

WEFT_INLINE void store_as(const kind to, char *p, words x) {
  char narrow[VECTOR_BYTES / 2];
  if (to == F16) store_f16(p, x);
  if (to == BF16) store_u16(p, round_to_bf16(x) >> 16);
  if (to == F32) store_words(p, x);
  if (to == F64)
    memcpy(p, (doubles[]){__builtin_convertvector((floats)x, doubles)}, sizeof(doubles));
  if (to == ROUNDED_TF32) store_words(p, round_off(x, 0x1000 + (words){0}, 0x2000)); /* ties away */
  if (to == ROUNDED_BF16) store_words(p, round_to_bf16(x));
  if (to == ROUNDED_F16) {
    store_f16(narrow, x);
    store_words(p, load_f16(narrow));
  }
}

WEFT_INLINE void convert_vector(const kind from, const kind to, char *dst, const char *src) {
  store_as(to, dst, load_as(from, to, src));
}

/* A contiguous run of at least one vector. The last is moved back to end with it. */
WEFT_INLINE void convert_run(const kind from, const kind to, char *dst, const char *src,
                             int64_t count) {
  const int64_t last = count - WORD_LANES;
  const int64_t line = WEFT_CACHE_LINE / bytes_of(from);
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

WEFT_INLINE void convert(const kind from, const kind to, char *dst, const char *src,
                         const weft_copy_axis axes[3]) {
  const weft_copy_axis x = axes[0], y = axes[1], z = axes[2];
  if (x.src != bytes_of(from) || x.dst != bytes_of(to) || x.extent < WORD_LANES) {
    convert_scattered(from, to, dst, src, axes);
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
