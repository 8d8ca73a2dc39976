/* Packing for the dot-product instructions, which take two steps along k from each word. */

WEFT_INLINE uint32_t load_half_word(const kind from, const char *p) {
  if (from <= U8) return (uint16_t)(from == I8 ? (int8_t)*p : (uint8_t)*p);
  uint32_t bits = 0;
  memcpy(&bits, p, (size_t)bytes_of(from));
  return from == F32 ? weft_bf16_from_f32(weft_f32_from_bits(bits)).bits : bits;
}

/* The high half of each word may be anything. */
WEFT_INLINE words load_half_words(const kind from, const char *p) {
  if (from <= U8) return from == I8 ? load_i8(p) : load_u8(p);
  return from == F32 ? round_to_bf16(load_words(p)) >> 16 : load_u16(p);
}

/* The lines are contiguous, and fill a vector: two of the source's are zipped. */
WEFT_INLINE void pair_across(const kind from, char *dst, const char *src, int64_t lines,
                             weft_copy_axis depth) {
  const int64_t last = lines - WORD_LANES;
  for (int64_t line = 0;; line = min_i64(line + WORD_LANES, last)) {
    char *to = dst + line * WEFT_WORD;
    const char *at = src + line * bytes_of(from);
#pragma GCC unroll 2
    for (int64_t pairs = depth.extent / 2; pairs > 0;
         pairs--, to += depth.dst, at += 2 * depth.src) {
      store_words(to, (load_half_words(from, at) & 0xFFFF) | load_half_words(from, at + depth.src)
                                                                 << 16);
    }
    if (depth.extent % 2) store_words(to, load_half_words(from, at) & 0xFFFF);
    if (line == last) return;
  }
}

WEFT_INLINE void pair_vector(const kind from, char *dst, const char *src) {
  if (from <= U8) store_words(dst, load_byte_pairs(src, from == I8));
  if (from == BF16) store_words(dst, load_words(src));
  if (from != F32) return;
  convert_vector(F32, BF16, dst, src);
  convert_vector(F32, BF16, dst + VECTOR_BYTES / 2, src + VECTOR_BYTES);
}

/* k is contiguous on both sides, and fills a vector of pairs. */
WEFT_INLINE void pair_along(const kind from, char *dst, const char *src, int64_t depth) {
  const int64_t step = 2 * (int64_t)WORD_LANES, last = depth - step;
  for (int64_t k = 0; k < last; k += step) pair_vector(from, dst + 2 * k, src + k * bytes_of(from));
  pair_vector(from, dst + 2 * last, src + last * bytes_of(from));
  if (depth % 2) memset(dst + 2 * depth, 0, 2);
}

WEFT_INLINE void pair_singly(const kind from, char *dst, const char *src, weft_copy_axis depth) {
  for (int64_t k = 0; k < depth.extent; k += 2, dst += depth.dst) {
    uint32_t word = load_half_word(from, src + k * depth.src);
    if (k + 1 < depth.extent) word |= load_half_word(from, src + (k + 1) * depth.src) << 16;
    memcpy(dst, &word, sizeof word);
  }
}

/* Lines that follow each other with no gap and no odd element are one long line. */
WEFT_INLINE void lengthen(weft_copy_axis *depth, weft_copy_axis *outer) {
  if (depth->extent % 2 == 0 && outer->src == depth->extent * depth->src &&
      outer->dst == depth->extent * 2) {
    depth->extent *= outer->extent;
    outer->extent = 1;
  }
}

WEFT_INLINE void pair(const kind from, char *dst, const char *src, weft_copy_axis lines,
                      weft_copy_axis depth, weft_copy_axis matrices) {
  const bool along = depth.src == bytes_of(from) && depth.dst == WEFT_WORD;
  const bool across =
      lines.src == bytes_of(from) && lines.dst == WEFT_WORD && lines.extent >= WORD_LANES;
  if (along && !across) lengthen(&depth, &lines);
  if (along && lines.extent == 1) lengthen(&depth, &matrices);
  for (int64_t i = 0; i < matrices.extent; i++, dst += matrices.dst, src += matrices.src) {
    if (across) pair_across(from, dst, src, lines.extent, depth);
    for (int64_t line = 0; !across && line < lines.extent; line++) {
      if (along && depth.extent >= 2 * (int64_t)WORD_LANES) {
        pair_along(from, dst + line * lines.dst, src + line * lines.src, depth.extent);
      } else {
        pair_singly(from, dst + line * lines.dst, src + line * lines.src, depth);
      }
    }
  }
}

#define PAIR_PACKER(from)                                                                         \
  static void pair_##from(char *dst, const char *src, weft_copy_axis lines, weft_copy_axis depth, \
                          weft_copy_axis matrices) {                                              \
    pair(from, dst, src, lines, depth, matrices);                                                 \
  }
PAIR_PACKER(I8)
PAIR_PACKER(U8)
PAIR_PACKER(BF16)
PAIR_PACKER(F32)
